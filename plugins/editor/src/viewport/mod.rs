//! The scene as the engine draws it, and the pointer's work in it. In play it shows the game.

mod camera;
mod gizmo;
mod markers;
mod pick;
mod toolbar;

use crate::document::{Key, Place};
use crate::placing::Stance;
use crate::session::{Dragged, Session};
use camera::{Camera, FOV_DEGREES, Lens, Ray};
use gizmo::{Gizmo, Grip, Tool};
use markers::{MARKER_RADIUS, Pen};
use pick::{Picker, grown};
use scurry::glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
use scurry::{
    CameraNut, CharacterNut, Handle, NutId, NutRef, PhysicsNut, PictureTarget, Texture, World,
};
use scurry_assets::FileKind;
use scurry_gui::GameUi;
use scurry_gui::egui::{
    self, Color32, PointerButton, Pos2, Rect, Response, Sense, Ui, WidgetInfo, accesskit::Role,
    pos2,
};
use toolbar::Toolbar;

/// The nuts that a frame looks at to outline the selection.
const OUTLINE_BUDGET: usize = 2000;

pub struct Viewport {
    /// What the engine draws the picture into.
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

/// What the left button is doing.
enum Gesture {
    None,
    Orbit,
    /// The gizmo and the nuts as they were when the handle was taken, and where that was.
    Grip(Gizmo, Grip, Pos2, Vec<Stance>),
}

impl Viewport {
    pub fn new(world: &mut World) -> Self {
        let eye = world.spawn(CameraNut::active(FOV_DEGREES)).set_name("Editor's camera").id();
        let picture = Texture::new([1, 1], vec![0, 0, 0, 255]).expect("one pixel is a texture");
        let (camera, toolbar, picker) = Default::default();
        Self {
            picture: picture.into(),
            rect: None,
            camera,
            eye,
            toolbar,
            picker,
            gesture: Gesture::None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, world: &mut World) {
        if world.is_host() {
            self.toolbar.show(ui);
        }
        let rect = egui::emath::GuiRounding::round_to_pixels(
            ui.available_rect_before_wrap(),
            ui.pixels_per_point(),
        );
        let painter = ui.painter_at(*self.rect.insert(rect));
        painter.image(
            ui.texture(&self.picture).id,
            rect,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        if !world.is_host() {
            return;
        }
        let response =
            ui.interact(rect, ui.make_persistent_id("picture"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Scene view"));
        self.steer(ui, &response);
        let lens = self.camera.lens(rect);
        self.handle(ui, &response, &lens, session, world);
        self.receive(&response, Pen { painter: &painter, lens: &lens }, session, world);
        session.follow(world);
        self.annotate(&response, Pen { painter: &painter, lens: &lens }, session, world);
    }

    /// Tells the engine where and from where to draw, once the panels have been laid out.
    pub fn finish(&mut self, pixels_per_point: f32, session: &Session, world: &mut World) {
        let rect = self.rect.unwrap_or(Rect::ZERO);
        let size = UVec2::from(
            <[f32; 2]>::from(rect.size() * pixels_per_point).map(|it| it.round() as u32),
        );
        // A hidden viewport keeps its last size, for the texture inspector.
        if self.rect.is_some() {
            let corner = Vec2::new(rect.left(), rect.top()) * pixels_per_point;
            let (texture, size) = (self.picture.clone(), size.max(UVec2::ONE));
            world.set_picture_target(Some(PictureTarget { texture, corner, size }));
        }
        self.toolbar.enact(session, world);
        if world.is_host() {
            let Lens { eye, rotation, near, .. } = self.camera.lens(rect);
            let far = (self.camera.distance * 100.0).max(2000.0);
            world
                .edit(self.eye)
                .set_position(eye)
                .set_rotation(rotation)
                .modify_component(move |it: &mut CameraNut| (it.near, it.far) = (near, far));
            if self.toolbar.has_grid {
                markers::grid(&self.camera, world);
            }
        }
    }

    /// Fits the selection into the view, or else the whole scene.
    pub fn focus(&mut self, session: &Session, world: &World) {
        let root = [session.desk.document.root()];
        let nuts = Some(session.selection.all()).filter(|all| !all.is_empty()).unwrap_or(&root);
        let live = nuts.iter().filter_map(|&nut| session.mirror.nut(nut, world));
        let mut budget = usize::MAX;
        let boxes = live.filter_map(|nut| self.picker.bounds(nut, Affine3A::IDENTITY, &mut budget));
        if let Some(bounds) = boxes.flatten().fold(None, grown) {
            self.camera.frame(bounds);
        }
    }

    /// Has the selected nut stand and look as the editor's camera does, which is how to aim a camera.
    pub fn move_to_view(&self, session: &mut Session, world: &World) {
        let Some((nut, live)) =
            session.selection.primary().and_then(|it| Some((it, session.mirror.nut(it, world)?)))
        else {
            return;
        };
        let Lens { eye: position, rotation, .. } = self.camera.lens(Rect::ZERO);
        if let Some(stance) = Stance::of(nut, live) {
            Stance { position, rotation, ..stance }.take(live.transform(), "Move", session);
        }
    }

    /// Lifts a new nut, so that what it draws rests on the point where it was put.
    pub fn rest(&mut self, nut: Option<Key>, session: &mut Session, world: &mut World) {
        session.follow(world);
        let Some((nut, live)) = nut.and_then(|it| Some((it, session.mirror.nut(it, world)?)))
        else {
            return;
        };
        let mut budget = OUTLINE_BUDGET;
        if let Some((stance, [least, _])) =
            Stance::of(nut, live).zip(self.picker.bounds(live, Affine3A::IDENTITY, &mut budget))
        {
            let position = stance.position + Vec3::Y * (stance.position.y - least.y).max(0.0);
            Stance { position, ..stance }.take(live.transform(), "Place", session);
        }
    }

    /// Where a new nut goes: on what is in the middle of the view.
    pub fn middle(&mut self, world: &World) -> Vec3 {
        let rect = Rect::from_min_size(Pos2::ZERO, egui::Vec2::splat(100.0));
        self.ground(self.camera.lens(rect).ray(rect.center()), world)
    }

    /// Where the game's own GUI goes. While editing it would hide the scene, and shows on request.
    pub fn room_for_gui(&self, world: &World) -> Rect {
        self.rect.filter(|_| self.toolbar.has_gui || !world.is_host()).unwrap_or(Rect::ZERO)
    }

    /// Whether the keys are the camera's.
    pub fn is_flying(ui: &Ui) -> bool {
        ui.input(|it| it.pointer.secondary_down())
    }

    /// The point of a mesh or of the grid that a ray comes to, snapped unless it is on a wall.
    fn ground(&mut self, ray: Ray, world: &World) -> Vec3 {
        let floor = ray
            .meet(Vec3::ZERO, Vec3::Y)
            .filter(|it| it.distance(ray.origin) < 8.0 * self.camera.distance);
        let point = self
            .picker
            .hit(ray, world)
            .map(|(_, point)| point)
            .or(floor)
            .unwrap_or(ray.at(self.camera.distance));
        self.toolbar
            .step(Tool::Move, false)
            .map_or(point, |step| ((point / step).round() * step).with_y(point.y))
    }

    fn steer(&mut self, ui: &Ui, response: &Response) {
        let travel = response.drag_delta();
        let (shift, dt, wheel) = ui
            .input(|it| (it.modifiers.shift, it.unstable_dt.min(0.1), it.smooth_scroll_delta().y));
        let is_orbiting = matches!(self.gesture, Gesture::Orbit);
        if response.dragged_by(PointerButton::Middle) || (is_orbiting && shift) {
            let scale = self.camera.lens(response.rect).metres_per_point(self.camera.pivot);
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
        let Stance { position, rotation, .. } = Stance::of(nut, session.mirror.nut(nut, world)?)?;
        let Toolbar { tool, is_local, .. } = self.toolbar;
        // A scale has no axes but the nut's own.
        Some(Gizmo {
            tool,
            centre: position,
            rotation: if is_local || tool == Tool::Scale { rotation } else { Quat::IDENTITY },
        })
    }

    /// The left button: a click selects, and a drag takes a handle or else orbits.
    fn handle(
        &mut self,
        ui: &Ui,
        response: &Response,
        lens: &Lens,
        session: &mut Session,
        world: &World,
    ) {
        let (origin, pointer, modifiers) =
            ui.input(|it| (it.pointer.press_origin(), it.pointer.interact_pos(), it.modifiers));
        if let Some(origin) = origin.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            let gizmo = self.gizmo(session, world).filter(|_| !modifiers.alt);
            self.gesture = match gizmo.and_then(|gizmo| Some((gizmo, gizmo.grip_at(origin, lens)?)))
            {
                Some((gizmo, grip)) => Gesture::Grip(gizmo, grip, origin, stances(session, world)),
                None => Gesture::Orbit,
            };
        }
        if let (Gesture::Grip(gizmo, grip, from, stances), Some(to)) = (&self.gesture, pointer) {
            let change = gizmo.drag(
                *grip,
                [*from, to],
                lens,
                self.toolbar.step(gizmo.tool, modifiers.command),
            );
            if ui.input(|it| it.key_pressed(egui::Key::Escape)) {
                session.desk.document.abandon();
                self.gesture = Gesture::None;
            } else if let Some(change) = change {
                for &stance in stances {
                    let Some(now) = session.mirror.nut(stance.nut, world).map(NutRef::transform)
                    else {
                        continue;
                    };
                    change(stance).take(now, &format!("{:?}", gizmo.tool), session);
                }
            }
        }
        if !response.dragged() {
            self.gesture = Gesture::None;
        }
        if let Some(pointer) = pointer.filter(|_| response.clicked()) {
            match (
                self.nut_at(pointer, response.rect, lens, session, world),
                modifiers.command || modifiers.shift,
            ) {
                (Some(nut), true) => session.selection.toggle(nut),
                (nut, false) => session.selection.set(nut),
                (None, true) => {}
            }
        }
    }

    /// A mesh in a body stands for that body, until that is selected.
    fn nut_at(
        &mut self,
        pointer: Pos2,
        rect: Rect,
        lens: &Lens,
        session: &Session,
        world: &World,
    ) -> Option<Key> {
        let near = markers::marked(lens, rect, world)
            .into_iter()
            .filter(|(_, at)| at.distance(pointer) <= MARKER_RADIUS);
        if let Some(nut) = near.filter_map(|(nut, _)| session.mirror.owner(nut)).next_back() {
            return Some(nut);
        }
        let (hit, _) = self.picker.hit(lens.ray(pointer), world)?;
        let mut lineage = std::iter::successors(Some(hit), |below| below.parent());
        let body = lineage
            .find(|it| it.get::<PhysicsNut>().is_some())
            .and_then(|it| session.mirror.owner(it));
        body.filter(|&body| session.selection.all() != [body]).or_else(|| session.mirror.owner(hit))
    }

    /// Takes a file that is dragged in: a prefab is placed, and anything else goes to the nut there.
    fn receive(
        &mut self,
        response: &Response,
        pen: Pen<'_>,
        session: &mut Session,
        world: &mut World,
    ) {
        let held = response.dnd_hover_payload().zip(response.ctx.pointer_hover_pos());
        let Some((Dragged::File(path), pointer)) = held.as_ref().map(|(it, at)| (&**it, *at))
        else {
            return;
        };
        let (ray, is_dropped) =
            (pen.lens.ray(pointer), response.dnd_release_payload::<Dragged>().is_some());
        if matches!(FileKind::of(path), FileKind::Scene | FileKind::Model) {
            let at = self.ground(ray, world);
            pen.cage(
                Affine3A::from_translation(at),
                [Vec3::new(-0.5, 0.0, -0.5), Vec3::new(0.5, 0.0, 0.5)],
            );
            if is_dropped {
                let nut = session.place_prefab(
                    path,
                    Place::under(session.desk.document.root()),
                    Some(at),
                    world,
                );
                self.rest(nut, session, world);
            }
        } else if is_dropped
            && let Some(nut) =
                self.picker.hit(ray, world).and_then(|(hit, _)| session.mirror.owner(hit))
        {
            session.give(nut, path, world);
        }
    }

    /// Draws the markers, the selection's outlines and the gizmo.
    fn annotate(&mut self, response: &Response, pen: Pen<'_>, session: &Session, world: &World) {
        if self.toolbar.has_markers {
            for (nut, at) in markers::marked(pen.lens, response.rect, world) {
                let Some(owner) = session.mirror.owner(nut) else { continue };
                pen.marker(nut, at, session.selection.has(owner));
            }
            world
                .all_with::<CharacterNut>()
                .take(OUTLINE_BUDGET)
                .for_each(|(nut, it)| pen.character(nut, it));
        }
        let mut budget = OUTLINE_BUDGET;
        for nut in session
            .selection
            .all()
            .iter()
            .rev()
            .take(200)
            .filter_map(|&it| session.mirror.nut(it, world))
        {
            let Some(own) = pick::inverse(nut.global_matrix()) else { continue };
            let bounds = self.picker.bounds(nut, own, &mut budget);
            bounds
                .filter(|_| budget > 0)
                .into_iter()
                .for_each(|it| pen.cage(nut.global_matrix(), it));
        }
        if let Some(gizmo) = self.gizmo(session, world) {
            let lit = match self.gesture {
                Gesture::Grip(_, grip, ..) => Some(grip),
                _ => response.hover_pos().and_then(|pointer| gizmo.grip_at(pointer, pen.lens)),
            };
            gizmo.paint(pen.painter, pen.lens, lit);
        }
    }
}

/// The selected nuts that have a place, but for those that another of them carries.
fn stances(session: &Session, world: &World) -> Vec<Stance> {
    let stance = |nut| Stance::of(nut, session.mirror.nut(nut, world)?);
    let carries = |above| session.selection.has(above) && stance(above).is_some();
    let free = session
        .selection
        .all()
        .iter()
        .filter(|&&nut| !session.tree().lineage(nut).skip(1).any(carries));
    free.copied().filter_map(stance).collect()
}
