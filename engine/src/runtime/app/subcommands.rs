//! `--check`, `--schema` and `--pack`, which work on the project without playing it.

use super::App;
use super::run::print_line;
use crate::base::{Error, Severity};
use scurry_assets::PACK_FILE;
use std::path::PathBuf;

/// Without a path, the output goes into the project's folder.
pub(super) enum Subcommand {
    Check,
    Schema(Option<PathBuf>),
    Pack(Option<PathBuf>),
}

impl Subcommand {
    /// Any error that this returns has been shown.
    pub fn run(self, mut app: App) -> Result<(), Error> {
        let mut reporter = std::mem::take(&mut app.reporter);
        reporter.strict = app.args.strict;
        let project = app.open_project().map_err(|error| reporter.fail(error))?;
        let written = match self {
            Self::Check => return print_problems(project.check()),
            Self::Schema(folder) => {
                project.write_schemas(folder.as_deref().unwrap_or(project.path()))
            }
            Self::Pack(file) => {
                let file = file.unwrap_or_else(|| project.path().join(PACK_FILE));
                project.pack(&file, |_, _, _| {}).map(|(_, problems)| {
                    problems.into_iter().for_each(|problem| reporter.report(problem));
                    vec![file]
                })
            }
        };
        for path in written.map_err(|error| reporter.fail(error))? {
            print_line(&format!("wrote {}", path.display()));
        }
        reporter.failure().cloned().map_or(Ok(()), Err)
    }
}

/// Prints the problems, and returns the first that is more than a warning.
fn print_problems(mut problems: Vec<Error>) -> Result<(), Error> {
    for problem in &problems {
        print_line(&match problem.severity() {
            Severity::Warning => format!("warning: {problem}"),
            _ => format!("error: {problem} [code {}]", problem.code()),
        });
    }
    let all = problems.len();
    problems.retain(|problem| problem.severity() > Severity::Warning);
    let counted = |count, what| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
    let errors = problems.len();
    print_line(&format!("{}, {}", counted(errors, "error"), counted(all - errors, "warning")));
    problems.into_iter().next().map_or(Ok(()), Err)
}
