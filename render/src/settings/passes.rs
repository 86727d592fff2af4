//! Every pass, with what it reads and what it writes.

use std::sync::Arc;

use crate::channel::Channel;
use crate::program::Program;

/// A pass's place among the others.
#[derive(Clone, Copy)]
pub(crate) struct Flow<'a> {
    /// What an earlier pass must have written.
    pub reads: &'a [Channel],
    /// What it reads if the list has it.
    pub takes: &'a [Channel],
    pub writes: &'a [Channel],
}

/// A game's own pass, from [`Frontend::own_pass`](crate::Frontend::own_pass).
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
            /// Makes a new picture from the one so far, with a game's own shader.
            Own(OwnPass),
        }

        impl Pass {
            /// The built-in passes, in an order that works.
            pub const ALL: &[Self] = &[$(Self::$pass),*];

            /// Its name in a list.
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
    /// Draws what the lights that cast shadows see.
    Shadows "shadows" reads [] takes [] writes [ShadowMaps];
    /// Draws and lights every object in one go.
    Forward "forward" reads [] takes [ShadowMaps, Sky] writes [Picture, Depth];
    /// Draws what is opaque into the G-buffer.
    Geometry "geometry" reads [] takes [] writes [GBuffer, Depth];
    /// Dims ambient light in creases and corners.
    AmbientOcclusion "ambientOcclusion" reads [Depth] takes [] writes [Occlusion];
    /// Makes a sky, with its light and its fog.
    Atmosphere "atmosphere" reads [] takes [] writes [Sky];
    /// Lights the G-buffer.
    Lighting "lighting" reads [GBuffer, Depth] takes [ShadowMaps, Occlusion, Sky] writes [Light];
    /// Blends what is clear into the picture, from back to front.
    Transparent "transparent" reads [Light, Depth] takes [ShadowMaps, Sky] writes [Light];
    /// Finds the exposure that suits the picture.
    Exposure "exposure" reads [Light] takes [] writes [Exposure];
    /// Makes what is bright glow.
    Bloom "bloom" reads [Light] takes [] writes [Light];
    /// Blurs the picture.
    Blur "blur" reads [Picture] takes [] writes [Picture];
    /// Adds the ghosts and the halo of bright lights.
    LensFlare "lensFlare" reads [Light] takes [Exposure] writes [Light];
    /// Turns light into screen colours.
    ToneMapping "toneMapping" reads [Light] takes [Exposure] writes [Screen];
    /// Smooths jagged edges.
    Fxaa "fxaa" reads [Screen] takes [] writes [Screen];
}
