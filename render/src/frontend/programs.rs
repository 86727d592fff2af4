//! A game's custom shaders. Each is validated on first use and on every change, and a backend gets
//! only the last valid version.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scurry_assets::{AssetError, Handle, Shader, identity, is_sole};

use crate::program::{Program, ShaderRole, error_in};

/// One entry serves all of a shader's roles, since two handles would prevent its sweeping.
struct Entry {
    shader: Handle<Shader>,
    /// The last valid version, if any, for each role that the shader has been used in.
    valid: FxHashMap<ShaderRole, Option<Arc<Program>>>,
}

#[derive(Default)]
pub(super) struct Programs {
    entries: FxHashMap<usize, Entry>,
    /// Errors not yet reported.
    pub errors: Vec<AssetError>,
}

impl Programs {
    /// A shader's last valid version, or `None` if it was never valid.
    pub fn get(&mut self, shader: &Handle<Shader>, role: ShaderRole) -> Option<Arc<Program>> {
        let new = || Entry { shader: shader.clone(), valid: FxHashMap::default() };
        let entry = self.entries.entry(identity(shader)).or_insert_with(new);
        entry.valid.entry(role).or_insert_with(|| check(shader, role, &mut self.errors)).clone()
    }

    /// Validates the reloaded shader with this identity. Returns whether it is in use and valid.
    pub fn refresh(&mut self, resource: usize, role: ShaderRole) -> bool {
        let Some(Entry { shader, valid }) = self.entries.get_mut(&resource) else {
            return false;
        };
        let Some(last) = valid.get_mut(&role) else { return false };
        let fresh = check(shader, role, &mut self.errors);
        fresh.map(|program| *last = Some(program)).is_some()
    }

    /// Forgets the shaders that have no other owner.
    pub fn sweep(&mut self) {
        self.entries.retain(|_, entry| !is_sole(&entry.shader));
    }
}

fn check(
    shader: &Handle<Shader>,
    role: ShaderRole,
    errors: &mut Vec<AssetError>,
) -> Option<Arc<Program>> {
    scurry_profiling::zone!("check a shader");
    let checked = Program::new(shader.get().source(), role);
    checked.map_err(|error| errors.push(error_in(shader, error))).ok().map(Arc::new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shader_that_had_both_roles_is_freed() {
        let (mut programs, shader) = (Programs::default(), Handle::new(Shader::new("")));
        let text = Arc::downgrade(&shader.get());
        for role in [ShaderRole::Material, ShaderRole::Pass, ShaderRole::Material] {
            assert!(programs.get(&shader, role).is_none());
            programs.sweep();
        }
        assert_eq!(programs.errors.len(), 2, "it is checked once for each role");
        drop(shader);
        programs.sweep();
        assert!(text.upgrade().is_none());
    }
}
