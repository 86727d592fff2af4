//! Brings the picture and the bodies up to date with resources that have a new value.

use super::World;
use crate::error::{Error, ErrorKind};
use crate::id::NutId;
use crate::resources::{Watch, flaw};
use scurry_assets::{Handle, Mesh, Reloaded, Resource, Shape, identity};
use std::any::Any;

impl World {
    /// Gives a resource a new value, for every nut that uses it. To change it for one nut alone,
    /// give that nut a [`Handle::private_copy`] first.
    pub fn set_shared<T: Resource>(&mut self, resource: &Handle<T>, value: T) {
        let any: &dyn Any = &value;
        if let Some(Err(cause)) = any.downcast_ref().map(Shape::check) {
            return self.refuse(NutId::ROOT, ErrorKind::BadShape, &[&cause]);
        }
        let may_collide = any.is::<Shape>() || (any.is::<Mesh>() && self.simulation.has_had_meshes);
        let changed = self.loader.assets.replace(resource, value);
        if may_collide {
            self.reshape_bodies(&changed);
        }
        self.edited.extend(changed);
    }

    /// Takes back every [`set_shared`](Self::set_shared) of a resource that has a path, by loading
    /// it again while the frame waits.
    pub fn revert_resources(&mut self) {
        self.take_in(self.loader.assets.revert());
    }

    /// Takes in what hot reload has loaded since the last frame.
    pub(super) fn follow_files(&mut self) {
        let poll = |watch: &mut Watch| watch.poll(&self.snapshot.loader.background);
        let Some(reloaded) = self.watch.as_mut().and_then(poll) else { return };
        if !reloaded.changed.is_empty() {
            log::info!("reloaded changed files");
        }
        self.take_in(reloaded);
    }

    fn take_in(&mut self, Reloaded { changed, errors }: Reloaded) {
        for cause in errors {
            self.reporter.report(Error::caused_by(ErrorKind::NotReloaded, cause));
        }
        if !changed.is_empty() {
            self.reshape_bodies(&changed);
            self.edited.extend(changed);
        }
    }

    /// Reports what was wrong with resources, where the game could go on all the same.
    pub(crate) fn report_file_flaws(&mut self) {
        for warning in self.loader.assets.take_warnings() {
            self.reporter.report(flaw(warning));
        }
    }

    /// Has the next sync point look again at each body that uses one of these sorted identities.
    fn reshape_bodies(&mut self, changed: &[usize]) {
        let is_changed = |resource: &usize| changed.binary_search(resource).is_ok();
        let has_meshes = self.simulation.has_had_meshes;
        let is_stale = |shape: &Handle<Shape>| {
            is_changed(&identity(shape))
                || (has_meshes && shape.get().uses().iter().any(is_changed))
        };
        (self.snapshot.components.bodies)
            .touch_where(|body| body.collision_shape.as_ref().is_some_and(is_stale));
    }
}
