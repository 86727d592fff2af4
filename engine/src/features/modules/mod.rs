//! The dynamic libraries that options.json names, and the services that are made from them.
//!
//! A library that cannot be used is an error that the game survives, with the built-in service.

mod host;

pub(crate) use host::Workers;

use crate::base::error::{Error, ErrorKind};
use crate::base::options::{Choice, Choices};
use crate::world::World;
use glam::Vec3;
use host::HostServices;
use parking_lot::Mutex;
use scurry_assets::Assets;
use scurry_module::{AudioRef, GraphicsRef, Instance, Library, PhysicsRef, Service, WindowRef};
use scurry_physics::{ModulePhysics, Physics};
use scurry_render::{RenderError, Renderer, WindowHandle};
use std::fmt::Display;
use std::sync::Arc;

#[cfg(not(feature = "graphics"))]
pub(crate) const NO_GRAPHICS: &str = "this build does not have the `graphics` feature";

/// The libraries that stand in for built-in services. All of an engine's worlds share them.
#[derive(Default)]
pub(crate) struct Modules {
    graphics: Option<Opened<GraphicsRef<'static>>>,
    physics: Option<Opened<PhysicsRef<'static>>>,
    window: Option<Opened<WindowRef<'static>>>,
    audio: Option<Opened<AudioRef<'static>>>,
    /// What has gone wrong, on any thread, and has not been reported.
    faults: Mutex<Vec<Error>>,
}

pub(crate) struct Opened<S> {
    pub library: Arc<Library<S>>,
    /// As the options give it.
    pub path: String,
}

impl Modules {
    pub fn open(choices: &Choices, assets: &Assets, workers: &Workers) -> Self {
        fn open<S: Service>(
            choice: &Option<Choice>,
            (assets, workers, faults): &mut (&Assets, &Workers, Vec<Error>),
        ) -> Option<Opened<S>> {
            let opened = Opened::new(choice.as_ref()?, assets, workers);
            opened.map_err(|error| faults.push(error)).ok()
        }
        let mut with = (assets, workers, Vec::new());
        Self {
            graphics: open(&choices.graphics, &mut with),
            physics: open(&choices.physics, &mut with),
            window: open(&choices.window, &mut with),
            audio: open(&choices.audio, &mut with),
            faults: Mutex::new(with.2),
        }
    }

    pub fn take_errors(&self) -> Vec<Error> {
        std::mem::take(&mut self.faults.lock())
    }

    /// The physics module for a new world, if there is one.
    pub fn physics(&self, gravity: Vec3) -> Option<Box<dyn Physics>> {
        Some(Box::new(ModulePhysics::new(self.create(&self.physics)?, gravity)))
    }

    /// The error for physics that has failed in play.
    pub fn physics_failed(&self, cause: &str) -> Error {
        let path = self.physics.as_ref().map_or("", |opened| &opened.path);
        Error::new(ErrorKind::ModuleFailed, &[&cause]).in_file(path, None)
    }

    /// The window module, with its path.
    pub fn window(&self) -> Option<(&str, Instance<WindowRef<'static>>)> {
        Some((&self.window.as_ref()?.path, self.create(&self.window)?))
    }

    pub fn audio(&self) -> Option<Instance<AudioRef<'static>>> {
        self.create(&self.audio)
    }

    /// A renderer that draws to a window, or else to a texture. For a window, call it on the main
    /// thread.
    pub fn renderer(&self, window: Option<Arc<dyn WindowHandle>>) -> Result<Renderer, RenderError> {
        if let Some(Opened { library, path }) = &self.graphics {
            match Renderer::module(Arc::clone(library), window.clone()) {
                Ok(renderer) => return Ok(renderer),
                Err(RenderError::Start(cause)) => self.refuse(path, &cause),
                Err(cause) => self.refuse(path, &cause),
            }
        }
        #[cfg(feature = "graphics")]
        return window.map_or_else(Renderer::offscreen, Renderer::window);
        #[cfg(not(feature = "graphics"))]
        Err(RenderError::Start(NO_GRAPHICS.into()))
    }

    /// Notes that a library cannot be used.
    pub fn refuse(&self, path: &str, cause: &dyn Display) {
        self.faults.lock().push(unusable(path, cause));
    }

    fn create<S: Service>(&self, opened: &Option<Opened<S>>) -> Option<Instance<S>> {
        let Opened { library, path } = opened.as_ref()?;
        library.create().map_err(|failure| self.refuse(path, &failure)).ok()
    }
}

impl World {
    /// Makes the audio module that `"Modules"` names, for a plugin that plays sound. There is none if
    /// no library is named, or if that library cannot be used, which is reported.
    pub fn audio_module(&mut self) -> Option<Instance<AudioRef<'static>>> {
        let module = self.modules().audio();
        self.report_module_errors();
        module
    }

    pub(crate) fn modules(&self) -> &Arc<Modules> {
        self.services.of_features.of()
    }

    pub(crate) fn report_module_errors(&mut self) {
        self.modules().take_errors().into_iter().for_each(|error| self.report(error));
    }
}

impl<S: Service> Opened<S> {
    pub fn new(choice: &Choice, assets: &Assets, workers: &Workers) -> Result<Self, Error> {
        let file = choice.file(assets.dir());
        let host = HostServices::new(&file, &choice.settings, assets, workers);
        let library =
            Library::open(&file, host).map_err(|failure| unusable(&choice.path, &failure))?;
        Ok(Self { library: Arc::new(library), path: choice.path.clone() })
    }
}

pub(crate) fn unusable(path: &str, cause: &dyn Display) -> Error {
    Error::new(ErrorKind::ModuleUnusable, &[cause]).in_file(path, None)
}
