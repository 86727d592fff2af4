//! Rewinding time with named checkpoints, and a render pass of the game's own.

use crate::round::Round;
use scurry::Shader;
use scurry::passes::PassPlace;
use scurry::prelude::*;
use scurry::serde_json::json;

/// The frames between two checkpoints. Rewinding goes back by one checkpoint in each frame, so
/// this is also how many times as fast time runs backward.
const STRIDE: u64 = 3;

/// How many checkpoints are kept: five seconds of play at 60 frames a second.
const KEPT: u64 = 100;

/// Keeps a ring of checkpoints, and steps back through them while "rewind" is held.
///
/// A checkpoint holds the whole game, including this nut. So restoring one also turns `frames`
/// back, and play goes on from there.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rewind {
    /// The screen effect. Its uniform `rewinding` is 1 while time runs backward.
    shader: Option<Handle<Shader>>,
    /// The frames that have been played.
    frames: u64,
}

impl Nut for Rewind {
    type Base = PlainNut;

    fn ready(&mut self, cx: &mut Context) {
        // Checkpoints outlive a restart and a load, and would lead back into the former round.
        for slot in 0..KEPT {
            cx.forget_checkpoint(&name(slot));
        }
        if let Some(shader) = self.shader.clone() {
            cx.defer(move |world| world.add_render_pass("rewind", shader, PassPlace::Screen));
        }
    }

    fn restored(&mut self, cx: &mut Context) {
        self.ready(cx);
    }

    fn update(&mut self, cx: &mut Context) {
        let is_playing = !cx.time().is_paused();
        let has_lost = cx.extension::<Round>().is_some_and(|round| round.health == 0);
        if cx.input().is_down("rewind") && (is_playing || has_lost) {
            self.step_back(cx);
        } else if is_playing {
            self.frames += 1;
            if self.frames.is_multiple_of(STRIDE) {
                cx.checkpoint(&name(self.frames / STRIDE));
            }
        }
        if cx.input().released("rewind") {
            show_effect(cx, false);
        }
    }
}

impl Rewind {
    fn step_back(&self, cx: &mut Context) {
        let newest = self.frames / STRIDE;
        let is_kept = |index: &u64| cx.world().has_checkpoint(&name(*index));
        // Time stands still at the oldest checkpoint.
        let Some(target) = [newest.saturating_sub(1), newest].into_iter().find(is_kept) else {
            return;
        };
        if target != newest {
            cx.forget_checkpoint(&name(newest));
        }
        cx.restore(&name(target));
        show_effect(cx, true);
    }
}

/// Sets the shader's uniform as an option. A change to a nut would be undone before it was drawn.
fn show_effect(cx: &mut Context, is_shown: bool) {
    cx.defer(move |world| {
        if let Err(error) = world.set_option("Uniforms", json!({"rewinding": u8::from(is_shown)})) {
            world.report(error);
        }
    });
}

/// The name of a checkpoint. Names repeat, so that a new checkpoint replaces the oldest.
fn name(index: u64) -> String {
    format!("rewind {}", index % KEPT)
}
