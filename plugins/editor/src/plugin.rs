//! The plugin: registers the editor's state and its task.

use crate::message_log::MessageLog;
use crate::workbench::Workbench;
use scurry::{App, Extension, Plugin, Scope, Stage, Task, World};
use scurry_gui::{GuiPlugin, WorldGui};

/// Adds the editor to a game, as the state `"editor"`, which the flag `--edit` starts in. A run
/// without that flag is as it would be without the editor.
pub struct EditorPlugin;

/// Holds the workbench, once the editor has started.
struct Editor(Option<Workbench>);

impl Plugin for EditorPlugin {
    fn build(self, app: App) -> App {
        let log = MessageLog::default();
        let (of_log, of_errors) = (log.clone(), log.clone());
        let frame = move |world: &mut World| {
            world.with_extension(|Editor(workbench), world| {
                if world.is_host() && workbench.is_none() {
                    *workbench = Some(Workbench::new(log.clone(), world));
                }
                workbench
                    .as_mut()
                    .and_then(|workbench| world.gui(|ui, world| workbench.frame(ui, world)));
            });
        };
        app.plugin(GuiPlugin)
            .extension::<Editor>("Editor")
            .host("editor", "--edit", "open the project in the editor")
            .watch_log(move |record| of_log.record(record))
            .watch_errors(move |error| of_errors.report(error))
            .task(Task::exclusive("editor", Stage::First, frame).after("gui input").also_in_host())
    }
}

impl Extension for Editor {
    type Settings = ();
    const SCOPE: Scope = Scope::Engine;

    fn new(_: &(), _: &mut World) -> Self {
        Self(None)
    }

    fn unload(&mut self, _: &mut World) {
        self.0.iter_mut().for_each(Workbench::close);
    }
}
