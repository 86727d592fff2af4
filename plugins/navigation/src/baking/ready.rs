//! Makes a piece of a ready mesh: merges its triangles into convex polygons, and cuts out its areas.

use super::Volume;
use crate::geometry::{Bounds, area_normal, edges, flat, side};
use crate::mesh::{Face, Piece, edge_key};
use rustc_hash::FxHashMap;
use scurry::glam::Affine3A;
use scurry::prelude::*;

/// Larger polygons shorten a search, but each step of an agent looks at all corners of its own.
const MAX_CORNERS: usize = 12;

/// The cosine of the most by which two polygons that are merged may be bent.
const FLAT: f32 = 0.999_99;

/// A side of a triangle, linked to those before and after it in its polygon.
#[derive(Clone, Copy)]
struct HalfEdge {
    start: Vec3,
    previous: usize,
    next: usize,
    is_gone: bool,
}

/// Where two areas overlap, the later one counts.
pub(super) fn piece(mesh: &Mesh, placed: Affine3A, areas: &[Volume], step_height: f32) -> Piece {
    let triangles = mesh.triangles().filter_map(|corners| {
        let [a, b, c] = corners.map(|corner| placed.transform_point3(corner));
        let turn = side(flat(a), flat(b), flat(c));
        (turn.is_finite() && turn != 0.0).then_some(if turn > 0.0 { [a, b, c] } else { [a, c, b] })
    });
    let plain = |corners| Face { corners, area: None, relief: Vec::new() };
    let mut faces = Vec::from_iter(merge(&Vec::from_iter(triangles)).into_iter().map(plain));
    for (&volume, area) in areas.iter().zip(0..) {
        let bounds = volume.bounds();
        let is_near = |face: &mut Face| Bounds::of(face.corners.iter().copied()).overlaps(bounds);
        for face in Vec::from_iter(faces.extract_if(.., is_near)) {
            cut(face, volume, area, &mut faces);
        }
    }
    Piece::new(faces, None, step_height)
}

/// Hertel and Mehlhorn's method: drops each shared edge that leaves a convex polygon, longest first.
fn merge(triangles: &[[Vec3; 3]]) -> Vec<Vec<Vec3>> {
    let half_edge = |(at, &start): (usize, &Vec3)| {
        let [previous, next] = [2, 1].map(|turn| at - at % 3 + (at + turn) % 3);
        HalfEdge { start, previous, next, is_gone: false }
    };
    let mut all = Vec::from_iter(triangles.as_flattened().iter().enumerate().map(half_edge));
    let ends = Vec::from_iter(triangles.iter().flat_map(|triangle| edges(triangle)));
    let by_ends: FxHashMap<_, usize> =
        FxHashMap::from_iter(ends.iter().map(|&it| edge_key(it)).zip(0..));
    let twin = |(edge, &[from, to]): (usize, &[Vec3; 2])| {
        Some([edge, *by_ends.get(&edge_key([to, from]))?])
    };
    let mut shared =
        Vec::from_iter(ends.iter().enumerate().filter_map(twin).filter(|[a, b]| a < b));
    let length = |[edge, _]: [usize; 2]| ends[edge][0].distance_squared(ends[edge][1]);
    shared.sort_by(|&a, &b| length(b).total_cmp(&length(a)));

    let normal = |edge: usize| area_normal(&triangles[edge / 3]).normalize_or_zero();
    for pair @ [edge, twin] in shared {
        // Where one half starts, its predecessor will be followed by the other's successor.
        let joints = [[edge, twin], [twin, edge]].map(|[a, b]| [all[a].previous, all[b].next]);
        let is_convex = |[before, after]: [usize; 2]| {
            let [a, b, c] = [before, after, all[after].next].map(|it| flat(all[it].start));
            side(a, b, c) > 0.0 || (side(a, b, c) == 0.0 && (b - a).dot(c - b) > 0.0)
        };
        if pair.iter().all(|&it| !all[it].is_gone)
            && normal(edge).dot(normal(twin)) > FLAT
            && joints.into_iter().all(is_convex)
            && ring(&all, edge).count() + ring(&all, twin).count() - 2 <= MAX_CORNERS
        {
            for [before, after] in joints {
                (all[before].next, all[after].previous) = (after, before);
            }
            pair.into_iter().for_each(|it| all[it].is_gone = true);
        }
    }
    let firsts = (0..all.len()).filter(|&at| !all[at].is_gone && ring(&all, at).all(|it| at <= it));
    firsts.map(|first| ring(&all, first).map(|it| all[it].start).collect()).collect()
}

/// The half edges of one polygon.
fn ring(all: &[HalfEdge], first: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(first), move |&at| Some(all[at].next).filter(|&next| next != first))
}

/// Adds the parts of a face: that within a volume, which gets its area, and those around it.
fn cut(mut face: Face, volume: Volume, area: u32, faces: &mut Vec<Face>) {
    for [from, to] in edges(&volume.footprint()) {
        let outside = left_part(&face.corners, to, from);
        faces.extend(outside.map(|corners| Face { corners, ..face.clone() }));
        let Some(inside) = left_part(&face.corners, from, to) else { return };
        face.corners = inside;
    }
    let is_within = Bounds::of(face.corners.iter().copied()).overlaps(volume.bounds());
    faces.push(Face { area: is_within.then_some(area).or(face.area), ..face });
}

/// The part of a convex polygon that is left of a line, unless that is no more than a sliver.
fn left_part(corners: &[Vec3], from: Vec2, to: Vec2) -> Option<Vec<Vec3>> {
    /// A corner that is nearer to the line than this many metres is on it.
    const ON_LINE: f32 = 0.001;
    let depth = |corner| {
        Some(side(from, to, flat(corner)) / from.distance(to)).filter(|it| it.abs() > ON_LINE)
    };
    let mut part = Vec::new();
    for [a, b] in edges(corners) {
        let [near, far] = [a, b].map(|corner| depth(corner).unwrap_or(0.0));
        part.extend((near >= 0.0).then_some(a));
        part.extend((near * far < 0.0).then(|| a.lerp(b, near / (near - far))));
    }
    corners.iter().any(|&corner| depth(corner) > Some(0.0)).then_some(part)
}
