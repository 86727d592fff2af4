//! A navigation agent, animation layers and events, and a ragdoll.

use crate::hero::{PLAYER_PATH, Sting};
use crate::round::Round;
use scurry::prelude::*;
use scurry::{AnimationEvent, LayerStyle, Motion};
use scurry_navigation::{AgentState, NavigationAgent};

/// The distance within which a burr strikes at the hero, in metres.
const REACH: f32 = 1.7;

/// The seconds from the start of the clip "Strike" to its blow.
const WIND_UP: f32 = 0.3;

/// The seconds for which a ragdoll lies about.
const RAGDOLL_TIME: f32 = 2.5;

/// The message of an acorn that has burst near a burr.
pub struct Blast {
    /// Where the acorn was.
    pub centre: Vec3,
}

/// The message that a fallen burr's timer sends.
#[derive(Serialize, Deserialize)]
pub struct Vanish;

/// One of the horde. Its `NavigationAgent` does the walking, and it has no body until a blast makes
/// it a ragdoll, which keeps hundreds of burrs cheap.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Burr {
    /// The particles that a fallen burr leaves as it vanishes.
    puff: Option<Handle<Scene>>,
}

impl Nut for Burr {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<AnimationEvent>().receives::<Blast>().receives::<Vanish>();
    }

    /// Varies each burr's size, colour, pace and stride, so that the horde does not march in step.
    fn ready(&mut self, cx: &mut Context) {
        let [size, hue, pace, phase] = [(); 4].map(|()| cx.random().fraction());
        cx.set_scale(Vec3::splat(0.85 + 0.5 * size * size));
        cx.appearance_mut().tint = vec3(0.7, 0.85, 1.0).lerp(vec3(1.0, 0.9, 0.85), hue);
        if let (Some(hero), Some(agent)) = (cx.find(PLAYER_PATH), cx.get_mut::<NavigationAgent>()) {
            agent.target = hero.id();
            agent.speed *= 0.8 + 0.4 * pace;
        }
        let gait = Motion::blend("speed", [("Idle", 0.0), ("Run", 2.5)]).start(phase);
        cx.animator().play_animation(gait).set_layer("Attack", LayerStyle::default());
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        let Some(agent) = AgentState::of(cx.me()) else { return };
        cx.animator().set_parameter("speed", agent.velocity.length());
        if hero_in_reach(cx).is_some() {
            let strike = Motion::clip("Strike").layer("Attack").release().event("blow", WIND_UP);
            cx.animator().play_animation(strike.fade(0.1));
        }
    }
}

impl Receive<AnimationEvent> for Burr {
    fn receive(&mut self, cx: &mut Context, _: &AnimationEvent) {
        if let Some(hero) = hero_in_reach(cx) {
            let toward = (hero.global_position() - cx.global_position()).with_y(0.0);
            cx.send(hero, Sting { direction: toward.normalize_or_zero() });
        }
    }
}

impl Receive<Blast> for Burr {
    fn receive(&mut self, cx: &mut Context, blast: &Blast) {
        if cx.get::<NavigationAgent>().is_none() {
            return;
        }
        cx.remove::<NavigationAgent>();
        cx.modify_extension(|round: &mut Round| round.popped += 1);
        cx.after(RAGDOLL_TIME, Vanish);

        let away = (cx.global_position() - blast.centre).with_y(0.0).normalize_or_zero();
        let velocity = away * cx.random().range(2.0..6.0) + Vec3::Y * cx.random().range(7.0..13.0);
        let spin = cx.random().direction() * 14.0;
        cx.set_ragdoll(true);
        cx.set_linear_velocity(velocity);
        cx.set_angular_velocity(spin);
    }
}

impl Receive<Vanish> for Burr {
    fn receive(&mut self, cx: &mut Context, _: &Vanish) {
        if let (Some(puff), Some(body)) = (&self.puff, limbs_of(cx.me()).next()) {
            cx.spawn_scene(NutId::ROOT, puff).set_position(body.global_position());
        }
        cx.destroy();
    }
}

impl Burr {
    /// Whether a burr still chases the hero, and has not become a ragdoll.
    pub fn is_on_foot(burr: NutRef) -> bool {
        burr.get::<NavigationAgent>().is_some()
    }
}

fn hero_in_reach<'w>(cx: &Context<'w>) -> Option<NutRef<'w>> {
    let hero = cx.nut(cx.get::<NavigationAgent>()?.target)?;
    (hero.global_position().distance(cx.global_position()) < REACH).then_some(hero)
}

/// The bodies of a burr's ragdoll, starting with its trunk.
fn limbs_of(burr: NutRef<'_>) -> impl Iterator<Item = NutRef<'_>> {
    burr.children().flat_map(NutRef::children).filter(|nut| nut.get::<PhysicsNut>().is_some())
}
