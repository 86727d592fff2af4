//! What the editor remembers of a project between runs: the layout, the open files and the views.
//!
//! It is one person's, so it lies in the project's hidden folder. It holds no work, so a file that
//! cannot be read or written is passed over. One of a newer version is also left as it is.

use super::{FIRST_SCENE, Workbench};
use crate::dock::{Dock, Layout};
use crate::document::{FileId, Key, Paths};
use crate::open_files::{OpenFiles, editor_folder};
use crate::viewport::{Camera, Toolbar};
use rustc_hash::FxHashSet;
use scurry::World;
use scurry::files::{FORMAT_VERSION, FileKind};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const FILE: &str = "workspace.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Workspace {
    version: u32,
    layout: Option<Layout>,
    toolbar: Toolbar,
    scenes: Vec<SceneView>,
    /// The path of the scene that is shown.
    shown: Option<String>,
    texts: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct SceneView {
    path: String,
    camera: Camera,
    /// The paths of nuts, from the scene's root.
    hidden: Vec<String>,
    locked: Vec<String>,
}

/// The workspace as it was last read or written, and as it was last looked at.
#[derive(Default)]
pub struct Memory {
    stored: Workspace,
    seen: Workspace,
    is_newer: bool,
}

impl Workbench {
    pub(super) fn restore_workspace(&mut self, world: &mut World) {
        let Self { session, panels, dock, memory, .. } = self;
        let bytes = editor_folder::read(&session.files.folder, FILE).unwrap_or_default();
        let json: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        memory.is_newer = json["version"].as_u64() > Some(FORMAT_VERSION.into());
        let read = Workspace::deserialize(json).ok().filter(|_| !memory.is_newer);
        let Workspace { layout, toolbar, scenes, shown, texts, .. } = read.unwrap_or_default();
        let is_scene = |path: &String| FileKind::of(path) == FileKind::Scene;
        *dock = layout.as_ref().and_then(Dock::with_layout).unwrap_or_default();
        panels.viewport.toolbar = toolbar.checked();
        for SceneView { path, camera, hidden, locked } in scenes {
            if is_scene(&path) && session.files.open_scene(Some(&path)).is_ok() {
                panels.viewport.set_camera(session.files.document.scene(), camera);
                let mut paths = session.files.document.paths();
                session.hidden.extend(hidden.iter().filter_map(|it| paths.find(it)));
                session.locked.extend(locked.iter().filter_map(|it| paths.find(it)));
            }
        }
        texts.iter().for_each(|path| _ = session.files.open_tab(path));
        let (first, log) = (world.option(FIRST_SCENE).unwrap_or_default(), session.log.clone());
        let open = |files: &mut OpenFiles| {
            shown.filter(is_scene).iter().for_each(|path| _ = files.open_scene(Some(path)));
            if files.scene_path().is_none() {
                files.open_scene(first.as_str()).unwrap_or_else(|error| log.report(&error));
            }
            Ok(())
        };
        session.change_scenes(world, open).ok();
        self.memory.stored = self.workspace();
    }

    /// Writes the workspace if it has changed. Unless it `is_final`, that waits for a call at which
    /// it is the same as at the one before, so that no write interrupts a drag.
    pub(super) fn remember_workspace(&mut self, is_final: bool) {
        let now = self.workspace();
        let is_settled = std::mem::replace(&mut self.memory.seen, now.clone()) == now;
        if (is_settled || is_final) && now != self.memory.stored && !self.memory.is_newer {
            let text = serde_json::to_vec_pretty(&now).unwrap_or_default();
            editor_folder::write(&self.session.files.folder, FILE, &text).ok();
            self.memory.stored = now;
        }
    }

    fn workspace(&self) -> Workspace {
        let (session, files, tree) = (&self.session, &self.session.files, self.session.tree());
        let view = |&scene: &FileId| {
            let root = files.document.root_of(scene);
            let mut paths = Paths::new(tree, root);
            let mut spell = |nuts: &FxHashSet<Key>| {
                let own = nuts.iter().filter(|&&nut| tree.ancestors(nut).last() == Some(root));
                let mut all = Vec::from_iter(own.map(|&nut| paths.between(Some(root), nut)));
                all.sort_unstable();
                all
            };
            Some(SceneView {
                path: files.path(scene)?.into(),
                camera: self.panels.viewport.camera_of(scene),
                hidden: spell(&session.hidden),
                locked: spell(&session.locked),
            })
        };
        Workspace {
            version: FORMAT_VERSION,
            layout: self.dock.layout(),
            toolbar: self.panels.viewport.toolbar,
            scenes: files.scenes().iter().filter_map(view).collect(),
            shown: files.scene_path().map(String::from),
            texts: files.tabs().to_vec(),
        }
    }
}
