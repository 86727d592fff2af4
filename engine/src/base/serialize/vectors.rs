//! Tags the vectors in a Rust value's JSON, so that a scripting language can tell them from lists.
//!
//! The Rust type decides: `Vec3`, its integer variants and `[f32; 3]` are vectors, and a `Vec`
//! never is. This module owns one thread-local, which is empty outside [`tagging_vectors`].

use super::exact::Exact;
use scurry_assets::json::VECTOR_TAG;
use scurry_assets::scoped;
use serde::Serialize;
use serde_json::{Value, json};
use std::cell::RefCell;

thread_local! {
    static TAGGING: RefCell<Option<()>> = const { RefCell::new(None) };
}

/// Runs `work`, during which [`tag_vectors`] has an effect on this thread.
pub(crate) fn tagging_vectors<R>(work: impl FnOnce() -> R) -> R {
    scoped(&TAGGING, (), work)
}

/// Returns `json`, which was made from `value`, with its vectors tagged if a script is to read it.
pub(crate) fn tag_vectors(value: &impl Serialize, mut json: Value) -> serde_json::Result<Value> {
    if TAGGING.with_borrow(Option::is_some) {
        tag(&Exact::of(value)?, &mut json);
    }
    Ok(json)
}

fn tag(typed: &Exact, json: &mut Value) {
    match (typed, &mut *json) {
        (Exact::Maybe(Some(inner)), _) => tag(inner, json),
        (_, Value::Array(items)) if is_vector(typed) && items.iter().all(Value::is_number) => {
            *json = json!({ VECTOR_TAG: items });
        }
        (Exact::List(all) | Exact::Tuple(all) | Exact::NamedTuple(all), Value::Array(items)) => {
            all.iter().zip(items).for_each(|(typed, item)| tag(typed, item));
        }
        (Exact::Map(all), Value::Object(fields)) => {
            all.iter().zip(fields.values_mut()).for_each(|((_, typed), field)| tag(typed, field));
        }
        _ => {}
    }
}

fn is_vector(typed: &Exact) -> bool {
    match typed {
        Exact::NamedTuple(parts) => parts.len() == 3,
        Exact::Tuple(parts) => {
            matches!(parts[..], [Exact::Float(_), Exact::Float(_), Exact::Float(_)])
        }
        _ => false,
    }
}
