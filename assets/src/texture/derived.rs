//! The textures that materials derive from others: a map with the mipmaps that its use calls for,
//! and four grey maps packed into one.
//!
//! Each is held by its sources, so materials that name the same textures share it. It is rebuilt in
//! place when a source gets a new value. Any thread may ask for one.

use std::any::Any;
use std::sync::{Arc, OnceLock, Weak};

use super::resample::{Encoding, read_floats};
use super::{AlphaMipmaps, Texture};
use crate::cache::{Derived, Slot, State};
use crate::color::to_byte;
use crate::limits::MAX_IMAGE_PIXELS;
use crate::{Handle, identity};

/// The source channel of the occlusion, roughness, metalness and height maps. With glTF's choice,
/// both grey images and packed ones work.
const CHANNELS: [usize; 4] = [0, 1, 2, 0];

type Sources<T> = [Option<T>; 4];

#[derive(Clone, Copy, PartialEq, Eq)]
enum MapKind {
    Color(AlphaMipmaps),
    Linear,
    Surface,
}

pub(crate) struct DerivedTexture {
    kind: MapKind,
    sources: Sources<Weak<Slot<Texture>>>,
    made: OnceLock<Handle<Texture>>,
}

impl Derived for DerivedTexture {
    fn rebuild(&self) -> Option<usize> {
        let fresh = self.make()?;
        let made = self.made.get_or_init(|| Handle::new(fresh.clone()));
        made.set(fresh, State::Edited);
        Some(identity(made))
    }
}

impl DerivedTexture {
    /// `map` with other `mipmaps`, or else itself with its own built.
    pub fn color(map: &Handle<Texture>, mipmaps: Option<AlphaMipmaps>) -> Handle<Texture> {
        let derive = |mipmaps| Self::shared(MapKind::Color(mipmaps), [Some(map), None, None, None]);
        mipmaps.and_then(derive).unwrap_or_else(|| {
            map.get().levels().for_each(drop);
            map.clone()
        })
    }

    /// `map` with linear mipmaps, as a map of numbers such as a normal map needs.
    pub fn linear(map: Option<&Handle<Texture>>) -> Option<Handle<Texture>> {
        Self::shared(MapKind::Linear, [map, None, None, None])
    }

    /// The occlusion, roughness, metalness and height maps, as the channels of one.
    pub fn surface(maps: Sources<&Handle<Texture>>) -> Option<Handle<Texture>> {
        Self::shared(MapKind::Surface, maps)
    }

    fn shared(kind: MapKind, maps: Sources<&Handle<Texture>>) -> Option<Handle<Texture>> {
        let first: &Handle<Texture> = maps.iter().flatten().next()?;
        let weak = |map: &Handle<Texture>| Arc::downgrade(&map.0);
        let wanted = Self { kind, sources: maps.map(|map| map.map(weak)), made: OnceLock::new() };
        let (shared, is_new) = {
            let mut known = first.0.derived.lock();
            match known.iter().find(|other| Self::downcast(other).key() == wanted.key()) {
                Some(found) => (Arc::clone(found), false),
                None => {
                    known.push(Arc::new(wanted));
                    (Arc::clone(&known[known.len() - 1]), true)
                }
            }
        };
        for map in maps.into_iter().flatten().filter(|_| is_new) {
            let mut known = map.0.derived.lock();
            known.retain(|other| {
                Self::downcast(other).has_all_sources() && !Arc::ptr_eq(other, &shared)
            });
            known.push(Arc::clone(&shared));
        }
        let derived = Self::downcast(&shared);
        let make = || Handle::new(derived.make().expect("the caller holds the sources"));
        Some(derived.made.get_or_init(make).clone())
    }

    fn downcast(derived: &Arc<dyn Derived>) -> &Self {
        let any: &dyn Any = &**derived;
        any.downcast_ref().expect("only textures are derived from textures")
    }

    fn key(&self) -> (MapKind, Sources<*const Slot<Texture>>) {
        (self.kind, std::array::from_fn(|at| self.sources[at].as_ref().map(Weak::as_ptr)))
    }

    fn has_all_sources(&self) -> bool {
        self.sources.iter().flatten().all(|source| source.strong_count() > 0)
    }

    /// Builds the texture from its sources' current values. `None` once a source is gone.
    fn make(&self) -> Option<Texture> {
        let mut maps = Sources::default();
        for (map, source) in maps.iter_mut().zip(&self.sources) {
            if let Some(source) = source {
                *map = Some(Handle(source.upgrade()?).get());
            }
        }
        let made = match (self.kind, &maps[0]) {
            (MapKind::Color(mipmaps), Some(map)) => mipmaps.build(map),
            (MapKind::Linear, Some(map)) if map.format.is_compressed() => Texture::clone(map),
            (MapKind::Linear, Some(map)) => {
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
