//! The context in which a pass builds its pipelines, and the composing of WGSL sources.

use super::device::Gpu;
use super::pipeline::Shader;
use super::shared::Shared;
use crate::pass_resource::PassResource;
use crate::program::ShaderError;
use crate::{Pass, Quality, Settings};

pub(super) const COMMON: &str = include_str!("wgsl/common.wgsl");
pub(super) const SCREEN: &str = include_str!("wgsl/screen.wgsl");
pub(super) const SURFACE: &str = include_str!("wgsl/surface.wgsl");
/// Defines `shade` and `backdrop`. Requires [`SURFACE`].
pub(super) const SHADING: &str = concat!(
    include_str!("wgsl/shading.wgsl"),
    include_str!("wgsl/shadows.wgsl"),
    include_str!("wgsl/sky.wgsl")
);

/// All that a pass knows about its list. A built pass suits any list with equal features.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PassFeatures {
    pub is_linear: bool,
    pub has_shadows: bool,
    pub has_occlusion: bool,
    pub has_sky: bool,
    pub has_skybox: bool,
    pub has_geometry: bool,
    pub has_transparent: bool,
    /// The forward pass's MSAA sample count.
    pub samples: u32,
}

impl PassFeatures {
    pub fn of(gpu: &Gpu, settings: &Settings) -> Self {
        let list = &settings.passes;
        let reads_depth = |pass: &Pass| pass.io().reads.contains(&PassResource::Depth);
        // MSAA needs a list in which no pass reads depth or draws a sky. Lines and particles
        // read the multisampled depth, which OpenGL cannot.
        let is_alone = !list.iter().any(reads_depth) && !list.writes(PassResource::Sky);
        Self {
            is_linear: list.is_linear(),
            has_shadows: list.writes(PassResource::ShadowMaps),
            has_occlusion: list.writes(PassResource::Occlusion),
            has_sky: list.writes(PassResource::Sky),
            has_skybox: list.contains(&Pass::Sky),
            has_geometry: list.contains(&Pass::Geometry),
            has_transparent: list.contains(&Pass::Transparent),
            samples: if is_alone && settings.quality > Quality::Low && !gpu.is_opengl {
                4
            } else {
                1
            },
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub gpu: &'a Gpu,
    pub shared: &'a Shared,
    pub list: PassFeatures,
    /// The pass's name.
    pub name: &'a str,
    /// The colour buffer's format after this pass.
    pub format: wgpu::TextureFormat,
}

impl<'a> Setup<'a> {
    /// Compiles fullscreen and compute WGSL, with common.wgsl and screen.wgsl appended.
    pub fn try_shader(&self, sources: &[&str]) -> Result<Shader<'a>, ShaderError> {
        Shader::new(*self, &compose(&[&sources.concat(), SCREEN], self.list))
    }

    /// WGSL that names the depth buffer's type `Depths`.
    pub fn depths(&self) -> &'static str {
        match self.list.samples {
            1 => "alias Depths = texture_depth_2d;",
            _ => "alias Depths = texture_depth_multisampled_2d;",
        }
    }

    /// WGSL with `volume_size` and `store_in_volume`, for the 3D texture that
    /// [`Frame::fill`](super::frame::Frame::fill) is given.
    pub fn volume(&self) -> &'static str {
        match self.gpu.is_opengl {
            true => include_str!("wgsl/volume_layers.wgsl"),
            false => include_str!("wgsl/volume.wgsl"),
        }
    }

    /// Like `try_shader`, for the engine's own WGSL. Panics if that is invalid.
    pub fn shader(&self, sources: &[&str]) -> Shader<'a> {
        self.try_shader(sources).unwrap_or_else(|(line, cause)| {
            panic!("the shader of {} is wrong at line {line:?}: {cause}", self.name)
        })
    }
}

#[cfg(test)]
thread_local! {
    /// Each source that this thread has compiled, with its label.
    pub(super) static COMPILED: std::cell::RefCell<std::collections::BTreeMap<String, String>> =
        std::cell::RefCell::default();
}

pub(super) fn module(device: &wgpu::Device, label: &str, source: &str) -> wgpu::ShaderModule {
    #[cfg(test)]
    COMPILED.with_borrow_mut(|all| all.insert(source.to_owned(), label.to_owned()));
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(label),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    })
}

/// Joins WGSL with common.wgsl and a list's constants. The first source keeps its line numbers.
pub(super) fn compose(sources: &[&str], list: PassFeatures) -> String {
    let mut source = sources.join("\n") + "\n" + COMMON;
    for (name, value) in [
        ("LINEAR", list.is_linear),
        ("HAS_SHADOWS", list.has_shadows),
        ("HAS_OCCLUSION", list.has_occlusion),
        ("HAS_SKY", list.has_sky),
        ("HAS_SKYBOX", list.has_skybox),
    ] {
        source += &format!("const {name}: bool = {value};\n");
    }
    source
}
