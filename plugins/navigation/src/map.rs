//! [`NavigationMap`]: a mesh with the costs, doors and links of the moment.
//!
//! Those change without a new mesh, and in time that follows their own number: which polygons
//! reach each other is worked out between rooms.

use crate::mesh::{NavMesh, Spot};
use crate::nuts::{NavigationAreaNut, NavigationLinkNut, all_of, within};
use crate::search::Scratch;
use crate::settings::NavigationSettings;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use scurry::StateHasher;
use scurry::prelude::*;
use std::sync::Arc;

/// The ground that agents of one size can walk on. [`Navigate::navigation`](crate::Navigate::navigation)
/// gives one by its name. Any number of hooks can search it at once.
pub struct NavigationMap {
    pub(crate) mesh: Arc<NavMesh>,
    pub(crate) rules: Rules,
    /// A hash of the mesh and the rules.
    pub(crate) key: u64,
    /// One for each direction, sorted by the polygon that they lead into.
    pub(crate) links: Vec<Link>,
    /// The buffers of searches that have ended.
    pub(crate) spare: Mutex<Vec<Scratch>>,
    /// For each of the mesh's areas. That of a closed one is infinite.
    costs: Vec<f32>,
    /// For each room, one that stands for all which it can both reach and be reached from.
    islands: Vec<u32>,
    /// The links that lead from one island to another, sorted.
    one_ways: Vec<[u32; 2]>,
}

/// What the nuts and the settings say of a map, apart from its mesh.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub snap_distance: f32,
    /// Each area's nut and cost.
    costs: Vec<(u64, f32)>,
    links: Vec<LinkRule>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct LinkRule {
    nut: u64,
    ends: [Vec3; 2],
    is_two_way: bool,
    cost: f32,
    arc: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub nut: NutId,
    pub from: Spot,
    pub into: Spot,
    /// Of the whole crossing.
    pub cost: f32,
    pub arc: f32,
}

/// The islands that can be reached from one.
pub(crate) struct Reach<'m> {
    map: &'m NavigationMap,
    own: u32,
    others: FxHashSet<u32>,
}

impl Rules {
    pub fn of(world: &World, map: &str) -> Self {
        let cost_of = |cost| within(cost, 1.0, 1e4);
        let costs = all_of::<NavigationAreaNut>(world).into_iter().map(|(nut, area)| {
            (nut.id().into(), if area.open { cost_of(area.cost) } else { f32::INFINITY })
        });
        let links = all_of::<NavigationLinkNut>(world).into_iter().filter_map(|(nut, link)| {
            let ends = [Vec3::ZERO, link.end].map(|it| nut.global_matrix().transform_point3(it));
            let is_here = link.maps.is_empty() || link.maps.iter().any(|name| name == map);
            (link.open && is_here && ends[1].is_finite()).then(|| LinkRule {
                nut: nut.id().into(),
                ends,
                is_two_way: link.two_way,
                cost: cost_of(link.cost),
                arc: within(link.arc, 0.0, 1e3),
            })
        });
        let snap_distance = NavigationSettings::of(world).snap_distance;
        Self { snap_distance, costs: costs.collect(), links: links.collect() }
    }
}

impl NavigationMap {
    pub(crate) fn new(mesh: Arc<NavMesh>, rules: Rules) -> Self {
        let by_nut = FxHashMap::from_iter(rules.costs.iter().copied());
        let cost_of = |&nut: &NutId| by_nut.get(&nut.into()).map_or(1.0, |cost| cost.max(1.0));
        let mut map = Self {
            key: StateHasher::of(&(mesh.key, &rules)),
            costs: mesh.areas.iter().map(cost_of).collect(),
            islands: (0..mesh.rooms.len() as u32).collect(),
            links: Vec::new(),
            one_ways: Vec::new(),
            spare: Mutex::default(),
            mesh,
            rules,
        };
        map.find_islands();
        map
    }

    /// Places the links, and merges the rooms that open ground or a two-way link joins.
    fn find_islands(&mut self) {
        let room = |spot: Spot| self.mesh.polygon(spot.polygon).room;
        let is_open = |room: u32| self.costs[self.mesh.rooms[room as usize] as usize].is_finite();
        let mut joined = self.mesh.thresholds.clone();
        joined.retain(|rooms| rooms.iter().copied().all(is_open));
        for &LinkRule { nut, ends, is_two_way, cost, arc } in &self.rules.links {
            // A link that ends in a closed area stays there, and is closed with it.
            let place = |end| self.mesh.nearest(end, self.rules.snap_distance, |_| true);
            let [from, into] = ends.map(|end| place(end).filter(|&spot| is_open(room(spot))));
            let Some((from, into)) = from.zip(into) else { continue };
            let (nut, cost) = (nut.into(), cost.max(1.0) * from.point.distance(into.point));
            self.links.push(Link { nut, from, into, cost, arc });
            if is_two_way {
                self.links.push(Link { nut, from: into, into: from, cost, arc });
                joined.push([from, into].map(room));
            }
        }
        for rooms in joined {
            let [one, other] = rooms.map(|room| root(&mut self.islands, room));
            self.islands[one.max(other) as usize] = one.min(other);
        }
        for room in 0..self.islands.len() {
            self.islands[room] = root(&mut self.islands, room as u32);
        }
        self.links.sort_by_key(|link| link.into.polygon);
        let islands = |link: &Link| [link.from, link.into].map(|end| self.island(end.polygon));
        self.one_ways = self.links.iter().map(islands).filter(|[from, to]| from != to).collect();
        self.one_ways.sort_unstable();
    }

    /// The metres that a metre in a polygon counts as.
    #[inline]
    pub(crate) fn cost(&self, polygon: u32) -> f32 {
        self.costs[self.mesh.polygon(polygon).area as usize]
    }

    #[inline]
    pub(crate) fn is_open(&self, polygon: u32) -> bool {
        self.cost(polygon).is_finite()
    }

    pub(crate) fn island(&self, polygon: u32) -> u32 {
        self.islands[self.mesh.polygon(polygon).room as usize]
    }

    /// The links into a polygon, each with its index.
    #[inline]
    pub(crate) fn links_into(&self, polygon: u32) -> impl Iterator<Item = (u32, &Link)> {
        let first = self.links.partition_point(|link| link.into.polygon < polygon);
        (first as u32..)
            .zip(&self.links[first..])
            .take_while(move |(_, it)| it.into.polygon == polygon)
    }

    /// The open ground that a point stands for, if any is within the snap distance.
    pub(crate) fn snap(&self, point: Vec3) -> Option<Spot> {
        self.mesh.nearest(point, self.rules.snap_distance, |polygon| self.is_open(polygon))
    }

    pub(crate) fn reach(&self, from: Spot) -> Reach<'_> {
        let (own, mut others, mut open) =
            (self.island(from.polygon), FxHashSet::default(), Vec::new());
        let mut next = Some(own);
        while let Some(island) = next {
            let onward = &self.one_ways[self.one_ways.partition_point(|it| it[0] < island)..];
            let beyond = onward.iter().take_while(|it| it[0] == island).map(|it| it[1]);
            open.extend(beyond.filter(|&it| others.insert(it)));
            next = open.pop();
        }
        Reach { map: self, own, others }
    }
}

impl Reach<'_> {
    pub fn has(&self, polygon: u32) -> bool {
        let island = self.map.island(polygon);
        island == self.own || self.others.contains(&island)
    }

    /// The nearest point that can be reached, at any distance.
    pub fn nearest(&self, point: Vec3) -> Option<Spot> {
        self.map.mesh.nearest(point, f32::INFINITY, |polygon| self.has(polygon))
    }
}

impl std::fmt::Debug for NavigationMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "NavigationMap of {} polygons", self.mesh.polygons.len())
    }
}

/// The root of a set in a union-find forest, whose paths it halves on the way.
fn root(parents: &mut [u32], mut member: u32) -> u32 {
    while parents[member as usize] != member {
        parents[member as usize] = parents[parents[member as usize] as usize];
        member = parents[member as usize];
    }
    member
}
