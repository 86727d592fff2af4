//! The logger, which writes to standard error and to plugins' listeners.

use crate::base::Reporter;
use log::{Log, Metadata, Record};
use std::io::Write;

pub(super) type Listener = Box<dyn Fn(&Record<'_>) + Send + Sync>;

struct Logger {
    terminal: env_logger::Logger,
    listeners: Vec<Listener>,
}

/// Starts the log, unless the game has a logger of its own. `RUST_LOG` sets how much is in it.
pub(super) fn start(listeners: Vec<Listener>) {
    let filter = env_logger::Env::default()
        .default_filter_or("info,wgpu=off,winit=warn,naga=warn,symphonia=off");
    let mut builder = env_logger::Builder::from_env(filter);
    builder.format(|out, record| {
        writeln!(out, "{}: {}", record.level().as_str().to_lowercase(), record.args())
    });
    let terminal = builder.build();
    let level = terminal.filter();
    if log::set_boxed_logger(Box::new(Logger { terminal, listeners })).is_ok() {
        log::set_max_level(level);
    }
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        self.terminal.enabled(metadata)
    }

    fn log(&self, record: &Record<'_>) {
        // A frame that is played again has written its lines. The reporter drops its own repeats.
        if scurry_jobs::is_muted() && record.target() != Reporter::LOG_TARGET {
            return;
        }
        self.terminal.log(record);
        if self.terminal.matches(record) && record.target() != Reporter::LOG_TARGET {
            self.listeners.iter().for_each(|listen| listen(record));
        }
    }

    fn flush(&self) {
        self.terminal.flush();
    }
}
