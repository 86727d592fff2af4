//! An engine that fails its test on any error that the test did not expect, and a nut whose hooks
//! are a closure. A failed assertion in a hook is such an error.

pub use scurry::prelude::*;
pub use scurry::serde_json::{Value, json};
pub use scurry::{Error, ErrorKind, Random, Response, Stage, Task};
pub use std::sync::Arc;

use parking_lot::Mutex;

pub const WORKERS: [usize; 3] = [1, 2, 5];

/// Enough nuts to fill several blocks of a pool, and to be worth sharing out.
pub const CROWD: usize = 2500;

/// Drops the world's scratch in every round of every sync point, and after each pass of hooks.
pub struct Forgetful;

impl scurry::Feature for Forgetful {
    const NAME: &str = "Forgetful";
    type Checkpoint = ();

    fn checkpoint(&self, _: &Snapshot) {}

    fn restore(_: &mut World, _: &()) {}

    fn new(_: &mut World) -> Self {
        Self
    }

    fn sync(world: &mut World, _: &scurry::TreeChanges) {
        world.drop_scratch();
    }

    fn hash(&self, _: &Snapshot, _: &mut scurry::StateHasher) {}
}

/// A list that hooks and the test share.
pub struct Log<T>(Arc<Mutex<Vec<T>>>);

impl<T> Log<T> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    pub fn push(&self, item: T) {
        self.0.lock().push(item);
    }

    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock())
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// Which hook is running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum On {
    Ready,
    Restored,
    Fixed,
    Update,
    Late,
    Touch,
    Part,
    Poke(u32),
    Observed(NutId, Changes),
    Destroyed,
}

pub struct Poke(pub u32);

type Act = Arc<dyn Fn(&mut Actor, &mut Context, On) + Send + Sync>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Actor {
    pub count: u32,
    pub friend: NutId,
    #[serde(skip)]
    pub calls: Vec<On>,
    #[serde(skip)]
    act: Option<Act>,
}

/// A nut that does this in every hook.
pub fn actor(act: impl Fn(&mut Actor, &mut Context, On) + Send + Sync + 'static) -> Actor {
    Actor { act: Some(Arc::new(act)), ..Actor::default() }
}

/// A nut that does this the first time that it gets one hook.
pub fn once(when: On, act: impl Fn(&mut Actor, &mut Context) + Send + Sync + 'static) -> Actor {
    actor(move |me, cx, on| {
        if on == when && me.times(when) == 1 {
            act(me, cx);
        }
    })
}

impl Actor {
    pub fn times(&self, on: On) -> usize {
        self.calls.iter().filter(|call| **call == on).count()
    }

    pub fn pokes(&self) -> Vec<u32> {
        self.calls
            .iter()
            .filter_map(|on| if let On::Poke(n) = on { Some(*n) } else { None })
            .collect()
    }

    fn on(&mut self, cx: &mut Context, on: On) {
        self.calls.push(on);
        if let Some(act) = self.act.clone() {
            act(self, cx, on);
        }
    }
}

macro_rules! hooks {
    ($($hook:ident($($argument:ident: $type:ty),*) => $on:expr;)*) => {$(
        fn $hook(&mut self, cx: &mut Context, $($argument: $type),*) {
            self.on(cx, $on);
        }
    )*};
}

impl Nut for Actor {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Poke>();
    }

    fn clone_for_checkpoint(&self) -> Option<Self> {
        Some(self.clone())
    }

    hooks! {
        ready() => On::Ready;
        restored() => On::Restored;
        fixed_update() => On::Fixed;
        update() => On::Update;
        late_update() => On::Late;
        collision_start(_hit: &Collision) => On::Touch;
        collision_end(_hit: &Collision) => On::Part;
        observed(nut: NutId, changes: Changes) => On::Observed(nut, changes);
        destroyed() => On::Destroyed;
    }
}

impl Receive<Poke> for Actor {
    fn receive(&mut self, cx: &mut Context, Poke(number): &Poke) {
        self.on(cx, On::Poke(*number));
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Health {
    pub points: i32,
    pub armoured: bool,
}

pub fn health(points: i32) -> Health {
    Health { points, armoured: false }
}

impl Default for Health {
    fn default() -> Self {
        health(100)
    }
}

impl Component for Health {
    fn describe(ty: &mut Describe<Self>) {
        ty.range("points", 0.0..=1000.0);
    }
}

pub struct Game {
    pub engine: Engine,
    errors: Log<Error>,
}

pub fn app() -> App {
    App::new().register::<Actor>("Actor").component::<Health>("Health")
}

/// Runs a test at each worker count.
pub fn each(test: impl Fn(&mut Game)) {
    each_with(app, test);
}

pub fn each_with(app: impl Fn() -> App, test: impl Fn(&mut Game)) {
    for workers in WORKERS {
        test(&mut Game::new(app().workers(workers)));
    }
}

impl Game {
    pub fn new(app: App) -> Self {
        let errors = Log::new();
        let log = errors.clone();
        let app = app.on_error(move |error| {
            log.push(error.clone());
            Response::GoOn
        });
        Self { engine: app.build().unwrap(), errors }
    }

    pub fn world(&self) -> &World {
        self.engine.world()
    }

    pub fn edit<R: Send>(&mut self, change: impl FnOnce(&mut World) -> R + Send) -> R {
        self.engine.edit(change)
    }

    pub fn add(&mut self, name: &str, nut: impl scurry::NutType) -> NutId {
        self.add_under(NutId::ROOT, name, nut)
    }

    pub fn add_under(&mut self, parent: NutId, name: &str, nut: impl scurry::NutType) -> NutId {
        self.edit(|world| world.spawn_under(parent, nut).set_name(name).id())
    }

    /// Adds [`CROWD`] copies of an actor, each with its number as its `count`.
    pub fn crowd(&mut self, actor: Actor) -> Vec<NutId> {
        let numbered = |count| Actor { count, ..actor.clone() };
        self.edit(|world| (0..CROWD as u32).map(|n| world.spawn(numbered(n)).id()).collect())
    }

    /// Attaches the text of a .nut file under the root.
    pub fn load(&mut self, text: &str) -> NutId {
        let subtree = self.world().instantiate_text(text).unwrap();
        self.edit(|world| world.attach(NutId::ROOT, subtree).id())
    }

    /// Plays a frame in which a new nut, `/Runner`, does this in its `update`.
    pub fn run(&mut self, act: impl Fn(&mut Actor, &mut Context) + Send + Sync + 'static) -> NutId {
        let runner = self.add("Runner", once(On::Update, act));
        self.step();
        assert_eq!(self.actor(runner).times(On::Update), 1);
        runner
    }

    pub fn step(&mut self) {
        self.engine.step().unwrap();
        self.world().validate().unwrap();
    }

    pub fn steps(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.step());
    }

    #[track_caller]
    pub fn nut(&self, id: NutId) -> NutRef<'_> {
        self.world().nut(id).unwrap()
    }

    #[track_caller]
    pub fn at(&self, path: &str) -> NutRef<'_> {
        self.world().find(path).unwrap()
    }

    #[track_caller]
    pub fn actor(&self, id: NutId) -> &Actor {
        self.world().fields(id).unwrap()
    }

    pub fn is_gone(&self, id: NutId) -> bool {
        self.world().nut(id).is_none() && !self.world().is_attaching(id)
    }

    pub fn dropped(&mut self) -> u64 {
        self.engine.report().dropped_changes
    }

    /// The rows in use in all pools, apart from the root's.
    pub fn rows(&self) -> usize {
        self.world().pools().map(|pool| pool.used).sum::<usize>() - 1
    }

    pub fn errors(&self) -> Vec<Error> {
        self.errors.take()
    }

    /// The one error since the last look, which must be of this kind.
    #[track_caller]
    pub fn error(&self, kind: ErrorKind) -> Error {
        let mut errors = self.errors();
        assert!(errors.len() == 1 && errors[0].kind() == kind, "wanted {kind:?}, got {errors:?}");
        errors.remove(0)
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        let errors = self.errors();
        if std::thread::panicking() {
            eprintln!("errors: {errors:?}");
        } else {
            assert_eq!(errors, []);
        }
    }
}

#[track_caller]
pub fn assert_says(error: &Error, words: &[&str]) {
    for word in words {
        assert!(error.to_string().contains(word), "{word} is not in: {error}");
    }
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: Vec3) {
    assert!(found.abs_diff_eq(wanted, 1e-4), "{found} is not {wanted}");
}

#[track_caller]
pub fn assert_same_turn(found: Quat, wanted: Quat) {
    let same = found.abs_diff_eq(wanted, 1e-5) || found.abs_diff_eq(-wanted, 1e-5);
    assert!(same, "{found} is not {wanted}");
}

pub fn child_names(nut: NutRef<'_>) -> Vec<&str> {
    nut.children().map(NutRef::name).collect()
}
