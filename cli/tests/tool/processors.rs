//! A recording replays on a processor of another kind.

use crate::project::Project;
use serde_json::json;
use std::process::Command;

/// Luau's functions, in native code and folded by its compiler, and glam's through `quat`.
const SWAY: &str = "local Sway = { t = 0 }
function Sway:update(cx)
    self.sums = {}
    for _ = 1, 20 do
        self.t += cx.dt / 20
        local t = self.t
        local turn = quat.from_yaw_pitch_roll(t, 2 * t, 3 * t):slerp(cx:rotation(), 0.3)
        table.insert(self.sums, {
            math.sin(t), math.cos(t), math.tan(t), math.atan2(t, 0.7), math.exp(-t), math.log(t),
            0.9 ^ t, math.lerp(t, 1 / t, 0.3), math.sin(0.7), turn:to_yaw_pitch_roll(),
        })
    end
    cx:set_rotation(quat.from_yaw_pitch_roll(0.3 * math.sin(self.t), 0.1 * math.cos(self.t), 0))
end
return Sway";

/// Boxes that tumble on a swaying table.
fn project() -> Project {
    let project = Project::new();
    let body = |name: &str, shape: &str, position: [f64; 3]| {
        let shape = format!("./Resources/{shape}.shape");
        json!({"type": "PhysicsNut", "name": name, "collisionShape": shape, "position": position})
    };
    let mut table = body("Table", "table", [0.0; 3]);
    (table["kinematic"], table["script"]) = (true.into(), "./Resources/sway.lua".into());
    let boxes = (1..20).map(f64::from).map(|at| {
        let mut nut = body(&format!("Box {at}"), "box", [at / 9.0, 2.0 * at, 0.0]);
        nut["eulerAngles"] = json!([at / 4.0, at / 5.0, at / 7.0]);
        nut
    });
    let children = Vec::from_iter(boxes.chain([table]));
    let scene = json!({"type": "Nut", "name": "Scene", "children": children});
    project.write("Resources/main.nut", scene.to_string());
    project.write("Resources/sway.lua", SWAY);
    project.write("Resources/box.shape", r#"{"type": "box"}"#);
    project
        .write("Resources/table.shape", r#"{"type": "box", "boxHalfDimensions": [20, 0.5, 20]}"#);
    project
}

#[test]
fn a_recording_replays_where_the_c_library_has_no_fma() {
    let project = project();
    project.tool("run game --headless --strict --frames 600 --record a.replay").says(0, &[]);
    let mut tool = Command::new(env!("CARGO_BIN_EXE_scurry"));
    tool.args(["run", "game", "--headless", "--strict", "--replay", "a.replay"]);
    // glibc then picks the code that it has for older processors.
    tool.env("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX2,-FMA");
    let ended = tool.current_dir(project.path("")).output().unwrap();
    assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
}
