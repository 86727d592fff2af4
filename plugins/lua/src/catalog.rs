//! The project's script paths and handled messages, for detecting typos.
//!
//! One nut may lack a script or ignore a message, but a name that the whole project lacks is a
//! typo. Each set is built lazily. If the files cannot be listed, nothing counts as a typo.

use crate::compile::LuaFile;
use crate::message::Message;
use crate::script::{HANDLER, LuaScript};
use crate::tokens::tokens;
use rustc_hash::FxHashSet;
use scurry::language::{ScriptFiles, suggestion};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

#[derive(Default)]
pub(crate) struct Catalog {
    paths: OnceLock<Option<Vec<String>>>,
    /// Every way to name a script: its path, and each suffix that follows a slash.
    endings: OnceLock<Option<FxHashSet<String>>>,
    /// The messages whose handler name appears in a file. `None` if a Rust type takes any message.
    named: OnceLock<Option<FxHashSet<String>>>,
    /// The messages that loaded scripts really handle, which includes handlers made by code.
    handled: OnceLock<FxHashSet<String>>,
}

/// The catalog that all machines of a world share.
#[derive(Clone, Default)]
pub(crate) struct SharedCatalog(Arc<Mutex<Arc<Catalog>>>);

impl Catalog {
    pub fn paths(&self, files: ScriptFiles<'_>) -> Option<&[String]> {
        self.paths.get_or_init(|| files.paths().ok()).as_deref()
    }

    /// An error message, if no script's path ends in `end`.
    #[inline]
    pub fn check_script(&self, files: ScriptFiles<'_>, end: &str) -> Option<String> {
        let endings = self.endings.get_or_init(|| {
            let endings = self.paths(files)?.iter().flat_map(|path| {
                path.match_indices('/').map(|(at, _)| &path[at + 1..]).chain([path.as_str()])
            });
            Some(endings.map(String::from).collect())
        });
        let endings = endings.as_ref().filter(|known| !known.contains(end))?;
        let hint = suggestion(end, endings.iter().map(String::as_str));
        Some(format!("the project has no script \"{end}\"{hint}"))
    }

    /// An error message, if no script handles the message `name`. Rust message types skip this.
    #[inline]
    pub fn check_message(&self, files: ScriptFiles<'_>, name: &str) -> Option<String> {
        let named = self.named.get_or_init(|| {
            let paths = self.paths(files).filter(|_| !files.rust_receives::<Message>())?;
            let mut named = FxHashSet::default();
            for file in
                paths.iter().filter_map(|path| Some(files.load::<LuaFile>(path).ok()?.get()))
            {
                let names =
                    tokens(&file.text).into_iter().filter_map(|it| it.text.strip_prefix(HANDLER));
                named.extend(names.map(String::from));
            }
            Some(named)
        });
        let named = named.as_ref().filter(|known| !known.contains(name))?;
        let handled = self.handled.get_or_init(|| {
            let paths = self.paths(files).into_iter().flatten();
            let scripts = paths.filter_map(|path| files.load::<LuaScript>(path).ok());
            scripts.flat_map(|script| script.get().messages.clone()).collect()
        });
        (!handled.contains(name)).then(|| {
            let hint = suggestion(name, named.union(handled).map(String::as_str));
            format!("no script handles the message \"{name}\"{hint}. None has `{HANDLER}{name}`")
        })
    }
}

impl SharedCatalog {
    pub fn current(&self) -> Arc<Catalog> {
        Arc::clone(&self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Drops the catalog, after the project's files have changed.
    pub fn invalidate(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Arc::default();
    }
}
