//! A world in which every kind of state is in use at once, and the two promises about it: a loaded
//! game, and a restored one, go on as the one that never stopped.

use crate::harness::*;
use scurry::{Feature, StateHasher, Stored};
use std::collections::BTreeMap;
use std::time::Duration;
use tempfile::TempDir;

const FRAMES: usize = 150;

#[derive(Clone, Serialize, Deserialize)]
struct Rumour(u32);

/// Does something else in each frame, and mixes all that it notices into its `memory`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Imp {
    memory: u64,
    friend: NutId,
    met: BTreeMap<NutId, u32>,
    pocketed: Option<NutId>,
    level: Option<Promise>,
    paint: Option<Handle<Material>>,
}

impl Imp {
    fn notice(&mut self, what: impl Into<u64>) {
        self.memory = Random::new(self.memory ^ what.into()).bits();
    }

    fn act(&mut self, cx: &mut Context) {
        let imps = Vec::from_iter(cx.world().all::<Self>());
        let crates = Vec::from_iter(cx.world().all_with::<PhysicsNut>().map(|it| it.0));
        let other = imps[cx.random().below(imps.len())];
        let body = crates[cx.random().below(crates.len())];
        let is_loose = body.name() == "Crate";
        let spot = cx.random().direction() * 2.0 + Vec3::Y * 3.0;
        match self.memory % 61 {
            0 | 1 if imps.len() < 40 => _ = cx.spawn_under(other, Self::default()).set_name("Imp"),
            2 if imps.len() > 10 && cx.me().children().next().is_none() => cx.destroy(),
            3 if crates.len() < 40 => {
                let scene = cx.load("crate.nut").unwrap();
                cx.spawn_scene(NutId::ROOT, &scene).set_position(spot);
            }
            4 if is_loose && crates.len() > 10 => cx.edit(body).destroy(),
            5..=7 if is_loose => _ = cx.edit(body).add_force(spot * 20.0).add_torque(spot),
            8 => cx.observe(other, Changes::all()),
            9 => cx.observe(body, Changes::TRANSFORM | Changes::DESTROYED),
            10 => cx.send(other, Rumour(40)),
            11 => cx.insert(health(self.memory as i32)),
            12 => cx.remove::<Health>(),
            13 => self.friend = other.id(),
            14 => cx.translate(spot),
            15 => _ = cx.edit(cx.id()).reparent(NutId::ROOT).set_scale(spot.abs().max(Vec3::ONE)),
            16 if is_loose && self.pocketed.is_none() && crates.len() > 10 => {
                self.pocketed = Some(cx.edit(body).detach().id().id());
            }
            17 | 18 => _ = cx.edit(self.pocketed.take().unwrap_or_default()).reparent(NutId::ROOT),
            19 if self.level.is_none() && cx.random().chance(0.2) => {
                self.level = Some(cx.instantiate_multithread("level.nut", Priority::Normal));
            }
            20 => cx.modify_extension(|purse: &mut Purse| purse.0 += 1),
            21 => cx.defer(|world| world.feature_mut::<Tally>().unwrap().0 += 1),
            22 => self.paint = Some(Material::colored(spot).into()),
            23 if let Some(paint) = &self.paint => cx.set_shared(paint, Material::colored(-spot)),
            24 if let Some(lift) = cx.find("/Scene/Lift") => {
                _ = cx.edit(lift).translate(spot / 50.0)
            }
            25 => cx.set_time_scale(0.5 + spot.x.abs()),
            _ => {}
        }
    }
}

impl Nut for Imp {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Rumour>();
    }

    fn ready(&mut self, cx: &mut Context) {
        self.notice(cx.random().bits());
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        self.notice(cx.near::<PhysicsNut>(cx.global_position(), 3.0).count() as u64);
    }

    fn update(&mut self, cx: &mut Context) {
        self.notice(cx.random().bits());
        self.notice(cx.nut(self.friend).map_or(7, |it| it.global_position().x.to_bits()));
        self.notice(cx.extension::<Purse>().unwrap().0);
        self.act(cx);
        if let Some(level) = self.level.as_mut().and_then(Promise::take) {
            self.level = None;
            match cx.find("/Level") {
                Some(old) => cx.replace(old, level.unwrap()),
                None => cx.attach(NutId::ROOT, level.unwrap()),
            };
        }
    }

    fn observed(&mut self, _: &mut Context, nut: NutId, changes: Changes) {
        self.notice(u64::from(nut) ^ u64::from(changes.bits()));
    }

    fn destroyed(&mut self, cx: &mut Context) {
        cx.send(self.friend, Rumour(self.memory as u32 % 4));
    }
}

impl Receive<Rumour> for Imp {
    fn receive(&mut self, cx: &mut Context, &Rumour(hops): &Rumour) {
        self.notice(hops);
        *self.met.entry(self.friend).or_default() += 1;
        if hops > 0 {
            cx.send(cx.id(), Rumour(hops - 1));
        }
    }
}

/// Counts what is in it or on it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Plate {
    bodies: i32,
    starts: u32,
}

impl Nut for Plate {
    type Base = PhysicsNut;

    fn collision_start(&mut self, _: &mut Context, _: &Collision) {
        (self.bodies, self.starts) = (self.bodies + 1, self.starts + 1);
    }

    fn collision_end(&mut self, _: &mut Context, _: &Collision) {
        self.bodies -= 1;
    }
}

struct Purse(u64);

impl Extension for Purse {
    type Settings = ();
    const SCOPE: Scope = Scope::Game;

    fn new(_: &(), _: &mut World) -> Self {
        Self(0)
    }

    fn save(&self) -> Result<Stored, Error> {
        Stored::text(&self.0)
    }

    fn load(&mut self, stored: &Stored, _: &mut World) -> Result<(), Error> {
        stored.read().map(|gold| self.0 = gold)
    }
}

struct Tally(u32);

impl Feature for Tally {
    const NAME: &str = "Tally";
    type Checkpoint = u32;

    fn new(_: &mut World) -> Self {
        Self(0)
    }

    fn checkpoint(&self, _: &Snapshot) -> u32 {
        self.0
    }

    fn restore(world: &mut World, &count: &u32) {
        world.feature_mut::<Self>().unwrap().0 = count;
    }

    fn save(count: &u32) -> Result<Stored, Error> {
        Stored::text(count)
    }

    fn load(world: &mut World, stored: &Stored) -> Result<(), Error> {
        stored.read().map(|count| Self::restore(world, &count))
    }

    fn hash(&self, _: &Snapshot, hasher: &mut StateHasher) {
        hasher.add(&self.0);
    }
}

fn project() -> TempDir {
    let body = |kind, name, size: [f32; 3], position: [f32; 3], more: Value| {
        let shape = json!({"type": "box", "boxHalfDimensions": size});
        let mut nut =
            json!({"type": kind, "name": name, "collisionShape": shape, "position": position});
        nut.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        nut
    };
    let imp = json!({"type": "Imp", "name": "Imp", "friend": "../Imp#2"});
    let mut main = vec![
        body("Plate", "Floor", [30.0, 1.0, 30.0], [0.0, -1.0, 0.0], json!({"static": true})),
        body("Plate", "Zone", [1.5; 3], [0.0; 3], json!({"static": true, "trigger": true})),
        body("PhysicsNut", "Lift", [1.0, 0.1, 1.0], [2.0, 0.2, 0.0], json!({"kinematic": true})),
        json!({"type": "CharacterNut", "name": "Walker", "position": [-3, 1, 0], "velocity": [0.5, 0, 0]}),
        body("AirlockNut", "Airlock", [0.5; 3], [-2.0, 1.0, 0.0], json!({"scene": "level.nut"})),
    ];
    main.extend(
        (0..12)
            .map(|at| json!({"prefab": "crate.nut", "position": [0.1 * f64::from(at), at + 1, 0]})),
    );
    main.extend(vec![imp; 12]);
    let mut level = vec![
        json!({"type": "Nut", "name": "Room", "children": [{"type": "WorldNut", "name": "Prop"}]});
        20
    ];
    level.extend(
        (0..9).map(|at| {
            body("Plate", "Wall", [0.2; 3], [at as f32, 0.0, 2.0], json!({"static": true}))
        }),
    );
    level.extend(vec![json!({"type": "Actor", "name": "Guard", "friend": "/Scene/Floor"}); 9]);
    let lid = json!({"children": [{"type": "MeshNut", "name": "Lid", "mesh": "builtin:cube", "position": [0, 0.5, 0]}]});
    let folder = crate::files::project(
        json!({"type": "Nut", "name": "Scene", "children": main}).to_string(),
    );
    let level = json!({"type": "Actor", "name": "Level", "friend": "Wall#3", "children": level});
    for (file, nut) in
        [("level.nut", level), ("crate.nut", body("Plate", "Crate", [0.4; 3], [0.0; 3], lid))]
    {
        std::fs::write(folder.path().join(file), nut.to_string()).unwrap();
    }
    folder
}

/// Budgets so small that something is always half done.
fn busy(folder: &TempDir, seed: u64) -> App {
    let budgets =
        [("Attach Budget", 9), ("Ready Budget", 3), ("Free Budget", 4), ("Max Sync Rounds", 3)];
    (budgets.into_iter().fold(app(), |app, (key, value)| app.option(key, value)))
        .option("Headless Load Frames", 6)
        .option("Seed", seed)
        .register::<Imp>("Imp")
        .register::<Plate>("Plate")
        .message::<Rumour>("rumour")
        .extension::<Purse>("Purse")
        .feature::<Tally>()
        .project(folder.path())
}

/// Frames of uneven length, so that some hold no fixed step and some several.
fn length(frame: usize) -> Duration {
    Duration::from_millis(5 + Random::new(frame as u64).below(30) as u64)
}

fn play(game: &mut Game, frame: usize) -> u64 {
    game.engine.step_by(length(frame)).unwrap();
    game.world().validate().unwrap();
    let errors = game.errors();
    assert!(errors.iter().all(|it| it.kind() == ErrorKind::TooManyRounds), "{errors:?}");
    game.world().hash()
}

#[test]
fn a_game_that_is_saved_in_any_frame_goes_on_as_the_one_that_never_stopped() {
    for seed in crate::serial::seeds(0..3) {
        let (folder, mut random) = (project(), Random::new(seed));
        let mut game = Game::new(busy(&folder, seed).workers(2));
        let (mut states, mut saves) = (Vec::new(), Vec::new());
        for frame in 0..FRAMES {
            states.push((play(&mut game, frame), game.world().fingerprint()));
            if random.chance(0.12) {
                game.world().save_game(&frame.to_string()).unwrap();
                saves.push((frame, game.world().dump(NutId::ROOT).unwrap()));
            }
        }
        game.world().finish_saves().unwrap();
        assert!(game.world().find("Level").is_some() && saves.len() > 8);
        let mut other = Game::new(busy(&folder, 99).workers(1 + seed as usize % 3));
        for (saved, tree) in saves {
            // In turn into the game that has played on, and into one that is somewhere else.
            std::mem::swap(&mut game, &mut other);
            game.edit(|world| world.load_game(&saved.to_string())).unwrap();
            game.world().validate().unwrap();
            assert_eq!(game.world().dump(NutId::ROOT).unwrap(), tree, "seed {seed}, frame {saved}");
            for (frame, (hash, fingerprint)) in states.iter().enumerate().skip(saved).take(40) {
                let now = if frame == saved { game.world().hash() } else { play(&mut game, frame) };
                let place = || game.world().locate_difference(fingerprint);
                assert_eq!(now, *hash, "seed {seed}, frames {saved} to {frame}: {:?}", place());
            }
        }
    }
}

#[test]
fn a_game_goes_back_or_forward_to_any_checkpoint_and_plays_the_same_frames_again() {
    for (seed, workers) in crate::serial::seeds(0..3).zip(WORKERS.into_iter().cycle()) {
        let (folder, mut random) = (project(), Random::new(seed));
        let mut plain = Game::new(busy(&folder, seed));
        let hashes = Vec::from_iter((0..FRAMES).map(|frame| play(&mut plain, frame)));

        let mut game = Game::new(busy(&folder, seed).workers(workers));
        let mut checkpoints = Vec::new();
        for (frame, &hash) in hashes.iter().enumerate() {
            assert_eq!(play(&mut game, frame), hash, "a checkpoint has changed frame {frame}");
            checkpoints.push(game.engine.checkpoint().unwrap());
        }
        for _ in 0..25 {
            let from = random.below(FRAMES);
            game.engine.restore(&checkpoints[from]);
            game.world().validate().unwrap();
            assert_eq!(game.world().hash(), hashes[from], "seed {seed}, frame {from}");
            for (frame, &hash) in hashes.iter().enumerate().skip(from + 1).take(11) {
                game.engine.resimulate(length(frame)).unwrap();
                assert_eq!(game.world().hash(), hash, "seed {seed}, frames {from} to {frame}");
            }
        }
        play(&mut game, 0);
    }
}

#[test]
fn it_passes_verify_rollback() {
    let folder = project();
    let mut games =
        [&[][..], &["--verify-rollback", "4"]].map(|args| Game::new(busy(&folder, 5).args(args)));
    for frame in 0..FRAMES {
        assert_eq!(play(&mut games[0], frame), play(&mut games[1], frame));
    }
}
