//! Measures streaming: a level is loaded, attached and destroyed while another scene plays.

use super::common::{BOUND, MATERIALS, MESHES, color, signed3, write_options};
use scurry::prelude::*;
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The objects under one parent.
const GROUP_SIZE: usize = 100;
/// The objects that have each script, and the methods of a script, which have six lines each.
const OBJECTS_PER_SCRIPT: usize = 50;
const METHODS: usize = 50;
/// The frame in which the level is requested: the twentieth after the warm-up.
pub const REQUEST_FRAME: u64 = 50;
/// The frames that are played once the level is attached, and again once it is destroyed.
pub const HOLD_FRAMES: u64 = 30;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Streamer {
    pub level: NutId,
    /// The frames since the level went live.
    pub age: u64,
    promise: Option<Promise>,
}

impl Nut for Streamer {
    type Base = PlainNut;

    fn update(&mut self, cx: &mut Context) {
        if cx.time().frame() == REQUEST_FRAME {
            self.promise = Some(cx.instantiate_multithread("level.nut", Priority::Normal));
        }
        match self.promise.as_mut().and_then(Promise::take) {
            Some(Ok(level)) => {
                cx.attach(NutId::ROOT, level).then(|me: &mut Self, id| me.level = id);
            }
            Some(Err(error)) => cx.report(error),
            None => {}
        }
        self.age += u64::from(self.age > 0 || cx.nut(self.level).is_some());
        if self.age == HOLD_FRAMES + 2 {
            cx.edit(self.level).destroy();
        } else if self.age == 2 * HOLD_FRAMES + 2 {
            cx.quit();
        }
    }
}

pub fn add(app: App) -> App {
    app.option("Headless Load Frames", 0).register::<Streamer>("Streamer")
}

/// Adds the Lua plugin, if the level has scripts.
pub fn add_language(app: App, scripts: usize) -> App {
    match scripts {
        #[cfg(feature = "lua")]
        1.. => app.plugin(scurry_lua::LuaPlugin::default()),
        _ => app,
    }
}

/// Writes the level and its resources. The first `colliders` objects have static bodies, and those
/// with one of the `scripts` are spread evenly.
pub fn write_project(
    folder: &Path,
    count: usize,
    colliders: usize,
    scripts: usize,
) -> io::Result<()> {
    let write = |name: &str, value: Value| fs::write(folder.join(name), value.to_string());
    write_options(folder, "airlock")?;
    write("start.nut", json!({"type": "Streamer", "name": "Streamer"}))?;
    write("cube.shape", json!({"type": "box", "boxHalfDimensions": [0.5, 0.5, 0.5]}))?;
    (0..MATERIALS).try_for_each(|at| write(&format!("{at}.mat"), json!({"diffuse": color(at)})))?;
    (0..MESHES).try_for_each(|at| write_cube(&folder.join(format!("{at}.obj"))))?;
    (0..scripts).try_for_each(|at| fs::write(folder.join(format!("{at}.lua")), script(at)))?;
    let scripted = scripts * OBJECTS_PER_SCRIPT;
    let spacing = (count / scripted.max(1)).max(1);
    let script_of = |i: usize| {
        (i.is_multiple_of(spacing) && i / spacing < scripted).then(|| i / spacing % scripts)
    };

    // Written group by group, so that the file's text does not count toward peak memory.
    let mut level = BufWriter::new(File::create(folder.join("level.nut"))?);
    write!(level, r#"{{"type":"Nut","name":"Level","children":["#)?;
    for first in (0..count).step_by(GROUP_SIZE) {
        let objects: Vec<_> = (first..count.min(first + GROUP_SIZE))
            .map(|i| object(i, i < colliders, script_of(i)))
            .collect();
        let group = json!({"type": "WorldNut", "name": format!("Group {}", first / GROUP_SIZE), "children": objects});
        writeln!(level, "{}{group}", if first == 0 { "" } else { "," })?;
    }
    writeln!(level, "]}}")?;
    level.flush()
}

fn object(i: usize, solid: bool, script: Option<usize>) -> Value {
    let mut object = json!({
        "type": "MeshNut", "name": format!("Cube {i}"), "position": BOUND * signed3(i, 8),
        "mesh": format!("{}.obj", i % MESHES), "material": format!("{}.mat", i % MATERIALS),
    });
    if solid {
        object["components"] =
            json!({"PhysicsNut": {"static": true, "collisionShape": "cube.shape"}});
    }
    if let Some(script) = script {
        object["script"] = format!("{script}.lua").into();
    }
    object
}

/// A script of some 300 lines, whose `update` calls one of its methods and moves nothing.
fn script(number: usize) -> String {
    let method = |at: usize| {
        format!(
            "function Prop:sense{at}(cx, time)
    local place = cx:position()
    if time > {at} then self.heat += math.sin(time) * place.x else self.heat -= {number} end
    for step = 1, 3 do place += vec3(step, {at}, 0) * self.heat end
    return place
end
"
        )
    };
    let methods: String = (0..METHODS).map(method).collect();
    let update = "function Prop:update(cx) self:sense0(cx, cx.dt) end";
    format!("local Prop = {{ heat = 0 }}\n{methods}{update}\nreturn Prop\n")
}

fn write_cube(path: &Path) -> io::Result<()> {
    let (cube, mut file) = (Mesh::cube(), File::create(path)?);
    for [x, y, z] in cube.vertices().iter().map(|vertex| vertex.position) {
        writeln!(file, "v {x} {y} {z}")?;
    }
    cube.indices()
        .chunks(3)
        .try_for_each(|face| writeln!(file, "f {} {} {}", face[0] + 1, face[1] + 1, face[2] + 1))
}
