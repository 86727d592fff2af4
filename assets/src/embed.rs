//! Resources that no path stands for, inside a saved scene.
//!
//! One that is used once stands where its path would. One that is used more often is written once,
//! under the scene's `"$shared"`, and `shared:NAME` is its path. This module owns the thread-locals
//! of [`Embedded::scope`] and [`Shared::scope`], which are empty whenever neither is running.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::json::{MARK, Node, NodeIndex};
use crate::limits::MAX_LOAD_DEPTH;
use crate::resource::Inline;
use crate::{AssetError, ErrorKind, Handle, Resource, Scene, identity, scoped};

/// Starts the path of a resource under `"$shared"`.
pub const SHARED_PREFIX: &str = "shared:";

thread_local! {
    static EMBEDDED: RefCell<Option<Embedded>> = const { RefCell::new(None) };
    static SHARED: RefCell<Option<Shared>> = const { RefCell::new(None) };
}

/// The resources without a path that one save has met, numbered from 0.
#[derive(Clone, Default)]
pub struct Embedded(Rc<RefCell<Met>>);

#[derive(Default)]
struct Met {
    by_identity: FxHashMap<usize, usize>,
    /// Each holds its handle, so that the identity is not used again.
    writers: Vec<(&'static str, Writer)>,
}

type Writer = Rc<dyn Fn() -> serde_json::Result<String>>;

impl Embedded {
    /// Runs `work`, during which this thread serialises a handle without a path as a text: [`MARK`]
    /// and its number.
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        scoped(&EMBEDDED, self.clone(), work)
    }

    /// The name of a resource's type, and the resource as JSON. That is `null` if the type cannot
    /// be written.
    pub fn contents(&self, number: usize) -> Option<(&'static str, serde_json::Result<String>)> {
        let (name, write) = self.0.borrow().writers.get(number)?.clone();
        Some((name, self.scope(&*write)))
    }
}

pub(crate) fn is_embedding() -> bool {
    EMBEDDED.with_borrow(Option::is_some)
}

/// What stands for the handle, within an [`Embedded::scope`].
pub(crate) fn mark<T: Resource>(handle: &Handle<T>) -> Option<String> {
    let embedded = EMBEDDED.with_borrow(Option::clone)?;
    let Met { by_identity, writers }: &mut Met = &mut embedded.0.borrow_mut();
    let number = *by_identity.entry(identity(handle)).or_insert_with(|| {
        let handle = handle.clone();
        writers.push((T::NAME, Rc::new(move || serde_json::to_string(&Inline(&*handle.get())))));
        writers.len() - 1
    });
    Some(format!("{MARK}{number}"))
}

/// The shared resources of the scenes that one load reads. Each is made when it is first named.
#[derive(Clone, Default)]
pub struct Shared(Rc<Definitions>);

#[derive(Default)]
struct Definitions {
    by_name: RefCell<FxHashMap<String, Definition>>,
    depth: Cell<usize>,
}

#[derive(Clone)]
struct Definition {
    scene: Arc<Scene>,
    value: NodeIndex,
    handle: Option<Rc<dyn Any>>,
    text: Option<Arc<str>>,
}

impl Shared {
    /// Runs `work`, during which this thread deserialises `shared:` paths as these resources.
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        scoped(&SHARED, self.clone(), work)
    }

    /// Adds the `"$shared"` of a scene's `root`. A name that is taken stays as it is: a save names
    /// each resource after its contents.
    pub(crate) fn define(&self, scene: &Arc<Scene>, root: Node<'_>) -> Result<(), AssetError> {
        let Some(list) = root.get("$shared") else { return Ok(()) };
        for (name, value) in list.entries().ok_or_else(|| list.expected("resources by name"))? {
            self.0.by_name.borrow_mut().entry(name.to_owned()).or_insert_with(|| Definition {
                scene: Arc::clone(scene),
                value: value.index(),
                handle: None,
                text: None,
            });
        }
        Ok(())
    }

    /// The name and the JSON of each resource that `value` needs, at any remove.
    pub fn needed_by(&self, value: Node<'_>) -> Vec<(String, Arc<str>)> {
        let names = |value: Node<'_>| -> Vec<String> {
            let names = value.strings().filter_map(|text| text.strip_prefix(SHARED_PREFIX));
            names.map(String::from).collect()
        };
        let (mut due, mut seen, mut needed) = (names(value), FxHashSet::default(), Vec::new());
        while let Some(name) = due.pop() {
            if let Some(found) = self.0.by_name.borrow_mut().get_mut(&name)
                && seen.insert(name.clone())
            {
                let node = found.scene.document.node(found.value);
                due.extend(names(node));
                needed
                    .push((name, found.text.get_or_insert_with(|| node.to_text().into()).clone()));
            }
        }
        needed
    }

    fn load<T: Resource>(&self, name: &str) -> Result<Handle<T>, AssetError> {
        let Definitions { by_name, depth }: &Definitions = &self.0;
        let refuse =
            |why| AssetError::new(ErrorKind::Malformed, &format!("{SHARED_PREFIX}{name}"), why);
        let found = by_name.borrow().get(name).cloned();
        let found = found.ok_or_else(|| refuse("\"$shared\" has nothing of that name"))?;
        if let Some(handle) = &found.handle {
            let handle = handle.downcast_ref();
            return handle.cloned().ok_or_else(|| refuse("it is used as two types of resource"));
        } else if depth.get() == MAX_LOAD_DEPTH {
            return Err(refuse("it needs itself"));
        }
        depth.set(depth.get() + 1);
        let made: Result<Handle<T>, AssetError> = found.scene.document.node(found.value).read();
        depth.set(depth.get() - 1);
        let handle: Option<Rc<dyn Any>> = Some(Rc::new(made.clone()?));
        by_name.borrow_mut().insert(name.into(), Definition { handle, ..found });
        made
    }
}

/// The resource that `path` names, if it is a shared one's.
#[inline]
pub(crate) fn shared<T: Resource>(path: &str) -> Option<Result<Handle<T>, AssetError>> {
    let name = path.strip_prefix(SHARED_PREFIX)?;
    Some(SHARED.with_borrow(Option::clone)?.load(name))
}
