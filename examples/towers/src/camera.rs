//! A camera that pans and zooms in real time, however fast the battle runs.

use crate::builder::FIELD;
use scurry::prelude::*;

/// The camera's offset from its focus, at a zoom of 1.
const BOOM: Vec3 = vec3(0.0, 58.0, -42.0);

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Camera {
    focus: Vec3,
    zoom: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { focus: Vec3::ZERO, zoom: 1.0 }
    }
}

impl Nut for Camera {
    type Base = CameraNut;

    fn update(&mut self, cx: &mut Context) {
        let input = cx.input();
        let direction = vec3(input.value("east"), 0.0, input.value("north"));
        self.zoom = (self.zoom * 1.15_f32.powf(input.wheel())).clamp(1.0, 4.0);
        self.focus =
            (self.focus + direction * 40.0 / self.zoom * cx.time().real_dt()).clamp(-FIELD, FIELD);
        cx.set_position(self.focus + BOOM / self.zoom);
        cx.look_at(self.focus);
    }
}
