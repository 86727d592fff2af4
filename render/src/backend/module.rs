//! Adapts a graphics module to [`Backend`]. A module gets whole resources, never a packet.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};
use scurry_assets::Vertex;
use scurry_module::{
    self as abi, Graphics, GraphicsRef, Instance, Library, NativeWindow, Needs, Outcome, Size,
};

use super::{Backend, BackendFactory, BackendResources, WindowHandle};
use crate::canvas::Patch;
use crate::packet::{Colliders, Command, Draw, TRANSIENT};
use crate::resource::TextureId;
use crate::{Image, Light, LightKind, MeshId, MeshSource, Packet, RenderError, View};

/// Stands for no texture.
const NO_TEXTURE: u32 = u32::MAX;

pub(crate) struct ModuleBackend {
    module: Instance<GraphicsRef<'static>>,
    /// Declared after `module`, so that the window outlives it.
    _window: Option<Arc<dyn WindowHandle>>,
    name: &'static str,
    needs: Needs,
    fault: Option<String>,
    size: [u32; 2],
    meshes: BTreeMap<MeshId, Arc<dyn MeshSource>>,
    /// Each texture that the module holds, with its pixels if it is a canvas.
    textures: BTreeMap<TextureId, Option<Vec<[u8; 4]>>>,
    /// Indexed by slot.
    transforms: Vec<[Vec3; 4]>,
    objects: Vec<abi::Object>,
    lights: Vec<abi::Light>,
    overlay: (Vec<abi::OverlayVertex>, Vec<abi::OverlayDraw>),
}

impl ModuleBackend {
    pub fn factory(
        library: Arc<Library<GraphicsRef<'static>>>,
        window: Option<Arc<dyn WindowHandle>>,
    ) -> BackendFactory {
        // Windows gives a window's handles only on the thread that made it.
        #[expect(unsafe_code, reason = "handles cross the boundary without a lifetime")]
        let native = match window.as_deref() {
            // SAFETY: only the module gets the handles, and the window outlives the module.
            Some(window) => unsafe { NativeWindow::of(window) },
            None => NativeWindow::default(),
        };
        Box::new(move || match Self::open(&library, window, native) {
            Ok(backend) => Ok(Box::new(backend)),
            Err(failure) => Err(RenderError::Start(failure.to_string())),
        })
    }

    fn open(
        library: &Library<GraphicsRef<'static>>,
        window: Option<Arc<dyn WindowHandle>>,
        native: NativeWindow,
    ) -> Outcome<Self> {
        let mut module = library.create()?;
        let needs = module.lend().open(native)?.unwrap_or(Needs::OBJECTS);
        Ok(Self {
            module,
            _window: window,
            name: library.name(),
            needs,
            fault: None,
            size: [0; 2],
            meshes: BTreeMap::new(),
            textures: BTreeMap::new(),
            transforms: Vec::new(),
            objects: Vec::new(),
            lights: Vec::new(),
            overlay: Default::default(),
        })
    }

    fn draw_packet(&mut self, packet: &Packet) -> Outcome {
        packet.commands.iter().try_for_each(|command| self.apply(command))?;
        if self.needs.has(Needs::OBJECTS) {
            self.gather_objects(packet);
            self.lights.clear();
            self.lights.extend(packet.lights.iter().map(light));
        }
        self.size = packet.main.view.size;
        if self.size.contains(&0) {
            return Ok(());
        }
        if self.needs.has(Needs::COLLIDERS) {
            let Colliders { bodies, solids, points, touches } = &packet.colliders;
            self.module.lend().set_colliders(bodies, solids, points, touches)?;
        }
        if self.needs.has(Needs::OVERLAY) {
            self.send_overlay(packet)?;
        }
        self.module.lend().draw(camera(&packet.main.view), &self.objects, &self.lights)
    }

    fn apply(&mut self, command: &Command) -> Outcome {
        let (objects, overlay) = (self.needs.has(Needs::OBJECTS), self.needs.has(Needs::OVERLAY));
        let mut module = self.module.lend();
        match command {
            Command::Reset => {
                take(&mut self.meshes).keys().try_for_each(|id| module.remove_mesh(id.0))?;
                take(&mut self.textures).keys().try_for_each(|id| module.remove_texture(id.0))
            }
            Command::SetMesh(id, mesh) if objects => {
                self.meshes.insert(*id, Arc::clone(mesh));
                module.set_mesh(id.0, &plain_vertices(mesh.vertices()), mesh.indices())
            }
            Command::SetMaterial(id, desc) if objects => {
                module.set_material(id.0, desc.for_module())
            }
            Command::SetTexture(id, texture) if objects || overlay => {
                self.textures.insert(*id, None);
                module.set_texture(id.0, size(texture.size()), &texture.to_rgba8())
            }
            Command::Paint(id, patch) if overlay => {
                let pixels = self.textures.entry(*id).or_default().get_or_insert_default();
                paint(pixels, patch);
                module.set_texture(id.0, size(patch.canvas_size.into()), pixels.as_flattened())
            }
            Command::RemoveMesh(id) if self.meshes.remove(id).is_some() => module.remove_mesh(id.0),
            Command::RemoveTexture(id) if self.textures.remove(id).is_some() => {
                module.remove_texture(id.0)
            }
            _ => Ok(()),
        }
    }

    fn gather_objects(&mut self, Packet { main: culled, transients, .. }: &Packet) {
        for instance in culled.instances.iter() {
            let slot = instance.slot as usize;
            self.transforms.resize(self.transforms.len().max(slot + 1), Default::default());
            self.transforms[slot] = bytemuck::cast(instance.row);
        }
        self.objects.clear();
        for Draw { material, mesh, part, objects, .. } in culled.draws.iter().chain(&culled.blended)
        {
            let Some(source) = self.meshes.get(mesh) else { continue };
            let part = part.and_then(|part| source.parts().get(part as usize));
            let indices = part.map_or((0..source.indices().len()).into(), |part| {
                (part.indices.start as usize..part.indices.end as usize).into()
            });
            for &slot in &culled.order[objects.start as usize..objects.end as usize] {
                let transform = match slot.checked_sub(TRANSIENT) {
                    Some(index) => bytemuck::cast(transients[index as usize].world_from_local),
                    None => self.transforms[slot as usize],
                };
                let object = abi::Object { mesh: mesh.0, indices, material: material.0, transform };
                self.objects.push(object);
            }
        }
    }

    fn send_overlay(&mut self, Packet { overlays, .. }: &Packet) -> Outcome {
        let (pixels, (vertices, draws)) = (UVec2::from(self.size).as_vec2(), &mut self.overlay);
        vertices.clear();
        vertices.extend(overlays.vertices.iter().map(|vertex| abi::OverlayVertex {
            position: (vertex.position * pixels).into(),
            uv: vertex.uv.into(),
            color: vertex.color,
        }));
        draws.clear();
        let is_canvas = |id| matches!(self.textures.get(&id), Some(Some(_)));
        let in_pixels = |corner: Vec2| (corner.min(Vec2::ONE) * pixels).round().as_uvec2();
        draws.extend(overlays.draws.iter().map(|(style, indices)| abi::OverlayDraw {
            indices: (indices.start as usize..indices.end as usize).into(),
            texture: style.image.map_or(NO_TEXTURE, |id| id.0),
            premultiplied: style.image.is_some_and(is_canvas).into(),
            clip: bytemuck::cast(style.clip.map(in_pixels)),
        }));
        self.module.lend().set_overlay(vertices, &overlays.indices, draws)
    }
}

impl Backend for ModuleBackend {
    fn description(&self) -> String {
        self.name.into()
    }

    fn wants_colliders(&self) -> bool {
        self.needs.has(Needs::COLLIDERS)
    }

    fn draw(&mut self, packet: &Packet) {
        if self.fault.is_none() {
            self.fault =
                self.draw_packet(packet).err().map(|failure| format!("{}: {failure}", self.name));
        }
    }

    fn capture(&mut self) -> Result<Image, RenderError> {
        let failed =
            |cause: &dyn std::fmt::Display| RenderError::Capture(format!("{}: {cause}", self.name));
        let rgba = self.module.lend().capture().map_err(|failure| failed(&failure))?;
        let [width, height] = self.size;
        if rgba.is_empty() || rgba.len() != 4 * width as usize * height as usize {
            return Err(failed(&format_args!(
                "it gave {} bytes for {width} x {height} pixels",
                rgba.len()
            )));
        }
        Ok(Image { width, height, rgba })
    }

    fn resources(&self) -> BackendResources {
        BackendResources {
            meshes: self.meshes.len(),
            textures: self.textures.len(),
            ..Default::default()
        }
    }

    fn check(&self) -> Result<(), RenderError> {
        self.fault.clone().map_or(Ok(()), |cause| Err(RenderError::DeviceLost(cause)))
    }
}

/// Converts vertices to the module ABI's layout.
pub fn plain_vertices(vertices: &[Vertex]) -> Vec<abi::Vertex> {
    let plain = |it: &Vertex| abi::Vertex {
        position: it.position.into(),
        normal: it.normal.into(),
        uv: it.uv,
    };
    vertices.iter().map(plain).collect()
}

fn paint(pixels: &mut Vec<[u8; 4]>, Patch { canvas_size, origin, size, rgba }: &Patch) {
    pixels.resize(canvas_size.element_product() as usize, [0; 4]);
    let rows = pixels.chunks_mut(canvas_size.x as usize).skip(origin.y as usize);
    for (row, new) in rows.zip(rgba.chunks(size.x.max(1) as usize)) {
        row[origin.x as usize..][..new.len()].copy_from_slice(new);
    }
}

fn size([width, height]: [u32; 2]) -> Size {
    Size { width, height }
}

fn camera(view: &View) -> abi::Camera {
    abi::Camera {
        pose: abi::Pose::new(view.position, view.rotation),
        fov_y: view.fov_y_radians,
        orthographic_height: view.orthographic_height.unwrap_or(0.0),
        near_plane: view.near,
        far_plane: view.far,
        size: size(view.size),
        background: view.background,
    }
}

fn light(light: &Light) -> abi::Light {
    let [diffuse, ambient] = light.colors(false);
    abi::Light {
        kind: match light.kind {
            LightKind::Directional => abi::LightKind::DIRECTIONAL,
            LightKind::Point => abi::LightKind::POINT,
            LightKind::Spot => abi::LightKind::SPOT,
        },
        position: light.position,
        direction: light.direction.normalize_or_zero(),
        diffuse,
        ambient,
        attenuation: [light.linear_attenuation, light.quadratic_attenuation],
        cone: [light.inner_angle, light.outer_angle],
    }
}
