//! Decodes the primitives of `KHR_draco_mesh_compression` into ordinary accessors.

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex,
};

use super::buffers::Buffers;
use super::schema::{Accessor, DracoPrimitive, Primitive, Root};
use crate::import::parsed::item;
use crate::limits::{MAX_TRIANGLES, MAX_VERTICES};
use crate::mesh::check_size;
use crate::text::excerpt;

/// Points each compressed primitive at new accessors, which hold its decoded data.
pub(super) fn decode_primitives(root: &mut Root, buffers: &mut Buffers) -> Result<(), String> {
    let mut meshes = std::mem::take(&mut root.meshes);
    let mut decoder = Decoder { root, buffers, points: 0, triangles: 0 };
    for (number, mesh) in meshes.iter_mut().enumerate() {
        for primitive in &mut mesh.primitives {
            let Some(from) = primitive.extensions.draco.take() else { continue };
            (decoder.replace(primitive, &from))
                .map_err(|message| format!("mesh {number}: {message}"))?;
        }
    }
    root.meshes = meshes;
    Ok(())
}

struct Decoder<'a> {
    root: &'a mut Root,
    buffers: &'a mut Buffers,
    /// The totals of the primitives decoded so far.
    points: usize,
    triangles: usize,
}

impl Decoder<'_> {
    fn replace(&mut self, primitive: &mut Primitive, from: &DracoPrimitive) -> Result<(), String> {
        let mesh = self.decode(from.buffer_view)?;
        for (name, &id) in &from.attributes {
            let Some(accessor) = primitive.attributes.get_mut(name) else { continue };
            let normalized = item(&self.root.accessors, *accessor, "accessor")?.normalized;
            let attribute = (mesh.attribute_by_unique_id(id))
                .ok_or_else(|| format!("its Draco data has no {}", excerpt(name)))?;
            *accessor = self.add_attribute(attribute, mesh.num_points(), normalized)?;
        }
        let count = 3 * mesh.num_faces();
        self.buffers.reserve_decoded(count * size_of::<u32>())?;
        let bytes = mesh.faces().as_flattened().iter().flat_map(|point| point.0.to_le_bytes());
        let indices = Accessor {
            component_type: component_type(DataType::Uint32)?,
            count,
            r#type: "SCALAR".to_owned(),
            ..Accessor::default()
        };
        primitive.indices = Some(self.add_accessor(indices, bytes.collect()));
        // Draco gives a list of triangles even for a strip.
        primitive.mode = None;
        Ok(())
    }

    fn decode(&mut self, view: usize) -> Result<Mesh, String> {
        // The input counts too, since any number of primitives may name one view.
        let stored = self.buffers.view(self.root, view)?.0.len();
        let bytes_left = self.buffers.reserve_decoded(stored)?;
        let limits = DecodeLimits::default()
            .with_max_points((MAX_VERTICES - self.points) as u64)
            .with_max_faces((MAX_TRIANGLES - self.triangles) as u64)
            .with_max_decoded_bytes(bytes_left as u64);
        let mut input =
            DecoderBuffer::new(self.buffers.view(self.root, view)?.0).with_limits(limits);
        let mut mesh = Mesh::new();
        (MeshDecoder::new().decode(&mut input, &mut mesh))
            .map_err(|error| format!("its Draco data cannot be decoded: {error}"))?;
        self.points += mesh.num_points();
        self.triangles += mesh.num_faces();
        check_size(self.points, self.triangles)?;
        Ok(mesh)
    }

    /// Adds an accessor with the attribute's value at each point. Points may share a value.
    fn add_attribute(
        &mut self,
        attribute: &PointAttribute,
        count: usize,
        normalized: bool,
    ) -> Result<usize, String> {
        let width = usize::from(attribute.num_components());
        let accessor = Accessor {
            component_type: component_type(attribute.data_type())?,
            normalized,
            count,
            r#type: if width == 1 { "SCALAR".to_owned() } else { format!("VEC{width}") },
            ..Accessor::default()
        };
        let size = width * attribute.data_type().byte_length();
        self.buffers.reserve_decoded(count * size)?;
        let (values, stride) = (attribute.buffer().data(), attribute.byte_stride() as usize);
        let mut bytes = Vec::with_capacity(count * size);
        for point in 0..count as u32 {
            let start = attribute.mapped_index(PointIndex(point)).0 as usize * stride;
            let value = values.get(start..start + size);
            bytes.extend(value.ok_or_else(|| format!("its Draco data lacks vertex {point}"))?);
        }
        Ok(self.add_accessor(accessor, bytes))
    }

    fn add_accessor(&mut self, accessor: Accessor, bytes: Vec<u8>) -> usize {
        let buffer_view = Some(self.root.buffer_views.len());
        self.root.buffer_views.push(self.buffers.add(bytes));
        self.root.accessors.push(Accessor { buffer_view, ..accessor });
        self.root.accessors.len() - 1
    }
}

/// glTF's code for one of Draco's types.
fn component_type(data_type: DataType) -> Result<u32, String> {
    Ok(match data_type {
        DataType::Int8 => 5120,
        DataType::Uint8 => 5121,
        DataType::Int16 => 5122,
        DataType::Uint16 => 5123,
        DataType::Int32 | DataType::Uint32 => 5125,
        DataType::Float32 => 5126,
        other => return Err(format!("its Draco data is of {other:?}, which glTF does not allow")),
    })
}
