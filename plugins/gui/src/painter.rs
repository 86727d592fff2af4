//! Converts egui's output to the engine's overlays.

use crate::font::{Fonts, SeenGlyphs};
use egui::epaint::{ClippedPrimitive, ClippedShape, ImageDelta, Mesh, Primitive, Vertex};
use egui::{
    FullOutput, Id, ImageData, RawInput, Rect, TextureId, TextureOptions, TextureWrapMode,
    TexturesDelta, Vec2,
};
use scurry::glam;
use scurry::{
    Canvas, CanvasError, Error, Handle, Overlay, OverlayVertex, Texture, TextureFilter,
    TextureWrap, WindowChange, World,
};
use std::collections::BTreeMap;

/// The maximum side of egui's glyph atlas, in pixels.
pub(crate) const ATLAS_SIDE: usize = 4096;

/// An egui context, with the textures that it has made.
pub(crate) struct Painter {
    pub egui: egui::Context,
    canvases: BTreeMap<TextureId, (Canvas, TextureOptions)>,
    vertices: Vec<OverlayVertex>,
    /// egui's clock: the sum of all frame times.
    pub seconds: f64,
    /// Where the window has been told that the caret is.
    caret: Option<glam::UVec2>,
    pub seen_glyphs: SeenGlyphs,
}

/// The engine's textures that this frame draws, by the number of their [`TextureId::User`].
#[derive(Clone, Default)]
struct UserTextures(Vec<Handle<Texture>>);

/// Registers an engine texture with egui for this frame.
pub(crate) fn texture_id(egui: &egui::Context, texture: &Handle<Texture>) -> TextureId {
    egui.data_mut(|data| {
        let UserTextures(all) = data.get_temp_mut_or_default(Id::NULL);
        let place = all.iter().position(|it| it == texture).unwrap_or_else(|| {
            all.push(texture.clone());
            all.len() - 1
        });
        TextureId::User(place as u64)
    })
}

impl Default for Painter {
    fn default() -> Self {
        let egui = egui::Context::default();
        egui.set_theme(egui::Theme::Dark);
        egui.options_mut(|options| {
            options.zoom_with_keyboard = false;
            // By default a text field keeps the focus until a click, even during a drag elsewhere.
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
        });
        egui.set_fonts(Fonts::default().definitions(true));
        Self::around(egui, 0.0)
    }
}

impl Painter {
    /// The same context and clock, without the textures.
    pub fn share(&self) -> Self {
        Self::around(self.egui.clone(), self.seconds)
    }

    fn around(egui: egui::Context, seconds: f64) -> Self {
        let (canvases, vertices, seen_glyphs) = Default::default();
        Self { egui, canvases, vertices, seconds, caret: None, seen_glyphs }
    }

    /// Advances the clock by a frame, and returns the window's state with no events yet.
    pub fn next_input(&mut self, world: &World, pixels_per_point: f32) -> RawInput {
        let dt = world.time().real_dt();
        self.seconds += f64::from(dt);
        let pixels = world.raw_input().window_size().as_vec2().max(glam::Vec2::ONE);
        let points = Vec2::from(pixels.to_array()) / pixels_per_point;
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, points)),
            max_texture_side: Some(ATLAS_SIDE),
            time: Some(self.seconds),
            predicted_dt: dt,
            focused: world.raw_input().has_focus(),
            ..RawInput::default()
        };
        let viewport = input.viewports.entry(input.viewport_id).or_default();
        viewport.native_pixels_per_point = Some(pixels_per_point);
        input
    }

    /// Begins a pass whose timing follows from `input` alone. Left to itself, egui picks one of two
    /// frame times by whether a repaint was asked for, which no checkpoint can hold.
    pub fn begin_pass(&self, input: RawInput) {
        let dt = input.predicted_dt;
        self.egui.request_repaint();
        self.egui.begin_pass(input);
        self.egui.input_mut(|input| input.stable_dt = dt);
    }

    /// Draws the output of a pass over this frame's picture, unless the frame is played again.
    pub fn paint(&mut self, mut output: FullOutput, world: &mut World) {
        if let Err(cause) = self.update_canvases(&mut output.textures_delta) {
            world.report(Error::custom(format_args!("refused an image of egui's: {cause}")));
        }
        let UserTextures(textures) =
            self.egui.data_mut(|data| data.remove_temp(Id::NULL)).unwrap_or_default();
        if !world.is_resimulating() {
            // A host shows any of the project's texts, in its own font.
            if world.host().is_none()
                && let Some(warning) = self.seen_glyphs.check(&self.egui, &output.shapes)
            {
                world.report(warning);
            }
            let corner = output
                .platform_output
                .ime
                .map(|it| it.cursor_rect.left_bottom() * output.pixels_per_point);
            let caret = corner.map(|it| glam::vec2(it.x, it.y).as_uvec2());
            if std::mem::replace(&mut self.caret, caret) != caret {
                world.change_window(WindowChange::Caret(caret));
            }
            self.draw(output.shapes, output.pixels_per_point, &textures, world);
        }
        self.free_canvases(&mut output.textures_delta);
    }

    /// Takes only the changes to textures from a pass, since egui gives each of them once.
    pub fn discard(&mut self, mut output: FullOutput) -> Result<(), CanvasError> {
        let outcome = self.update_canvases(&mut output.textures_delta);
        self.free_canvases(&mut output.textures_delta);
        outcome
    }

    fn draw(
        &mut self,
        shapes: Vec<ClippedShape>,
        scale: f32,
        textures: &[Handle<Texture>],
        world: &mut World,
    ) {
        let pixel = |point: egui::Pos2| glam::vec2(point.x, point.y) * scale;
        for ClippedPrimitive { clip_rect, primitive } in self.egui.tessellate(shapes, scale) {
            let Primitive::Mesh(Mesh { indices, vertices, texture_id }) = primitive else {
                continue;
            };
            self.vertices.clear();
            self.vertices.extend(vertices.iter().map(|&Vertex { pos, uv, color }| OverlayVertex {
                position: pixel(pos),
                uv: glam::vec2(uv.x, uv.y),
                color: color.to_array(),
            }));
            let plain = Overlay::new(&self.vertices, &indices)
                .clip(pixel(clip_rect.min), pixel(clip_rect.max));
            let filled = match texture_id {
                TextureId::User(place) => textures.get(place as usize).map(|it| plain.texture(it)),
                managed => (self.canvases.get(&managed))
                    .map(|(canvas, options)| sampled(plain.canvas(canvas), options)),
            };
            if let Some(overlay) = filled {
                world.draw_overlay(overlay);
            }
        }
    }

    /// An image that is refused does not hold up the others.
    fn update_canvases(&mut self, changes: &mut TexturesDelta) -> Result<(), CanvasError> {
        let mut outcome = Ok(());
        for (id, deltas) in changes.set.drain() {
            outcome = outcome.and(deltas.iter().try_for_each(|delta| self.update(id, delta)));
        }
        outcome
    }

    fn free_canvases(&mut self, changes: &mut TexturesDelta) {
        changes.free.drain().for_each(|id| drop(self.canvases.remove(&id)));
    }

    fn update(&mut self, id: TextureId, delta: &ImageDelta) -> Result<(), CanvasError> {
        let ImageData::Color(image) = &delta.image;
        let narrow = |pair: [usize; 2]| pair.map(|it| it.try_into().unwrap_or(u32::MAX));
        if delta.is_whole() {
            self.canvases.insert(id, (Canvas::new(narrow(image.size))?, delta.options));
        }
        let Some((canvas, _)) = self.canvases.get(&id) else { return Ok(()) };
        canvas.paint(narrow(delta.pos.unwrap_or_default()), narrow(image.size), image.as_raw())
    }
}

fn sampled<'a>(overlay: Overlay<'a>, options: &TextureOptions) -> Overlay<'a> {
    let filter = match options.magnification {
        egui::TextureFilter::Nearest => TextureFilter::Nearest,
        egui::TextureFilter::Linear => TextureFilter::Linear,
    };
    let wrap = match options.wrap_mode {
        TextureWrapMode::ClampToEdge => TextureWrap::Clamp,
        TextureWrapMode::Repeat => TextureWrap::Repeat,
        TextureWrapMode::MirroredRepeat => TextureWrap::Mirror,
    };
    overlay.sampling(filter, wrap)
}
