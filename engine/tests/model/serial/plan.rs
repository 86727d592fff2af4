//! What each nut will do in a frame, drawn beforehand so that the engine and the model get the same.

use super::model::{Model, Sort};
use crate::harness::*;
use std::collections::HashMap;

/// A nut's number, given when its spawn is planned. The root's is 0.
pub type Key = usize;

/// What one hook does.
pub type Steps = Arc<[Step]>;

/// For `fixed_update`, `update` and `late_update`.
pub type Plans = [HashMap<Key, Steps>; 3];

pub const NAMES: [&str; 3] = ["ash", "beech", "a name that is too long to be kept inline"];

#[derive(Clone, Copy)]
pub enum Write {
    Position(Vec3),
    Offset(Vec3),
    Rotation(Quat),
    Scale(Vec3),
    Insert(u64),
    Change(u64),
    Remove,
    Destroy,
}

#[derive(Clone)]
pub enum Step {
    Own(Write),
    Other(Key, Write),
    /// Folds what can be seen of a nut into the script's state.
    Read(Key),
    Spawn {
        key: Key,
        parent: Key,
        sort: Sort,
        ready: Steps,
    },
    Reparent(Key, Key),
    Rename(Key, &'static str),
    Send(Key, u64, Steps),
    Modify(Key, u64),
}

pub struct Planner {
    seed: u64,
    random: Random,
    /// How many keys are given out.
    pub keys: usize,
    /// Nuts that had an id when the frame began. A few are gone.
    known: Vec<Key>,
    /// The nuts whose end takes no others along.
    leaves: Vec<Key>,
}

impl Planner {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            random: Random::new(seed),
            keys: Model::FOUNDER + 1,
            known: Vec::new(),
            leaves: Vec::new(),
        }
    }

    pub fn frame(&mut self, model: &Model) -> Plans {
        // The founder is left alone, to hear all last words and to start again if all else dies.
        let mut actors = model.tree_order();
        actors.retain(|&key| key > Model::FOUNDER);
        if actors.is_empty() {
            return [HashMap::new(), [(Model::FOUNDER, self.tree())].into(), HashMap::new()];
        }
        self.leaves =
            actors.iter().copied().filter(|&key| model.nodes[key].children.is_empty()).collect();
        self.known = actors.clone();
        self.known.extend((0..actors.len() / 16 + 1).map(|_| 2 + self.random.below(self.keys - 2)));

        [(); 3].map(|()| {
            // Few writers leave most of the tree alone, and many get in each other's way.
            let writers = [1, 5, actors.len() / 30, actors.len() / 3][self.random.below(4)];
            let first_new = self.keys;
            let mut plans = HashMap::new();
            for _ in 0..writers.min(actors.len()) {
                let key = actors[self.random.below(actors.len())];
                plans.insert(
                    key,
                    self.steps(2, model.nodes.get(key).is_none_or(|node| node.children.is_empty())),
                );
            }
            actors.extend(first_new..self.keys);
            plans
        })
    }

    /// The founder's spawns: a small tree or one of several pages, in one of four shapes.
    fn tree(&mut self) -> Steps {
        let size = if (self.seed / 4).is_multiple_of(2) {
            4500 + self.random.below(2000)
        } else {
            10 + self.random.below(60)
        };
        let (first, mut steps) = (self.keys, Vec::new());
        for made in 0..size {
            let any = first + self.random.below(made);
            let parent = match self.seed % 4 {
                _ if made == 0 => 0,
                0 => first + self.random.below(made.min(3)),
                1 if made < size / 2 => self.keys - 1,
                3 if self.random.chance(0.8) => 0,
                _ => any,
            };
            steps.push(self.spawn(parent, Vec::new().into()));
            steps.push(Step::Other(self.keys - 1, Write::Position(self.random.direction())));
            steps.push(Step::Other(self.keys - 1, Write::Rotation(self.rotation())));
        }
        steps.into()
    }

    fn steps(&mut self, depth: usize, may_die: bool) -> Steps {
        let (mut steps, mut spawned) = (Vec::new(), Vec::new());
        for _ in 0..1 + self.random.below(4) {
            let [target, other] = [(); 2].map(|()| self.target(&spawned));
            let parent = if self.random.chance(0.1) { 0 } else { other };
            let number = self.random.bits();
            let nested = |planner: &mut Self| match depth {
                1.. if planner.random.chance(0.5) => planner.steps(depth - 1, false),
                _ => Vec::new().into(),
            };
            let step = match self.random.below(100) {
                0..30 => Step::Own(self.write()),
                30..50 => Step::Other(target, self.write()),
                50..58 => Step::Read(target),
                58 => {
                    // Two claims on one coin.
                    let coin = self.leaves[self.random.below(self.leaves.len())];
                    steps.push(Step::Send(coin, number, [Step::Own(Write::Destroy)].into()));
                    Step::Send(coin, number, nested(self))
                }
                59..72 => Step::Send(target, number, nested(self)),
                72..78 => Step::Modify(target, number),
                78..84 => Step::Rename(target, NAMES[self.random.below(NAMES.len())]),
                84..88 => Step::Reparent(target, parent),
                88..95 => {
                    let ready = nested(self);
                    spawned.push(self.keys);
                    self.spawn(parent, ready)
                }
                _ if self.random.chance(20.0 / self.known.len().max(200) as f32) => {
                    match self.random.chance(0.5) {
                        true => Step::Own(Write::Destroy),
                        false => Step::Other(target, Write::Destroy),
                    }
                }
                _ if may_die => Step::Own(Write::Destroy),
                _ => Step::Other(self.leaves[self.random.below(self.leaves.len())], Write::Destroy),
            };
            steps.push(step);
        }
        steps.into()
    }

    /// Any nut, one that this hook has spawned, or one of a few that everybody wants.
    fn target(&mut self, spawned: &[Key]) -> Key {
        let among = match self.random.below(4) {
            0 if !spawned.is_empty() => spawned,
            1 => &self.known[..self.known.len().min(6)],
            _ => &self.known,
        };
        among[self.random.below(among.len())]
    }

    fn spawn(&mut self, parent: Key, ready: Steps) -> Step {
        self.keys += 1;
        let sort = [Sort::Mover, Sort::Mover, Sort::Folder, Sort::Scenery][self.random.below(4)];
        Step::Spawn { key: self.keys - 1, parent, sort, ready }
    }

    fn write(&mut self) -> Write {
        match self.random.below(12) {
            0 | 1 => Write::Position(self.random.direction() * 2.0),
            2 | 3 => Write::Offset(self.random.direction()),
            4 | 5 => Write::Rotation(self.rotation()),
            6 if self.random.chance(0.3) => Write::Scale(Vec3::ONE),
            6 => Write::Scale(Vec3::ONE + self.random.direction() * 0.05),
            7 | 8 => Write::Insert(self.random.bits()),
            9 | 10 => Write::Change(self.random.bits()),
            _ => Write::Remove,
        }
    }

    fn rotation(&mut self) -> Quat {
        Quat::from_axis_angle(self.random.direction(), self.random.range(-3.0..3.0))
    }
}

/// Adds to a state in a way that shows the order.
pub fn fold(state: u64, number: u64) -> u64 {
    Random::new(state.rotate_left(17) ^ number).bits()
}

/// What [`Step::Read`] makes of a living nut's name and tag, and its parent's name.
pub fn sight(name: &str, tag: Option<u64>, parent_name: &str) -> u64 {
    fold(tag.unwrap_or(1), (name.len() * 100 + parent_name.len()) as u64)
}
