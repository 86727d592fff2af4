//! The system that a game is exported for.

use crate::Failure;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::Path;
use std::process::Command;

/// The C++ compiler and linker for Windows on other systems, and its Debian package.
const MINGW: [&str; 2] = ["x86_64-w64-mingw32-g++", "g++-mingw-w64-x86-64-posix"];

/// One of rustc's targets, or with `None` the system that the tool runs on.
#[derive(Default)]
pub struct Target(pub Option<String>);

impl Target {
    /// The target of this name, for the toolchain of `dir`. The host's own name is the default.
    pub fn named(tuple: Option<String>, dir: &Path) -> Self {
        let is_host = |tuple: &String| {
            let host = rustc(dir).arg("--print=host-tuple").output();
            host.is_ok_and(|host| host.stdout.trim_ascii() == tuple.as_bytes())
        };
        Self(tuple.filter(|tuple| !is_host(tuple)))
    }

    /// Cargo's name for it.
    pub fn tuple(&self) -> &str {
        self.0.as_deref().unwrap_or("host-tuple")
    }

    pub fn is_windows(&self) -> bool {
        self.0.as_ref().map_or(cfg!(windows), |tuple| tuple.contains("-windows"))
    }

    pub fn executable_suffix(&self) -> &'static str {
        match self.0 {
            None => EXE_SUFFIX,
            Some(_) if self.is_windows() => ".exe",
            Some(_) => "",
        }
    }

    /// What stands before and after the name of a dynamic library.
    pub fn library_affixes(&self) -> [&'static str; 2] {
        match &self.0 {
            None => [DLL_PREFIX, DLL_SUFFIX],
            Some(_) if self.is_windows() => ["", ".dll"],
            Some(tuple) if tuple.contains("-apple") => ["lib", ".dylib"],
            Some(_) => ["lib", ".so"],
        }
    }

    /// The commands that install what is missing to build for it, with the toolchain of `dir`.
    pub fn missing_tools(&self, dir: &Path) -> Result<Vec<String>, Failure> {
        let Some(tuple) = &self.0 else { return Ok(Vec::new()) };
        let mut commands = Vec::new();
        match rustc(dir).args(["--print=target-libdir", "--target", tuple]).output() {
            Ok(output) if !output.status.success() => {
                let cause = format!(
                    "Rust has no target \"{tuple}\". For Windows, give x86_64-pc-windows-gnu"
                );
                return Err(Failure::Usage(cause.into()));
            }
            Ok(output) if Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir() => {}
            _ => commands.push(format!("rustup target add {tuple}")),
        }
        let [compiler, package] = MINGW;
        let needs_mingw = tuple == "x86_64-pc-windows-gnu" && !cfg!(windows);
        if needs_mingw && Command::new(compiler).arg("--version").output().is_err() {
            commands
                .push(format!("apt install {package}, or your system's package with {compiler}"));
        }
        Ok(commands)
    }
}

fn rustc(dir: &Path) -> Command {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.current_dir(dir);
    rustc
}
