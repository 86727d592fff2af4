//! The rules of the sync point on one thread, with no pools, pages, chunks or stored global transforms.

use super::plan::{Key, Plans, Step, Steps, Write, fold, sight};
use crate::harness::*;
use scurry::glam::{DAffine3, DQuat};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

/// In the order of registration.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    /// A `WorldNut`, which has no script.
    #[default]
    Scenery,
    Mover,
    /// It has a script and no transform.
    Folder,
}

#[derive(Clone, Default)]
pub struct Node {
    pub sort: Sort,
    pub alive: bool,
    pub name: &'static str,
    pub state: u64,
    pub tag: Option<u64>,
    pub local: Transform,
    pub children: Vec<Key>,
    pub parent: Key,
    row: usize,
    /// When it came by its name under its parent.
    readied: bool,
    /// It has destroyed itself.
    stopped: bool,
}

/// One call of a hook.
enum Call {
    /// A number to fold into the state, if any, and then steps.
    Act(Option<u64>, Steps),
    Modify(u64),
    Destroyed,
}

#[derive(Default)]
pub struct Model {
    /// By key.
    pub nodes: Vec<Node>,
    /// Each with the nut that asked for it.
    changes: Vec<(Key, Step)>,
    mail: Vec<(Key, Call)>,
    unready: Vec<(Key, Steps)>,
    dying: Vec<Key>,
    /// For each sort: the rows that are free, and how many there are in all.
    pools: [(BTreeSet<usize>, usize); 3],
    dead: Vec<Key>,
}

impl Model {
    /// The nut that spawns the first tree.
    pub const FOUNDER: Key = 1;

    pub fn new() -> Self {
        let mut model =
            Self { nodes: vec![Node { alive: true, ..Node::default() }], ..Self::default() };
        model.spawn(Self::FOUNDER, 0, Sort::Folder, Vec::new().into());
        model.sync();
        model
    }

    /// What `destroyed` does: it tells the founder its state.
    pub fn last_words(state: u64) -> Steps {
        [Step::Send(Self::FOUNDER, state, Vec::new().into())].into()
    }

    pub fn frame(&mut self, plans: &Plans) {
        for plan in plans {
            let calls = plan.iter().filter(|(key, _)| self.gets_hooks(**key));
            self.pass(calls.map(|(&key, steps)| (key, Call::Act(None, steps.clone()))).collect());
            self.sync();
        }
        for key in take(&mut self.dead) {
            self.pools[self.nodes[key].sort as usize].0.insert(self.nodes[key].row);
        }
    }

    /// The root and all below it, parents first.
    pub fn tree_order(&self) -> Vec<Key> {
        self.subtree(0)
    }

    pub fn child_named(&self, parent: Key, name: &str) -> Option<Key> {
        self.nodes[parent].children.iter().copied().find(|&key| self.nodes[key].name == name)
    }

    /// By key.
    pub fn globals(&self) -> Vec<DAffine3> {
        let mut globals = vec![DAffine3::IDENTITY; self.nodes.len()];
        for key in self.tree_order() {
            globals[key] = globals[self.nodes[key].parent] * matrix(self.nodes[key].local);
        }
        globals
    }

    fn sync(&mut self) {
        loop {
            let mail = take(&mut self.mail);
            take(&mut self.changes)
                .into_iter()
                .for_each(|(source, step)| self.commit(source, step));

            let dying = take(&mut self.dying);
            self.pass(dying.into_iter().map(|key| (key, Call::Destroyed)).collect());

            let mut levels: BTreeMap<Reverse<usize>, Vec<(Key, Call)>> = BTreeMap::new();
            for (key, steps) in take(&mut self.unready) {
                if self.is_alive(key) {
                    self.nodes[key].readied = true;
                    let level = levels.entry(Reverse(self.lineage(key).count())).or_default();
                    level.push((key, Call::Act(Some(key as u64), steps)));
                }
            }
            levels.into_values().for_each(|level| self.pass(level));

            self.pass(mail.into_iter().filter(|(key, _)| self.gets_hooks(*key)).collect());
            if self.changes.is_empty() && self.mail.is_empty() {
                return;
            }
        }
    }

    /// Makes calls in source order. What nuts write to themselves shows only when all are made.
    fn pass(&mut self, mut calls: Vec<(Key, Call)>) {
        calls.sort_by_key(|(key, _)| (self.nodes[*key].sort, self.nodes[*key].row));
        let mut drafts = BTreeMap::new();
        for (key, call) in calls {
            let me = drafts.entry(key).or_insert_with(|| self.nodes[key].clone());
            match call {
                Call::Destroyed => self.act(key, me, &Self::last_words(me.state)),
                _ if me.stopped => {}
                Call::Modify(number) => modify(me, number),
                Call::Act(number, steps) => {
                    me.state = number.map_or(me.state, |number| fold(me.state, number));
                    self.act(key, me, &steps);
                }
            }
        }
        drafts.into_iter().for_each(|(key, draft)| self.nodes[key] = draft);
    }

    fn act(&mut self, source: Key, me: &mut Node, steps: &[Step]) {
        let mut spawned = BTreeSet::new();
        for step in steps.iter().cloned() {
            match step {
                Step::Own(Write::Destroy) => {
                    me.stopped = true;
                    self.changes.push((source, Step::Other(source, Write::Destroy)));
                }
                Step::Own(change) => write(me, change),
                Step::Read(key) => {
                    let node = self.nodes.get(key).filter(|node| node.alive);
                    let seen =
                        node.map(|node| sight(node.name, node.tag, self.nodes[node.parent].name));
                    me.state = fold(fold(me.state, seen.unwrap_or(0)), me.tag.unwrap_or(0));
                }
                Step::Send(key, number, steps) => {
                    self.mail.push((key, Call::Act(Some(number), steps)))
                }
                Step::Modify(key, number) if !spawned.contains(&key) => {
                    self.mail.push((key, Call::Modify(number)))
                }
                step => {
                    if let Step::Spawn { key, .. } = step {
                        spawned.insert(key);
                    }
                    self.changes.push((source, step));
                }
            }
        }
    }

    fn commit(&mut self, source: Key, step: Step) {
        match step {
            Step::Spawn { key, parent, sort, ready } if self.is_alive(parent) => {
                self.spawn(key, parent, sort, ready);
                if self.is_alive(source) {
                    self.nodes[source].state = fold(self.nodes[source].state, key as u64);
                }
            }
            Step::Other(key, Write::Destroy) if self.is_alive(key) => self.destroy(key),
            Step::Other(key, change) if self.is_alive(key) => write(&mut self.nodes[key], change),
            Step::Modify(key, number) if self.is_alive(key) => modify(&mut self.nodes[key], number),
            Step::Rename(key, name) if self.is_alive(key) && self.nodes[key].name != name => {
                self.nodes[key].name = name;
            }
            Step::Reparent(key, parent)
                if self.is_alive(key)
                    && self.is_alive(parent)
                    && self.lineage(parent).all(|above| above != key) =>
            {
                self.reparent(key, parent)
            }
            _ => {}
        }
    }

    fn spawn(&mut self, key: Key, parent: Key, sort: Sort, ready: Steps) {
        let (free, rows) = &mut self.pools[sort as usize];
        let row = free.pop_first().unwrap_or_else(|| std::mem::replace(rows, *rows + 1));
        self.nodes.resize(self.nodes.len().max(key + 1), Node::default());
        self.nodes[key] = Node { sort, alive: true, parent, row, ..Node::default() };
        self.nodes[parent].children.push(key);
        if sort != Sort::Scenery {
            self.unready.push((key, ready));
        }
    }

    fn destroy(&mut self, top: Key) {
        self.unlink(top);
        for key in self.subtree(top) {
            self.nodes[key].alive = false;
            self.dying.extend(self.nodes[key].readied.then_some(key));
            self.dead.push(key);
        }
    }

    fn reparent(&mut self, key: Key, parent: Key) {
        if self.nodes[key].sort != Sort::Folder && self.nodes[key].parent != parent {
            let ((global, rotation, scale), above) =
                (self.multiply_up(key), self.multiply_up(parent));
            self.nodes[key].local = Transform {
                position: above.0.inverse().transform_point3(global.translation).as_vec3(),
                rotation: (above.1.inverse() * rotation).as_quat(),
                scale: scale / above.2,
            };
        }
        self.unlink(key);
        self.nodes[parent].children.push(key);
        self.nodes[key].parent = parent;
    }

    /// The global matrix, rotation and scale.
    fn multiply_up(&self, key: Key) -> (DAffine3, DQuat, Vec3) {
        let locals = self.lineage(key).map(|key| self.nodes[key].local);
        locals.fold((DAffine3::IDENTITY, DQuat::IDENTITY, Vec3::ONE), |inner, outer| {
            let rotation = (outer.rotation.as_dquat() * inner.1).normalize();
            (matrix(outer) * inner.0, rotation, outer.scale * inner.2)
        })
    }

    fn unlink(&mut self, key: Key) {
        let parent = self.nodes[key].parent;
        self.nodes[parent].children.retain(|&child| child != key);
    }

    fn lineage(&self, key: Key) -> impl Iterator<Item = Key> {
        std::iter::successors(Some(key), |&key| (key != 0).then(|| self.nodes[key].parent))
    }

    fn subtree(&self, top: Key) -> Vec<Key> {
        let (mut keys, mut next) = (vec![top], 0);
        while let Some(&key) = keys.get(next) {
            keys.extend(&self.nodes[key].children);
            next += 1;
        }
        keys
    }

    fn is_alive(&self, key: Key) -> bool {
        self.nodes.get(key).is_some_and(|node| node.alive)
    }

    fn gets_hooks(&self, key: Key) -> bool {
        self.is_alive(key) && self.nodes[key].readied
    }
}

fn write(node: &mut Node, write: Write) {
    match write {
        Write::Insert(value) => node.tag = Some(value),
        Write::Change(number) => node.tag = node.tag.map(|value| fold(value, number)),
        Write::Remove => node.tag = None,
        _ if node.sort == Sort::Folder => {}
        Write::Position(position) => node.local.position = position,
        Write::Offset(offset) => node.local.position += offset,
        Write::Rotation(rotation) => node.local.rotation = rotation,
        Write::Scale(scale) => node.local.scale = scale,
        Write::Destroy => unreachable!("it changes more than one node"),
    }
}

fn modify(node: &mut Node, number: u64) {
    if node.sort == Sort::Mover {
        node.state = fold(node.state, number);
    }
}

fn matrix(Transform { position, rotation, scale }: Transform) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        scale.as_dvec3(),
        rotation.as_dquat(),
        position.as_dvec3(),
    )
}
