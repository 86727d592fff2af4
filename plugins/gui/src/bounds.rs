//! Where widgets lie, for a tool that points at them.

use crate::layout::Layout;
use crate::widgets::{PanelNut, WorldPanelNut};
use egui::{Rect, Ui};
use scurry::{NutId, NutRef, World};

/// The visible part of each widget when the world's panels are drawn in this `Ui`, from the bottom
/// up. Panels that follow a nut in the world are left out.
pub fn widget_rects(ui: &Ui, world: &World) -> Vec<(NutId, Rect)> {
    let is_outermost = |nut: &NutRef<'_>| nut.parent().is_some_and(|it| !it.is::<PanelNut>());
    let roots = world.all::<PanelNut>().filter(is_outermost).filter(|it| !it.is::<WorldPanelNut>());
    let mut roots: Vec<(_, &PanelNut)> =
        roots.filter_map(|it| Some((it, world.fields(it.id())?))).collect();
    roots.sort_unstable_by_key(|(nut, panel)| (panel.layer, nut.id()));
    let items =
        roots.into_iter().flat_map(|(nut, panel)| Layout::of(nut, panel, None, ui, world).items);
    items.map(|it| (it.nut, it.rect.intersect(it.clip))).filter(|it| it.1.is_positive()).collect()
}
