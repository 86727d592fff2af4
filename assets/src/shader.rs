//! The text of a material's shader. Plain data, for any thread.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::bulky::Bulky;
use crate::{AssetError, Resource, Source};

/// WGSL text, from a .wgsl file or from code. The renderer checks it when it is first drawn with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shader(String);

impl Shader {
    /// A shader with this WGSL text.
    pub fn new(source: impl Into<String>) -> Self {
        Self(source.into())
    }

    /// The WGSL text.
    pub fn source(&self) -> &str {
        &self.0
    }
}

impl Resource for Shader {
    const NAME: &'static str = "Shader";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        source.text().map(Self)
    }

    fn write_inline<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.write_form(serializer)
    }

    fn read_inline<'de, D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        Self::read_form(object)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ShaderForm {
    source: String,
}

impl Bulky for Shader {
    type Form = ShaderForm;

    fn to_form(&self) -> ShaderForm {
        ShaderForm { source: self.source().into() }
    }

    fn from_form(form: ShaderForm) -> Result<Self, AssetError> {
        Ok(Self::new(form.source))
    }
}
