//! How long the level of `airlock` takes to load, from JSON and from a pack.

use crate::Failure;
use crate::args::Args;
use crate::scenes::{Scene, airlock};
use scurry::prelude::*;
use serde_json::json;
use std::path::Path;
use std::time::Instant;
use tempfile::TempDir;

pub fn compare(args: &Args) -> Result<(), Failure> {
    let count = args.count.unwrap_or(Scene::Airlock.default_count());
    let [sources, shipped] = [TempDir::new()?, TempDir::new()?];
    airlock::write_project(sources.path(), count, args.colliders, 0)?;
    let project = airlock::add(App::new()).project(sources.path()).open()?;
    let pack = shipped.path().join("game.pack");
    project.pack(&pack, |_, _, _| {})?;

    // Interleaved, so that other load on the machine affects both alike.
    let mut times: [Vec<f64>; 2] = Default::default();
    for _ in 0..args.rounds {
        times[0].push(load_ms(sources.path())?);
        times[1].push(load_ms(&pack)?);
    }
    let [json_ms, pack_ms] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    let ratio = json_ms / pack_ms;
    if args.json {
        let line = json!({"count": count, "json_ms": json_ms, "pack_ms": pack_ms, "ratio": ratio});
        println!("{line}");
    } else {
        println!("{count} objects: JSON {json_ms:.1} ms, pack {pack_ms:.1} ms, {ratio:.1}x faster");
    }
    Ok(())
}

/// The time to instantiate the level with all its resources, in an engine with a cold cache.
fn load_ms(project: &Path) -> Result<f64, Failure> {
    let engine = airlock::add(App::new()).project(project).workers(1).build()?;
    let start = Instant::now();
    let _level = engine.world().instantiate("level.nut")?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}
