//! Converts glTF meshes. Only the vertices that a primitive's triangles use are read, so many
//! primitives may share one large accessor.

use glam::Vec4;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::deformers::Deformers;
use super::materials::UvSets;
use super::schema::{Primitive, Root};
use crate::color::{TABLES, to_byte};
use crate::import::builder::{Builder, finite, unit};
use crate::import::parsed::{ImportedMesh, item};
use crate::limits::{MAX_MORPH_DELTAS, MAX_VERTICES, check_limit};
use crate::mesh::{check_size, pack_tangent};
use crate::{Source, Vertex};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// How many corners a primitive may have beyond the stored ones. Unstored elements are zero.
const MAX_UNSTORED: usize = 4096;

/// Converts each mesh of the file. A mesh without triangles gives `None`.
pub(super) fn convert(
    source: &mut Source<'_>,
    root: &Root,
    buffers: &Buffers,
    uv_sets: &[UvSets],
) -> Result<Vec<Option<ImportedMesh>>, String> {
    // Primitives are all opened and counted first, so that too many are refused before any is
    // built.
    let mut meshes = Vec::new();
    let (mut triangles, mut sparse, mut deltas) = (0, 0, 0);
    for (number, mesh) in root.meshes.iter().enumerate() {
        let mut primitives = Vec::new();
        for from in &mesh.primitives {
            let opened = Triangles::open(root, buffers, uv_sets, from)
                .map_err(|message| format!("mesh {number}: {message}"))?;
            let Some(mut primitive) = opened else { continue };
            triangles += primitive.triangles();
            sparse += primitive.accessors().map(Accessor::sparse_count).sum::<usize>();
            check_size(primitive.positions.count, triangles)?;
            check_limit(sparse, 8 * MAX_VERTICES, "sparse elements")?;
            let deformers = Deformers::open(root, buffers, from, primitive.positions.count)
                .and_then(|it| {
                    deltas += it.targets() * primitive.most_vertices();
                    check_limit(deltas, MAX_MORPH_DELTAS, "vertices in its morph targets")
                        .map(|()| it)
                });
            let stays_rigid =
                |cause| source.warn(source.hint(format!("mesh {number} stays rigid: {cause}")));
            primitive.deformers = deformers.map_err(stays_rigid).unwrap_or_default();
            primitives.push(primitive);
        }
        primitives.sort_by_key(|primitive| primitive.material);
        meshes.push(primitives);
    }

    let mut builder = Builder::default();
    let mut remap = VertexRemap::default();
    let build = |(number, primitives): (usize, Vec<Triangles<'_>>)| {
        (primitives.iter().try_for_each(|primitive| primitive.add_to(&mut builder, &mut remap)))
            .and_then(|()| builder.finish())
            .map_err(|message| format!("mesh {number}: {message}"))
    };
    meshes.into_iter().enumerate().map(build).collect()
}

/// Maps one primitive's elements to the builder's vertices. A reset costs only the entries used.
#[derive(Default)]
struct VertexRemap {
    by_element: Vec<Option<u32>>,
    filled: Vec<u32>,
}

impl VertexRemap {
    fn reset(&mut self, count: usize) {
        self.filled.drain(..).for_each(|element| self.by_element[element as usize] = None);
        self.by_element.resize(count.max(self.by_element.len()), None);
    }

    fn get(&mut self, element: usize, add: impl FnOnce() -> u32) -> u32 {
        *self.by_element[element].get_or_insert_with(|| {
            self.filled.push(element as u32);
            add()
        })
    }
}

/// A primitive of triangles.
struct Triangles<'a> {
    mode: u32,
    material: Option<usize>,
    indices: Option<Accessor<'a>>,
    positions: Accessor<'a>,
    normals: Option<Accessor<'a>>,
    tangents: Option<Accessor<'a>>,
    uvs: Option<Accessor<'a>>,
    second_uvs: Option<Accessor<'a>>,
    colors: Option<Accessor<'a>>,
    deformers: Deformers<'a>,
}

impl<'a> Triangles<'a> {
    /// `None` for lines and points, and for a primitive without positions or triangles.
    fn open(
        root: &Root,
        buffers: &'a Buffers,
        uv_sets: &[UvSets],
        from: &Primitive,
    ) -> Result<Option<Self>, String> {
        let mode = match from.mode.unwrap_or(TRIANGLES) {
            ..TRIANGLES => return Ok(None),
            mode @ ..=FAN => mode,
            other => return Err(format!("there is no primitive mode {other}")),
        };
        let open = |number: Option<usize>, width| {
            number.map(|number| Accessor::open(root, buffers, number, width)).transpose()
        };
        let Some(positions) = open(from.attributes.get("POSITION").copied(), 3)? else {
            return Ok(None);
        };
        let attribute = |name, width| match open(from.attributes.get(name).copied(), width)? {
            Some(list) if list.count < positions.count => {
                Err(format!("it has {} positions, but {} of {name}", positions.count, list.count))
            }
            list => Ok(list),
        };
        let UvSets(sets) = match from.material {
            Some(number) => *item(uv_sets, number, "material")?,
            None => UvSets::USUAL,
        };
        let [first, second] = sets.map(|set| format!("TEXCOORD_{set}"));
        let primitive = Self {
            mode,
            material: from.material,
            indices: open(from.indices, 1)?,
            normals: attribute("NORMAL", 3)?,
            tangents: attribute("TANGENT", 3)?,
            uvs: attribute(&first, 2)?,
            // A damaged second set is left out, since it is often of no use to any map.
            second_uvs: attribute(&second, 2).unwrap_or(None),
            colors: attribute("COLOR_0", 3)?.map(Accessor::normalized),
            deformers: Deformers::default(),
            positions,
        };
        let corners = primitive.corners();
        if corners.count > MAX_UNSTORED + 4 * corners.stored_count() {
            let stored = corners.stored_count();
            return Err(format!("it claims {} corners, but has data for {stored}", corners.count));
        }
        Ok(Some(primitive).filter(|primitive| primitive.triangles() > 0))
    }

    fn accessors(&self) -> impl Iterator<Item = &Accessor<'a>> {
        let optional = [&self.indices, &self.normals, &self.tangents, &self.colors];
        optional.into_iter().chain([&self.uvs, &self.second_uvs]).flatten().chain([&self.positions])
    }

    /// The accessor that has an element for each corner.
    fn corners(&self) -> &Accessor<'a> {
        self.indices.as_ref().unwrap_or(&self.positions)
    }

    fn triangles(&self) -> usize {
        match self.mode {
            TRIANGLES => self.corners().count / 3,
            _ => self.corners().count.saturating_sub(2),
        }
    }

    /// An upper bound on the vertices that it gives.
    fn most_vertices(&self) -> usize {
        let shared = self.normals.as_ref().map_or(usize::MAX, |_| self.positions.count);
        shared.min(3 * self.triangles())
    }

    fn add_to(&self, builder: &mut Builder, remap: &mut VertexRemap) -> Result<(), String> {
        remap.reset(self.positions.count);
        for number in 0..self.triangles() {
            let corners = match self.mode {
                STRIP => [number, number + 1 + number % 2, number + 2 - number % 2],
                FAN => [number + 1, number + 2, 0],
                _ => [3 * number, 3 * number + 1, 3 * number + 2],
            };
            let elements @ [a, b, c] = match &self.indices {
                Some(indices) => corners.map(|corner| indices.index(corner)),
                None => corners,
            };
            let (highest, count) = (a.max(b).max(c), self.positions.count);
            if highest >= count {
                return Err(format!("it uses index {highest} but has only {count} vertices"));
            }
            // Strips are joined by triangles that repeat a corner.
            if self.mode == STRIP && (a == b || b == c || a == c) {
                continue;
            }
            let mut add = |element| self.add_vertex(builder, element);
            let triangle =
                match (&self.normals, self.second_uvs.is_some() || !self.deformers.is_empty()) {
                    (Some(_), _) => elements.map(|element| remap.get(element, || add(element))),
                    // Corners that share no vertex get flat normals.
                    (None, true) => elements.map(add),
                    (None, false) => {
                        builder.polygon(&mut elements.map(|element| self.vertex(element)))?;
                        continue;
                    }
                };
            builder.triangle(triangle)?;
        }
        builder.end_part(self.material);
        Ok(())
    }

    fn add_vertex(&self, builder: &mut Builder, element: usize) -> u32 {
        let vertex = self.vertex(element);
        let index = match &self.second_uvs {
            Some(uvs) => builder.vertex_with_second_uv(vertex, uv(uvs.vector(element))),
            None => builder.vertex(vertex),
        };
        if !self.deformers.is_empty() {
            self.deformers.add(element, index as usize, &mut builder.deformation);
        }
        index
    }

    fn vertex(&self, element: usize) -> Vertex {
        let read = |list: &Option<Accessor<'_>>| Some(list.as_ref()?.vector(element));
        let direction = |vector: Vec4| unit(vector.truncate().as_dvec3());
        let mut vertex = Vertex {
            position: self.positions.vector(element).truncate().into(),
            ..Vertex::default()
        };
        if let Some(normal) = read(&self.normals) {
            vertex.normal = direction(normal);
            if let Some(tangent) = read(&self.tangents) {
                vertex.tangent = pack_tangent(direction(tangent).into(), tangent.w);
            }
        }
        vertex.uv = read(&self.uvs).map(uv).unwrap_or_default();
        if let Some([red, green, blue, alpha]) = read(&self.colors).map(<[f32; 4]>::from) {
            vertex.color =
                [TABLES.srgb(red), TABLES.srgb(green), TABLES.srgb(blue), to_byte(alpha)];
        }
        vertex
    }
}

fn uv(element: Vec4) -> [f32; 2] {
    finite([element.x, element.y])
}
