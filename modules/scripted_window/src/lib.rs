//! A window module with no window: it plays a script, and logs what the game asks of it.
//!
//! ```json
//! { "path": "libscurry_scripted_window.so", "settings": [
//!     { "frame": 5, "press": "W" }, { "frame": 9, "mouse": [12, 0] }, { "frame": 90, "close": true }
//! ] }
//! ```
//!
//! A cue's `"sound"` is played by the audio service, to mark a moment in a capture.

use scurry_module::*;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Cue {
    frame: u64,
    press: Option<String>,
    release: Option<String>,
    mouse: Option<[f32; 2]>,
    close: bool,
    sound: Option<String>,
}

struct ScriptedWindow {
    host: HostRef<'static>,
    cues: Vec<Cue>,
    frame: u64,
}

export!(WindowRef, ScriptedWindow);

impl Module for ScriptedWindow {
    fn create(host: HostRef<'static>) -> Outcome<Self> {
        let cues: Option<Vec<Cue>> = serde_json::from_str(&host.settings()?)?;
        Ok(Self { host, cues: cues.unwrap_or_default(), frame: 0 })
    }
}

impl Window for ScriptedWindow {
    fn open(&mut self, title: &str, Size { width, height }: Size) -> Outcome<Option<NativeWindow>> {
        self.host.log(Level::INFO, &format!("\"{title}\" opens at {width} x {height}"))?;
        Ok(None)
    }

    fn poll(&mut self, mut events: Out<'_, Event>) -> Outcome {
        for cue in self.cues.iter().filter(|cue| cue.frame == self.frame) {
            let cued = [
                cue.press.as_deref().map(|key| Event::named(EventKind::PRESS, key)),
                cue.release.as_deref().map(|key| Event::named(EventKind::RELEASE, key)),
                cue.mouse.map(|[x, y]| Event { x, y, ..Event::named(EventKind::MOUSE, "") }),
                cue.close.then(|| Event::named(EventKind::CLOSE, "")),
            ];
            cued.into_iter().flatten().for_each(|event| events.push(event));
            cue.sound.iter().try_for_each(|path| self.host.play_sound(path))?;
        }
        self.frame += 1;
        Ok(())
    }

    fn set_title(&mut self, title: &str) -> Outcome {
        self.host.log(Level::INFO, &format!("the title is \"{title}\""))
    }

    fn lock_mouse(&mut self, locked: u32) -> Outcome {
        self.host
            .log(Level::INFO, if locked == 0 { "the mouse is free" } else { "the mouse is locked" })
    }
}
