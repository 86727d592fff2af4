//! A world's hash, with a few bytes more from which a difference can be traced.
//!
//! A recording cannot hold a hash for each field of each nut. So each field's hash is added to a
//! few buckets for its name, and to one for each digit of its nut's slot. Where two digests differ in a
//! few fields, the buckets that differ spell out which.

use super::World;
use crate::base::{FieldHasher, NutId, StateHasher};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use std::collections::BTreeSet;

/// A name has a bucket for each of the lowest digits of its hash, so that few names share them all.
const NAME_DIGITS: usize = 3;
const NAME_BUCKETS: usize = NAME_DIGITS * RADIX;
/// A slot is written with up to `DIGITS` digits in the base `RADIX`.
const RADIX: usize = 32;
const DIGITS: usize = 4;
/// The most nuts, and the most fields, that a message names.
const MAX_NAMED: usize = 3;

pub(crate) struct Digest {
    pub hash: u64,
    /// A byte of each hash: the parts', the names' buckets, and the buckets of each digit in use.
    bytes: Vec<u8>,
}

/// The sums of the fields' hashes, by name and then by digit.
struct Buckets([u64; NAME_BUCKETS + DIGITS * RADIX]);

impl Default for Buckets {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Buckets {
    fn add(&mut self, bucket: usize, hash: u64) {
        self.0[bucket] = self.0[bucket].wrapping_add(hash);
    }
}

fn buckets_of_name(name: u64) -> [usize; NAME_DIGITS] {
    std::array::from_fn(|at| at * RADIX + name as usize / RADIX.pow(at as u32) % RADIX)
}

fn buckets_of_nut(nut: NutId) -> [usize; DIGITS] {
    std::array::from_fn(|at| {
        NAME_BUCKETS + at * RADIX + nut.slot as usize / RADIX.pow(at as u32) % RADIX
    })
}

impl Digest {
    /// The hash in hexadecimal, for files. Some JSON readers would round a 64-bit number.
    pub fn hash_text(&self) -> String {
        format!("{:016x}", self.hash)
    }

    pub fn fingerprint(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }
}

impl World {
    pub(crate) fn digest(&self) -> Digest {
        let pages = self.fold_nuts(|buckets: &mut Buckets, nut, fields| {
            let mut sum = 0_u64;
            for (name, hash) in fields.drain() {
                let hash = StateHasher::of(&(nut.slot, hash));
                buckets_of_name(name).into_iter().for_each(|bucket| buckets.add(bucket, hash));
                sum = sum.wrapping_add(hash);
            }
            buckets_of_nut(nut).into_iter().for_each(|bucket| buckets.add(bucket, sum));
        });
        let mut buckets = Buckets::default();
        pages
            .iter()
            .flat_map(|page| page.0.into_iter().enumerate())
            .for_each(|(at, hash)| buckets.add(at, hash));
        let mut parts = self.hash_parts();
        let is_used = |digit: &&[u64]| digit[1..].iter().any(|&sum| sum != 0);
        let digits = buckets.0[NAME_BUCKETS..]
            .chunks(RADIX)
            .rposition(|it| is_used(&it))
            .map_or(1, |at| at + 1);
        let sums =
            parts.iter().map(|(_, hash)| hash).chain(&buckets.0[..NAME_BUCKETS + digits * RADIX]);
        let bytes = sums.map(|sum| (sum >> 56) as u8).collect();
        // A feature with no state, such as a debugging aid, leaves the hash as it is.
        parts.retain(|(_, hash)| *hash != StateHasher::default().finish());
        Digest { hash: StateHasher::of(&(&buckets.0[..NAME_BUCKETS], parts)), bytes }
    }

    /// A short text from which [`locate_difference`](Self::locate_difference) can tell where
    /// another world differs from this one, such as a peer's whose hash does not agree.
    pub fn fingerprint(&self) -> String {
        self.digest().fingerprint()
    }

    /// Names the fields and nuts, or the other state, in which this world differs from the one that
    /// gave a [fingerprint](Self::fingerprint). With many differences, some that it names may agree.
    pub fn locate_difference(&self, fingerprint: &str) -> Option<String> {
        let (own, theirs) =
            (self.digest().bytes, BASE64_STANDARD.decode(fingerprint).unwrap_or_default());
        let parts = self.hash_parts();
        if theirs.len() < parts.len() + NAME_BUCKETS {
            return None;
        }
        // A digit that either digest leaves out tells nothing.
        let differs =
            |at: usize| own.get(at).zip(theirs.get(at)).is_none_or(|(own, theirs)| own != theirs);
        let (mut nuts, mut names, mut fields) =
            (Vec::new(), BTreeSet::new(), FieldHasher::default());
        for nut in self.tree.subtree(NutId::ROOT.slot).map(|slot| self.at(slot)) {
            if buckets_of_nut(nut.id).into_iter().all(|bucket| differs(parts.len() + bucket)) {
                self.hash_nut(nut.id.slot, &mut fields);
                let suspects = fields.drain_named().filter(|(_, (name, _))| {
                    buckets_of_name(*name).into_iter().all(|at| differs(parts.len() + at))
                });
                let suspects = Vec::from_iter(suspects.map(|(name, _)| format!("\"{name}\"")));
                nuts.extend((!suspects.is_empty()).then(|| nut.to_string()));
                names.extend(suspects);
            }
        }
        if !nuts.is_empty() {
            return Some(format!("{} of {}", some_of(names), some_of(nuts)));
        }
        let parts = Vec::from_iter(
            parts.iter().enumerate().filter(|(at, _)| differs(*at)).map(|(_, part)| part.0.into()),
        );
        (!parts.is_empty()).then(|| some_of(parts))
    }
}

/// The first few of some suspects, and how many more there are.
fn some_of(all: impl IntoIterator<Item = String>) -> String {
    let all = Vec::from_iter(all);
    match all.split_at(all.len().min(MAX_NAMED)) {
        (named, []) => named.join(" or "),
        (named, rest) => format!("{} or {} more", named.join(", "), rest.len()),
    }
}
