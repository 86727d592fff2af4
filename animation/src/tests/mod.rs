//! Each test plays a small rig whose poses can be worked out by hand.

mod ik;
mod keys;
mod machine;
mod playing;
mod random;
mod root_motion;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec3};
use serde_json::{Value, json};

use crate::*;

/// An arm that stands on the root, a metre to each joint, and a tail. That is two groups of lanes.
const JOINTS: [(&str, Option<u32>, Vec3); 5] = [
    ("Root", None, Vec3::ZERO),
    ("Upper", Some(0), Vec3::Y),
    ("Lower", Some(1), Vec3::Y),
    ("Hand", Some(2), Vec3::Y),
    ("Tail", Some(0), Vec3::NEG_Z),
];

fn joint(name: &str, parent: Option<u32>, position: Vec3) -> Joint {
    let rest = JointTransform { position, ..JointTransform::IDENTITY };
    Joint { name: name.into(), parent, rest, node: 0, is_bone: true, radius: 0.1 }
}

fn channel(target: u32, property: Property, keys: &[(f32, Vec4)]) -> Channel {
    let (times, values): (Vec<_>, Vec<_>) = keys.iter().copied().unzip();
    let keys = Keys::new(property, Interpolation::Linear, &times, &values, MAX_KEYS).unwrap();
    Channel { target, property, keys }
}

fn clip(name: &str, duration: f32, channels: Vec<Channel>) -> ClipSource {
    ClipSource { name: name.into(), start: 0.0, duration, channels }
}

/// Moves joints from their places at rest along X, from one offset to another.
fn slide(name: &str, duration: f32, joints: &[u32], [from, to]: [f32; 2]) -> ClipSource {
    let channel = |&at: &u32| {
        let key = |x| JOINTS[at as usize].2.with_x(x).extend(0.0);
        channel(at, Property::Position, &[(0.0, key(from)), (duration, key(to))])
    };
    clip(name, duration, joints.iter().map(channel).collect())
}

fn rig(clips: Vec<ClipSource>) -> Arc<Rig> {
    let source = RigSource {
        joints: JOINTS.map(|(name, parent, position)| joint(name, parent, position)).into(),
        morphs: vec![Morph { name: "Smile".into(), mesh: "Face".into(), rest: 0.25 }],
        clips,
        ..RigSource::default()
    };
    Rig::new(source).unwrap().into()
}

/// Walk takes the hand and the tail from 0 to 1 in a second, and Run to 4 in half of one. Ten holds them at 10.
fn usual_clips() -> Vec<ClipSource> {
    vec![
        slide("Walk", 1.0, &[3, 4], [0.0, 1.0]),
        slide("Run", 0.5, &[3, 4], [0.0, 4.0]),
        slide("Ten", 1.0, &[3, 4], [10.0, 10.0]),
        clip("Grin", 1.0, vec![channel(0, Property::Weight, &[(0.0, Vec4::ZERO), (1.0, Vec4::X)])]),
    ]
}

struct Puppet {
    library: Library,
    playback: Playback,
    root: Option<RootJoint>,
    notices: Vec<Notice>,
}

impl Puppet {
    fn new() -> Self {
        Self::of(Library::new(rig(usual_clips()), [], None))
    }

    fn of(library: Library) -> Self {
        Self { library, playback: Playback::default(), root: None, notices: Vec::new() }
    }

    fn playing(motion: impl Into<Motion>) -> Self {
        let mut puppet = Self::new();
        puppet.play(motion);
        puppet
    }

    fn play(&mut self, motion: impl Into<Motion>) -> &mut Self {
        self.playback.play(motion.into());
        self
    }

    fn tick(&mut self, dt: f32) -> Travel {
        let tick = Tick { library: &self.library, dt, speed: 1.0, root: self.root.as_ref() };
        self.playback.advance(tick, &mut self.notices)
    }

    fn after(&mut self, dt: f32) -> &mut Self {
        self.tick(dt);
        self
    }

    fn character(&self) -> Character<'_> {
        Character { root: self.root.as_ref(), ..Character::new(&self.library, &self.playback) }
    }

    fn bone(&self, name: &str) -> JointTransform {
        let joint = self.library.rig().skeleton().joint(name).unwrap();
        self.character().posed(|pose| pose.in_model(joint))
    }

    #[track_caller]
    fn assert_x(&self, name: &str, wanted: f32) {
        let found = self.bone(name).position.x;
        assert!((found - wanted).abs() < 1e-4, "{name} is at {found}, and not at {wanted}");
    }

    fn name(&self) -> &str {
        self.playback.playing(&self.library, "").map_or("", |playing| playing.name)
    }

    /// The notices since the last look, in a word each.
    fn story(&mut self) -> String {
        let word = |notice| match notice {
            Notice::Event { name, .. } => name.to_string(),
            Notice::Finished { animation, .. } => format!("{animation}."),
            Notice::Unknown(Unknown { name, .. }) => format!("{name}?"),
        };
        self.notices.drain(..).map(word).collect::<Vec<_>>().join(" ")
    }
}

#[track_caller]
fn assert_near(found: Vec3, wanted: Vec3, within: f32) {
    assert!(found.abs_diff_eq(wanted, within), "{found} is not within {within} of {wanted}");
}
