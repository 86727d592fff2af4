//! Resources without a path, embedded in a saved scene.
//!
//! A resource that is used once is written in place of its path. One that is used more often is
//! written once, under the scene's `"$shared"`, and gets the path `shared:NAME`. The thread-locals
//! here are empty outside [`Embedded::scope`] and [`Shared::scope`].

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::resource::Inline;
use super::{Handle, Resource, identity, revision};
use crate::json::{Document, MARK, Node, NodeIndex};
use crate::limits::MAX_LOAD_DEPTH;
use crate::{AssetError, ErrorKind, Scene, scoped};

/// Starts the path of a resource under `"$shared"`.
pub const SHARED_PREFIX: &str = "shared:";

thread_local! {
    static EMBEDDED: RefCell<Option<Embedded>> = const { RefCell::new(None) };
    static SHARED: RefCell<Option<Shared>> = const { RefCell::new(None) };
}

/// The resources without a path that one save has serialised, numbered from 0.
#[derive(Clone, Default)]
pub struct Embedded(Rc<RefCell<EmbeddedTable>>);

#[derive(Default)]
struct EmbeddedTable {
    keeps_paths: bool,
    by_identity: FxHashMap<usize, usize>,
    /// Each writer holds its resource's handle, so that the resource's identity is not reused.
    writers: Vec<(&'static str, Writer)>,
}

type Writer = Rc<dyn Fn() -> serde_json::Result<String>>;

impl Embedded {
    /// For a file that holds the [edits](crate::Assets::write_edits) apart. An edited resource is
    /// then serialised as its path, if it has one, and is not embedded.
    pub fn keeping_paths() -> Self {
        Self(Rc::new(EmbeddedTable { keeps_paths: true, ..EmbeddedTable::default() }.into()))
    }

    /// Runs `work`, during which this thread serialises a handle without a path as a string:
    /// [`MARK`] and the resource's number.
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        scoped(&EMBEDDED, self.clone(), work)
    }

    /// The name of a resource's type, and the resource as JSON, which is `null` if the type cannot
    /// be written.
    pub fn contents(&self, number: usize) -> Option<(&'static str, serde_json::Result<String>)> {
        let (name, write) = self.0.borrow().writers.get(number)?.clone();
        Some((name, self.scope(&*write)))
    }
}

pub(crate) fn is_embedding() -> bool {
    EMBEDDED.with_borrow(Option::is_some)
}

pub(super) fn keeps_paths() -> bool {
    EMBEDDED.with_borrow(|it| it.as_ref().is_some_and(|it| it.0.borrow().keeps_paths))
}

/// The marker string for `handle`, or `None` outside an [`Embedded::scope`].
pub(crate) fn mark<T: Resource>(handle: &Handle<T>) -> Option<String> {
    let embedded = EMBEDDED.with_borrow(Option::clone)?;
    let EmbeddedTable { by_identity, writers, .. } = &mut *embedded.0.borrow_mut();
    let number = *by_identity.entry(identity(handle)).or_insert_with(|| {
        let handle = handle.clone();
        writers.push((
            T::NAME,
            Rc::new(move || serde_json::to_string(&Inline(&*revision::contents(&handle).0))),
        ));
        writers.len() - 1
    });
    Some(format!("{MARK}{number}"))
}

/// The shared resources of the scenes that one load reads. Each is built on first use.
#[derive(Clone, Default)]
pub struct Shared(Rc<Definitions>);

#[derive(Default)]
struct Definitions {
    by_name: RefCell<FxHashMap<String, Definition>>,
    depth: Cell<usize>,
    /// Where the names are looked up that this lacks.
    outer: Option<Shared>,
}

#[derive(Clone)]
struct Definition {
    document: Arc<Document>,
    value: NodeIndex,
    handle: Option<Rc<dyn Any>>,
    text: Option<Arc<str>>,
}

impl Shared {
    /// The shared resources of one scene.
    pub fn of(scene: &Scene) -> Result<Self, AssetError> {
        let shared = Self::default();
        shared.define(&scene.document, scene.document.root()).map(|()| shared)
    }

    /// An empty list, in which all of these resources can be named too.
    pub fn inner(&self) -> Self {
        Self(Rc::new(Definitions { outer: Some(self.clone()), ..Definitions::default() }))
    }

    /// Runs `work`, during which this thread deserialises `shared:` paths as these resources.
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        scoped(&SHARED, self.clone(), work)
    }

    /// Adds the `"$shared"` entries of a scene's `root`. A name that is already defined is skipped:
    /// a save names each resource after its contents, so the two are equal.
    pub(crate) fn define(
        &self,
        document: &Arc<Document>,
        root: Node<'_>,
    ) -> Result<(), AssetError> {
        let Some(list) = root.get("$shared") else { return Ok(()) };
        for (name, value) in list.entries().ok_or_else(|| list.expected("resources by name"))? {
            self.0.by_name.borrow_mut().entry(name.to_owned()).or_insert_with(|| Definition {
                document: Arc::clone(document),
                value: value.index(),
                handle: None,
                text: None,
            });
        }
        Ok(())
    }

    /// The name and the JSON of each shared resource that `value` needs, directly or indirectly.
    pub fn needed_by(&self, value: Node<'_>) -> Vec<(String, Arc<str>)> {
        let names = |value: Node<'_>| -> Vec<String> {
            let names = value.strings().filter_map(|text| text.strip_prefix(SHARED_PREFIX));
            names.map(String::from).collect()
        };
        let (mut stack, mut seen, mut needed) = (names(value), FxHashSet::default(), Vec::new());
        while let Some(name) = stack.pop() {
            if let Some(found) = self.0.by_name.borrow_mut().get_mut(&name)
                && seen.insert(name.clone())
            {
                let node = found.document.node(found.value);
                stack.extend(names(node));
                needed
                    .push((name, found.text.get_or_insert_with(|| node.to_text().into()).clone()));
            }
        }
        needed.extend(self.0.outer.iter().flat_map(|outer| outer.needed_by(value)));
        needed
    }

    fn load<T: Resource>(&self, name: &str) -> Result<Handle<T>, AssetError> {
        let Definitions { by_name, depth, outer } = &*self.0;
        let error =
            |why| AssetError::new(ErrorKind::Malformed, &format!("{SHARED_PREFIX}{name}"), why);
        let found = by_name.borrow().get(name).cloned();
        if let (None, Some(outer)) = (&found, outer) {
            return outer.load(name);
        }
        let found = found.ok_or_else(|| error("\"$shared\" has nothing of that name"))?;
        if let Some(handle) = &found.handle {
            let handle = handle.downcast_ref();
            return handle.cloned().ok_or_else(|| error("it is used as two types of resource"));
        } else if depth.get() == MAX_LOAD_DEPTH {
            return Err(error("it needs itself"));
        }
        depth.set(depth.get() + 1);
        let made: Result<Handle<T>, AssetError> = found.document.node(found.value).read();
        depth.set(depth.get() - 1);
        let handle: Option<Rc<dyn Any>> = Some(Rc::new(made.clone()?));
        by_name.borrow_mut().insert(name.into(), Definition { handle, ..found });
        made
    }
}

/// The resource that a `shared:` path names. `None` for other paths, and outside a scope.
#[inline]
pub(crate) fn shared<T: Resource>(path: &str) -> Option<Result<Handle<T>, AssetError>> {
    let name = path.strip_prefix(SHARED_PREFIX)?;
    Some(SHARED.with_borrow(Option::clone)?.load(name))
}
