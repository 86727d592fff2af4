//! Parses the benchmark's command line.

use crate::scenes::Scene;
use lexopt::{Arg, Parser, ValueExt};
use std::ffi::OsString;
use std::path::PathBuf;

pub const HELP: &str = "\
usage: scurry-bench SCENE [FLAGS]

Scenes: swarm, hierarchy, city, chase, churn, brawl, pile, airlock, sparks, crowd, horde, and with the
feature `lua`, lua-swarm. The scene props times the render thread, and paths a navigation mesh's
searches. With --sweep or --peers, name any number.

  --count N        the objects, in place of the scene's default
  --workers N      the threads that do frame work (default: one for each core)
  --frames N       the timed frames, after 30 of warm-up (default: 200)
  --model FILE     crowd: a glTF or FBX character in centimetres, in place of the squirrel
                   paths: the navigation mesh, as an OBJ file
  --queries FILE   paths: the ends of each search, and its shortest length
  --colliders N    airlock: give N objects a static body, and play pile in place of swarm
  --scripts N      airlock: write N Lua scripts, and give each to 50 objects (feature `lua`)
  --load           airlock: time only the loading of its level, from JSON and from a pack
  --rollback       time a checkpoint, a restore and the frame of a save, beside the plain frame
  --paced          play 60 frames a second, as airlock always does
  --each           also give the time of each frame
  --json           print one line of JSON
  --sweep          time the scene at each worker count up to --workers, and print a table
  --peers DIR      run the engine and the peers in DIR in turn, and print the ratios
  --rounds N       how often --sweep, --peers, --load and --rollback time each thing (default: 5)
  --window         play the scene as a game, in a window
  --set 'Key=JSON' override one of the engine's options

With --window, --headless or --tune, every flag of a game applies.";

/// The flags of a game that take a value.
const GAME_FLAGS: [&str; 7] = ["set", "input", "record", "replay", "screenshot", "dump", "report"];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Time,
    Load,
    Rollback,
    Play,
    Sweep,
    Compare,
    Help,
}

#[derive(Default)]
pub struct Args {
    pub mode: Mode,
    pub scenes: Vec<Scene>,
    pub count: Option<usize>,
    pub workers: usize,
    pub frames: Option<usize>,
    pub colliders: usize,
    pub model: Option<PathBuf>,
    pub queries: Option<PathBuf>,
    pub scripts: usize,
    pub rounds: usize,
    pub paced: bool,
    pub each: bool,
    pub json: bool,
    pub peers: PathBuf,
    /// The flags that are passed on to the engine.
    pub game: Vec<OsString>,
}

impl Args {
    pub fn parse(words: impl Iterator<Item = OsString>) -> Result<Self, lexopt::Error> {
        let workers = std::thread::available_parallelism().map_or(1, usize::from);
        let mut args = Self { workers, rounds: 5, ..Self::default() };
        let mut parser = Parser::from_args(words);
        while let Some(arg) = parser.next()? {
            match arg {
                Arg::Value(name) => args.scenes.push(name.parse()?),
                Arg::Long("count") => args.count = Some(positive(&mut parser)?),
                Arg::Long("workers") => args.workers = positive(&mut parser)?,
                Arg::Long("frames") => args.frames = Some(positive(&mut parser)?),
                Arg::Long("model") => args.model = Some(parser.value()?.into()),
                Arg::Long("queries") => args.queries = Some(parser.value()?.into()),
                Arg::Long("colliders") => args.colliders = positive(&mut parser)?,
                #[cfg(feature = "lua")]
                Arg::Long("scripts") => args.scripts = positive(&mut parser)?,
                Arg::Long("rounds") => args.rounds = positive(&mut parser)?,
                Arg::Long("paced") => args.paced = true,
                Arg::Long("each") => args.each = true,
                Arg::Long("json") => args.json = true,
                Arg::Long("load") => args.mode = Mode::Load,
                Arg::Long("rollback") => args.mode = Mode::Rollback,
                Arg::Long("sweep") => args.mode = Mode::Sweep,
                Arg::Long("peers") => {
                    (args.mode, args.peers) = (Mode::Compare, parser.value()?.into())
                }
                Arg::Long("window") => args.mode = Mode::Play,
                Arg::Long("help") | Arg::Short('h') => {
                    return Ok(Self { mode: Mode::Help, ..args });
                }
                Arg::Long(flag) => {
                    let takes_value = GAME_FLAGS.contains(&flag);
                    if matches!(flag, "headless" | "tune") {
                        args.mode = Mode::Play;
                    }
                    args.game.push(format!("--{flag}").into());
                    args.game.extend(takes_value.then(|| parser.value()).transpose()?);
                }
                Arg::Short(_) => return Err(arg.unexpected()),
            }
        }
        let mut flags = args.game.iter().filter_map(|word| word.to_str()?.strip_prefix("--"));
        if let Some(flag) = flags.find(|flag| *flag != "set").filter(|_| args.mode != Mode::Play) {
            return Err(format!("--{flag} is no flag of a timed run").into());
        }
        match (args.mode, args.scenes.len()) {
            (Mode::Load, _) if args.scenes != [Scene::Airlock] => {
                Err("--load goes with airlock".into())
            }
            (Mode::Load, _) if args.scripts > 0 => Err("--load times no scripts".into()),
            (Mode::Sweep | Mode::Compare, 0) => Ok(Self { scenes: Scene::ALL.into(), ..args }),
            (Mode::Sweep | Mode::Compare, _) | (_, 1) => Ok(args),
            _ => Err("name one scene".into()),
        }
    }
}

fn positive(parser: &mut Parser) -> Result<usize, lexopt::Error> {
    parser.value()?.parse::<std::num::NonZeroUsize>().map(usize::from)
}
