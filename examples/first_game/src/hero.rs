use scurry::prelude::*;
use scurry_gui::prelude::*;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hero {
    speed: f32,
    pub coins: u32,
}

impl Nut for Hero {
    type Base = CharacterNut;

    fn fixed_update(&mut self, cx: &mut Context) {
        let stick = cx.input().direction("right", "forward");
        let jumps = cx.input().pressed("jump");
        let Some(body) = cx.get_mut::<CharacterNut>() else { return };
        body.walk(vec3(stick.x, 0.0, stick.y) * self.speed);
        if jumps {
            body.jump(5.0);
        }
    }

    fn update(&mut self, cx: &mut Context) {
        if cx.position().y < -10.0 {
            cx.teleport(Vec3::Y);
        }
        cx.gui(|me: &mut Self, ui, _| {
            ui.hud(Anchor::TopLeft, |ui| ui.heading(format!("Coins: {}", me.coins)));
        });
    }
}
