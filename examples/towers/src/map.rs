//! Spawning waves, and streaming the next map in after the last wave.

use crate::creep::{Creep, Health};
use crate::road::{ROAD_WIDTH, Road};
use scurry::prelude::*;

/// A map's progress through its waves, for the HUD and the menu to read.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Siege {
    pub title: String,
    /// How many waves have been started, out of `waves`.
    pub called: usize,
    pub waves: usize,
    pub phase: Phase,
}

impl Component for Siege {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    /// The player builds in peace, and calls the next wave.
    #[default]
    Resting,
    Fighting,
    /// The next map is loading.
    Leaving,
    Won,
}

/// Creeps of one sort, which leave the burrow at an even rate.
#[derive(Serialize, Deserialize)]
pub struct Swarm {
    pub creep: Handle<Scene>,
    pub count: u32,
    pub health: f32,
    pub seconds: f32,
}

/// Has a [`Road`] and a [`Siege`]. Creeps, towers and shots are its children, and go with it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Map {
    pub waves: Vec<Vec<Swarm>>,
    /// The file of the map after this one, if any.
    next: Option<String>,
    /// The road's mesh: a slab of one metre, which is scaled to each stretch.
    paving: MeshNut,
    /// The seconds since the wave was called.
    clock: f32,
    /// The load of the next map.
    #[serde(skip_serializing_if = "Option::is_none")]
    promise: Option<Promise>,
}

/// Starts the next wave, unless a wave is in progress.
pub struct CallWave;

impl Map {
    pub const PATH: &str = "/Game/Map";

    pub fn siege(world: &Snapshot) -> Option<&Siege> {
        world.find(Self::PATH)?.get()
    }

    /// Spawns the creeps that are due in this step. Returns false once the whole wave has spawned.
    fn spawn_creeps(&mut self, cx: &mut Context, wave: usize) -> bool {
        let before = self.clock;
        self.clock += cx.dt();
        let mut has_more = false;
        for swarm in self.waves.get(wave).into_iter().flatten() {
            let due_by = |time: f32| (swarm.count as f32 * (time / swarm.seconds).min(1.0)) as u32;
            for _ in due_by(before)..due_by(self.clock) {
                cx.spawn_scene(cx.id(), &swarm.creep).insert(Health { points: swarm.health });
            }
            has_more |= due_by(before) < swarm.count;
        }
        has_more
    }

    fn end_wave(&self, siege: &mut Siege) {
        siege.phase = match self.next {
            _ if siege.called < siege.waves => Phase::Resting,
            Some(_) => Phase::Leaving,
            None => Phase::Won,
        };
    }

    /// Replaces this map once the next has loaded.
    fn leave(&mut self, cx: &mut Context) {
        let Some(next) = &self.next else { return };
        let load = || cx.instantiate_multithread(next, Priority::Normal);
        match self.promise.get_or_insert_with(load).take() {
            Some(Ok(map)) => _ = cx.replace(cx.id(), map),
            Some(Err(error)) => cx.report(error),
            None => {}
        }
    }
}

impl Nut for Map {
    type Base = PlainNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<CallWave>();
    }

    fn ready(&mut self, cx: &mut Context) {
        if let Some(siege) = cx.get_mut::<Siege>() {
            siege.waves = self.waves.len();
        }
        for [from, to] in cx.me().get().into_iter().flat_map(Road::stretches) {
            cx.spawn_under(cx.id(), self.paving.clone())
                .set_position(from.midpoint(to))
                .set_scale(((to - from).abs() + ROAD_WIDTH).with_y(0.06));
        }
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        let Some(&Siege { phase, called, .. }) = cx.get() else { return };
        if phase == Phase::Leaving {
            self.leave(cx);
        } else if phase == Phase::Fighting
            && !self.spawn_creeps(cx, called.saturating_sub(1))
            && cx.world().all::<Creep>().next().is_none()
            && let Some(siege) = cx.get_mut::<Siege>()
        {
            self.end_wave(siege);
        }
    }
}

impl Receive<CallWave> for Map {
    fn receive(&mut self, cx: &mut Context, _: &CallWave) {
        if let Some(siege) = cx.get_mut::<Siege>().filter(|it| it.phase == Phase::Resting) {
            (siege.phase, siege.called, self.clock) = (Phase::Fighting, siege.called + 1, 0.0);
        }
    }
}
