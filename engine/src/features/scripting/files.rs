//! All the scripts of a project, for checks that no single script can make.

use crate::base::Error;
use crate::world::Registry;
use scurry_assets::{Assets, Handle, Resource};
use std::any::TypeId;

/// The files of a project that are written in its [language](crate::App::language).
#[derive(Clone, Copy)]
pub struct ScriptFiles<'a> {
    pub(crate) types: &'a Registry,
    pub(crate) assets: &'a Assets,
}

impl std::fmt::Debug for ScriptFiles<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ScriptFiles").field(&self.assets.dir()).finish()
    }
}

impl ScriptFiles<'_> {
    /// The scripts' paths, sorted. This lists every folder of the project, so keep the result.
    pub fn paths(self) -> Result<Vec<String>, Error> {
        let is_script = |path: &String| self.types.language().is_some_and(|it| it.has(path));
        Ok(self.assets.available_files()?.into_iter().filter(is_script).collect())
    }

    /// Loads a script file.
    pub fn load<T: Resource>(self, path: &str) -> Result<Handle<T>, Error> {
        Ok(self.assets.load(path)?)
    }

    /// Whether any Rust type of nut [receives](crate::Receive) messages of the type `M`.
    pub fn rust_receives<M: 'static>(self) -> bool {
        let mut receivers = self.types.kinds.iter().flat_map(|kind| &kind.receivers);
        receivers.any(|receiver| receiver.message == TypeId::of::<M>())
    }
}
