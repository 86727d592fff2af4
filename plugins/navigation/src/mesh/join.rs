//! Joins pieces into one mesh: finds the portals within and between them, and then the rooms.

use super::piece::Neighbour;
use super::{Bvh, Face, NavMesh, Piece, Polygon, Portal, slice};
use crate::geometry::{Bounds, area_normal, edges, flat, share_along, side};
use rustc_hash::FxHashMap;
use scurry::prelude::*;
use std::ops::Range;

/// How far apart two seams may lie, and the least that they must overlap, in metres.
const SEAM_TOLERANCE: f32 = 0.02;

const NO_ROOM: u32 = u32::MAX;

/// An edge that may meet another polygon's.
#[derive(Clone, Copy)]
struct Seam {
    ends: [Vec3; 2],
    polygon: u32,
    step_height: f32,
}

impl NavMesh {
    /// Each piece comes with the nuts of the areas that it was made with.
    pub fn join<'a>(key: u64, pieces: impl Iterator<Item = (&'a Piece, &'a [u64])>) -> Self {
        let mut mesh = Self { key, areas: vec![NutId::NONE], ..Self::default() };
        let (mut seams, mut area_indices) = (Vec::new(), FxHashMap::default());
        for (piece, areas) in pieces {
            let (first, mut neighbours) = (mesh.polygons.len() as u32, piece.neighbours().iter());
            for (face, polygon) in piece.faces.iter().zip(first..) {
                let area = face.area.and_then(|at| areas.get(at as usize)).map_or(0, |&nut| {
                    *area_indices.entry(nut).or_insert_with(|| {
                        mesh.areas.push(nut.into());
                        mesh.areas.len() as u32 - 1
                    })
                });
                mesh.add_polygon(face, area);
                for (ends, &neighbour) in edges(&face.corners).zip(&mut neighbours) {
                    match neighbour {
                        Neighbour::Face(other) if first + other < polygon => {
                            mesh.add_portals(ends, first + other, polygon)
                        }
                        Neighbour::Seam => {
                            seams.push(Seam { ends, polygon, step_height: piece.step_height })
                        }
                        _ => {}
                    }
                }
            }
        }
        mesh.bvh = Bvh::new((0..mesh.polygons.len() as u32).map(|it| mesh.bounds(it)));
        mesh.stitch(&seams);
        mesh.sort_portals();
        mesh.find_rooms();
        mesh
    }

    fn add_polygon(&mut self, Face { corners, relief, .. }: &Face, area: u32) {
        let normal = area_normal(corners);
        self.polygons.push(Polygon {
            area,
            room: NO_ROOM,
            entrances: 0..0,
            corners: append(&mut self.corners, corners),
            relief: append(&mut self.relief, relief),
            gradient: Some(-flat(normal) / normal.y)
                .filter(|it| it.is_finite())
                .unwrap_or_default(),
        });
    }

    fn bounds(&self, polygon: u32) -> Bounds {
        let relief = slice(&self.relief, &self.polygon(polygon).relief).as_flattened();
        Bounds::of(self.corners(polygon).iter().chain(relief).copied())
    }

    /// Adds both directions of an edge of `into`.
    fn add_portals(&mut self, [left, right]: [Vec3; 2], from: u32, into: u32) {
        let pair = self.portals.len() as u32 / 2;
        self.portals.push(Portal { ends: [left, right], from, into, pair });
        self.portals.push(Portal { ends: [right, left], from: into, into: from, pair });
    }

    /// Adds portals where seams run along each other. They are sorted by polygon.
    fn stitch(&mut self, seams: &[Seam]) {
        let mut found = Vec::new();
        for seam in seams {
            let reach = Vec3::splat(SEAM_TOLERANCE).with_y(seam.step_height + SEAM_TOLERANCE);
            let (Bounds { min, max }, own) = (Bounds::of(seam.ends), self.bounds(seam.polygon));
            let around = Bounds { min: min.with_y(own.min.y), max: max.with_y(own.max.y) };
            self.bvh.overlapping(around.grown(reach), |other| {
                let from_other = &seams[seams.partition_point(|it| it.polygon < other)..];
                let earlier = |it: &&Seam| it.polygon == other && other < seam.polygon;
                let shared =
                    from_other.iter().take_while(earlier).filter_map(|it| self.overlap(seam, it));
                found.extend(shared.map(|ends| (ends, other, seam.polygon)));
            });
        }
        found.into_iter().for_each(|(ends, from, into)| self.add_portals(ends, from, into));
    }

    /// The part of a seam that another runs along, in the opposite direction and at its height.
    fn overlap(&self, seam: &Seam, other: &Seam) -> Option<[Vec3; 2]> {
        let (own, [from, to]) = (seam.ends.map(flat), other.ends.map(flat));
        let [start, end] = [to, from].map(|it| share_along(own, it));
        let shared = [start, end].map(|share| own[0].lerp(own[1], share));
        let is_beside = |point| side(from, to, point).abs() <= SEAM_TOLERANCE * from.distance(to);
        let middle = shared[0].midpoint(shared[1]);
        let rise = self.height(seam.polygon, middle) - self.height(other.polygon, middle);
        let meets = (end - start) * own[0].distance(own[1]) > SEAM_TOLERANCE
            && shared.into_iter().all(is_beside)
            && rise.abs() <= seam.step_height + SEAM_TOLERANCE;
        meets.then(|| shared.map(|point| self.spot(seam.polygon, point).point))
    }

    fn sort_portals(&mut self) {
        self.portals.sort_by_key(|portal| portal.into);
        let mut start = 0;
        for entrances in self.portals.chunk_by(|a, b| a.into == b.into) {
            let end = start + entrances.len() as u32;
            self.polygons[entrances[0].into as usize].entrances = start..end;
            start = end;
        }
    }

    fn find_rooms(&mut self) {
        let Self { polygons, portals, rooms, thresholds, .. } = self;
        let mut open = Vec::new();
        for first in 0..polygons.len() {
            if polygons[first].room != NO_ROOM {
                continue;
            }
            let (room, area) = (rooms.len() as u32, polygons[first].area);
            rooms.push(area);
            polygons[first].room = room;
            open.push(first);
            while let Some(polygon) = open.pop() {
                for portal in slice(portals, &polygons[polygon].entrances.clone()) {
                    let other = &mut polygons[portal.from as usize];
                    if other.room == NO_ROOM && other.area == area {
                        other.room = room;
                        open.push(portal.from as usize);
                    } else if other.room < room {
                        thresholds.push([other.room, room]);
                    }
                }
            }
        }
        thresholds.sort_unstable();
        thresholds.dedup();
    }
}

fn append<T: Copy>(all: &mut Vec<T>, more: &[T]) -> Range<u32> {
    all.extend_from_slice(more);
    (all.len() - more.len()) as u32..all.len() as u32
}
