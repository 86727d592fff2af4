//! Faults on demand, for tests of recovery. Only tests compile this module.

use crate::Renderer;

/// A fault that [`Renderer::provoke`] can cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The render thread panics.
    Panic,
    /// The device is destroyed under the backend.
    DeviceLoss,
}

impl Renderer {
    /// Causes a real fault on the render thread. The next call reports it.
    pub fn provoke(&mut self, fault: Fault) {
        let _ = self.call(move |backend| match fault {
            Fault::Panic => panic!("a fault was provoked"),
            Fault::DeviceLoss => backend.lose_device(),
        });
    }
}
