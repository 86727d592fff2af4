//! Tables from many runs: the engine beside its peers, and the engine at each worker count.
//!
//! Each run is a process of its own. The programs take turns, and a ratio is the median of the
//! ratios within each round, so that a noisy machine hits both sides alike.

use crate::Failure;
use crate::args::Args;
use crate::measure::Outcome;
use crate::scenes::Scene;
use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::{Command, Output, Stdio};

/// A program with its own flags, and what it gave in each round.
struct Entrant {
    name: String,
    command: Command,
    runs: Vec<Outcome>,
}

impl Entrant {
    fn new(name: &str, program: &Path, scene: Scene, workers: usize, args: &Args) -> Self {
        let mut command = Command::new(program);
        command
            .args([scene.name(), "--json", "--workers", &workers.to_string()])
            .stderr(Stdio::inherit());
        for (flag, value) in [("--count", args.count), ("--frames", args.frames)] {
            command.args(value.into_iter().flat_map(|value| [flag.into(), value.to_string()]));
        }
        Self { name: name.into(), command, runs: Vec::new() }
    }

    fn engine(scene: Scene, workers: usize, args: &Args) -> Result<Self, Failure> {
        let mut entrant = Self::new("scurry", &std::env::current_exe()?, scene, workers, args);
        entrant.command.args(&args.game);
        Ok(entrant)
    }

    fn run(&mut self) -> Result<(), Failure> {
        let program = self.command.get_program().display().to_string();
        let Output { status, stdout, .. } =
            self.command.output().map_err(|cause| format!("{program}: {cause}"))?;
        if !status.success() {
            return Err(format!("{program} ended with {status}").into());
        }
        self.runs
            .push(serde_json::from_slice(&stdout).map_err(|cause| format!("{program}: {cause}"))?);
        Ok(())
    }

    fn median(&self, figure: impl Fn(&Outcome) -> f64) -> f64 {
        median(self.runs.iter().map(figure))
    }

    /// How many times the other's figure this one's is.
    fn ratio(&self, other: &Self, figure: impl Fn(&Outcome) -> f64) -> f64 {
        median(self.runs.iter().zip(&other.runs).map(|(own, other)| figure(own) / figure(other)))
    }
}

fn take_turns(entrants: &mut [Entrant], rounds: usize) -> Result<(), Failure> {
    (0..rounds).try_for_each(|_| entrants.iter_mut().try_for_each(Entrant::run))
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2]
}

pub fn sweep(args: &Args) -> Result<(), Failure> {
    println!(
        "| scene | workers | median ms | p99 ms | speed-up | serial share |\n|---|--:|--:|--:|--:|--:|"
    );
    for &scene in &args.scenes {
        let counts = (1..=args.workers)
            .filter(|&count| count <= 4 || count % 4 == 0 || count == args.workers);
        let entrants: Result<Vec<Entrant>, Failure> =
            counts.map(|count| Entrant::engine(scene, count, args)).collect();
        let mut entrants = entrants?;
        take_turns(&mut entrants, args.rounds)?;
        for entrant in &entrants {
            // How long a load takes decides the frames that `airlock` plays.
            let differs = |run: &Outcome| run.world_hash != entrants[0].runs[0].world_hash;
            if scene != Scene::Airlock && entrant.runs.iter().any(differs) {
                return Err(
                    format!("{}: the world's hash differs between runs", scene.name()).into()
                );
            }
            println!(
                "| {} | {} | {:.2} | {:.2} | {:.2} | {:.1}% |",
                scene.name(),
                entrant.runs[0].workers,
                entrant.median(|run| run.median_ms),
                entrant.median(|run| run.p99_ms),
                entrants[0].ratio(entrant, |run| run.median_ms),
                entrant.median(|run| run.serial_share) * 100.0,
            );
        }
    }
    Ok(())
}

pub fn compare(args: &Args) -> Result<(), Failure> {
    println!("| scene | program | median ms | max ms | load ms | peak MiB | its time / ours |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for &scene in &args.scenes {
        let mut entrants = vec![Entrant::engine(scene, args.workers, args)?];
        for &(peer, flags) in peers(scene) {
            let program = args.peers.join(format!("peer-{peer}{EXE_SUFFIX}"));
            if peer != "fyrox" || program.exists() {
                let name = [&[peer], flags].concat().join(" ");
                entrants.push(Entrant::new(&name, &program, scene, args.workers, args));
                entrants.last_mut().map(|entrant| entrant.command.args(flags));
            }
        }
        take_turns(&mut entrants, args.rounds)?;
        let figure = |run: &Outcome| {
            if scene == Scene::Airlock { run.max_ms } else { run.median_ms }
        };
        for entrant in &entrants {
            for (ours, theirs) in entrants[0].runs.iter().zip(&entrant.runs) {
                check_same_work(scene, ours, theirs)
                    .map_err(|cause| format!("{} in {}: {cause}", entrant.name, scene.name()))?;
            }
            let load_ms =
                entrant.runs[0].load_ms.map(|_| entrant.median(|run| run.load_ms.unwrap_or(0.0)));
            println!(
                "| {} | {} | {:.2} | {:.2} | {} | {:.0} | {:.2} |",
                scene.name(),
                entrant.name,
                entrant.median(|run| run.median_ms),
                entrant.median(|run| run.max_ms),
                load_ms.map_or(String::new(), |ms| format!("{ms:.0}")),
                entrant.median(|run| run.peak_rss_mib),
                entrant.ratio(&entrants[0], figure),
            );
        }
    }
    Ok(())
}

/// The peers that have a scene, with their flags. Fyrox runs only if it has been built.
fn peers(scene: Scene) -> &'static [(&'static str, &'static [&'static str])] {
    match scene {
        Scene::Pile => &[("floor", &[])],
        Scene::Airlock => &[("bevy", &[]), ("bevy", &["--sliced"])],
        #[cfg(feature = "lua")]
        Scene::LuaSwarm => &[],
        _ => &[("bevy", &[]), ("floor", &[]), ("fyrox", &[])],
    }
}

fn check_same_work(scene: Scene, ours: &Outcome, theirs: &Outcome) -> Result<(), String> {
    let apart = |a: f64, b: f64, share| (a - b).abs() > a.max(b) * share;
    let counts_visible = !matches!(scene, Scene::Pile | Scene::Airlock);
    if apart(ours.checksum, theirs.checksum, if scene == Scene::Pile { 0.05 } else { 1e-6 }) {
        Err(format!("its checksum is {}, and ours {}", theirs.checksum, ours.checksum))
    } else if counts_visible && apart(ours.visible as f64, theirs.visible as f64, 0.02) {
        Err(format!("it sees {} objects, and we {}", theirs.visible, ours.visible))
    } else if ours.hits != theirs.hits {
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
        let outcome =
            |checksum, visible, hits| Outcome { checksum, visible, hits, ..Outcome::default() };
        let check = |scene, theirs| check_same_work(scene, &outcome(1e6, 1000, Some(7)), &theirs);
        assert_eq!(check(Scene::Chase, outcome(1e6 + 0.5, 1015, Some(7))), Ok(()));
        assert!(
            check(Scene::Chase, outcome(1e6 + 2.0, 1000, Some(7)))
                .unwrap_err()
                .contains("checksum")
        );
        assert!(check(Scene::Chase, outcome(1e6, 1030, Some(7))).unwrap_err().contains("sees"));
        assert!(check(Scene::Chase, outcome(1e6, 1000, Some(8))).unwrap_err().contains("hits"));
        assert_eq!(check(Scene::Pile, outcome(1.04e6, 0, Some(7))), Ok(()));
    }
}
