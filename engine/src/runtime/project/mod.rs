//! [`Project`]: checks a game's files, writes their JSON Schemas and packs them, without playing.

mod bake;
mod check;
mod identity;
mod schema;

use crate::base::{Choices, Error, ErrorKind, OPTIONS_FILE, Options, Severity, disk};
use crate::features::rendering::EnvironmentNut;
use crate::features::scenes::Loader;
use crate::world::{Baker, Settings};
use scurry_assets::{PackSummary, Packer, Texture, is_model, project_files};
use scurry_jobs::JobPool;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A project with the types of a game, none of whose hooks run. [`App::open`](crate::App::open)
/// makes one.
///
/// ```no_run
/// let project = scurry::App::new().project("my-game").open()?;
/// for problem in project.check() {
///     println!("{problem}");
/// }
/// # Ok::<(), scurry::Error>(())
/// ```
pub struct Project {
    pub(crate) loader: Loader,
    /// An option that could not be read has its default.
    pub(crate) options: Options,
    pub(crate) environment: EnvironmentNut,
    pub(crate) settings: Settings,
    pub(crate) bakers: Vec<Baker>,
    /// The errors and warnings from reading the options.
    pub(crate) problems: Vec<Error>,
    /// Keeps the loader's background thread alive.
    pub(crate) _jobs: JobPool,
}

impl std::fmt::Debug for Project {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Project").field("path", &self.path()).finish_non_exhaustive()
    }
}

impl Project {
    /// The folder with options.json.
    pub fn path(&self) -> &Path {
        self.loader.assets.dir()
    }

    /// The files of the dynamic libraries that its options name, from the project's folder. They
    /// cannot be loaded from a pack.
    pub fn libraries(&self) -> Vec<PathBuf> {
        self.libraries_named([DLL_PREFIX, DLL_SUFFIX])
    }

    /// As [`libraries`](Self::libraries), on a system whose libraries have this prefix and suffix.
    pub fn libraries_named(&self, affixes: [&str; 2]) -> Vec<PathBuf> {
        let Choices { graphics, physics, window, audio } = &self.options.modules;
        let choices =
            [graphics, physics, window, audio].into_iter().flatten().chain(&self.options.plugins);
        choices.map(|choice| choice.file_named(Path::new(""), affixes)).collect()
    }

    /// The picture that its option `"Icon"` names, if it has that.
    pub fn icon(&self) -> Result<Option<Arc<Texture>>, Error> {
        self.options.icon(&self.loader.assets)
    }

    /// Fails if a file that the project names is missing or cannot be loaded. Unlike a
    /// [`check`](Self::check), it lets every other problem pass, so it suits a tool that does not
    /// know the game's types.
    pub fn require_named_files(&self) -> Result<(), Error> {
        require_loadable(&self.find_problems(true))
    }

    /// Writes the whole project as one file, from which the game can run. If that fails, an older
    /// file stays as it is. If options.json has no `"Game Id"`, one is added to it.
    ///
    /// It starts with a [`check`](Self::check) in which an unknown type is no problem, and fails at
    /// a fatal problem or a named file that cannot be loaded. The other problems are returned.
    /// `progress` is told how many files are done, of how many, and which is next.
    pub fn pack(
        &self,
        out: &Path,
        mut progress: impl FnMut(usize, usize, &str),
    ) -> Result<(PackSummary, Vec<Error>), Error> {
        let mut problems = self.find_problems(true);
        if let Some(fatal) = problems.iter().find(|it| it.severity() == Severity::Fatal) {
            return Err(fatal.clone());
        } else if out.extension().is_none_or(|extension| extension != "pack") {
            return Err(disk::unwritable(out, &"the name of a pack ends in .pack"));
        }
        require_loadable(&problems)?;
        let (mut files, types) = (self.files()?, &self.loader.types);
        files.extend(self.bake(&files)?);
        // This is the only key of a transform that a spatial type can claim for itself.
        let key = scurry_assets::NutKey::YawPitchRoll.text();
        let is_spatial = |name: &str| {
            types.find(name).is_some_and(|at| types.kinds[at as usize].is_transform_key(key, None))
        };
        let options = self.shipped_options(&mut problems)?;
        let summary = disk::write_with(out, |file| {
            let packer = Packer::new(&self.loader.assets, file, &is_spatial)
                .replace(OPTIONS_FILE, options.text().as_bytes());
            packer.pack(&files, &mut progress).map_err(|cause| match &*cause.file {
                "" => disk::unwritable(out, &cause),
                _ => cause.into(),
            })
        })?;
        Ok((summary, problems))
    }

    fn files(&self) -> Result<Vec<String>, Error> {
        let saves = disk::save_folder(self.path(), &self.options.save_folder).ok();
        let excluded: Vec<PathBuf> = saves.into_iter().chain(std::env::current_exe()).collect();
        Ok(project_files(self.path(), &excluded)?)
    }
}

/// Gathers the files that could not be loaded into one error, a line for each.
fn require_loadable(problems: &[Error]) -> Result<(), Error> {
    let failures = problems.iter().filter(|problem| is_load_failure(problem));
    let list: String = failures.map(|failure| format!("\n  {failure}")).collect();
    if list.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Incomplete, &[&list])) }
}

fn is_load_failure(problem: &Error) -> bool {
    use ErrorKind::{MalformedReplaced, Mesh, MeshReplaced, Unreadable, UnreadableReplaced};
    match problem.kind() {
        Unreadable | UnreadableReplaced | Mesh | MeshReplaced => true,
        // A model that names an undefined material has loaded, and its nut may supply the material.
        MalformedReplaced => !problem.file().is_some_and(is_model),
        _ => false,
    }
}
