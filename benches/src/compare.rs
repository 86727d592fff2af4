//! Tables from many runs: the engine beside its peers, and the engine at each worker count.
//!
//! Each run is a process of its own. The programs take turns, and a ratio is the median of the
//! ratios within each round, so that a noisy machine hits both sides alike.

use crate::Failure;
use crate::args::Args;
use crate::measure::Measurement;
use crate::scenes::Scene;
use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::{Command, Output, Stdio};

/// A benchmarked program with its flags, and its measurement from each round.
struct Candidate {
    name: String,
    command: Command,
    runs: Vec<Measurement>,
}

impl Candidate {
    fn new(name: &str, program: &Path, scene: Scene, workers: usize, args: &Args) -> Self {
        let mut command = Command::new(program);
        command.args([scene.name(), "--json", "--workers", &workers.to_string()]);
        command.stderr(Stdio::inherit());
        for (flag, value) in [("--count", args.count), ("--frames", args.frames)] {
            command.args(value.into_iter().flat_map(|value| [flag.into(), value.to_string()]));
        }
        for (flag, file) in [("--model", &args.model), ("--queries", &args.queries)] {
            let file = file.iter().filter(|_| matches!(scene, Scene::Crowd | Scene::Paths));
            command.args(file.flat_map(|file| [flag.as_ref(), file.as_os_str()]));
        }
        Self { name: name.into(), command, runs: Vec::new() }
    }

    fn engine(scene: Scene, workers: usize, args: &Args) -> Result<Self, Failure> {
        let mut candidate = Self::new("scurry", &std::env::current_exe()?, scene, workers, args);
        candidate.command.args(&args.game);
        Ok(candidate)
    }

    fn run(&mut self) -> Result<(), Failure> {
        let program = self.command.get_program().display().to_string();
        let Output { status, stdout, .. } =
            self.command.output().map_err(|cause| format!("{program}: {cause}"))?;
        if !status.success() {
            return Err(format!("{program} ended with {status}").into());
        }
        let run = serde_json::from_slice(&stdout).map_err(|cause| format!("{program}: {cause}"))?;
        self.runs.push(run);
        Ok(())
    }

    fn median(&self, metric: impl Fn(&Measurement) -> f64) -> f64 {
        median(self.runs.iter().map(metric))
    }

    /// The median, over the rounds, of this program's metric divided by `other`'s.
    fn ratio(&self, other: &Self, metric: impl Fn(&Measurement) -> f64) -> f64 {
        median(self.runs.iter().zip(&other.runs).map(|(own, other)| metric(own) / metric(other)))
    }
}

fn run_interleaved(candidates: &mut [Candidate], rounds: usize) -> Result<(), Failure> {
    (0..rounds).try_for_each(|_| candidates.iter_mut().try_for_each(Candidate::run))
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2]
}

pub fn sweep(args: &Args) -> Result<(), Failure> {
    println!(
        "| scene | workers | median ms | p99 ms | speed-up | projected for 2 | for 16 | limit |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|---|");
    for &scene in &args.scenes {
        let counts = (1..=args.workers)
            .filter(|&count| count <= 4 || count % 4 == 0 || count == args.workers);
        let candidates = counts.map(|count| Candidate::engine(scene, count, args));
        let mut candidates = candidates.collect::<Result<Vec<_>, _>>()?;
        run_interleaved(&mut candidates, args.rounds)?;
        for candidate in &candidates {
            // The frame count of `airlock` depends on its load time, so its hash may vary.
            let differs = |run: &Measurement| run.world_hash != candidates[0].runs[0].world_hash;
            if scene != Scene::Airlock && candidate.runs.iter().any(differs) {
                let name = scene.name();
                return Err(format!("{name}: the world's hash differs between runs").into());
            }
            println!(
                "| {} | {} | {:.2} | {:.2} | {:.2} | {:.2} | {:.1} | {} |",
                scene.name(),
                candidate.runs[0].workers,
                candidate.median(|run| run.median_ms),
                candidate.median(|run| run.p99_ms),
                candidates[0].ratio(candidate, |run| run.median_ms),
                candidate.median(|run| run.projected_speedup[&2]),
                candidate.median(|run| run.projected_speedup[&16]),
                candidate.runs[0].limiting_phase,
            );
        }
    }
    Ok(())
}

pub fn compare(args: &Args) -> Result<(), Failure> {
    println!("| scene | program | median ms | max ms | load ms | peak MiB | its time / ours |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for &scene in &args.scenes {
        let mut candidates = vec![Candidate::engine(scene, args.workers, args)?];
        for &(peer, flags) in peers(scene) {
            let program = args.peers.join(format!("peer-{peer}{EXE_SUFFIX}"));
            if peer != "fyrox" || program.exists() {
                let name = [&[peer], flags].concat().join(" ");
                let mut candidate = Candidate::new(&name, &program, scene, args.workers, args);
                candidate.command.args(flags);
                candidates.push(candidate);
            }
        }
        run_interleaved(&mut candidates, args.rounds)?;
        let metric = |run: &Measurement| {
            if scene == Scene::Airlock { run.max_ms } else { run.median_ms }
        };
        for candidate in &candidates {
            for (ours, theirs) in candidates[0].runs.iter().zip(&candidate.runs) {
                check_same_work(scene, ours, theirs)
                    .map_err(|cause| format!("{} in {}: {cause}", candidate.name, scene.name()))?;
            }
            let load_ms = candidate.median(|run| run.load_ms.unwrap_or(0.0));
            println!(
                "| {} | {} | {:.2} | {:.2} | {} | {:.0} | {:.2} |",
                scene.name(),
                candidate.name,
                candidate.median(|run| run.median_ms),
                candidate.median(|run| run.max_ms),
                candidate.runs[0].load_ms.map_or(String::new(), |_| format!("{load_ms:.0}")),
                candidate.median(|run| run.peak_rss_mib),
                candidate.ratio(&candidates[0], metric),
            );
        }
    }
    Ok(())
}

/// The peers that have a scene, with their flags. Fyrox runs only if it has been built.
fn peers(scene: Scene) -> &'static [(&'static str, &'static [&'static str])] {
    match scene {
        Scene::Pile | Scene::Sparks => &[("floor", &[])],
        Scene::Crowd => &[("bevy", &[])],
        Scene::Paths => &[("polyanya", &[])],
        Scene::Horde => &[],
        Scene::Airlock => &[("bevy", &[]), ("bevy", &["--sliced"])],
        #[cfg(feature = "lua")]
        Scene::LuaSwarm => &[],
        _ => &[("bevy", &[]), ("floor", &[]), ("fyrox", &[])],
    }
}

fn check_same_work(scene: Scene, ours: &Measurement, theirs: &Measurement) -> Result<(), String> {
    let differs = |a: f64, b: f64, tolerance| (a - b).abs() > a.max(b) * tolerance;
    let counts_visible = !matches!(scene, Scene::Pile | Scene::Airlock);
    let (tolerance, hits_tolerance) = match scene {
        Scene::Pile => (0.05, 0.0),
        Scene::Brawl => (1e-4, 1e-4),
        Scene::Paths => (0.011, 0.0),
        _ => (1e-6, 0.0),
    };
    let hits = |run: &Measurement| run.hits.unwrap_or_default() as f64;
    if differs(ours.checksum, theirs.checksum, tolerance) {
        Err(format!("its checksum is {}, and ours {}", theirs.checksum, ours.checksum))
    } else if counts_visible && differs(ours.visible as f64, theirs.visible as f64, 0.02) {
        Err(format!("it sees {} objects, and we {}", theirs.visible, ours.visible))
    } else if differs(hits(ours), hits(theirs), hits_tolerance) {
        Err(format!("it counts {:?} hits, and we {:?}", theirs.hits, ours.hits))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different_work_is_refused() {
        let run = |checksum, visible, hits| Measurement {
            checksum,
            visible,
            hits,
            ..Measurement::default()
        };
        let check = |scene, theirs| check_same_work(scene, &run(1e6, 1000, Some(7)), &theirs);
        assert_eq!(check(Scene::Chase, run(1e6 + 0.5, 1015, Some(7))), Ok(()));
        assert!(
            check(Scene::Chase, run(1e6 + 2.0, 1000, Some(7))).unwrap_err().contains("checksum")
        );
        assert!(check(Scene::Chase, run(1e6, 1030, Some(7))).unwrap_err().contains("sees"));
        assert!(check(Scene::Chase, run(1e6, 1000, Some(8))).unwrap_err().contains("hits"));
        assert_eq!(check(Scene::Pile, run(1.04e6, 0, Some(7))), Ok(()));
    }
}
