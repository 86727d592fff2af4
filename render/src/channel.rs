//! What passes hand to each other.

/// Something that one pass writes and others read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    /// The picture so far: light up to `toneMapping`, and screen colours from there on or without it.
    Picture,
    /// The picture, while it is light.
    Light,
    /// The picture, once it is screen colours.
    Screen,
    Depth,
    GBuffer,
    ShadowMaps,
    Occlusion,
    /// The sky, with its light and its fog.
    Sky,
    Exposure,
}

impl Channel {
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Picture | Self::Light | Self::Screen)
    }

    /// Whether it makes sense only in a list that works in linear light.
    pub fn is_linear(self) -> bool {
        matches!(self, Self::Light | Self::Sky | Self::Exposure)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Picture | Self::Light | Self::Screen => "a picture",
            Self::Depth => "depth",
            Self::GBuffer => "the G-buffer",
            Self::ShadowMaps => "shadow maps",
            Self::Occlusion => "ambient occlusion",
            Self::Sky => "the sky",
            Self::Exposure => "the exposure",
        }
    }
}
