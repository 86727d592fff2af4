//! The host API that every native module can call: logging, settings, assets, parallel jobs, and
//! requests to the other services.

use super::mailbox::{EngineLink, Mailbox, post};
use glam::Vec3;
use parking_lot::Mutex;
use scurry_assets::{AssetError, Assets, Mesh, Resource, Source, Texture};
use scurry_module::{
    Event, Failure, Filter, Host, Job, Level, Out, Outcome, PhysicsRef, PluginRef, Ray, RayHit,
    Service, Size, Vertex, View,
};
use serde_json::Value;
use std::env::consts::DLL_PREFIX;
use std::path::Path;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

pub(super) struct HostServices {
    name: String,
    settings: String,
    assets: Assets,
    link: Arc<EngineLink>,
    mailbox: Arc<Mutex<Mailbox>>,
}

/// The raw contents of a project file.
struct Bytes(Vec<u8>);

impl Resource for Bytes {
    const NAME: &str = "File";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        source.bytes().map(Self)
    }
}

impl HostServices {
    /// The host of a library that exports the service `S`.
    pub fn new<S: Service>(
        file: &Path,
        settings: &Value,
        assets: &Assets,
        link: &Arc<EngineLink>,
    ) -> Self {
        let stem = file.file_stem().unwrap_or_default().display().to_string();
        Self {
            name: stem.strip_prefix(DLL_PREFIX).unwrap_or(&stem).into(),
            settings: settings.to_string(),
            assets: assets.clone(),
            link: Arc::clone(link),
            mailbox: link.new_mailbox([PhysicsRef::KIND, PluginRef::KIND].contains(&S::KIND)),
        }
    }

    /// Makes a request that must not be repeated when its frame is played again.
    fn request(&self, add: impl FnOnce(&mut Mailbox) -> Outcome) -> Outcome {
        let mailbox = &mut *self.mailbox.lock();
        if mailbox.is_muted { Ok(()) } else { add(mailbox) }
    }
}

impl Host for HostServices {
    fn log(&self, level: Level, text: &str) -> Outcome {
        let level = match level {
            Level::ERROR => log::Level::Error,
            Level::WARNING => log::Level::Warn,
            Level::INFO => log::Level::Info,
            _ => log::Level::Debug,
        };
        log::log!(level, "{}: {text}", self.name);
        Ok(())
    }

    fn settings(&self) -> Outcome<String> {
        Ok(self.settings.clone())
    }

    fn read_file(&self, path: &str) -> Outcome<Vec<u8>> {
        Ok(self.assets.load::<Bytes>(path)?.get().0.clone())
    }

    fn load_mesh(
        &self,
        path: &str,
        mut vertices: Out<'_, Vertex>,
        mut indices: Out<'_, u32>,
    ) -> Outcome {
        let mesh = self.assets.load::<Mesh>(path)?.get();
        vertices.extend(&scurry_render::plain_vertices(mesh.vertices()));
        indices.extend(mesh.indices());
        Ok(())
    }

    fn load_texture(&self, path: &str, mut pixels: Out<'_, u8>) -> Outcome<Option<Size>> {
        let texture = self.assets.load::<Texture>(path)?.get();
        pixels.extend(&texture.to_rgba8());
        let [width, height] = texture.size();
        Ok(Some(Size { width, height }))
    }

    fn parallel_for(&self, count: usize, job: Job<'_>) -> Outcome {
        let failed = OnceLock::new();
        let run = |index, _: &mut ()| {
            if !job.run(index) {
                failed.set(()).ok();
            }
        };
        match self.link.workers.get().and_then(Weak::upgrade) {
            Some(jobs) => jobs.for_each(&mut vec![(); count], Duration::MAX, run),
            None => (0..count).for_each(|index| run(index, &mut ())),
        }
        failed.get().map_or(Ok(()), |()| Err(Failure::new("a job failed")))
    }

    fn view(&self) -> Outcome<Option<View>> {
        Ok(self.mailbox.lock().view)
    }

    fn set_rays(&self, rays: &[Ray], filter: Filter) -> Outcome {
        let mailbox = &mut *self.mailbox.lock();
        mailbox.rays.clear();
        mailbox.filter = filter;
        post(&mut mailbox.rays, rays.iter().copied())
    }

    fn ray_hits(&self) -> Outcome<Vec<RayHit>> {
        Ok(self.mailbox.lock().hits.clone())
    }

    fn draw_lines(&self, points: &[Vec3], color: Vec3) -> Outcome {
        let lines = points.as_chunks().0.iter().map(|&[from, to]| [from, to, color]);
        self.request(|mailbox| post(&mut mailbox.lines, lines))
    }

    fn play_sound(&self, path: &str) -> Outcome {
        self.request(|mailbox| post(&mut mailbox.sounds, [path.into()].into_iter()))
    }

    fn set_title(&self, title: &str) -> Outcome {
        self.request(|mailbox| {
            mailbox.title = Some(title.into());
            Ok(())
        })
    }

    fn send_input(&self, events: &[Event]) -> Outcome {
        self.request(|mailbox| post(&mut mailbox.input, events.iter().copied()))
    }
}
