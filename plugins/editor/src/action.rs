//! The actions that menus, shortcuts and panels can request.

use crate::document::{FileId, Key};
use scurry_gui::egui::{self, KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    NewScene,
    ChooseScene,
    OpenScene(String),
    ShowScene(FileId),
    /// Closes a scene's tab, or else that of the scene that is shown.
    CloseScene(Option<FileId>),
    Save,
    SaveAs,
    /// Creates a file with this extension.
    NewFile(&'static str),
    DeleteFile(String),
    /// Moves a file or a folder to a path, or else asks for one.
    MoveFile(String, Option<String>),
    Quit,

    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    Rename,
    SelectAll,
    /// Creates a nut from JSON text, at the given parent or else under the selection.
    Create(String, Option<Key>),
    /// Places a scene or a model as a prefab, in the middle of the view.
    Place(String),
    ExportPrefab,
    ApplyToPrefab,
    RevertToPrefab,
    /// Hides the selection in the viewport, or shows it again.
    Hide,
    /// Keeps the viewport from picking the selection, or lets it again.
    Lock,
    Focus,
    /// Gives the selected nut the position and rotation of the editor's camera.
    MoveToView,

    /// Plays, or stops playing.
    Play,
    Pause,
    Step,
    StepBack,
    /// Goes to the moment with this index on the timeline.
    Rewind(usize),
    Restart,

    Show(Tab),
    /// Opens a file in the text editor, optionally at a line.
    OpenText(String, Option<u32>),
    CloseText(String),
    InspectTexture(String),
    ResetLayout,
}

/// A panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tab {
    Viewport,
    Hierarchy,
    Inspector,
    Assets,
    Settings,
    Console,
    Text,
    Textures,
    Stats,
}

impl Tab {
    pub const ALL: [Self; 9] = {
        use Tab::*;
        [Viewport, Hierarchy, Inspector, Assets, Settings, Console, Text, Textures, Stats]
    };
}

/// The keyboard shortcuts. Menus show an action's first shortcut.
pub fn shortcuts() -> [(Action, KeyboardShortcut); 25] {
    use egui::Key::*;
    let (plain, command) = (Modifiers::NONE, Modifiers::COMMAND);
    [
        (Action::SaveAs, command | Modifiers::SHIFT, S),
        (Action::Redo, command | Modifiers::SHIFT, Z),
        (Action::MoveToView, command | Modifiers::SHIFT, F),
        (Action::Restart, Modifiers::SHIFT, F5),
        (Action::StepBack, Modifiers::SHIFT, F7),
        (Action::NewScene, command, N),
        (Action::CloseScene(None), command, W),
        (Action::Hide, plain, H),
        (Action::Lock, plain, L),
        (Action::ChooseScene, command, O),
        (Action::Save, command, S),
        (Action::Quit, command, Q),
        (Action::Undo, command, Z),
        (Action::Redo, command, Y),
        (Action::Cut, command, X),
        (Action::Copy, command, C),
        (Action::Paste, command, V),
        (Action::Duplicate, command, D),
        (Action::SelectAll, command, A),
        (Action::Delete, plain, Delete),
        (Action::Rename, plain, F2),
        (Action::Focus, plain, F),
        (Action::Play, plain, F5),
        (Action::Pause, plain, F6),
        (Action::Step, plain, F7),
    ]
    .map(|(action, modifiers, key)| (action, KeyboardShortcut::new(modifiers, key)))
}

impl Action {
    /// Whether the action can be done while the game is played.
    pub fn works_in_play(&self) -> bool {
        use Action::*;
        self.works_while_typing()
            || matches!(
                self,
                Rewind(_) | Show(_) | OpenText(..) | CloseText(_) | InspectTexture(_) | ResetLayout
            )
    }

    /// Whether the action's shortcut goes to the editor even from a text field.
    pub fn works_while_typing(&self) -> bool {
        use Action::*;
        matches!(self, Save | SaveAs | Quit | Play | Pause | Step | StepBack | Restart)
    }

    /// Whether the action acts on the selection.
    pub fn needs_selection(&self) -> bool {
        use Action::*;
        matches!(
            self,
            Cut | Copy | Duplicate | Delete | Rename | ExportPrefab | MoveToView | Hide | Lock
        )
    }
}
