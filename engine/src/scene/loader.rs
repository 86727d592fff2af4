//! Reads a parsed .nut file into a [`Subtree`]. It needs no world, so any thread can do it.

use super::Subtree;
use super::extensions::read_extensions;
use super::subtree::Header;
use crate::error::{Error, ErrorKind, suggestion};
use crate::id::NutId;
use crate::queue::{Target, deed};
use crate::resources::stand_in_errors;
use crate::state::Fields;
use crate::transform::{Transform, from_euler_angles};
use crate::types::{ComponentKind, Kind, PhysicsNut, Property, Registry, TypeInfo};
use crate::world::World;
use glam::Vec3;
use scurry_assets::json::{Document, Node, same_name};
use scurry_assets::{AssetError, Assets, Handle, Scene, StandIns, document};
use scurry_jobs::{Background, Job};
use serde::de::DeserializeOwned;
use std::any::TypeId;
use std::sync::Arc;

/// Past this many, a file's flaws are all alike, and finding their lines only slows the load.
const MOST_FLAWS: usize = 100;

/// The nuts between two looks at whether the load is still wanted.
const NUTS_PER_LOOK: usize = 256;

#[derive(Clone)]
pub(crate) struct Loader {
    pub types: Arc<Registry>,
    pub assets: Assets,
    pub background: Background,
}

struct Reader<'a> {
    types: &'a Registry,
    subtree: Subtree,
    stand_ins: &'a StandIns,
    /// The names of the nut being read and of its ancestors, outermost first.
    path: Vec<&'a str>,
}

impl Loader {
    /// With a `job`, it tells that job its progress, and gives up when the job is cancelled.
    pub fn instantiate(&self, path: &str, job: Option<&Job>) -> Result<Subtree, Error> {
        scurry_profiling::zone!("instantiate");
        let scene: Handle<Scene> = self.assets.load(path)?;
        self.read(document(&scene.get()), job)
    }

    pub fn read(&self, file: &Document, job: Option<&Job>) -> Result<Subtree, Error> {
        let subtree: Subtree = Subtree::new(self.background.clone());
        let stand_ins: &StandIns = &StandIns::default();
        let mut reader: Reader<'_> =
            Reader { types: &self.types, subtree, stand_ins, path: Vec::new() };
        match self.assets.scope_with_stand_ins(stand_ins, || reader.read_tree(file, job)) {
            Ok(()) => Ok(reader.subtree),
            Err(error) => Err(reader.locate(error)),
        }
    }
}

impl<'a> Reader<'a> {
    fn read_tree(&mut self, file: &'a Document, job: Option<&Job>) -> Result<(), Error> {
        // For each nut in the path: the change that makes it, and its children that are still unread.
        let mut open: Vec<(Target, Option<_>)> = Vec::new();
        let mut next: (Node<'a>, Target) = (file.root(), Target::Nut(NutId::NONE));
        loop {
            let (node, parent): (Node<'a>, Target) = next;
            let nut: Target = self.read_nut(node, parent)?;
            let children = node
                .get("children")
                .map(|list: Node<'a>| list.items().ok_or_else(|| expected("a list of nuts", list)));
            open.push((nut, children.transpose()?));

            if let Some(job) = job.filter(|_| self.subtree.nuts.is_multiple_of(NUTS_PER_LOOK)) {
                job.set_progress(node.span().start as f32 / file.text().len() as f32);
                if job.is_cancelled() {
                    return Ok(());
                }
            }
            next = loop {
                let Some((parent, children)) = open.last_mut() else { return Ok(()) };
                if let Some(child) = children.as_mut().and_then(Iterator::next) {
                    break (child, *parent);
                }
                open.pop();
                self.path.pop();
            };
        }
    }

    fn read_nut(&mut self, node: Node<'a>, parent: Target) -> Result<Target, Error> {
        if node.entries().is_none() {
            return Err(expected("a nut, in braces", node));
        }
        let text = |key: &str, missing: ErrorKind| -> Result<(&'a str, Node<'a>), Error> {
            let value: Node<'a> = node.get(key).unwrap_or(node);
            value.as_str().zip(Some(value)).ok_or_else(|| Error::from(missing).at(value))
        };
        let name: Result<(&str, Node<'a>), Error> = text("name", ErrorKind::NoName);
        self.path.push(name.as_ref().map_or("<no name>", |(name, _)| name));
        let (type_name, type_node): (&str, Node<'a>) = text("type", ErrorKind::NoType)?;
        let index: u32 = self.types.named(type_name).map_err(|error: Error| error.at(type_node))?;
        let kind: &Kind = &self.types.kinds[index as usize];

        let header: Header = Header {
            kind: index,
            name: name?.0.into(),
            transform: if kind.spatial { read_transform(node)? } else { Transform::IDENTITY },
            keep_running: read_or(node, "keepRunning", false)?,
        };
        let nut: Target =
            Target::Spawned((kind.read)(node, header, parent, &mut self.subtree.queue)?);
        self.check(node, &kind.info, &kind.other_keys, kind.info.is::<PhysicsNut>())?;
        if self.subtree.nuts == 0 {
            self.subtree.root_kind = index;
        }
        self.subtree.nuts += 1;

        if !kind.extra.is_empty() {
            self.read_extra(node, kind, nut)?;
        }
        if let Some(components) = node.get("components") {
            self.read_components(components, nut)?;
        }
        if let Some(extensions) = node.get("extensions") {
            read_extensions(self.types, extensions, nut, &mut self.subtree.queue)?;
        }
        let replaced = stand_in_errors(self.stand_ins, node);
        self.subtree.flaws.extend(replaced.map(|error: Error| locate(&self.path, error)));
        Ok(nut)
    }

    fn read_extra(&mut self, node: Node<'a>, kind: &Kind, nut: Target) -> Result<(), Error> {
        let mut extra: Fields = kind.extra.clone();
        for (name, value) in &mut extra {
            if let Some((given, property)) = node.get(name).zip(kind.info.exact_property(name)) {
                *value = property.read(given).map_err(|cause: AssetError| in_key(name, cause))?;
            }
        }
        let insert =
            |world: &mut World, id: NutId| world.snapshot.components.extra.insert(id.slot, extra);
        self.subtree.queue.change(NutId::ROOT, nut, deed(insert));
        Ok(())
    }

    fn read_components(&mut self, components: Node<'a>, nut: Target) -> Result<(), Error> {
        let entries = components
            .entries()
            .ok_or_else(|| expected("components by name, in braces", components))?;
        for (name, node) in entries.filter(|(_, node)| !node.is_null()) {
            let at: usize =
                self.types.component_named(name).map_err(|error: Error| error.at(node))?;
            let kind: &ComponentKind = &self.types.components[at];
            (kind.read)(node, nut, &mut self.subtree.queue)?;
            self.check(
                node,
                &kind.info,
                kind.other_keys,
                kind.rust_type == TypeId::of::<PhysicsNut>(),
            )?;
        }
        Ok(())
    }

    /// Looks for what serde lets pass: unknown keys, numbers out of range, and a body with no shape.
    fn check(
        &mut self,
        node: Node<'a>,
        info: &TypeInfo,
        other_keys: &[&str],
        is_body: bool,
    ) -> Result<(), Error> {
        for (key, value) in node.entries().into_iter().flatten() {
            if self.subtree.flaws.len() == MOST_FLAWS {
                break;
            }
            let is_other = |same: fn(&str, &str) -> bool| {
                other_keys.iter().any(|known: &&str| same(known, key))
            };
            let flaw: Option<Error> = match info.exact_property(key) {
                None if is_other(str::eq) => None,
                exact => match exact.or_else(|| info.property(key)) {
                    Some(property) => out_of_range(property, value),
                    None if is_other(same_name) => None,
                    None => {
                        let hint: String = suggestion(
                            key,
                            info.property_names().chain(other_keys.iter().copied()),
                        );
                        Some(Error::new(ErrorKind::UnknownProperty, &[&info.name(), &key, &hint]))
                    }
                },
            };
            self.subtree.flaws.extend(flaw.map(|flaw: Error| locate(&self.path, flaw.at(value))));
        }
        if is_body && node.get("collisionShape").is_none() {
            return Err(Error::new(ErrorKind::NoShape, &[&info.name()]).at(node));
        }
        Ok(())
    }

    fn locate(&self, error: Error) -> Error {
        locate(&self.path, error)
    }
}

fn locate(path: &[&str], error: Error) -> Error {
    if path.is_empty() { error } else { error.of_nut(path.join("/")) }
}

fn out_of_range(property: &Property, value: Node<'_>) -> Option<Error> {
    property.range.as_ref().filter(|_| !value.is_null())?;
    property.check(value.read().ok()?).err()
}

fn read_transform(node: Node<'_>) -> Result<Transform, Error> {
    Ok(Transform {
        position: read_or(node, "position", Vec3::ZERO)?,
        rotation: from_euler_angles(read_or(node, "eulerAngles", Vec3::ZERO)?),
        scale: read_or(node, "scale", Vec3::ONE)?,
    })
}

fn read_or<T: DeserializeOwned>(node: Node<'_>, key: &str, default: T) -> Result<T, Error> {
    let Some(value) = node.get(key) else { return Ok(default) };
    value.read().map_err(|cause: AssetError| in_key(key, cause))
}

fn in_key(key: &str, cause: AssetError) -> Error {
    AssetError { message: format!("\"{key}\": {}", cause.message), ..cause }.into()
}

fn expected(what: &str, found: Node<'_>) -> Error {
    found.error(format!("expected {what}, found {}", found.describe())).into()
}
