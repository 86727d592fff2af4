//! Render pass lists, presets and custom passes, as a game specifies them.

use crate::base::{Error, ErrorKind, suggestion};
use crate::world::World;
use scurry_assets::json::same_name;
use scurry_assets::{Handle, Shader, check_script_path};
use scurry_render::{Pass, PassList, Quality};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A list of passes whose built-in ones are known to work. In a file it is a list of their names,
/// and of the paths of .wgsl files.
#[derive(Clone, Debug, PartialEq)]
pub struct RenderPasses(pub(super) Vec<PassEntry>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum PassEntry {
    Builtin(Pass),
    File(String),
}

/// Where a pass from [`World::add_render_pass`] goes in whichever list is in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PassPlace {
    /// Just before `toneMapping`, on HDR colour. In a list without that pass, at the end.
    Light,
    /// At the end, on display colour.
    Screen,
}

#[derive(Clone, PartialEq)]
pub(crate) struct AddedPass {
    pub name: String,
    pub shader: Handle<Shader>,
    pub place: PassPlace,
}

impl World {
    /// Adds a pass to every list from now on, in place of any that was added under this name. The
    /// shader defines `fn effect(pixel: Pixel) -> vec3f`.
    pub fn add_render_pass(
        &mut self,
        name: &str,
        shader: impl Into<Handle<Shader>>,
        place: PassPlace,
    ) {
        self.remove_render_pass(name);
        let added = AddedPass { name: name.into(), shader: shader.into(), place };
        self.render_service_mut().added_passes.push(added);
    }

    /// Removes a pass that was [added](Self::add_render_pass).
    pub fn remove_render_pass(&mut self, name: &str) {
        self.render_service_mut().added_passes.retain(|added| added.name != name);
    }
}

/// A quality level for rendering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum RenderPreset {
    /// `High` on a graphics processor, and `Low` on a software adapter.
    Auto,
    /// For a software adapter or an old laptop.
    Low,
    /// For integrated graphics.
    Medium,
    /// For a graphics card.
    High,
}

impl RenderPreset {
    pub(super) fn quality(self, accelerated: bool) -> Quality {
        match self {
            Self::Auto if accelerated => Quality::High,
            Self::Auto | Self::Low => Quality::Low,
            Self::Medium => Quality::Medium,
            Self::High => Quality::High,
        }
    }
}

impl RenderPasses {
    /// The passes of these names, or the reason why they cannot work.
    pub fn new(names: &[&str]) -> Result<Self, Error> {
        Self::named(names.iter().copied())
            .map_err(|cause| Error::new(ErrorKind::BadProperty, &[&"renderPasses", &cause]))
    }

    /// The names of the built-in passes.
    pub fn builtin() -> impl Iterator<Item = &'static str> {
        Pass::ALL.iter().map(Pass::name)
    }

    pub(crate) fn has_shadows(&self) -> bool {
        self.0.contains(&PassEntry::Builtin(Pass::Shadows))
    }

    fn named<'a>(names: impl Iterator<Item = &'a str>) -> Result<Self, String> {
        let find = |name| {
            let found = Pass::ALL.iter().find(|pass| same_name(pass.name(), name));
            found.cloned().ok_or_else(|| {
                let hint = suggestion(name, Pass::ALL.iter().map(Pass::name));
                format!("there is no pass \"{name}\"{hint}")
            })
        };
        let (mut all, mut builtin) = (Vec::new(), Vec::new());
        for name in names {
            if name.to_ascii_lowercase().ends_with(".wgsl") {
                check_script_path(name)?;
                all.push(PassEntry::File(name.into()));
            } else {
                let pass = find(name)?;
                builtin.push(pass.clone());
                all.push(PassEntry::Builtin(pass));
            }
        }
        PassList::new(builtin).map(|_| Self(all))
    }
}

impl Serialize for RenderPasses {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|listed| match listed {
            PassEntry::Builtin(pass) => pass.name(),
            PassEntry::File(path) => path,
        }))
    }
}

impl<'de> Deserialize<'de> for RenderPasses {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names = Vec::deserialize(deserializer)?;
        Self::named(names.iter().map(String::as_str)).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_automatic_preset_follows_the_adapter() {
        assert_eq!(RenderPreset::Auto.quality(false), Quality::Low);
        assert_eq!(RenderPreset::Auto.quality(true), Quality::High);
        assert_eq!(RenderPreset::High.quality(false), Quality::High);
    }
}
