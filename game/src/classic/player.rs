//! Input, a body that walks, and nuts that are built in code.

use super::bullet::Bullet;
use super::fpv_camera::look_around;
use crate::hero::KILL_HEIGHT;
use scurry::Error;
use scurry::prelude::*;
use scurry_audio::{Sound, Sounds};
use scurry_gui::Stats;

/// Where a level has its pause menu, if it has one.
const PAUSE_MENU_PATH: &str = "/Scene/Pause Menu";

/// The player's collision layer, which bullets pass through.
pub const PLAYER_LAYER: u32 = 1 << 1;

/// A body 2 m tall. Its first child is its camera.
#[derive(Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Player {
    /// Metres a second.
    speed: f32,
    /// The impulse of a jump, in newton seconds.
    jump: f32,
    jump_sound: Sound,
    shot_sound: Sound,
    /// Where the player was when the round began, and returns to after a fall.
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Vec3>,
    /// Holding the handles keeps a bullet's files in memory between shots.
    #[serde(skip_serializing_if = "Option::is_none")]
    ammunition: Option<(Handle<Shape>, MeshNut)>,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            speed: 4.0,
            jump: 15.0,
            jump_sound: Sound::default(),
            shot_sound: Sound::default(),
            start: None,
            ammunition: None,
        }
    }
}

impl Nut for Player {
    type Base = PhysicsNut;

    fn ready(&mut self, cx: &mut Context) {
        self.start.get_or_insert(cx.global_position());
        if let Some(body) = cx.get_mut::<PhysicsNut>() {
            body.lock_rotation = [true; 3];
            body.layers = PLAYER_LAYER;
        }
        match load_ammunition(cx) {
            Ok(ammunition) => self.ammunition = Some(ammunition),
            Err(error) => cx.report(error),
        }
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        if cx.global_position().y < KILL_HEIGHT {
            cx.teleport(self.start.unwrap_or_default());
            cx.set_linear_velocity(Vec3::ZERO);
        } else if is_on_ground(cx) {
            self.walk(cx);
        }
    }

    fn update(&mut self, cx: &mut Context) {
        let Some(camera) = cx.me().children().next() else { return };
        if let Some((turn, pitch)) = look_around(cx, camera.forward()) {
            cx.rotate(Space::Global, Vec3::Y, turn);
            cx.edit(camera).rotate(Space::SuperLocal, Vec3::X, pitch);
        }

        let input = cx.input();
        if input.pressed("shoot") {
            self.shoot(cx, camera);
        }
        if input.pressed(Key::K)
            && let Some(body) = cx.get_mut::<PhysicsNut>()
        {
            body.collision_shape = Some(Shape::Sphere { radius: 1.0 }.into());
        }
        if input.pressed("stats") {
            cx.defer(Stats::toggle);
        }
        // Squirrel's levels have no menu to quit from.
        if input.pressed("pause") && cx.find(PAUSE_MENU_PATH).is_none() {
            cx.quit();
        }
    }
}

impl Player {
    fn walk(&self, cx: &mut Context) {
        let input = cx.input();
        let stick = input.direction("strafe", "walk");
        let velocity = (cx.right() * stick.x + cx.forward() * stick.y) * self.speed;
        cx.set_linear_velocity(velocity.with_y(cx.linear_velocity().y));
        if input.pressed("jump") {
            cx.play_sound(&self.jump_sound);
            cx.add_impulse(Vec3::Y * self.jump);
        }
    }

    fn shoot(&self, cx: &mut Context, eye: NutRef) {
        let Some((shape, mesh)) = self.ammunition.clone() else { return };
        let bullet = cx
            .spawn(Bullet::default())
            .set_name("Bullet")
            .set_position(eye.global_position() + eye.forward() * 0.5)
            .set_rotation(eye.global_rotation())
            .insert(PhysicsNut::dynamic(shape))
            .id();
        cx.spawn_under(bullet, mesh).set_name("Bullet Mesh");
        cx.play_sound(&self.shot_sound);
    }
}

fn load_ammunition(cx: &Context) -> Result<(Handle<Shape>, MeshNut), Error> {
    let mesh = MeshNut::new(cx.load("./Resources/bullet.obj")?, cx.load("./Resources/bullet.mat")?);
    Ok((cx.load("./Resources/bullet.shape")?, mesh))
}

/// Tests a flat box under the feet. A ray would miss the ground when the player is on a ledge.
fn is_on_ground(cx: &Context) -> bool {
    let sole = Shape::Box { half_extents: vec3(0.35, 0.08, 0.35) };
    !cx.overlap(sole, cx.global_position() - Vec3::Y).is_empty()
}
