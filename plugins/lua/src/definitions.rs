//! Generates Luau type definitions for the API.

use crate::api::{Function, LIBRARIES, Library, LibraryKind};

/// The table types that hooks and queries use.
const RECORDS: &str = "\
export type Collision = {
\tother: Nut,
\tother_name: string,
\tother_type: string,
\tpoint: Vec3,
\tnormal: Vec3,
\timpulse: number,
\ttrigger: boolean,
}
export type Ray = { origin: Vec3, direction: Vec3 }
export type RayHit = { nut: Nut, point: Vec3, normal: Vec3, distance: number }
export type Filter = { layers: number?, except: Nut?, triggers: boolean? }
export type Changes = { [string]: boolean }
export type Pressed = { button: Nut, name: string }
export type Changed = { widget: Nut, name: string, value: any }
export type Arrived = { reached: boolean }
export type LinkEntered = { link: Nut }
export type ParticlesFinished = { emitter: Nut }
export type Playing = { name: string, time: number, duration: number, has_finished: boolean }
export type AnimationEvent = { name: string, model: Nut, animation: string, layer: string }
export type AnimationFinished = { model: Nut, animation: string, layer: string }
export type AirlockOpened = { airlock: Nut, level: Nut }
export type JointBroke = { joint: Nut }
export type TweenFinished = { name: string }
export type SaveInfo = { name: string, label: string, time: number, state: string }
export type SaveResult = { action: \"save\" | \"load\" | \"delete\", name: string, error: string? }
export type Play = {
\tat: Vec3?,
\tvolume: number?,
\tpitch: number?,
\tbus: string?,
\tmin_distance: number?,
}
";

const VECTOR_OPERATORS: [(&str, &str); 5] = [
    ("add", ", other: Vec3"),
    ("sub", ", other: Vec3"),
    ("mul", ", other: Vec3 | number"),
    ("div", ", other: Vec3 | number"),
    ("unm", ""),
];

/// The text of a .d.luau file, from which an editor completes and checks scripts.
pub(crate) fn definitions() -> String {
    let mut text =
        format!("-- Scurry {}: what a script can call. This file is generated.\n", scurry::VERSION);
    for library in LIBRARIES {
        match library.kind {
            LibraryKind::Hidden => {}
            LibraryKind::Global => text += &global(library),
            _ => text += &class(library),
        }
    }
    text + "\n"
        + RECORDS
        + "\ndeclare function vec3(x: number, y: number, z: number?): Vec3\ndeclare NO_NUT: Nut\n"
}

fn class(library: &Library) -> String {
    let mut text = format!("\ndeclare extern type {} with\n", library.name);
    if library.name == "Vec3" {
        text += "\tx: number\n\ty: number\n\tz: number\n";
        text.extend(
            VECTOR_OPERATORS
                .map(|(name, other)| format!("\tfunction __{name}(self{other}): Vec3\n")),
        );
    } else if library.kind == LibraryKind::Context {
        text += "\t--- The seconds that this hook covers.\n\tdt: number\n";
        for Library { name, kind, .. } in LIBRARIES {
            if let LibraryKind::Field(field) = kind {
                text += &format!("\t{field}: {name}\n");
            }
        }
    }
    for function in library.functions().filter(|function| !function.help.is_empty()) {
        let rest = parameters(function).skip(usize::from(library.kind == LibraryKind::Methods));
        let all: Vec<String> = ["self".into()].into_iter().chain(rest).collect();
        let (name, output) = (function.name, (function.output)());
        text += &format!("{}\tfunction {name}({}): {output}\n", help(function), all.join(", "));
    }
    text + "end\n"
}

fn global(library: &Library) -> String {
    let line = |function| {
        let all: Vec<String> = parameters(function).collect();
        let (name, output) = (function.name, (function.output)());
        format!("{}\t{name}: ({}) -> {output},\n", help(function), all.join(", "))
    };
    let lines: String = library.functions().map(line).collect();
    format!("\ndeclare {}: {{\n\tIDENTITY: Quat,\n{lines}}}\n", library.name)
}

fn parameters(function: &Function) -> impl Iterator<Item = String> {
    function.parameters.iter().map(|(name, luau)| format!("{name}: {}", luau()))
}

fn help(function: &Function) -> String {
    function.help.iter().map(|line| format!("\t---{line}\n")).collect()
}
