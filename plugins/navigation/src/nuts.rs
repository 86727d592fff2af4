//! The types of nut from which a level's navigation is made. They are data, and have no hooks.

use scurry::prelude::*;
use std::f32::consts::FRAC_PI_4;

/// A [`WorldNut`] whose static colliders, those at any depth below it, are baked into a navigation
/// mesh. The defaults fit a default [`CharacterNut`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct NavigationNut {
    /// The map that it is a part of. Agents of another size need a map of their own.
    pub map: String,
    /// A ready navigation mesh, in the nut's own space, to use in place of baking.
    pub mesh: Option<Handle<Mesh>>,
    /// How far an agent's centre stays from walls and ledges.
    pub radius: f32,
    /// The headroom that an agent needs.
    pub height: f32,
    /// The highest step that an agent walks up or down.
    pub step_height: f32,
    /// The steepest slope that an agent walks on, in radians.
    pub max_slope: f32,
    /// The width of the cells in which colliders are sampled. At 0 it follows from the radius.
    pub cell_size: f32,
    /// The layers whose colliders count.
    pub mask: u32,
}

/// A [`WorldNut`] that makes the ground in a box dearer to cross, or closes it as a door does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct NavigationAreaNut {
    /// The size of the box, which is upright and centred on the nut.
    pub size: Vec3,
    /// The metres that each metre in it counts as.
    pub cost: f32,
    /// Whether paths may cross it.
    pub open: bool,
}

/// A [`WorldNut`] that joins two places which no ground does: a jump, a drop or a ladder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct NavigationLinkNut {
    /// Where it leads, in the nut's own space. It starts at the nut.
    pub end: Vec3,
    /// Whether it also leads back.
    pub two_way: bool,
    /// The metres that each of its metres counts as.
    pub cost: f32,
    /// How far above the straight line an agent is, half way across.
    pub arc: f32,
    /// Whether paths may take it.
    pub open: bool,
    /// The maps that have it. With none named, all do.
    pub maps: Vec<String>,
}

impl Default for NavigationNut {
    fn default() -> Self {
        Self {
            map: String::new(),
            mesh: None,
            radius: 0.4,
            height: 1.8,
            step_height: 0.3,
            max_slope: FRAC_PI_4,
            cell_size: 0.0,
            mask: u32::MAX,
        }
    }
}

impl Default for NavigationAreaNut {
    fn default() -> Self {
        Self { size: Vec3::splat(2.0), cost: 1.0, open: true }
    }
}

impl Default for NavigationLinkNut {
    fn default() -> Self {
        Self { end: Vec3::Z, two_way: true, cost: 1.0, arc: 0.0, open: true, maps: Vec::new() }
    }
}

impl NavigationNut {
    /// A nut with a ready mesh.
    pub fn with_mesh(mesh: impl Into<Handle<Mesh>>) -> Self {
        Self { mesh: Some(mesh.into()), ..Self::default() }
    }
}

impl NavigationAreaNut {
    /// An open box of a size, with a cost.
    pub fn new(size: Vec3, cost: f32) -> Self {
        Self { size, cost, open: true }
    }
}

impl NavigationLinkNut {
    /// A link to an offset from the nut, and back.
    pub fn to(end: Vec3) -> Self {
        Self { end, ..Self::default() }
    }
}

impl Nut for NavigationNut {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.help("map", "The map that it is a part of. Agents of another size need their own.")
            .help("mesh", "A ready navigation mesh, to use in place of baking.")
            .range("radius", 0.02..=100.0)
            .help("radius", "How far an agent's centre stays from walls and ledges.")
            .range("height", 0.04..=1e3)
            .help("height", "The headroom that an agent needs.")
            .range("stepHeight", 0.0..=100.0)
            .help("stepHeight", "The highest step that an agent walks up or down.")
            .range("maxSlope", 0.0..=1.39)
            .help("maxSlope", "The steepest slope that an agent walks on, in radians.")
            .range("cellSize", 0.0..=100.0)
            .help("cellSize", "The width of a sampled cell. At 0 it follows from the radius.")
            .help("mask", "The layers whose colliders count.");
    }
}

impl Nut for NavigationAreaNut {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.help("size", "The size of the box, which is upright and centred on the nut.")
            .range("cost", 1.0..=1e4)
            .help("cost", "The metres that each metre in it counts as.")
            .help("open", "Whether paths may cross it.");
    }
}

impl Nut for NavigationLinkNut {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.help("end", "Where it leads, in the nut's own space.")
            .help("twoWay", "Whether it also leads back.")
            .range("cost", 1.0..=1e4)
            .help("cost", "The metres that each of its metres counts as.")
            .range("arc", 0.0..=1e3)
            .help("arc", "How far above the straight line an agent is, half way across.")
            .help("open", "Whether paths may take it.")
            .help("maps", "The maps that have it. With none named, all do.");
    }
}

/// Every nut of a type, with its fields, in the order of their ids.
pub(crate) fn all_of<T: Nut>(world: &World) -> Vec<(NutRef<'_>, &T)> {
    let mut all =
        Vec::from_iter(world.all::<T>().filter_map(|nut| Some((nut, world.fields(nut.id())?))));
    all.sort_by_key(|(nut, _)| nut.id());
    all
}

/// A property's value within its range. Rust code can set any, and NaN counts as the least.
pub(crate) fn within(value: f32, least: f32, most: f32) -> f32 {
    if value >= least { value.min(most) } else { least }
}
