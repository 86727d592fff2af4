//! The layout of a saved game's file, and the parts of it that serde reads and writes.
//!
//! ```text
//! "$game"     a `SaveInfo`, on a line of its own, so that a listing reads no further
//! "worlds"    for each state that has been played: a `SavedWorld`
//! "nuts"      for each world: its root, with all nuts that no scene has made as its children
//! "changes"   for each world: what play has changed of the nuts that scenes have made
//! "edits"     the resources from files that play has changed, each with its value
//! "$shared"   the resources without a path that are used more than once
//! "checksum"  a hash of all the text before it
//! ```
//!
//! The nuts keep their ids, so a reference to one is its number and holds even if that nut is gone.
//! They keep their slots and rows too: rows decide the order of commands and messages, slots seed
//! random numbers, and the free ones are where the next nuts go.

use super::outline::Outline;
use crate::base::{Fields, Flag, NutId, Progress, Runs};
use crate::features::streaming::Cursor;
use crate::world::{
    SavedJob, SavedMessage, SavedObservers, StateSwitch, Storms, SyncClock, UnresolvedPaths,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(super) const GAME: &str = "$game";
pub(super) const WORLDS: &str = "worlds";
pub(super) const NUTS: &str = "nuts";
pub(super) const CHANGES: &str = "changes";
pub(super) const EDITS: &str = "edits";
pub(super) const SWITCH: &str = "switch";

/// The flags that a saved nut has a bit for, lowest first. Add new ones at the end.
pub(super) const FLAGS: [Flag; 9] = [
    Flag::Live,
    Flag::Readied,
    Flag::Ticking,
    Flag::Held,
    Flag::Detached,
    Flag::Veiled,
    Flag::Restored,
    Flag::Watched,
    Flag::FromPrefab,
];

/// All of a world's state but its nuts' properties.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SavedWorld {
    pub state: String,
    pub clock: Progress,
    pub sync_clock: SyncClock,
    pub seed: u64,
    pub mouse_locked: bool,
    pub tree: SavedTree,
    /// The ids of the children under `"nuts"`.
    pub own_nuts: Runs,
    pub scenes: Vec<SavedScene>,
    pub instances: Vec<SavedInstance>,
    /// The nuts whose `ready`, and whose `destroyed`, is due in the next round.
    pub unready: Vec<NutId>,
    pub dying: Vec<NutId>,
    pub observers: SavedObservers,
    pub messages: Vec<SavedMessage>,
    pub storms: Storms,
    pub unresolved_paths: UnresolvedPaths,
    pub jobs_started: u64,
    pub loads: Vec<SavedJob>,
    pub extensions: Vec<SavedExtension>,
    /// By [`Feature::NAME`](crate::Feature::NAME).
    pub features: Fields,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SavedTree {
    /// Of each slot, used or not.
    pub generations: Repeats,
    /// Of each nut but the root, parents before their children.
    pub ids: Runs,
    pub depths: Repeats,
    pub rows: Runs,
    pub flags: Repeats,
    /// The destroyed nuts that wait to be freed: each one's id, type and row.
    pub graveyard: Vec<(NutId, String, u32)>,
}

/// A scene as it was when the game was saved.
#[derive(PartialEq, Eq, Hash, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SavedScene {
    #[serde(flatten)]
    pub origin: Origin,
    /// Whether it is the scene that its state starts with.
    #[serde(default)]
    pub is_first: bool,
    pub outline: Outline,
}

#[derive(PartialEq, Eq, Hash, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Origin {
    File(String),
    Text(String),
    /// A text that a script has made, whose values may be tagged.
    ScriptText(String),
}

/// One attachment of a scene.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedInstance {
    /// An index into the scenes.
    pub scene: usize,
    /// The id of each nut that the scene has made, even if it is gone, in the order of the scene.
    pub ids: Runs,
    /// Set while it is being attached. Its root is then among the world's own nuts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attaching: Option<Cursor>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedExtension {
    pub name: String,
    pub owner: NutId,
    pub value: Value,
    /// It waits for its scene to go live.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pending: bool,
}

/// A switch of states that was asked for in the frame of the save.
pub(super) type SavedSwitch = Option<StateSwitch>;

/// A list of numbers, as each number and how often it comes in a row.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Repeats(Vec<[u32; 2]>);

impl Repeats {
    /// The numbers. A file can name ever so many, so take no more than are expected.
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|&[number, count]| std::iter::repeat_n(number, count as usize))
    }

    /// How many numbers there are.
    pub fn count(&self) -> u64 {
        self.0.iter().map(|&[_, count]| u64::from(count)).sum()
    }
}

impl FromIterator<u32> for Repeats {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let numbers = Vec::from_iter(numbers);
        Self(numbers.chunk_by(u32::eq).map(|run| [run[0], run.len() as u32]).collect())
    }
}
