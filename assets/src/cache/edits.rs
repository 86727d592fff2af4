//! The values that [`Assets::replace`] has given to resources with a path, for a saved game.

use std::sync::Arc;

use super::reload::AnySlot;
use super::resource::Inline;
use super::{Assets, Handle, Reloaded, Resource, Slot, State, revision};
use crate::AssetError;
use crate::json::Node;

/// A resource whose value differs from its file.
#[derive(Debug)]
pub struct WrittenEdit {
    /// The [name](Resource::NAME) of its type.
    pub kind: &'static str,
    /// Its canonical path.
    pub path: String,
    /// Its value, which is `null` if the type cannot be written.
    pub json: serde_json::Result<String>,
}

/// A value that has been read for a resource, which does not have it yet.
pub struct PendingEdit(Box<Replace>);

type Replace = dyn FnOnce(&Assets) -> Vec<usize> + Send + Sync;

/// The part of [`AnySlot`] that concerns edits.
pub(crate) trait Editable {
    fn kind(&self) -> &'static str;
    fn write_edit(self: Arc<Self>) -> Option<WrittenEdit>;
    fn read_edit(self: Arc<Self>, value: Node<'_>) -> Result<PendingEdit, AssetError>;
    /// Leaves an edited value with each revision, and returns whether the value is edited.
    fn keep_edit(self: Arc<Self>, assets: &Assets) -> bool;
}

impl<T: Resource> Editable for Slot<T> {
    fn kind(&self) -> &'static str {
        T::NAME
    }

    fn write_edit(self: Arc<Self>) -> Option<WrittenEdit> {
        let path = self.true_path().to_owned();
        let (value, state) = revision::contents(&Handle(self));
        let json = || serde_json::to_string(&Inline(&*value));
        (state == State::Edited).then(|| WrittenEdit { kind: T::NAME, path, json: json() })
    }

    fn read_edit(self: Arc<Self>, value: Node<'_>) -> Result<PendingEdit, AssetError> {
        let value = value.read::<Handle<T>>()?.get();
        Ok(PendingEdit(Box::new(move |assets| assets.replace_shared(&Handle(self), value))))
    }

    fn keep_edit(self: Arc<Self>, assets: &Assets) -> bool {
        let handle = Handle(self);
        let is_edited = handle.unedited_path().is_none();
        if is_edited {
            assets.0.revisions.keep(&handle);
        }
        is_edited
    }
}

impl Assets {
    /// The edited resources that have a path, sorted by it: now, or as of the revision in scope.
    pub fn write_edits(&self) -> Vec<WrittenEdit> {
        let mut edits = Vec::from_iter(self.pinned().into_iter().filter_map(|it| it.write_edit()));
        edits.sort_by(|a, b| (&a.path, a.kind).cmp(&(&b.path, b.kind)));
        edits
    }

    /// Reads a value for the resource of this type and path, if that is in memory.
    pub fn read_edit(
        &self,
        kind: &str,
        path: &str,
        value: Node<'_>,
    ) -> Option<Result<PendingEdit, AssetError>> {
        let slot =
            self.live().into_iter().find(|it| it.true_path() == path && it.kind() == kind)?;
        Some(self.scope_with_placeholders(|| slot.read_edit(value)))
    }

    /// Loads each edited resource again, unless `stays` holds for its type and its path, and then
    /// makes the `edits`. A [revision](Self::revision) undoes all that.
    pub fn exchange_edits(
        &self,
        stays: impl Fn(&str, &str) -> bool,
        edits: Vec<PendingEdit>,
    ) -> Reloaded {
        let _alone = self.0.reloading.lock();
        let mut stale = self.pinned();
        stale.retain(|it| !stays(it.kind(), it.true_path()) && Arc::clone(it).keep_edit(self));
        stale.sort_by_cached_key(|it| (it.origin().lock().rank, it.true_path().to_owned()));
        let mut reloaded = self.reload_each(&stale);
        reloaded.changed.extend(edits.into_iter().flat_map(|PendingEdit(replace)| replace(self)));
        reloaded.changed.sort_unstable();
        reloaded
    }

    fn pinned(&self) -> Vec<Arc<dyn AnySlot>> {
        self.0.pinned.lock().values().cloned().collect()
    }
}

impl std::fmt::Debug for PendingEdit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PendingEdit").finish_non_exhaustive()
    }
}
