//! Builds the pipelines of materials' own shaders on another thread, so that a level that brings a
//! new shader holds up no frame.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::frame::Frame;
use crate::program::Program;

pub(super) type Pipelines = Vec<wgpu::RenderPipeline>;

/// Makes a pass's pipelines for some WGSL. None if the device refuses it.
pub(super) type Recipe = dyn Fn(&str) -> Option<Pipelines> + Send + Sync;

pub(super) struct Workshop {
    recipe: Arc<Recipe>,
    built: Vec<(Arc<Program>, Option<Pipelines>)>,
    building: Option<(Arc<Program>, JoinHandle<Option<Pipelines>>)>,
}

impl Workshop {
    pub fn new(recipe: Arc<Recipe>) -> Self {
        Self { recipe, built: Vec::new(), building: None }
    }

    /// A program's pipelines, once they are ready.
    pub fn get(&self, program: &Arc<Program>) -> Option<&Pipelines> {
        self.built.iter().find(|(known, _)| Arc::ptr_eq(known, program))?.1.as_ref()
    }

    /// Goes on with the programs that the scene's materials have, one at a time, and drops the rest.
    pub fn follow(&mut self, frame: &Frame) {
        let wanted = || frame.scene.materials.programs();
        self.built.retain(|(known, _)| wanted().any(|program| Arc::ptr_eq(known, program)));
        loop {
            let is_due =
                |(_, thread): &mut (_, JoinHandle<_>)| frame.may_wait || thread.is_finished();
            if let Some((program, thread)) = self.building.take_if(is_due) {
                let pipelines: Option<Pipelines> = thread.join().ok().flatten();
                let count: usize = pipelines.as_ref().map_or(0, Vec::len);
                frame.gpu.pipelines_built.update(|before: usize| before + count);
                self.built.push((program, pipelines));
            }
            let is_new =
                |it: &&Arc<Program>| !self.built.iter().any(|(known, _)| Arc::ptr_eq(known, it));
            let (None, Some(program)) = (&self.building, wanted().find(is_new)) else { return };
            let (recipe, own): (Arc<Recipe>, Arc<Program>) = (self.recipe.clone(), program.clone());
            match thread::Builder::new().name("shaders".into()).spawn(move || recipe(&own.source)) {
                Ok(thread) => self.building = Some((program.clone(), thread)),
                Err(_) => self.built.push((program.clone(), (self.recipe)(&program.source))),
            }
        }
    }
}

impl Drop for Workshop {
    fn drop(&mut self) {
        // A driver may crash if the process ends while it compiles.
        if let Some((_, thread)) = self.building.take() {
            drop(thread.join());
        }
    }
}
