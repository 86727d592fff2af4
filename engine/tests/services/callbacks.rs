//! The callback form.

use parking_lot::Mutex;
use scurry::prelude::*;
use scurry::{Callbacks, Error};
use std::ffi::OsString;

static CALLS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Diarist;

fn note(call: impl Into<String>) {
    CALLS.lock().push(call.into());
}

impl Callbacks for Diarist {
    fn config(app: App, args: &mut Vec<OsString>) -> App {
        note("config");
        let name = args.pop().unwrap().into_string().unwrap();
        app.option("Window Name", name).option("Target FPS", 1)
    }

    fn init(world: &mut World) -> Result<Self, Error> {
        note("init");
        if world.window().name == "doomed" { Err(Error::custom("no ink")) } else { Ok(Self) }
    }

    fn update(&mut self, _: &mut World, dt: f32) {
        note(format!("update {dt}"));
    }

    fn render(&mut self, _: &mut World) {
        note("render");
    }

    fn shutdown(&mut self, _: &mut World) {
        note("shutdown");
    }
}

#[test]
fn callbacks_come_in_order_and_none_follows_an_init_that_fails() {
    let mut engine = Diarist::app(["--set", "Target FPS=4", "own flag"]).build().unwrap();
    (0..2).for_each(|_| engine.step().unwrap());
    drop(engine);
    let calls = std::mem::take(&mut *CALLS.lock()).join(", ");
    assert_eq!(calls, "config, init, update 0.25, render, update 0.25, render, shutdown");

    let error = Diarist::app(["doomed"]).build().err().unwrap();
    assert_eq!((error.to_string(), error.code()), ("no ink".into(), 50));
    assert_eq!(*CALLS.lock(), ["config", "init"]);
}
