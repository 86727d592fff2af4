//! `brawl`, with a grid of the game's own, since Bevy has no spatial query.

use crate::{Frame, Paint, camera, cube};
use bevy::{
    ecs::{bundle::NoBundleEffect, system::ParallelCommands},
    prelude::*,
};
use common::brawl::{self, FULL_HEALTH, Grid, SHOT_LIFETIME, SHOT_SPEED};
use common::{DT, FAR};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

#[derive(Component)]
struct Soldier {
    index: u32,
    lives: u32,
    strikes: u32,
    /// As of the frame's start.
    is_dead: bool,
}

/// Atomic, so that the parallel loop wounds an enemy without a second pass.
#[derive(Component)]
struct Health(AtomicI32);

#[derive(Component)]
struct Team<const NUMBER: usize>;

#[derive(Resource)]
struct Positions<const TEAM: usize>(Grid<Entity>);

#[derive(Resource)]
struct Count(usize);

#[derive(Component)]
struct Shot {
    velocity: Vec3,
    age: u32,
}

fn soldier(i: usize, lives: u32, health: i32, count: usize) -> impl Bundle<Effect: NoBundleEffect> {
    let (index, strikes, is_dead) = (i as u32, 0, false);
    let logic = (Soldier { index, lives, strikes, is_dead }, Health(health.into()));
    (cube(i, brawl::start(i, lives, count)), logic)
}

pub fn add(app: &mut App, count: usize) {
    let first = move |i| soldier(i, 0, brawl::first_health(i), count);
    let world = app.world_mut();
    world.spawn(camera(brawl::EYE.into(), FAR));
    world.spawn_batch((0..count / 2).map(|i| (first(i), Team::<0>)));
    world.spawn_batch((count / 2..count).map(|i| (first(i), Team::<1>)));
    let survey = (survey::<0>, survey::<1>, count_the_dead);
    let act = (fly, fight::<0, 1>, fight::<1, 0>).chain_ignore_deferred();
    app.insert_resource(Positions::<0>(Grid::new(count)))
        .insert_resource(Positions::<1>(Grid::new(count)))
        .insert_resource(Count(count))
        .add_systems(Update, (survey, act).chain());
}

type Only<const TEAM: usize> = With<Team<TEAM>>;

fn survey<const TEAM: usize>(
    mut positions: ResMut<Positions<TEAM>>,
    soldiers: Query<(Entity, &Transform), Only<TEAM>>,
) {
    let unit = |(entity, at): (_, &Transform)| (at.translation.x, at.translation.z, entity);
    positions.0.fill(soldiers.iter().map(unit));
}

fn count_the_dead(mut soldiers: Query<(&mut Soldier, &Health)>) {
    soldiers.par_iter_mut().for_each(|(mut soldier, health)| {
        soldier.bypass_change_detection().is_dead = health.0.load(Relaxed) <= 0;
    });
}

fn fight<const TEAM: usize, const ENEMY: usize>(
    (frame, count, enemies): (Res<Frame>, Res<Count>, Res<Positions<ENEMY>>),
    mut soldiers: Query<(Entity, &mut Transform, &mut Soldier, &Mesh3d, &Paint), Only<TEAM>>,
    healths: Query<&Health>,
    commands: ParallelCommands,
) {
    soldiers.par_iter_mut().for_each(|(entity, mut transform, mut me, mesh, paint)| {
        let (i, position) = (me.index as usize, transform.translation);
        if me.is_dead {
            let next = (soldier(i, me.lives + 1, FULL_HEALTH, count.0), Team::<TEAM>);
            return commands.command_scope(|mut commands| {
                commands.entity(entity).despawn();
                commands.spawn(next);
            });
        }
        let Some((x, z, enemy)) = enemies.0.nearest(position.x, position.z) else { return };
        let toward = vec3(x, 0.0, z) - position;
        if toward.length() > 1.0 {
            transform.translation += toward * (DT / toward.length());
        }
        me.bypass_change_detection().strikes += 1;
        healths.get(enemy).unwrap().0.fetch_sub(1, Relaxed);
        if brawl::fires(i, frame.0) {
            let shot = Shot { velocity: toward * SHOT_SPEED, age: 0 };
            let body = (Transform::from_translation(position), mesh.clone(), paint.clone());
            commands.command_scope(|mut commands| _ = commands.spawn((body, shot)));
        }
    });
}

fn fly(mut shots: Query<(Entity, &mut Transform, &mut Shot)>, mut commands: Commands) {
    for (entity, mut transform, mut shot) in &mut shots {
        transform.translation += shot.velocity * DT;
        shot.age += 1;
        if shot.age == SHOT_LIFETIME {
            commands.entity(entity).despawn();
        }
    }
}

pub fn strikes(world: &mut World) -> u64 {
    world.query::<&Soldier>().iter(world).map(|it| u64::from(it.strikes)).sum()
}
