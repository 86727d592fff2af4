//! All the prefabs that a scene places, directly or through other prefabs.
//!
//! Each is loaded and measured once, so a scene that would expand beyond the limits is refused in
//! time proportional to the size of its files.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{NutKey, Scene, SceneNut};
use crate::json::Node;
use crate::limits::{MAX_EXPANDED_BYTES, MAX_EXPANDED_NUTS, MAX_PREFAB_DEPTH};
use crate::{AssetError, Assets, ErrorKind};

/// The prefabs of a scene as they were when it was read, by each spelling of their paths.
#[derive(Default)]
pub struct Prefabs(FxHashMap<String, Result<Prefab, AssetError>>);

struct Prefab {
    scene: Arc<Scene>,
    size: Size,
    /// The paths, as spelled, of the prefabs that this one places directly.
    places: FxHashSet<String>,
}

/// The size of a scene with its prefabs expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    nuts: u64,
    bytes: u64,
    depth: usize,
}

impl Prefabs {
    /// Loads the prefabs of `scene`. A bad prefab becomes an error only at the nut that names it.
    pub(super) fn gather(assets: &Assets, scene: &Scene) -> Result<Self, AssetError> {
        let mut prefabs = Self::default();
        let (size, _) = prefabs.measure(assets, scene, &mut Vec::new());
        let (amount, what, limit) = match size {
            Size { nuts, .. } if nuts > MAX_EXPANDED_NUTS => (nuts, "nuts", MAX_EXPANDED_NUTS),
            Size { bytes, .. } if bytes > MAX_EXPANDED_BYTES => {
                (bytes, "bytes of text", MAX_EXPANDED_BYTES)
            }
            _ => return Ok(prefabs),
        };
        let message =
            format!("its prefabs expand to {amount} {what} or more, and the limit is {limit}");
        Err(AssetError::new(ErrorKind::Malformed, scene.document.file(), message))
    }

    /// The scene that the value of a `"prefab"` names.
    pub(super) fn named_by(&self, path: Node<'_>) -> Result<&Arc<Scene>, AssetError> {
        match path.as_str().and_then(|spelling| self.0.get(spelling)) {
            Some(Ok(prefab)) => Ok(&prefab.scene),
            Some(Err(cause)) => {
                Err(AssetError { kind: cause.kind, ..path.error(format!("\"prefab\": {cause}")) })
            }
            None => Err(path.expected("the path of a prefab")),
        }
    }

    /// The scene at a path, spelled as one of the files does.
    pub fn scene(&self, spelling: &str) -> Option<&Arc<Scene>> {
        self.prefab(spelling).map(|prefab| &prefab.scene)
    }

    /// The files of a prefab and of all the prefabs that it places, directly or indirectly.
    pub fn files<'s>(&'s self, spelling: &'s str) -> Vec<&'s str> {
        let (mut stack, mut seen, mut files) = (vec![spelling], FxHashSet::default(), Vec::new());
        while let Some(spelling) = stack.pop() {
            if let Some(prefab) = self.prefab(spelling).filter(|_| seen.insert(spelling)) {
                files.push(prefab.scene.document.file());
                stack.extend(prefab.places.iter().map(String::as_str));
            }
        }
        files
    }

    fn prefab(&self, spelling: &str) -> Option<&Prefab> {
        self.0.get(spelling)?.as_ref().ok()
    }

    /// The expanded size of `scene`, and the prefabs that it places. `chain` has the files that led
    /// here. Malformed nuts are skipped, since the expansion reports them.
    fn measure(
        &mut self,
        assets: &Assets,
        scene: &Scene,
        chain: &mut Vec<String>,
    ) -> (Size, FxHashSet<String>) {
        let (mut size, mut places): (Size, FxHashSet<String>) = Default::default();
        let mut lists = Vec::new();
        let mut next = SceneNut::root(scene).ok();
        chain.push(scene.document.file().into());
        while let Some(nut) = next.take() {
            let mut own = Size { nuts: 1, ..Size::default() };
            if let Some(spelling) = nut.get(NutKey::Prefab).and_then(Node::as_str) {
                own = self.size_of(assets, spelling, chain);
                places.insert(spelling.into());
            }
            size.nuts = size.nuts.saturating_add(own.nuts);
            size.bytes = size.bytes.saturating_add(own.bytes).saturating_add(nut.text_len() as u64);
            size.depth = size.depth.max(own.depth);

            let overrides =
                nut.get(NutKey::Overrides).and_then(Node::entries).into_iter().flatten();
            let parents = overrides.filter_map(|(_, value)| SceneNut::of(value).ok()).chain([nut]);
            lists.extend(parents.filter_map(|parent| parent.children().ok()?));
            while let (None, Some(list)) = (next, lists.last_mut()) {
                next = list.find_map(Result::ok);
                lists.pop_if(|_| next.is_none());
            }
        }
        chain.pop();
        (size, places)
    }

    fn size_of(&mut self, assets: &Assets, spelling: &str, chain: &mut Vec<String>) -> Size {
        if !self.0.contains_key(spelling) {
            let prefab = self.load(assets, spelling, chain);
            // An entry added meanwhile is the error of a cycle, and must stay.
            self.0.entry(spelling.into()).or_insert(prefab);
        }
        self.prefab(spelling).map(|prefab| prefab.size).unwrap_or_default()
    }

    fn load(
        &mut self,
        assets: &Assets,
        spelling: &str,
        chain: &mut Vec<String>,
    ) -> Result<Prefab, AssetError> {
        let scene: Arc<Scene> = assets.load(spelling)?.get();
        let file = scene.document.file();
        let error = |why| AssetError::new(ErrorKind::Malformed, file, why);
        let too_deep = || error(format!("prefabs are nested more than {MAX_PREFAB_DEPTH} deep"));
        if chain.iter().any(|outer| outer == file) {
            return Err(error(format!("it includes itself: {} > {file}", chain.join(" > "))));
        } else if chain.len() > MAX_PREFAB_DEPTH {
            return Err(too_deep());
        }
        let (mut size, places) = self.measure(assets, &scene, chain);
        size.depth += 1;
        if size.depth > MAX_PREFAB_DEPTH {
            return Err(too_deep());
        }
        Ok(Prefab { scene: Arc::clone(&scene), size, places })
    }
}
