//! A game as five callbacks. You should see an orange cube spin before a blue background, and
//! the frame rate in the window's title.
//!
//! F goes fullscreen, V turns vsync on and off, S switches between two sizes, and Escape quits.

use scurry::glam::{UVec2, uvec2};
use scurry::prelude::*;
use scurry::serde_json::json;
use scurry::{Callbacks, Error, Window, WindowChange};
use std::ffi::OsString;

const AXIS: Vec3 = vec3(0.5, 1.0, 0.0);
const SIZE: UVec2 = uvec2(640, 480);

#[derive(Clone)]
struct Cube {
    nut: NutId,
    radians: f32,
    /// The frames and seconds since the frame rate was last shown.
    frames: u32,
    seconds: f32,
}

impl Callbacks for Cube {
    fn config(app: App, _: &mut Vec<OsString>) -> App {
        app.option("Window Name", "Cube")
            .option("Window Size", json!(SIZE))
            .option("Background Color", json!([0.1, 0.2, 0.4]))
            .action("fullscreen", &["F", "PadNorth"])
            .action("vsync", &["V", "PadWest"])
            .action("size", &["S", "PadEast"])
            .action("quit", &["Escape", "PadStart"])
    }

    fn init(world: &mut World) -> Result<Self, Error> {
        world.spawn(CameraNut::active(60.0)).set_position(vec3(0.0, 0.0, -2.5));
        world.spawn(LightNut::new(LightType::Directional, Vec3::ONE));
        let cube = MeshNut::new(Mesh::cube().into(), Material::colored(vec3(1.0, 0.6, 0.2)).into());
        let nut = world.spawn(cube).set_name("Cube").id();
        Ok(Self { nut, radians: 0.0, frames: 0, seconds: 0.0 })
    }

    fn update(&mut self, world: &mut World, dt: f32) {
        self.radians += dt;
        (self.frames, self.seconds) = (self.frames + 1, self.seconds + dt);
        if self.seconds >= 1.0 {
            let rate = self.frames as f32 / self.seconds;
            world.change_window(WindowChange::Name(format!("Cube, {rate:.0} frames a second")));
            (self.frames, self.seconds) = (0, 0.0);
        }

        let &Window { size, fullscreen, vsync, .. } = world.window();
        for (action, change) in [
            ("fullscreen", WindowChange::Fullscreen(!fullscreen)),
            ("vsync", WindowChange::VSync(!vsync)),
            ("size", WindowChange::Size(if size == SIZE { SIZE / 2 } else { SIZE })),
        ] {
            if world.input().pressed(action) {
                world.change_window(change);
            }
        }
        if world.input().pressed("quit") {
            world.quit();
        }
    }

    fn render(&mut self, world: &mut World) {
        world.edit(self.nut).set_rotation(Quat::from_axis_angle(AXIS.normalize(), self.radians));
    }

    fn shutdown(&mut self, _: &mut World) {
        println!("The cube turned by {:.2} radians.", self.radians);
    }

    fn clone_for_checkpoint(&self) -> Option<Self> {
        Some(self.clone())
    }
}

fn main() -> ExitCode {
    Cube::run()
}

#[test]
fn the_cube_spins_a_radian_a_second_in_view_until_a_pad_quits() {
    let mut engine =
        Cube::app(["--strict", "--workers", "2", "--verify-rollback", "3"]).build().unwrap();
    (0..90).for_each(|_| engine.step().unwrap());
    let (axis, angle) = engine.world().find("Cube").unwrap().rotation().to_axis_angle();
    assert!(axis.abs_diff_eq(AXIS.normalize(), 1e-4) && (angle - 1.5).abs() < 1e-4);
    assert_eq!(engine.report().visible, 1);
    assert_eq!(engine.world().window().name, "Cube, 60 frames a second");
    engine.input(scurry::InputEvent::Press(Key::S));
    (0..4).for_each(|_| engine.step().unwrap());
    assert_eq!(engine.world().window().size, SIZE / 2);
    engine.input(scurry::InputEvent::PadPress(0, PadButton::Start));
    engine.step().unwrap();
    assert!(engine.is_quitting());
}
