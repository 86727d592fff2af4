//! Shared ownership of a resource. Any thread may clone, read and drop a handle, and dropping the
//! last one frees the resource.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use super::Origin;
use crate::AssetError;

/// A shared resource.
///
/// Clones refer to the same resource, and handles are equal when they do. In a file, a handle is a
/// path, or for a material or a shape also an object with its properties.
pub struct Handle<T>(pub(crate) Arc<Slot<T>>);

const _: () = assert!(size_of::<Option<Handle<u8>>>() == size_of::<usize>());

/// The state that all clones of a handle share.
pub(crate) struct Slot<T> {
    pub path: Option<Box<str>>,
    pub origin: Mutex<Origin>,
    contents: RwLock<Contents<T>>,
    /// The resources that are rebuilt whenever this one gets a new value.
    pub derived: Mutex<Vec<Arc<dyn Derived>>>,
}

/// A resource computed from others, such as a map packed from several textures.
pub(crate) trait Derived: Any + Send + Sync {
    /// Recomputes the resource in place and returns its [`identity`], unless a source is gone.
    fn rebuild(&self) -> Option<usize>;
}

struct Contents<T> {
    value: Arc<T>,
    state: State,
}

/// How a value relates to its handle's path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    /// The value was loaded from the path.
    Loaded,
    /// The path failed to load, and the value is the type's placeholder.
    Placeholder,
    /// The value was made or replaced in code.
    Edited,
}

impl<T> Handle<T> {
    /// Shares a value that was made in code.
    pub fn new(value: T) -> Self {
        Self::build(Arc::new(value), None, State::Edited, Origin::default())
    }

    pub(crate) fn loaded(value: T, path: &str, state: State, origin: Origin) -> Self {
        Self::build(Arc::new(value), Some(path), state, origin)
    }

    fn build(value: Arc<T>, path: Option<&str>, state: State, origin: Origin) -> Self {
        Self(Arc::new(Slot {
            path: path.map(Box::from),
            origin: Mutex::new(origin),
            contents: RwLock::new(Contents { value, state }),
            derived: Mutex::default(),
        }))
    }

    /// The resource's current value. A later edit does not change the returned value.
    pub fn get(&self) -> Arc<T> {
        Arc::clone(&self.0.contents.read().value)
    }

    /// Where the resource came from, or `None` if it was made in code.
    ///
    /// The path is canonical, however it was requested: spelled as on disk, with forward slashes,
    /// and relative to the project's folder, as in `./Resources/cube.obj`.
    pub fn path(&self) -> Option<&str> {
        self.0.path.as_deref()
    }

    /// A new resource with the same value and no path. Editing either leaves the other as it is.
    pub fn private_copy(&self) -> Self {
        Self::build(self.get(), None, State::Edited, Origin::default())
    }

    /// Whether the value is a placeholder, because the path failed to load.
    pub fn is_placeholder(&self) -> bool {
        self.0.contents.read().state == State::Placeholder
    }

    /// Why the path failed to load, while the value is a placeholder.
    pub fn error(&self) -> Option<AssetError> {
        self.0.origin.lock().error.as_deref().cloned()
    }

    pub(crate) fn contents(&self) -> (Arc<T>, State) {
        let Contents { value, state } = &*self.0.contents.read();
        (Arc::clone(value), *state)
    }

    /// The path, unless the value has been edited and so differs from the file.
    pub(crate) fn unedited_path(&self) -> Option<&str> {
        self.path().filter(|_| self.0.contents.read().state != State::Edited)
    }

    /// Gives every clone a new value. Returns the identities of this resource and of its
    /// [`Derived`] resources.
    pub(crate) fn set(&self, value: T, state: State) -> Vec<usize> {
        self.set_shared(Arc::new(value), state)
    }

    pub(crate) fn set_shared(&self, value: Arc<T>, state: State) -> Vec<usize> {
        let new = Contents { value, state };
        // Named, so that a large value is freed after the lock is released.
        let _old = std::mem::replace(&mut *self.0.contents.write(), new);
        let derived = self.0.derived.lock().clone();
        let rebuilt = derived.iter().filter_map(|resource| resource.rebuild());
        std::iter::once(identity(self)).chain(rebuilt).collect()
    }
}

/// A number that the clones of `handle` share, and no other live resource has.
///
/// The number is an address: it differs between runs, and is reused once the resource is freed.
pub fn identity<T>(handle: &Handle<T>) -> usize {
    Arc::as_ptr(&handle.0).addr()
}

/// Whether dropping `handle` would free its resource.
pub fn is_sole<T>(handle: &Handle<T>) -> bool {
    Arc::strong_count(&handle.0) == 1
}

impl<T> From<T> for Handle<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Handle<T> {}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        identity(self).hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle({})", self.path().unwrap_or("made in code"))
    }
}
