//! Every render pass, with its inputs and outputs.

use std::sync::Arc;

use crate::pass_resource::PassResource;
use crate::program::Program;

/// The inputs and outputs of a pass.
#[derive(Clone, Copy)]
pub(crate) struct PassIo<'a> {
    /// Inputs that an earlier pass must have written.
    pub reads: &'a [PassResource],
    /// Inputs that are used only if the list writes them.
    pub optional_reads: &'a [PassResource],
    pub writes: &'a [PassResource],
}

/// A game's custom pass, from [`Frontend::custom_pass`](crate::Frontend::custom_pass).
#[derive(Clone, Debug, PartialEq)]
pub struct CustomPass {
    pub(crate) name: String,
    pub(crate) program: Arc<Program>,
}

macro_rules! passes {
    ($(
        $(#[doc = $help:literal])+
        $pass:ident $name:literal reads [$($reads:ident),*] optional_reads [$($optional_reads:ident),*] writes [$($writes:ident),*];
    )*) => {
        /// One step in the drawing of a frame.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Pass {
            $($(#[doc = $help])+ $pass,)*
            /// A post-processing pass with a game's own shader.
            Custom(CustomPass),
        }

        impl Pass {
            /// The built-in passes.
            pub const ALL: &[Self] = &[$(Self::$pass),*];

            /// The pass's name in `"Render Passes"`.
            pub fn name(&self) -> &str {
                match self {
                    $(Self::$pass => $name,)*
                    Self::Custom(own) => &own.name,
                }
            }

            pub(crate) fn io(&self) -> PassIo<'_> {
                match self {
                    $(Self::$pass => PassIo {
                        reads: &[$(PassResource::$reads),*],
                        optional_reads: &[$(PassResource::$optional_reads),*],
                        writes: &[$(PassResource::$writes),*],
                    },)*
                    Self::Custom(own) => {
                        PassIo { reads: &own.program.reads, optional_reads: &[], writes: &[PassResource::Color] }
                    }
                }
            }

            /// Adds a point to this pass's plot in Tracy.
            #[cfg(feature = "wgpu")]
            pub(crate) fn plot(&self, milliseconds: f64) {
                match self {
                    $(Self::$pass => scurry_profiling::plot!($name, milliseconds),)*
                    Self::Custom(_) => scurry_profiling::plot!("own passes", milliseconds),
                }
            }
        }
    };
}

passes! {
    /// Draws the shadow maps.
    Shadows "shadows" reads [] optional_reads [] writes [ShadowMaps];
    /// Draws and lights every object, with forward shading.
    Forward "forward" reads [] optional_reads [ShadowMaps, Sky] writes [Color, Depth];
    /// Draws opaque objects into the G-buffer.
    Geometry "geometry" reads [] optional_reads [] writes [GBuffer, Depth];
    /// Dims ambient light in creases and corners.
    AmbientOcclusion "ambientOcclusion" reads [Depth] optional_reads [] writes [Occlusion];
    /// Computes the sky, its ambient light and its fog.
    Atmosphere "atmosphere" reads [] optional_reads [] writes [Sky];
    /// Prepares a skybox, and its light.
    Sky "sky" reads [] optional_reads [] writes [Sky];
    /// Lights the G-buffer.
    Lighting "lighting" reads [GBuffer, Depth] optional_reads [ShadowMaps, Occlusion, Sky] writes [Hdr];
    /// Blends transparent objects into the picture, from back to front.
    Transparent "transparent" reads [Hdr, Depth] optional_reads [ShadowMaps, Sky] writes [Hdr];
    /// Computes the auto exposure.
    Exposure "exposure" reads [Hdr] optional_reads [] writes [Exposure];
    /// Adds a glow around bright pixels.
    Bloom "bloom" reads [Hdr] optional_reads [] writes [Hdr];
    /// Blurs the picture.
    Blur "blur" reads [Color] optional_reads [] writes [Color];
    /// Adds the ghosts and the halo of bright lights.
    LensFlare "lensFlare" reads [Hdr] optional_reads [Exposure] writes [Hdr];
    /// Maps HDR colour to the display's range.
    ToneMapping "toneMapping" reads [Hdr] optional_reads [Exposure] writes [Ldr];
    /// Smooths jagged edges.
    Fxaa "fxaa" reads [Ldr] optional_reads [] writes [Ldr];
}
