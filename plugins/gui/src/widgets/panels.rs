//! The types that are based on [`PanelNut`], and so have all its properties.

use super::PanelNut;
use super::declare::data_nut;
use scurry::NutId;
use scurry::glam::Vec3;

data_nut! {
    /// A [`PanelNut`] that lays its children out in rows of several columns.
    GridNut: PanelNut;
    /// The children in each row.
    columns: u32 = 2, in 1.0..=1024.0;
}

data_nut! {
    /// A [`PanelNut`] that shows a part of its children, and scrolls along its direction.
    ScrollNut: PanelNut;
    /// The most that it shows at once.
    max_length: f32 = 300.0, in 1.0..=1e4;
    /// How far it is scrolled.
    scroll: f32 = 0.0;
}

data_nut! {
    /// A [`PanelNut`] that follows a point in the world, as a health bar or a name does. The middle
    /// of its bottom edge is at that point.
    WorldPanelNut: PanelNut;
    /// The nut that it follows. With none, it follows the nearest `WorldNut` above it.
    target: NutId = NutId::NONE;
    /// From that nut to the point, in metres along the world's axes.
    world_offset: Vec3 = Vec3::Y;
    /// The distance from the camera beyond which it is not shown. At 0 it always is.
    range: f32 = 0.0, in 0.0..=f64::INFINITY;
}
