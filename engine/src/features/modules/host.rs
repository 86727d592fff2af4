//! The host API that every native module can call: logging, settings, assets and parallel jobs.

use scurry_assets::{AssetError, Assets, Mesh, Resource, Source, Texture};
use scurry_jobs::JobPool;
use scurry_module::{Failure, Host, Job, Level, Out, Outcome, Size, Vertex};
use serde_json::Value;
use std::env::consts::DLL_PREFIX;
use std::path::Path;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

/// A late-bound handle to the job pool, which starts only after plugins have been loaded.
pub(crate) type Workers = Arc<OnceLock<Weak<JobPool>>>;

pub(super) struct HostServices {
    name: String,
    settings: String,
    assets: Assets,
    workers: Workers,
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
    pub fn new(file: &Path, settings: &Value, assets: &Assets, workers: &Workers) -> Self {
        let stem = file.file_stem().unwrap_or_default().display().to_string();
        Self {
            name: stem.strip_prefix(DLL_PREFIX).unwrap_or(&stem).into(),
            settings: settings.to_string(),
            assets: assets.clone(),
            workers: Arc::clone(workers),
        }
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
        match self.workers.get().and_then(Weak::upgrade) {
            Some(jobs) => jobs.for_each(&mut vec![(); count], Duration::MAX, run),
            None => (0..count).for_each(|index| run(index, &mut ())),
        }
        failed.get().map_or(Ok(()), |()| Err(Failure::new("a job failed")))
    }
}
