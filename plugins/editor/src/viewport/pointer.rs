//! The left mouse button in the viewport: what a click selects, and what a drag takes hold of.

use super::gizmo::{Gizmo, GizmoPart, Tool};
use super::hud::{PanelDrag, Widget};
use super::knobs::{self, Knob};
use super::markers::{self, MARKER_RADIUS, SELECTED};
use super::view::View;
use super::{Viewport, pick};
use crate::document::Key;
use crate::placement::Placement;
use crate::session::Session;
use scurry::glam::Affine3A;
use scurry::{MeshNut, NutRef, PhysicsNut, World};
use scurry_gui::egui::{self, Modifiers, PointerButton, Pos2, Rect, Response, StrokeKind, Ui};

/// The left mouse button's current drag. A point is where it began.
pub enum Gesture {
    None,
    Orbit,
    /// The gizmo, the handle and the nuts' placements are those at the start.
    Drag(Gizmo, GizmoPart, Pos2, Vec<Placement>),
    Knob(Knob),
    Panel(PanelDrag, Pos2),
    Box(Pos2),
}

impl Viewport {
    /// A click selects. A drag takes a handle or a panel, or else orbits or selects by a box.
    pub(super) fn handle_left_button(
        &mut self,
        ui: &Ui,
        response: &Response,
        view: &View,
        widgets: &[Widget],
        session: &mut Session,
        world: &World,
    ) {
        let (origin, pointer, modifiers) =
            ui.input(|it| (it.pointer.press_origin(), it.pointer.interact_pos(), it.modifiers));
        let widget_at = |point| widgets.iter().rfind(|it| it.rect.contains(point));
        if let Some(origin) = origin.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            let panel = widget_at(origin).and_then(|it| PanelDrag::of(it, session, world));
            let grabbed = panel
                .map(|it| Gesture::Panel(it, origin))
                .or_else(|| self.grab(origin, view, session, world));
            let is_box = self.toolbar.selects_by_box || modifiers.command;
            let other =
                if is_box && !modifiers.alt { Gesture::Box(origin) } else { Gesture::Orbit };
            self.gesture = grabbed.filter(|_| !modifiers.alt).unwrap_or(other);
        }
        if !matches!(self.gesture, Gesture::None)
            && ui.input(|it| it.key_pressed(egui::Key::Escape))
        {
            session.files.document.roll_back();
            self.gesture = Gesture::None;
        }
        match (&self.gesture, pointer) {
            (&Gesture::Box(from), Some(to)) => {
                let area = Rect::from_two_pos(from, to);
                let fill = SELECTED.gamma_multiply(0.12);
                ui.painter_at(response.rect).rect(
                    area,
                    0.0,
                    fill,
                    (1.0, SELECTED),
                    StrokeKind::Inside,
                );
                if !response.dragged() {
                    let kept = session.selection.all().iter().copied().filter(|_| modifiers.shift);
                    let nuts = Vec::from_iter(kept.chain(self.nuts_in(area, view, session, world)));
                    session.selection.set(nuts);
                }
            }
            (_, Some(to)) => self.follow(to, modifiers, view, session, world),
            _ => {}
        }
        if !response.dragged() {
            self.gesture = Gesture::None;
        }
        if let Some(pointer) = pointer.filter(|_| response.clicked()) {
            let widget = widget_at(pointer).map(|it| it.nut);
            let nut = widget.or_else(|| self.nut_at(pointer, response.rect, view, session, world));
            match (nut, modifiers.command || modifiers.shift) {
                (Some(nut), true) => session.selection.toggle(nut),
                (nut, false) => session.selection.set(nut),
                (None, true) => {}
            }
        }
    }

    /// The drag of the knob or the gizmo's handle at a point.
    fn grab(&self, point: Pos2, view: &View, session: &Session, world: &World) -> Option<Gesture> {
        let mut knobs = knobs::of_selection(self.toolbar.has_colliders, session, world).into_iter();
        knobs.find(|knob| knob.is_at(point, view)).map(Gesture::Knob).or_else(|| {
            let gizmo = self.gizmo(session, world)?;
            Some(Gesture::Drag(
                gizmo,
                gizmo.part_at(point, view)?,
                point,
                placements(session, world),
            ))
        })
    }

    /// Edits the document for a drag that has reached a point.
    fn follow(
        &self,
        to: Pos2,
        modifiers: Modifiers,
        view: &View,
        session: &mut Session,
        world: &World,
    ) {
        match &self.gesture {
            Gesture::Drag(gizmo, part, from, placements) => {
                let step = self.toolbar.step(gizmo.tool, modifiers.command);
                let Some(change) = gizmo.drag(*part, [*from, to], view, step) else { return };
                let label = format!("{:?}", gizmo.tool);
                for &placement in placements {
                    let Some(live) = session.mirror.nut(placement.nut, world) else { continue };
                    change(placement).apply(live.transform(), &label, session);
                }
            }
            Gesture::Knob(knob) => {
                let step = |tool: Tool| self.toolbar.step(tool, modifiers.command);
                knob.drag(view.ray(to), step, session);
            }
            Gesture::Panel(panel, from) => panel.follow(to - *from, session),
            _ => {}
        }
    }

    /// Picks a nut. Each further click on a mesh goes from its body to the mesh's own nut, and from
    /// an instance to its part.
    fn nut_at(
        &mut self,
        pointer: Pos2,
        rect: Rect,
        view: &View,
        session: &mut Session,
        world: &World,
    ) -> Option<Key> {
        let is_near = |(nut, at): &(NutRef<'_>, Pos2)| {
            at.distance(pointer) <= MARKER_RADIUS && is_pickable(*nut, session)
        };
        let marked = markers::markers_in_view(view, rect, world).into_iter().rfind(is_near);
        let counts = |nut| is_pickable(nut, session);
        let meshed = || Some(self.picker.hit(view.ray(pointer), world, counts)?.0);
        let hit = marked.map(|(nut, _)| nut).or_else(meshed)?;
        let body = body_of(hit, session).filter(|_| marked.is_none());
        let mut chain = Vec::from_iter(
            [body, session.mirror.owner(hit), innermost(hit, session, world)].into_iter().flatten(),
        );
        chain.dedup();
        let selected = chain.iter().position(|it| session.selection.all() == [*it]);
        chain.get(selected.map_or(0, |at| (at + 1) % chain.len())).copied()
    }

    /// The nuts that a click on each mesh and marker that lies wholly in a box would select.
    fn nuts_in(&mut self, area: Rect, view: &View, session: &Session, world: &World) -> Vec<Key> {
        let is_within = |nut: &NutRef<'_>| {
            let bounds = self.picker.bounds(*nut, Affine3A::IDENTITY, &mut 1);
            let is_in_area = |corner| view.project(corner).is_some_and(|it| area.contains(it));
            !nut.is_hidden()
                && bounds.is_some_and(|it| pick::corners(it).into_iter().all(is_in_area))
        };
        let meshes = world.all_with::<MeshNut>().map(|(nut, _)| nut).filter(is_within);
        let marked = markers::markers_in_view(view, area, world).into_iter().map(|(nut, _)| nut);
        let found = meshes.chain(marked).filter(|nut| is_pickable(*nut, session));
        found.filter_map(|nut| body_of(nut, session).or(session.mirror.owner(nut))).collect()
    }
}

/// Whether a live nut is of the scene, and not locked.
pub fn is_pickable(nut: NutRef<'_>, session: &Session) -> bool {
    let key = session.mirror.part_of(nut).or(session.mirror.owner(nut));
    key.is_some_and(|key| !session.is_locked(key))
}

/// The document's nut for a live one, which within a prefab is a part.
pub fn innermost(nut: NutRef<'_>, session: &mut Session, world: &World) -> Option<Key> {
    let owner = session.mirror.owner(nut)?;
    session.list_parts(owner, world);
    session.mirror.part_of(nut).or(Some(owner))
}

fn body_of(nut: NutRef<'_>, session: &Session) -> Option<Key> {
    let mut ancestors = std::iter::successors(Some(nut), |below| below.parent());
    session.mirror.owner(ancestors.find(|it| it.get::<PhysicsNut>().is_some())?)
}

/// The placements of the selected spatial nuts, except those that a selected ancestor moves.
fn placements(session: &Session, world: &World) -> Vec<Placement> {
    let placement = |nut| Some(session.placement(nut, world)?.0);
    let carries = |above| session.selection.has(above) && placement(above).is_some();
    let is_free = |nut: &Key| !session.tree().ancestors(*nut).skip(1).any(carries);
    session.selection.all().iter().copied().filter(is_free).filter_map(placement).collect()
}
