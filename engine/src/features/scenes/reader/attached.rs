//! Reads a nut's `"components"` and `"extensions"`, and its optional components.

use super::repair::read_repaired;
use super::{Reader, unknown_entry};
use crate::base::Error;
use crate::features::physics::{CharacterNut, PhysicsNut};
use crate::features::scenes::Entries;
use crate::features::scenes::diagnostics::read_clamped;
use crate::features::scenes::extensions::read_extension;
use crate::features::scenes::header::script_of;
use crate::world::{ComponentKind, Kind, Queue, Target};
use scurry_assets::json::{Node, Overlay, same_name};
use scurry_assets::{Expansion, NutKey};
use std::any::TypeId;

impl<'a> Reader<'a> {
    /// The value of `key` in each of the nut's overlaid objects, topmost first. Each must be a map.
    fn lists(&mut self, nut: &Expansion<'a>, key: NutKey) -> Result<Vec<Node<'a>>, Error> {
        let lists: Vec<Node<'a>> = nut.all(key).collect();
        let wrong = |list: &Node<'a>| list.expected(&format!("{} by name, in braces", key.text()));
        match lists.iter().find(|list| list.entries().is_none()) {
            Some(list) => self.or_default(nut, Err(wrong(list).into())),
            None => Ok(lists),
        }
    }

    pub(super) fn read_components(
        &mut self,
        nut: &Expansion<'a>,
        own: &Kind,
        target: Target,
    ) -> Result<(), Error> {
        let lists = self.lists(nut, NutKey::Components)?;
        for (name, node) in Overlay::new(&lists).entries().filter(|(_, node)| !node.is_null()) {
            let given = |list: &Node<'a>| list.entries()?.find(|(key, _)| same_name(key, name));
            let values = lists.iter().filter_map(given).map(|(_, value)| value);
            let mut objects: Vec<Node<'a>> = values.take_while(|it| !it.is_null()).collect();
            if objects.first().map(|first| first.address()) != Some(node.address()) {
                self.fail(nut, node.set_twice(name).into())?;
                continue;
            }
            objects.extend(
                nut.underlay()
                    .and_then(|it| given(&it.get(NutKey::Components.text())?))
                    .map(|it| it.1),
            );
            let object = Overlay::new(&objects);
            let (name, unknown) = match self.types.component_named(name) {
                Ok(index) => match self.read_component(nut, own, index, object, target)? {
                    unknown if unknown.is_empty() => continue,
                    unknown => (self.types.components[index].info.name(), unknown),
                },
                Err(error) if node.entries().is_none() => return self.fail(nut, error.at(node)),
                Err(error) => {
                    self.unknown(nut, node, error)?;
                    (name, self.check(nut, object, (None, &[])))
                }
            };
            self.unknown.components.push((name.into(), unknown));
        }
        Ok(())
    }

    /// Gives the nut each optional component of which it sets any property.
    pub(super) fn read_optional_components(
        &mut self,
        nut: &Expansion<'a>,
        kind: &Kind,
        target: Target,
    ) -> Result<(), Error> {
        let mut keys = nut.overlay().entries().map(|(key, _)| key);
        let is_optional = |key| kind.info.property(key).is_some_and(|it| it.group.is_some());
        if !keys.any(|key| NutKey::of(key).is_none() && is_optional(key)) {
            return Ok(());
        }
        let mut all = self.types.optional_components.iter();
        all.try_for_each(|&index| self.read_optional_component(nut, kind, index, target))
    }

    fn read_optional_component(
        &mut self,
        nut: &Expansion<'a>,
        kind: &Kind,
        index: usize,
        target: Target,
    ) -> Result<(), Error> {
        let ComponentKind { info, maker, .. } = &self.types.components[index];
        let given = nut.overlay().entries().filter(|(_, value)| !value.is_null());
        let given = given.filter_map(|(key, _)| info.property(key));
        let mut free = given.filter(|it| !kind.has_yielded(&it.name, None)).peekable();
        let Some(script) = free.peek().map(|_| script_of(nut, self.types)) else { return Ok(()) };
        let has_yielded = |name: &&str| kind.has_yielded(name, script.as_deref());
        if free.all(|it| has_yielded(&it.name.as_str())) {
            return Ok(());
        }
        let yielded = Vec::from_iter(info.property_names().filter(has_yielded));
        let read = |object: Overlay<'_, '_>, queue: &mut Queue| {
            (maker.read)(object.without(&yielded), target, queue)
        };
        match read(nut.overlay(), &mut self.subtree.queue) {
            Ok(change) => self.components.push((index, change)),
            Err(cause) => {
                self.fail(nut, cause.into())?;
                self.find_other_errors(nut, nut.overlay(), read)?;
            }
        }
        Ok(())
    }

    /// Reads one component, and returns its unknown properties.
    fn read_component(
        &mut self,
        nut: &Expansion<'a>,
        own: &Kind,
        index: usize,
        object: Overlay<'_, 'a>,
        target: Target,
    ) -> Result<Entries, Error> {
        let kind = &self.types.components[index];
        let read =
            |object: Overlay<'_, '_>, queue: &mut Queue| (kind.maker.read)(object, target, queue);
        let limits = self.diagnostics.clamp(nut, object, (&kind.info, kind.other_keys));
        match read_clamped(object, limits.as_ref(), |it| read(it, &mut self.subtree.queue)) {
            Ok(change) => self.components.push((index, change)),
            Err(cause) => {
                self.fail(nut, cause.into())?;
                match self.saved {
                    Some(_) => {
                        _ = read_repaired(nut, object, &kind.info, &mut self.subtree.queue, read)
                    }
                    None => self.find_other_errors(nut, object, read)?,
                }
            }
        }
        // A character gives its body a shape.
        if kind.rust_type == TypeId::of::<PhysicsNut>() && !own.info.is::<CharacterNut>() {
            self.check_shape(nut, object, &kind.info)?;
        }
        Ok(self.check(nut, object, (Some(&kind.info), kind.other_keys)))
    }

    pub(super) fn read_extensions(
        &mut self,
        nut: &Expansion<'a>,
        target: Target,
    ) -> Result<(), Error> {
        let lists = self.lists(nut, NutKey::Extensions)?;
        for (name, node) in Overlay::new(&lists).entries() {
            match self.types.extensions.named(name) {
                Ok(index) => {
                    let queue = &mut self.subtree.queue;
                    let read = read_extension(self.types, index, node, target, queue);
                    self.or_default(nut, read)?;
                }
                Err(error) => {
                    self.unknown(nut, node, error)?;
                    let entry = unknown_entry(name, node, self.shared, &mut self.unknown);
                    self.unknown.extensions.push(entry);
                }
            }
        }
        Ok(())
    }
}
