//! The text of a material's shader. Plain data, for any thread.

use crate::AssetError;
use crate::resource::{Format, Source};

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

impl Format for Shader {
    const SERDE_NAME: &'static str = "scurry::Shader";
    const NOUN: &'static str = "shader";

    fn decode(source: &mut Source<'_>) -> Result<Self, AssetError> {
        crate::text::decode(source.file, source.bytes.as_slice().into()).map(Self)
    }
}
