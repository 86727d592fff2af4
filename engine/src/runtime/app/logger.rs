//! The logger, which writes to standard error, to a shipped game's log file and to plugins' listeners.

use super::log_file::LogFile;
use crate::base::Reporter;
use log::{Log, Metadata, Record};
use std::io::Write;

pub(super) type Listener = Box<dyn Fn(&Record<'_>) + Send + Sync>;

struct Logger {
    terminal: env_logger::Logger,
    file: LogFile,
    listeners: Vec<Listener>,
}

/// Starts the log, unless the game has a logger of its own. `RUST_LOG` sets how much is in it.
pub(super) fn start(listeners: Vec<Listener>, file: LogFile) {
    let filter = env_logger::Env::default()
        .default_filter_or("info,wgpu=off,winit=warn,naga=warn,symphonia=off");
    let mut builder = env_logger::Builder::from_env(filter);
    builder.format(|out, record| out.write_all(line(record).as_bytes()));
    let terminal = builder.build();
    let level = terminal.filter();
    if log::set_boxed_logger(Box::new(Logger { terminal, file, listeners })).is_ok() {
        log::set_max_level(level);
    }
}

fn line(record: &Record<'_>) -> String {
    format!("{}: {}\n", record.level().as_str().to_lowercase(), record.args())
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
        if !self.terminal.matches(record) {
            return;
        }
        self.terminal.log(record);
        self.file.add(record.level(), || line(record));
        if record.target() != Reporter::LOG_TARGET {
            self.listeners.iter().for_each(|listen| listen(record));
        }
    }

    fn flush(&self) {
        self.terminal.flush();
    }
}
