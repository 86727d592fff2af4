//! Gives resources new values, and tells the features of those.

use super::{Services, World};
use crate::base::error::{Error, ErrorKind, asset_warning};
use crate::base::id::NutId;
use scurry_assets::{Handle, Reloaded, Resource, Shape, identity};
use std::any::{Any, TypeId};

/// Resources that have just got new values, with all that are made from them.
#[derive(Debug)]
pub struct ChangedResources {
    /// Sorted.
    pub(crate) identities: Vec<usize>,
    /// The type of the one resource that the game has set. A reload may bring any.
    pub(crate) set_type: Option<TypeId>,
}

impl ChangedResources {
    /// Whether a resource is among them.
    pub fn contains<T: Resource>(&self, resource: &Handle<T>) -> bool {
        self.identities.binary_search(&identity(resource)).is_ok()
    }
}

impl World {
    /// Gives a resource a new value, for every nut that uses it. To change it for one nut alone,
    /// give that nut a [`Handle::private_copy`] first.
    pub fn set_shared<T: Resource>(&mut self, resource: &Handle<T>, value: T) {
        let any: &dyn Any = &value;
        if let Some(Err(cause)) = any.downcast_ref().map(Shape::check) {
            return self.report_at(NutId::ROOT, ErrorKind::BadShape, &[&cause]);
        }
        let identities = self.services.assets.replace(resource, value);
        self.announce(&ChangedResources { identities, set_type: Some(TypeId::of::<T>()) });
    }

    /// Takes back every [`set_shared`](Self::set_shared) of a resource that has a path, by loading
    /// it again while the frame waits.
    pub fn revert_resources(&mut self) {
        self.apply_reloaded(self.services.assets.revert());
    }

    /// Applies what hot reload has loaded since the last frame.
    pub(super) fn follow_files(&mut self) {
        let Services { hot_reload, jobs, .. } = &mut self.snapshot.services;
        let Some(reloaded) = hot_reload.as_mut().and_then(|it| it.poll(jobs.background())) else {
            return;
        };
        if !reloaded.changed.is_empty() {
            log::info!("reloaded changed files");
        }
        self.apply_reloaded(reloaded);
    }

    /// Reports the problems of resources that have loaded all the same.
    pub(crate) fn report_asset_warnings(&mut self) {
        for warning in self.services.assets.take_warnings() {
            self.report(asset_warning(warning));
        }
    }

    fn apply_reloaded(&mut self, Reloaded { changed, errors }: Reloaded) {
        for cause in errors {
            self.report(Error::caused_by(ErrorKind::NotReloaded, cause));
        }
        if !changed.is_empty() {
            self.announce(&ChangedResources { identities: changed, set_type: None });
        }
    }

    fn announce(&mut self, resources: &ChangedResources) {
        self.each_feature(|feature, world| (feature.resources_changed)(world, resources));
    }
}
