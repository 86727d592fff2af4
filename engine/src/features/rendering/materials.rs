//! Maps material handles to the render frontend's materials.
//!
//! Handles with equal values share one frontend material, so their objects share a draw. Each spawn
//! of a prefab with an inline material has such a handle. A handle that is then given another value
//! moves to a frontend material of its own, and the others stay as they are.

use rustc_hash::{FxHashMap, FxHasher};
use scurry_assets::{Handle, Material, identity, is_sole};
use scurry_render::{Frontend, MaterialId};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A material of the frontend.
struct Uploaded {
    value: Arc<Material>,
    /// The number of handles that map to it.
    handles: usize,
    /// Its key in `Materials::by_digest`, if new handles can join it.
    digest: Option<u64>,
}

#[derive(Default)]
pub(super) struct Materials {
    by_identity: FxHashMap<usize, (Handle<Material>, MaterialId)>,
    /// Of unequal materials with one digest, only the first is here.
    by_digest: FxHashMap<u64, MaterialId>,
    uploaded: FxHashMap<MaterialId, Uploaded>,
}

impl Materials {
    /// The frontend material of the handle with this identity, if that handle is in use.
    pub fn get(&self, identity: usize) -> Option<MaterialId> {
        self.by_identity.get(&identity).map(|&(_, id)| id)
    }

    /// The frontend material of a handle. It is added if no equal one exists.
    pub fn get_or_add(&mut self, frontend: &mut Frontend, handle: &Handle<Material>) -> MaterialId {
        if let Some(id) = self.get(identity(handle)) {
            return id;
        }
        let value = handle.get();
        let digest = digest(&value);
        let id = match self.by_digest.get(&digest).copied() {
            Some(id) if self.uploaded[&id].value == value => {
                self.uploaded_mut(id).handles += 1;
                id
            }
            taken => self.upload(frontend, value, taken.is_none().then_some(digest)),
        };
        self.by_identity.insert(identity(handle), (handle.clone(), id));
        id
    }

    /// Sends a handle's new value. Returns whether the handle now maps to another material.
    pub fn refresh(&mut self, frontend: &mut Frontend, identity: usize) -> bool {
        let Some((handle, id)) = self.by_identity.get(&identity).cloned() else { return false };
        let (value, uploaded) = (handle.get(), self.uploaded_mut(id));
        let is_edited = uploaded.value != value;
        if is_edited && uploaded.handles > 1 {
            uploaded.handles -= 1;
            let own = self.upload(frontend, value, None);
            self.by_identity.insert(identity, (handle, own));
            return true;
        }
        // An equal value is sent too, since one of its textures may have been reloaded.
        frontend.replace_material(id, &value);
        uploaded.value = value;
        if let Some(digest) = uploaded.digest.take_if(|_| is_edited) {
            self.by_digest.remove(&digest);
        }
        false
    }

    /// Forgets the handles that nothing else holds, and returns their materials for
    /// [`release`](Self::release).
    pub fn take_unused(&mut self) -> Vec<MaterialId> {
        let unused = self.by_identity.extract_if(|_, (handle, _)| is_sole(handle));
        unused.map(|(_, (_, id))| id).collect()
    }

    /// Counts one handle less for a material, and removes the material after its last.
    pub fn release(&mut self, frontend: &mut Frontend, id: MaterialId) {
        let uploaded = self.uploaded_mut(id);
        uploaded.handles -= 1;
        if uploaded.handles == 0 {
            if let Some(digest) = self.uploaded.remove(&id).and_then(|it| it.digest) {
                self.by_digest.remove(&digest);
            }
            frontend.remove_material(id);
        }
    }

    fn upload(
        &mut self,
        frontend: &mut Frontend,
        value: Arc<Material>,
        digest: Option<u64>,
    ) -> MaterialId {
        let id = frontend.add_material(&value);
        self.by_digest.extend(digest.map(|digest| (digest, id)));
        self.uploaded.insert(id, Uploaded { value, handles: 1, digest });
        id
    }

    fn uploaded_mut(&mut self, id: MaterialId) -> &mut Uploaded {
        self.uploaded.get_mut(&id).expect("a material stays while a handle maps to it")
    }
}

/// A hash of a material's value. A field that is left out can only cost a shared draw, since
/// materials are also compared.
fn digest(it: &Material) -> u64 {
    let mut hasher = FxHasher::default();
    let colors = [it.diffuse, it.specular, it.emissive].map(|color| color.to_array());
    let uvs = [it.uv_scale, it.uv_offset].map(|uv| uv.to_array());
    let factors = [
        it.specularity,
        it.smoothness,
        it.roughness.unwrap_or(-1.0),
        it.metalness,
        it.emissive_intensity,
        it.opacity,
        it.alpha_cutoff,
        it.normal_strength,
        it.parallax,
        it.glossiness.unwrap_or(-1.0),
        it.transmission,
        it.occlusion_strength,
    ];
    let numbers = colors.as_flattened().iter().chain(uvs.as_flattened()).chain(&factors);
    numbers.chain(it.uniforms.values().flatten()).for_each(|it| hasher.write_u32(it.to_bits()));
    (it.alpha_mode, it.texture_wrap, it.texture_filter).hash(&mut hasher);
    (it.double_sided, it.unlit, it.stochastic_tiling, it.uses()).hash(&mut hasher);
    hasher.finish()
}
