//! Loading a level in the background by hand. The built-in `AirlockNut` does this with no code.

use crate::hero::PLAYER_PATH;
use scurry::prelude::*;

const LEVEL: &str = "./Resources/secondLevel.nut";
const CENTRE: Vec3 = vec3(0.0, 0.0, 20.0);
const RADIUS: f32 = 5.0;

/// Loads the second level, once, when the player comes near.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AirlockSceneLoading {
    done: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    promise: Option<Promise>,
}

impl Nut for AirlockSceneLoading {
    type Base = PlainNut;

    fn update(&mut self, cx: &mut Context) {
        let is_near = |player: NutRef| player.global_position().distance(CENTRE) < RADIUS;
        if !self.done && self.promise.is_none() && cx.find(PLAYER_PATH).is_some_and(is_near) {
            self.promise = Some(cx.instantiate_multithread(LEVEL, Priority::Normal));
        }
        let Some(outcome) = self.promise.as_mut().and_then(Promise::take) else { return };
        (self.done, self.promise) = (true, None);
        match outcome {
            Ok(level) => _ = cx.attach(NutId::ROOT, level),
            Err(error) => cx.report(error),
        }
    }
}
