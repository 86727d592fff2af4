//! The window and the input devices: winit and gilrs, a native window module, or none if headless.

#[cfg(feature = "graphics")]
mod clipboard;
#[cfg(feature = "graphics")]
mod keys;
mod module;
#[cfg(feature = "gamepad")]
mod pads;
#[cfg(feature = "graphics")]
mod proxy;
#[cfg(feature = "graphics")]
mod window;

use crate::base::{Error, ErrorKind, InputEvent, Window, WindowChange};
use crate::features::modules::Modules;
use glam::UVec2;
use scurry_assets::Texture;
use scurry_render::{RenderError, Renderer};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use module::input_event;

/// The refresh of the display that a window is on.
#[derive(Clone, Copy)]
pub(crate) struct Refresh {
    pub period: Duration,
    /// Whether presenting a frame under VSync waits for the display.
    pub blocks: bool,
}

/// A window and the gamepads, as the game's thread sees them. The default methods suit no window.
pub(crate) trait Device: Send {
    /// Appends the events since the last call, and returns whether the window is still open.
    fn poll(&mut self, _events: &mut Vec<InputEvent>, _warnings: &mut Vec<Error>) -> bool {
        true
    }

    /// Called in every frame with the lock state that the game wants.
    fn set_mouse_locked(&mut self, _locked: bool) {}

    fn change_window(&mut self, _change: WindowChange) {}

    /// The display's refresh, if it is known.
    fn refresh(&self) -> Option<Refresh> {
        None
    }

    /// Restarts the renderer, on the thread where that is allowed.
    fn restart(&mut self, renderer: &mut Renderer) -> Result<(), RenderError> {
        renderer.restart()
    }
}

/// No window. It grants any size that the game asks for.
#[derive(Default)]
pub(crate) struct NullDevice {
    new_size: Option<UVec2>,
}

impl Device for NullDevice {
    fn poll(&mut self, events: &mut Vec<InputEvent>, _: &mut Vec<Error>) -> bool {
        events.extend(self.new_size.take().map(InputEvent::Resize));
        true
    }

    fn change_window(&mut self, change: WindowChange) {
        if let WindowChange::Size(size) = change {
            self.new_size = Some(size);
        }
    }
}

/// Plays a game in the window module's window, or else the built-in one. Needs the main thread.
pub(crate) fn with_window<R: Send>(
    wanted: &Window,
    #[cfg_attr(not(feature = "graphics"), expect(unused_variables))] icon: Option<&Texture>,
    modules: &Arc<Modules>,
    game: impl FnOnce(Renderer, Box<dyn Device>) -> R + Send,
) -> Result<R, Error> {
    let played = module::with_window(wanted, modules, game);
    #[cfg(feature = "graphics")]
    return played.unwrap_or_else(|game| window::with_window(wanted, icon, modules, game));
    #[cfg(not(feature = "graphics"))]
    played.unwrap_or_else(|_| {
        Err(Error::new(ErrorKind::Window, &[&crate::features::modules::NO_GRAPHICS]))
    })
}

/// Runs `game` on a new thread, while `serve` runs the window's event loop on this one.
fn run_on_game_thread<R: Send>(
    game: impl FnOnce() -> Result<R, Error> + Send,
    serve: impl FnOnce(),
) -> Result<R, Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("game".into()).spawn_scoped(scope, game);
        let thread = thread.map_err(|cause| Error::new(ErrorKind::Threads, &[&cause]))?;
        serve();
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[cfg(test)]
mod tests;
