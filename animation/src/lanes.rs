//! Vectors, rotations and transforms, four at a time. Each field has a lane for each of the four.

use std::ops::{Add, Mul, Sub};

use glam::{Affine3A, Mat3A, Mat4, Vec3A, Vec4};

/// The values in one group.
pub(crate) const LANES: usize = 4;

/// Four values of one type, a field to a vector.
pub(crate) trait Lanes: Copy {
    /// Packs four values. Each is given as the first fields of a `Vec4`.
    fn gather(values: [Vec4; LANES]) -> Self;

    /// The values that lie `share` of the way to `other`.
    fn toward(self, other: Self, share: Vec4) -> Self;
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Vec3x4 {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Quatx4 {
    pub axis: Vec3x4,
    pub w: Vec4,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Transformx4 {
    pub position: Vec3x4,
    pub rotation: Quatx4,
    pub scale: Vec3x4,
}

#[inline(always)]
fn transpose([a, b, c, d]: [Vec4; 4]) -> [Vec4; 4] {
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(a, b, c, d).transpose();
    [x_axis, y_axis, z_axis, w_axis]
}

impl Lanes for Vec4 {
    fn gather(values: [Vec4; LANES]) -> Self {
        transpose(values)[0]
    }

    #[inline(always)]
    fn toward(self, other: Self, share: Vec4) -> Self {
        self + (other - self) * share
    }
}

impl Lanes for Vec3x4 {
    fn gather(values: [Vec4; LANES]) -> Self {
        let [x, y, z, _] = transpose(values);
        Self { x, y, z }
    }

    #[inline(always)]
    fn toward(self, other: Self, share: Vec4) -> Self {
        self + (other - self) * share
    }
}

impl Lanes for Quatx4 {
    fn gather(values: [Vec4; LANES]) -> Self {
        let [x, y, z, w] = transpose(values);
        Self { axis: Vec3x4 { x, y, z }, w }
    }

    /// The two must be in one hemisphere.
    #[inline(always)]
    fn toward(self, other: Self, share: Vec4) -> Self {
        Self { axis: self.axis.toward(other.axis, share), w: self.w.toward(other.w, share) }
            .normalized()
    }
}

impl Vec3x4 {
    pub const ONE: Self = Self { x: Vec4::ONE, y: Vec4::ONE, z: Vec4::ONE };

    #[inline(always)]
    pub fn zip(self, other: Self, combine: impl Fn(Vec4, Vec4) -> Vec4) -> Self {
        let (x, y) = (combine(self.x, other.x), combine(self.y, other.y));
        Self { x, y, z: combine(self.z, other.z) }
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Vec4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    fn cross(self, Self { x, y, z }: Self) -> Self {
        Self { x: self.y * z - self.z * y, y: self.z * x - self.x * z, z: self.x * y - self.y * x }
    }

    /// The four vectors.
    #[inline(always)]
    fn scatter(self) -> [Vec3A; LANES] {
        let [a, b, c, d] = transpose([self.x, self.y, self.z, Vec4::ZERO]);
        [Vec3A::from_vec4(a), Vec3A::from_vec4(b), Vec3A::from_vec4(c), Vec3A::from_vec4(d)]
    }
}

impl Add for Vec3x4 {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Vec4::add)
    }
}

impl Sub for Vec3x4 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Vec4::sub)
    }
}

impl Mul<Vec4> for Vec3x4 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Vec4) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

impl Quatx4 {
    pub const IDENTITY: Self =
        Self { axis: Vec3x4 { x: Vec4::ZERO, y: Vec4::ZERO, z: Vec4::ZERO }, w: Vec4::ONE };

    #[inline(always)]
    fn dot(self, other: Self) -> Vec4 {
        self.axis.dot(other.axis) + self.w * other.w
    }

    /// Divides by a true square root. The faster estimate of its reciprocal differs between makers
    /// of processors.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        let factor = Vec4::ONE / self.dot(self).sqrt();
        Self { axis: self.axis * factor, w: self.w * factor }
    }

    /// Adds a multiple of `other`, or of its negative, whichever is in this one's hemisphere.
    #[inline(always)]
    pub fn plus_weighted(self, other: Self, weight: Vec4) -> Self {
        let weight = Vec4::select(self.dot(other).cmplt(Vec4::ZERO), -weight, weight);
        Self { axis: self.axis + other.axis * weight, w: self.w + other.w * weight }
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { w: -self.w, ..self }
    }
}

impl Mul for Quatx4 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            axis: other.axis * self.w + self.axis * other.w + self.axis.cross(other.axis),
            w: self.w * other.w - self.axis.dot(other.axis),
        }
    }
}

impl Transformx4 {
    pub const IDENTITY: Self =
        Self { position: Quatx4::IDENTITY.axis, rotation: Quatx4::IDENTITY, scale: Vec3x4::ONE };

    /// One step of a weighted sum, whose rotation must be normalised after the last.
    #[inline(always)]
    pub fn plus_weighted(&self, other: &Self, weight: Vec4) -> Self {
        Self {
            position: self.position + other.position * weight,
            rotation: self.rotation.plus_weighted(other.rotation, weight),
            scale: self.scale + other.scale * weight,
        }
    }

    #[inline(always)]
    pub fn matrices(&self) -> [Affine3A; LANES] {
        let Quatx4 { axis: axis @ Vec3x4 { x, y, z }, w } = self.rotation;
        let twice = axis + axis;
        let (xx, yy, zz) = (x * twice.x, y * twice.y, z * twice.z);
        let (xy, xz, yz) = (x * twice.y, x * twice.z, y * twice.z);
        let Vec3x4 { x: wx, y: wy, z: wz } = twice * w;
        let right = Vec3x4 { x: Vec4::ONE - (yy + zz), y: xy + wz, z: xz - wy };
        let up = Vec3x4 { x: xy - wz, y: Vec4::ONE - (xx + zz), z: yz + wx };
        let forward = Vec3x4 { x: xz + wy, y: yz - wx, z: Vec4::ONE - (xx + yy) };
        let (right, up) = ((right * self.scale.x).scatter(), (up * self.scale.y).scatter());
        let (forward, position) = ((forward * self.scale.z).scatter(), self.position.scatter());
        let matrix = |lane: usize| Affine3A {
            matrix3: Mat3A::from_cols(right[lane], up[lane], forward[lane]),
            translation: position[lane],
        };
        [matrix(0), matrix(1), matrix(2), matrix(3)]
    }
}
