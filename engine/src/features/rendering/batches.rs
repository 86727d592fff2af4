//! Maps mesh and material handles to the render frontend's resources and batches, on first use.
//!
//! A resource stays on the device while anything else holds its handle, so a bullet's mesh is
//! uploaded once however rarely one flies.

use super::materials::Materials;
use rustc_hash::{FxHashMap, FxHashSet};
use scurry_assets::{Handle, Material, Mesh, Part, identity, is_sole};
use scurry_render::{BatchId, Frontend, MaterialId, MeshId};

/// The material key of a nut without a material, which is drawn with its mesh's own materials.
const FROM_MESH: usize = 0;

pub(super) struct Batches {
    meshes: FxHashMap<usize, (Handle<Mesh>, MeshId)>,
    materials: Materials,
    /// The identities of materials whose batches still name their former frontend material.
    moved_materials: FxHashSet<usize>,
    /// Keyed by the identities of a mesh and a material.
    batches: FxHashMap<(usize, usize), BatchId>,
    default_material: Handle<Material>,
}

impl Default for Batches {
    fn default() -> Self {
        Self {
            meshes: FxHashMap::default(),
            materials: Materials::default(),
            moved_materials: FxHashSet::default(),
            batches: FxHashMap::default(),
            default_material: Handle::new(Material::default()),
        }
    }
}

impl Batches {
    /// The batch that draws a mesh with a material, or else with its own. A new mesh starts to upload.
    #[inline]
    pub fn of(
        &mut self,
        frontend: &mut Frontend,
        mesh: &Handle<Mesh>,
        material: Option<&Handle<Material>>,
    ) -> BatchId {
        let key = (identity(mesh), material.map_or(FROM_MESH, identity));
        self.batches.get(&key).copied().unwrap_or_else(|| self.add(frontend, mesh, material, key))
    }

    /// Sends the new value of the resource with this identity, if it is in use. Call
    /// [`follow_moved_materials`](Self::follow_moved_materials) after a frame's last.
    pub fn refresh(&mut self, frontend: &mut Frontend, resource: usize) {
        if let Some((mesh, id)) = self.meshes.get(&resource).cloned() {
            frontend.replace_mesh(id, mesh.get());
            if let Some(&batch) = self.batches.get(&(resource, FROM_MESH)) {
                let materials = self.own_materials(frontend, &mesh.get());
                frontend.set_batch_materials(batch, &materials);
            }
        } else if self.materials.get(resource).is_none() {
            frontend.refresh(resource);
        } else if self.materials.refresh(frontend, resource) {
            self.moved_materials.insert(resource);
        }
    }

    /// Updates the batches of the materials that an edit has parted from their equals.
    pub fn follow_moved_materials(&mut self, frontend: &mut Frontend) {
        if self.moved_materials.is_empty() {
            return;
        }
        let moved = std::mem::take(&mut self.moved_materials);
        let has_moved =
            |part: &Part| part.material.as_ref().is_some_and(|it| moved.contains(&identity(it)));
        let mut with_own_materials = Vec::new();
        for (&(mesh, material), &batch) in &self.batches {
            if moved.contains(&material) {
                frontend.set_batch_materials(batch, self.materials.get(material).as_slice());
            } else if material == FROM_MESH {
                let mesh = self.meshes[&mesh].0.get();
                with_own_materials
                    .extend(mesh.parts().iter().any(has_moved).then_some((batch, mesh)));
            }
        }
        for (batch, mesh) in with_own_materials {
            let materials = self.own_materials(frontend, &mesh);
            frontend.set_batch_materials(batch, &materials);
        }
    }

    /// Removes the resources that nothing else holds, with their batches. Such batches are empty,
    /// since an object's nut holds both of its handles, and a mesh holds its own materials.
    pub fn sweep(&mut self, frontend: &mut Frontend) {
        let unused = self.meshes.extract_if(|_, (mesh, _)| is_sole(mesh));
        let meshes = Vec::from_iter(unused.map(|(_, (_, id))| id));
        let materials = self.materials.take_unused();
        if !meshes.is_empty() || !materials.is_empty() {
            let is_gone = |&(mesh, material): &(usize, usize), _: &mut BatchId| {
                !self.meshes.contains_key(&mesh)
                    || (material != FROM_MESH && self.materials.get(material).is_none())
            };
            for (_, batch) in self.batches.extract_if(is_gone) {
                frontend.remove_batch(batch);
            }
        }
        meshes.into_iter().for_each(|mesh| frontend.remove_mesh(mesh));
        materials.into_iter().for_each(|material| self.materials.release(frontend, material));
        frontend.sweep();
    }

    #[cold]
    fn add(
        &mut self,
        frontend: &mut Frontend,
        mesh: &Handle<Mesh>,
        material: Option<&Handle<Material>>,
        key: (usize, usize),
    ) -> BatchId {
        let new_mesh = || (mesh.clone(), frontend.add_mesh(mesh.get()));
        let id = self.meshes.entry(key.0).or_insert_with(new_mesh).1;
        let materials = match material {
            Some(material) => vec![self.material(frontend, Some(material))],
            None => self.own_materials(frontend, &mesh.get()),
        };
        let batch = frontend.add_batch(id, materials[0]);
        frontend.set_batch_materials(batch, &materials);
        self.batches.insert(key, batch);
        batch
    }

    /// The material of each part of a mesh. A mesh has at least one part.
    fn own_materials(&mut self, frontend: &mut Frontend, mesh: &Mesh) -> Vec<MaterialId> {
        let of = |part: &Part| self.material(frontend, part.material.as_ref());
        mesh.parts().iter().map(of).collect()
    }

    fn material(
        &mut self,
        frontend: &mut Frontend,
        given: Option<&Handle<Material>>,
    ) -> MaterialId {
        self.materials.get_or_add(frontend, given.unwrap_or(&self.default_material))
    }
}
