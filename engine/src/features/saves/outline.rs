//! Finds the nuts of a saved game again in a scene that has been patched.
//!
//! A nut in a file has no id, and siblings may share a name. So a saved game keeps an *outline* of
//! each scene: for each nut its parent, and hashes of its name, its type, its transform and all its
//! other properties. Two nuts are the same if they agree in enough of that, and no other could be meant.

use crate::base::StateHasher;
use crate::features::scenes::SceneSource;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use rustc_hash::FxHashMap;
use scurry_assets::json::same_name;
use scurry_assets::{Assets, Expansion, NutKey, Shared};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::sync::Arc;

const TRANSFORM: [NutKey; 3] = [NutKey::Position, NutKey::EulerAngles, NutKey::Scale];
/// The keys that count toward no hash of a nut's own.
const NO_PROPERTIES: [&str; 6] = ["name", "children", "overrides", "version", "$shared", "$schema"];

/// A scene's nuts, in its order and with its prefabs in place.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) struct Outline(Arc<[Sketch]>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sketch {
    /// The parent's number, which is lower. The root has its own.
    parent: u32,
    name: u32,
    kind: u32,
    transform: u32,
    properties: u32,
}

/// Which nut of the old outline each nut of the new one is.
pub(super) struct Matching {
    pub old_of_new: Vec<Option<u32>>,
    /// The old nuts that were matched by their order alone, or that several new ones could be.
    pub doubtful: Vec<u32>,
}

/// The evidence that a scene is an edited version of another, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// The root has its name, and most of the old nuts have their names, types and transforms.
    Layout,
    /// Most nuts of either scene are in the other too, unchanged.
    Contents,
}

impl Outline {
    pub fn of(source: &SceneSource, assets: &Assets) -> Self {
        let mut sketches = Vec::new();
        walk(source, assets, |nut| {
            let is_property = |key: &str| {
                let transform = TRANSFORM.into_iter().map(NutKey::text);
                !transform.chain(NO_PROPERTIES).any(|other| same_name(other, key))
            };
            let properties = nut.overlay().entries().filter(|(key, _)| is_property(key));
            let properties = properties.map(|(key, value)| short_hash(&(key, value.to_text())));
            let kind = nut.overlay().entries().find(|(key, _)| same_name(key, "type"));
            sketches.push(Sketch {
                parent: nut.parent().unwrap_or_default(),
                name: short_hash(&nut.name()),
                kind: short_hash(&kind.map(|(_, value)| value.to_text())),
                transform: short_hash(&TRANSFORM.map(|key| nut.vector(key).ok())),
                properties: properties.fold(0, u32::wrapping_add),
            });
        });
        Self(sketches.into())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The number of a nut's parent. The root has none.
    pub fn parent(&self, number: u32) -> Option<u32> {
        (number > 0).then(|| self.0[number as usize].parent)
    }

    /// Why a scene in another file may be this one after a patch, if it may.
    pub fn likeness(&self, new: &Self) -> Option<Likeness> {
        let has_root = self.0.first()?.name == new.0.first()?.name;
        let unchanged = self.count_in(new, |it| Sketch { parent: 0, ..it });
        let in_place = self.count_in(new, |it| Sketch { parent: 0, properties: 0, ..it });
        if 2 * unchanged > self.len().max(new.len()) {
            Some(Likeness::Contents)
        } else {
            (has_root && 2 * in_place > self.len()).then_some(Likeness::Layout)
        }
    }

    /// How many nuts have a counterpart of their own in another outline, as far as `key` tells.
    fn count_in(&self, other: &Self, key: fn(Sketch) -> Sketch) -> usize {
        let mut counts = FxHashMap::<Sketch, [usize; 2]>::default();
        for (side, Self(sketches)) in [self, other].into_iter().enumerate() {
            sketches.iter().for_each(|&it| counts.entry(key(it)).or_default()[side] += 1);
        }
        counts.into_values().map(|[own, others]| own.min(others)).sum()
    }

    /// Matches the nuts of this outline with those of a later one.
    pub fn match_with(&self, new: &Self) -> Matching {
        if self == new {
            return Matching {
                old_of_new: (0..new.len() as u32).map(Some).collect(),
                doubtful: Vec::new(),
            };
        }
        let mut matcher = Matcher { sides: [self, new].map(Side::new), ..Matcher::default() };
        if self.len().min(new.len()) > 0 {
            matcher.pair(0, 0);
            matcher.match_below();
            matcher.match_moved();
        }
        let [old, new] = matcher.sides;
        matcher.doubtful.extend(matcher.unsure.into_iter().filter(|&it| old.is_free(it)));
        Matching { old_of_new: new.partners, doubtful: matcher.doubtful }
    }
}

/// Calls `visit` on each nut of a scene. A nut that cannot be read is skipped.
pub(super) fn walk(source: &SceneSource, assets: &Assets, mut visit: impl FnMut(&Expansion<'_>)) {
    let prefabs = source.prefabs.clone().map(Ok).map_or_else(OnceCell::new, OnceCell::from);
    let shared = Shared::default();
    let mut nuts = Expansion::new(&source.scene, assets, &shared, &prefabs);
    loop {
        match nuts.advance() {
            Ok(true) => visit(&nuts),
            Ok(false) => return,
            Err(_) => {}
        }
    }
}

fn short_hash(value: &impl Serialize) -> u32 {
    StateHasher::of(value) as u32
}

#[derive(Default)]
struct Matcher {
    /// The old outline, and the new.
    sides: [Side; 2],
    /// Pairs whose children have yet to be matched.
    open: Vec<[u32; 2]>,
    doubtful: Vec<u32>,
    /// Old nuts that were left over beside a new one of their name.
    unsure: Vec<u32>,
}

#[derive(Default)]
struct Side {
    sketches: Arc<[Sketch]>,
    /// For each nut: a hash of all that lies below it.
    below: Vec<u32>,
    children: Vec<Vec<u32>>,
    partners: Vec<Option<u32>>,
}

/// What two nuts may have in common. A zero stands for a part that is not compared.
type Key = [u32; 5];
/// The name, the transform, the properties, all below and the type: which of them a [`Key`] has.
type Parts = [bool; 5];

impl Side {
    fn new(Outline(sketches): &Outline) -> Self {
        let (mut below, mut children) =
            (vec![0_u32; sketches.len()], vec![Vec::new(); sketches.len()]);
        for (number, &Sketch { parent, name, transform, properties, .. }) in
            sketches.iter().enumerate().skip(1).rev()
        {
            let whole = short_hash(&(name, transform, properties, below[number]));
            below[parent as usize] = below[parent as usize].wrapping_add(whole);
            children[parent as usize].push(number as u32);
        }
        children.iter_mut().for_each(|list| list.reverse());
        Self {
            sketches: Arc::clone(sketches),
            below,
            children,
            partners: vec![None; sketches.len()],
        }
    }

    fn is_free(&self, number: u32) -> bool {
        self.partners[number as usize].is_none()
    }

    fn key(&self, number: u32, parts: Parts) -> Key {
        let Sketch { name, kind, transform, properties, .. } = self.sketches[number as usize];
        let all = [name, transform, properties, self.below[number as usize], kind];
        std::array::from_fn(|at| if parts[at] { all[at] } else { 0 })
    }
}

impl Matcher {
    const WHOLE: Parts = [true; 5];
    const NAME: Parts = [true, false, false, false, false];
    const NAME_AND_TYPE: Parts = [true, false, false, false, true];
    /// What is enough among siblings if it singles out one nut on each side, best evidence first.
    const EVIDENCE: [Parts; 5] = [
        [true, true, true, false, false],
        [true, false, true, true, false],
        [true, true, false, false, false],
        [true, false, true, false, false],
        [false, true, true, true, false],
    ];

    fn pair(&mut self, old: u32, new: u32) {
        self.sides[0].partners[old as usize] = Some(new);
        self.sides[1].partners[new as usize] = Some(old);
        self.open.push([old, new]);
    }

    /// Sorts the nuts of both sides by a key, in the order of the first nut with each.
    fn groups(&self, nuts: &[Vec<u32>; 2], parts: Parts) -> Vec<[Vec<u32>; 2]> {
        let (mut groups, mut indices) = (Vec::<[Vec<u32>; 2]>::new(), FxHashMap::default());
        for (at, side) in self.sides.iter().enumerate() {
            for &number in &nuts[at] {
                let index = *indices.entry(side.key(number, parts)).or_insert(groups.len());
                groups.resize_with(groups.len().max(index + 1), Default::default);
                groups[index][at].push(number);
            }
        }
        groups
    }

    fn free(&self, nuts: &[Vec<u32>; 2]) -> [Vec<u32>; 2] {
        [0, 1].map(|at| nuts[at].iter().copied().filter(|&it| self.sides[at].is_free(it)).collect())
    }

    /// Pairs the free nuts that these parts single out among `nuts`.
    fn pair_unique(&mut self, nuts: &[Vec<u32>; 2], parts: Parts) {
        for [old, new] in self.groups(nuts, parts) {
            if let ([old], [new]) = (&old[..], &new[..])
                && self.sides[0].is_free(*old)
                && self.sides[1].is_free(*new)
            {
                self.pair(*old, *new);
            }
        }
    }

    fn match_below(&mut self) {
        while let Some(parents) = self.open.pop() {
            let siblings = [0, 1].map(|at| self.sides[at].children[parents[at] as usize].clone());
            self.pair_unique(&siblings, Self::NAME);
            // Nuts that are alike in everything can be told apart only by their order.
            for [old, new] in self.groups(&self.free(&siblings), Self::WHOLE) {
                if !new.is_empty() && old.len() != new.len() {
                    self.doubtful.extend(&old);
                }
                old.into_iter().zip(new).for_each(|(old, new)| self.pair(old, new));
            }
            for parts in Self::EVIDENCE {
                self.pair_unique(&self.free(&siblings), parts);
            }
            for namesakes in self.groups(&siblings, Self::NAME) {
                self.match_leftovers(&namesakes);
            }
        }
    }

    /// Pairs changed siblings of one name by their order, if none of them has come, gone or moved.
    fn match_leftovers(&mut self, namesakes @ [old, new]: &[Vec<u32>; 2]) {
        let [free_old, free_new] = self.free(namesakes);
        let is_in_place = |(&old, &new): (&u32, &u32)| match self.sides[0].partners[old as usize] {
            Some(partner) => partner == new,
            None => self.sides[1].is_free(new),
        };
        if old.len() == new.len() && old.iter().zip(new).all(is_in_place) {
            self.doubtful.extend(&free_old);
            free_old.into_iter().zip(free_new).for_each(|(old, new)| self.pair(old, new));
        } else if !free_new.is_empty() {
            self.unsure.extend(free_old);
        }
    }

    /// Pairs the nuts that have got another parent, if they are the only ones so in their scenes.
    fn match_moved(&mut self) {
        let all = [0, 1].map(|at| (0..self.sides[at].sketches.len() as u32).collect());
        for parts in [Self::NAME_AND_TYPE, Self::WHOLE] {
            self.pair_unique(&all, parts);
            self.match_below();
        }
    }
}

impl From<Outline> for String {
    fn from(Outline(sketches): Outline) -> Self {
        let words = sketches
            .iter()
            .flat_map(|it| [it.parent, it.name, it.kind, it.transform, it.properties]);
        BASE64_STANDARD.encode(Vec::from_iter(words.flat_map(u32::to_le_bytes)))
    }
}

impl TryFrom<String> for Outline {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, &'static str> {
        const DAMAGED: &str = "the outline of a scene is damaged";
        let bytes = BASE64_STANDARD.decode(text).map_err(|_| DAMAGED)?;
        let words =
            Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
        let sketch = |(&[parent, name, kind, transform, properties], number): (&[u32; 5], u32)| {
            (parent < number.max(1)).then_some(Sketch { parent, name, kind, transform, properties })
        };
        words
            .as_chunks()
            .0
            .iter()
            .zip(0..)
            .map(sketch)
            .collect::<Option<_>>()
            .map(Self)
            .ok_or(DAMAGED)
    }
}
