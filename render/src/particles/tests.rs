//! How particles move, against theory.

use bytemuck::Zeroable;
use glam::Vec3;
use scurry_jobs::JobPool;

use super::*;
use crate::testing::{Stage, at, emitter};

struct Run {
    pool: JobPool,
    system: ParticleSystem,
}

impl Run {
    fn new(workers: usize, change: impl FnOnce(&mut Emitter)) -> Self {
        let mut emitter = emitter();
        change(&mut emitter);
        let mut run = Self {
            pool: JobPool::new(workers, 1).unwrap(),
            system: ParticleSystem::new(7, &emitter),
        };
        run.play(0.0, 1);
        run
    }

    fn play(&mut self, seconds: f64, steps: u32) -> Vec<ParticleRow> {
        for _ in 0..steps {
            let Emitter { emission, rate, .. } = &mut self.system.emitter;
            emission.age += seconds / f64::from(steps);
            emission.streamed += seconds / f64::from(steps) * f64::from(*rate);
            self.system.step(&self.pool);
        }
        let mut rows = vec![ParticleRow::zeroed(); self.system.len()];
        self.system.write(&self.pool, &mut rows, |row| row);
        rows
    }
}

#[test]
fn a_particle_follows_the_path_of_gravity_and_drag_at_any_frame_rate() {
    for (drag, steps) in [(0.0_f32, 1), (0.0, 90), (2.0, 1), (2.0, 7), (2.0, 500)] {
        let mut run = Run::new(1, |it| {
            (it.emission.burst, it.direction, it.speed) = (1, Vec3::X, 5.0);
            (it.gravity, it.drag) = (Vec3::Y * -10.0, drag);
        });
        let travel = if drag == 0.0 { 0.9 } else { (1.0 - (-drag * 0.9).exp()) / drag };
        let fall = if drag == 0.0 { 0.9 * 0.9 / 2.0 } else { (0.9 - travel) / drag };
        let wanted = Vec3::new(5.0 * travel, -10.0 * fall, 0.0).extend(0.9);
        let found = run.play(0.9, steps)[0].position;
        assert!(found.abs_diff_eq(wanted, 2e-3), "{drag}, {steps}: {found} is not {wanted}");
        assert!(run.play(0.11, 1).is_empty());
    }
}

#[test]
fn a_stream_is_even_from_its_warm_up_on_and_a_burst_leaves_it_alone() {
    let mut run = Run::new(1, |it| (it.rate, it.warm_up, it.speed) = (100.0, 60.0, 1.0));
    for (seconds, steps) in [(0.0, 1), (3.0, 15), (500.0, 1)] {
        let mut heights = Vec::from_iter(run.play(seconds, steps).iter().map(|it| it.position.y));
        heights.sort_by(f32::total_cmp);
        assert!((99..=101).contains(&heights.len()), "{}", heights.len());
        assert!(heights.array_windows().all(|[a, b]| (0.004..0.016).contains(&(b - a))));
    }
    let before = run.play(0.0, 1);
    run.system.emitter.emission.burst += 30;
    let after = run.play(0.0, 1);
    assert_eq!(after.len(), before.len() + 30);
    assert!(before.iter().zip(&after).all(|(a, b)| a.position == b.position));
}

#[test]
fn totals_that_went_back_or_were_reached_unseen_give_no_burst() {
    let mut run = Run::new(1, |it| (it.emission.age, it.emission.burst) = (50.0, 900));
    assert_eq!(run.system.len(), 0);
    run.system.emitter.emission = Emission { age: 40.0, streamed: 0.0, burst: 800 };
    assert_eq!(run.play(0.0, 1).len(), 0);
    run.system.emitter.emission.burst += 5;
    assert_eq!(run.play(0.1, 1).len(), 5);
}

#[test]
fn only_local_particles_follow_their_emitter() {
    for (is_local, wanted) in [(false, 0.0), (true, 8.0)] {
        let mut run = Run::new(1, |it| (it.emission.burst, it.is_local) = (1, is_local));
        run.system.emitter.world_from_local = at(8.0, 0.0, 0.0);
        assert_eq!(run.play(0.1, 1)[0].position.x, wanted);
    }
}

#[test]
fn shapes_and_spread_are_filled_and_the_bounds_hold_them() {
    use EmitterShape::*;
    for (shape, mean_square) in [(Point, 0.0), (Sphere, 0.6), (Box, 1.0), (Disc, 0.5), (Ring, 1.0)]
    {
        let mut run = Run::new(1, |it| {
            (it.emission.burst, it.shape, it.shape_size) = (9000, shape, Vec3::splat(2.0));
            (it.max_particles, it.spread, it.speed) = (8000, 0.5, 2.0);
        });
        let rows = run.play(0.0, 1);
        let found = rows.iter().map(|it| it.position.length_squared()).sum::<f32>() / 8000.0;
        assert!(rows.len() == 8000 && (found - mean_square).abs() < 0.03, "{shape:?}: {found}");
        let widest = rows.iter().map(|it| it.velocity.angle_between(Vec3::Y)).fold(0.0, f32::max);
        assert!((0.49..0.501).contains(&widest));
        let rows = run.play(0.5, 2);
        let (centre, radius) = run.system.sphere(0.0);
        assert!(
            radius < 3.0 && rows.iter().all(|it| it.position.truncate().distance(centre) <= radius)
        );
    }
}

#[test]
fn the_worker_count_changes_no_particle() {
    let [one, many] = [1, 5].map(|workers| {
        let mut run = Run::new(workers, |it| {
            (it.rate, it.spread, it.speed, it.style.lifetime_variation) = (40_000.0, 2.0, 1.0, 0.7);
        });
        bytemuck::cast_slice::<_, u32>(&run.play(1.5, 12)).to_vec()
    });
    assert!(one.len() > 8 * 20_000 && one == many);
}

#[test]
fn an_emitter_in_view_is_one_sorted_draw_and_one_out_of_view_is_none() {
    let (mut stage, mut cloud) = (Stage::new(2), emitter());
    (cloud.emission.burst, cloud.shape) = (10_000, EmitterShape::Box);
    for (key, distance) in [(0, 5.0), (1, -5.0)] {
        stage.frontend.set_emitter(
            key,
            &Emitter { world_from_local: at(0.0, 0.0, distance), ..cloud },
            None,
        );
    }
    let (packet, stats) = stage.record();
    assert_eq!(
        (stats.particles, stats.draw_calls, packet.main.particles.len()),
        (20_000, 1, 10_000)
    );
    assert!(packet.main.particles.is_sorted_by(|a, b| a.position.z >= b.position.z));
    assert_eq!(stage.record().1.particles, 0);
}
