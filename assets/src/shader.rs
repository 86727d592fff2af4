//! The text of a material's shader. Plain data, for any thread.

/// WGSL text, from a .wgsl file or from code. The renderer validates it on first use.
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
