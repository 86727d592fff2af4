//! What the tool asks of Cargo, for a game in Rust.

use crate::Failure;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// Builds a game, and gives its executable.
pub fn build(dir: &Path, profile: &str) -> Result<PathBuf, Failure> {
    let flags: [&str; 4] =
        ["build", "--message-format=json-render-diagnostics", "--profile", profile];
    let messages: String = ask(dir, &flags)?;
    let manifest: Option<PathBuf> = dir.join("Cargo.toml").canonicalize().ok();
    let executable = |line: &str| -> Option<PathBuf> {
        let message: Value = serde_json::from_str(line).ok()?;
        let is_own: bool =
            Path::new(message["manifest_path"].as_str()?).canonicalize().ok() == manifest;
        message["executable"].as_str().filter(|_| is_own).map(PathBuf::from)
    };
    match &messages.lines().filter_map(executable).collect::<Vec<PathBuf>>()[..] {
        [only] => Ok(only.clone()),
        all => {
            Err(Failure::at(dir, format_args!("it builds {} executables, and not one", all.len())))
        }
    }
}

/// What `cargo metadata` says of each crate that goes into a game, or into its build.
pub fn dependencies(dir: &Path) -> Result<Vec<Value>, Failure> {
    // The metadata also has what only a workspace's other members need, and their tests.
    let tree: String =
        ask(dir, &["tree", "--edges=normal,build", "--prefix=none", "--format={p}"])?;
    let used: BTreeSet<Vec<&str>> =
        tree.lines().skip(1).map(|line: &str| line.split(' ').take(2).collect()).collect();
    let metadata: String =
        ask(dir, &["metadata", "--format-version=1", "--filter-platform=host-tuple"])?;
    let mut metadata: Value =
        serde_json::from_str(&metadata).map_err(|cause| Failure::at(dir, cause))?;
    let mut packages: Vec<Value> =
        serde_json::from_value(metadata["packages"].take()).unwrap_or_default();
    packages.retain(|package: &Value| {
        let [name, version]: [&str; 2] =
            ["name", "version"].map(|key| package[key].as_str().unwrap_or(""));
        used.contains(&vec![name, &format!("v{version}")])
    });
    Ok(packages)
}

/// Its progress and its complaints go to the terminal.
fn ask(dir: &Path, arguments: &[&str]) -> Result<String, Failure> {
    let mut cargo: Command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    let Output { status, stdout, .. }: Output = (cargo.args(arguments).current_dir(dir))
        .stderr(Stdio::inherit())
        .output()
        .map_err(|cause| Failure::at(dir, format_args!("a game in Rust needs `cargo`: {cause}")))?;
    match status.success() {
        true => Ok(String::from_utf8_lossy(&stdout).into_owned()),
        false => Err(Failure::at(dir, format_args!("`cargo {}` failed", arguments[0]))),
    }
}
