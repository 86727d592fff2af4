//! Runs the plugins' [bakers](crate::App::bake) on a project's scenes, for its pack.

use super::Project;
use crate::base::{Error, ErrorKind, NutId};
use crate::features::modules::Modules;
use crate::features::profile::Profile;
use crate::features::rendering::RenderService;
use crate::features::saves::Saves;
use crate::features::scenes::ReadOptions;
use crate::world::{Baked, Services, World};
use scurry_assets::{FileKind, Scene};
use scurry_jobs::JobPool;
use std::sync::Arc;

/// The state of the world in which a scene is baked.
const STATE: &str = "bake";

impl Project {
    /// Mounts each entry as a file, and returns their paths.
    pub(super) fn bake(&self, files: &[String]) -> Result<Vec<String>, Error> {
        let (assets, mut paths) = (&self.loader.assets, Vec::new());
        if self.bakers.is_empty() {
            return Ok(paths);
        }
        let workers = std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = Arc::new(
            JobPool::new(workers, 1).map_err(|it| Error::new(ErrorKind::Threads, &[&it]))?,
        );
        for path in files.iter().filter(|path| FileKind::of(path) == FileKind::Scene) {
            let scene = assets.load::<Scene>(path)?.get();
            for (name, bytes) in jobs.enter(|| self.bake_scene(&scene, &jobs)) {
                paths.push(Baked::path(&name));
                assets.mount(&paths[paths.len() - 1], bytes);
            }
        }
        Ok(paths)
    }

    /// A scene that cannot be read gives nothing. The check before has reported why.
    fn bake_scene(&self, scene: &Arc<Scene>, jobs: &Arc<JobPool>) -> Vec<(String, Vec<u8>)> {
        let lenient = ReadOptions { is_lenient: true, ..ReadOptions::default() };
        let Ok(mut subtree) = self.loader.read(scene, None, lenient, None) else {
            return Vec::new();
        };
        subtree.diagnostics.clear();
        let mut world = self.empty_host(jobs);
        world.attach(NutId::ROOT, subtree);
        let bakers = self.bakers.iter().filter(|it| world.all_of(it.nut_type).next().is_some());
        let bakers = Vec::from_iter(bakers);
        if !bakers.is_empty() {
            world.sync_features();
        }
        bakers.iter().flat_map(|baker| (baker.bake)(&world)).collect()
    }

    /// A world in which, as in any host's, none of the game's code runs. Its errors are not the
    /// project's: a scene is alone in it, without the nuts that it will find around it in the game.
    fn empty_host(&self, jobs: &Arc<JobPool>) -> World {
        let services =
            Services::new(self.options.clone(), Arc::clone(jobs), self.loader.assets.clone());
        let mut services =
            Services { settings: self.settings.clone(), host: Some(STATE.into()), ..services };
        services.reporter.is_quiet = true;
        services.of_features.insert(self.loader.clone());
        services.of_features.insert(RenderService::new(self.environment.clone()));
        services.of_features.insert(Saves::new(self.path(), &self.options));
        services.of_features.insert(Profile::default());
        services.of_features.insert(Arc::new(Modules::default()));
        let mut world = World::new(Arc::clone(&self.loader.types), services, STATE);
        world.start_features();
        world
    }
}
