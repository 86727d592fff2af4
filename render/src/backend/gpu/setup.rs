//! What a pass is given to build its pipelines with.

use super::device::Gpu;
use super::shared::Shared;
use super::step::Shader;
use crate::PassList;
use crate::settings::Channel;

pub(super) const COMMON: &str = include_str!("wgsl/common.wgsl");
pub(super) const SCREEN: &str = include_str!("wgsl/screen.wgsl");
pub(super) const SURFACE: &str = include_str!("wgsl/surface.wgsl");
/// `shade` and `backdrop`. It needs [`SURFACE`].
pub(super) const SHADING: &str = concat!(
    include_str!("wgsl/shading.wgsl"),
    include_str!("wgsl/shadows.wgsl"),
    include_str!("wgsl/sky.wgsl")
);

#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub gpu: &'a Gpu,
    pub shared: &'a Shared,
    pub list: &'a PassList,
    /// The pass's name.
    pub name: &'a str,
    /// The format of the picture once this pass is done.
    pub format: wgpu::TextureFormat,
    /// The samples to a pixel that the forward pass may take.
    pub samples: u32,
}

impl<'a> Setup<'a> {
    /// Some WGSL for fullscreen and compute steps. common.wgsl and screen.wgsl come with it.
    pub fn shader(&self, sources: &[&str]) -> Shader<'a> {
        Shader::new(*self, &compose(&[&sources.concat(), SCREEN], self.list))
    }
}

pub(super) fn module(device: &wgpu::Device, label: &str, source: &str) -> wgpu::ShaderModule {
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(label),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    })
}

/// Joins WGSL with common.wgsl and a list's constants. The first source keeps its line numbers.
pub(super) fn compose(sources: &[&str], list: &PassList) -> String {
    let mut source: String = sources.join("\n") + "\n" + COMMON;
    for (name, value) in [
        ("LINEAR", list.is_linear()),
        ("HAS_SHADOWS", list.writes(Channel::ShadowMaps)),
        ("HAS_OCCLUSION", list.writes(Channel::Occlusion)),
        ("HAS_SKY", list.writes(Channel::Sky)),
    ] {
        source += &format!("const {name}: bool = {value};\n");
    }
    source
}
