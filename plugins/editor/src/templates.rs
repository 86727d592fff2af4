//! Templates for new nuts, components and files.

use crate::document::{Key, Tree};
use scurry::files::{FORMAT_VERSION, FileKind};
use scurry::{NutId, PhysicsNut, TypeInfo, World};
use serde_json::{Value, json};

const NEW_SCRIPT: &str = "local Script = { speed = 1 }

function Script:update(cx)
end

return Script
";

/// The script that a new player gets. It is written to the project if no file has this path.
pub const PLAYER_SCRIPT: (&str, &str) = (
    "./player.lua",
    r#"-- Walks with W, A, S and D, turns with the left and right arrows, and jumps with Space.
local Player = { speed = 5, turn_speed = 2.5, leap = 5 }

function Player:fixed_update(cx)
  local turn = cx.input:axis("Left", "Right") * self.turn_speed * cx.dt
  local heading = cx:rotation() * quat.from_axis_angle(vec3(0, 1, 0), turn)
  cx:set_rotation(heading)
  local way = vec3(cx.input:axis("A", "D"), 0, cx.input:axis("S", "W"))
  cx:walk(heading * way:normalize_or_zero() * self.speed)
  if cx.input:pressed("Space") then
    cx:jump(self.leap)
  end
end

return Player
"#,
);

/// The types of the GUI's widgets, without their ending `Nut`.
const WIDGETS: [&str; 13] = [
    "Panel",
    "Label",
    "Button",
    "Slider",
    "Checkbox",
    "Choice",
    "TextField",
    "Binding",
    "Bar",
    "Image",
    "Grid",
    "Scroll",
    "WorldPanel",
];

const NEW_SHADER: &str = "fn paint(in: Fragment, surface: Surface) -> Surface {
    return surface;
}
";

/// The label and the extension of each kind of new file.
pub const NEW_FILES: [(&str, &str); 4] =
    [("Material", ".mat"), ("Shape", ".shape"), ("Script", ".lua"), ("Shader", ".wgsl")];

/// The first contents of one of the [`NEW_FILES`].
pub fn new_file(extension: &str) -> String {
    match extension {
        ".mat" => format!("{:#}\n", json!({"version": FORMAT_VERSION})),
        ".shape" => format!("{:#}\n", json!({"version": FORMAT_VERSION, "type": "box"})),
        ".lua" => NEW_SCRIPT.into(),
        _ => NEW_SHADER.into(),
    }
}

/// The nuts that most levels need, each with its name. A position is the offset from the ground.
pub fn common_nuts(world: &World) -> [Value; 13] {
    let mesh = |name: &str| json!({"type": "MeshNut", "name": name, "mesh": format!("builtin:{}", name.to_lowercase())});
    let light = |name, kind| json!({"type": "LightNut", "name": name, "lightType": kind, "ambientIntensity": 0, "position": [0, 2, 0]});
    let (mut lamp, mut spot) = (light("Point light", "point"), light("Spot light", "spot"));
    (lamp["range"], spot["range"]) = (10.into(), 20.into());
    (spot["spotlightInnerAngle"], spot["spotlightOuterAngle"]) = (0.4.into(), 0.6.into());
    [
        json!({"type": "WorldNut", "name": "Group"}),
        mesh("Cube"),
        mesh("Sphere"),
        mesh("Capsule"),
        mesh("Plane"),
        lamp,
        spot,
        light("Directional light", "directional"),
        json!({"type": "CameraNut", "name": "Camera", "position": [0, 1.7, 0]}),
        json!({"type": "EnvironmentNut", "name": "Sky", "sky": {}}),
        player(world),
        json!({
            "type": "ParticlesNut", "name": "Particles", "rate": 30, "lifetime": 2, "warmUp": 2,
            "size": [0.3, 0.1], "alpha": [0, 1, 0],
        }),
        json!({
            "type": "PanelNut", "name": "Menu", "anchor": "center", "menu": true, "padding": 16, "opacity": 0.8,
            "children": [
                {"type": "LabelNut", "name": "Title", "text": "Menu", "textSize": 32},
                {"type": "ButtonNut", "name": "Back"},
            ],
        }),
    ]
}

/// A character with a body to see and a camera behind it, and in a game with Lua a script.
fn player(world: &World) -> Value {
    let mut player = json!({"type": "CharacterNut", "name": "Player", "position": [0, 0.9, 0]});
    if world.property(NutId::ROOT, "script").is_ok() {
        player["script"] = PLAYER_SCRIPT.0.into();
    }
    player["children"] = json!([
        {"type": "MeshNut", "name": "Body", "mesh": "builtin:capsule", "scale": [0.8, 0.9, 0.8]},
        {"type": "CameraNut", "name": "Camera", "position": [0, 2, -5], "yawPitchRoll": [0, -0.25, 0], "isActive": true},
    ]);
    player
}

/// A new widget of each type that the GUI has. One with a text starts with its name there.
pub fn widgets(world: &World) -> Vec<Value> {
    let widget = |name: &str| {
        let info = world.types().find(|it| it.name().strip_suffix("Nut") == Some(name))?;
        let mut nut = json!({"type": info.name(), "name": name});
        if !matches!(name, "Button" | "TextField") && info.property("text").is_some() {
            nut["text"] = name.into();
        }
        Some(nut)
    };
    WIDGETS.into_iter().filter_map(widget).collect()
}

/// Whether a type is one of the GUI's widgets.
pub fn is_widget(type_name: &str) -> bool {
    type_name.strip_suffix("Nut").is_some_and(|it| WIDGETS.contains(&it))
}

/// A new nut of a type, with its required properties.
pub fn nut_of(info: &TypeInfo) -> Value {
    let mut nut = json!({"type": info.name(), "name": info.name()});
    if info.is::<PhysicsNut>() {
        nut["collisionShape"] = json!({"type": "box"});
    }
    nut
}

/// A new component for a nut. A new body is static, and has the shape of the nut's mesh.
pub fn component_for(name: &str, tree: &Tree, nut: Key) -> Value {
    if name != "PhysicsNut" {
        return json!({});
    }
    let model = tree.text_of(nut, "prefab").filter(|path| FileKind::of(path) == FileKind::Model);
    let shape = match tree.text_of(nut, "mesh").or(model) {
        None | Some("builtin:cube") => json!({"type": "box"}),
        Some("builtin:sphere") => json!({"type": "sphere"}),
        Some("builtin:capsule") => json!({"type": "capsule"}),
        Some(mesh) => json!({"type": "triangleMesh", "mesh": mesh}),
    };
    json!({"collisionShape": shape, "static": true, "scaleShape": true})
}
