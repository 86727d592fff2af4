//! Reads from the tree what each map's mesh is made from, and sorts that into pieces.

use super::tile::{MAX_AREAS, Profile, Tile};
use super::{Build, Source, Volume, ready};
use crate::geometry::{Bounds, flat};
use crate::mesh::Piece;
use crate::nuts::{NavigationAreaNut, NavigationNut, all_of};
use rustc_hash::FxHashMap;
use scurry::glam::{Affine3A, IVec2};
use scurry::prelude::*;
use scurry::{Collider, Error, StateHasher};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Part of every key. Raise it when the same colliders give another piece, or a piece other bytes.
const BAKE_VERSION: u32 = 1;

/// With the default cells, a square of 1.6 km.
const MAX_TILES: usize = 16_384;

/// The tiles from the origin within which `f32` places a cell to a tenth of its width.
const MAX_TILE_INDEX: f32 = 16_384.0;

/// The triangles of a ready mesh that take about as long as baking a tile, and the pieces that take
/// that long to join.
const TRIANGLES_IN_A_TILE: f32 = 1_000.0;
const JOINS_IN_A_TILE: f32 = 50.0;

/// The nuts that shape the meshes, apart from colliders. It is cheap enough to read in every frame.
#[derive(Default, PartialEq)]
pub(crate) struct Layout {
    /// Sorted by id. Only a nut with a ready mesh has its transform here.
    regions: Vec<(NutId, NavigationNut, Affine3A)>,
    /// The largest first, so that a door within a swamp is still a door.
    areas: Vec<(NutId, Volume)>,
}

/// What one map is to be made from.
pub(crate) struct Survey {
    pub build: Build,
    /// The time that the build takes, in tiles.
    pub work: f32,
    /// The nuts whose colliders are baked.
    pub colliders: Vec<NutId>,
    pub problems: Vec<(NutId, Error)>,
}

struct Surveyor<'a> {
    world: &'a Snapshot,
    layout: &'a Layout,
    /// The pieces of the build before, by key.
    known: FxHashMap<u64, &'a Source>,
    sources: Vec<Source>,
    work: f32,
    colliders: Vec<NutId>,
    problems: Vec<(NutId, Error)>,
}

impl Layout {
    pub fn of(world: &World) -> Self {
        let region = |(nut, region): (NutRef<'_>, &NavigationNut)| {
            let placed = region.mesh.as_ref().map_or(Affine3A::IDENTITY, |_| nut.global_matrix());
            (nut.id(), region.clone(), placed)
        };
        let area = |(nut, area): (NutRef<'_>, _)| Some((nut.id(), Volume::of(nut, area)?));
        let mut areas =
            Vec::from_iter(all_of::<NavigationAreaNut>(world).into_iter().filter_map(area));
        areas.sort_by(|(_, a), (_, b)| b.size().total_cmp(&a.size()));
        Self { regions: all_of(world).into_iter().map(region).collect(), areas }
    }

    /// The name of each region's map, which may come more than once.
    pub fn maps(&self) -> impl Iterator<Item = &str> {
        self.regions.iter().map(|(_, region, _)| &*region.map)
    }

    pub fn ready_meshes(&self) -> impl Iterator<Item = &Handle<Mesh>> {
        self.regions.iter().filter_map(|(_, region, _)| region.mesh.as_ref())
    }

    /// The regions that bake a nut's collider, if it has a static one.
    pub fn baking<'a>(&'a self, nut: NutRef<'a>) -> impl Iterator<Item = &'a NavigationNut> {
        let layers = static_body(nut).map_or(0, |body| body.layers);
        let lineage = std::iter::successors(Some(nut).filter(|_| layers != 0), |it| it.parent());
        let regions =
            lineage.filter_map(|it| self.regions.binary_search_by_key(&it.id(), |it| it.0).ok());
        regions
            .map(|at| &self.regions[at].1)
            .filter(move |it| it.mesh.is_none() && it.mask & layers != 0)
    }

    pub fn survey(&self, world: &Snapshot, map: &str, before: &Build) -> Survey {
        let known = before.sources.iter().map(|source| (source.key, source)).collect();
        let (sources, work, colliders, problems) = Default::default();
        let mut surveyor =
            Surveyor { world, layout: self, known, sources, work, colliders, problems };
        let mut baked: Option<(NutId, Profile)> = None;
        for &(nut, ref region, placed) in self.regions.iter().filter(|it| it.1.map == map) {
            let profile = Profile::of(region);
            if let Some(mesh) = &region.mesh {
                surveyor.add_ready_mesh(mesh.get(), placed, profile);
            } else if baked.get_or_insert((nut, profile)).1 != profile {
                let cause = "another NavigationNut bakes this map for another size of agent, which is \
                    used. Give the two the same sizes, or each its own \"map\"";
                surveyor.problems.push((nut, Error::warning(cause)));
            }
        }
        if let Some((nut, profile)) = baked
            && let Err(cause) = surveyor.add_tiles(map, profile)
        {
            surveyor.problems.push((nut, Error::custom(format_args!("nothing is baked: {cause}"))));
        }
        let Surveyor { sources, work, colliders, problems, .. } = surveyor;
        Survey { build: Build::new(sources), work, colliders, problems }
    }
}

impl Surveyor<'_> {
    fn add(&mut self, source: Source, work: f32) {
        let known = self.known.get(&source.key);
        self.work += 1.0 / JOINS_IN_A_TILE + if known.is_some() { 0.0 } else { work };
        let piece = known.map_or(source.piece, |known| Arc::clone(&known.piece));
        self.sources.push(Source { piece, ..source });
    }

    /// The areas that reach into a box, and their nuts.
    fn areas_in(&self, bounds: Bounds, profile: Profile) -> (Vec<u64>, Vec<Volume>) {
        let all = self
            .layout
            .areas
            .iter()
            .map(|&(nut, it)| (u64::from(nut), it.for_agent(profile.radius)));
        all.filter(|(_, volume)| volume.bounds().overlaps(bounds)).unzip()
    }

    fn add_ready_mesh(&mut self, mesh: Arc<Mesh>, placed: Affine3A, profile: Profile) {
        let points = Vec::from_iter(
            mesh.vertices().iter().map(|it| placed.transform_point3(it.position.into())),
        );
        let (nuts, areas) = self.areas_in(Bounds::of(points.iter().copied()), profile);
        let key =
            StateHasher::of(&(BAKE_VERSION, points, mesh.indices(), &areas, profile.step_height));
        let work = mesh.triangles().len() as f32 / TRIANGLES_IN_A_TILE;
        self.work += work / 10.0;
        let make = move || Ok(ready::piece(&mesh, placed, &areas, profile.step_height));
        self.add(Source::new(key, nuts, make), work);
    }

    fn add_tiles(&mut self, map: &str, profile: Profile) -> Result<(), String> {
        let mut colliders = Vec::new();
        for (nut, _) in self.world.all_with::<PhysicsNut>() {
            if self.layout.baking(nut).any(|region| region.map == map) {
                self.colliders.push(nut.id());
                colliders.extend(nut.collider().map(|it| (StateHasher::of(&it), it, nut)));
            }
        }
        // By key, so that a tile does not depend on the nuts' ids.
        colliders.sort_by_key(|(key, ..)| *key);
        let mut tiles: BTreeMap<[i32; 2], Vec<(u64, &Collider)>> = BTreeMap::new();
        for (key, collider, nut) in &colliders {
            let [first, last] =
                tile_range(collider, profile).map_err(|it| format!("{} {it}", nut.path()))?;
            for place in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| [x, z])) {
                tiles.entry(place).or_default().push((*key, collider));
            }
            if tiles.len() > MAX_TILES {
                return Err(format!("its colliders are {}", too_large(profile)));
            }
        }
        let tile = |(place, colliders)| self.tile(IVec2::from(place), colliders, profile);
        let sources: Vec<Source> = tiles.into_iter().map(tile).collect::<Result<_, _>>()?;
        sources.into_iter().for_each(|source| self.add(source, 1.0));
        Ok(())
    }

    fn tile(
        &self,
        place: IVec2,
        colliders: Vec<(u64, &Collider)>,
        profile: Profile,
    ) -> Result<Source, String> {
        let corner =
            |place: IVec2, y| vec3(place.x as f32, y, place.y as f32) * profile.tile_size();
        let square = Bounds { min: corner(place, -1e7), max: corner(place + 1, 1e7) };
        let (nuts, areas) = self.areas_in(square.grown(Vec3::splat(profile.margin())), profile);
        let at = flat(square.min);
        if areas.len() > MAX_AREAS {
            return Err(format!("the tile at {at} has more than {MAX_AREAS} areas"));
        }
        let (keys, colliders): (Vec<u64>, _) =
            colliders.into_iter().map(|(key, it)| (key, it.clone())).unzip();
        let key = StateHasher::of(&(BAKE_VERSION, place, profile, keys, &areas));
        let (tile, baked) = (Tile { place, profile, colliders, areas }, self.world.baked());
        Ok(Source::new(key, nuts, move || {
            let packed = baked.get(&Source::baked_name(key));
            match packed.and_then(|bytes| postcard::from_bytes(&bytes).ok()).filter(Piece::is_sound)
            {
                Some(piece) => Ok(piece),
                None => {
                    tile.bake().map_err(|cause| format!("the tile at {at} is not baked: {cause}"))
                }
            }
        }))
    }
}

/// A nut's body, if that stands still and blocks others.
pub(crate) fn static_body(nut: NutRef<'_>) -> Option<&PhysicsNut> {
    nut.get::<PhysicsNut>().filter(|body| body.is_static && !body.trigger)
}

/// The first and the last tile that a collider counts in.
fn tile_range(collider: &Collider, profile: Profile) -> Result<[IVec2; 2], String> {
    let [min, max] = collider.bounds().map(flat);
    let [first, last] = [min - profile.margin(), max + profile.margin()]
        .map(|it| (it / profile.tile_size()).floor());
    if (last - first + 1.0).element_product() > MAX_TILES as f32 {
        Err(format!("is {}", too_large(profile)))
    } else if first.abs().max(last.abs()).cmple(Vec2::splat(MAX_TILE_INDEX)).all() {
        Ok([first, last].map(|place| place.as_ivec2()))
    } else {
        Err(format!("is more than {:.0} m from the origin", MAX_TILE_INDEX * profile.tile_size()))
    }
}

fn too_large(profile: Profile) -> String {
    format!(
        "too large for {MAX_TILES} tiles of {:.1} m. Raise \"cellSize\", or stream the level in parts",
        profile.tile_size()
    )
}
