//! A texture as a save holds it.

use serde::{Deserialize, Serialize};

use super::{Texture, TextureFormat};
use crate::AssetError;
use crate::bulky::{Base64, Bulky};

#[derive(Serialize, Deserialize)]
pub(crate) struct TextureForm {
    size: [u32; 2],
    format: TextureFormat,
    levels: Vec<Base64<u8>>,
}

impl Bulky for Texture {
    type Form = TextureForm;

    fn to_form(&self) -> TextureForm {
        let levels: Vec<Base64<u8>> = self.levels().map(|level| Base64(level.into())).collect();
        TextureForm { size: self.size(), format: self.format(), levels }
    }

    fn from_form(TextureForm { size, format, levels }: TextureForm) -> Result<Self, AssetError> {
        Self::from_levels(size, format, levels.into_iter().map(|level| level.0).collect())
    }
}
