//! Lists of passes as a game gives them.

use crate::error::{Error, ErrorKind, suggestion};
use scurry_assets::json::same_name;
use scurry_render::{Pass, PassList, Quality};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A list of passes that is known to work. In a file it is a list of their names.
#[derive(Clone, Debug, PartialEq)]
pub struct RenderPasses(pub(super) PassList);

/// How much drawing may cost.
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
            .map_err(|cause: String| Error::new(ErrorKind::BadProperty, &[&"renderPasses", &cause]))
    }

    fn named<'a>(names: impl Iterator<Item = &'a str>) -> Result<Self, String> {
        let find = |name: &str| -> Result<Pass, String> {
            let found: Option<&Pass> = Pass::ALL.iter().find(|pass| same_name(pass.name(), name));
            found.cloned().ok_or_else(|| {
                let hint: String = suggestion(name, Pass::ALL.iter().map(Pass::name));
                format!("there is no pass \"{name}\"{hint}")
            })
        };
        PassList::new(names.map(find).collect::<Result<_, _>>()?).map(Self)
    }
}

impl Serialize for RenderPasses {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(Pass::name))
    }
}

impl<'de> Deserialize<'de> for RenderPasses {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names: Vec<String> = Vec::deserialize(deserializer)?;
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
