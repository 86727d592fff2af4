//! Every pass of the renderer in one scene. You should see a round temple on a mountain lake at
//! sunset, among a thousand floating lanterns. All of its meshes and textures are made in code.
//!
//! WASD flies, and the mouse looks while its right button is held. The keys 1 to 9 and 0 each
//! switch a pass off and on, F changes between deferred and forward shading, and G steps through
//! the G-buffer. The .wgsl files reload as they are saved.

mod lake;
mod land;
mod noise;
mod plants;
mod shapes;
mod surfaces;
mod switchboard;
mod temple;
#[cfg(test)]
mod tests;
mod visitor;

use scurry::prelude::*;
use scurry::{Error, Random};

fn build(world: &mut World) -> Result<(), Error> {
    let random = &mut Random::new(7);
    land::build(world, random)?;
    plants::build(world, random)?;
    temple::build(world)?;
    lake::build(world, random)
}

fn showcase(app: App) -> App {
    app.project(env!("CARGO_MANIFEST_DIR"))
        .register::<switchboard::Switchboard>("Switchboard")
        .register::<visitor::Visitor>("Visitor")
        .register::<lake::Mirror>("Mirror")
        .register::<lake::Lantern>("Lantern")
        .setup(|world| build(world).unwrap_or_else(|error| world.fail(error)))
}

fn main() -> ExitCode {
    showcase(App::from_args()).run()
}
