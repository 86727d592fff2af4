//! The scene reader: turns each nut of a scene into the queued commands that will spawn it.

mod attached;
mod repair;
mod scripted;

use super::diagnostics::{Diagnostics, locate, read_clamped};
use super::header::{in_key, read_key, script_of, transform};
use super::references::{Hierarchy, Referrer};
use super::{Entries, Loader, ReadOptions, SavedLayers, SceneSource, Subtree, UnknownData};
use crate::base::{Error, ErrorKind, NutId, stand_in_errors, take_paths};
use crate::features::physics::{PhysicsNut, Velocities};
use crate::features::scripting::SCRIPT;
use crate::world::{
    BuiltinNut, Kind, NutHeader, PlainNut, Queue, Registry, Target, TypeInfo, World, WorldNut,
    command,
};
use repair::read_repaired;
use rustc_hash::FxHashMap;
use scurry_assets::json::{Node, Overlay};
use scurry_assets::{AssetError, Expansion, NutKey, Orphan, Shared, StandIns};
use scurry_jobs::Job;
use smol_str::SmolStr;
use std::borrow::Cow;
use std::sync::Arc;

/// The nuts that are read between two progress reports and checks for cancellation.
const NUTS_PER_POLL: u32 = 256;

pub(super) struct Reader<'a> {
    types: &'a Registry,
    read_options: ReadOptions,
    saved: Option<&'a SavedLayers<'a>>,
    shared: &'a Shared,
    stand_ins: &'a StandIns,
    subtree: Subtree,
    hierarchy: Hierarchy<'a>,
    diagnostics: Diagnostics,
    templates: FxHashMap<usize, Template>,
    /// For the current nut: its unknown data, and each component's type index and change index.
    unknown: UnknownData,
    components: Vec<(usize, u32)>,
}

/// The changes of a nut from a pack. Later nuts with the same template are copied from them.
struct Template {
    kind: u32,
    change: u32,
    components: Vec<(usize, u32)>,
}

impl<'a> Reader<'a> {
    pub fn new(
        loader: &'a Loader,
        source: SceneSource,
        saved: Option<&'a SavedLayers<'a>>,
        shared: &'a Shared,
        stand_ins: &'a StandIns,
    ) -> Self {
        let read_options = source.options;
        Self {
            types: &loader.types,
            read_options,
            saved,
            shared,
            stand_ins,
            subtree: Subtree::new(source, loader.background.clone()),
            hierarchy: Hierarchy::default(),
            diagnostics: Diagnostics::new(read_options),
            templates: FxHashMap::default(),
            unknown: UnknownData::default(),
            components: Vec::new(),
        }
    }

    pub fn read(mut self, nuts: &mut Expansion<'a>, job: Option<&Job>) -> Result<Subtree, Error> {
        loop {
            match nuts.advance() {
                Ok(true) => {}
                Ok(false) => break,
                // A saved game can do without a value, but not without a prefab's nuts.
                Err(cause) if self.saved.is_some() => return Err(locate(nuts, cause.into())),
                Err(cause) => {
                    self.fail(nuts, cause.into())?;
                    continue;
                }
            }
            self.lay_saved(nuts)?;
            let number = match self.copy_nut(nuts) {
                Some(copy) => self.hierarchy.push(nuts.parent(), copy, nuts.name().unwrap_or("")),
                None => self.read_nut(nuts)?,
            };
            if let Some(job) = job.filter(|_| number.is_multiple_of(NUTS_PER_POLL)) {
                nuts.progress().into_iter().for_each(|share| job.set_progress(share));
                if job.is_cancelled() {
                    break;
                }
            }
        }
        nuts.take_orphans().into_iter().for_each(|orphan| self.keep_orphan(orphan));
        self.subtree.first_link = self.subtree.queue.changes.len();
        let Diagnostics { mut all, limit, .. } = self.diagnostics;
        self.hierarchy.link(&mut self.subtree.queue, &mut all, limit);
        (self.subtree.diagnostics, self.subtree.spawns) = (all, self.hierarchy.spawns());
        Ok(self.subtree)
    }

    /// Adds what a saved game has of the current nut.
    #[inline]
    fn lay_saved(&mut self, nut: &mut Expansion<'a>) -> Result<(), Error> {
        let layers = self.saved.and_then(|saved| saved.of_nuts.get(&self.hierarchy.len()));
        let Some(&[over, under]) = layers else { return Ok(()) };
        let laid = over.map_or(Ok(()), |object| nut.lay_over(object));
        under.into_iter().for_each(|object| nut.lay_under(object));
        self.or_default(nut, laid.map_err(Error::from))
    }

    /// Ends the load with an error. In a check or in a saved game, it is only a diagnostic.
    #[cold]
    fn fail(&mut self, nut: &Expansion<'a>, error: Error) -> Result<(), Error> {
        if self.saved.is_some() {
            self.diagnostics.add(locate(nut, error).into_warning());
        } else if !self.read_options.is_check {
            return Err(locate(nut, error));
        } else if self.diagnostics.all.len() < self.diagnostics.limit {
            self.diagnostics.add(locate(nut, error));
        }
        Ok(())
    }

    /// The value that was read, or the default if its error has only been collected.
    #[inline]
    fn or_default<T: Default>(
        &mut self,
        nut: &Expansion<'a>,
        read: Result<T, Error>,
    ) -> Result<T, Error> {
        read.or_else(|error| self.fail(nut, error).map(|()| T::default()))
    }

    #[inline]
    fn parent(&self, nut: &Expansion<'a>) -> Target {
        nut.parent().map_or(Target::Nut(NutId::ROOT), |number| self.hierarchy.target(number))
    }

    /// Copies a packed nut from the first one with its template, and returns its change's index.
    #[inline]
    fn copy_nut(&mut self, nut: &Expansion<'a>) -> Option<u32> {
        let Template { kind, change, components } = self.templates.get(&nut.template()?)?;
        let of = &self.types.kinds[*kind as usize];
        let (header, parent) = (NutHeader::read(nut, *kind, self.types).ok()?, self.parent(nut));
        let queue = &mut self.subtree.queue;
        let made = (of.maker.copy)(*change, header, parent, queue)?;
        for &(kind, change) in components {
            (self.types.components[kind].maker.copy)(change, Target::Spawned(made), queue);
        }
        self.subtree.nuts += 1;
        Some(made)
    }

    /// Reads the current nut, and returns its number in the [`Hierarchy`].
    fn read_nut(&mut self, nut: &Expansion<'a>) -> Result<u32, Error> {
        let index = self.kind_of(nut)?;
        let kind = &self.types.kinds[index as usize];
        let change = self.queue_spawn(nut, index, kind)?;
        let number = self.hierarchy.push(nut.parent(), change, nut.name().unwrap_or(""));
        self.hierarchy.former_names.extend(nut.former_name().map(|name| (number, name)));
        let target = Target::Spawned(change);

        let is_known = self.unknown.type_name.is_none();
        self.unknown.properties = match is_known {
            true if self.types.language().is_some() => {
                let of_script = self.read_script(nut, kind, target)?;
                let keys = kind.other_keys.iter().copied().chain([SCRIPT]);
                let keys: Vec<&str> = keys.chain(of_script.iter().map(Cow::as_ref)).collect();
                self.check(nut, nut.overlay(), (Some(&kind.info), &keys))
            }
            true => self.check(nut, nut.overlay(), (Some(&kind.info), &kind.other_keys)),
            false => {
                let is_used = |key: &&str| *key != NutKey::State.text();
                let read = kind.info.properties().iter().filter(|it| it.group.is_none());
                let used = read.map(|it| it.name.as_str()).chain(kind.other_keys.iter().copied());
                self.check(nut, nut.overlay(), (None, &used.filter(is_used).collect::<Vec<&str>>()))
            }
        };
        if kind.info.is::<PhysicsNut>() {
            self.check_shape(nut, nut.overlay(), &kind.info)?;
        }
        if !kind.extra.is_empty() {
            self.read_extra(nut, kind, target)?;
        }
        self.components.clear();
        if is_known && kind.spatial {
            self.read_optional_components(nut, kind, target)?;
        }
        if nut.get(NutKey::Components).is_some() {
            self.read_components(nut, kind, target)?;
        }
        if nut.get(NutKey::Extensions).is_some() {
            self.read_extensions(nut, target)?;
        }
        if is_known && nut.get(NutKey::State).is_some() {
            let motion: Velocities = self.or_default(nut, read_key(nut, NutKey::State))?;
            self.subtree.queue.change(NutId::ROOT, target, motion);
        }
        self.finish_nut(nut, number, Template { kind: index, change, components: Vec::new() });
        Ok(number)
    }

    /// Collects a nut's asset errors, unknown data and paths, and keeps it as a template if it can.
    fn finish_nut(&mut self, nut: &Expansion<'a>, number: u32, mut template: Template) {
        for error in stand_in_errors(self.stand_ins, nut.overlay().objects()) {
            self.diagnostics.add(locate(nut, error));
        }
        self.unknown.prefab =
            nut.prefab().map(|(path, prefabs)| (path.into(), Arc::clone(prefabs)));
        let queue = &mut self.subtree.queue;
        if !self.unknown.is_empty() {
            let unknown = std::mem::take(&mut self.unknown);
            queue.change(NutId::ROOT, Target::Spawned(template.change), unknown);
        }
        let paths = take_paths();
        if !paths.is_empty() {
            let objects = nut.overlay().objects().into();
            self.hierarchy.referrers.push(Referrer { number, paths, objects });
        } else if let Some(key) = nut.template() {
            // Any further JSON object may be an inline resource, which copies must not share.
            let is_listed =
                |(index, _): &&(usize, u32)| !self.types.optional_components.contains(index);
            let listed = self.components.iter().filter(is_listed).count();
            let objects = 1 + nut.all(NutKey::Components).count() + listed;
            let changes = queue.changes.len() - template.change as usize;
            if changes == 1 + self.components.len() && nut.overlay().top().object_count() == objects
            {
                template.components.clone_from(&self.components);
                self.templates.insert(key, template);
            }
        }
    }

    /// The index of the nut's type, or of the built-in placeholder for an unknown type.
    fn kind_of(&mut self, nut: &Expansion<'a>) -> Result<u32, Error> {
        let value = nut.get(NutKey::Type).unwrap_or(nut.overlay().top());
        let name = value.as_str();
        match name.map_or(Err(Error::of(ErrorKind::NoType)), |name| self.types.named(name)) {
            Ok(index) => return Ok(index),
            Err(error) if name.is_some() => self.unknown(nut, value, error)?,
            Err(error) => self.fail(nut, error.at(value))?,
        }
        self.unknown.type_name = Some(name.unwrap_or_default().into());
        let spatial = self.types.named(WorldNut::NAME)?;
        let has_transform = transform(nut, &self.types.kinds[spatial as usize], self.types).is_ok();
        if has_transform { Ok(spatial) } else { self.types.named(PlainNut::NAME) }
    }

    /// Reports a type, a component or an extension that is not registered.
    fn unknown(&mut self, nut: &Expansion<'a>, value: Node<'a>, error: Error) -> Result<(), Error> {
        if !self.read_options.is_lenient && self.saved.is_none() {
            return self.fail(nut, error.at(value));
        }
        self.diagnostics.add_once(nut, value, || Error::new(ErrorKind::UnknownKept, &[&error]));
        Ok(())
    }

    /// Queues the command that spawns the nut, and returns that change's index.
    fn queue_spawn(&mut self, nut: &Expansion<'a>, index: u32, kind: &Kind) -> Result<u32, Error> {
        let parent = self.parent(nut);
        let no_op = |queue: &mut Queue| queue.change(NutId::ROOT, parent, command(|_, _| {}));
        if self.read_options.is_game && nut.parent().is_none() {
            return Ok(no_op(&mut self.subtree.queue));
        } else if self.subtree.nuts == 0 {
            self.subtree.root_kind = index;
        }
        self.subtree.nuts += 1;
        let limits = self.diagnostics.clamp(nut, nut.overlay(), (&kind.info, &kind.other_keys));
        let given = kind.yielding_keys.iter().filter(|key| nut.overlay().get(key).is_some());
        let has_yielded =
            |key: &&String| kind.has_yielded(key, script_of(nut, self.types).as_deref());
        let yielded = Vec::from_iter(given.filter(has_yielded).map(String::as_str));
        let read = |object: Overlay<'_, '_>, header, queue: &mut Queue| {
            (kind.maker.read)(object, &yielded, header, parent, queue)
        };
        let made = |header| {
            let queue = &mut self.subtree.queue;
            Ok(read_clamped(nut.overlay(), limits.as_ref(), |object| read(object, header, queue))?)
        };
        match NutHeader::read(nut, index, self.types).and_then(made) {
            Ok(change) => return Ok(change),
            Err(error) => self.fail(nut, error)?,
        }
        if self.saved.is_some() {
            let name = nut.name().unwrap_or_default().into();
            let header = || {
                let plain = || NutHeader {
                    kind: index,
                    name: SmolStr::clone(&name),
                    ..NutHeader::default()
                };
                NutHeader::read(nut, index, self.types).unwrap_or_else(|_| plain())
            };
            let read = |object: Overlay<'_, '_>, queue: &mut Queue| read(object, header(), queue);
            let repaired =
                read_repaired(nut, nut.overlay(), &kind.info, &mut self.subtree.queue, read);
            return Ok(repaired.unwrap_or_else(|| no_op(&mut self.subtree.queue)));
        }
        NutHeader::errors(nut, kind.spatial).into_iter().try_for_each(|it| self.fail(nut, it))?;
        self.find_other_errors(nut, nut.overlay(), |one, queue| {
            read(one, NutHeader::default(), queue)
        })?;
        Ok(no_op(&mut self.subtree.queue))
    }

    /// Reads each property separately, to find the errors after an object's first.
    fn find_other_errors(
        &mut self,
        nut: &Expansion<'a>,
        object: Overlay<'_, 'a>,
        read: impl Fn(Overlay<'_, 'a>, &mut Queue) -> Result<u32, AssetError>,
    ) -> Result<(), Error> {
        let mut spare = Queue::default();
        for (_, alone) in object.each_alone() {
            let error = read(alone, &mut spare).err();
            if let Some(cause) = error.filter(AssetError::is_of_property) {
                self.fail(nut, cause.into())?;
            }
        }
        Ok(())
    }

    /// See [`Diagnostics::check`]. Returns the unknown properties.
    fn check(
        &mut self,
        nut: &Expansion<'a>,
        object: Overlay<'_, 'a>,
        known: (Option<&TypeInfo>, &[&str]),
    ) -> Entries {
        let mut unknown = Entries::new();
        self.diagnostics.check(nut, object, known, |key, value| {
            unknown.push(unknown_entry(key, value, self.shared, &mut self.unknown));
        });
        unknown
    }

    fn check_shape(
        &mut self,
        nut: &Expansion<'a>,
        body: Overlay<'_, 'a>,
        info: &TypeInfo,
    ) -> Result<(), Error> {
        let error = || Error::new(ErrorKind::NoShape, &[&info.name()]);
        match body.get("collisionShape") {
            None if self.read_options.is_lenient => {
                self.diagnostics.add_once(nut, body.top(), error)
            }
            None => self.fail(nut, error().at(body.top()))?,
            Some(_) => {}
        }
        Ok(())
    }

    fn read_extra(
        &mut self,
        nut: &Expansion<'a>,
        kind: &Kind,
        target: Target,
    ) -> Result<(), Error> {
        let mut extra = kind.extra.clone();
        for (name, value) in &mut extra {
            if let Some((given, property)) =
                nut.overlay().get(name).zip(kind.info.exact_property(name))
            {
                let read =
                    self.or_default(nut, property.read(given).map(Some).map_err(in_key(name)))?;
                *value = read.unwrap_or_else(|| value.take());
            }
        }
        let insert =
            |world: &mut World, id: NutId| world.snapshot.components.extra.insert(id.slot, extra);
        self.subtree.queue.change(NutId::ROOT, target, command(insert));
        Ok(())
    }

    fn keep_orphan(&mut self, Orphan { owner, is_outermost, path, value, nearest }: Orphan<'a>) {
        if self.diagnostics.all.len() < self.diagnostics.limit {
            let hint = nearest.map(|step| format!(" ({step:?}?)")).unwrap_or_default();
            let problem = Error::new(ErrorKind::NoSuchOverride, &[&path, &hint]).at(value);
            self.diagnostics.add(problem.of_nut(self.hierarchy.path(owner)));
        }
        if is_outermost {
            let mut unknown = UnknownData::default();
            unknown.overrides = vec![unknown_entry(path, value, self.shared, &mut unknown)];
            self.subtree.queue.change(NutId::ROOT, self.hierarchy.target(owner), unknown);
        }
    }
}

/// Turns an unknown value into an entry, and adds the shared resources it names to `unknown`.
fn unknown_entry(
    key: &str,
    value: Node<'_>,
    shared: &Shared,
    unknown: &mut UnknownData,
) -> (String, String) {
    unknown.shared.extend(shared.needed_by(value));
    (key.into(), value.to_text())
}
