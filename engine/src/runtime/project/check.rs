//! Finds every problem of a project, by loading each of its files.

use super::Project;
use crate::base::{Error, ErrorKind, OPTIONS_FILE, asset_warning, disk};
use crate::features::scenes::{Lints, ReadOptions};
use crate::features::scripting::ScriptFiles;
use rustc_hash::FxHashSet;
use scurry_animation::StateMachine;
use scurry_assets::json::{Document, Node, Overlay};
use scurry_assets::{
    AssetError, Assets, FileKind, Material, Model, Resource, Scene, Shape, Texture,
};
use serde::de::DeserializeOwned;
use std::any::Any;

impl Project {
    /// Every problem of the options and of each scene, material, shape, state machine, model, image and script in
    /// the project's folder, sorted by file and line. A syntax error hides the rest of its file.
    pub fn check(&self) -> Vec<Error> {
        self.find_problems(false)
    }

    pub(super) fn find_problems(&self, is_lenient: bool) -> Vec<Error> {
        let mut problems = self.problems.clone();
        problems.retain(|it| !is_lenient || it.kind() != ErrorKind::UnknownOption);
        let mut files = self.files().unwrap_or_else(|error| {
            problems.push(error);
            Vec::new()
        });
        let first_scenes = self.check_named_files(&mut problems);
        files.retain(|path| !first_scenes.contains(path));

        let assets = &self.loader.assets;
        let is_lenient = is_lenient || self.options.keep_unknown_types;
        let read_options = ReadOptions { is_lenient, is_check: true, ..ReadOptions::default() };
        let scenes = first_scenes.iter().map(|path| (path, FileKind::Scene));
        // Each file is held until the next is loaded, so that their common resources stay cached.
        let mut _held = None;
        let mut lints = Vec::new();
        for (path, kind) in scenes.chain(files.iter().map(|path| (path, FileKind::of(path)))) {
            let loaded = match kind {
                FileKind::Scene => {
                    self.check_scene(path, read_options, &mut problems).inspect(|_| {
                        lints.extend(self.lint(path, first_scenes.contains(path)));
                    })
                }
                FileKind::Material => check_json::<Material>(assets, path, &mut problems),
                FileKind::Shape => check_json::<Shape>(assets, path, &mut problems),
                FileKind::StateMachine => load::<StateMachine>(assets, path),
                FileKind::Model => load::<Model>(assets, path),
                FileKind::Texture => load::<Texture>(assets, path),
                FileKind::Other if path.to_lowercase().ends_with(".wgsl") => {
                    problems.extend(check_wgsl(assets, path).err());
                    continue;
                }
                FileKind::Other => match self.loader.types.language() {
                    Some(language) if language.has(path) => {
                        problems.extend((language.check)(assets, path).err().map(Error::from));
                        continue;
                    }
                    _ => continue,
                },
            };
            _held = loaded.map_err(|error| problems.push(error)).ok();
        }
        let of_scenes = lints.iter().filter_map(|it| it.lists_shadows).max();
        let has_shadows = of_scenes.or(self.environment.lists_shadows()) != Some(false);
        for Lints { warnings, no_active_camera, no_shadow_pass, .. } in lints {
            problems.extend(warnings.into_iter().chain(no_active_camera));
            problems.extend(no_shadow_pass.filter(|_| !has_shadows));
        }
        // A lenient check may lack the game's own types, and with them the messages that they take.
        if let Some(language) = self.loader.types.language().filter(|_| !is_lenient) {
            let scripts = ScriptFiles { types: &self.loader.types, assets };
            problems.extend(language.check_all.iter().flat_map(|check| check(scripts)));
        }
        let warnings = assets.take_warnings().into_iter();
        problems.extend(warnings.map(|it| asset_warning(with_line(assets, it))));

        // Removes duplicates: a prefab's problem is found again at each of its instances.
        let mut seen = FxHashSet::default();
        problems.retain(|it| {
            let is_noise = is_lenient && it.kind() == ErrorKind::UnknownKept;
            !is_noise && seen.insert(it.clone().of_nut(String::new()))
        });
        problems.sort_by(|a, b| (a.file(), a.line()).cmp(&(b.file(), b.line())));
        problems
    }

    /// Checks the paths in the options, and returns the canonical paths of the states' scenes.
    fn check_named_files(&self, problems: &mut Vec<Error>) -> Vec<String> {
        let (assets, options) = (&self.loader.assets, &self.options);
        let file = read(assets, OPTIONS_FILE);
        let at = |key, error: Error| {
            let line = file.as_ref().and_then(|it| it.root().get(key)).map(Node::line);
            error.in_file(self.path().join(OPTIONS_FILE).display(), line)
        };
        if let Err(error) = disk::save_folder(self.path(), &options.save_folder) {
            let key = "Save Folder";
            problems.push(at(key, Error::new(ErrorKind::BadOption, &[&key, &error])));
        }
        problems.extend(options.icon(assets).err().map(|error| at("Icon", error)));
        let states = options.states.values().map(|path| ("States", path));
        let mut scenes = Vec::new();
        for (key, path) in
            options.on_load_nut.iter().map(|path| ("On Load Nut", path)).chain(states)
        {
            match assets.load::<Scene>(path) {
                Err(cause) if cause.line.is_none() => {
                    problems
                        .push(at(key, Error::new(Error::from(cause.clone()).kind(), &[&cause])));
                }
                _ => scenes.push(assets.true_path(path)),
            }
        }
        scenes
    }

    /// A scene that no state starts with may get its camera from another.
    fn lint(&self, path: &str, is_of_state: bool) -> Option<Lints> {
        let mut lints = self.loader.lint(&self.loader.assets.load(path).ok()?.get());
        lints.no_active_camera.take_if(|_| !is_of_state);
        Some(lints)
    }

    fn check_scene(
        &self,
        path: &str,
        read_options: ReadOptions,
        problems: &mut Vec<Error>,
    ) -> Result<Box<dyn Any>, Error> {
        let scene = self.loader.assets.load(path)?;
        let mut subtree = self.loader.read(&scene.get(), None, read_options, None)?;
        problems.append(&mut subtree.diagnostics);
        subtree.check_size(self.options.max_nuts).map_err(|it| it.in_file(path, None))?;
        Ok(Box::new(subtree))
    }
}

fn load<T: Resource>(assets: &Assets, path: &str) -> Result<Box<dyn Any>, Error> {
    Ok(Box::new(assets.load::<T>(path)?))
}

fn read(assets: &Assets, path: &str) -> Option<Document> {
    Document::parse(path, &assets.bytes(path).ok()?).ok()
}

fn check_wgsl(assets: &Assets, path: &str) -> Result<(), Error> {
    let checked = scurry_render::check_shader(&assets.load(path)?);
    let at_line = |cause: scurry_assets::AssetError| {
        Error::new(ErrorKind::BadShader, &[&cause.message]).in_file(path, cause.line)
    };
    let Some(line) = checked.map_err(at_line)? else { return Ok(()) };
    let cause = "this takes a derivative, as `textureSample` does, in a loop whose count varies by \
        pixel. Direct3D 12 refuses that: use `textureSampleLevel` or `textureSampleGrad`";
    Err(Error::new(ErrorKind::Lint, &[&cause]).in_file(path, Some(line)))
}

/// Loading stops at the first invalid property, so after a failure each is read separately.
fn check_json<T: Resource + DeserializeOwned>(
    assets: &Assets,
    path: &str,
    problems: &mut Vec<Error>,
) -> Result<Box<dyn Any>, Error> {
    load::<T>(assets, path).inspect_err(|_| {
        let Some(file) = read(assets, path) else { return };
        let root = [file.root()];
        for (_, alone) in Overlay::new(&root).each_alone().filter(|(key, _)| *key != "version") {
            let error = assets.scope_with_placeholders(|| alone.read::<T>().err());
            problems.extend(error.filter(AssetError::is_of_property).map(Error::from));
        }
    })
}

/// Gives a line to a warning about a whole file that starts by naming one of its properties.
fn with_line(assets: &Assets, warning: AssetError) -> AssetError {
    let line = || {
        let (key, _) = warning.message.strip_prefix('"')?.split_once('"')?;
        Some(read(assets, &warning.file)?.root().get(key)?.line())
    };
    AssetError { line: warning.line.or_else(line), ..warning }
}
