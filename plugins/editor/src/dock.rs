//! The panels and their docking layout.

use crate::action::Tab;
use crate::menus;
use crate::panels::assets::Assets;
use crate::panels::console::Console;
use crate::panels::hierarchy::Hierarchy;
use crate::panels::live_tree::LiveTree;
use crate::panels::settings::Settings;
use crate::panels::text::TextEditor;
use crate::panels::textures::Textures;
use crate::panels::{inspector, live_inspector};
use crate::session::Session;
use crate::style::apply_style;
use crate::viewport::Viewport;
use egui_dock::{DockArea, DockState, Node, NodeIndex, Style, TabViewer, Tree};
use scurry::World;
use scurry_gui::Stats;
use scurry_gui::egui::{Id, Response, Ui, WidgetInfo, WidgetText, accesskit::Role};
use serde::{Deserialize, Serialize};

/// The state of each panel.
pub struct Panels {
    pub viewport: Viewport,
    pub hierarchy: Hierarchy,
    pub text: TextEditor,
    pub textures: Textures,
    live_tree: LiveTree,
    assets: Assets,
    settings: Settings,
    console: Console,
}

pub struct Dock(DockState<Tab>);

/// The arrangement of the docked panels, as it is kept between runs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Layout {
    Tabs(Vec<Tab>),
    /// The share of the width or the height that the first half takes, and the two halves.
    Row(f32, Box<[Layout; 2]>),
    Column(f32, Box<[Layout; 2]>),
}

impl Layout {
    fn of(tree: &Tree<Tab>, at: NodeIndex) -> Option<Self> {
        let halves = || Some(Box::new([Self::of(tree, at.left())?, Self::of(tree, at.right())?]));
        match tree.iter().nth(at.0)? {
            Node::Empty => None,
            Node::Leaf(leaf) => Some(Self::Tabs(leaf.tabs.clone())),
            Node::Horizontal(split) => Some(Self::Row(split.fraction, halves()?)),
            Node::Vertical(split) => Some(Self::Column(split.fraction, halves()?)),
        }
    }

    /// The groups of tabs, from the top left.
    fn groups(&self) -> Vec<&[Tab]> {
        match self {
            Self::Tabs(tabs) => vec![tabs],
            Self::Row(_, halves) | Self::Column(_, halves) => {
                halves.iter().flat_map(Self::groups).collect()
            }
        }
    }

    /// Splits a leaf that holds this layout's first group of tabs.
    fn build(&self, tree: &mut Tree<Tab>, at: NodeIndex) {
        let (Self::Row(share, halves) | Self::Column(share, halves)) = self else { return };
        let split =
            if matches!(self, Self::Row(..)) { Tree::split_right } else { Tree::split_below };
        let nodes = split(tree, at, share.clamp(0.05, 0.95), halves[1].groups()[0].to_vec());
        halves.iter().zip(nodes).for_each(|(half, node)| half.build(tree, node));
    }
}

struct Viewer<'a> {
    panels: &'a mut Panels,
    session: &'a mut Session,
    world: &'a mut World,
}

impl Panels {
    pub fn new(world: &mut World) -> Self {
        Self {
            viewport: Viewport::new(world),
            hierarchy: Hierarchy::default(),
            text: TextEditor::default(),
            textures: Textures::default(),
            live_tree: LiveTree::default(),
            assets: Assets::default(),
            settings: Settings::default(),
            console: Console::default(),
        }
    }
}

impl Default for Dock {
    fn default() -> Self {
        let mut state = DockState::new(vec![Tab::Viewport]);
        let tree = state.main_surface_mut();
        let [rest, _] =
            tree.split_right(NodeIndex::root(), 0.745, vec![Tab::Inspector, Tab::Settings]);
        let [middle, left] = tree.split_left(rest, 0.24, vec![Tab::Hierarchy]);
        tree.split_below(left, 0.52, vec![Tab::Assets]);
        tree.split_below(middle, 0.7, vec![Tab::Console, Tab::Text, Tab::Textures, Tab::Stats]);
        Self(state)
    }
}

impl Dock {
    /// `None` if the layout has an empty group, or a panel twice.
    pub fn with_layout(layout: &Layout) -> Option<Self> {
        let groups = layout.groups();
        let is_repeated = |tab: &Tab| groups.concat().iter().filter(|it| *it == tab).count() > 1;
        if groups.iter().any(|tabs| tabs.is_empty()) || Tab::ALL.iter().any(is_repeated) {
            return None;
        }
        let mut state = DockState::new(groups[0].to_vec());
        layout.build(state.main_surface_mut(), NodeIndex::root());
        Some(Self(state))
    }

    /// The layout of the docked panels. Floating ones are left out.
    pub fn layout(&self) -> Option<Layout> {
        Layout::of(self.0.main_surface(), NodeIndex::root())
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        panels: &mut Panels,
        session: &mut Session,
        world: &mut World,
    ) {
        let mut style = Style::from_egui(ui.style());
        style.tab.tab_body.inner_margin = 4.into();
        let area = DockArea::new(&mut self.0).style(style).show_close_buttons(false);
        let area = area.show_leaf_collapse_buttons(false).show_leaf_close_all_buttons(false);
        area.show_inside(ui, &mut Viewer { panels, session, world });
    }

    /// Brings a panel to the front, and opens it if it was closed.
    pub fn raise(&mut self, tab: Tab) {
        match self.0.find_tab(&tab) {
            Some(path) => _ = self.0.set_active_tab(path),
            None => self.0.push_to_focused_leaf(tab),
        }
    }
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::unique(*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        let files = &self.session.files;
        let is_unsaved = *tab == Tab::Text && files.tabs().iter().any(|path| !files.is_saved(path));
        format!("{tab:?}{}", if is_unsaved { " *" } else { "" }).into()
    }

    fn on_tab_button(&mut self, tab: &mut Tab, button: &Response) {
        button.widget_info(|| WidgetInfo::labeled(Role::Tab, true, format!("{tab:?} tab")));
    }

    fn scroll_bars(&self, tab: &Tab) -> [bool; 2] {
        [false, matches!(tab, Tab::Inspector | Tab::Stats)]
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        // The dock makes each panel's `Ui` afresh.
        apply_style(ui.style_mut());
        let Self { panels, session, world } = self;
        match tab {
            Tab::Viewport => {
                ui.add_enabled_ui(world.is_host(), |ui| menus::scene_tabs(ui, session));
                panels.viewport.show(ui, session, world);
            }
            Tab::Hierarchy if !world.is_host() => panels.live_tree.show(ui, session, world),
            Tab::Inspector if !world.is_host() => live_inspector::show(ui, session, world),
            Tab::Hierarchy => panels.hierarchy.show(ui, session, world),
            Tab::Inspector => inspector::show(ui, session, world),
            Tab::Assets => panels.assets.show(ui, session, world),
            Tab::Settings => panels.settings.show(ui, session, world),
            Tab::Console => panels.console.show(ui, session, world),
            Tab::Text => panels.text.show(ui, session),
            Tab::Textures => panels.textures.show(ui, &panels.viewport, world),
            Tab::Stats => Stats::show(ui, world),
        }
    }
}
