//! The solver part of a saved state, as bytes. Pure functions, for any thread.
//!
//! ```text
//! tag > roster > the service's state > CRC-32 of all that
//! ```
//!
//! Nothing is decoded until the checksum and the tag are right. The checksum guards against
//! accidents, and not against forgery.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::roster::{ListedBody, Roster};
use super::sorted::Sorted;

/// Raised when the layout of any service's state changes within a release.
const FORMAT: u32 = 2;

/// `solver` names what made the state, such as a library and its version.
pub(crate) fn seal(solver: &str, bodies: &[ListedBody<'_>], state: &impl Serialize) -> Vec<u8> {
    let mut bytes = encode(&(tag(solver), Roster::of(bodies), state));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The state, if the bytes are whole, and were sealed by this release for this solver and bodies.
pub(crate) fn open<T: DeserializeOwned>(
    solver: &str,
    bodies: &[ListedBody<'_>],
    bytes: &[u8],
) -> Option<T> {
    let (content, checksum) = bytes.split_last_chunk()?;
    if crc32fast::hash(content).to_le_bytes() != *checksum {
        return None;
    }
    let content = content.strip_prefix(&*encode(&tag(solver)))?;
    let (roster, content) = postcard::take_from_bytes::<Roster>(content).ok()?;
    if !roster.matches(bodies) {
        return None;
    }
    let (state, rest) = postcard::take_from_bytes(content).ok()?;
    rest.is_empty().then_some(state)
}

/// Equal values give equal bytes, whatever the order of their hash maps.
pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    postcard::to_allocvec(&Sorted(value)).expect("every list knows its length")
}

fn tag(solver: &str) -> (u32, &str, &str) {
    (FORMAT, env!("CARGO_PKG_VERSION"), solver)
}
