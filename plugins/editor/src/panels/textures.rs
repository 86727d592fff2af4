//! The texture inspector: any loaded texture or render target, down to the values of its pixels.

use crate::form::choice;
use crate::viewport::{Viewport, WHOLE_IMAGE};
use rustc_hash::FxHashSet;
use scurry::passes::DebugView;
use scurry::{CameraNut, Handle, MeshNut, PropertyKind, Texture, World};
use scurry_gui::GameUi;
use scurry_gui::egui::{
    Color32, ComboBox, Pos2, Rect, Response, Sense, StrokeKind, Ui, Vec2, WidgetInfo,
    accesskit::Role, vec2,
};
use std::sync::Arc;

/// From this many points per texel, texels are drawn as sharp squares.
const SHARP_ZOOM: f32 = 6.0;

/// The option whose values name the channels of the G-buffer.
const CHANNEL: &str = "Debug View";

#[derive(Default)]
pub struct Textures {
    shown: Option<Source>,
    /// The centre texel and the zoom in points per texel. `None` fits the whole texture.
    view: Option<(Vec2, f32)>,
    /// The shown texture, and its uncompressed copy.
    pixels: Option<(Arc<Texture>, Texture)>,
    /// The channel of the viewport's G-buffer that is shown in place of its picture.
    channel: DebugView,
    /// The texture that the channel is drawn into, and whether this frame has shown that.
    channel_target: Option<(Handle<Texture>, bool)>,
}

#[derive(Clone)]
struct Source {
    name: String,
    texture: Handle<Texture>,
    /// Whether the texture is a render target, whose pixels only the GPU has.
    is_target: bool,
}

impl Textures {
    pub fn open(&mut self, name: &str, texture: Handle<Texture>) {
        (self.shown, self.view) =
            (Some(Source { name: name.into(), texture, is_target: false }), None);
    }

    /// Has the engine draw the channel, if this frame has shown one.
    pub fn finish(&mut self, world: &mut World) {
        self.channel_target.take_if(|(_, is_shown)| !std::mem::take(is_shown));
        world.set_channel_target(
            self.channel_target.clone().map(|(target, _)| (target, self.channel)),
        );
    }

    /// The target for the chosen channel, which has the size of the viewport's picture.
    fn channel_target(&mut self, size: [u32; 2]) -> Option<Handle<Texture>> {
        let known = self.channel_target.take().map(|it| it.0).filter(|it| it.get().size() == size);
        let target = known
            .or_else(|| Texture::from_fn(size, |_, _| [0, 0, 0, 255]).ok().map(Handle::new))?;
        Some(self.channel_target.insert((target, true)).0.clone())
    }

    pub fn show(&mut self, ui: &mut Ui, viewport: &Viewport, world: &mut World) {
        let picture = &viewport.picture;
        let whole = Source {
            name: "The viewport's picture".into(),
            texture: picture.clone(),
            is_target: true,
        };
        let Source { name, texture: chosen, is_target } =
            self.shown.get_or_insert_with(|| whole.clone()).clone();
        let shows_channel = chosen == *picture && self.channel != DebugView::None;
        let channel = shows_channel.then(|| self.channel_target(viewport.size.into())).flatten();
        let texture = channel.unwrap_or_else(|| chosen.clone());
        let value =
            is_target.then(|| world.read_back(&texture)).flatten().unwrap_or_else(|| texture.get());
        self.pixels.take_if(|(known, _)| !Arc::ptr_eq(known, &value));
        let pixels =
            self.pixels.get_or_insert_with(|| (Arc::clone(&value), readable(&value))).1.clone();
        let [width, height] = value.size();
        ui.horizontal(|ui| {
            let list = ComboBox::from_id_salt("texture").selected_text(name).width(220.0);
            let list = list.truncate().show_ui(ui, |ui| {
                for source in std::iter::once(whole).chain(sources(world)) {
                    if ui.selectable_label(source.texture == chosen, &source.name).clicked() {
                        (self.shown, self.view) = (Some(source), None);
                    }
                }
            });
            list.response.accessible_name("Texture");
            if chosen == *picture {
                let size = vec2(100.0, ui.available_height());
                ui.allocate_ui(size, |ui| choose_channel(ui, &mut self.channel, world));
            }
            self.view = self.view.filter(|_| !ui.button("Fit").clicked());
            ui.weak(format!("{width} × {height}, {:?}", value.format()));
        });
        let size = ui.available_size() - vec2(0.0, ui.spacing().interact_size.y + 4.0);
        let (response, painter) = ui.allocate_painter(size.max(Vec2::splat(8.0)), Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Pixels"));
        let placed = self.pan_and_zoom(ui, &response, vec2(width as f32, height as f32));
        let zoom = placed.width() / width as f32;
        let cell = |[x, y]: [u32; 2]| {
            Rect::from_min_size(placed.min + vec2(x as f32, y as f32) * zoom, Vec2::splat(zoom))
        };
        let under = |point: Pos2| [0, 1].map(|axis| ((point - placed.min)[axis] / zoom) as u32);

        painter.rect_filled(response.rect, 0.0, ui.visuals().extreme_bg_color);
        if zoom < SHARP_ZOOM {
            painter.image(ui.texture(&texture).id, placed, WHOLE_IMAGE, Color32::WHITE);
        } else {
            let ([left, top], [right, bottom]) =
                (under(response.rect.min), under(response.rect.max));
            let mut mesh = scurry_gui::egui::Mesh::default();
            for at in (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y])) {
                if let Some(rgba) = pixels.pixel(at) {
                    mesh.add_colored_rect(cell(at), on_screen(rgba, &pixels));
                }
            }
            painter.add(mesh);
        }
        let hovered = response.hover_pos().filter(|point| placed.contains(*point)).map(under);
        match hovered.and_then(|at| Some((at, pixels.pixel(at)?))) {
            Some((at @ [x, y], [r, g, b, a])) => {
                painter.rect_stroke(cell(at), 0.0, (1.0, Color32::WHITE), StrokeKind::Outside);
                ui.monospace(format!("x {x}  y {y}    r {r:.3}  g {g:.3}  b {b:.3}  a {a:.3}"))
            }
            None => {
                ui.weak("Drag to pan, turn the wheel to zoom, and point at a pixel for its value.")
            }
        };
    }

    /// Pans and zooms, and returns the texture's rectangle on screen.
    fn pan_and_zoom(&mut self, ui: &Ui, response: &Response, size: Vec2) -> Rect {
        let fitted = (size / 2.0, (response.rect.size() / size).min_elem());
        let (mut middle, mut zoom) = self.view.unwrap_or(fitted);
        middle -= response.drag_delta() / zoom;
        if let Some(pointer) = response.hover_pos() {
            let (offset, before) = (pointer - response.rect.center(), zoom);
            let wheel = ui.input(|it| it.smooth_scroll_delta().y);
            zoom =
                (zoom * (wheel / 150.0).exp()).clamp(fitted.1.min(1.0) / 4.0, fitted.1.max(128.0));
            middle += offset / before - offset / zoom;
        }
        if (middle, zoom) != fitted {
            self.view = Some((middle, zoom));
        }
        Rect::from_min_size(response.rect.center() - middle * zoom, size * zoom)
    }
}

/// The textures to offer: camera targets, loaded textures, and the maps of materials made in code.
#[expect(clippy::mutable_key_type, reason = "a handle is hashed by its address")]
fn sources(world: &World) -> Vec<Source> {
    let source = |name, texture: &Handle<Texture>, is_target| Source {
        name,
        texture: texture.clone(),
        is_target,
    };
    let targets = world.all_with::<CameraNut>().filter_map(|(nut, it)| {
        Some(source(format!("Target of {}", nut.name()), it.target.as_ref()?, true))
    });
    let mut all: Vec<_> = targets.collect();
    let name = |texture: &Handle<Texture>| {
        texture.path().unwrap_or_default().trim_start_matches("./").into()
    };
    all.extend(world.loaded::<Texture>().iter().map(|it| source(name(it), it, false)));
    let mut materials = FxHashSet::default();
    for (nut, mesh) in world.all_with::<MeshNut>() {
        let unseen = mesh.material.as_ref().filter(|it| materials.insert(*it));
        let Some(material) = unseen.map(Handle::get) else { continue };
        let maps =
            [&material.texture, &material.normal_map, &material.emissive_map, &material.height_map];
        let maps = maps.into_iter().chain([
            &material.roughness_map,
            &material.metalness_map,
            &material.occlusion_map,
        ]);
        all.extend(maps.flatten().map(|it| source(format!("A map of {}", nut.name()), it, false)));
    }
    let mut seen = FxHashSet::default();
    all.retain(|source| seen.insert(source.texture.clone()));
    all
}

fn choose_channel(ui: &mut Ui, channel: &mut DebugView, world: &World) {
    let option = world.option_types().into_iter().find(|it| it.name == CHANNEL);
    let Some(PropertyKind::Choice(words)) = option.map(|it| it.kind) else { return };
    let picked = choice(ui, "Channel", words, &serde_json::to_value(*channel).unwrap_or_default());
    *channel = picked.and_then(|it| serde_json::from_value(it).ok()).unwrap_or(*channel);
}

/// A texture whose pixels can be read, which those of a compressed texture cannot.
fn readable(texture: &Texture) -> Texture {
    let expand = || Texture::new(texture.size(), texture.to_rgba8()).ok();
    texture.format().is_compressed().then(expand).flatten().unwrap_or_else(|| texture.clone())
}

fn on_screen([r, g, b, a]: [f32; 4], of: &Texture) -> Color32 {
    match of.format() {
        scurry::TextureFormat::Rgba16Float => {
            scurry_gui::egui::Rgba::from_rgba_unmultiplied(r, g, b, a.min(1.0)).into()
        }
        _ => {
            let [r, g, b, a] = [r, g, b, a].map(|it| (it * 255.0).round() as u8);
            Color32::from_rgba_unmultiplied(r, g, b, a)
        }
    }
}
