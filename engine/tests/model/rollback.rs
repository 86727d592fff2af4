//! Checkpoints: what they hold, what they cannot, and what is said when a frame does not repeat.

use crate::harness::*;
use scurry::{InputEvent, Stored};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use tempfile::TempDir;

const DT: Duration = Duration::from_millis(20);

/// Keeps part of its state where serde does not look.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Miser<const IS_CLONED: bool> {
    shown: u32,
    #[serde(skip)]
    hoard: u32,
}

impl<const IS_CLONED: bool> Nut for Miser<IS_CLONED> {
    type Base = PlainNut;

    fn clone_for_checkpoint(&self) -> Option<Self> {
        IS_CLONED.then(|| self.clone())
    }

    fn update(&mut self, _: &mut Context) {
        self.hoard += 1;
        self.shown = self.hoard / 3;
    }
}

fn misers() -> App {
    app().register::<Miser<true>>("Cloned").register::<Miser<false>>("Miser")
}

#[test]
fn skipped_fields_come_back_if_the_type_is_cloned_and_are_a_warning_if_not() {
    let mut game = Game::new(misers());
    let (cloned, plain) =
        (game.add("A", Miser::<true>::default()), game.add("B", Miser::<false>::default()));
    game.steps(5);
    let checkpoint = game.engine.checkpoint().unwrap();
    game.steps(5);
    game.engine.restore(&checkpoint);
    assert!(matches!(game.world().fields(cloned), Some(Miser::<true> { shown: 1, hoard: 5 })));
    assert!(matches!(game.world().fields(plain), Some(Miser::<false> { shown: 1, hoard: 0 })));
    assert_says(&game.error(ErrorKind::NotRolledBack), &["Miser<false>", "clone_for_checkpoint"]);
}

#[test]
fn verify_rollback_names_the_frame_the_nut_and_the_field() {
    let mut game = Game::new(misers().args(["--verify-rollback", "2"]));
    game.add("Scrooge", Miser::<false>::default());
    let error = (0..9).find_map(|_| game.engine.step().err()).unwrap();
    assert_eq!((error.code(), error.nut()), (35, Some("/Scrooge")));
    assert_says(&error, &["frame 2 differs", "\"shown\" was 1, and is 0"]);
    assert_eq!(game.errors().len(), 2);
}

#[test]
fn verify_rollback_names_state_that_belongs_to_no_nut() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let drift = |world: &mut World| world.set_time_scale(1.0 + CALLS.fetch_add(1, Relaxed) as f32);
    let task = Task::exclusive("drift", Stage::Last, drift);
    let mut game = Game::new(app().task(task).args(["--verify-rollback", "1"]));
    assert_says(&game.engine.step().unwrap_err(), &["frame 0 differs", "the clock"]);
    game.error(ErrorKind::RollbackDiverged);
}

#[test]
fn a_frame_that_is_played_again_takes_other_input_and_writes_no_file() {
    let folder = TempDir::new().unwrap();
    let mut game = Game::new(app().saves(folder.path()));
    let counter = actor(|me, cx, on| {
        if on == On::Update && cx.input().is_down(Key::Space) {
            me.count += 1;
            cx.save_game("auto");
        }
    });
    let counter = game.add("Counter", counter);
    game.engine.input(InputEvent::Press(Key::Space));
    game.step();
    game.world().finish_saves().unwrap();
    std::fs::remove_file(folder.path().join("auto.nut")).unwrap();
    let checkpoint = game.engine.checkpoint().unwrap();
    game.engine.input(InputEvent::Release(Key::Space));
    game.steps(3);

    game.engine.restore(&checkpoint);
    (0..3).for_each(|_| game.engine.resimulate(DT).unwrap());
    assert_eq!(game.actor(counter).count, 4, "the key is held, as it was at the checkpoint");
    game.world().finish_saves().unwrap();
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_game_rewinds_itself_by_name_and_keeps_its_input_and_its_profile() {
    let folder = TempDir::new().unwrap();
    each_with(
        || app().saves(folder.path()),
        |game| {
            let hero = game.add("Hero", actor(|me, _, on| me.count += u32::from(on == On::Update)));
            game.run(|_, cx| cx.checkpoint("door"));
            let (hash, calls) = (game.world().hash(), game.actor(hero).calls.clone());
            assert!(game.world().has_checkpoint("door"));
            game.engine.input(InputEvent::Press(Key::R));
            game.edit(|world| world.edit(hero).destroy());
            game.run(|_, cx| cx.set_profile("deaths", &1));
            for _ in 0..2 {
                game.add("Rewinder", once(On::Update, |_, cx| cx.restore("door")));
                game.step();
                assert_eq!((game.world().hash(), &game.actor(hero).calls), (hash, &calls));
            }
            assert!(
                game.world().input().is_down(Key::R) && game.world().profile("deaths") == Some(1)
            );
            game.run(|_, cx| {
                cx.forget_checkpoint("door");
                cx.restore("door");
            });
            assert_says(&game.error(ErrorKind::NoSuchCheckpoint), &["door"]);
        },
    );
}

#[test]
fn a_rollback_undoes_a_switch_and_a_restart_of_states() {
    let ticker =
        |world: &mut World| _ = world.spawn(actor(|me, _, _| me.count += 1)).set_name("Ticker");
    let mut game = Game::new(app().setup(ticker).state("shop", ticker));
    let script = |game: &mut Game| {
        let changes: [fn(&mut World); 4] = [
            |world| world.switch_state("shop"),
            |world| world.restart_state("play"),
            |world| world.switch_state("shop"),
            |world| world.restart_state("shop"),
        ];
        changes.map(|change| {
            game.edit(change);
            game.steps(2);
            (game.world().state().to_owned(), game.world().hash())
        })
    };
    game.steps(3);
    let (checkpoint, hash) = (game.engine.checkpoint().unwrap(), game.world().hash());
    let first = script(&mut game);
    game.engine.restore(&checkpoint);
    assert_eq!((game.world().state(), game.world().hash()), ("play", hash));
    assert_eq!(script(&mut game), first);
}

#[test]
fn a_rollback_undoes_an_edit_of_a_shared_resource() {
    let mut game = Game::new(app());
    let shape = Handle::new(Shape::Sphere { radius: 1.0 });
    game.add("Ball", PhysicsNut::fixed(shape.clone()));
    let reach = |game: &Game| {
        game.world().cast_ray(Vec3::X * 9.0, -Vec3::X, 20.0, Default::default()).unwrap().distance
    };
    let small = game.engine.checkpoint().unwrap();
    game.edit(|world| world.set_shared(&shape, Shape::Sphere { radius: 3.0 }));
    let large = game.engine.checkpoint().unwrap();
    for (checkpoint, radius) in [(&small, 1.0), (&large, 3.0), (&small, 1.0)] {
        game.engine.restore(checkpoint);
        game.step();
        assert_eq!((&*shape.get(), reach(&game)), (&Shape::Sphere { radius }, 9.0 - radius));
    }
}

struct Diary<const IS_SAVED: bool>(Vec<u32>);

impl<const IS_SAVED: bool> Extension for Diary<IS_SAVED> {
    type Settings = ();
    const SCOPE: Scope = Scope::Game;

    fn new(_: &(), world: &mut World) -> Self {
        world.spawn(PlainNut);
        Self(Vec::new())
    }

    fn save(&self) -> Result<Stored, Error> {
        if IS_SAVED { Stored::text(&self.0) } else { Ok(Stored::Nothing) }
    }

    fn load(&mut self, stored: &Stored, _: &mut World) -> Result<(), Error> {
        stored.read().map(|entries: Vec<u32>| self.0.extend(entries))
    }
}

#[test]
fn an_extension_is_made_anew_with_no_trace_and_one_that_saves_nothing_is_a_warning() {
    let mut game =
        Game::new(app().extension::<Diary<true>>("Diary").extension::<Diary<false>>("Secrets"));
    game.edit(|world| world.extension_mut::<Diary<true>>().unwrap().0.push(1));
    let (checkpoint, hash) = (game.engine.checkpoint().unwrap(), game.world().hash());
    game.edit(|world| world.extension_mut::<Diary<true>>().unwrap().0.push(2));
    game.engine.restore(&checkpoint);
    assert_eq!(game.world().extension::<Diary<true>>().unwrap().0, [1]);
    assert_eq!((game.world().nut_count(), game.world().hash()), (2, hash));
    assert_says(&game.error(ErrorKind::NotRolledBack), &["Secrets"]);
}

#[test]
fn a_few_moves_among_many_nuts_come_back_from_any_checkpoint() {
    let mut game = Game::new(app());
    let nuts = game.edit(|world| {
        let parent = world.spawn(WorldNut).id();
        Vec::from_iter((0..CROWD).map(|_| world.spawn_under(parent, WorldNut).id()).chain([parent]))
    });
    let (mut random, mut moments) = (Random::new(1), Vec::new());
    let places =
        |game: &Game| Vec::from_iter(nuts.iter().map(|&nut| game.nut(nut).global_matrix()));
    for round in 0..60 {
        for _ in 0..[1, 30, 900][round % 3] {
            let (nut, way) = (nuts[random.below(nuts.len())], random.direction());
            let scale = if random.chance(0.5) { Vec3::ONE } else { way.abs() + 1.0 };
            game.edit(|world| _ = world.edit(nut).translate(way).set_scale(scale));
        }
        moments.push((game.engine.checkpoint().unwrap(), places(&game)));
        if random.chance(0.6) {
            let (checkpoint, wanted) =
                &moments[moments.len() - 1 - random.below(moments.len().min(5))];
            game.engine.restore(checkpoint);
            assert!(places(&game) == *wanted, "round {round}");
        }
    }
}
