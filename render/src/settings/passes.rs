//! Every render pass, with its inputs and outputs.

use std::sync::Arc;

use crate::channel::Channel;
use crate::program::Program;

/// The inputs and outputs of a pass.
#[derive(Clone, Copy)]
pub(crate) struct Flow<'a> {
    /// Inputs that an earlier pass must have written.
    pub reads: &'a [Channel],
    /// Inputs that are used only if the list writes them.
    pub takes: &'a [Channel],
    pub writes: &'a [Channel],
}

/// A game's custom pass, from [`Frontend::custom_pass`](crate::Frontend::custom_pass).
#[derive(Clone, Debug, PartialEq)]
pub struct OwnPass {
    pub(crate) name: String,
    pub(crate) program: Arc<Program>,
}

macro_rules! passes {
    ($(
        $(#[doc = $help:literal])+
        $pass:ident $name:literal reads [$($reads:ident),*] takes [$($takes:ident),*] writes [$($writes:ident),*];
    )*) => {
        /// One step in the drawing of a frame.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Pass {
            $($(#[doc = $help])+ $pass,)*
            /// A post-processing pass with a game's own shader.
            Own(OwnPass),
        }

        impl Pass {
            /// The built-in passes, in an order that works.
            pub const ALL: &[Self] = &[$(Self::$pass),*];

            /// The pass's name in `"Render Passes"`.
            pub fn name(&self) -> &str {
                match self {
                    $(Self::$pass => $name,)*
                    Self::Own(own) => &own.name,
                }
            }

            pub(crate) fn flow(&self) -> Flow<'_> {
                match self {
                    $(Self::$pass => Flow {
                        reads: &[$(Channel::$reads),*],
                        takes: &[$(Channel::$takes),*],
                        writes: &[$(Channel::$writes),*],
                    },)*
                    Self::Own(own) => {
                        Flow { reads: &own.program.reads, takes: &[], writes: &[Channel::Picture] }
                    }
                }
            }

            /// Adds a point to this pass's plot in Tracy.
            #[cfg(feature = "wgpu")]
            pub(crate) fn plot(&self, milliseconds: f64) {
                match self {
                    $(Self::$pass => scurry_profiling::plot!($name, milliseconds),)*
                    Self::Own(_) => scurry_profiling::plot!("own passes", milliseconds),
                }
            }
        }
    };
}

passes! {
    /// Draws the shadow maps.
    Shadows "shadows" reads [] takes [] writes [ShadowMaps];
    /// Draws and lights every object, with forward shading.
    Forward "forward" reads [] takes [ShadowMaps, Sky] writes [Picture, Depth];
    /// Draws opaque objects into the G-buffer.
    Geometry "geometry" reads [] takes [] writes [GBuffer, Depth];
    /// Dims ambient light in creases and corners.
    AmbientOcclusion "ambientOcclusion" reads [Depth] takes [] writes [Occlusion];
    /// Computes the sky, its ambient light and its fog.
    Atmosphere "atmosphere" reads [] takes [] writes [Sky];
    /// Lights the G-buffer.
    Lighting "lighting" reads [GBuffer, Depth] takes [ShadowMaps, Occlusion, Sky] writes [Light];
    /// Blends transparent objects into the picture, from back to front.
    Transparent "transparent" reads [Light, Depth] takes [ShadowMaps, Sky] writes [Light];
    /// Computes the auto exposure.
    Exposure "exposure" reads [Light] takes [] writes [Exposure];
    /// Adds a glow around bright pixels.
    Bloom "bloom" reads [Light] takes [] writes [Light];
    /// Blurs the picture.
    Blur "blur" reads [Picture] takes [] writes [Picture];
    /// Adds the ghosts and the halo of bright lights.
    LensFlare "lensFlare" reads [Light] takes [Exposure] writes [Light];
    /// Maps HDR colour to the display's range.
    ToneMapping "toneMapping" reads [Light] takes [Exposure] writes [Screen];
    /// Smooths jagged edges.
    Fxaa "fxaa" reads [Screen] takes [] writes [Screen];
}
