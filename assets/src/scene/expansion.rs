//! Walks a scene in tree order, with its prefabs in place and their overrides applied.
//!
//! A nut is a pile of objects, each from a file of some *level*: 0 for the scene itself, 1 for the
//! prefabs that it places, and so on. The lowest level lies on top, and decides.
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
use super::{NutKey, Orphan, Prefabs, Scene, SceneNut, SceneNuts};
use crate::json::{Node, Overlay};
use crate::{AssetError, Assets, Shared};

/// A walk over a scene. Its methods tell of the nut that [`advance`](Self::advance) has come to.
///
/// It does not recurse, and a scene without prefabs pays nothing for them.
pub struct Expansion<'a> {
    assets: &'a Assets,
    shared: &'a Shared,
    /// Gathered when the first one is met.
    prefabs: &'a OnceCell<Result<Arc<Prefabs>, AssetError>>,
    scene: &'a Arc<Scene>,
    has_begun: bool,
    /// The ancestors of the nut, outermost first.
    open: Vec<Open<'a>>,
    /// The nuts so far.
    count: u32,
    orphans: Vec<Orphan<'a>>,

    /// The nut's objects, topmost first, with their levels and again without.
    pile: Vec<(u32, SceneNut<'a>)>,
    objects: Vec<Node<'a>>,
    /// Where in the pile the object is that a list of children holds.
    own: usize,
    name: Option<&'a str>,
    /// The nut as a parent, if it has children or overrides for any.
    opening: Option<Open<'a>>,
}

struct Open<'a> {
    number: u32,
    name: Option<&'a str>,
    /// The children that each object of its pile has, with their level. The last come first.
    lists: Vec<(u32, SceneNuts<'a>)>,
    /// The lowest level first.
    overrides: Vec<Overrides<'a>>,
}

impl<'a> Expansion<'a> {
    /// A walk that is about to come to the root. The scenes' shared resources go to `shared`.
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
            has_begun: false,
            open: Vec::new(),
            count: 0,
            orphans: Vec::new(),
            pile: Vec::new(),
            objects: Vec::new(),
            own: 0,
            name: None,
            opening: None,
        }
    }

    /// Comes to the next nut, if there is one. After an error it goes on with that nut's siblings.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, AssetError> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let root = self.root_of(self.scene)?;
            return self.place(root, 0);
        }
        if let Some(opening) = self.opening.take() {
            self.open.push(opening);
        }
        while let Some(parent) = self.open.last_mut() {
            self.pile.clear();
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

    /// The number of its parent. Nuts are numbered from 0, as they are come to.
    #[inline]
    pub fn parent(&self) -> Option<u32> {
        self.open.last().map(|parent| parent.number)
    }

    /// Its name, if it has one that is a text.
    #[inline]
    pub fn name(&self) -> Option<&'a str> {
        self.name
    }

    /// The name that it has in the file of its parent, if an override gives it another.
    #[inline]
    pub fn former_name(&self) -> Option<&'a str> {
        let mut names = self.pile[self.own..].iter().filter_map(|(_, nut)| nut.name());
        (self.own > 0).then(|| names.next().filter(|name| Some(*name) != self.name)).flatten()
    }

    /// The names from the root down to it, for a message.
    pub fn path(&self) -> String {
        let own = (!self.pile.is_empty()).then_some(self.name);
        let names = self.open.iter().map(|open| open.name).chain(own);
        names.map(|name| name.unwrap_or("<no name>")).collect::<Vec<&str>>().join("/")
    }

    /// Its properties.
    #[inline]
    pub fn overlay(&self) -> Overlay<'_, 'a> {
        Overlay::new(&self.objects)
    }

    /// The value that decides a key, unless it is `null`.
    #[inline]
    pub fn get(&self, key: NutKey) -> Option<Node<'a>> {
        let given = self.pile.iter().find_map(|(_, nut)| nut.given(key));
        given.filter(|value| !value.is_null())
    }

    /// What each of its objects has for a key, topmost first.
    pub fn all(&self, key: NutKey) -> impl Iterator<Item = Node<'a>> {
        self.pile.iter().filter_map(move |(_, nut)| nut.get(key))
    }

    /// How many of the nut's objects lie above the topmost one that has this key.
    #[inline]
    pub fn depth_of(&self, key: NutKey) -> Option<usize> {
        let has = |nut: &SceneNut<'a>| nut.given(key).is_some() || nut.packed_vector(key).is_some();
        self.pile.iter().position(|(_, nut)| has(nut))
    }

    /// Its position, angles or scale.
    #[inline]
    pub fn vector(&self, key: NutKey) -> Result<Option<Vec3>, AssetError> {
        for (_, nut) in &self.pile {
            if let Some(vector) = nut.packed_vector(key) {
                return Ok(Some(vector));
            } else if let Some(value) = nut.given(key) {
                return value.read();
            }
        }
        Ok(None)
    }

    /// Whether a value is written in the scene that is being walked, and not in one of its prefabs.
    pub fn is_in_outermost_file(&self, value: Node<'_>) -> bool {
        std::ptr::eq(value.document(), &self.scene.document)
    }

    /// Whether one of its objects is the outermost of a file.
    pub fn has_root(&self) -> bool {
        self.open.is_empty() || self.pile.len() > self.own + 1
    }

    /// Whether it came with a prefab that is placed above it.
    #[inline]
    pub fn is_from_prefab(&self) -> bool {
        self.pile[self.own].0 > 0
    }

    /// The path of the prefab that it places, and where to find that.
    #[inline]
    pub fn prefab(&self) -> Option<(&'a str, &'a Arc<Prefabs>)> {
        let path = self.pile[self.own].1.get(NutKey::Prefab)?.as_str()?;
        Some((path, self.prefabs.get()?.as_ref().ok()?))
    }

    /// A number that it shares with the packed nuts that differ from it only in name and transform.
    #[inline]
    pub fn template(&self) -> Option<usize> {
        if let [(_, only)] = &self.pile[..] { only.template() } else { None }
    }

    /// How far the walk is through the outermost file, if the nut is in that.
    pub fn progress(&self) -> Option<f32> {
        (!self.is_from_prefab()).then(|| self.pile[self.own].1.progress())
    }

    /// The overrides that have turned out to name no nut.
    pub fn take_orphans(&mut self) -> Vec<Orphan<'a>> {
        std::mem::take(&mut self.orphans)
    }

    fn root_of(&self, scene: &'a Arc<Scene>) -> Result<SceneNut<'a>, AssetError> {
        let root = SceneNut::root(scene)?;
        self.shared.define(scene, root.node()).map(|()| root)
    }

    /// Piles up a nut. False if an override removes it.
    #[inline]
    fn place(&mut self, nut: SceneNut<'a>, level: u32) -> Result<bool, AssetError> {
        self.pile.push((level, nut));
        (self.own, self.name) = (0, nut.name());
        let mut overrides = Vec::new();
        if nut.given(NutKey::Prefab).or(nut.given(NutKey::Overrides)).is_some() {
            self.pile_prefabs(&mut overrides)?;
        }
        if level > 0 && !self.pile_overrides(level, &mut overrides)? {
            return Ok(false);
        }

        let mut lists = Vec::new();
        self.objects.clear();
        for (level, nut) in &self.pile {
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

    /// Lays the root of the nut's prefab under it, and that of the root's, and so on.
    fn pile_prefabs(&mut self, overrides: &mut Vec<Overrides<'a>>) -> Result<(), AssetError> {
        while let Some(&(level, nut)) = self.pile.last() {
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
            let root = self.root_of(prefabs.named_by(path)?)?;
            self.name = self.name.or(root.name());
            self.pile.push((level + 1, root));
        }
        Ok(())
    }

    /// Lays on what the files above say of the nut, each of which knows it by the name that it has
    /// in the one below. False if one removes it.
    fn pile_overrides(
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
            self.pile.insert(0, (overrides.level, nut));
            self.own += 1;
        }
        Ok(true)
    }
}
