//! Native modules: dynamic libraries, named in options.json, that replace the built-in graphics,
//! physics, window or audio service.
//!
//! An unusable library is a non-fatal error: the game falls back to the built-in service.

mod host;
mod mailbox;

pub(crate) use mailbox::{EngineLink, Mailbox};

use crate::base::{Choice, Error, ErrorKind, Options};
use crate::world::World;
use glam::Vec3;
use host::HostServices;
use parking_lot::Mutex;
use scurry_assets::Assets;
use scurry_module::{AudioRef, GraphicsRef, Instance, Library, PhysicsRef, Service, WindowRef};
use scurry_physics::{ModulePhysics, Physics};
use scurry_render::{GraphicsApi, RenderError, Renderer, WindowHandle};
use std::fmt::Display;
use std::sync::Arc;

#[cfg(not(feature = "graphics"))]
pub(crate) const NO_GRAPHICS: &str = "this build does not have the `graphics` feature";

/// The built-in renderer on wgpu's no-op device, whichever graphics module is chosen.
pub(crate) fn no_op_renderer() -> Result<Renderer, RenderError> {
    #[cfg(feature = "graphics")]
    return Renderer::no_op();
    #[cfg(not(feature = "graphics"))]
    Err(RenderError::Start(NO_GRAPHICS.into()))
}

/// The opened module libraries, shared by all of an engine's worlds.
#[derive(Default)]
pub(crate) struct Modules {
    graphics: Option<OpenedLibrary<GraphicsRef<'static>>>,
    physics: Option<OpenedLibrary<PhysicsRef<'static>>>,
    window: Option<OpenedLibrary<WindowRef<'static>>>,
    audio: Option<OpenedLibrary<AudioRef<'static>>>,
    pub link: Arc<EngineLink>,
    /// The API of the built-in graphics service.
    #[cfg_attr(not(feature = "graphics"), expect(dead_code))]
    graphics_api: GraphicsApi,
    /// Errors from any thread that have not been reported yet.
    errors: Mutex<Vec<Error>>,
}

pub(crate) struct OpenedLibrary<S> {
    pub library: Arc<Library<S>>,
    /// The library's path as written in the options.
    pub path: String,
}

impl Modules {
    pub fn open(options: &Options, assets: &Assets, link: &Arc<EngineLink>) -> Self {
        fn open<S: Service>(
            choice: &Option<Choice>,
            (assets, link, errors): &mut (&Assets, &Arc<EngineLink>, Vec<Error>),
        ) -> Option<OpenedLibrary<S>> {
            let opened = OpenedLibrary::new(choice.as_ref()?, assets, link);
            opened.map_err(|error| errors.push(error)).ok()
        }
        let (choices, mut state) = (&options.modules, (assets, link, Vec::new()));
        Self {
            graphics: open(&choices.graphics, &mut state),
            physics: open(&choices.physics, &mut state),
            window: open(&choices.window, &mut state),
            audio: open(&choices.audio, &mut state),
            link: Arc::clone(link),
            graphics_api: options.graphics_api,
            errors: Mutex::new(state.2),
        }
    }

    pub fn take_errors(&self) -> Vec<Error> {
        std::mem::take(&mut self.errors.lock())
    }

    /// The physics module for a new world, if there is one.
    pub fn physics(&self, gravity: Vec3) -> Option<Box<dyn Physics>> {
        Some(Box::new(ModulePhysics::new(self.create(&self.physics)?, gravity)))
    }

    /// The error for a physics module that has failed during a step.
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
        if let Some(OpenedLibrary { library, path }) = &self.graphics {
            match Renderer::module(Arc::clone(library), window.clone()) {
                Ok(renderer) => return Ok(renderer),
                Err(RenderError::Start(cause)) => self.report_unusable(path, &cause),
                Err(cause) => self.report_unusable(path, &cause),
            }
        }
        #[cfg(feature = "graphics")]
        return match window {
            Some(window) => Renderer::window(self.graphics_api, window),
            None => Renderer::offscreen(self.graphics_api),
        };
        #[cfg(not(feature = "graphics"))]
        Err(RenderError::Start(NO_GRAPHICS.into()))
    }

    /// Queues the error for a library that cannot be used.
    pub fn report_unusable(&self, path: &str, cause: &dyn Display) {
        self.errors.lock().push(unusable(path, cause));
    }

    fn create<S: Service>(&self, opened: &Option<OpenedLibrary<S>>) -> Option<Instance<S>> {
        let OpenedLibrary { library, path } = opened.as_ref()?;
        library.create().map_err(|failure| self.report_unusable(path, &failure)).ok()
    }
}

impl World {
    /// Makes the audio module that `"Modules"` names, for a plugin that plays sound. There is none
    /// if no library is named, or if that library cannot be used, which is reported.
    pub fn audio_module(&mut self) -> Option<Instance<AudioRef<'static>>> {
        let module = self.modules().audio();
        self.report_module_errors();
        module
    }

    pub(crate) fn modules(&self) -> &Arc<Modules> {
        self.services.of_features.of()
    }

    pub(crate) fn report_module_errors(&mut self) {
        self.report_all(self.modules().take_errors());
    }
}

impl<S: Service> OpenedLibrary<S> {
    pub fn new(choice: &Choice, assets: &Assets, link: &Arc<EngineLink>) -> Result<Self, Error> {
        let file = choice.file(assets.dir());
        let host = HostServices::new::<S>(&file, &choice.settings, assets, link);
        let library =
            Library::open(&file, host).map_err(|failure| unusable(&choice.path, &failure))?;
        Ok(Self { library: Arc::new(library), path: choice.path.clone() })
    }
}

pub(crate) fn unusable(path: &str, cause: &dyn Display) -> Error {
    Error::new(ErrorKind::ModuleUnusable, &[cause]).in_file(path, None)
}
