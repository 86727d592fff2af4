//! A copy of what egui carries from one pass to the next, and the way back to it.
//!
//! egui tests the pointer against the widgets of the last pass, and those can be read but not set.
//! So a restore runs a priming pass, which places the same rectangles and draws nothing.

use crate::painter::{ATLAS_SIDE, Painter};
use egui::text::CCursorRange;
use egui::text_edit::TextEditState;
use egui::util::undoer::Undoer;
use egui::{
    Context, DragAndDrop, Id, InputState, LayerId, Memory, Pos2, RawInput, Rect, Ui, UiBuilder,
    WidgetRect,
};

pub(crate) struct EguiCheckpoint {
    memory: Memory,
    input: InputState,
    layout: PassLayout,
    dragged: Option<Id>,
    payload: Option<DragAndDrop>,
    /// The history of each text field, which a clone of the memory would only share.
    undoers: Vec<(Id, Undoer<(CCursorRange, String)>)>,
}

/// Where the last pass has put things.
#[derive(PartialEq)]
struct PassLayout {
    /// By layer, and within a layer from the back to the front.
    widgets: Vec<WidgetRect>,
    /// The area outside the docked panels.
    free: Option<Rect>,
}

impl EguiCheckpoint {
    /// Call it between two passes.
    pub fn of(egui: &Context) -> Self {
        let layout = PassLayout::of(egui);
        let focusable = layout.widgets.iter().filter(|widget| widget.sense.is_focusable());
        let undoer = |it: &WidgetRect| Some((it.id, TextEditState::load(egui, it.id)?.undoer()));
        Self {
            undoers: focusable.filter_map(undoer).collect(),
            memory: egui.memory(Memory::clone),
            input: egui.input(InputState::clone),
            layout,
            dragged: egui.dragged_id(),
            payload: egui.with_plugin(|payload: &mut DragAndDrop| payload.clone()),
        }
    }

    pub fn restore(&self, painter: &mut Painter) {
        let Self { memory, input, layout, dragged, payload, undoers } = self;
        if PassLayout::of(&painter.egui) != *layout {
            layout.prime(input, painter);
        }
        let egui = &painter.egui;
        match *dragged {
            Some(id) => egui.set_dragged_id(id),
            None => egui.stop_dragging(),
        }
        egui.memory_mut(|it| it.clone_from(memory));
        egui.input_mut(|it| it.clone_from(input));
        egui.with_plugin(|it: &mut DragAndDrop| *it = payload.clone().unwrap_or_default());
        for (id, undoer) in undoers {
            if let Some(mut field) = TextEditState::load(egui, *id) {
                field.set_undoer(undoer.clone());
            }
        }
    }
}

impl PassLayout {
    fn of(egui: &Context) -> Self {
        let (mut widgets, free) = egui.viewport(|viewport| {
            let pass = &viewport.prev_pass;
            let widgets = pass.widgets.layers().flat_map(|(_, widgets)| widgets);
            (Vec::from_iter(widgets.copied()), pass.root_ui_available_rect)
        });
        widgets.retain(|it| it.id != primer(it.layer_id));
        widgets.sort_by_key(|it| (it.layer_id.order, it.layer_id.id.value()));
        // The priming pass cannot give a widget its parent, which no test of the pointer reads.
        widgets.iter_mut().for_each(|it| it.parent_id = Id::NULL);
        Self { widgets, free }
    }

    fn prime(&self, input: &InputState, painter: &mut Painter) {
        let egui = painter.egui.clone();
        let ui = |layer, builder: UiBuilder| {
            Ui::new(egui.clone(), primer(layer), builder.layer_id(layer))
        };
        let max_texture_side = Some(ATLAS_SIDE);
        // egui refuses a pass that is earlier than its input's history.
        egui.input_mut(|it| it.clone_from(input));
        egui.begin_pass(RawInput { events: Vec::new(), max_texture_side, ..input.raw.clone() });
        if let Some(free) = self.free {
            egui.root_ui(|root| *root = ui(LayerId::background(), UiBuilder::new().max_rect(free)));
        }
        for widget in &self.widgets {
            let mut builder = UiBuilder::new().max_rect(Rect::from_pos(OUT_OF_SIGHT));
            (builder.disabled, builder.invisible) = (!widget.enabled, !widget.visible);
            let mut ui = ui(widget.layer_id, builder);
            ui.set_clip_rect(widget.interact_rect);
            ui.interact(widget.rect, widget.id, widget.sense);
        }
        // A pass without text makes no image that could be refused.
        painter.discard(egui.end_pass()).ok();
    }
}

/// Where the priming pass's own `Ui`s lie, so that the pointer meets none of them.
const OUT_OF_SIGHT: Pos2 = Pos2::new(-1e6, -1e6);

/// The id of the `Ui` that places a layer's widgets in a priming pass.
fn primer(layer: LayerId) -> Id {
    Id::unique(("primer", layer))
}
