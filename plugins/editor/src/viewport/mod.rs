//! The scene view: rendering, navigation, picking and gizmo drags. In play it shows the game.

mod camera;
mod gizmo;
mod markers;
mod pick;
mod toolbar;

use crate::document::{Key, Place};
use crate::placement::Placement;
use crate::session::{Dragged, Session};
use camera::{Camera, FOV_DEGREES, Ray, View};
use gizmo::{Gizmo, GizmoPart, Tool};
use markers::{MARKER_RADIUS, WirePainter};
use pick::{Picker, grow};
use scurry::files::FileKind;
use scurry::glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
use scurry::{CameraNut, CharacterNut, Handle, NutId, PhysicsNut, PictureTarget, Texture, World};
use scurry_gui::GameUi;
use scurry_gui::egui::emath::GuiRounding;
use scurry_gui::egui::{
    self, Color32, PointerButton, Pos2, Rect, Response, Sense, Ui, WidgetInfo, accesskit::Role,
    pos2,
};
use toolbar::Toolbar;

/// The most nuts that a frame visits to outline the selection.
const OUTLINE_BUDGET: usize = 2000;
/// The texture coordinates of a whole image.
pub const WHOLE_IMAGE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

pub struct Viewport {
    /// The render target that the engine draws the scene into.
    pub picture: Handle<Texture>,
    /// Where the picture is in this frame, if it is shown.
    pub rect: Option<Rect>,
    camera: Camera,
    /// The live camera. It comes before the scene in tree order, and so before the scene's own.
    eye: NutId,
    toolbar: Toolbar,
    picker: Picker,
    gesture: Gesture,
}

/// The left mouse button's current drag.
enum Gesture {
    None,
    Orbit,
    /// The gizmo, the handle, the pointer and the nuts' placements at the start of the drag.
    Drag(Gizmo, GizmoPart, Pos2, Vec<Placement>),
}

impl Viewport {
    pub fn new(world: &mut World) -> Self {
        let eye = world.spawn(CameraNut::active(FOV_DEGREES)).set_name("Editor's camera").id();
        let picture = Texture::new([1, 1], vec![0, 0, 0, 255]).expect("one pixel is a texture");
        Self {
            picture: picture.into(),
            rect: None,
            camera: Camera::default(),
            eye,
            toolbar: Toolbar::default(),
            picker: Picker::default(),
            gesture: Gesture::None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, world: &mut World) {
        if world.is_host() {
            self.toolbar.show(ui);
        }
        let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let painter = ui.painter_at(*self.rect.insert(rect));
        painter.image(ui.texture(&self.picture).id, rect, WHOLE_IMAGE, Color32::WHITE);
        if !world.is_host() {
            return;
        }
        let response =
            ui.interact(rect, ui.make_persistent_id("picture"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Scene view"));
        self.navigate(ui, &response);
        let view = self.camera.view(rect);
        self.handle_left_button(ui, &response, &view, session, world);
        let wires = WirePainter { painter: &painter, view: &view };
        self.handle_drop(&response, wires, session, world);
        session.sync(world);
        self.draw_overlays(&response, wires, session, world);
    }

    /// Sets the engine's render target and camera, once the panels have been laid out.
    pub fn finish(&mut self, pixels_per_point: f32, session: &Session, world: &mut World) {
        let rect = self.rect.unwrap_or(Rect::ZERO);
        let size = Vec2::new(rect.width(), rect.height()) * pixels_per_point;
        // A hidden viewport keeps its last size, for the texture inspector.
        if self.rect.is_some() {
            let corner = Vec2::new(rect.left(), rect.top()) * pixels_per_point;
            let (texture, size) = (self.picture.clone(), size.round().as_uvec2().max(UVec2::ONE));
            world.set_picture_target(Some(PictureTarget { texture, corner, size }));
        }
        self.toolbar.apply_options(session, world);
        if world.is_host() {
            let View { eye, rotation, near, .. } = self.camera.view(rect);
            let far = (self.camera.distance * 100.0).max(2000.0);
            let camera = world.edit(self.eye).set_position(eye).set_rotation(rotation);
            camera.modify_component(move |it: &mut CameraNut| (it.near, it.far) = (near, far));
            if self.toolbar.has_grid {
                markers::grid(&self.camera, world);
            }
        }
    }

    /// Fits the selection into the view, or else the whole scene.
    pub fn focus(&mut self, session: &Session, world: &World) {
        let root = [session.files.document.root()];
        let nuts = Some(session.selection.all()).filter(|all| !all.is_empty()).unwrap_or(&root);
        let live = nuts.iter().filter_map(|&nut| session.mirror.nut(nut, world));
        let mut budget = usize::MAX;
        let boxes = live.filter_map(|nut| self.picker.bounds(nut, Affine3A::IDENTITY, &mut budget));
        if let Some(bounds) = boxes.flatten().fold(None, grow) {
            self.camera.frame(bounds);
        }
    }

    /// Gives the selected nut the pose of the editor's camera, to aim a scene's camera.
    pub fn move_to_view(&self, session: &mut Session, world: &World) {
        let View { eye: position, rotation, .. } = self.camera.view(Rect::ZERO);
        let selected = session.selection.primary().and_then(|nut| session.placement(nut, world));
        if let Some((placement, live)) = selected {
            Placement { position, rotation, ..placement }.apply(live.transform(), "Move", session);
        }
    }

    /// Lifts a new nut, so that the bottom of its meshes rests on the point where it was put.
    pub fn lift(&mut self, nut: Option<Key>, session: &mut Session, world: &mut World) {
        session.sync(world);
        let mut budget = OUTLINE_BUDGET;
        if let Some((placement, live)) = nut.and_then(|nut| session.placement(nut, world))
            && let Some([least, _]) = self.picker.bounds(live, Affine3A::IDENTITY, &mut budget)
        {
            let position = placement.position + Vec3::Y * (placement.position.y - least.y).max(0.0);
            Placement { position, ..placement }.apply(live.transform(), "Place", session);
        }
    }

    /// The position for a new nut: the surface in the middle of the view.
    pub fn middle(&mut self, world: &World) -> Vec3 {
        let rect = Rect::from_min_size(Pos2::ZERO, egui::Vec2::splat(100.0));
        self.drop_point(self.camera.view(rect).ray(rect.center()), world)
    }

    /// The area for the game's own GUI. While editing it is empty, unless toggled on.
    pub fn room_for_gui(&self, world: &World) -> Rect {
        self.rect.filter(|_| self.toolbar.has_gui || !world.is_host()).unwrap_or(Rect::ZERO)
    }

    /// Whether the right mouse button is held, so that the keys fly the camera.
    pub fn is_flying(ui: &Ui) -> bool {
        ui.input(|it| it.pointer.secondary_down())
    }

    /// Where a ray hits a mesh or the grid. With snapping on, x and z are snapped.
    fn drop_point(&mut self, ray: Ray, world: &World) -> Vec3 {
        let is_near = |point: &Vec3| point.distance(ray.origin) < 8.0 * self.camera.distance;
        let floor = ray.intersect_plane(Vec3::ZERO, Vec3::Y).filter(is_near);
        let hit = self.picker.hit(ray, world).map(|(_, point)| point);
        let point = hit.or(floor).unwrap_or(ray.at(self.camera.distance));
        let step = self.toolbar.step(Tool::Move, false);
        step.map_or(point, |step| ((point / step).round() * step).with_y(point.y))
    }

    fn navigate(&mut self, ui: &Ui, response: &Response) {
        let travel = response.drag_delta();
        let (shift, dt, wheel) = ui
            .input(|it| (it.modifiers.shift, it.unstable_dt.min(0.1), it.smooth_scroll_delta().y));
        let is_orbiting = matches!(self.gesture, Gesture::Orbit);
        if response.dragged_by(PointerButton::Middle) || (is_orbiting && shift) {
            let scale = self.camera.view(response.rect).metres_per_point(self.camera.pivot);
            self.camera.fly(Vec3::new(-travel.x, travel.y, 0.0) * scale);
        } else if is_orbiting {
            self.camera.orbit(travel);
        } else if response.is_pointer_button_down_on() && Self::is_flying(ui) {
            use egui::Key::{A, D, E, Q, S, W};
            let axis = |[less, more]: [egui::Key; 2]| {
                ui.input(|it| f32::from(it.key_down(more)) - f32::from(it.key_down(less)))
            };
            let speed = self.camera.distance.max(2.0) * if shift { 2.0 } else { 0.6 };
            self.camera.look(travel);
            self.camera.fly(Vec3::from([[A, D], [Q, E], [S, W]].map(axis)) * speed * dt);
        }
        if response.contains_pointer() {
            self.camera.zoom((wheel / 300.0).exp());
        }
    }

    fn gizmo(&self, session: &Session, world: &World) -> Option<Gizmo> {
        let nut = session.selection.primary()?;
        let Placement { position, rotation, .. } = session.placement(nut, world)?.0;
        let Toolbar { tool, is_local, .. } = self.toolbar;
        // Scaling works only along the nut's own axes.
        let rotation = if is_local || tool == Tool::Scale { rotation } else { Quat::IDENTITY };
        Some(Gizmo { tool, centre: position, rotation })
    }

    /// The left button: a click selects, and a drag takes a handle or else orbits.
    fn handle_left_button(
        &mut self,
        ui: &Ui,
        response: &Response,
        view: &View,
        session: &mut Session,
        world: &World,
    ) {
        let (origin, pointer, modifiers) =
            ui.input(|it| (it.pointer.press_origin(), it.pointer.interact_pos(), it.modifiers));
        if let Some(origin) = origin.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            let gizmo = self.gizmo(session, world).filter(|_| !modifiers.alt);
            let grabbed = gizmo.and_then(|gizmo| Some((gizmo, gizmo.part_at(origin, view)?)));
            self.gesture = grabbed.map_or(Gesture::Orbit, |(gizmo, part)| {
                Gesture::Drag(gizmo, part, origin, placements(session, world))
            });
        }
        if let (Gesture::Drag(gizmo, part, from, placements), Some(to)) = (&self.gesture, pointer) {
            let step = self.toolbar.step(gizmo.tool, modifiers.command);
            let change = gizmo.drag(*part, [*from, to], view, step);
            if ui.input(|it| it.key_pressed(egui::Key::Escape)) {
                session.files.document.roll_back();
                self.gesture = Gesture::None;
            } else if let Some(change) = change {
                let label = format!("{:?}", gizmo.tool);
                for &placement in placements {
                    let Some(live) = session.mirror.nut(placement.nut, world) else { continue };
                    change(placement).apply(live.transform(), &label, session);
                }
            }
        }
        if !response.dragged() {
            self.gesture = Gesture::None;
        }
        if let Some(pointer) = pointer.filter(|_| response.clicked()) {
            let nut = self.nut_at(pointer, response.rect, view, session, world);
            match (nut, modifiers.command || modifiers.shift) {
                (Some(nut), true) => session.selection.toggle(nut),
                (nut, false) => session.selection.set(nut),
                (None, true) => {}
            }
        }
    }

    /// Picks a nut. A click on a body's mesh selects the body first, and the mesh the next time.
    fn nut_at(
        &mut self,
        pointer: Pos2,
        rect: Rect,
        view: &View,
        session: &Session,
        world: &World,
    ) -> Option<Key> {
        let markers = markers::markers_in_view(view, rect, world);
        let near = markers.into_iter().filter(|(_, at)| at.distance(pointer) <= MARKER_RADIUS);
        if let Some(nut) = near.filter_map(|(nut, _)| session.mirror.owner(nut)).next_back() {
            return Some(nut);
        }
        let (hit, _) = self.picker.hit(view.ray(pointer), world)?;
        let mut ancestors = std::iter::successors(Some(hit), |below| below.parent());
        let body = ancestors.find(|it| it.get::<PhysicsNut>().is_some());
        let body = body.and_then(|it| session.mirror.owner(it));
        body.filter(|&body| session.selection.all() != [body]).or_else(|| session.mirror.owner(hit))
    }

    /// Handles a dropped file: places a prefab, or assigns any other file to the nut under it.
    fn handle_drop(
        &mut self,
        response: &Response,
        wires: WirePainter<'_>,
        session: &mut Session,
        world: &mut World,
    ) {
        let held = response.dnd_hover_payload();
        let Some(Dragged::File(path)) = held.as_deref() else { return };
        let Some(pointer) = response.ctx.pointer_hover_pos() else { return };
        let (ray, is_dropped) =
            (wires.view.ray(pointer), response.dnd_release_payload::<Dragged>().is_some());
        if matches!(FileKind::of(path), FileKind::Scene | FileKind::Model) {
            let at = self.drop_point(ray, world);
            let half = Vec3::new(0.5, 0.0, 0.5);
            wires.wire_box(Affine3A::from_translation(at), [-half, half]);
            if is_dropped {
                let place = Place::under(session.files.document.root());
                let nut = session.place_prefab(path, place, Some(at), world);
                self.lift(nut, session, world);
            }
        } else if is_dropped
            && let Some(nut) =
                self.picker.hit(ray, world).and_then(|(hit, _)| session.mirror.owner(hit))
        {
            session.assign_file(nut, path, world);
        }
    }

    /// Draws the markers, the selection's outlines and the gizmo.
    fn draw_overlays(
        &mut self,
        response: &Response,
        wires: WirePainter<'_>,
        session: &Session,
        world: &World,
    ) {
        if self.toolbar.has_markers {
            for (nut, at) in markers::markers_in_view(wires.view, response.rect, world) {
                let Some(owner) = session.mirror.owner(nut) else { continue };
                wires.marker(nut, at, session.selection.has(owner));
            }
            for (nut, character) in world.all_with::<CharacterNut>().take(OUTLINE_BUDGET) {
                wires.character(nut, character);
            }
        }
        let mut budget = OUTLINE_BUDGET;
        let latest = session.selection.all().iter().rev().take(200);
        for nut in latest.filter_map(|&it| session.mirror.nut(it, world)) {
            let Some(own) = pick::inverse(nut.global_matrix()) else { continue };
            let bounds = self.picker.bounds(nut, own, &mut budget);
            if let Some(bounds) = bounds.filter(|_| budget > 0) {
                wires.wire_box(nut.global_matrix(), bounds);
            }
        }
        if let Some(gizmo) = self.gizmo(session, world) {
            let hovered = match self.gesture {
                Gesture::Drag(_, part, ..) => Some(part),
                _ => response.hover_pos().and_then(|pointer| gizmo.part_at(pointer, wires.view)),
            };
            gizmo.paint(wires.painter, wires.view, hovered);
        }
    }
}

/// The placements of the selected spatial nuts, except those that a selected ancestor moves.
fn placements(session: &Session, world: &World) -> Vec<Placement> {
    let placement = |nut| Some(session.placement(nut, world)?.0);
    let carries = |above| session.selection.has(above) && placement(above).is_some();
    let is_free = |nut: &Key| !session.tree().ancestors(*nut).skip(1).any(carries);
    session.selection.all().iter().copied().filter(is_free).filter_map(placement).collect()
}
