//! The Lua API for finding nuts: by path, by kind, by distance, and by physics queries.

use super::maths::finite;
use super::types::{Fields, FilterTable, HitList, HitTable, Name, RayTable};
use super::{method, report_typo, to_message};
use crate::call::Call;
use crate::json;
use crate::path::check_paths;
use crate::value::Value;
use scurry::prelude::*;
use scurry::{Filter, Ray, RayHit, Snapshot, TypeInfo};

/// The steps that a physics query counts as.
const QUERY_STEPS: i64 = 100;

/// A script's filter for nuts: by type or by script.
#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Type(&'a TypeInfo),
    /// The end of a script's path.
    Script(&'a str),
}

functions! { QUERIES, cx = method;
    /// The root of the tree.
    fn root() -> NutId { NutId::ROOT }
    /// The nut at a path from this one, or from the root if it begins with a slash.
    fn find(path: &str) -> Option<NutId> { cx.find(path).map(NutRef::id) }
    /// The camera that the frame is rendered from.
    fn active_camera() -> Option<NutId> { cx.world().active_camera().map(NutRef::id) }
    /// The ray under the cursor, unless that has left the window or is on the GUI.
    fn cursor_ray() -> Option<RayTable> { cx.world().cursor_ray().map(ray_table) }
    /// The ray through a pixel, counted from the window's top left.
    fn ray_through(pixel: Vec3) -> RayTable { ray_table(cx.world().ray_through(finite(pixel)?.truncate())) }
    /// The pixel at which the active camera, or this one, sees a point. Nil if the point is behind it.
    fn pixel_of(point: Vec3, camera: Option<NutId>) -> Option<Vec3> {
        let (point, camera) = (finite(point)?, camera.map(|camera| cx.view(camera)).transpose()?);
        camera.map_or_else(|| cx.world().pixel_of(point), |it| cx.world().pixel_in(it, point)).map(|it| it.extend(0.0))
    }
    /// Every nut of a kind: a type, or the end of a script's path.
    fn all(kind: Name<'_>) -> Vec<NutId> {
        let world = cx.world();
        match Kind::named(cx, kind)? {
            Kind::Type(of) => cx.list(world.all_of_type(of)),
            Kind::Script(end) => cx.list(world.all_with_script(end)),
        }
    }
    /// The other nuts of a kind within `radius` of a point, not sorted by distance.
    fn near(kind: Name<'_>, centre: Vec3, radius: f32) -> Vec<NutId> {
        others_near(cx, kind, centre, radius)?
    }
    /// The nearest of the nuts that are `near`.
    fn nearest(kind: Name<'_>, centre: Vec3, radius: f32) -> Option<NutId> {
        let world = cx.world();
        let around = others_near(cx, kind, centre, radius)?.into_iter().filter_map(|id| world.nut(id));
        // The bits of a square sort as it does.
        let rank = |nut: &NutRef| (nut.global_position().distance_squared(centre).to_bits(), nut.id());
        around.min_by_key(rank).map(NutRef::id)
    }
    /// The first body along a ray. By default the ray ignores this nut and triggers.
    fn cast_ray(origin: Vec3, direction: Vec3, max_distance: f32, filter: Option<FilterTable>)
    -> Option<HitTable> {
        let filter = read_filter(cx, filter)?;
        cx.world().cast_ray(finite(origin)?, finite(direction)?, max_distance, filter).map(hit_table)
    }
    /// The first hit on every body along a ray, nearest first.
    fn cast_ray_all(origin: Vec3, direction: Vec3, max_distance: f32, filter: Option<FilterTable>) -> HitList {
        let filter = read_filter(cx, filter)?;
        let hits = cx.world().cast_ray_all(finite(origin)?, finite(direction)?, max_distance, filter);
        cx.charge(hits.len() as i64);
        HitList(Value::List(hits.into_iter().map(|hit| hit_table(hit).0).collect()))
    }
    /// The first body that a shape meets as it moves from a point. The shape is as for `overlap`.
    fn cast_shape(shape: Fields, origin: Vec3, direction: Vec3, max_distance: f32, filter: Option<FilterTable>)
    -> Option<HitTable> {
        let (filter, shape) = (read_filter(cx, filter)?, read_shape(cx, &shape)?);
        let (origin, direction) = (finite(origin)?, finite(direction)?);
        cx.world().cast_shape(shape, origin, Quat::IDENTITY, direction, max_distance, filter).map(hit_table)
    }
    /// The nearest point of any body within `max_distance`.
    fn nearest_point(point: Vec3, max_distance: f32, filter: Option<FilterTable>) -> Option<HitTable> {
        let filter = read_filter(cx, filter)?;
        cx.world().nearest_point(finite(point)?, max_distance, filter).map(hit_table)
    }
    /// The nuts whose bodies overlap a shape, given as a table with the keys of a .shape file.
    fn overlap(shape: Fields, position: Vec3, filter: Option<FilterTable>) -> Vec<NutId> {
        let (filter, shape) = (read_filter(cx, filter)?, read_shape(cx, &shape)?);
        let found = cx.world().overlap(shape, finite(position)?, Quat::IDENTITY, filter);
        cx.list(found.into_iter())
    }
}

/// Whether a kind of nut is named by the end of a script's path, and not by a type.
pub(crate) fn is_script_name(name: &str) -> bool {
    name.ends_with(".lua") || name.ends_with(".luau")
}

impl<'a> Kind<'a> {
    pub fn named<'w: 'a>(cx: &mut Call<'_, 'w>, name: Name<'a>) -> Result<Self, String> {
        if !is_script_name(name.text) {
            return cx.world().type_named(name.text).map(Self::Type).map_err(to_message);
        } else if let Some(cause) = cx.machine.catalog.check_script(cx.script_files(), name.text) {
            report_typo(cx, name, cause);
        }
        Ok(Self::Script(name.text))
    }

    pub fn has(self, world: &Snapshot, nut: NutRef<'_>) -> bool {
        match self {
            Self::Type(of) => world.is_based_on(nut.type_info(), of),
            Self::Script(end) => nut.script().is_some_and(|script| script.ends_in(end)),
        }
    }
}

impl Call<'_, '_> {
    /// The ids of these nuts, each of which costs a step.
    pub(super) fn list<'w>(&mut self, nuts: impl Iterator<Item = NutRef<'w>>) -> Vec<NutId> {
        nuts.inspect(|_| self.charge(1)).map(NutRef::id).collect()
    }
}

fn others_near(
    cx: &mut Call<'_, '_>,
    kind: Name<'_>,
    centre: Vec3,
    radius: f32,
) -> Result<Vec<NutId>, String> {
    let (world, me, centre) = (cx.world(), cx.id(), finite(centre)?);
    let mut around = match Kind::named(cx, kind)? {
        Kind::Type(of) => world.near_of_type(of, centre, radius).map(NutRef::id).collect(),
        Kind::Script(end) => cx.near_with_script(end, centre, radius),
    };
    cx.charge(around.len() as i64);
    around.retain(|&nut| nut != me);
    Ok(around)
}

fn ray_table(Ray { origin, direction, .. }: Ray) -> RayTable {
    RayTable(Value::record([("origin", origin.into()), ("direction", direction.into())]))
}

fn hit_table(RayHit { nut, point, normal, distance, .. }: RayHit<'_>) -> HitTable {
    HitTable(Value::record([
        ("nut", nut.id().into()),
        ("point", point.into()),
        ("normal", normal.into()),
        ("distance", distance.into()),
    ]))
}

fn read_shape(cx: &Call<'_, '_>, table: &Fields) -> Result<Shape, String> {
    let shape = json::plain(&table.0)?;
    check_paths(&shape)?;
    cx.world().read_json(&shape).map_err(to_message)
}

fn read_filter(cx: &mut Call<'_, '_>, table: Option<FilterTable>) -> Result<Filter, String> {
    cx.charge(QUERY_STEPS);
    let entries: &[(Value, Value)] = table.as_ref().map_or(&[], |table| table.0.entries());
    entries.iter().try_fold(Filter::default().except(cx.id()), |filter, (key, value)| {
        match (key.as_text(), value) {
            (Some("layers"), Value::Number(mask)) => Ok(filter.layers(*mask as u32)),
            (Some("except"), Value::Nut(nut)) => Ok(filter.except(*nut)),
            (Some("triggers"), Value::Bool(true)) => Ok(filter.with_triggers()),
            (Some("triggers"), Value::Bool(false)) => Ok(filter),
            _ => {
                Err("a filter has a number `layers`, a nut `except` or a boolean `triggers`".into())
            }
        }
    })
}
