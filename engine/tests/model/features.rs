//! A plugin's feature: a small navigation grid that follows obstacles, on the public API alone.

use crate::harness::*;
use scurry::{
    ChangeTracker, ChangedResources, Feature, HookPass, JobHandle, StateHasher, TreeChanges,
};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Obstacle {
    width: i32,
}

impl Component for Obstacle {}

/// The cells along X that obstacles block, baked in the background.
#[derive(Clone)]
struct Navigation {
    tracker: ChangeTracker<Obstacle>,
    spans: BTreeMap<NutId, (i32, i32)>,
    baking: Option<JobHandle<BTreeSet<i32>>>,
    blocked: BTreeSet<i32>,
}

impl Feature for Navigation {
    const NAME: &str = "Navigation";
    type Checkpoint = Self;

    fn checkpoint(&self, _: &Snapshot) -> Self {
        self.clone()
    }

    fn restore(world: &mut World, checkpoint: &Self) {
        *world.feature_mut().unwrap() = checkpoint.clone();
    }

    fn new(world: &mut World) -> Self {
        let tracker = world.track_changes().unwrap();
        Self { tracker, spans: BTreeMap::new(), baking: None, blocked: BTreeSet::new() }
    }

    fn frame_started(world: &mut World) {
        let this = world.feature_mut::<Self>().unwrap();
        if let Some(blocked) = this.baking.as_mut().and_then(JobHandle::take) {
            (this.blocked, this.baking) = (blocked.unwrap(), None);
        }
    }

    fn sync(world: &mut World, changes: &TreeChanges) {
        let mut nuts = changes.moved.clone();
        world.take_changes(world.feature::<Self>().unwrap().tracker, &mut nuts);
        if nuts.is_empty() {
            return;
        }
        let mut spans = world.feature::<Self>().unwrap().spans.clone();
        for id in nuts {
            world.follow_moves(id);
            spans.remove(&id);
            spans.extend(span(world, id).map(|span| (id, span)));
        }
        world.feature_mut::<Self>().unwrap().spans = spans.clone();
        let bake = move |_: &_| Ok(spans.values().flat_map(|&(x, width)| x..x + width).collect());
        world.feature_mut::<Self>().unwrap().baking =
            Some(world.spawn_job("bake", Priority::Low, bake));
    }

    fn hash(&self, _: &Snapshot, hasher: &mut StateHasher) {
        hasher.add(&(&self.spans, &self.blocked));
    }

    fn validate(&self, world: &Snapshot) -> Result<(), String> {
        let due = world
            .all_with::<Obstacle>()
            .filter_map(|(it, _)| Some((it.id(), span(world, it.id())?)));
        (BTreeMap::from_iter(due) == self.spans).then_some(()).ok_or("a span is stale".into())
    }
}

fn span(world: &Snapshot, id: NutId) -> Option<(i32, i32)> {
    let nut = world.nut(id)?;
    Some((nut.global_position().x as i32, nut.get::<Obstacle>()?.width))
}

fn navigation() -> App {
    app()
        .component::<Obstacle>("Obstacle")
        .feature::<Navigation>()
        .option("Headless Load Frames", 3)
}

fn blocked(game: &Game) -> Vec<i32> {
    game.world().feature::<Navigation>().unwrap().blocked.iter().copied().collect()
}

#[test]
fn a_feature_follows_its_component_and_gets_a_jobs_result_in_a_fixed_frame() {
    each_with(navigation, |game| {
        let cart = game.add("Cart", WorldNut);
        let wall =
            game.edit(|world| world.spawn_under(cart, WorldNut).insert(Obstacle { width: 2 }).id());
        game.steps(3);
        assert_eq!(blocked(game), [0; 0]);
        game.step();
        assert_eq!(blocked(game), [0, 1]);

        type Change = fn(&mut Context, NutId, NutId);
        let changes: [(Change, &[i32]); 3] = [
            (|cx, cart, _| _ = cx.edit(cart).set_position(Vec3::X * 5.0), &[5, 6]),
            (
                |cx, _, wall| _ = cx.edit(wall).modify_component(|it: &mut Obstacle| it.width = 1),
                &[5],
            ),
            (|cx, cart, _| cx.edit(cart).destroy(), &[]),
        ];
        for (change, wanted) in changes {
            game.run(move |_, cx| change(cx, cart, wall));
            game.steps(4);
            assert_eq!(blocked(game), wanted);
        }
    });
}

#[test]
fn a_features_state_is_hashed_and_validated_and_each_world_has_its_own() {
    let mut game = Game::new(navigation().state("other", |_| {}));
    let before = game.world().hash();
    let after = game.edit(|world| {
        world.feature_mut::<Navigation>().unwrap().spans.insert(NutId::ROOT, (0, 1));
        world.hash()
    });
    assert_ne!(before, after);
    assert_says(&game.world().validate().unwrap_err(), &["Navigation", "a span is stale"]);
    game.edit(|world| world.switch_state("other"));
    game.world().validate().unwrap();
}

/// Notes what it is told, and spawns a nut of its own when it hears of one named `Seed`.
#[derive(Clone, Default)]
struct Witness(Vec<String>);

impl Witness {
    fn note(world: &mut World, what: &str, count: usize) {
        if count > 0 {
            world.feature_mut::<Self>().unwrap().0.push(format!("{what} {count}"));
        }
    }
}

impl Feature for Witness {
    const NAME: &str = "Witness";
    type Checkpoint = Self;

    fn checkpoint(&self, _: &Snapshot) -> Self {
        self.clone()
    }

    fn restore(world: &mut World, checkpoint: &Self) {
        *world.feature_mut().unwrap() = checkpoint.clone();
    }

    fn new(_: &mut World) -> Self {
        Self::default()
    }

    fn sync(world: &mut World, changes: &TreeChanges) {
        Self::note(world, "woke", changes.woke.len());
        Self::note(world, "killed", changes.killed.len());
        match changes.woke.first().and_then(|&id| world.nut(id)).map(NutRef::name) {
            Some("Seed") => _ = world.spawn(Actor::default()).set_name("Sprout"),
            Some("Bomb") => panic!("boom"),
            _ => {}
        }
    }

    fn after_hooks(world: &mut World, pass: HookPass<'_>) {
        match pass {
            HookPass::Ready(nuts) => Self::note(world, "ready", nuts.len()),
            HookPass::Destroyed(nuts) => Self::note(world, "destroyed", nuts.len()),
            HookPass::Stage(Stage::LateUpdate) => {
                let doomed = world.find("Doomed").map(NutRef::id);
                doomed.into_iter().for_each(|nut| world.edit(nut).destroy());
            }
            HookPass::Messages(all) => Self::note(world, "pokes", all.of::<Poke>().count()),
            _ => {}
        }
    }

    fn nuts_freed(world: &mut World, nuts: &[NutId]) {
        Self::note(world, "freed", nuts.len());
    }

    fn resources_changed(world: &mut World, resources: &ChangedResources) {
        let cube = world.load::<Mesh>("builtin:cube").unwrap();
        Self::note(world, "resources", 1 + usize::from(resources.contains(&cube)));
    }

    fn hash(&self, _: &Snapshot, _: &mut StateHasher) {}
}

#[test]
fn a_feature_hears_of_whole_batches_in_order() {
    each_with(
        || app().feature::<Witness>(),
        |game| {
            let nuts = game.crowd(Actor::default());
            game.edit(|world| nuts.iter().for_each(|&nut| _ = world.edit(nut).send(Poke(1))));
            game.edit(|world| nuts.iter().for_each(|&nut| world.edit(nut).destroy()));
            game.step();
            game.edit(|world| {
                world.set_shared(&Handle::new(Material::default()), Material::default())
            });
            let wanted = ["woke", "ready", "pokes", "killed", "destroyed", "freed"]
                .map(|it| format!("{it} {CROWD}"));
            let heard = &game.world().feature::<Witness>().unwrap().0;
            assert_eq!((&heard[..6], &*heard[6]), (&wanted[..], "resources 1"));
        },
    );
}

#[test]
fn what_a_feature_spawns_is_heard_of_and_gets_ready_and_its_panic_is_an_error() {
    let mut game = Game::new(app().feature::<Witness>());
    game.add("Seed", WorldNut);
    assert_eq!(game.world().feature::<Witness>().unwrap().0, ["woke 1", "woke 1", "ready 1"]);
    assert_eq!(game.actor(game.at("Sprout").id()).times(On::Ready), 1);
    game.add("Bomb", WorldNut);
    assert_says(&game.error(ErrorKind::FeaturePanicked), &["Witness", "boom"]);
    game.step();
}

#[test]
fn dropping_the_scratch_at_every_sync_point_changes_no_hash() {
    let play = |app: App| {
        let mut game = Game::new(app.workers(2).option("Attach Budget", 16));
        let ball = json!({"type": "PhysicsNut", "name": "Ball", "collisionShape": {"type": "sphere"},
            "children": [{"type": "Actor", "name": "Rider", "position": [0, 1, 0]}]});
        let level =
            json!({"type": "WorldNut", "name": "Level", "children": vec![ball; 30]}).to_string();
        game.add(
            "Loader",
            once(On::Update, move |_, cx| {
                cx.attach(NutId::ROOT, cx.world().instantiate_text(&level).unwrap());
            }),
        );
        game.add(
            "Reaper",
            actor(|_, cx, on| {
                let near =
                    cx.near::<Actor>(Vec3::ZERO, 9.0).next().filter(|_| matches!(on, On::Update));
                near.into_iter().for_each(|nut| cx.send(nut, Poke(1)));
                cx.find("/Level/Ball#9").into_iter().for_each(|nut| cx.edit(nut).destroy());
            }),
        );
        let hashes = Vec::from_iter((0..40).map(|_| (game.step(), game.world().hash()).1));
        assert_eq!(game.at("Level").children().count(), 8);
        hashes
    };
    assert_eq!(play(app()), play(app().feature::<Forgetful>()));
}

#[test]
fn a_nut_that_a_feature_destroys_after_the_last_sync_point_still_gets_its_last_hook() {
    let (mut game, ended) = (Game::new(app().feature::<Witness>()), Log::new());
    let log = ended.clone();
    let doomed = game.add("Doomed", once(On::Destroyed, move |_, cx| log.push(cx.id())));
    game.step();
    assert_eq!(game.world().feature::<Witness>().unwrap().0.last().unwrap(), "killed 1");
    game.add("Heir", Actor::default());
    assert_eq!(ended.take(), [doomed]);
}
