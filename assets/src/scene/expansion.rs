//! Walks a scene in tree order, with its prefabs in place and their overrides applied.
//!
//! A nut is a stack of *layers*: JSON objects, each from a file of some *level*. Level 0 is the
//! scene itself, 1 the prefabs that it places, and so on. The lowest level lies on top, and wins.
//!
//! ```text
//! level 0   "overrides": {"Gun": {"scale": [2, 2, 2]}}      in level.nut
//! level 1   {"prefab": "gun.nut", "name": "Gun"}            in guard.nut, which level.nut places
//! level 2   {"type": "MeshNut", "name": "Rifle", ...}       the root of gun.nut
//! ```

use std::cell::OnceCell;
use std::sync::Arc;

use glam::Vec3;

use super::overrides::Overrides;
use super::{Bones, NutKey, Orphan, Prefabs, Scene, SceneNut, SceneNuts};
use crate::json::{Document, Node, Overlay};
use crate::{AssetError, Assets, Shared};

/// A cursor over a scene's nuts. Its methods describe the nut that [`advance`](Self::advance)
/// reached.
///
/// It does not recurse, and a scene without prefabs pays nothing for them.
pub struct Expansion<'a> {
    assets: &'a Assets,
    shared: &'a Shared,
    /// Loaded when the walk meets its first prefab.
    prefabs: &'a OnceCell<Result<Arc<Prefabs>, AssetError>>,
    scene: &'a Arc<Scene>,
    /// The saved game that is being laid over the scene, if any.
    saved: Option<&'a Document>,
    /// The object to start at, in place of the scene's root.
    start: Option<Node<'a>>,
    has_begun: bool,
    /// The ancestors of the nut, outermost first.
    open: Vec<Open<'a>>,
    /// The number of nuts visited so far.
    count: u32,
    orphans: Vec<Orphan<'a>>,

    /// The current nut's layers, topmost first, each with its level. `objects` has just the nodes.
    layers: Vec<(u32, SceneNut<'a>)>,
    objects: Vec<Node<'a>>,
    /// The index of the layer that the parent's `"children"` holds. Those above it are overrides.
    own: usize,
    name: Option<&'a str>,
    /// The current nut as a parent, if it has children or overrides for any.
    opening: Option<Open<'a>>,
}

struct Open<'a> {
    number: u32,
    name: Option<&'a str>,
    /// The remaining children of each layer, with their level. The last list is walked first.
    lists: Vec<(u32, SceneNuts<'a>)>,
    /// The lowest level first.
    overrides: Vec<Overrides<'a>>,
}

impl<'a> Expansion<'a> {
    /// A cursor before the root of `scene`. Each file's shared resources are added to `shared`.
    pub fn new(
        scene: &'a Arc<Scene>,
        assets: &'a Assets,
        shared: &'a Shared,
        prefabs: &'a OnceCell<Result<Arc<Prefabs>, AssetError>>,
    ) -> Self {
        Self {
            assets,
            shared,
            prefabs,
            scene,
            saved: None,
            start: None,
            has_begun: false,
            open: Vec::new(),
            count: 0,
            orphans: Vec::new(),
            layers: Vec::new(),
            objects: Vec::new(),
            own: 0,
            name: None,
            opening: None,
        }
    }

    /// Makes it a walk for a saved game. With `start`, it walks that object of the saved game.
    pub fn for_saved_game(self, saved: &'a Scene, start: Option<Node<'a>>) -> Self {
        Self { saved: Some(&saved.document), start, ..self }
    }

    /// Lays an object over the current nut, as an override would. Its children do not count.
    pub fn lay_over(&mut self, object: Node<'a>) -> Result<(), AssetError> {
        let nut = SceneNut::of(object)?;
        self.name = nut.name().or(self.name);
        self.layers.insert(0, (0, nut));
        self.objects.insert(0, object);
        self.own += 1;
        Ok(())
    }

    /// Lays an object under the current nut, for the properties that no layer has.
    pub fn lay_under(&mut self, object: Node<'a>) {
        self.objects.push(object);
    }

    /// The object that has been [laid under](Self::lay_under) the current nut.
    #[inline]
    pub fn underlay(&self) -> Option<Node<'a>> {
        self.objects.get(self.layers.len()).copied()
    }

    /// Moves to the next nut, if there is one. After an error, the walk resumes at that nut's
    /// siblings.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, AssetError> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let root = self.start.map_or_else(|| self.root_of(self.scene), SceneNut::of)?;
            return self.place(root, 0);
        }
        if let Some(opening) = self.opening.take() {
            self.open.push(opening);
        }
        while let Some(parent) = self.open.last_mut() {
            self.layers.clear();
            let Some((level, list)) = parent.lists.last_mut() else {
                self.orphans.extend(parent.overrides.drain(..).flat_map(Overrides::orphans));
                self.open.pop();
                continue;
            };
            match (*level, list.next()) {
                (_, None) => drop(parent.lists.pop()),
                (level, Some(nut)) => {
                    if self.place(nut?, level)? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// The number of the nut's parent. Nuts are numbered from 0, in the order of the walk.
    #[inline]
    pub fn parent(&self) -> Option<u32> {
        self.open.last().map(|parent| parent.number)
    }

    /// The nut's name, if it has one that is a string.
    #[inline]
    pub fn name(&self) -> Option<&'a str> {
        self.name
    }

    /// The nut's name in its parent's file, if an override renames it.
    #[inline]
    pub fn former_name(&self) -> Option<&'a str> {
        let mut names = self.layers[self.own..].iter().filter_map(|(_, nut)| nut.name());
        (self.own > 0).then(|| names.next().filter(|name| Some(*name) != self.name)).flatten()
    }

    /// The names from the root down to the nut, for a message.
    pub fn path(&self) -> String {
        let own = (!self.layers.is_empty()).then_some(self.name);
        let names = self.open.iter().map(|open| open.name).chain(own);
        names.map(|name| name.unwrap_or("<no name>")).collect::<Vec<&str>>().join("/")
    }

    /// The nut's properties.
    #[inline]
    pub fn overlay(&self) -> Overlay<'_, 'a> {
        Overlay::new(&self.objects)
    }

    /// The value of `key` in the topmost layer that has it, unless that value is `null`.
    #[inline]
    pub fn get(&self, key: NutKey) -> Option<Node<'a>> {
        let given = self.layers.iter().find_map(|(_, nut)| nut.given(key));
        given.filter(|value| !value.is_null())
    }

    /// The value of `key` in each layer, topmost first.
    pub fn all(&self, key: NutKey) -> impl Iterator<Item = Node<'a>> {
        self.layers.iter().filter_map(move |(_, nut)| nut.get(key))
    }

    /// The index of the topmost layer that has `key`.
    #[inline]
    pub fn depth_of(&self, key: NutKey) -> Option<usize> {
        let has = |nut: &SceneNut<'a>| nut.given(key).is_some() || nut.packed_vector(key).is_some();
        self.layers.iter().position(|(_, nut)| has(nut))
    }

    /// The nut's position, angles or scale, as `key` selects.
    #[inline]
    pub fn vector(&self, key: NutKey) -> Result<Option<Vec3>, AssetError> {
        for (_, nut) in &self.layers {
            if let Some(vector) = nut.packed_vector(key) {
                return Ok(Some(vector));
            } else if let Some(value) = nut.given(key) {
                return value.read();
            }
        }
        Ok(None)
    }

    /// Whether a value is written in a [saved game](Self::for_saved_game), and not in a scene.
    pub fn is_saved(&self, value: Node<'_>) -> bool {
        self.saved.is_some_and(|saved| std::ptr::eq(value.document(), saved))
    }

    /// Whether one of the nut's layers is the root of a file.
    pub fn has_root(&self) -> bool {
        self.open.is_empty() || self.layers.len() > self.own + 1
    }

    /// Whether the nut comes from a prefab that one of its ancestors places.
    #[inline]
    pub fn is_from_prefab(&self) -> bool {
        self.layers[self.own].0 > 0
    }

    /// The path of the prefab that the nut places, and the table in which to look it up.
    #[inline]
    pub fn prefab(&self) -> Option<(&'a str, &'a Arc<Prefabs>)> {
        let path = self.layers[self.own].1.get(NutKey::Prefab)?.as_str()?;
        Some((path, self.prefabs.get()?.as_ref().ok()?))
    }

    /// An id shared by the packed nuts that differ from this one only in name and transform.
    #[inline]
    pub fn template(&self) -> Option<usize> {
        if let ([(_, only)], [_]) = (&self.layers[..], &self.objects[..]) {
            only.template()
        } else {
            None
        }
    }

    /// How far the walk is through the outermost file, from 0 to 1, unless the nut is from a
    /// prefab.
    pub fn progress(&self) -> Option<f32> {
        (!self.is_from_prefab()).then(|| self.layers[self.own].1.progress())
    }

    /// The overrides that have turned out to name no nut.
    pub fn take_orphans(&mut self) -> Vec<Orphan<'a>> {
        std::mem::take(&mut self.orphans)
    }

    fn root_of(&self, scene: &'a Arc<Scene>) -> Result<SceneNut<'a>, AssetError> {
        let root = SceneNut::root(scene)?;
        self.shared.define(&scene.document, root.node()).map(|()| root)
    }

    /// Makes `nut` current and collects its layers. Returns false if an override removes it.
    #[inline]
    fn place(&mut self, nut: SceneNut<'a>, level: u32) -> Result<bool, AssetError> {
        self.layers.push((level, nut));
        (self.own, self.name) = (0, nut.name());
        let (mut overrides, mut bones) = (Vec::new(), None);
        if nut.given(NutKey::Prefab).or(nut.given(NutKey::Overrides)).is_some() {
            bones = self.add_prefab_layers(&mut overrides)?;
        }
        if level > 0 && !self.add_override_layers(level, &mut overrides)? {
            return Ok(false);
        }
        if let Some(Bones { paths, scene }) = bones
            && overrides.iter().any(|it| it.leads_through(paths))
            && let Some((_, model)) = self.layers.last_mut()
        {
            *model = SceneNut::root(scene)?;
        }

        let mut lists = Vec::new();
        self.objects.clear();
        for (level, nut) in &self.layers {
            self.objects.push(nut.node());
            if let Some(list) = nut.children()? {
                lists.push((*level, list));
            }
        }
        if !lists.is_empty() || !overrides.is_empty() {
            self.opening = Some(Open { number: self.count, name: self.name, lists, overrides });
        }
        self.count += 1;
        Ok(true)
    }

    /// Adds the root of the nut's prefab as a lower layer, then the root of that root's, and so on.
    /// Returns the bones of the last, if that is a model with some.
    fn add_prefab_layers(
        &mut self,
        overrides: &mut Vec<Overrides<'a>>,
    ) -> Result<Option<&'a Bones>, AssetError> {
        let mut bones = None;
        while let Some(&(level, nut)) = self.layers.last() {
            let path = match (nut.get(NutKey::Prefab), nut.get(NutKey::Overrides)) {
                (None, None) => break,
                (None, Some(list)) => return Err(list.error("\"overrides\" go with a \"prefab\"")),
                (Some(path), list) => {
                    let read = |list| Overrides::read(list, level, self.count);
                    overrides.extend(list.map(read).transpose()?);
                    path
                }
            };
            let gather = || Prefabs::gather(self.assets, self.scene).map(Arc::new);
            let prefabs: &'a Prefabs =
                self.prefabs.get_or_init(gather).as_ref().map_err(Clone::clone)?;
            let prefab = prefabs.named_by(path)?;
            let root = self.root_of(prefab)?;
            bones = prefab.bones.as_deref();
            self.name = self.name.or(root.name());
            self.layers.push((level + 1, root));
        }
        Ok(bones)
    }

    /// Adds the outer files' overrides as upper layers. Each file knows the nut by its name in the
    /// next file inward. Returns false if an override removes the nut.
    fn add_override_layers(
        &mut self,
        level: u32,
        below: &mut Vec<Overrides<'a>>,
    ) -> Result<bool, AssetError> {
        let Some(parent) = self.open.last_mut() else { return Ok(true) };
        for overrides in parent.overrides.iter_mut().rev().filter(|it| it.level < level) {
            let (own, rest) = overrides.descend(self.name.unwrap_or_default())?;
            below.splice(..0, rest);
            let Some(value) = own else { continue };
            if value.entries().is_none() {
                let removes = value.read::<bool>() == Ok(false);
                let neither = || value.expected("properties in braces, or false to remove the nut");
                return if removes { Ok(false) } else { Err(neither()) };
            }
            let nut = SceneNut::of(value)?;
            if let Some(key) = nut.get(NutKey::Prefab).or(nut.get(NutKey::Overrides)) {
                return Err(key.error("an override cannot place a prefab; add one as a child"));
            }
            self.name = nut.name().or(self.name);
            self.layers.insert(0, (overrides.level, nut));
            self.own += 1;
        }
        Ok(true)
    }
}
