//! Times `find_path` on a ready mesh, over queries whose shortest lengths are known.

use crate::Failure;
use crate::args::Args;
use crate::measure::Measurement;
use scurry::prelude::*;
use scurry_navigation::{Navigate, NavigationNut, NavigationPlugin};
use std::time::Instant;

/// The ends of a query on the ground plane, and the length of the shortest path between them.
type Query = [f32; 5];

pub fn time(args: &Args) -> Result<Measurement, Failure> {
    let (mesh, queries) = args
        .model
        .as_ref()
        .zip(args.queries.as_ref())
        .ok_or("paths needs --model and --queries")?;
    let table = std::fs::read_to_string(queries)?;
    let queries: Vec<Query> = table.lines().skip(1).map(query).collect::<Result<_, _>>()?;
    let mut engine = App::new().plugin(NavigationPlugin).workers(1).strict().build()?;
    let mesh: Handle<Mesh> = engine.world().load(&std::path::absolute(mesh)?.to_string_lossy())?;
    let start = Instant::now();
    engine.edit(|world| world.spawn(NavigationNut::with_mesh(mesh)).id());
    let load_ms = start.elapsed().as_secs_f64() * 1e3;

    let (mut times, mut excesses, mut checksum) = (Vec::new(), Vec::new(), 0.0);
    for &[from_x, from_z, to_x, to_z, shortest] in &queries {
        let (from, to, start) = (vec3(from_x, 0.0, from_z), vec3(to_x, 0.0, to_z), Instant::now());
        let path = engine.world().find_path(from, to);
        times.push(start.elapsed().as_secs_f64() * 1e3);
        let length = path.ok_or_else(|| format!("there is no path from {from} to {to}"))?.length();
        excesses.push(100.0 * f64::from(length / shortest - 1.0));
        checksum += f64::from(length);
    }
    let (mean, most) = (
        |all: &[f64]| all.iter().sum::<f64>() / all.len() as f64,
        |all: &[f64]| all.iter().copied().fold(0.0, f64::max),
    );
    let least = excesses.iter().copied().fold(0.0, f64::min);
    Ok(Measurement {
        scene: "paths".into(),
        count: queries.len(),
        workers: 1,
        median_ms: mean(&times),
        max_ms: most(&times),
        visible: queries.len(),
        checksum,
        load_ms: Some(load_ms),
        excess_percent: Some([least, mean(&excesses), most(&excesses)]),
        ..Measurement::default()
    })
}

fn query(line: &str) -> Result<Query, Failure> {
    let numbers: Vec<f32> = line.split('\t').map(str::parse).collect::<Result<_, _>>()?;
    Ok(numbers.try_into().map_err(|_| format!("{line:?} is not five numbers"))?)
}
