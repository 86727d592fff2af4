//! A character controller, an animation state machine, and spawning a prefab.

use crate::aim;
use crate::round::Round;
use scurry::Tween;
use scurry::prelude::*;
use scurry_audio::{Sound, Sounds};
use scurry_gui::Stats;

/// Where other nuts find the player.
pub const PLAYER_PATH: &str = "/Scene/Main Player";

/// The collision layer of the ground and of everything built on it.
pub const SCENERY_LAYER: u32 = 1;

/// A body below this height has fallen off the level.
pub const KILL_HEIGHT: f32 = -30.0;

/// How fast the hero turns to face its way, in radians a second.
const TURN_RATE: f32 = 14.0;

/// The seconds between two throws.
const THROW_INTERVAL: f32 = 0.4;

/// The seconds after a sting in which further stings do nothing.
const GRACE: f32 = 1.5;

/// The speed at which a sting throws the hero back and up, in metres a second.
const KNOCKBACK: f32 = 5.0;

/// The message of a burr that has struck the hero.
pub struct Sting {
    /// The direction of the blow.
    pub direction: Vec3,
}

/// The squirrel. Runs relative to a camera, and throws acorns at the middle of its picture.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Hero {
    camera: NutId,
    /// The emitter that raises dust while the hero runs.
    dust: NutId,
    acorn: Option<Handle<Scene>>,
    /// Metres a second.
    speed: f32,
    /// The upward speed of a jump, in metres a second.
    jump: f32,
    jump_sound: Sound,
    throw_sound: Sound,
    sting_sound: Sound,
    /// The seconds until the hero can throw again.
    reload: f32,
    /// The seconds until the hero can be stung again.
    grace: f32,
}

impl Nut for Hero {
    type Base = CharacterNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Sting>();
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        self.reload = (self.reload - cx.dt()).max(0.0);
        self.grace = (self.grace - cx.dt()).max(0.0);
        if cx.global_position().y < KILL_HEIGHT {
            cx.modify_extension(|round: &mut Round| round.health = 0);
        }
        let Some(camera) = cx.nut(self.camera) else { return };
        self.run(cx, camera);

        let input = cx.input();
        if input.pressed("jump") && cx.jump(self.jump) {
            cx.play_sound(&self.jump_sound);
        }
        // A quick click may be over before the step that sees it.
        if (input.is_down("shoot") || input.pressed("shoot")) && self.reload == 0.0 {
            self.throw(cx, camera);
        }
    }

    fn update(&mut self, cx: &mut Context) {
        if cx.input().pressed("stats") {
            cx.defer(Stats::toggle);
        }
    }
}

impl Receive<Sting> for Hero {
    fn receive(&mut self, cx: &mut Context, sting: &Sting) {
        if self.grace > 0.0 {
            return;
        }
        self.grace = GRACE;
        if let Some(character) = cx.get_mut::<CharacterNut>() {
            (character.knockback, character.velocity.y) = (sting.direction * KNOCKBACK, KNOCKBACK);
        }
        cx.tween(Tween::to("flash", Vec3::ZERO, 0.5).from(vec3(1.5, 0.1, 0.05)));
        cx.modify_extension(|round: &mut Round| round.health = round.health.saturating_sub(1));
        cx.play_sound(&self.sting_sound);
    }
}

impl Hero {
    fn run(&self, cx: &mut Context, camera: NutRef) {
        let stick = cx.input().direction("strafe", "walk");
        let ahead = camera.forward().with_y(0.0).normalize_or_zero();
        let velocity = (Vec3::Y.cross(ahead) * stick.x + ahead * stick.y) * self.speed;
        cx.walk(velocity);

        let is_moving = velocity != Vec3::ZERO;
        if is_moving {
            let facing = Quat::from_rotation_y(velocity.x.atan2(velocity.z));
            cx.set_rotation(cx.rotation().rotate_towards(facing, TURN_RATE * cx.dt()));
        }
        let is_grounded = cx.is_grounded();
        cx.animator()
            .set_parameter("speed", velocity.length())
            .set_parameter("grounded", is_grounded);
        cx.edit(self.dust).modify_component(move |dust: &mut ParticlesNut| {
            dust.emitting = is_moving && is_grounded;
        });
    }

    fn throw(&mut self, cx: &mut Context, camera: NutRef) {
        let Some(acorn) = &self.acorn else { return };
        self.reload = THROW_INTERVAL;
        let paw = cx.global_position() + Vec3::Y * 0.8;
        let velocity = aim::throw_velocity(cx.world(), camera, paw);
        cx.spawn_scene(NutId::ROOT, acorn)
            .set_position(paw)
            .set_linear_velocity(velocity)
            .set_angular_velocity(vec3(12.0, 0.0, 5.0));
        cx.play_sound(&self.throw_sound);
    }
}
