//! Queries by type for code that knows a type only by its name, such as a script or a tool.

use super::NutRef;
use crate::base::{Error, ErrorKind, from_json};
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
        let is_rust_type = (self.types.index_of(rust_type(base)))
            .is_some_and(|index| self.types.kinds[index as usize].info.name == base.name);
        if is_rust_type {
            return of.lineage.contains(&rust_type(base));
        }
        let mut bases = std::iter::successors(Some(of), |it| self.type_named(it.base()?).ok());
        bases.any(|it| it.name == base.name)
    }

    /// As [`all`](Self::all), for a type that is known only at run time.
    pub fn all_of_type(&self, of: &TypeInfo) -> impl Iterator<Item = NutRef<'_>> {
        self.all_of(rust_type(of)).filter(|nut| self.is_based_on(nut.type_info(), of))
    }

    /// As [`near`](Self::near), for a type that is known only at run time.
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

/// The Rust type behind a nut type. A type defined at run time has its base's.
fn rust_type(of: &TypeInfo) -> TypeId {
    of.lineage.last().copied().unwrap_or(TypeId::of::<()>())
}
