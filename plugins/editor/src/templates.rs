//! Templates for new nuts, components and files.

use crate::document::{Key, Tree};
use scurry::files::FileKind;
use scurry::{PhysicsNut, TypeInfo};
use serde_json::{Value, json};

const NEW_SCRIPT: &str = "local Script = { speed = 1 }

function Script:update(cx)
end

return Script
";

const NEW_SHADER: &str = "fn paint(in: Fragment, surface: Surface) -> Surface {
    return surface;
}
";

/// The label, the extension and the initial contents of each kind of new file.
pub const NEW_FILES: [(&str, &str, &str); 4] = [
    ("Material", ".mat", "{\n  \"version\": 1\n}\n"),
    ("Shape", ".shape", "{\n  \"version\": 1,\n  \"type\": \"box\"\n}\n"),
    ("Script", ".lua", NEW_SCRIPT),
    ("Shader", ".wgsl", NEW_SHADER),
];

/// The nuts that most levels need, each with its name.
pub fn common_nuts() -> [Value; 9] {
    let mesh = |name: &str| json!({"type": "MeshNut", "name": name, "mesh": format!("builtin:{}", name.to_lowercase())});
    let light = |name, kind| json!({"type": "LightNut", "name": name, "lightType": kind, "ambientIntensity": 0});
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
        json!({"type": "CameraNut", "name": "Camera"}),
    ]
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
