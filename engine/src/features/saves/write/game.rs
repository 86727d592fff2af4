//! Writes a saved game from checkpoints, on any thread.
//!
//! Each checkpoint's nuts are restored into a spare world, in which no code of the game's runs.

use super::changes::NutWriter;
use super::printer::quoted;
use super::resources::Resources;
use super::{Purpose, limit_size};
use crate::base::{CowBox, Error, ErrorKind, NutId, Options, Runs};
use crate::features::saves::format::{
    CHANGES, EDITS, FLAGS, GAME, NUTS, Origin, SWITCH, SavedExtension, SavedInstance, SavedScene,
    SavedSwitch, SavedTree, SavedWorld, WORLDS,
};
use crate::features::saves::outline::{Outline, walk};
use crate::features::saves::{SaveInfo, SavedGames, checksum};
use crate::features::scenes::{Loader, SceneInstance, SceneSource, Scenes};
use crate::features::scripting::Scripting;
use crate::features::streaming::{Cursor, Streaming, noting_promises};
use crate::world::{Scope, Services, Settings, Stored, World, WorldCheckpoint};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry_assets::{Revision, SCENE_VERSION, Scene};
use scurry_jobs::JobPool;
use serde::Serialize;
use std::sync::Arc;

/// All that it takes to write a saved game while the game goes on.
pub(crate) struct GameToSave {
    worlds: Vec<Arc<WorldCheckpoint>>,
    /// The state that loading it plays.
    pub state: String,
    switch: SavedSwitch,
    /// The number of nuts in the world that is being played, as a measure of the work.
    pub size: usize,
    resources: Revision,
    options: Options,
    settings: Settings,
    jobs: Arc<JobPool>,
    loader: Loader,
}

/// One world's part of the file.
struct WrittenWorld {
    saved: SavedWorld,
    nuts: String,
    changes: Vec<String>,
}

/// A scene as it was loaded, in the world of defaults.
struct Original {
    /// Its index among the saved scenes.
    scene: usize,
    nuts: CowBox<Vec<NutId>>,
    numbers: FxHashMap<NutId, usize>,
    names: Vec<String>,
}

struct WorldWriter<'a> {
    world: &'a World,
    nuts: NutWriter<'a>,
    written: WrittenWorld,
    /// `None` for a scene that cannot be read again, whose nuts are then written whole.
    originals: FxHashMap<*const Scene, Option<Arc<Original>>>,
    scenes: FxHashMap<SavedScene, usize>,
    /// The nuts that a scene accounts for.
    of_scenes: FxHashSet<NutId>,
}

impl GameToSave {
    pub fn new(
        world: &World,
        worlds: Vec<Arc<WorldCheckpoint>>,
        state: &str,
        switch: SavedSwitch,
    ) -> Self {
        let Services { options, settings, jobs, assets, .. } = &world.services;
        Self {
            size: worlds.iter().map(|world| world.nut_count()).sum(),
            worlds,
            state: state.into(),
            switch,
            resources: assets.revision(),
            options: options.clone(),
            settings: settings.clone(),
            jobs: Arc::clone(jobs),
            loader: world.loader().clone(),
        }
    }

    /// The text of the file. What it has to go without is added to `warnings`.
    pub fn write(self, info: &SaveInfo, warnings: &mut Vec<Error>) -> Result<String, Error> {
        scurry_profiling::zone!("save");
        self.resources.scope(|| {
            let mut resources = Resources::new(Purpose::Game);
            let worlds =
                self.worlds.iter().map(|world| self.write_world(world, &mut resources, warnings));
            let worlds = worlds.collect::<Result<Vec<_>, _>>()?;
            let nuts = list(worlds.iter().map(|world| world.nuts.clone()), 2);
            let changes =
                list(worlds.iter().map(|world| list(world.changes.iter().cloned(), 3)), 2);
            let edits = list(resources.edits(&self.loader.assets, warnings)?, 2);
            let body = resources.finish(format!(
                "{{\n  \"{NUTS}\": {nuts},\n  \"{CHANGES}\": {changes},\n  \"{EDITS}\": {edits}\n}}"
            ))?;
            let headers =
                worlds.iter().map(|world| json(&world.saved)).collect::<Result<Vec<_>, _>>()?;
            let switch =
                self.switch.iter().map(|it| Ok(format!("\n  \"{SWITCH}\": {},", json(it)?)));
            limit_size(checksum::append(format!(
                "{{\n  \"version\": {SCENE_VERSION},\n  \"{GAME}\": {},{}\n  \"{WORLDS}\": {},{}",
                json(info)?,
                switch.collect::<Result<String, Error>>()?,
                list(headers, 2),
                &body[1..],
            )))
        })
    }

    fn write_world(
        &self,
        checkpoint: &WorldCheckpoint,
        resources: &mut Resources,
        warnings: &mut Vec<Error>,
    ) -> Result<WrittenWorld, Error> {
        let world = self.spare_world(checkpoint)?;
        let in_flight = checkpoint.jobs.in_flight().map(|job| job.number);
        let (written, is_written) = noting_promises(in_flight, || {
            let saved = saved_state(&world, checkpoint, warnings)?;
            let mut writer = WorldWriter {
                world: &world,
                nuts: NutWriter::new(&world, resources),
                written: WrittenWorld { saved, nuts: String::new(), changes: Vec::new() },
                originals: FxHashMap::default(),
                scenes: FxHashMap::default(),
                of_scenes: FxHashSet::default(),
            };
            for (_, instance) in world.scenes().instances.iter() {
                writer.write_instance(instance, None)?;
            }
            for progress in &checkpoint.feature::<Streaming>().attachments {
                writer.write_instance(&progress.instance, Some(progress.cursor))?;
            }
            writer.finish()
        });
        // A destroyed nut's job lasts until the nut is freed, and nobody will miss it.
        let wanted = checkpoint.jobs.in_flight().filter(|job| world.tree.exists(job.owner));
        for job in wanted.filter(|job| !is_written[&job.number]) {
            let what = match job.is_load {
                true => format!(
                    "the load of {}. Keep its `Promise` in a field that serde sees",
                    job.name
                ),
                false => format!("the job \"{}\", which has yet to give its result", job.name),
            };
            warnings.push(Error::new(ErrorKind::NotSaved, &[&what]));
        }
        written
    }

    fn spare_world(&self, checkpoint: &WorldCheckpoint) -> Result<World, Error> {
        let mut services =
            Services::new(self.options.clone(), Arc::clone(&self.jobs), self.loader.assets.clone());
        services.settings = self.settings.clone();
        services.of_features.insert(self.loader.clone());
        let mut world = World::new(Arc::clone(&checkpoint.types), services, &checkpoint.state_name);
        world.restore_nuts(checkpoint)?;
        world.snapshot.features.insert(checkpoint.feature::<Scenes>().clone());
        world.snapshot.features.insert(checkpoint.feature::<Scripting>().frozen());
        Ok(world)
    }
}

/// All of a world but its nuts' properties and its scenes.
fn saved_state(
    world: &World,
    checkpoint: &WorldCheckpoint,
    warnings: &mut Vec<Error>,
) -> Result<SavedWorld, Error> {
    let (types, private, kept) = (&world.types, &world.private, checkpoint.feature::<SavedGames>());
    let mut features = kept.unknown_features.clone();
    for (feature, state) in types.features.iter().zip(&checkpoint.features) {
        let stored = state.as_ref().map(|state| (feature.save)(&**state)).transpose()?;
        let stored = stored.filter(|stored| *stored != Stored::Nothing);
        features.extend(stored.map(|stored| (feature.name.into(), stored.into_json())));
    }
    let mut extensions = Vec::new();
    let mut add = |index: usize, owner, stored: Stored, pending| {
        let name = types.extensions.all[index].info.name().into();
        extensions.push(SavedExtension { name, owner, value: stored.into_json(), pending });
    };
    for saved in checkpoint
        .extensions
        .iter()
        .filter(|it| types.extensions.all[it.index].scope >= Scope::Game)
    {
        for (owner, stored) in saved.stored(types.extensions.all[saved.index].info.name())? {
            add(saved.index, owner, stored, false);
        }
    }
    private
        .pending_extensions
        .iter()
        .for_each(|it| add(it.index, it.owner, it.stored.clone(), true));
    extensions.extend(kept.unknown_extensions.iter().cloned());
    Ok(SavedWorld {
        state: checkpoint.state_name.clone(),
        clock: world.time.progress(),
        sync_clock: world.sync_clock,
        seed: world.seed,
        mouse_locked: world.mouse_locked,
        tree: saved_tree(world),
        unready: private.lifecycle.unready.clone(),
        dying: private.lifecycle.dying.clone(),
        observers: world.save_observers(),
        messages: world.save_messages(warnings),
        storms: private.storms.clone(),
        unresolved_paths: private.unresolved_paths.clone(),
        jobs_started: checkpoint.jobs.started(),
        loads: checkpoint.jobs.in_flight().filter(|job| job.is_load).cloned().collect(),
        extensions,
        features,
        own_nuts: Runs::default(),
        scenes: Vec::new(),
        instances: Vec::new(),
    })
}

fn saved_tree(world: &World) -> SavedTree {
    let tree = &world.tree;
    let slots = || tree.subtree(NutId::ROOT.slot).skip(1);
    let flags = |slot| {
        FLAGS.iter().zip(0..).map(|(&flag, bit)| u32::from(tree.has(slot, flag)) << bit).sum()
    };
    let dead =
        |&slot: &u32| (tree.id(slot), world.kind(slot).info.name().into(), tree.place(slot).row);
    SavedTree {
        generations: tree.generations().into_iter().collect(),
        ids: slots().map(|slot| tree.id(slot)).collect(),
        depths: slots().map(|slot| tree.depth(slot)).collect(),
        rows: slots().map(|slot| tree.place(slot).row).collect(),
        flags: slots().map(flags).collect(),
        graveyard: world.private.lifecycle.graveyard.iter().map(dead).collect(),
    }
}

impl WorldWriter<'_> {
    fn write_instance(
        &mut self,
        SceneInstance { source, nuts }: &SceneInstance,
        attaching: Option<Cursor>,
    ) -> Result<(), Error> {
        let tree = &self.world.tree;
        if !nuts.first().is_some_and(|&root| tree.exists(root)) {
            return Ok(());
        }
        let Some(original) = self.original(source) else { return Ok(()) };
        // Hot reload may have changed a prefab between two instances of one scene.
        if attaching.is_none() && original.nuts.len() != nuts.len() {
            return Ok(());
        }
        let SavedWorld { instances, .. } = &mut self.written.saved;
        let index = instances.len();
        instances.push(SavedInstance {
            scene: original.scene,
            ids: nuts.iter().copied().collect(),
            attaching,
        });
        // Nothing can have changed the nuts below the root of an attachment.
        if attaching.is_some() {
            self.of_scenes.extend(&nuts[1..]);
            return Ok(());
        }
        let live_id = |id| original.numbers.get(&id).map(|&number| nuts[number]);
        for (number, &id) in nuts.iter().enumerate() {
            let [changed, untouched] = match tree.exists(id) {
                true => self.nuts.changes(id.slot, original.nuts[number].slot, &live_id)?,
                false => Default::default(),
            };
            let parts = [("changed", changed), ("untouched", untouched)].into_iter();
            let parts: String =
                parts.filter_map(|(key, text)| Some(format!(", \"{key}\": {}", text?))).collect();
            // A nut that is gone is listed too, so that a warning can name it.
            if !parts.is_empty() || !tree.exists(id) {
                let name = quoted(&original.names[number]);
                self.written
                    .changes
                    .push(format!("{{\"nut\": [{index}, {number}], \"name\": {name}{parts}}}"));
            }
        }
        self.of_scenes.extend(nuts.iter());
        Ok(())
    }

    fn original(&mut self, source: &SceneSource) -> Option<Arc<Original>> {
        let key = Arc::as_ptr(&source.scene);
        if !self.originals.contains_key(&key) {
            let original = self.load_original(source).map(Arc::new);
            self.originals.insert(key, original);
        }
        self.originals[&key].clone()
    }

    fn load_original(&mut self, source: &SceneSource) -> Option<Original> {
        let Services { assets, options, .. } = &self.world.services;
        let text = || source.scene.document().map(|document| document.text().to_owned());
        let origin = match &source.path {
            Some(path) => Origin::File(path.clone()),
            None if source.options.is_from_script => Origin::ScriptText(text()?),
            None => Origin::Text(text()?),
        };
        let nuts = if source.has_files() {
            self.nuts.defaults.instance(source)?
        } else {
            CowBox::default()
        };
        let first = options.scene_of(self.world.state()).map(|path| assets.true_path(path));
        let is_first = first.is_some() && first == source.path;
        let (saved, count) = (
            SavedScene { origin, is_first, outline: Outline::of(source, assets) },
            self.scenes.len(),
        );
        let scene = *self.scenes.entry(saved).or_insert_with_key(|saved| {
            self.written.saved.scenes.push(saved.clone());
            count
        });
        let mut names = Vec::new();
        walk(source, assets, |nut| names.push(nut.name().unwrap_or_default().into()));
        Some(Original { scene, numbers: nuts.iter().copied().zip(0..).collect(), nuts, names })
    }

    /// Writes the root, and the nuts that no scene accounts for.
    fn finish(mut self) -> Result<WrittenWorld, Error> {
        let tree = &self.world.tree;
        let linked = tree.subtree(NutId::ROOT.slot).skip(1).map(|slot| tree.id(slot));
        let own = linked
            .filter(|id| !self.of_scenes.contains(id))
            .chain(self.written.saved.dying.clone());
        let own = Vec::from_iter(own);
        let children =
            own.iter().map(|id| self.nuts.whole(id.slot)).collect::<Result<Vec<_>, _>>()?;
        let mut root = self.nuts.whole(NutId::ROOT.slot)?;
        root.pop();
        self.written.nuts = format!("{root}, \"children\": {}}}", list(children, 3));
        self.written.saved.own_nuts = own.into_iter().collect();
        Ok(self.written)
    }
}

/// A JSON list with each item on a line of its own, at this depth.
fn list(items: impl IntoIterator<Item = String>, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let items = Vec::from_iter(items.into_iter().map(|item| format!("\n{indent}{item}")));
    format!("[{}\n{}]", items.join(","), &indent[2..])
}

fn json(value: &impl Serialize) -> Result<String, Error> {
    serde_json::to_string(value).map_err(|cause| Error::new(ErrorKind::Unwritable, &[&cause]))
}
