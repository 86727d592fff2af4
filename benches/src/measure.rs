//! Times one scene. Each whole frame is timed from outside the engine.

use crate::Failure;
use crate::args::Args;
use crate::scenes::airlock::{HOLD_FRAMES, REQUEST_FRAME, Streamer};
use crate::scenes::{Scene, Variant, airlock, brawl, chase, crowd, horde};
use scurry::prelude::*;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

pub const WARM_UP: usize = 30;
const DEFAULT_FRAMES: usize = 200;

/// One run's results, as `--json` prints them. Peers omit the fields from `draw_calls` on.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Measurement {
    pub scene: String,
    pub count: usize,
    pub workers: usize,
    pub frames: usize,
    pub median_ms: f64,
    pub p99_ms: f64,
    pub max_ms: f64,
    pub visible: usize,
    pub checksum: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hits: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load_ms: Option<f64>,
    pub peak_rss_mib: f64,
    /// `paths`: the least, the mean and the most by which a path is longer than the shortest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excess_percent: Option<[f64; 3]>,
    pub draw_calls: usize,
    pub packet_bytes: usize,
    pub render_thread_ms: f64,
    pub serial_share: f64,
    pub projected_speedup: BTreeMap<u32, f64>,
    pub limiting_phase: String,
    pub worker_busy: Vec<f64>,
    pub phase_ms: BTreeMap<String, f64>,
    pub world_hash: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub each_ms: Option<Vec<f64>>,
}

impl Measurement {
    pub fn print(&self, json: bool) -> Result<(), Failure> {
        print(self, json)
    }
}

/// Prints results as one line of JSON, or a line for each.
pub fn print(results: &impl Serialize, json: bool) -> Result<(), Failure> {
    match serde_json::to_value(results)? {
        Value::Object(fields) if !json => {
            fields.iter().for_each(|(name, value)| println!("{name:14} {value}"))
        }
        line => println!("{line}"),
    }
    Ok(())
}

/// A scene's game, and its temporary project folder, which must outlive the run.
pub fn game(args: &Args) -> Result<(App, Option<tempfile::TempDir>), Failure> {
    let scene = args.scenes[0];
    let count = args.count.unwrap_or(scene.default_count());
    let variant = Variant { colliders: args.colliders, model: args.model.as_deref() };
    let app = scene.app(count, &variant).workers(args.workers).args(&args.game);
    let write: &dyn Fn(&Path) -> std::io::Result<()> = match scene {
        Scene::Airlock => {
            &|folder| airlock::write_project(folder, count, args.colliders, args.scripts)
        }
        #[cfg(feature = "lua")]
        Scene::LuaSwarm => &crate::scenes::lua_swarm::write_project,
        _ => return Ok((app, None)),
    };
    let app = airlock::add_language(app, if scene == Scene::Airlock { args.scripts } else { 0 });
    let project = tempfile::tempdir()?;
    write(project.path())?;
    Ok((app.project(project.path()), Some(project)))
}

pub fn play(args: &Args) -> Result<ExitCode, Failure> {
    let (app, _project) = game(args)?;
    let frames = args.frames.iter().map(|frames| format!("--frames={frames}"));
    let sun = |world: &mut World| {
        let light = LightNut::new(LightType::Directional, Vec3::ONE);
        world.spawn(light).look_at(vec3(1.0, -3.0, -2.0));
    };
    Ok(app.args(frames).setup(sun).run())
}

pub fn time(args: &Args) -> Result<Measurement, Failure> {
    let scene = args.scenes[0];
    let (app, _project) = game(args)?;
    let mut engine = app.strict().build()?;
    let mut measurement = Measurement::default();
    let mut times = engine.on_pool(|engine| {
        if scene == Scene::Airlock {
            return time_airlock(engine, &mut measurement);
        }
        (0..WARM_UP).try_for_each(|_| engine.step())?;
        engine.reset_report();
        let mut watch = Stopwatch::new(args.paced);
        let frames = 0..args.frames.unwrap_or(DEFAULT_FRAMES);
        let mut referee = (scene == Scene::Horde).then(horde::Referee::default);
        let frame = |_| {
            let (_, ms) = watch.step(engine)?;
            referee.iter_mut().for_each(|it| it.watch(engine.world()));
            Ok(ms)
        };
        let times = frames.map(frame).collect();
        let world = engine.world();
        measurement.checksum = match scene {
            Scene::Crowd => checksum(crowd::bones(world)),
            _ => checksum(
                world.all::<MeshNut>().chain(dynamic_bodies(world)).map(NutRef::global_position),
            ),
        };
        measurement.hits = match scene {
            Scene::Chase => Some(chase::hits(engine.world())),
            Scene::Brawl => Some(brawl::strikes(engine.world())),
            _ => referee.map(|it| it.fouls),
        };
        times
    })?;

    measurement.each_ms = args.each.then(|| times.clone());
    times.sort_by(f64::total_cmp);
    let percentile = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
    let report = engine.report();
    Ok(Measurement {
        scene: scene.name().into(),
        count: args.count.unwrap_or(scene.default_count()),
        workers: report.workers,
        frames: times.len(),
        median_ms: percentile(50),
        p99_ms: percentile(99),
        max_ms: percentile(100),
        visible: report.visible + report.particles,
        peak_rss_mib: peak_rss_mib().unwrap_or(0.0),
        draw_calls: report.draw_calls,
        packet_bytes: report.packet_bytes,
        render_thread_ms: rounded(report.render_thread_ms),
        serial_share: rounded(report.serial_share),
        projected_speedup: (report.projected_speedup.into_iter())
            .map(|(workers, times)| (workers, rounded(times)))
            .collect(),
        limiting_phase: report.limiting_phase,
        worker_busy: report.worker_busy.into_iter().map(rounded).collect(),
        phase_ms: report.phase_ms.into_iter().map(|(phase, ms)| (phase, rounded(ms))).collect(),
        world_hash: report.world_hash,
        ..measurement
    })
}

/// Plays `airlock` at 60 frames a second until it quits. Returns each timed frame's busy time.
fn time_airlock(engine: &mut Engine, measurement: &mut Measurement) -> Result<Vec<f64>, Failure> {
    let (mut times, mut watch) = (Vec::new(), Stopwatch::new(true));
    let mut requested = Instant::now();
    while !engine.is_quitting() {
        let (start, busy) = watch.step(engine)?;
        if times.len() as u64 == REQUEST_FRAME {
            requested = start;
        }
        times.push(busy);

        let world = engine.world();
        let streamer = world.find("Streamer").and_then(|nut| world.fields::<Streamer>(nut.id()));
        match streamer.and_then(|streamer| Some((streamer.age, world.nut(streamer.level)?))) {
            Some((1, _)) => measurement.load_ms = Some(milliseconds(requested.elapsed())),
            Some((age, level)) if age == HOLD_FRAMES + 1 => {
                measurement.checksum = checksum(
                    level.children().flat_map(NutRef::children).map(NutRef::global_position),
                )
            }
            _ => {}
        }
    }
    Ok(times.split_off(WARM_UP))
}

/// Times frames. A paced stopwatch also sleeps, to hold 60 frames a second.
struct Stopwatch {
    period: Duration,
    due: Instant,
}

impl Stopwatch {
    fn new(paced: bool) -> Self {
        Self { period: Duration::from_secs(paced.into()) / 60, due: Instant::now() }
    }

    /// Plays a frame once it is due, and returns its start and its busy time in milliseconds.
    fn step(&mut self, engine: &mut Engine) -> Result<(Instant, f64), Failure> {
        std::thread::sleep(self.due.saturating_duration_since(Instant::now()));
        let start = Instant::now();
        self.due = start + self.period;
        engine.step()?;
        Ok((start, milliseconds(start.elapsed())))
    }
}

fn milliseconds(time: Duration) -> f64 {
    rounded(time.as_secs_f64() * 1e3)
}

fn checksum(positions: impl IntoIterator<Item = Vec3>) -> f64 {
    positions.into_iter().map(|position| position.as_dvec3().abs().element_sum()).sum()
}

fn dynamic_bodies(world: &World) -> impl Iterator<Item = NutRef<'_>> {
    world.all_with::<PhysicsNut>().filter(|(_, body)| !body.is_static).map(|(nut, _)| nut)
}

pub fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}

/// The process's peak resident memory. `None` except on Linux.
fn peak_rss_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(rounded(kib.parse::<f64>().ok()? / 1024.0))
}
