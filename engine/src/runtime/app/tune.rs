//! `--tune`: times the game at each worker count, and recommends one.
//!
//! Each run is a process of its own, with this one's arguments, so that it starts as cold as the
//! game does and nothing of the game's has to be built twice.

use super::App;
use super::run::print_line;
use crate::base::{Error, ErrorKind, OPTIONS_FILE, disk};
use crate::runtime::options::{read_options_file, with_option};
use crate::runtime::report::Report;
use scurry_assets::Assets;
use std::io;
use std::path::Path;
use std::process::{Command, ExitCode, Output, Stdio};

const KEY: &str = "Worker Count";
const DEFAULT_FRAMES: u64 = 600;

/// Rounds over all worker counts. Interleaving spreads a busy moment of the machine over them all.
const ROUNDS: usize = 3;

/// Fewer workers are preferred while their frames are within this share of the best, or within
/// this many milliseconds.
const TOLERANCE: (f64, f64) = (0.05, 0.02);

pub(super) fn tune(app: &App) -> Result<ExitCode, Error> {
    let dir = app.project_dir().filter(|_| app.args.write);
    if app.args.write && dir.is_none() {
        let cause = "--write needs a project, and this game has none";
        return Err(Error::new(ErrorKind::Usage, &[&cause]));
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let frames = app.args.frames.unwrap_or(DEFAULT_FRAMES);
    let mut runs = Vec::from_iter(counts(cores).map(|count| (count, Vec::new())));
    print_line(&format!(
        "Timing {frames} headless frames at each worker count, {ROUNDS} times, on {cores} cores."
    ));
    for _ in 0..ROUNDS {
        for (count, reports) in &mut runs {
            match run(*count, frames).map_err(|cause| Error::new(ErrorKind::Threads, &[&cause]))? {
                Ok(report) => reports.push(report),
                Err(code) => return Ok(code),
            }
        }
    }

    print_line("\nworkers  median ms     p99 ms     max ms  serial");
    let (mut medians, mut projection) = (Vec::new(), String::new());
    for (count, mut reports) in runs {
        reports.sort_by(|a, b| a.median_ms.total_cmp(&b.median_ms));
        let Report { median_ms, p99_ms, max_ms, serial_share, .. } = reports[ROUNDS / 2];
        let serial = serial_share * 100.0;
        print_line(&format!(
            "{count:7} {median_ms:10.3} {p99_ms:10.3} {max_ms:10.3} {serial:6.0}%"
        ));
        medians.push((count, median_ms));
        projection = project(&reports[ROUNDS / 2]);
    }
    print_line(&projection);
    let count = recommend(&medians);
    print_line(&format!("\nRecommended: \"{KEY}\": {count}"));
    if let Some(dir) = dir {
        store(dir, count)?;
        print_line(&format!("Stored in {}", dir.join(OPTIONS_FILE).display()));
    }
    Ok(ExitCode::SUCCESS)
}

/// The worker counts to try: every count up to 8, then every fourth, and the number of cores.
fn counts(cores: usize) -> impl Iterator<Item = usize> {
    (1..=cores).filter(move |&count| count <= 8 || count.is_multiple_of(4) || count == cores)
}

fn project(Report { projected_speedup, limiting_phase, .. }: &Report) -> String {
    let each = projected_speedup.iter().map(|(count, times)| format!("{times:.1}x on {count}"));
    let each = Vec::from_iter(each).join(", ");
    format!("\nProjected speedup, at best: {each}. The phase that limits it is {limiting_phase}.")
}

fn recommend(medians: &[(usize, f64)]) -> usize {
    let best = medians.iter().map(|&(_, ms)| ms).fold(f64::INFINITY, f64::min);
    let limit = best + (best * TOLERANCE.0).max(TOLERANCE.1);
    medians.iter().find(|&&(_, ms)| ms <= limit).map_or(1, |&(count, _)| count)
}

/// Runs the game once, and returns its report. On failure, forwards its stderr and its exit code.
fn run(workers: usize, frames: u64) -> io::Result<Result<Report, ExitCode>> {
    let folder = tempfile::tempdir()?;
    let report = folder.path().join("report.json");
    let Output { status, stderr, .. } = Command::new(std::env::current_exe()?)
        .args(std::env::args_os().skip(1).filter(|arg| arg != "--tune" && arg != "--write"))
        .args(["--headless", "--scratch-saves"])
        .args(["--workers", &workers.to_string()])
        .args(["--frames", &frames.to_string()])
        .arg("--report")
        .arg(&report)
        .stdout(Stdio::null())
        .output()?;
    if !status.success() {
        io::Write::write_all(&mut io::stderr(), &stderr)?;
        return Ok(Err(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8))));
    }
    Ok(Ok(serde_json::from_slice(&std::fs::read(report)?)?))
}

/// Sets `"Worker Count"` in options.json, and keeps the rest of the file's text.
fn store(dir: &Path, count: usize) -> Result<(), Error> {
    let file = with_option(&read_options_file(&Assets::new(dir))?, KEY, count.into())?;
    disk::write(&dir.join(OPTIONS_FILE), file.text().as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fewest_workers_that_are_about_as_fast_are_recommended() {
        assert_eq!(recommend(&[(1, 8.0), (2, 4.2), (3, 3.1), (4, 3.0)]), 3);
        assert_eq!(recommend(&[(1, 0.03), (2, 0.02)]), 1);
        assert_eq!(Vec::from_iter(counts(18)), [1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 18]);
    }

    #[test]
    fn storing_a_count_keeps_the_rest_of_the_text() {
        let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
        let cases = [
            (
                b"{\r\n\t\"a\": 1, // one\r\n}".into(),
                "{\r\n\t\"Worker Count\": 12,\r\n\t\"a\": 1, // one\r\n}",
            ),
            (b"{\"worker count\" : null}".into(), "{\"worker count\" : 12}"),
            (b"{}".into(), "{\"Worker Count\": 12}"),
            ("\u{feff}{\"Worker Count\":3,\"é\":1}".into(), "{\"Worker Count\":12,\"é\":1}"),
            (utf16("\u{feff}{\"Worker Count\":3,\"🐿\":1}"), "{\"Worker Count\":12,\"🐿\":1}"),
        ];
        let dir = tempfile::tempdir().unwrap();
        for (before, after) in cases {
            std::fs::write(dir.path().join(OPTIONS_FILE), before).unwrap();
            store(dir.path(), 12).unwrap();
            assert_eq!(std::fs::read_to_string(dir.path().join(OPTIONS_FILE)).unwrap(), after);
        }
    }
}
