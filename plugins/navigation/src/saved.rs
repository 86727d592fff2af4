//! The maps in a saved game.
//!
//! A mesh may be some frames behind the tree, so it does not follow from the nuts. Storing its
//! pieces also spares a load the baking.

use crate::baking::{Build, Source};
use crate::map::Rules;
use crate::maps::NamedMap;
use crate::mesh::Piece;
use scurry::prelude::*;
use scurry::{Error, Stored};
use std::sync::Arc;

/// The first byte. A game that was saved with another is loaded without its maps, which are baked anew.
const FORMAT: u8 = 1;

/// Generic over its pieces, which are borrowed for writing.
#[derive(Serialize, Deserialize)]
struct SavedMap<P> {
    name: String,
    rules: Rules,
    build: Vec<SavedSource<P>>,
    next: Option<(Vec<SavedSource<P>>, u32)>,
}

#[derive(Serialize, Deserialize)]
struct SavedSource<P> {
    key: u64,
    areas: Vec<u64>,
    piece: P,
}

type Outcome = Result<Piece, String>;

pub(crate) fn write(all: &[NamedMap], search_debt: u64) -> Result<Stored, Error> {
    fn sources(build: &Build) -> Vec<SavedSource<&Outcome>> {
        let all = build.sources.iter();
        all.map(|it| SavedSource { key: it.key, areas: it.areas.clone(), piece: it.piece() })
            .collect()
    }
    if all.is_empty() {
        return Ok(Stored::Nothing);
    }
    let maps = all.iter().map(|NamedMap { name, map, build, next }| SavedMap {
        name: name.clone(),
        rules: map.rules.clone(),
        build: sources(build),
        next: next.as_ref().map(|(build, frames)| (sources(build), *frames)),
    });
    let bytes = postcard::to_allocvec(&(FORMAT, Vec::from_iter(maps), search_debt));
    bytes.map(Stored::Binary).map_err(Error::custom)
}

pub(crate) fn read(stored: &Stored) -> Result<(Vec<NamedMap>, u64), Error> {
    let Stored::Binary(bytes) = stored else { return Ok(Default::default()) };
    let [FORMAT, bytes @ ..] = &bytes[..] else { return Ok(Default::default()) };
    let damaged = || Error::custom("the navigation meshes of the saved game are damaged");
    let (maps, search_debt): (Vec<SavedMap<Outcome>>, u64) =
        postcard::from_bytes(bytes).map_err(|_| damaged())?;
    let build = |sources: Vec<SavedSource<Outcome>>| {
        let is_sound = sources.iter().flat_map(|it| &it.piece).all(Piece::is_sound);
        let source = |SavedSource { key, areas, piece }| Source::new(key, areas, move || piece);
        is_sound
            .then(|| Arc::new(Build::new(sources.into_iter().map(source).collect())))
            .ok_or_else(damaged)
    };
    let map = |saved: SavedMap<Outcome>| {
        let next =
            saved.next.map(|(next, frames)| build(next).map(|it| (it, frames))).transpose()?;
        Ok(NamedMap { next, ..NamedMap::new(saved.name, build(saved.build)?, saved.rules) })
    };
    Ok((maps.into_iter().map(map).collect::<Result<_, Error>>()?, search_debt))
}
