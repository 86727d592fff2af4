//! Recovery from faults of the render thread, which the public API cannot cause.

use crate::prelude::*;
use crate::runtime::device::Device;
use crate::{Error, ErrorKind, Image, Response};
use parking_lot::Mutex;
use scurry_render::{Fault, RenderError, Renderer};
use serde_json::json;
use std::sync::Arc;

const SCENE: &str = r#"{"type": "Nut", "name": "Scene", "children": [
    {"type": "LightNut", "name": "Sun", "lightType": "directional"},
    {"type": "MeshNut", "name": "Box", "mesh": "builtin:cube", "position": [-1, 0, 3],
        "material": {"diffuse": [1, 0, 0]}},
    {"type": "MeshNut", "name": "Ball", "mesh": "builtin:sphere", "position": [1, 0, 3]}]}"#;

fn start(app: App) -> (Engine, Arc<Mutex<Vec<Error>>>) {
    let errors = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&errors);
    let app = app.workers(2).option("Window Size", json!([32, 32])).on_error(move |error| {
        log.lock().push(error.clone());
        Response::GoOn
    });
    let app = app.setup(|world| {
        world.attach(NutId::ROOT, world.instantiate_text(SCENE).unwrap());
    });
    (app.build().unwrap(), errors)
}

/// What the engine's own backend has drawn after some more frames.
fn picture_after(engine: &mut Engine, frames: u64) -> Image {
    (0..frames).for_each(|_| engine.step().unwrap());
    engine.renderer.capture().unwrap()
}

#[test]
fn the_picture_comes_back_whole_after_each_fault() {
    let app = || App::new().option("Headless Drawing", true);
    let ((mut engine, errors), (mut twin, _)) = (start(app()), start(app()));
    let mut earlier = picture_after(&mut engine, 12);
    assert_eq!(earlier, picture_after(&mut twin, 12));
    // More faults than would end the run if they came in a row.
    for fault in [Fault::Panic, Fault::DeviceLoss].repeat(2) {
        engine.renderer.provoke(fault);
        for engine in [&mut engine, &mut twin] {
            engine.edit(|world| {
                let ball = world.find("Scene/Ball").unwrap().id();
                world.edit(ball).translate(Vec3::Y * 0.3);
            });
        }
        let picture = picture_after(&mut engine, super::PROBATION_FRAMES + 2);
        assert_eq!(picture, picture_after(&mut twin, 1), "{fault:?}");
        assert_ne!(picture, std::mem::replace(&mut earlier, picture.clone()));
        assert_eq!(engine.report().gpu_meshes, 2);
    }
    let kinds: Vec<_> = errors.lock().iter().map(Error::kind).collect();
    assert_eq!(kinds, [ErrorKind::GraphicsRestarted; 2], "once for each cause");
}

#[test]
fn a_screenshot_does_not_need_the_backend_that_has_just_failed() {
    let (mut engine, _) = start(App::new().option("Headless Drawing", true));
    let before = picture_after(&mut engine, 3);
    engine.renderer.provoke(Fault::DeviceLoss);
    assert_eq!(engine.screenshot().unwrap(), before);
    assert_eq!(picture_after(&mut engine, 2), before);
}

#[test]
fn a_backend_that_keeps_failing_ends_the_run_with_one_message() {
    for frames_between in [1, 4] {
        let (mut engine, errors) = start(App::new());
        let failure = (0..100).find_map(|frame| {
            if frame % frames_between == 0 {
                engine.renderer.provoke(Fault::Panic);
            }
            engine.step().err()
        });
        let failure = failure.expect("the engine gives up");
        assert_eq!(
            failure.to_string(),
            "cannot draw: the render thread panicked: a fault was provoked"
        );
        assert_eq!((failure.code(), engine.step()), (4, Err(failure.clone())));
        assert_eq!(errors.lock().iter().filter(|error| **error == failure).count(), 1);
    }
}

#[test]
fn a_backend_that_cannot_be_rebuilt_ends_the_run_with_the_cause() {
    struct Unplugged;
    impl Device for Unplugged {
        fn restart(&mut self, _: &mut Renderer) -> Result<(), RenderError> {
            Err(RenderError::Start("no adapter".into()))
        }
    }
    let (mut engine, _) = start(App::new());
    engine.device = Box::new(Unplugged);
    engine.renderer.provoke(Fault::DeviceLoss);
    assert_eq!(engine.step().unwrap_err().to_string(), "cannot draw: no adapter");
}
