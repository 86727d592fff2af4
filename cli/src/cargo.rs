//! Runs Cargo to build a Rust game, and to list the crates that are linked into it.

use crate::Failure;
use crate::target::Target;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// A crate that goes into an executable.
#[derive(Default)]
pub struct Package {
    pub name: String,
    /// An SPDX expression, or empty.
    pub license: String,
    /// The licence file that the crate's manifest names, if any.
    pub license_file: Option<PathBuf>,
    pub authors: Vec<String>,
    pub repository: String,
    pub folder: PathBuf,
    /// The enabled features.
    pub features: Vec<String>,
}

/// The Cargo profile that a game is shipped with, unless the user names another.
pub const EXPORT_PROFILE: &str = "export";

/// Links Microsoft's C runtime into the game, since a player's Windows may lack its DLL.
const STATIC_RUNTIME: &str =
    r#"--config=target.'cfg(target_env="msvc")'.rustflags=['-Ctarget-feature=+crt-static']"#;

/// Builds a game, and returns the path of its executable.
pub fn build(dir: &Path, profile: &str, target: &Target) -> Result<PathBuf, Failure> {
    // Defines the export profile for a game whose manifest lacks it.
    let inherit = format!("--config=profile.{EXPORT_PROFILE}.inherits='release'");
    let mut flags =
        vec!["build", "--message-format=json-render-diagnostics", &inherit, "--profile", profile];
    flags.extend(target.0.iter().flat_map(|tuple| ["--target", tuple]));
    flags.extend(target.is_windows().then_some(STATIC_RUNTIME));
    let messages = run_cargo(dir, &flags)?;
    let manifest = dir.join("Cargo.toml").canonicalize().ok();
    let executable = |line| {
        let message: Value = serde_json::from_str(line).ok()?;
        let is_own = Path::new(message["manifest_path"].as_str()?).canonicalize().ok() == manifest;
        message["executable"].as_str().filter(|_| is_own).map(PathBuf::from)
    };
    match &messages.lines().filter_map(executable).collect::<Vec<_>>()[..] {
        [only] => Ok(only.clone()),
        all => Err(Failure::at(dir, format!("it builds {} executables, and not one", all.len()))),
    }
}

/// The crates that are linked into a game. Omits the game itself, the `pruned` crates, and
/// dependencies that only the `pruned` crates have.
///
/// Procedural macros and build dependencies run in the compiler, and are left out. The exception is
/// a build dependency named `*-src`, which by convention holds a C library that is linked in.
pub fn linked_packages(
    dir: &Path,
    target: &Target,
    pruned: &[&str],
) -> Result<Vec<Package>, Failure> {
    // `cargo metadata` also lists the dependencies of tests and of other workspace members.
    let tree = |edges| {
        let mut arguments = vec!["tree", "--edges", edges, "--prefix=none", "--format={p}|{f}|"];
        arguments.extend(["--target", target.tuple()]);
        arguments.extend(pruned.iter().flat_map(|name| ["--prune", name]));
        run_cargo(dir, &arguments)
    };
    let (normal, with_build) = (tree("normal,no-proc-macro")?, tree("normal,build,no-proc-macro")?);
    let sources =
        with_build.lines().filter_map(tree_line).filter(|((name, _), _)| name.ends_with("-src"));
    let features: BTreeMap<_, _> =
        sources.chain(normal.lines().skip(1).filter_map(tree_line)).collect();

    let metadata =
        run_cargo(dir, &["metadata", "--format-version=1", "--filter-platform", target.tuple()])?;
    let metadata: Value =
        serde_json::from_str(&metadata).map_err(|cause| Failure::at(dir, cause))?;
    let linked = |package: &Value| {
        let text = |key| package[key].as_str().unwrap_or("");
        let features = features.get(&(text("name"), text("version")))?;
        let folder = Path::new(text("manifest_path")).parent()?;
        Some(Package {
            name: text("name").into(),
            license: text("license").into(),
            license_file: package["license_file"].as_str().map(|file| folder.join(file)),
            authors: serde_json::from_value(package["authors"].clone()).unwrap_or_default(),
            repository: text("repository").into(),
            folder: folder.into(),
            features: features.split(',').map(String::from).collect(),
        })
    };
    Ok(metadata["packages"].as_array().into_iter().flatten().filter_map(linked).collect())
}

/// The name and version, and the features, in a line such as `log v0.4.22 (/source)|std,kv|`.
fn tree_line(line: &str) -> Option<((&str, &str), &str)> {
    let mut fields = line.rsplitn(3, '|').skip(1);
    let (features, mut words) = (fields.next()?, fields.next()?.split(' '));
    Some(((words.next()?, words.next()?.strip_prefix('v')?), features))
}

/// Runs Cargo and returns its stdout. Cargo's progress and errors go to the terminal.
fn run_cargo(dir: &Path, arguments: &[&str]) -> Result<String, Failure> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    let Output { status, stdout, .. } = (cargo.args(arguments).current_dir(dir))
        .stderr(Stdio::inherit())
        .output()
        .map_err(|cause| Failure::at(dir, format_args!("a game in Rust needs `cargo`: {cause}")))?;
    match status.success() {
        true => Ok(String::from_utf8_lossy(&stdout).into_owned()),
        false => Err(Failure::at(dir, format_args!("`cargo {}` failed", arguments[0]))),
    }
}
