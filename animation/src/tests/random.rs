//! Random rigs, against plain arithmetic on one joint at a time.

use fastrand::Rng;

use super::*;

fn vector(random: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0))
}

fn transform(random: &mut Rng) -> JointTransform {
    JointTransform {
        position: vector(random),
        rotation: Quat::from_scaled_axis(vector(random) * 2.0),
        scale: Vec3::ONE + vector(random) * 0.3,
    }
}

/// A joint's two keys in a clip, and the time of the second. Each has its own, so lanes differ.
type Ends = ([JointTransform; 2], f32);

/// A rig with one skin and three clips of a second, and the ends of each joint in each clip.
fn random_rig(random: &mut Rng) -> (Arc<Rig>, [Vec<Ends>; 3]) {
    let (mut joints, mut path) = (Vec::new(), Vec::new());
    for at in 0..random.u32(1..14) {
        path.truncate(random.usize(path.len() / 2..=path.len()));
        let rest = transform(random);
        joints.push(Joint { rest, ..joint(&format!("J{at}"), path.last().copied(), Vec3::ZERO) });
        path.push(at);
    }
    let mut ends = |_: &Joint| ([transform(random), transform(random)], 0.5 + random.f32() / 2.0);
    let ends = [(); 3].map(|()| Vec::from_iter(joints.iter().map(&mut ends)));
    let channels = |(at, &([from, to], time)): (u32, &Ends)| {
        [
            (Property::Position, from.position.extend(0.0), to.position.extend(0.0)),
            (Property::Rotation, from.rotation.into(), to.rotation.into()),
            (Property::Scale, from.scale.extend(0.0), to.scale.extend(0.0)),
        ]
        .map(|(property, from, to)| channel(at, property, &[(0.0, from), (time, to)]))
    };
    let clips = ["A", "B", "C"].iter().zip(&ends);
    let clips = clips.map(|(name, it)| clip(name, 1.0, (0..).zip(it).flat_map(channels).collect()));
    let bound = (0..joints.len() as u32).map(|at| (at, Affine3A::IDENTITY));
    let source = RigSource {
        skins: vec![Skin { joints: bound.collect(), mesh_from_model: None }],
        meshes: vec![DeformedMesh {
            name: "M".into(),
            node: 0,
            skin: Some(0),
            morphs: 0..0,
            radius: 0.1,
        }],
        clips: clips.collect(),
        joints,
        morphs: Vec::new(),
    };
    (Rig::new(source).unwrap().into(), ends)
}

#[test]
fn lanes_give_what_one_joint_at_a_time_gives() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..100 {
        let ((rig, [ends, ..]), time) = (random_rig(random), random.f32());
        let mut wanted: Vec<Affine3A> = Vec::new();
        for (joint, ([from, to], length)) in rig.skeleton().joints().iter().zip(ends) {
            let share = (time / length).min(1.0);
            let local = Affine3A::from_scale_rotation_translation(
                from.scale.lerp(to.scale, share),
                from.rotation.slerp(to.rotation, share),
                from.position.lerp(to.position, share),
            );
            wanted.push(joint.parent.map_or(local, |parent| wanted[parent as usize] * local));
        }
        let mut puppet = Puppet::of(Library::new(rig, [], None));
        puppet.play("A").after(time).character().posed(|pose| {
            for (at, wanted) in wanted.into_iter().enumerate() {
                assert!(pose.matrices()[at].abs_diff_eq(wanted, 5e-3), "joint {at} at {time}");
                assert_near(pose.in_model(at).position, wanted.translation.into(), 5e-3);
            }
        });
    }
}

#[test]
fn no_vertex_leaves_the_bound_whatever_plays() {
    let random = &mut Rng::with_seed(3);
    for round in 0..400 {
        let rig = random_rig(random).0;
        let mut puppet = Puppet::of(Library::new(rig.clone(), [], None));
        puppet.play("A").after(random.f32());
        if round & 1 != 0 {
            puppet.play(Motion::clip("B").fade(2.0));
        }
        if round & 2 != 0 {
            puppet.playback.set_layer("Extra", LayerStyle::default().additive());
            puppet.play(Motion::clip("C").layer("Extra"));
        }
        if round & 4 != 0 {
            puppet.playback.set_ik("J0", Some(Ik::look_at(vector(random))));
        }
        if round & 8 != 0 {
            puppet.root = RootJoint::new(rig.skeleton(), "J0", true);
        }
        for _ in 0..10 {
            let character = puppet.after(random.f32() * 0.3).character();
            let radius = character.bounds()(&rig.meshes()[0]);
            character.posed(|pose| {
                for matrix in pose.skin(&rig.skins()[0]) {
                    let vertex = matrix.transform_point3(vector(random).normalize() * 0.1);
                    assert!(vertex.length() <= radius * 1.0001, "{vertex}, {radius} in {round}");
                }
            });
        }
    }
}
