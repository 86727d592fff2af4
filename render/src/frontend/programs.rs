//! The game's own shaders. Each is checked when it is first used and whenever it changes, and a
//! backend gets only its last sound version.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scurry_assets::{AssetError, ErrorKind, Handle, Shader, identity, is_sole};

use crate::program::{Flaw, Program, Role};

struct Entry {
    shader: Handle<Shader>,
    sound: Option<Arc<Program>>,
}

#[derive(Default)]
pub(super) struct Programs {
    entries: FxHashMap<(usize, Role), Entry>,
    /// Those that nobody has been told of.
    pub errors: Vec<AssetError>,
}

impl Programs {
    /// A shader's last sound version, if it has had one.
    pub fn get(&mut self, shader: &Handle<Shader>, role: Role) -> Option<Arc<Program>> {
        let entry: &Entry = self.entries.entry((identity(shader), role)).or_insert_with(|| Entry {
            shader: shader.clone(),
            sound: check(shader, role, &mut self.errors),
        });
        entry.sound.clone()
    }

    /// Checks the new value of the shader with this identity, and tells whether it is in use and sound.
    pub fn refresh(&mut self, resource: usize, role: Role) -> bool {
        let Some(entry) = self.entries.get_mut(&(resource, role)) else { return false };
        let sound: Option<Arc<Program>> = check(&entry.shader, role, &mut self.errors);
        sound.map(|program: Arc<Program>| entry.sound = Some(program)).is_some()
    }

    /// Forgets those that nothing else holds.
    pub fn sweep(&mut self) {
        self.entries.retain(|_, entry: &mut Entry| !is_sole(&entry.shader));
    }
}

fn check(
    shader: &Handle<Shader>,
    role: Role,
    errors: &mut Vec<AssetError>,
) -> Option<Arc<Program>> {
    scurry_profiling::zone!("check a shader");
    let checked: Result<Program, Flaw> = Program::new(shader.get().source(), role);
    checked.map_err(|flaw: Flaw| errors.push(error_in(shader, flaw))).ok().map(Arc::new)
}

pub(super) fn error_in(shader: &Handle<Shader>, (line, message): Flaw) -> AssetError {
    let file: String = shader.path().unwrap_or("a shader made in code").into();
    AssetError { kind: ErrorKind::Malformed, file, line, message, placeholder: false }
}
