//! Hands a script's values to Rust types, and confines the paths among them to the project.
//!
//! Only the type that reads a string knows whether it is a path. So every string that would lead
//! outside the project is recorded first, and is refused only if it is then read as a path. The
//! thread-local here is empty outside [`reading_script_values`].

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::scoped;

thread_local! {
    static OUTSIDE: RefCell<Option<FxHashSet<String>>> = const { RefCell::new(None) };
}

/// Normalises a path, as in `./Levels/cellar.nut`. A path that leaves the project is an error.
pub fn project_path(path: &str) -> Result<String, String> {
    let mut parts = vec!["."];
    for (at, part) in path.split(['/', '\\']).map(str::trim).enumerate() {
        match part {
            _ if at == 0 && (part.is_empty() || part.get(1..2) == Some(":")) => {
                return Err(outside(path));
            }
            "" | "." => {}
            ".." if parts.len() == 1 => return Err(outside(path)),
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    Ok(parts.join("/"))
}

/// Runs `work`, in which Rust types deserialise a script's `values`. Tagged values read as their
/// contents, and a string among the values that is read as a path must stay inside the project.
pub fn reading_script_values<R>(values: &Value, work: impl FnOnce() -> R) -> R {
    let (mut stack, mut refused) = (vec![values], FxHashSet::default());
    while let Some(value) = stack.pop() {
        match value {
            Value::String(text) if !text.is_empty() && project_path(text).is_err() => {
                refused.insert(text.clone());
            }
            Value::Array(items) => stack.extend(items),
            Value::Object(fields) => stack.extend(fields.values()),
            _ => {}
        }
    }
    scoped(&OUTSIDE, refused, work)
}

/// Refuses a path that came from a script and leads outside the project.
pub fn check_script_path(path: &str) -> Result<(), String> {
    let is_refused =
        OUTSIDE.with_borrow(|texts| texts.as_ref().is_some_and(|it| it.contains(path)));
    if is_refused { Err(outside(path)) } else { Ok(()) }
}

/// Whether this thread is within [`reading_script_values`].
pub fn is_reading_script_values() -> bool {
    OUTSIDE.with_borrow(Option::is_some)
}

fn outside(path: &str) -> String {
    format!("\"{path}\" is outside the project")
}
