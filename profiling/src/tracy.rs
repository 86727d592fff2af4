//! The link to Tracy. Without the `tracy` feature everything here compiles to nothing.

#[cfg(feature = "tracy")]
use tracy_client::Client;

/// Starts the Tracy client, which then waits for a viewer on loopback. May be called again.
pub fn start() {
    #[cfg(feature = "tracy")]
    let _ = Client::start();
}

/// Names the calling thread in the viewer.
pub fn name_thread(_name: &str) {
    #[cfg(feature = "tracy")]
    if let Some(client) = Client::running() {
        client.set_thread_name(_name);
    }
}

/// Marks the end of a frame.
#[inline]
pub fn frame_mark() {
    #[cfg(feature = "tracy")]
    if let Some(client) = Client::running() {
        client.frame_mark();
    }
}

/// A span of time on one thread, which ends when this is dropped.
#[must_use = "a zone ends when it is dropped"]
pub struct Zone {
    #[cfg(feature = "tracy")]
    #[doc(hidden)]
    pub span: Option<tracy_client::Span>,
}

impl Zone {
    /// Opens a zone whose name is known only at run time. [`zone!`](crate::zone) is cheaper.
    #[inline]
    pub fn named(_name: &str) -> Self {
        Self {
            #[cfg(feature = "tracy")]
            span: Client::running()
                .map(|client| client.span_alloc(Some(_name), "", file!(), line!(), 0)),
        }
    }
}

/// Times the rest of the enclosing block as a Tracy zone: `zone!("find path");`.
///
/// Without the `tracy` feature it is no code at all.
#[cfg(feature = "tracy")]
#[macro_export]
macro_rules! zone {
    ($name:literal) => {
        let _zone = $crate::Zone {
            span: $crate::tracy_client::Client::running()
                .map(|client| client.span($crate::tracy_client::span_location!($name), 0)),
        };
    };
}

/// Times the rest of the enclosing block as a Tracy zone: `zone!("find path");`.
///
/// Without the `tracy` feature it is no code at all.
#[cfg(not(feature = "tracy"))]
#[macro_export]
macro_rules! zone {
    ($name:literal) => {};
}

/// Adds a point to a Tracy plot: `plot!("enemies", count);`.
///
/// Without the `tracy` feature the value is not evaluated.
#[cfg(feature = "tracy")]
#[macro_export]
macro_rules! plot {
    ($name:literal, $value:expr) => {
        if let Some(client) = $crate::tracy_client::Client::running() {
            client.plot($crate::tracy_client::plot_name!($name), $value as f64);
        }
    };
}

/// Adds a point to a Tracy plot: `plot!("enemies", count);`.
///
/// Without the `tracy` feature the value is not evaluated.
#[cfg(not(feature = "tracy"))]
#[macro_export]
macro_rules! plot {
    ($name:literal, $value:expr) => {
        if false {
            let _ = $value as f64;
        }
    };
}
