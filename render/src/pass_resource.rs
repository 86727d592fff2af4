//! The resources that passes exchange, by which a pass list is validated.

/// A texture or buffer that one pass writes and others read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PassResource {
    /// The colour buffer in either range: HDR before `toneMapping`, and sRGB after or without it.
    Color,
    /// The colour buffer in linear HDR.
    Hdr,
    /// The colour buffer in sRGB, after tone mapping.
    Ldr,
    Depth,
    GBuffer,
    ShadowMaps,
    Occlusion,
    /// The sky's lookup tables, for the background, ambient light and fog.
    Sky,
    Exposure,
}

impl PassResource {
    pub fn is_color(self) -> bool {
        matches!(self, Self::Color | Self::Hdr | Self::Ldr)
    }

    /// Whether the resource needs a pass list that shades in linear HDR.
    pub fn is_linear(self) -> bool {
        matches!(self, Self::Hdr | Self::Sky | Self::Exposure)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Color | Self::Hdr | Self::Ldr => "a picture",
            Self::Depth => "depth",
            Self::GBuffer => "the G-buffer",
            Self::ShadowMaps => "shadow maps",
            Self::Occlusion => "ambient occlusion",
            Self::Sky => "the sky",
            Self::Exposure => "the exposure",
        }
    }
}
