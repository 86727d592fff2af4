//! Types, and their nuts, for code that knows them only by name.

use super::NutRef;
use crate::base::error::{Error, ErrorKind};
use crate::base::serialize::from_json;
use crate::world::{Snapshot, TypeInfo};
use glam::Vec3;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::any::TypeId;

impl Snapshot {
    /// The type of nut that files call by this name.
    pub fn type_named(&self, name: &str) -> Result<&TypeInfo, Error> {
        Ok(&self.types.kinds[self.types.named(name)? as usize].info)
    }

    /// Whether a type is `base`, or is based on it.
    pub fn is_based_on(&self, of: &TypeInfo, base: &TypeInfo) -> bool {
        let is_rusts_own = (self.types.index_of(rust_type(base)))
            .is_some_and(|index| self.types.kinds[index as usize].info.name == base.name);
        if is_rusts_own {
            return of.lineage.contains(&rust_type(base));
        }
        let mut bases = std::iter::successors(Some(of), |it| self.type_named(it.base()?).ok());
        bases.any(|it| it.name == base.name)
    }

    /// As [`all`](Self::all).
    pub fn all_of_type(&self, of: &TypeInfo) -> impl Iterator<Item = NutRef<'_>> {
        self.all_of(rust_type(of)).filter(|nut| self.is_based_on(nut.type_info(), of))
    }

    /// As [`near`](Self::near).
    pub fn near_of_type(
        &self,
        of: &TypeInfo,
        centre: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = NutRef<'_>> {
        (self.near_any(rust_type(of), centre, radius))
            .filter(|nut| self.is_based_on(nut.type_info(), of))
    }

    /// Reads JSON by the rules of a file, and loads the resources that it names.
    pub fn read_json<T: DeserializeOwned>(&self, value: &Value) -> Result<T, Error> {
        (self.services.assets.scope(|| from_json(value)))
            .map_err(|cause| Error::new(ErrorKind::FileFlaw, &[&cause]))
    }
}

/// For a type that was defined at run time, it is that of its base.
fn rust_type(of: &TypeInfo) -> TypeId {
    of.lineage.last().copied().unwrap_or(TypeId::of::<()>())
}
