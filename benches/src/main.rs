//! The benchmark scenes, written as a game would write them. `benches/README.md` defines each.

mod args;
mod compare;
mod load;
mod measure;
mod paths;
mod rollback;
mod scenes;
#[cfg(test)]
mod tests;

use args::{Args, Mode};
use scenes::Scene;
use scurry::prelude::ExitCode;

/// An error that ends a benchmark early.
type Failure = Box<dyn std::error::Error + Send + Sync>;

fn main() -> ExitCode {
    let args = match Args::parse(std::env::args_os().skip(1)) {
        Ok(args) => args,
        Err(cause) => {
            eprintln!("error: {cause}\n\n{}", args::HELP);
            return ExitCode::from(64);
        }
    };
    run(&args).unwrap_or_else(|cause| {
        eprintln!("error: {cause}");
        cause.downcast_ref().map_or(ExitCode::FAILURE, |error: &scurry::Error| error.code().into())
    })
}

fn run(args: &Args) -> Result<ExitCode, Failure> {
    match args.mode {
        Mode::Help => println!("{}", args::HELP),
        Mode::Time if args.scenes == [Scene::Paths] => paths::time(args)?.print(args.json)?,
        Mode::Time => measure::time(args)?.print(args.json)?,
        Mode::Load => load::compare(args)?,
        Mode::Rollback => rollback::time(args)?,
        Mode::Play => return measure::play(args),
        Mode::Sweep => compare::sweep(args)?,
        Mode::Compare => compare::compare(args)?,
    }
    Ok(ExitCode::SUCCESS)
}
