//! Small pictures of textures, materials and models. They are drawn on the processor, so they need
//! no camera and no nut in the editor's world.

use rustc_hash::FxHashMap;
use scurry::files::FileKind;
use scurry::glam::{Quat, Vec2, Vec3, Vec3Swizzles, Vec4};
use scurry::{Handle, Material, Mesh, Texture, World};
use scurry_gui::egui::Ui;
use std::time::SystemTime;

/// A thumbnail's width and height, in pixels.
pub const SIDE: u32 = 96;

/// A larger file gets none, since the frame waits while it is read.
const MAX_BYTES: u64 = 8 << 20;

/// The seconds between two looks at a shown file's modification time.
const POLL_PERIOD: f64 = 1.0;

#[derive(Default)]
pub struct Thumbnails {
    known: FxHashMap<String, Thumbnail>,
    /// Whether this frame has made one already.
    is_spent: bool,
}

#[derive(Default)]
struct Thumbnail {
    picture: Option<Handle<Texture>>,
    modified: Option<SystemTime>,
    next_poll: f64,
}

impl Thumbnails {
    pub fn begin_frame(&mut self) {
        self.is_spent = false;
    }

    /// A file's thumbnail, if it can have one. A frame makes at most one, and none in play.
    pub fn get(&mut self, path: &str, ui: &Ui, world: &World) -> Option<Handle<Texture>> {
        let draw = match FileKind::of(path) {
            FileKind::Texture => {
                |path: &str, world: &World| of_texture(&world.load(path).ok()?.get())
            }
            FileKind::Material => {
                |path: &str, world: &World| of_material(&world.load(path).ok()?.get())
            }
            FileKind::Model => |path: &str, world: &World| of_mesh(&world.load(path).ok()?.get()),
            _ => return None,
        };
        let (thumbnail, now) = (self.known.entry(path.into()).or_default(), ui.input(|it| it.time));
        if now >= thumbnail.next_poll && !self.is_spent && world.is_host() {
            thumbnail.next_poll = now + POLL_PERIOD;
            let file =
                world.folder().path().join(path).metadata().ok().filter(|it| it.len() <= MAX_BYTES);
            let modified = file.and_then(|it| it.modified().ok());
            if std::mem::replace(&mut thumbnail.modified, modified) != modified {
                thumbnail.picture = modified.and_then(|_| draw(path, world)).map(Handle::new);
                self.is_spent = true;
            }
        }
        thumbnail.picture.clone()
    }
}

/// A picture from its colour at each point, which runs from -1 to 1, right and down.
fn picture(color: impl Fn(Vec2) -> Vec4) -> Option<Texture> {
    let pixel = |x, y| {
        let point = (Vec2::new(x as f32, y as f32) + 0.5) / SIDE as f32 * 2.0 - 1.0;
        (color(point) * 255.0).round().to_array().map(|it| it as u8)
    };
    Texture::from_fn([SIDE; 2], pixel).ok()
}

/// The nearest texel, or nothing outside 0 to 1.
fn sample(texture: &Texture, uv: Vec2) -> Vec4 {
    let texel = (uv * Vec2::from(texture.size().map(|it| it as f32))).as_uvec2();
    texture.pixel(texel.into()).filter(|_| uv.min_element() >= 0.0).map_or(Vec4::ZERO, Vec4::from)
}

/// The brightness of a surface with this normal, which has +Z toward the viewer and +Y up.
fn shade(normal: Vec3) -> f32 {
    0.4 + 0.6 * normal.dot(Vec3::new(-0.35, 0.65, 0.67)).max(0.0)
}

fn of_texture(texture: &Texture) -> Option<Texture> {
    let (size, texture) = (Vec2::from(texture.size().map(|it| it as f32)), texture.uncompressed());
    picture(|point| sample(&texture, point * size.max_element() / size / 2.0 + 0.5))
}

/// A ball in the material's colour and texture.
fn of_material(material: &Material) -> Option<Texture> {
    let texture = material.texture.as_ref().map(|it| it.get().uncompressed());
    picture(|point| match 1.0 - point.length_squared() {
        ..0.0 => Vec4::ZERO,
        depth => {
            let map =
                texture.as_ref().map_or(Vec3::ONE, |it| sample(it, point / 2.0 + 0.5).truncate());
            (material.diffuse * map * shade(Vec3::new(point.x, -point.y, depth.sqrt()))).extend(1.0)
        }
    })
}

/// The mesh from its front and above, flat shaded in the colours of its materials and vertices.
fn of_mesh(mesh: &Mesh) -> Option<Texture> {
    let (turn, side) = (Quat::from_rotation_x(0.45) * Quat::from_rotation_y(-0.6), SIDE as usize);
    let turned =
        mesh.vertices().iter().map(|it| turn * Vec3::from(it.position) * Vec3::new(-1.0, 1.0, 1.0));
    let points = Vec::from_iter(turned);
    let [least, most] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick));
    let (centre, extent) = (least?.midpoint(most?), (most? - least?).xy().max_element());
    let to_pixel =
        |point: Vec3| ((point - centre).xy() * Vec2::new(1.0, -1.0) / extent + 0.5) * SIDE as f32;
    let mut pixels = vec![(f32::MIN, Vec4::ZERO); side * side];
    for part in mesh.parts() {
        let color = part.material.as_ref().map_or(Vec3::splat(0.85), |it| it.get().diffuse);
        let indices = &mesh.indices()[part.indices.start as usize..part.indices.end as usize];
        for triangle in indices.as_chunks::<3>().0 {
            let corners @ [a, b, c] = triangle.map(|at| points[at as usize]);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let [red, green, blue, _] = mesh.vertices()[triangle[0] as usize].color.map(f32::from);
            let color = (color * Vec3::new(red, green, blue) / 255.0
                * shade(normal * normal.z.signum()))
            .extend(1.0);
            rasterise(corners.map(to_pixel), |at, weights| {
                let depth = weights.dot(Vec3::new(a.z, b.z, c.z));
                if depth > pixels[at].0 {
                    pixels[at] = (depth, color);
                }
            });
        }
    }
    let pixel = |x, y| (pixels[(y * SIDE + x) as usize].1 * 255.0).to_array().map(|it| it as u8);
    Texture::from_fn([SIDE; 2], pixel).ok()
}

/// Calls `plot` with the index and the barycentric weights of each pixel in a triangle.
fn rasterise([a, b, c]: [Vec2; 3], mut plot: impl FnMut(usize, Vec3)) {
    let (least, most) = (a.min(b).min(c).as_uvec2(), a.max(b).max(c).as_uvec2());
    let area = (b - a).perp_dot(c - a);
    for y in least.y..=most.y.min(SIDE - 1) {
        for x in least.x..=most.x.min(SIDE - 1) {
            let point = Vec2::new(x as f32, y as f32) + 0.5;
            let weights =
                Vec3::from([(b, c), (c, a), (a, b)].map(|(u, v)| (u - point).perp_dot(v - point)))
                    / area;
            if weights.cmpge(Vec3::ZERO).all() {
                plot((y * SIDE + x) as usize, weights);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use scurry::App;

    #[test]
    fn a_thumbnail_has_its_files_shape_and_colour() {
        let at = |picture: &Option<Texture>, x, y| picture.as_ref().unwrap().pixel([x, y]).unwrap();
        let wide = of_texture(&Texture::from_fn([4, 2], |x, _| [0, 85 * x as u8, 0, 255]).unwrap());
        assert_eq!([at(&wide, 90, 48), at(&wide, 90, 5)], [[0.0, 1.0, 0.0, 1.0], [0.0; 4]]);

        let mut red = Material::default();
        red.diffuse = Vec3::X;
        let engine = App::new().workers(1).build().unwrap();
        let cube = Mesh::clone(&engine.world().load("builtin:cube").unwrap().get())
            .with_material(red.clone());
        for picture in [of_material(&red), of_mesh(&cube)] {
            let [r, g, _, a] = at(&picture, 48, 48);
            assert!(r > 0.3 && g == 0.0 && a == 1.0 && at(&picture, 0, 0)[3] == 0.0);
            assert!(at(&picture, 48, 14)[0] > at(&picture, 60, 70)[0], "it is lit from above");
        }
    }
}
