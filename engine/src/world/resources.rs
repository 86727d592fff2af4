//! Replaces the values of resources, from the game or by hot reload, and notifies the features.

use super::{Services, World};
use crate::base::{Error, ErrorKind, NutId, asset_warning};
use scurry_assets::{Handle, Reloaded, Resource, Revision, Shape, identity};
use std::any::{Any, TypeId};

/// Resources that have just got new values, and all the resources that are derived from them.
#[derive(Debug)]
pub struct ChangedResources {
    /// The resources' identities, sorted.
    pub(crate) identities: Vec<usize>,
    /// The resource's type after `set_shared`. `None` after a reload, which may change any type.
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
        self.notify_features(&ChangedResources { identities, set_type: Some(TypeId::of::<T>()) });
    }

    /// Undoes every [`set_shared`](Self::set_shared) of a resource that has a path, by loading it
    /// again while the frame waits.
    pub fn revert_resources(&mut self) {
        self.apply_reloaded(self.services.assets.revert());
    }

    /// Loads every resource that depends on one of these files again, while the frame waits. A tool
    /// that has just written them need not wait for hot reload.
    pub fn reload_files(&mut self, paths: &[String]) {
        self.apply_reloaded(self.services.assets.reload(paths));
    }

    /// Undoes every [`set_shared`](Self::set_shared) since a revision.
    pub(crate) fn restore_resources(&mut self, revision: &Revision) {
        let changed = self.services.assets.go_back_to(revision);
        self.apply_reloaded(Reloaded { changed, errors: Vec::new() });
    }

    /// Applies what hot reload has loaded since the last frame.
    pub(super) fn apply_hot_reload(&mut self) {
        let Services { hot_reload, options, jobs, is_resimulating, reloads, .. } =
            &mut self.snapshot.services;
        let hot_reload = hot_reload.as_mut().filter(|_| !*is_resimulating);
        let Some(reloaded) = hot_reload.and_then(|it| it.poll(options, jobs.background())) else {
            return;
        };
        if !reloaded.changed.is_empty() {
            *reloads += 1;
            log::info!("reloaded changed files");
        }
        self.apply_reloaded(reloaded);
    }

    /// Reports the warnings about resources that loaded despite a problem.
    pub(crate) fn report_asset_warnings(&mut self) {
        self.report_all(self.services.assets.take_warnings().into_iter().map(asset_warning));
    }

    pub(crate) fn apply_reloaded(&mut self, Reloaded { changed, errors }: Reloaded) {
        self.report_all(errors.into_iter().map(|it| Error::caused_by(ErrorKind::NotReloaded, it)));
        if !changed.is_empty() {
            self.notify_features(&ChangedResources { identities: changed, set_type: None });
        }
    }

    fn notify_features(&mut self, resources: &ChangedResources) {
        self.each_feature(|feature, world| (feature.resources_changed)(world, resources));
    }
}
