//! Checkpoints of extensions: a copy where an extension gives one, and else what a file would keep.

use super::lifecycle::{panicked, stored};
use super::{AnyExtension, Instance, Scope, Stored};
use crate::base::{Error, ErrorKind, NutId, drop_each};
use crate::world::World;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// The instances of one type of extension, oldest first.
pub(crate) struct ExtensionCheckpoint {
    pub index: usize,
    instances: Vec<(NutId, Copy)>,
}

enum Copy {
    Cloned(Box<dyn AnyExtension>),
    Stored(Stored),
}

impl ExtensionCheckpoint {
    /// Each instance's owner, and what a file keeps of it.
    pub fn stored(&self, name: &str) -> Result<Vec<(NutId, Stored)>, Error> {
        let store = |(owner, copy): &(NutId, Copy)| match copy {
            Copy::Cloned(value) => Ok((*owner, stored(name, Some(&**value))?)),
            Copy::Stored(stored) => Ok((*owner, stored.clone())),
        };
        self.instances.iter().map(store).collect()
    }
}

impl World {
    pub(crate) fn checkpoint_extensions(
        &self,
        scopes: RangeInclusive<Scope>,
    ) -> Result<Vec<ExtensionCheckpoint>, Error> {
        let mut all = Vec::new();
        let kinds = self.types.extensions.all.iter().enumerate();
        for (index, kind) in kinds.filter(|(_, kind)| scopes.contains(&kind.scope)) {
            let (name, mut instances) = (kind.info.name(), Vec::new());
            for Instance { value, owner, .. } in &self.extensions[index] {
                let clone =
                    catch_unwind(AssertUnwindSafe(|| value.as_ref()?.clone_for_checkpoint()));
                match clone.map_err(|panic| panicked(name, &*panic))? {
                    Some(clone) => instances.push((*owner, Copy::Cloned(clone))),
                    None if kind.scope < Scope::Game => {}
                    None => instances.push((*owner, Copy::Stored(stored(name, value.as_deref())?))),
                }
            }
            all.push(ExtensionCheckpoint { index, instances });
        }
        Ok(all)
    }

    /// Returns whether any extension had to be made anew.
    pub(crate) fn restore_extensions(&mut self, checkpoints: &[ExtensionCheckpoint]) -> bool {
        let (types, mut has_made) = (Arc::clone(&self.types), false);
        for &ExtensionCheckpoint { index, ref instances } in checkpoints {
            let kind = &types.extensions.all[index];
            for &(owner, ref copy) in instances {
                let present = self.extensions[index].iter().find(|it| it.owner == owner);
                let present = present.and_then(|it| it.value.as_deref());
                match (copy, present) {
                    (Copy::Cloned(copy), Some(_)) => {
                        self.call(index, owner, |it, _| it.restore(&**copy))
                    }
                    (Copy::Cloned(copy), None) => {
                        let last_seen = Arc::clone(&self.services.settings.0[index]);
                        let value = copy.clone_for_checkpoint();
                        self.snapshot.extensions[index].push(Instance { value, owner, last_seen });
                    }
                    (Copy::Stored(Stored::Nothing), Some(it)) if size_of_val(it) > 0 => {
                        self.report(not_rolled_back(kind.info.name()));
                    }
                    (Copy::Stored(saved), Some(it))
                        if stored("", Some(it)).as_ref() == Ok(saved) => {}
                    (Copy::Stored(saved), _) => {
                        self.drop_instances(index, |it| it == owner);
                        self.recreate_instance(owner, index, saved);
                        has_made = true;
                    }
                }
            }
            if kind.scope >= Scope::Game {
                let place = |owner| instances.iter().position(|(it, _)| *it == owner);
                self.drop_instances(index, |owner| place(owner).is_none());
                self.snapshot.extensions[index].sort_by_key(|it| place(it.owner));
            }
        }
        has_made
    }

    /// Drops instances with no `unload`, as if they had never been.
    fn drop_instances(&mut self, index: usize, has_owner: impl Fn(NutId) -> bool) {
        let ended = self.snapshot.extensions[index].extract_if(.., |it| has_owner(it.owner));
        drop_each(&mut Vec::from_iter(ended));
    }
}

fn not_rolled_back(name: &str) -> Error {
    let text = format!(
        "a rollback leaves the extension \"{name}\" as it is. Give it `Extension::save` and \
         `load`, or `clone_for_checkpoint`"
    );
    Error::new(ErrorKind::NotRolledBack, &[&text])
}
