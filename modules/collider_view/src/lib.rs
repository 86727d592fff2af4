//! A graphics module that draws colliders and contacts in place of meshes.
//!
//! Static bodies are grey, dynamic ones green and sleeping ones dark green, kinematic ones blue and
//! triggers yellow. A contact is a red cross, with a line along its normal.

mod lines;
mod screen;

use lines::Lines;
use screen::Screen;
use scurry_module::glam::Vec3;
use scurry_module::*;

#[derive(Default)]
struct ColliderView {
    screen: Option<Screen>,
    lines: Lines,
}

export!(GraphicsRef, ColliderView);

impl Module for ColliderView {
    fn create(_: HostRef<'static>) -> Outcome<Self> {
        Ok(Self::default())
    }
}

impl Graphics for ColliderView {
    fn open(&mut self, window: NativeWindow) -> Outcome<Option<Needs>> {
        self.screen = Some(Screen::open(window)?);
        Ok(Some(Needs::COLLIDERS))
    }

    fn set_colliders(
        &mut self,
        colliders: &[Collider],
        solids: &[Solid],
        points: &[Vec3],
        touches: &[Touch],
    ) -> Outcome {
        self.lines.vertices.clear();
        for collider in colliders {
            for solid in collider.solids.of(solids) {
                self.lines.solid(collider, solid, solid.points.of(points));
            }
        }
        touches.iter().for_each(|touch| self.lines.touch(touch));
        Ok(())
    }

    fn draw(&mut self, camera: Camera, _: &[Object], _: &[Light]) -> Outcome {
        opened(&mut self.screen)?.draw(camera, &self.lines.vertices)
    }

    fn capture(&mut self) -> Outcome<Vec<u8>> {
        opened(&mut self.screen)?.capture()
    }
}

fn opened(screen: &mut Option<Screen>) -> Outcome<&mut Screen> {
    screen.as_mut().ok_or_else(|| Failure::new("it has not been opened"))
}
