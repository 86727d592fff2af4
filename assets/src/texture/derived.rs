//! The textures that materials make from others: a normal map with linear mipmaps, and four grey
//! maps packed into one.
//!
//! Each is kept by its sources, so materials that name the same textures share it, and it is made
//! anew in place when one of them gets a new value. Any thread may ask for one.

use std::sync::{Arc, OnceLock, Weak};

use super::Texture;
use super::resample::{Encoding, read_floats};
use crate::color::to_byte;
use crate::handle::{Slot, State};
use crate::limits::MAX_IMAGE_PIXELS;
use crate::{Handle, identity};

/// The channel that is read of the occlusion, roughness, metalness and height maps. With glTF's
/// choice, both grey images and packed ones work.
const CHANNELS: [usize; 4] = [0, 1, 2, 0];

type Sources<T> = [Option<T>; 4];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Recipe {
    Normal,
    Surface,
}

/// A texture that is made from others.
pub(crate) struct Derived {
    recipe: Recipe,
    sources: Sources<Weak<Slot<Texture>>>,
    made: OnceLock<Handle<Texture>>,
}

impl Derived {
    /// `map`, ready to be a normal map.
    pub fn normal(map: Option<&Handle<Texture>>) -> Option<Handle<Texture>> {
        Self::shared(Recipe::Normal, [map, None, None, None])
    }

    /// The occlusion, roughness, metalness and height maps, as the channels of one.
    pub fn surface(maps: Sources<&Handle<Texture>>) -> Option<Handle<Texture>> {
        Self::shared(Recipe::Surface, maps)
    }

    /// Makes it from its sources as they are now, and returns its identity.
    pub fn remake(&self) -> Option<usize> {
        let fresh = self.make()?;
        let made = self.made.get_or_init(|| Handle::new(fresh.clone()));
        made.set(fresh, State::Edited);
        Some(identity(made))
    }

    fn shared(recipe: Recipe, maps: Sources<&Handle<Texture>>) -> Option<Handle<Texture>> {
        let first: &Handle<Texture> = maps.iter().flatten().next()?;
        let weak = |map: &Handle<Texture>| Arc::downgrade(&map.0);
        let wanted = Self { recipe, sources: maps.map(|map| map.map(weak)), made: OnceLock::new() };
        let (derived, is_new) = {
            let mut known = first.0.derived.lock();
            match known.iter().find(|other| other.key() == wanted.key()) {
                Some(found) => (Arc::clone(found), false),
                None => {
                    known.push(Arc::new(wanted));
                    (Arc::clone(&known[known.len() - 1]), true)
                }
            }
        };
        for map in maps.into_iter().flatten().filter(|_| is_new) {
            let mut known = map.0.derived.lock();
            known.retain(|other| other.is_whole() && !Arc::ptr_eq(other, &derived));
            known.push(Arc::clone(&derived));
        }
        let make = || Handle::new(derived.make().expect("the caller holds the sources"));
        Some(derived.made.get_or_init(make).clone())
    }

    fn key(&self) -> (Recipe, Sources<*const Slot<Texture>>) {
        (self.recipe, std::array::from_fn(|at| self.sources[at].as_ref().map(Weak::as_ptr)))
    }

    fn is_whole(&self) -> bool {
        self.sources.iter().flatten().all(|source| source.strong_count() > 0)
    }

    /// `None` once a source is gone.
    fn make(&self) -> Option<Texture> {
        let mut maps = Sources::default();
        for (map, source) in maps.iter_mut().zip(&self.sources) {
            if let Some(source) = source {
                *map = Some(Handle(source.upgrade()?).get());
            }
        }
        let made = match (self.recipe, &maps[0]) {
            (Recipe::Normal, Some(map)) if map.format.is_compressed() => Texture::clone(map),
            (Recipe::Normal, Some(map)) => {
                Texture::from_top(map.size, Encoding::Linear, bytes(map))
            }
            _ => pack(&maps),
        };
        made.levels().for_each(drop);
        Some(made)
    }
}

/// One texture, as wide as the widest of `maps` and as high as the highest.
fn pack(maps: &Sources<Arc<Texture>>) -> Texture {
    let largest = |[w, h]: [u32; 2], map: &Arc<Texture>| [w.max(map.size[0]), h.max(map.size[1])];
    let mut size = maps.iter().flatten().fold([1, 1], largest);
    size[1] = size[1].min((MAX_IMAGE_PIXELS / u64::from(size[0])) as u32);

    let mut packed = vec![[255; 4]; size[0] as usize * size[1] as usize];
    for (channel, map) in maps.iter().enumerate() {
        let Some(map) = map else { continue };
        let mut pixels = bytes(map);
        if map.size != size {
            pixels = Arc::new(Encoding::Linear.resample(&pixels, map.size, size));
        }
        for (to, from) in packed.iter_mut().zip(pixels.as_chunks::<4>().0) {
            to[channel] = from[CHANNELS[channel]];
        }
    }
    Texture::from_top(size, Encoding::Linear, Arc::new(packed.into_flattened()))
}

/// The top level with a byte for each channel.
fn bytes(map: &Texture) -> Arc<Vec<u8>> {
    if map.encoding != Encoding::Float {
        return map.uncompressed().top;
    }
    let narrow = |&pixel| read_floats(pixel).to_array().map(to_byte);
    Arc::new(map.top.as_chunks().0.iter().flat_map(narrow).collect())
}
