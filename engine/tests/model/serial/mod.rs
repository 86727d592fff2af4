//! Random changes from many nuts at once, against a plain serial model, compared after every frame.
//!
//! `SCURRY_MODEL_SEEDS=100..400` plays those seeds in place of the first few.

mod model;
mod plan;
mod script;

use crate::harness::*;
use model::{Model, Sort};
use parking_lot::RwLock;
use plan::Planner;
use script::{Mob, Script, Tag};

const FRAMES: usize = 12;

/// Workers, and `"Chunk Size"`.
const SETTINGS: [(usize, usize); 5] = [(1, 0), (2, 0), (5, 1), (2, 16), (5, 1024)];

/// The usual seeds of a property test, or those that `SCURRY_MODEL_SEEDS` names.
pub fn seeds(usual: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let Ok(seeds) = std::env::var("SCURRY_MODEL_SEEDS") else { return usual };
    let (first, end) = seeds.split_once("..").expect("seeds are a range, such as 100..400");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn the_engine_does_what_a_serial_model_does() {
    let seeds = seeds(0..8);
    let changes: u64 = seeds.clone().map(play).sum();
    println!("seeds {seeds:?}, {FRAMES} frames each: {changes} changes on each engine");
}

/// Returns how many changes were made.
fn play(seed: u64) -> u64 {
    let script = Arc::new(RwLock::new(Script::default()));
    let mut games = SETTINGS.map(|(workers, chunk_size)| {
        let app = App::new()
            .workers(workers)
            .option("Chunk Size", chunk_size)
            .option("Free Budget", 1 << 20);
        // One of the engines also shows that no result depends on the scratch.
        let app =
            if (workers, chunk_size) == SETTINGS[1] { app.feature::<Forgetful>() } else { app };
        Game::new(
            app.register::<Mob<WorldNut>>("Mover")
                .register::<Mob<PlainNut>>("Folder")
                .component::<Tag>("Tag"),
        )
    });
    let (mut model, mut planner) = (Model::new(), Planner::new(seed));
    for game in &mut games {
        let founder =
            game.add("", Mob::<PlainNut>::new(Model::FOUNDER, &script, Vec::new().into()));
        script.write().ids = vec![NutId::ROOT, founder];
    }

    for frame in 0..FRAMES {
        let plans = planner.frame(&model);
        model.frame(&plans);
        script.write().plans = plans;
        for (game, setting) in games.iter_mut().zip(SETTINGS) {
            game.step();
            let place = format!("seed {seed}, frame {frame}, workers and chunk size {setting:?}");
            let expected = [ErrorKind::Cycle, ErrorKind::NoTransform, ErrorKind::NoComponent];
            for error in game.errors() {
                assert!(expected.contains(&error.kind()), "{place}: {error}");
            }
            script.write().ids.resize(planner.keys, NutId::NONE);
            compare(game.world(), &mut model, &mut script.write().ids, &place);
        }
        let hashes = games.each_ref().map(|game| game.world().hash());
        assert_eq!(hashes, [hashes[0]; SETTINGS.len()], "seed {seed}, frame {frame}");
    }
    games[0].engine.report().changes
}

/// Walks both trees and learns the new ids. The model takes over the engine's rounding of local
/// transforms, so that it does not add up over the frames.
fn compare(world: &World, model: &mut Model, ids: &mut [NutId], place: &str) {
    let order = model.tree_order();
    assert_eq!(world.nut_count() + 1, order.len(), "{place}: nuts");
    let globals = model.globals();
    let extent =
        globals.iter().map(|global| global.translation.length()).fold(1.0, f64::max) as f32;
    for &key in &order {
        let (node, nut) = (&model.nodes[key], world.nut(ids[key]).unwrap());
        assert_eq!(nut.children().count(), node.children.len(), "{place}: children of {key}");
        for (&child, found) in node.children.iter().zip(nut.children()) {
            assert!([NutId::NONE, found.id()].contains(&ids[child]), "{place}: id of {child}");
            assert_eq!(found.parent().unwrap().id(), nut.id(), "{place}: parent of {child}");
            ids[child] = found.id();
        }
        assert_eq!(world.find(&nut.path()).map(NutRef::id), Some(nut.id()), "{place}: {nut:?}");
        for name in plan::NAMES {
            let wanted = model.child_named(key, name).map(|child| ids[child]);
            assert_eq!(nut.find(name).map(NutRef::id), wanted, "{place}: {name} under {key}");
        }
        let state = match node.sort {
            Sort::Mover => world.fields::<Mob<WorldNut>>(nut.id()).map(|mob| mob.state),
            Sort::Folder => world.fields::<Mob<PlainNut>>(nut.id()).map(|mob| mob.state),
            Sort::Scenery => Some(0),
        };
        let found = (nut.name(), state, nut.get::<Tag>().map(|tag| tag.value));
        assert_eq!(
            found,
            (node.name, Some(node.state), node.tag),
            "{place}: name, state and tag of {key}"
        );

        let (found, wanted) = (nut.transform(), node.local);
        // A move under a tiny parent rounds in the world's units, which are many of that parent's.
        let off = (found.position - wanted.position).as_dvec3();
        let off = off.length().min(globals[node.parent].transform_vector3(off).length());
        let close = off as f32 <= 2e-4 * extent
            && found.rotation.dot(wanted.rotation).abs() > 1.0 - 1e-4
            && found.scale.abs_diff_eq(wanted.scale, 1e-3 * wanted.scale.max_element());
        assert!(close, "{place}: {key} has {found:?}, not {wanted:?}");
        model.nodes[key].local = found;
    }

    let globals = model.globals();
    for &key in &order {
        let (nut, wanted) = (world.nut(ids[key]).unwrap(), globals[key].as_affine3a());
        let found = nut.global_matrix();
        let close = found.translation.abs_diff_eq(wanted.translation, 1e-4 * extent)
            && found.matrix3.abs_diff_eq(wanted.matrix3, 1e-3 * wanted.matrix3.x_axis.length())
            && nut.global_position() == found.translation.into();
        assert!(close, "{place}: {key} is at {found}, not {wanted}");
    }
    for (key, node) in model.nodes.iter().enumerate() {
        assert_eq!(world.nut(ids[key]).is_some(), node.alive, "{place}: life of {key}");
    }
}
