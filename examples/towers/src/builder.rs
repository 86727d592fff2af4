//! Picking a point on the ground with the mouse, and building a tower there.

use crate::map::Map;
use crate::road::{ROAD_WIDTH, Road};
use crate::tower::{Kind, Tower, Upgrade, Works};
use crate::treasury::Treasury;
use scurry::prelude::*;
use std::collections::BTreeMap;

/// Towers stand on a grid of plots of this width, in metres.
pub const PLOT: f32 = 2.0;

/// The offset from the middle of the field to its outermost plots.
pub const FIELD: Vec3 = vec3(29.0, 0.0, 17.0);

/// The purchase that a click would make. A component, so that the HUD can read it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    /// The kind of the next new tower.
    pub kind: Kind,
    /// The tower under the cursor, or a tower of level 0 if the plot is free.
    pub works: Option<Works>,
}

impl Component for Plan {}

/// Builds, upgrades and sells the tower under the cursor.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Builder {
    towers: BTreeMap<Kind, Handle<Scene>>,
    /// The nuts that mark the plot, and the range of a tower on it.
    marker: NutId,
    ring: NutId,
    /// The markers' materials when a click would buy something, and when it would not.
    able: Option<Handle<Material>>,
    unable: Option<Handle<Material>>,
}

impl Builder {
    pub const PATH: &str = "/Game/Builder";

    fn show(&self, cx: &mut Context, plot: Vec3, works: Option<Works>) {
        let gold = Treasury::coffers(cx.world()).gold;
        let is_affordable = works.and_then(Works::price).is_some_and(|price| price <= gold);
        let material = if is_affordable { &self.able } else { &self.unable };
        let range = works.map_or(0.0, Works::range);
        for (nut, width) in [(self.marker, PLOT), (self.ring, 2.0 * range)] {
            let material = material.clone();
            cx.edit(nut)
                .set_position(plot.with_y(0.1))
                .set_scale(vec3(width, 0.1, width))
                .modify_component(|mesh: &mut MeshNut| {
                    (mesh.material, mesh.visible) = (material, true)
                });
        }
    }

    fn hide(&self, cx: &mut Context) {
        for nut in [self.marker, self.ring] {
            cx.edit(nut).modify_component(|mesh: &mut MeshNut| mesh.visible = false);
        }
    }
}

impl Nut for Builder {
    type Base = PlainNut;

    fn update(&mut self, cx: &mut Context) {
        let kind = cx.get::<Plan>().map(|plan| plan.kind).unwrap_or_default();
        let (Some(plot), Some(map)) = (plot_under_cursor(cx.world()), cx.find(Map::PATH)) else {
            cx.insert(Plan { kind, works: None });
            return self.hide(cx);
        };
        let tower = cx.near::<Tower>(plot, PLOT / 2.0).next();
        let is_clear = map.get().is_some_and(|road| is_clear(road, plot));
        let works = match tower {
            Some(tower) => tower.get().copied(),
            None => is_clear.then_some(Works { kind, level: 0 }),
        };
        cx.insert(Plan { kind, works });
        self.show(cx, plot, works);

        // The treasury decides whether there is enough gold.
        let (builds, sells) = (cx.input().pressed("build"), cx.input().pressed("sell"));
        match (tower, self.towers.get(&kind)) {
            (Some(tower), _) if sells => cx.edit(tower).destroy(),
            (Some(tower), _) if builds => cx.send(tower, Upgrade),
            (None, Some(scene)) if builds && is_clear => {
                _ = cx.spawn_scene(map, scene).set_position(plot)
            }
            _ => {}
        }
    }
}

pub fn is_clear(road: &Road, plot: Vec3) -> bool {
    road.project(plot).aside > ROAD_WIDTH / 2.0
}

fn plot_under_cursor(world: &Snapshot) -> Option<Vec3> {
    let ground = world.cursor_ray()?.meet_plane(Vec3::ZERO, Vec3::Y)?;
    let plot = (((ground / PLOT).floor() + 0.5) * PLOT).with_y(0.0);
    plot.abs().cmple(FIELD).all().then_some(plot)
}
