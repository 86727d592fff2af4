//! Reads a saved game, with the scenes that it is laid over as they are now. No world changes.

use super::edits::LoadedEdits;
use super::format::{
    CHANGES, FLAGS, GAME, NUTS, Origin, SWITCH, SavedInstance, SavedScene, SavedSwitch, SavedWorld,
    WORLDS,
};
use super::nested::NestedWorld;
use super::outline::{Matching, Outline};
use super::{SaveInfo, checksum};
use crate::base::{BLOCK, Error, ErrorKind, Flag, NutId};
use crate::features::scenes::{
    ReadOptions, SavedLayers, SceneSource, Subtree, TEXT_FILE, scene_of,
};
use crate::features::streaming::{Cursor, Promise, with_promises};
use crate::world::{SavedJob, Services, World};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry_assets::json::{Document, Node};
use scurry_assets::{ErrorKind as Cause, FileKind, SCENE_VERSION, Scene, Shared, check_version};
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// A saved game that has been read and checked.
pub(crate) struct LoadedGame {
    pub name: String,
    /// The state to play. A game of 0.1 names none.
    pub state: Option<String>,
    pub switch: SavedSwitch,
    pub worlds: Vec<LoadedWorld>,
    /// A game of 0.1 leaves the resources as they are.
    pub edits: Option<LoadedEdits>,
}

pub(crate) struct LoadedWorld(pub(super) Layout);

pub(super) enum Layout {
    Nested(Box<NestedWorld>),
    Flat(Box<FlatWorld>),
}

pub(super) struct FlatWorld {
    pub saved: SavedWorld,
    /// Of each slot.
    pub generations: Vec<u32>,
    /// The nuts of the tree, parents before their children.
    pub nuts: Vec<SavedNut>,
    /// The world's own nuts, and then each instance of a scene.
    pub parts: Vec<Part>,
    pub loads: Vec<(SavedJob, Promise)>,
    pub warnings: Vec<Error>,
}

#[derive(Clone, Copy)]
pub(super) struct SavedNut {
    pub id: NutId,
    pub parent: NutId,
    pub row: u32,
    flags: u32,
}

pub(super) struct Part {
    pub subtree: Subtree,
    /// For each nut of the subtree: the id that it had in the saved game, unless it is new.
    pub ids: Vec<Option<NutId>>,
    /// Of an instance: the scene as it is now, and each nut's parent in the scene as it was.
    pub scene: Option<(Outline, Vec<Option<NutId>>)>,
    pub attaching: Option<Cursor>,
}

/// A saved scene, as it is now.
struct PatchedScene {
    source: SceneSource,
    outline: Outline,
    matching: Matching,
}

/// The saved changes to one nut of a scene.
#[derive(Clone, Copy)]
struct Change<'a> {
    name: &'a str,
    changed: Option<Node<'a>>,
    untouched: Option<Node<'a>>,
}

struct WorldReader<'a> {
    world: &'a World,
    game: &'a Arc<Scene>,
    shared: &'a Shared,
    /// By the index of the instance, and the number of the nut in the scene as it was.
    changes: FxHashMap<(usize, u32), Change<'a>>,
    present: FxHashSet<NutId>,
    warnings: Vec<Error>,
}

impl SavedNut {
    pub fn has(self, flag: Flag) -> bool {
        FLAGS.iter().position(|&it| it == flag).is_some_and(|bit| self.flags >> bit & 1 == 1)
    }
}

impl LoadedWorld {
    pub fn state(&self) -> Option<&str> {
        if let Layout::Flat(flat) = &self.0 { Some(&flat.saved.state) } else { None }
    }
}

impl LoadedGame {
    pub fn read(world: &World, name: &str) -> Result<Self, Error> {
        let game = Arc::new(Scene::from(world.saves().read(name)?));
        let document = game.document().expect("a saved game is never packed");
        let read = check_whole(document)
            .and_then(|()| Self::read_root(world, name, &game, document.root()));
        read.map_err(|error| {
            if error.file().is_none() { error.in_file(document.file(), None) } else { error }
        })
    }

    fn read_root(
        world: &World,
        name: &str,
        game: &Arc<Scene>,
        root: Node<'_>,
    ) -> Result<Self, Error> {
        let name = name.into();
        if root.get(WORLDS).is_none() {
            let nested = Layout::Nested(NestedWorld::read(world, game, root)?.into());
            let worlds = vec![LoadedWorld(nested)];
            return Ok(Self { name, state: None, switch: None, worlds, edits: None });
        }
        let list = |key| root.get(key).and_then(Node::items).ok_or_else(|| damaged(key));
        let SaveInfo { state, .. } = strictly(root.get(GAME).ok_or_else(|| damaged(GAME))?)?;
        let shared = &Shared::of(game)?;
        let mut worlds = Vec::new();
        for (saved, (nuts, changes)) in list(WORLDS)?.zip(list(NUTS)?.zip(list(CHANGES)?)) {
            let (present, warnings) = Default::default();
            let reader = WorldReader {
                world,
                game,
                shared,
                changes: read_changes(changes)?,
                present,
                warnings,
            };
            worlds.push(LoadedWorld(Layout::Flat(reader.read(strictly(saved)?, nuts)?.into())));
        }
        if !worlds.iter().any(|world| world.state() == Some(&state)) {
            return Err(damaged(WORLDS));
        }
        let switch = root.get(SWITCH).map(strictly).transpose()?;
        let edits = Some(LoadedEdits::read(&world.services.assets, root, shared)?);
        Ok(Self { name, state: Some(state), switch, worlds, edits })
    }
}

impl<'a> WorldReader<'a> {
    fn read(mut self, saved: SavedWorld, own_nuts: Node<'a>) -> Result<FlatWorld, Error> {
        let (generations, nuts) = read_tree(&saved, self.world.services.options.max_nuts)?;
        self.present = nuts.iter().map(|nut| nut.id).collect();
        let loader = self.world.loader();
        let start =
            |job: &SavedJob| (job.clone(), Promise::of_scene(loader, &job.name, job.priority));
        let loads = Vec::from_iter(saved.loads.iter().map(start));
        let parts = with_promises(&loads, || self.read_parts(&saved, own_nuts))?;
        let added = parts.iter().flat_map(|part| &part.ids).filter(|id| id.is_none()).count();
        let (count, max) = (nuts.len() + added, self.world.services.options.max_nuts);
        if count > max {
            return Err(Error::new(ErrorKind::SceneTooLarge, &[&count, &max]));
        }
        Ok(FlatWorld { saved, generations, nuts, parts, loads, warnings: self.warnings })
    }

    fn read_parts(&mut self, saved: &SavedWorld, own_nuts: Node<'a>) -> Result<Vec<Part>, Error> {
        let mut source = self.world.loader().source(Arc::clone(self.game), None);
        source.options = ReadOptions { is_lenient: true, is_game: true, ..ReadOptions::default() };
        let subtree = self.read_subtree(source, Some(own_nuts), FxHashMap::default())?;
        let ids = [NutId::ROOT].into_iter().chain(saved.own_nuts.numbers().map(NutId::from));
        let ids = Vec::from_iter(ids.take(subtree.spawns.len() + 1).map(Some));
        if ids.len() != subtree.spawns.len() {
            return Err(damaged(NUTS));
        }
        let mut parts = vec![Part { subtree, ids, scene: None, attaching: None }];
        let scenes = saved.scenes.iter().map(|scene| self.find_scene(scene, saved));
        let scenes = scenes.collect::<Result<Vec<_>, _>>().map_err(lost)?;
        for (index, instance) in saved.instances.iter().enumerate() {
            let scene = scenes.get(instance.scene).ok_or_else(|| damaged("instances"))?;
            let part = self.read_instance(index, instance, &saved.scenes[instance.scene], scene);
            parts.push(part.map_err(lost)?);
        }
        Ok(parts)
    }

    fn read_instance(
        &mut self,
        index: usize,
        instance: &SavedInstance,
        saved: &SavedScene,
        PatchedScene { source, outline, matching }: &PatchedScene,
    ) -> Result<Part, Error> {
        let old_ids =
            Vec::from_iter(instance.ids.numbers().take(saved.outline.len()).map(NutId::from));
        let id_of = |old: u32| old_ids.get(old as usize).copied();
        let change = |old| self.changes.get(&(index, old)).copied();
        let layers = (0..).zip(&matching.old_of_new).filter_map(|(new, old)| {
            change((*old)?).map(|change| (new, [change.changed, change.untouched]))
        });
        let subtree = self.read_subtree(source.clone(), None, layers.collect())?;
        let mut attaching = instance.attaching;
        let mut ids = Vec::from_iter(matching.old_of_new.iter().map(|old| id_of((*old)?)));
        if let Some(Cursor { next: next @ Some(_), .. }) = &mut attaching {
            let made = next.map(|next| subtree.spawns.partition_point(|&it| (it as usize) < next));
            match *outline == saved.outline && made == Some(old_ids.len()) {
                true => ids.truncate(old_ids.len()),
                // Its place in the old scene means nothing in the new, so the rest is made at once.
                false => *next = None,
            }
        }
        let parents = matching.old_of_new.iter().map(|old| id_of(saved.outline.parent((*old)?)?));
        let scene = Some((outline.clone(), parents.collect()));
        if *outline != saved.outline {
            self.warn_of_patch(index, &old_ids, saved, matching);
        }
        Ok(Part { subtree, ids, scene, attaching })
    }

    /// Names each nut that play has changed, and that the patched scene has not, or not for sure.
    fn warn_of_patch(
        &mut self,
        index: usize,
        ids: &[NutId],
        saved: &SavedScene,
        matching: &Matching,
    ) {
        let matched = FxHashSet::from_iter(matching.old_of_new.iter().flatten());
        let doubtful = FxHashSet::from_iter(&matching.doubtful);
        for (old, id) in (0..).zip(ids) {
            let change = self.changes.get(&(index, old));
            let Some(&Change { name, .. }) =
                change.filter(|it| it.changed.is_some() || !self.present.contains(id))
            else {
                continue;
            };
            let problem = match (matched.contains(&old), doubtful.contains(&old)) {
                (true, true) => "is taken to be the one in its place among those of its name",
                (false, true) => "is left out, since the scene now has no one nut that it could be",
                (false, false) if self.present.contains(id) => {
                    "is left out, since the scene no longer has it"
                }
                _ => continue,
            };
            self.warn(
                &saved.origin,
                format!("the saved state of \"{name}\", its nut number {}, {problem}", old + 1),
            );
        }
    }

    fn read_subtree(
        &self,
        source: SceneSource,
        start: Option<Node<'a>>,
        of_nuts: FxHashMap<u32, [Option<Node<'a>>; 2]>,
    ) -> Result<Subtree, Error> {
        let saved = SavedLayers { game: self.game, shared: self.shared, start, of_nuts };
        self.world.loader().read_source(source, Some(&saved), None)
    }

    /// A saved scene as it is now.
    fn find_scene(&mut self, saved: &SavedScene, of: &SavedWorld) -> Result<PatchedScene, Error> {
        let (loader, assets) = (self.world.loader(), &self.world.services.assets);
        let mut source = match &saved.origin {
            Origin::File(path) => match assets.load::<Scene>(path) {
                Err(cause) if cause.kind == Cause::Missing => {
                    self.find_renamed(saved, of).ok_or(cause)?
                }
                loaded => loaded.map(|scene| loader.source(scene.get(), scene.path()))?,
            },
            Origin::Text(text) | Origin::ScriptText(text) => {
                loader.source(scene_of(TEXT_FILE, text.as_bytes())?, None)
            }
        };
        source.options.is_from_script = matches!(saved.origin, Origin::ScriptText(_));
        let outline = Outline::of(&source, assets);
        Ok(PatchedScene { matching: saved.outline.match_with(&outline), outline, source })
    }

    /// The file that a scene has become, if there is no doubt which it is.
    fn find_renamed(&mut self, saved: &SavedScene, of: &SavedWorld) -> Option<SceneSource> {
        let Services { assets, options, .. } = &self.world.services;
        let of_file = |path: &str| {
            let scene = assets.load::<Scene>(path).ok()?;
            Some(self.world.loader().source(scene.get(), scene.path()))
        };
        let is_saved_game = |it: &SceneSource| {
            it.scene.document().is_some_and(|file| file.root().get(GAME).is_some())
        };
        let files = assets.available_files().unwrap_or_default();
        let others = files.iter().filter(|path| FileKind::of(path) == FileKind::Scene);
        let others = others.filter_map(|path| of_file(path)).filter(|it| !is_saved_game(it));
        let mut alike = Vec::new();
        for other in others {
            let outline = Outline::of(&other, assets);
            if outline == saved.outline {
                return Some(other);
            }
            // A file that the saved game knows by its own name is not this one under a new name.
            let origin = other.path.clone().map(Origin::File);
            if of.scenes.iter().all(|it| Some(&it.origin) != origin.as_ref()) {
                alike.extend(saved.outline.likeness(&outline).map(|likeness| (likeness, other)));
            }
        }
        if let Some(first) = options.scene_of(&of.state).filter(|_| saved.is_first) {
            return of_file(first);
        }
        let best = alike.iter().map(|(likeness, _)| *likeness).max()?;
        alike.retain(|(likeness, _)| *likeness == best);
        let [(_, renamed)] = <[_; 1]>::try_from(alike).ok()?;
        let text = format!("it is gone, and is taken to be {} now", renamed.path.as_ref()?);
        self.warn(&saved.origin, text);
        Some(renamed)
    }

    fn warn(&mut self, origin: &Origin, text: String) {
        let file = if let Origin::File(path) = origin { path } else { TEXT_FILE };
        self.warnings.push(Error::new(ErrorKind::NotLoaded, &[&text]).in_file(file, None));
    }
}

/// Refuses a file that is not as it was written, or is of a newer format.
fn check_whole(file: &Document) -> Result<(), Error> {
    let refuse = |cause: &str| Err(Error::new(ErrorKind::DamagedSave, &[&cause]));
    let matches = checksum::verify(file.text());
    if matches == Some(false) {
        return refuse("it does not match its checksum");
    }
    check_version(file.root(), SCENE_VERSION)?;
    // Only a saved game of 0.1 has none.
    if matches.is_none() && file.root().get(WORLDS).is_some() {
        return refuse("it does not end with its checksum");
    }
    Ok(())
}

fn read_changes(list: Node<'_>) -> Result<FxHashMap<(usize, u32), Change<'_>>, Error> {
    let mut changes = FxHashMap::default();
    for entry in list.items().ok_or_else(|| damaged(CHANGES))? {
        let key = entry.get("nut").ok_or_else(|| damaged(CHANGES))?.read()?;
        let object = |key| entry.get(key).filter(|it| it.entries().is_some());
        let name = entry.get("name").and_then(Node::as_str).unwrap_or_default();
        changes.insert(
            key,
            Change { name, changed: object("changed"), untouched: object("untouched") },
        );
    }
    Ok(changes)
}

/// Each slot's generation and the nuts of the tree, once it is sure that no two have one slot.
fn read_tree(saved: &SavedWorld, max_nuts: usize) -> Result<(Vec<u32>, Vec<SavedNut>), Error> {
    const MAX_SLOTS: u64 = 1 << 26;
    let tree = &saved.tree;
    if tree.generations.count() > MAX_SLOTS {
        return Err(damaged("tree"));
    }
    // Destroyed nuts keep their slots for a while, so there can be more slots than nuts.
    let max_slots = max_nuts.saturating_mul(32).saturating_add(BLOCK);
    let generations = Vec::from_iter(tree.generations.numbers().take(max_slots));
    let mut is_taken = vec![false; generations.len()];
    let mut claim = |id: NutId, row: u64| {
        let slot = is_taken.get_mut(id.slot as usize).filter(|_| id.slot != NutId::ROOT.slot);
        let is_free = slot.is_some_and(|is_taken| !std::mem::replace(is_taken, true));
        // A slot's generation is odd while it holds a nut.
        let is_sound = is_free && id.generation % 2 == 1 && row <= generations.len() as u64;
        is_sound.then_some(()).ok_or_else(|| damaged("tree"))
    };
    tree.graveyard.iter().try_for_each(|(id, _, row)| claim(*id, (*row).into()))?;
    let (mut nuts, mut ancestors) = (Vec::new(), vec![NutId::ROOT]);
    let columns = tree.depths.numbers().zip(tree.rows.numbers()).zip(tree.flags.numbers());
    for (id, ((depth, row), flags)) in tree.ids.numbers().map(NutId::from).zip(columns) {
        claim(id, row)?;
        ancestors.truncate(depth.max(1) as usize);
        nuts.push(SavedNut { id, parent: ancestors[ancestors.len() - 1], row: row as u32, flags });
        ancestors.push(id);
    }
    Ok((generations, nuts))
}

/// Reads a part that no person writes, with none of the leniency of a project's files.
fn strictly<T: DeserializeOwned>(node: Node<'_>) -> Result<T, Error> {
    serde_json::from_str(&node.to_text()).map_err(|cause| node.error(cause.to_string()).into())
}

pub(super) fn damaged(key: &str) -> Error {
    Error::new(ErrorKind::DamagedSave, &[&format_args!("its \"{key}\" cannot be read")])
}

/// Without a scene's nuts the game would be another, and its next save would make that final.
fn lost(cause: Error) -> Error {
    Error::new(ErrorKind::SceneOfSaveLost, &[&cause])
}
