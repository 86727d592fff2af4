//! The frontend's meshes, materials and batches, made for handles as nuts come to use them.
//!
//! A resource stays on the device while anything else holds its handle, so a bullet's mesh is
//! uploaded once however rarely one flies.

use crate::types::MeshNut;
use rustc_hash::FxHashMap;
use scurry_assets::{Handle, Material, Mesh, identity, is_sole};
use scurry_render::{BatchId, Frontend, MaterialDesc, MaterialId, MeshId, MeshSource};
use std::sync::Arc;

pub(super) struct Batches {
    meshes: FxHashMap<usize, (Handle<Mesh>, MeshId)>,
    materials: FxHashMap<usize, (Handle<Material>, MaterialId)>,
    /// By the identities of a mesh and a material.
    batches: FxHashMap<(usize, usize), BatchId>,
    plain: Handle<Material>,
}

struct Triangles(Arc<Mesh>, Vec<[f32; 8]>);

impl Triangles {
    fn of(mesh: Arc<Mesh>) -> Self {
        let whole: &[[f32; 10]] = bytemuck::cast_slice(mesh.vertices());
        let drawn = |vertex: &[f32; 10]| std::array::from_fn(|at: usize| vertex[at]);
        Self(Arc::clone(&mesh), whole.iter().map(drawn).collect())
    }
}

impl MeshSource for Triangles {
    fn vertices(&self) -> &[[f32; 8]] {
        &self.1
    }

    fn indices(&self) -> &[u32] {
        self.0.indices()
    }

    fn reach(&self) -> f32 {
        self.0.reach()
    }
}

impl Default for Batches {
    fn default() -> Self {
        Self {
            meshes: FxHashMap::default(),
            materials: FxHashMap::default(),
            batches: FxHashMap::default(),
            plain: Handle::new(Material::default()),
        }
    }
}

impl Batches {
    /// The batch that draws this, unless it has no mesh. A new mesh starts to upload.
    #[inline]
    pub fn of(&mut self, frontend: &mut Frontend, nut: &MeshNut) -> Option<BatchId> {
        let key: (usize, usize) =
            (identity(nut.mesh.as_ref()?), identity(nut.material.as_ref().unwrap_or(&self.plain)));
        self.batches.get(&key).copied().or_else(|| self.add(frontend, nut, key))
    }

    /// Sends the new value of the resource with this identity, if it is in use.
    pub fn refresh(&self, frontend: &mut Frontend, resource: usize) {
        if let Some((mesh, id)) = self.meshes.get(&resource) {
            frontend.replace_mesh(*id, Arc::new(Triangles::of(mesh.get())));
        } else if let Some((material, id)) = self.materials.get(&resource) {
            frontend.replace_material(*id, describe(&material.get()));
        }
    }

    /// Removes the resources that nothing else holds, with their batches. Those have no objects,
    /// since an object's nut holds both of its handles.
    pub fn sweep(&mut self, frontend: &mut Frontend) {
        let (mut meshes, mut materials): (Vec<MeshId>, Vec<MaterialId>) = Default::default();
        meshes.extend(self.meshes.extract_if(|_, (mesh, _)| is_sole(mesh)).map(|(_, (_, id))| id));
        materials.extend(
            self.materials.extract_if(|_, (material, _)| is_sole(material)).map(|(_, (_, id))| id),
        );
        if meshes.is_empty() && materials.is_empty() {
            return;
        }
        let is_gone = |(mesh, material): &(usize, usize), _: &mut BatchId| -> bool {
            !self.meshes.contains_key(mesh) || !self.materials.contains_key(material)
        };
        for (_, batch) in self.batches.extract_if(is_gone) {
            frontend.remove_batch(batch);
        }
        meshes.into_iter().for_each(|mesh: MeshId| frontend.remove_mesh(mesh));
        materials.into_iter().for_each(|material: MaterialId| frontend.remove_material(material));
    }

    #[cold]
    fn add(
        &mut self,
        frontend: &mut Frontend,
        nut: &MeshNut,
        key: (usize, usize),
    ) -> Option<BatchId> {
        let (mesh, material): (&Handle<Mesh>, &Handle<Material>) =
            (nut.mesh.as_ref()?, nut.material.as_ref().unwrap_or(&self.plain));
        let new_mesh = || (mesh.clone(), frontend.add_mesh(Arc::new(Triangles::of(mesh.get()))));
        let mesh: MeshId = self.meshes.entry(key.0).or_insert_with(new_mesh).1;
        let new_material = || (material.clone(), frontend.add_material(describe(&material.get())));
        let material: MaterialId = self.materials.entry(key.1).or_insert_with(new_material).1;

        let batch: BatchId = frontend.add_batch(mesh, material);
        self.batches.insert(key, batch);
        Some(batch)
    }
}

fn describe(material: &Material) -> MaterialDesc {
    let &Material { diffuse, specular, specularity, smoothness, .. }: &Material = material;
    MaterialDesc { diffuse, specular, specularity, smoothness }
}
