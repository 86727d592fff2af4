//! `swarm`, with its logic in a script.

use super::common::{BOUND, Cubes, signed3, still_camera, write_options};
use super::swarm::Flyer;
use scurry::prelude::*;
use serde_json::json;
use std::path::Path;
use std::{fs, io};

pub fn add(app: App, count: usize) -> App {
    app.plugin(scurry_lua::LuaPlugin::default()).setup(move |world| {
        let cubes = Cubes::new();
        still_camera(world);
        for i in 0..count {
            let Flyer { velocity, spin } = Flyer::new(i);
            let nut = world.spawn(cubes.mesh(i)).set_position(BOUND * signed3(i, 0)).id();
            let properties = [
                ("script", json!("flyer.lua")),
                ("velocity", json!(velocity)),
                ("spin", json!(spin)),
            ];
            for (name, value) in properties {
                world.set_property(nut, name, value).unwrap_or_else(|error| world.fail(error));
            }
        }
    })
}

pub fn write_project(folder: &Path) -> io::Result<()> {
    write_options(folder, "lua-swarm")?;
    fs::write(folder.join("start.nut"), json!({"type": "Nut", "name": "Start"}).to_string())?;
    fs::write(folder.join("flyer.lua"), include_str!("flyer.lua"))
}
