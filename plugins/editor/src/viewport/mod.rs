//! The scene view: rendering, navigation, picking and drags. In play it shows the game.

mod camera;
mod gizmo;
mod hud;
mod knobs;
mod markers;
mod pick;
mod playing;
mod pointer;
mod preview;
mod toolbar;
mod view;

pub use camera::Camera;
pub use toolbar::Toolbar;

use crate::document::{FileId, Key, Place};
use crate::placement::Placement;
use crate::session::{Dragged, Session};
use gizmo::{Gizmo, Tool};
use markers::WirePainter;
use pick::{Picker, grow};
use pointer::Gesture;
use preview::Preview;
use rustc_hash::FxHashMap;
use scurry::files::FileKind;
use scurry::glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
use scurry::{
    CharacterNut, Handle, LightNut, LightType, NutId, PictureTarget, Texture, Transform, World,
};
use scurry_gui::GameUi;
use scurry_gui::egui::emath::GuiRounding;
use scurry_gui::egui::{
    self, Color32, PointerButton, Pos2, Rect, Response, Sense, Ui, WidgetInfo, accesskit::Role,
    pos2,
};
use view::{Ray, View};

/// The most nuts that a frame visits to outline the selection.
const OUTLINE_BUDGET: usize = 2000;
/// The texture coordinates of a whole image.
pub const WHOLE_IMAGE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

pub struct Viewport {
    /// The render target that the engine draws the scene into.
    pub picture: Handle<Texture>,
    /// Where the picture is in this frame, if it is shown.
    pub rect: Option<Rect>,
    /// The picture's size in pixels when it was last shown.
    pub size: UVec2,
    pub toolbar: Toolbar,
    /// The camera of the scene that is shown, and those of the others.
    camera: Camera,
    scene: FileId,
    cameras: FxHashMap<FileId, Camera>,
    /// The camera in a paused game, once it has been moved.
    free_camera: Option<Camera>,
    /// The live camera. It comes before the scene in tree order, and so before the scene's own.
    eye: NutId,
    picker: Picker,
    gesture: Gesture,
    preview: Preview,
    /// Whether the game's GUI is shown while editing.
    shows_gui: bool,
}

impl Viewport {
    pub fn new(world: &mut World) -> Self {
        let eye = world
            .spawn(Camera::default().view(Rect::ZERO).camera())
            .set_name("Editor's camera")
            .id();
        let picture = Texture::new([1, 1], vec![0, 0, 0, 255]).expect("one pixel is a texture");
        Self {
            picture: picture.into(),
            rect: None,
            size: UVec2::ONE,
            camera: Camera::default(),
            scene: FileId::FIRST,
            cameras: FxHashMap::default(),
            free_camera: None,
            eye,
            toolbar: Toolbar::default(),
            picker: Picker::default(),
            gesture: Gesture::None,
            preview: Preview::default(),
            shows_gui: false,
        }
    }

    pub fn camera_of(&self, scene: FileId) -> Camera {
        let other = || self.cameras.get(&scene).copied().unwrap_or_default();
        if scene == self.scene { self.camera } else { other() }
    }

    /// Gives a scene that is not shown yet its camera.
    pub fn set_camera(&mut self, scene: FileId, camera: Camera) {
        self.cameras.insert(scene, camera.checked());
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, world: &mut World) {
        self.follow_scene(session, world);
        match world.is_host() {
            true => self.toolbar.show(ui, &mut self.camera),
            false => playing::timeline(ui, session),
        }
        let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let painter = ui.painter_at(*self.rect.insert(rect));
        painter.image(ui.texture(&self.picture).id, rect, WHOLE_IMAGE, Color32::WHITE);
        if !world.is_host() && !session.playback.is_held() {
            return;
        }
        let response =
            ui.interact(rect, ui.make_persistent_id("picture"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Scene view"));
        if !world.is_host() {
            return self.explore(ui, &response, session, world);
        }
        navigate(&mut self.camera, ui, &response, matches!(self.gesture, Gesture::Orbit));
        self.shows_gui = self.toolbar.has_gui || hud::is_selected(session, world);
        let view = self.camera.view(rect);
        let widgets = self.widgets(ui, session, world);
        self.handle_left_button(ui, &response, &view, &widgets, session, world);
        let wires = WirePainter { painter: &painter, view: &view };
        self.handle_drop(&response, wires, session, world);
        session.sync(world);
        self.draw_overlays(&response, wires, session, world);
        hud::outline(&painter, &self.widgets(ui, session, world), session);
        self.preview.show(ui, &painter, session, world);
    }

    /// Sets the engine's render target and camera, once the panels have been laid out.
    pub fn finish(&mut self, pixels_per_point: f32, session: &Session, world: &mut World) {
        self.follow_scene(session, world);
        let rect = self.rect.unwrap_or(Rect::ZERO);
        // A hidden viewport keeps its last size, for the texture inspector.
        if self.rect.is_some() {
            let size = Vec2::new(rect.width(), rect.height()) * pixels_per_point;
            self.size = size.round().as_uvec2().max(UVec2::ONE);
            let corner = Vec2::new(rect.left(), rect.top()) * pixels_per_point;
            world.set_picture_target(Some(PictureTarget {
                texture: self.picture.clone(),
                corner,
                size: self.size,
            }));
        }
        self.toolbar.apply_options(session, world);
        self.free_camera.take_if(|_| !session.playback.is_held());
        world.set_picture_eye(self.free_camera.map(|camera| {
            let view = camera.view(rect);
            (
                Transform { position: view.eye, rotation: view.rotation, scale: Vec3::ONE },
                view.camera(),
            )
        }));
        if world.is_host() {
            let view = self.camera.view(rect);
            world
                .edit(self.eye)
                .set_position(view.eye)
                .set_rotation(view.rotation)
                .insert(view.camera());
            self.light_if_dark(world);
            self.preview.finish(world);
            if self.toolbar.has_grid {
                markers::grid(&self.camera, world);
            }
        }
    }

    /// Takes the camera of the scene that is shown. A prefab is framed when it is first seen.
    fn follow_scene(&mut self, session: &Session, world: &World) {
        let scene = session.files.document.scene();
        if scene != self.scene {
            self.cameras.insert(self.scene, self.camera);
            let (known, is_first) = (self.cameras.remove(&scene), self.scene == FileId::FIRST);
            (self.scene, self.camera, self.gesture) =
                (scene, known.unwrap_or_default(), Gesture::None);
            if known.is_none() && !is_first && session.files.scene_path().is_some() {
                self.focus(session, world);
                self.camera.zoom(0.8);
            }
        }
    }

    /// Has the editor's camera carry a light while the scene has none, as most prefabs do not.
    fn light_if_dark(&self, world: &mut World) {
        let is_dark = world.all_with::<LightNut>().all(|(nut, _)| nut.id() == self.eye);
        let is_on = world.nut(self.eye).is_some_and(|it| it.get::<LightNut>().is_some());
        if is_dark && !is_on {
            let mut light = LightNut::new(LightType::Directional, Vec3::ONE);
            (light.intensity, light.ambient_intensity) = (0.7, 0.35);
            world.edit(self.eye).insert(light);
        } else if is_on && !is_dark {
            world.edit(self.eye).remove::<LightNut>();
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

    /// Lifts a new nut, so that none of its meshes is below the point where it was put.
    pub fn lift(&mut self, nut: Option<Key>, at: Vec3, session: &mut Session, world: &mut World) {
        session.sync(world);
        let mut budget = OUTLINE_BUDGET;
        if let Some((placement, live)) = nut.and_then(|nut| session.placement(nut, world))
            && let Some([least, _]) = self.picker.bounds(live, Affine3A::IDENTITY, &mut budget)
        {
            let position = placement.position + Vec3::Y * (at.y - least.y).max(0.0);
            Placement { position, ..placement }.apply(live.transform(), "Place", session);
        }
    }

    /// The position for a new nut: the surface in the middle of the view.
    pub fn middle(&mut self, world: &World) -> Vec3 {
        let rect = Rect::from_min_size(Pos2::ZERO, egui::Vec2::splat(100.0));
        self.drop_point(self.camera.view(rect).ray(rect.center()), world)
    }

    /// The position for a new child: the middle of the view if that is over the parent or the parent
    /// has no place, and else the topmost surface at the parent.
    pub fn spot_under(&mut self, parent: Key, session: &Session, world: &World) -> Vec3 {
        let middle = self.middle(world);
        let Some((Placement { position, .. }, live)) = session.placement(parent, world) else {
            return middle;
        };
        let mut budget = OUTLINE_BUDGET;
        let [least, most] =
            self.picker.bounds(live, Affine3A::IDENTITY, &mut budget).unwrap_or([position; 2]);
        if middle.max(least).min(most).with_y(middle.y) == middle {
            return middle;
        }
        let ray = Ray { origin: position.with_y(most.y + 0.01), direction: Vec3::NEG_Y };
        self.picker.hit(ray, world, |_| true).map_or(position, |(_, point)| point)
    }

    /// The area for the game's own GUI. While editing it is empty, unless that is shown.
    pub fn room_for_gui(&self, world: &World) -> Rect {
        self.rect.filter(|_| self.shows_gui || !world.is_host()).unwrap_or(Rect::ZERO)
    }

    /// Whether the right mouse button is held, so that the keys fly the camera.
    pub fn is_flying(ui: &Ui) -> bool {
        ui.input(|it| it.pointer.secondary_down())
    }

    /// Where a ray hits a mesh or the grid. With snapping on, x and z are snapped.
    fn drop_point(&mut self, ray: Ray, world: &World) -> Vec3 {
        let is_near = |point: &Vec3| point.distance(self.camera.pivot) < 8.0 * self.camera.distance;
        let floor = ray.intersect_plane(Vec3::ZERO, Vec3::Y).filter(is_near);
        let hit = self.picker.hit(ray, world, |_| true).map(|(_, point)| point);
        let point =
            hit.or(floor).unwrap_or(ray.at((self.camera.pivot - ray.origin).dot(ray.direction)));
        let step = self.toolbar.step(Tool::Move, false);
        step.map_or(point, |step| ((point / step).round() * step).with_y(point.y))
    }

    fn gizmo(&self, session: &Session, world: &World) -> Option<Gizmo> {
        let nut = session.selection.primary()?;
        let Placement { position, rotation, .. } = session.placement(nut, world)?.0;
        let Toolbar { tool, is_local, .. } = self.toolbar;
        // Scaling works only along the nut's own axes.
        let rotation = if is_local || tool == Tool::Scale { rotation } else { Quat::IDENTITY };
        Some(Gizmo { tool, centre: position, rotation })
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
                self.lift(nut, at, session, world);
            }
        } else if is_dropped
            && let Some((hit, _)) =
                self.picker.hit(ray, world, |it| pointer::is_pickable(it, session))
            && let Some(nut) = pointer::innermost(hit, session, world)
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
        for knob in knobs::of_selection(self.toolbar.has_colliders, session, world) {
            knob.paint(wires, response.hover_pos());
        }
    }
}

/// Orbits, pans, flies and zooms a camera, as the pointer and the keys ask.
fn navigate(camera: &mut Camera, ui: &Ui, response: &Response, is_orbiting: bool) {
    let travel = response.drag_delta();
    let (shift, dt, wheel) =
        ui.input(|it| (it.modifiers.shift, it.unstable_dt.min(0.1), it.smooth_scroll_delta().y));
    if response.dragged_by(PointerButton::Middle) || (is_orbiting && shift) {
        let scale = camera.view(response.rect).metres_per_point(camera.pivot);
        camera.fly(Vec3::new(-travel.x, travel.y, 0.0) * scale);
    } else if is_orbiting {
        camera.orbit(travel);
    } else if response.is_pointer_button_down_on() && Viewport::is_flying(ui) {
        use egui::Key::{A, D, E, Q, S, W};
        let axis = |[less, more]: [egui::Key; 2]| {
            ui.input(|it| f32::from(it.key_down(more)) - f32::from(it.key_down(less)))
        };
        let speed = camera.distance.max(2.0) * if shift { 2.0 } else { 0.6 };
        camera.look(travel);
        camera.fly(Vec3::from([[A, D], [Q, E], [S, W]].map(axis)) * speed * dt);
    }
    if response.contains_pointer() {
        camera.zoom((wheel / 300.0).exp());
    }
}
