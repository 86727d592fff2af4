//! `brawl` over dense arrays. A unit's successor takes its place in them.

use crate::cull::{Frustum, Visible};
use crate::{CHUNK, outcome};
use common::brawl::{self, FULL_HEALTH, Grid, SHOT_LIFETIME, SHOT_SPEED};
use common::{Args, DT, FAR, Outcome};
use glam::{Affine3A, Vec3, Vec3A};
use rayon::prelude::*;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

struct Soldier {
    position: Vec3A,
    health: i32,
    strikes: u32,
    lives: u32,
    /// It came in the last frame, whose wounds were its predecessor's.
    is_new: bool,
}

struct Shot {
    position: Vec3A,
    velocity: Vec3A,
    age: u32,
}

pub fn run(args: &Args) -> Outcome {
    let count = args.count;
    let soldier = |i, lives, health| Soldier {
        position: brawl::start(i, lives, count),
        health,
        strikes: 0,
        lives,
        is_new: true,
    };
    let mut soldiers = Vec::from_iter((0..count).map(|i| soldier(i, 0, brawl::first_health(i))));
    let wounds = || Vec::from_iter((0..count).map(|_| AtomicI32::new(0)));
    let (mut taken, mut dealt) = (wounds(), wounds());
    let mut grids = [(); 2].map(|()| Grid::<u32>::new(count));
    let mut fired = Vec::from_iter((0..count.div_ceil(CHUNK)).map(|_| Vec::new()));
    let (mut shots, mut shot_globals) = (Vec::<Shot>::new(), Vec::new());
    let mut globals = vec![Affine3A::IDENTITY; count];
    let (mut visible, mut visible_shots) = (Visible::default(), Vec::new());
    let frustum = Frustum::new(Vec3::from(brawl::EYE), 0.0, FAR);
    let times = args.play(|frame| {
        let teams = [0..count / 2, count / 2..count];
        grids.par_iter_mut().zip(teams).for_each(|(grid, team)| {
            grid.fill(team.map(|i| (soldiers[i].position.x, soldiers[i].position.z, i as u32)));
        });
        let jobs = soldiers.par_chunks_mut(CHUNK).zip(taken.par_chunks_mut(CHUNK));
        let jobs = jobs.zip(globals.par_chunks_mut(CHUNK)).zip(&mut fired);
        visible.gather(jobs, |job, (((soldiers, taken), globals), fired), seen| {
            for ((me, taken), i) in soldiers.iter_mut().zip(taken).zip(job * CHUNK..) {
                let wounds = std::mem::take(taken.get_mut());
                me.health -= if std::mem::take(&mut me.is_new) { 0 } else { wounds };
                let enemies = &grids[1 - brawl::team(i, count)];
                if me.health <= 0 {
                    *me = soldier(i, me.lives + 1, FULL_HEALTH);
                } else if let Some((x, z, enemy)) = enemies.nearest(me.position.x, me.position.z) {
                    let (position, toward) = (me.position, Vec3A::new(x, 0.0, z) - me.position);
                    if toward.length() > 1.0 {
                        me.position += toward * (DT / toward.length());
                    }
                    me.strikes += 1;
                    dealt[enemy as usize].fetch_add(1, Relaxed);
                    if brawl::fires(i, frame) {
                        fired.push(Shot { position, velocity: toward * SHOT_SPEED, age: 0 });
                    }
                }
            }
            for (me, global) in soldiers.iter().zip(&mut *globals) {
                *global = Affine3A::from_translation(me.position.into());
            }
            frustum.cull(job * CHUNK, globals, seen);
        });
        std::mem::swap(&mut taken, &mut dealt);
        shots.retain_mut(|shot| {
            shot.position += shot.velocity * DT;
            shot.age += 1;
            shot.age < SHOT_LIFETIME
        });
        fired.iter_mut().for_each(|fired| shots.append(fired));
        shot_globals.clear();
        shot_globals.extend(shots.iter().map(|it| Affine3A::from_translation(it.position.into())));
        frustum.cull(count, &shot_globals, &mut visible_shots);
    });
    globals.append(&mut shot_globals);
    Outcome {
        hits: Some(soldiers.iter().map(|it| u64::from(it.strikes)).sum()),
        visible: visible.len() + visible_shots.len(),
        ..outcome(times, &visible, &globals)
    }
}
