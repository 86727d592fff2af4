//! How a mesh, a texture or a shader that was made in code is written into a save.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::Pod;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::AssetError;
use crate::embed::is_embedding;

/// A resource that is too bulky to be written anywhere but in a save. A hash of the world, or a
/// property's value, has `null` for it.
pub(crate) trait Bulky: Sized {
    type Form: Serialize + for<'de> Deserialize<'de>;

    fn to_form(&self) -> Self::Form;
    fn from_form(form: Self::Form) -> Result<Self, AssetError>;

    fn write_form<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match is_embedding() {
            true => self.to_form().serialize(serializer),
            false => serializer.serialize_none(),
        }
    }

    fn read_form<'de, D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        Self::from_form(Self::Form::deserialize(object)?).map_err(Error::custom)
    }
}

/// Plain values, as the Base64 of their bytes.
pub(crate) struct Base64<T>(pub Vec<T>);

impl<T: Pod> Serialize for Base64<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytemuck::cast_slice(&self.0)))
    }
}

impl<'de, T: Pod> Deserialize<'de> for Base64<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes =
            BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(Error::custom)?;
        values(&bytes).map(Self).ok_or_else(|| Error::custom("the data is cut short"))
    }
}

/// `bytes` as values, however they are aligned, if they are a whole number of them.
pub(crate) fn values<T: Pod>(bytes: &[u8]) -> Option<Vec<T>> {
    bytes.len().is_multiple_of(size_of::<T>()).then(|| {
        let mut values = vec![T::zeroed(); bytes.len() / size_of::<T>()];
        bytemuck::cast_slice_mut(&mut values).copy_from_slice(bytes);
        values
    })
}
