//! Measures navigation: agents that cross a maze after a few runners.

use super::common::{Cubes, camera, signed, stream};
use scurry::prelude::*;
use scurry::{Filter, Random};
use scurry_navigation::{Arrived, NavigationAgent, NavigationNut, NavigationPlugin, Steer};

/// The width of one of the maze's rooms, and half the thickness of a wall.
const ROOM: f32 = 6.0;
const HALF_WALL: f32 = 0.25;

const AGENTS_IN_A_ROOM: usize = 10;
const RUNNERS: usize = 16;

/// The share of a perfect maze's inner walls that are taken out, so that there are several ways.
const SHORTCUTS: f32 = 0.1;

/// Runs from one random room to the next.
#[derive(Default, Serialize, Deserialize)]
struct Runner {
    /// The rooms along a side of the maze.
    side: usize,
}

impl Nut for Runner {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Arrived>();
    }

    fn ready(&mut self, cx: &mut Context) {
        let room = cx.random().below(self.side * self.side);
        cx.go_to(centre(room, self.side));
    }
}

impl Receive<Arrived> for Runner {
    fn receive(&mut self, cx: &mut Context, _: &Arrived) {
        self.ready(cx);
    }
}

fn centre(room: usize, side: usize) -> Vec3 {
    let along = |rooms: usize| (rooms as f32 + 0.5 - side as f32 / 2.0) * ROOM;
    vec3(along(room % side), 0.0, along(room / side))
}

/// For each room: whether its wall toward +X stands, and that toward +Z. A depth-first walk digs it.
fn maze(side: usize) -> Vec<[bool; 2]> {
    let (mut walls, mut is_dug) = (vec![[true; 2]; side * side], vec![false; side * side]);
    let (mut trail, mut random) = (vec![0], Random::new(20));
    while let Some(&room) = trail.last() {
        is_dug[room] = true;
        let beside = [room + 1, room.wrapping_sub(1), room + side, room.wrapping_sub(side)];
        let is_new = |&it: &usize| {
            is_dug.get(it) == Some(&false) && (it / side == room / side || it % side == room % side)
        };
        let new = Vec::from_iter(beside.into_iter().filter(is_new));
        if new.is_empty() {
            trail.pop();
        } else {
            let next = new[random.below(new.len())];
            walls[room.min(next)][usize::from(room % side == next % side)] = false;
            trail.push(next);
        }
    }
    for (room, walls) in walls.iter_mut().enumerate() {
        for (wall, place) in walls.iter_mut().zip([room % side, room / side]) {
            *wall &= place + 1 == side || !random.chance(SHORTCUTS);
        }
    }
    walls
}

pub fn add(app: App, count: usize) -> App {
    let side = (count.div_ceil(AGENTS_IN_A_ROOM) as f64).sqrt().ceil() as usize;
    app.plugin(NavigationPlugin).register::<Runner>("Runner").setup(move |world| {
        let (cubes, half_width) = (Cubes::new(), side as f32 * ROOM / 2.0);
        let level = world.spawn(NavigationNut::default()).id();
        let mut block = |position, half_extents: Vec3, look| {
            let body = PhysicsNut::fixed(Shape::Box { half_extents });
            world
                .spawn_under(level, body)
                .insert(cubes.mesh(look))
                .set_position(position)
                .set_scale(2.0 * half_extents);
        };
        block(vec3(0.0, -0.5, 0.0), vec3(half_width, 0.5, half_width), 0);
        for (room, walls) in maze(side).into_iter().enumerate() {
            for (_, axis) in walls.into_iter().zip([Vec3::X, Vec3::Z]).filter(|(stands, _)| *stands)
            {
                let half = (Vec3::ONE - axis) * ROOM / 2.0 + HALF_WALL;
                block(centre(room, side) + axis * ROOM / 2.0 + Vec3::Y * 1.5, half.with_y(1.5), 1);
            }
        }
        let place = |i| {
            centre(stream(i, 0).below(side * side), side)
                + 2.0 * vec3(signed(i, 1), 0.0, signed(i, 2))
        };
        let runners = Vec::from_iter((count..count + RUNNERS).map(|i| {
            let mut agent = NavigationAgent::default();
            (agent.speed, agent.avoids) = (5.0, false);
            world.spawn(Runner { side }).insert(agent).set_position(place(i)).id()
        }));
        for i in 0..count {
            let mut agent = NavigationAgent::following(runners[i % RUNNERS]);
            agent.height_offset = 0.3;
            world
                .spawn(cubes.mesh(i))
                .insert(agent)
                .set_position(place(i))
                .set_scale(Vec3::splat(0.6));
        }
        let eye = vec3(0.0, 1.6, 0.8) * half_width;
        camera(world, CameraNut::default(), 4.0 * half_width).set_position(eye).look_at(Vec3::ZERO);
    })
}

/// Counts the agents that go through walls, by rays of the physics service.
#[derive(Default)]
pub struct Referee {
    former: Vec<Vec3>,
    pub fouls: u64,
}

impl Referee {
    /// Looks along each agent's move since the last call.
    pub fn watch(&mut self, world: &World) {
        let agents = world.all_with::<NavigationAgent>();
        let now = Vec::from_iter(agents.map(|(nut, _)| nut.global_position().with_y(1.0)));
        let is_foul = |&(&from, &to): &(&Vec3, &Vec3)| {
            from != to
                && world.cast_ray(from, to - from, from.distance(to), Filter::default()).is_some()
        };
        self.fouls += self.former.iter().zip(&now).filter(is_foul).count() as u64;
        self.former = now;
    }
}
