//! Turns glTF meshes into pieces. Only the vertices that a primitive's triangles use are read, so
//! many primitives may share one large accessor.

use glam::Vec4;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::materials::Mapping;
use super::schema::{Primitive, Root};
use crate::Vertex;
use crate::color::{TABLES, to_byte};
use crate::limits::{MAX_VERTICES, within};
use crate::mesh::{check_size, pack_tangent};
use crate::model::builder::{Builder, finite, unit};
use crate::model::import::Piece;
use crate::model::item;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// Corners that a primitive may have beyond those that the file stores, which are all zero.
const MAX_UNSTORED: usize = 4096;

/// A piece for each mesh of the file.
pub(super) fn convert(
    root: &Root,
    buffers: &Buffers,
    mappings: &[Mapping],
) -> Result<Vec<Option<Piece>>, String> {
    // All are opened and counted first, so that too many are refused before any is built.
    let mut meshes = Vec::new();
    let (mut triangles, mut sparse) = (0, 0);
    for (number, mesh) in root.meshes.iter().enumerate() {
        let mut surfaces = Vec::new();
        for primitive in &mesh.primitives {
            let opened = Surface::open(root, buffers, mappings, primitive)
                .map_err(|message| format!("mesh {number}: {message}"))?;
            let Some(surface) = opened else { continue };
            triangles += surface.triangles();
            sparse += surface.accessors().map(Accessor::sparse_count).sum::<usize>();
            check_size(surface.positions.count, triangles)?;
            within(sparse, 8 * MAX_VERTICES, "sparse elements")?;
            surfaces.push(surface);
        }
        surfaces.sort_by_key(|surface| surface.material);
        meshes.push(surfaces);
    }

    let mut builder = Builder::default();
    let mut ids = Ids::default();
    let build = |(number, surfaces): (usize, Vec<Surface<'_>>)| {
        (surfaces.iter().try_for_each(|surface| surface.add_to(&mut builder, &mut ids)))
            .and_then(|()| builder.finish())
            .map_err(|message| format!("mesh {number}: {message}"))
    };
    meshes.into_iter().enumerate().map(build).collect()
}

/// The builder's vertex for each element of one primitive. Emptying it costs only what was filled.
#[derive(Default)]
struct Ids {
    by_element: Vec<Option<u32>>,
    filled: Vec<u32>,
}

impl Ids {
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
struct Surface<'a> {
    mode: u32,
    material: Option<usize>,
    mapping: Mapping,
    indices: Option<Accessor<'a>>,
    positions: Accessor<'a>,
    normals: Option<Accessor<'a>>,
    tangents: Option<Accessor<'a>>,
    uvs: Option<Accessor<'a>>,
    colors: Option<Accessor<'a>>,
}

impl<'a> Surface<'a> {
    /// `None` for lines and points, and with no positions.
    fn open(
        root: &Root,
        buffers: &'a Buffers,
        mappings: &[Mapping],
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
        let mapping = match from.material {
            Some(number) => *item(mappings, number, "material")?,
            None => Mapping::default(),
        };
        let surface = Self {
            mode,
            material: from.material,
            mapping,
            indices: open(from.indices, 1)?,
            normals: attribute("NORMAL", 3)?,
            tangents: attribute("TANGENT", 3)?,
            uvs: attribute(&format!("TEXCOORD_{}", mapping.set), 2)?,
            colors: attribute("COLOR_0", 3)?.map(Accessor::normalized),
            positions,
        };
        let corners = surface.corners();
        if corners.count > MAX_UNSTORED + 4 * corners.stored_count() {
            let stored = corners.stored_count();
            return Err(format!("it claims {} corners, but has data for {stored}", corners.count));
        }
        Ok(Some(surface).filter(|surface| surface.triangles() > 0))
    }

    fn accessors(&self) -> impl Iterator<Item = &Accessor<'a>> {
        let optional = [&self.indices, &self.normals, &self.tangents, &self.uvs, &self.colors];
        optional.into_iter().flatten().chain([&self.positions])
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

    fn add_to(&self, builder: &mut Builder, ids: &mut Ids) -> Result<(), String> {
        ids.reset(self.positions.count);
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
            if self.normals.is_none() {
                builder.polygon(&mut elements.map(|element| self.vertex(element)))?;
                continue;
            }
            let id = |element| ids.get(element, || builder.vertex(self.vertex(element)));
            let triangle = elements.map(id);
            builder.triangle(triangle)?;
        }
        builder.end_part(self.material);
        Ok(())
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
        if let Some(uv) = read(&self.uvs) {
            vertex.uv =
                finite(self.mapping.transform.transform_point2(uv.truncate().truncate()).into());
        }
        if let Some([red, green, blue, alpha]) = read(&self.colors).map(<[f32; 4]>::from) {
            vertex.color =
                [TABLES.srgb(red), TABLES.srgb(green), TABLES.srgb(blue), to_byte(alpha)];
        }
        vertex
    }
}
