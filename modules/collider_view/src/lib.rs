//! A graphics module that draws colliders and contacts in place of meshes.
//!
//! Static bodies are grey, dynamic ones green and sleeping ones dark green, kinematic ones blue and
//! triggers yellow. A contact is a red cross, with a line along its normal. A white one marks the
//! surface in the middle of the picture, which the physics service finds.

mod lines;
mod screen;

use lines::Lines;
use screen::Screen;
use scurry_module::glam::Vec3;
use scurry_module::*;

struct ColliderView {
    host: HostRef<'static>,
    screen: Option<Screen>,
    lines: Lines,
    /// The ray through the middle of the last picture.
    sight: Ray,
    /// Leaves out the body that the camera is in.
    filter: Filter,
}

export!(GraphicsRef, ColliderView);

impl Module for ColliderView {
    fn create(host: HostRef<'static>) -> Outcome<Self> {
        Ok(Self {
            host,
            screen: None,
            lines: Lines::default(),
            sight: Ray::default(),
            filter: Filter::SOLIDS,
        })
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
        touches.iter().for_each(|touch| self.lines.mark(touch, Vec3::X));
        if let [RayHit { body, normal, distance }] = self.host.ray_hits()?[..]
            && body != u64::MAX
        {
            if distance == 0.0 {
                self.filter.except = body;
            }
            let point = self.sight.origin + self.sight.direction * distance;
            self.lines.mark(&Touch { point, normal }, Vec3::ONE);
        }
        Ok(())
    }

    fn draw(&mut self, camera: Camera, _: &[Object], _: &[Light]) -> Outcome {
        let (origin, direction) = (camera.pose.position, camera.pose.quat() * Vec3::Z);
        self.sight = Ray { origin, direction, length: camera.far_plane };
        self.host.set_rays(&[self.sight], self.filter)?;
        opened(&mut self.screen)?.draw(camera, &self.lines.vertices)
    }

    fn capture(&mut self) -> Outcome<Vec<u8>> {
        opened(&mut self.screen)?.capture()
    }
}

fn opened(screen: &mut Option<Screen>) -> Outcome<&mut Screen> {
    screen.as_mut().ok_or_else(|| Failure::new("it has not been opened"))
}
