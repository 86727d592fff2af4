//! A small picture of what the selected camera sees, in a corner of the viewport.

use super::WHOLE_IMAGE;
use super::markers::SELECTED;
use crate::session::Session;
use scurry::{CameraNut, Handle, NutId, Texture, World};
use scurry_gui::GameUi;
use scurry_gui::egui::{Color32, Painter, Rect, StrokeKind, Ui, vec2};

/// The picture's width and height, in pixels.
const SIZE: [u32; 2] = [384, 216];

/// The picture's share of the viewport's width, and its distance from the edges in points.
const SHARE: f32 = 0.3;
const MARGIN: f32 = 8.0;

/// The scene's camera stays as its file has it, so a copy of it draws the picture.
#[derive(Default)]
pub struct Preview {
    copy: Option<(NutId, Handle<Texture>)>,
    /// The camera that this frame has shown.
    shown: Option<NutId>,
}

impl Preview {
    pub fn show(&mut self, ui: &Ui, painter: &Painter, session: &Session, world: &World) {
        let selected = session.selection.primary().and_then(|nut| session.mirror.nut(nut, world));
        self.shown = selected.filter(|nut| nut.get::<CameraNut>().is_some()).map(|nut| nut.id());
        if let Some((_, target)) = self.copy.as_ref().filter(|_| self.shown.is_some()) {
            let room = painter.clip_rect().shrink(MARGIN);
            let size = vec2(1.0, SIZE[1] as f32 / SIZE[0] as f32) * room.width() * SHARE;
            let rect = Rect::from_min_size(room.max - size, size);
            painter.image(ui.texture(target).id, rect, WHOLE_IMAGE, Color32::WHITE);
            painter.rect_stroke(rect, 0.0, (1.0, SELECTED), StrokeKind::Outside);
        }
    }

    /// Makes, updates or removes the copy.
    pub fn finish(&mut self, world: &mut World) {
        let original = self.shown.take().and_then(|id| world.nut(id));
        let original = original.and_then(|it| {
            Some((it.get::<CameraNut>()?.clone(), it.global_position(), it.global_rotation()))
        });
        let Some((mut camera, position, rotation)) = original else {
            return self.copy.take().into_iter().for_each(|(copy, _)| world.edit(copy).destroy());
        };
        let (copy, target) = self.copy.get_or_insert_with(|| {
            let target = Texture::from_fn(SIZE, |_, _| [0, 0, 0, 255]).expect("the size is sound");
            (world.spawn(CameraNut::default()).set_name("Editor's preview").id(), target.into())
        });
        (camera.is_active, camera.target) = (true, Some(target.clone()));
        world.edit(*copy).set_position(position).set_rotation(rotation).insert(camera);
    }
}
