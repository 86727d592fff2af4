//! Compiles the pipelines of materials' custom shaders on another thread, so that a level with a
//! new shader stalls no frame.

use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};

use super::frame::Frame;
use crate::program::Program;

pub(super) type Pipelines = Vec<wgpu::RenderPipeline>;

/// Builds a pass's pipelines from a material's WGSL, or `None` if the device rejects it.
pub(super) type PipelineFactory = dyn Fn(&str) -> Option<Pipelines> + Send + Sync;

pub(super) struct PipelineCompiler {
    factory: Arc<PipelineFactory>,
    /// An entry is kept for as long as its program is alive.
    built: Vec<(Weak<Program>, Option<Pipelines>)>,
    building: Option<(Arc<Program>, JoinHandle<Option<Pipelines>>)>,
}

impl PipelineCompiler {
    pub fn new(factory: Arc<PipelineFactory>) -> Self {
        Self { factory, built: Vec::new(), building: None }
    }

    /// A program's pipelines, once they are ready.
    pub fn get(&self, program: &Arc<Program>) -> Option<&Pipelines> {
        self.find(program)?.as_ref()
    }

    fn find(&self, program: &Arc<Program>) -> Option<&Option<Pipelines>> {
        let found = self.built.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(program));
        found.map(|(_, pipelines)| pipelines)
    }

    /// Collects a finished compile, and starts the next that the scene needs. One runs at a time.
    pub fn update(&mut self, frame: &Frame) {
        self.built.retain(|(known, _)| known.strong_count() > 0);
        loop {
            let is_due =
                |(_, thread): &mut (_, JoinHandle<_>)| frame.may_wait || thread.is_finished();
            if let Some((program, thread)) = self.building.take_if(is_due) {
                let pipelines = thread.join().ok().flatten();
                let count = pipelines.as_ref().map_or(0, Vec::len);
                frame.gpu.pipelines_built.update(|before| before + count);
                self.built.push((Arc::downgrade(&program), pipelines));
            }
            let new = frame.scene.materials.programs().find(|it| self.find(it).is_none());
            let (None, Some(program)) = (&self.building, new) else { return };
            let (factory, custom) = (self.factory.clone(), program.clone());
            let builder = thread::Builder::new().name("shaders".into());
            match builder.spawn(move || factory(&custom.source)) {
                Ok(thread) => self.building = Some((program.clone(), thread)),
                Err(_) => {
                    self.built.push((Arc::downgrade(program), (self.factory)(&program.source)))
                }
            }
        }
    }
}

impl Drop for PipelineCompiler {
    fn drop(&mut self) {
        // A driver may crash if the process ends while it compiles.
        if let Some((_, thread)) = self.building.take() {
            drop(thread.join());
        }
    }
}
