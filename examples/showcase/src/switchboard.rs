//! Changes the list of passes and their settings while the scene plays.

use scurry::Error;
use scurry::passes::{Blur, DebugView, RenderPasses};
use scurry::prelude::*;

/// Each optional render pass, and the key that toggles it.
pub const SWITCHES: [(Key, &str); 10] = [
    (Key::Digit1, "shadows"),
    (Key::Digit2, "ambientOcclusion"),
    (Key::Digit3, "atmosphere"),
    (Key::Digit4, "transparent"),
    (Key::Digit5, "exposure"),
    (Key::Digit6, "bloom"),
    (Key::Digit7, "blur"),
    (Key::Digit8, "lensFlare"),
    (Key::Digit9, "Resources/vignette.wgsl"),
    (Key::Digit0, "fxaa"),
];

const VIEWS: [DebugView; 9] = {
    use DebugView::*;
    [None, Albedo, Normal, Roughness, Metalness, Specular, Emissive, Occlusion, Depth]
};

/// The seconds over which the initial blur fades.
const FOCUS_TIME: f32 = 0.5;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Switchboard {
    passes: Vec<String>,
    off: Vec<String>,
    forward: bool,
    view: usize,
}

impl Switchboard {
    fn list(&self) -> Result<RenderPasses, Error> {
        let on = self.passes.iter().filter(|name| !self.off.contains(name));
        RenderPasses::new(&Vec::from_iter(on.filter_map(|name| match &**name {
            "geometry" | "ambientOcclusion" if self.forward => None,
            "lighting" if self.forward => Some("forward"),
            name => Some(name),
        })))
    }
}

impl Nut for Switchboard {
    type Base = EnvironmentNut;

    fn ready(&mut self, cx: &mut Context) {
        self.update(cx);
    }

    fn update(&mut self, cx: &mut Context) {
        let input = cx.input();
        for (_, pass) in SWITCHES.into_iter().filter(|&(key, _)| input.pressed(key)) {
            match self.off.iter().position(|name| name == pass) {
                Some(at) => drop(self.off.swap_remove(at)),
                None => self.off.push(pass.into()),
            }
        }
        self.forward ^= input.pressed(Key::F);
        self.view = (self.view + usize::from(input.pressed(Key::G))) % VIEWS.len();
        let mut blur = Blur::default();
        blur.sigma = 8.0 * (1.0 - cx.time().elapsed() as f32 / FOCUS_TIME).max(0.0);

        let passes = self.list().map_err(|error| cx.report(error)).ok();
        if let Some(environment) = cx.get_mut::<EnvironmentNut>() {
            (environment.render_passes, environment.blur) = (passes, Some(blur));
            environment.debug_view = (!self.forward).then_some(VIEWS[self.view]);
        }
    }
}
