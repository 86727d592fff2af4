//! `scurry-bench --help` says how to run the benchmarks.

fn main() -> std::process::ExitCode {
    scurry_bench::run()
}
