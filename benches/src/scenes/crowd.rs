//! Measures skeletal animation: characters that run on rings, posed up to their skin matrices.

use super::common::{camera, turn};
use scurry::prelude::*;
use scurry::{Model, Motion};
use std::f32::consts::{PI, TAU};
use std::path::Path;

const SQUIRREL: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/acorns/models/squirrel.glb");

/// The metres between two rings, and their speed in metres a second.
const SPACING: f32 = 2.0;
const SPEED: f32 = 2.0;

#[derive(Default, Serialize, Deserialize)]
struct Ring {
    spin: f32,
}

impl Nut for Ring {
    type Base = WorldNut;

    fn update(&mut self, cx: &mut Context) {
        turn(cx, self.spin);
    }
}

/// Each ring's radius and its number of places, from the inside out.
fn rings() -> impl Iterator<Item = (f32, usize)> {
    (1..).map(|ring| ring as f32 * SPACING).map(|radius| (radius, (PI * radius) as usize))
}

/// The scene is defined in a right-handed space, so X and turns about Y are mirrored here, as the
/// model is.
pub fn add(app: App, count: usize, model: Option<&Path>) -> App {
    let scale = Vec3::splat(if model.is_some() { 0.01 } else { 1.0 });
    let path = std::path::absolute(model.unwrap_or(SQUIRREL.as_ref())).unwrap_or_default();
    app.register::<Ring>("Ring").setup(move |world| {
        if let Err(error) = populate(world, count, &path.to_string_lossy(), scale) {
            world.fail(error);
        }
    })
}

fn populate(world: &mut World, count: usize, path: &str, scale: Vec3) -> Result<(), scurry::Error> {
    let (_held, model): (Handle<Scene>, Handle<Model>) = (world.load(path)?, world.load(path)?);
    let clip = if model.get().animations().any(|clip| clip.name == "Run") { "Run" } else { "0" };
    let (mut characters, mut outermost) = (0..count, 0.0);
    for ((radius, places), way) in rings().zip([1.0, -1.0].into_iter().cycle()) {
        if characters.is_empty() {
            break;
        }
        let ring = world.spawn(Ring { spin: -way * SPEED / radius }).id();
        for (place, i) in (0..places).zip(&mut characters) {
            let angle = TAU * place as f32 / places as f32;
            let character = world.instantiate(path)?;
            (world.attach(ring, character))
                .set_position(vec3(-angle.cos(), 0.0, angle.sin()) * radius)
                .set_rotation(Quat::from_rotation_y(angle - if way > 0.0 { PI } else { 0.0 }))
                .set_scale(scale)
                .animator()
                .play_animation(Motion::clip(clip).start(i as f32 / 10.0));
        }
        outermost = radius + SPACING;
    }
    let eye = vec3(0.0, 1.5, 1.9) * outermost;
    camera(world, CameraNut::default(), 10.0 * outermost).set_position(eye).look_at(Vec3::ZERO);
    Ok(())
}

/// The position of every bone.
pub fn bones(world: &World) -> Vec<Vec3> {
    let models = world.all::<Ring>().flat_map(NutRef::children).filter_map(NutRef::animated);
    models
        .flat_map(|model| Vec::from_iter(model.bones().iter().map(|(_, it)| it.position)))
        .collect()
}
