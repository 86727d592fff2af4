//! Reads the elements of a glTF accessor in place. Opening an accessor checks its bounds and
//! allocates nothing, whatever count it claims.

use glam::{DAffine3, DMat4, Vec4};

use super::buffers::Buffers;
use super::schema::{self, Root, Sparse};
use crate::import::parsed::item;
use crate::text::excerpt;

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: u32) -> Result<Self, String> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            // 5124 is signed and not in the format, but some exporters write indices so.
            5124 | 5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("there is no component type {code}")),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value that stands for 1 in a normalised accessor.
    fn one(self) -> f64 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX.into(),
            Self::F32 => 1.0,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

/// A strided array whose elements are all known to lie within `bytes`.
#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    count: usize,
    component: Component,
}

impl<'a> Elements<'a> {
    fn new(
        (view, stride): (&'a [u8], usize),
        offset: usize,
        count: usize,
        component: Component,
        width: usize,
    ) -> Result<Self, String> {
        let size = component.size() * width;
        let stride = if stride == 0 { size } else { stride };
        if stride < size {
            return Err(format!("its elements of {size} bytes overlap at a stride of {stride}"));
        }
        let last = count.checked_sub(1);
        let length = last.map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = view.get(offset..offset.saturating_add(length)).ok_or_else(|| {
            format!("its {count} elements do not fit in its buffer view of {} bytes", view.len())
        })?;
        Ok(Self { bytes, stride, count, component })
    }

    fn get(self, element: usize, lane: usize) -> f64 {
        self.component.read(&self.bytes[element * self.stride + lane * self.component.size()..])
    }

    /// The index of `value`, by binary search. The elements must be in ascending order.
    fn search(self, value: f64) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if self.get(middle, 0) < value { (middle + 1, high) } else { (low, middle) };
        }
        (low < self.count && self.get(low, 0) == value).then_some(low)
    }
}

/// The first `count` elements of the accessor of this `number`, which holds matrices. With no
/// accessor, or no data in it, each is the identity.
pub(super) fn matrices(
    root: &Root,
    buffers: &Buffers,
    number: Option<usize>,
    count: usize,
) -> Result<Vec<DAffine3>, String> {
    let from = number.map(|number| item(&root.accessors, number, "accessor")).transpose()?;
    let Some((from, view)) = from.and_then(|from| Some((from, from.buffer_view?))) else {
        return Ok(vec![DAffine3::IDENTITY; count]);
    };
    let list =
        Elements::new(buffers.view(root, view)?, from.byte_offset, count, Component::F32, 16)
            .map_err(|message| format!("accessor {}: {message}", number.unwrap_or_default()))?;
    let matrix = |at| DMat4::from_cols_array(&std::array::from_fn(|lane| list.get(at, lane)));
    Ok((0..count).map(matrix).map(DAffine3::from_mat4).collect())
}

pub(super) struct Accessor<'a> {
    pub count: usize,
    width: usize,
    component: Component,
    normalized: bool,
    /// The base elements. Without them, every element is zero.
    dense: Option<Elements<'a>>,
    /// The indices of the elements that override `dense`, and their values.
    sparse: Option<(Elements<'a>, Elements<'a>)>,
}

impl<'a> Accessor<'a> {
    /// The accessor of this `number`, whose elements must have at least `least_width` components.
    pub fn open(
        root: &Root,
        buffers: &'a Buffers,
        number: usize,
        least_width: usize,
    ) -> Result<Self, String> {
        Self::new(root, buffers, item(&root.accessors, number, "accessor")?, least_width)
            .map_err(|message| format!("accessor {number}: {message}"))
    }

    fn new(
        root: &Root,
        buffers: &'a Buffers,
        from: &schema::Accessor,
        least_width: usize,
    ) -> Result<Self, String> {
        let is_meant = |name: &&str| name.eq_ignore_ascii_case(&from.r#type);
        let width = (["SCALAR", "VEC2", "VEC3", "VEC4"].iter().position(is_meant))
            .map(|place| place + 1)
            .filter(|&width| width >= least_width)
            .ok_or_else(|| {
                let found = excerpt(&from.r#type);
                format!("it is of {found:?}, where {least_width} numbers are needed")
            })?;
        let component = Component::of(from.component_type)?;
        let elements = |view, offset, count, of, width| {
            Elements::new(buffers.view(root, view)?, offset, count, of, width)
        };
        let dense = |view| elements(view, from.byte_offset, from.count, component, width);
        let sparse = |Sparse { count, indices, values }: &Sparse| {
            let of = Component::of(indices.component_type)?;
            let sparse_indices = elements(indices.buffer_view, indices.byte_offset, *count, of, 1)?;
            if !(1..*count).all(|at| sparse_indices.get(at - 1, 0) < sparse_indices.get(at, 0)) {
                return Err("its sparse indices do not rise".to_owned());
            }
            let values = elements(values.buffer_view, values.byte_offset, *count, component, width);
            Ok((sparse_indices, values?))
        };
        Ok(Self {
            count: from.count,
            width,
            component,
            normalized: from.normalized,
            dense: from.buffer_view.map(dense).transpose()?,
            sparse: from.sparse.as_deref().map(sparse).transpose()?,
        })
    }

    /// Reads integers as fractions of their range, as vertex colours always are.
    pub fn normalized(self) -> Self {
        Self { normalized: true, ..self }
    }

    /// The number of sparse elements.
    pub fn sparse_count(&self) -> usize {
        self.sparse.map_or(0, |(sparse_indices, _)| sparse_indices.count)
    }

    /// The number of elements for which the file has bytes.
    pub fn stored_count(&self) -> usize {
        self.dense.map_or(self.sparse_count(), |dense| dense.count)
    }

    /// An element below `count`, with 1 for the components that it lacks.
    pub fn vector(&self, element: usize) -> Vec4 {
        let mut vector = Vec4::ONE;
        let found = self.find(element);
        for lane in 0..self.width {
            let value = found.map_or(0.0, |(list, at)| list.get(at, lane));
            vector[lane] = match self.normalized && self.component != Component::F32 {
                true => (value / self.component.one()).max(-1.0) as f32,
                false => value as f32,
            };
        }
        vector
    }

    /// An element below `count`, as an index.
    pub fn index(&self, element: usize) -> usize {
        self.find(element).map_or(0, |(list, at)| list.get(at, 0) as usize)
    }

    fn find(&self, element: usize) -> Option<(Elements<'a>, usize)> {
        let listed = |(sparse_indices, values): (Elements<'a>, Elements<'a>)| {
            Some((values, sparse_indices.search(element as f64)?))
        };
        self.sparse.and_then(listed).or(self.dense.map(|dense| (dense, element)))
    }
}
