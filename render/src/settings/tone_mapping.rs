//! The tone mapping curves.

use serde::{Deserialize, Serialize};

/// The curve that maps HDR colour to the display's range.
// In the order of the cases in tone_mapping.wgsl.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ToneMapping {
    /// No curve: light above 1 is cut off.
    None,
    /// `x / (1 + x)`, which never reaches white.
    Reinhard,
    /// Reinhard's curve, bent to reach white at 4.
    ReinhardWhitePoint,
    /// Hejl and Burgess-Dawson's fit of a film stock, with deep blacks.
    Filmic,
    /// Hable's curve, with white at 5.6.
    Uncharted2,
    /// The curve of Unreal Engine 3.
    Unreal3,
    /// Narkowicz's fit of the ACES curve.
    #[default]
    Aces,
    /// Lottes's curve, with white at 8.
    Lottes,
    /// Uchimura's curve, which is straight in the middle.
    Uchimura,
    /// Khronos's PBR Neutral, which keeps hues, and leaves colours below 0.8 nearly as they are.
    Neutral,
    /// Sobotka's AgX, in which bright colours pale evenly toward white.
    Agx,
}

impl super::Setting for ToneMapping {}
