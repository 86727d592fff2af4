//! The nut that acts a plan out in the engine.

use super::model::{Model, Sort};
use super::plan::{Key, Plans, Step, Steps, Write, fold, sight};
use crate::harness::*;
use parking_lot::RwLock;
use scurry::NutType;
use std::collections::HashMap;
use std::marker::PhantomData;

/// Written only between frames.
#[derive(Default)]
pub struct Script {
    pub plans: Plans,
    /// By key.
    pub ids: Vec<NutId>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tag {
    pub value: u64,
}

impl Component for Tag {}

struct Letter(u64, Steps);

#[derive(Default, Serialize, Deserialize)]
pub struct Mob<B> {
    pub state: u64,
    key: Key,
    #[serde(skip)]
    script: Arc<RwLock<Script>>,
    #[serde(skip)]
    ready: Steps,
    #[serde(skip)]
    base: PhantomData<B>,
}

impl<B: NutType + Default> Nut for Mob<B> {
    type Base = B;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Letter>();
    }

    fn ready(&mut self, cx: &mut Context) {
        self.state = fold(self.state, self.key as u64);
        self.act(cx, &self.ready.clone());
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        self.stage(cx, 0);
    }

    fn update(&mut self, cx: &mut Context) {
        self.stage(cx, 1);
    }

    fn late_update(&mut self, cx: &mut Context) {
        self.stage(cx, 2);
    }

    fn destroyed(&mut self, cx: &mut Context) {
        self.act(cx, &Model::last_words(self.state));
    }
}

impl<B: NutType + Default> Receive<Letter> for Mob<B> {
    fn receive(&mut self, cx: &mut Context, Letter(number, steps): &Letter) {
        self.state = fold(self.state, *number);
        self.act(cx, steps);
    }
}

impl<B: NutType + Default> Mob<B> {
    pub fn new(key: Key, script: &Arc<RwLock<Script>>, ready: Steps) -> Self {
        Self { state: 0, key, script: script.clone(), ready, base: PhantomData }
    }

    fn stage(&mut self, cx: &mut Context, stage: usize) {
        let steps = self.script.read().plans[stage].get(&self.key).cloned();
        if let Some(steps) = steps {
            self.act(cx, &steps);
        }
    }

    fn act(&mut self, cx: &mut Context, steps: &[Step]) {
        let shared = self.script.clone();
        let script = shared.read();
        let id = |key| script.ids.get(key).copied().unwrap_or_default();
        let mut spawned = HashMap::new();
        // Names a nut by its handle if this hook has spawned it, and otherwise by its id.
        macro_rules! with {
            ($nut:ident = $key:expr => $body:expr) => {
                match (spawned.get(&$key).copied(), id($key)) {
                    (Some($nut), _) => $body,
                    (None, $nut) => $body,
                }
            };
        }
        for step in steps.iter().cloned() {
            match step {
                Step::Own(write) => own(cx, write),
                Step::Other(key, write) => with!(nut = key => other(cx.edit(nut), write)),
                Step::Read(key) => {
                    let tag = |tag: Option<&Tag>| tag.map(|tag| tag.value);
                    let seen = cx
                        .nut(id(key))
                        .map(|nut| sight(nut.name(), tag(nut.get()), nut.parent().unwrap().name()));
                    self.state =
                        fold(fold(self.state, seen.unwrap_or(0)), tag(cx.get()).unwrap_or(0));
                }
                Step::Spawn { key, parent, sort, ready } => {
                    let new = with!(parent = parent => match sort {
                        Sort::Mover => cx.spawn_under(parent, Mob::<WorldNut>::new(key, &shared, ready)),
                        Sort::Folder => cx.spawn_under(parent, Mob::<PlainNut>::new(key, &shared, ready)),
                        Sort::Scenery => cx.spawn_under(parent, WorldNut),
                    });
                    let new =
                        new.then(move |me: &mut Self, _| me.state = fold(me.state, key as u64));
                    spawned.insert(key, new.id());
                }
                Step::Reparent(key, parent) => {
                    with!(nut = key => with!(parent = parent => _ = cx.edit(nut).reparent(parent)))
                }
                Step::Rename(key, name) => with!(nut = key => _ = cx.edit(nut).set_name(name)),
                Step::Send(key, number, steps) => {
                    with!(nut = key => cx.send(nut, Letter(number, steps)))
                }
                Step::Modify(key, number) => with!(nut = key => {
                    cx.modify(nut, move |mob: &mut Mob<WorldNut>| mob.state = fold(mob.state, number))
                }),
            }
        }
    }
}

fn own(cx: &mut Context, write: Write) {
    match write {
        Write::Position(position) => cx.set_position(position),
        Write::Offset(offset) => cx.translate(offset),
        Write::Rotation(rotation) => cx.set_rotation(rotation),
        Write::Scale(scale) => cx.set_scale(scale),
        Write::Insert(value) => cx.insert(Tag { value }),
        Write::Change(number) => {
            if let Some(tag) = cx.get_mut::<Tag>() {
                tag.value = fold(tag.value, number);
            }
        }
        Write::Remove => cx.remove::<Tag>(),
        Write::Destroy => cx.destroy(),
    }
}

fn other(edit: scurry::Edit<impl scurry::ToNut>, write: Write) {
    match write {
        Write::Position(position) => _ = edit.set_position(position),
        Write::Offset(offset) => _ = edit.translate(offset),
        Write::Rotation(rotation) => _ = edit.set_rotation(rotation),
        Write::Scale(scale) => _ = edit.set_scale(scale),
        Write::Insert(value) => _ = edit.insert(Tag { value }),
        Write::Change(number) => {
            _ = edit.modify_component(move |tag: &mut Tag| tag.value = fold(tag.value, number))
        }
        Write::Remove => _ = edit.remove::<Tag>(),
        Write::Destroy => edit.destroy(),
    }
}
