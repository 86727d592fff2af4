//! Helpers for checking invariants.

/// An error says which invariant is broken.
pub(crate) type Validity = Result<(), String>;

/// An error that names a slot and an invariant, unless that invariant holds.
pub(crate) fn ensure(holds: bool, slot: u32, invariant: &str) -> Validity {
    if holds { Ok(()) } else { Err(format!("slot {slot} breaks the rule that {invariant}")) }
}
