//! Widgets that a file declares, and that a nut refers to by id.

use crate::builder::{Builder, Plan};
use crate::creep::Creep;
use crate::map::{CallWave, Map, Phase, Siege};
use crate::tower::{Kind, Tower, Upgrade, Works};
use crate::treasury::{Coffers, Treasury};
use scurry::prelude::*;
use scurry_gui::prelude::*;

/// Each command is the name of a toolbar button, and of the input action with the same effect.
const COMMANDS: [&str; 6] = ["Bolt", "Mortar", "Frost", "Upgrade", "Speed", "Wave"];

/// The time scale of fast-forward.
const FAST: f32 = 3.0;

/// The colours of a highlighted button and of a normal one.
const LIT: Vec3 = vec3(0.62, 0.42, 0.1);
const UNLIT: Vec3 = vec3(0.2, 0.23, 0.28);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hud {
    gold: NutId,
    acorns: NutId,
    status: NutId,
    hint: NutId,
    toolbar: NutId,
}

impl Nut for Hud {
    type Base = PlainNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Pressed>();
    }

    fn update(&mut self, cx: &mut Context) {
        if let Some(command) = COMMANDS.into_iter().find(|&command| cx.input().pressed(command))
            && !cx.time().is_paused()
        {
            run_command(cx, command);
        }
    }

    fn late_update(&mut self, cx: &mut Context) {
        let plan = cx.find(Builder::PATH).and_then(NutRef::get);
        let (Some(siege), Some(plan)) = (Map::siege(cx.world()), plan) else { return };
        let Coffers { gold, acorns } = Treasury::coffers(cx.world());
        let texts = [
            (self.gold, format!("{gold} gold")),
            (self.acorns, format!("{acorns} acorns")),
            (self.status, status(siege, cx.world().all::<Creep>().count())),
            (self.hint, hint(plan)),
        ];
        for (label, text) in texts {
            cx.modify(label, |label: &mut LabelNut| label.text = text);
        }
        for button in cx.nut(self.toolbar).into_iter().flat_map(NutRef::children) {
            let is_lit = match button.name() {
                "Wave" => siege.phase == Phase::Resting,
                "Speed" => cx.time().scale() == FAST,
                name => kind_named(name) == Some(plan.kind),
            };
            let color = if is_lit { LIT } else { UNLIT };
            cx.modify(button, move |button: &mut ButtonNut| button.color = color);
        }
    }
}

impl Receive<Pressed> for Hud {
    fn receive(&mut self, cx: &mut Context, pressed: &Pressed) {
        run_command(cx, &pressed.name);
    }
}

fn run_command(cx: &mut Context, command: &str) {
    let (Some(builder), Some(map)) = (cx.find(Builder::PATH), cx.find(Map::PATH)) else { return };
    match (command, kind_named(command)) {
        (_, Some(kind)) => {
            _ = cx.edit(builder).modify_component(move |it: &mut Plan| it.kind = kind)
        }
        // Every tower asks for an upgrade at once, and the treasury pays until the gold runs out.
        ("Upgrade", _) => cx.world().all::<Tower>().for_each(|tower| cx.send(tower, Upgrade)),
        ("Speed", _) => cx.set_time_scale(if cx.time().scale() == FAST { 1.0 } else { FAST }),
        ("Wave", _) => cx.send(map, CallWave),
        _ => {}
    }
}

fn kind_named(name: &str) -> Option<Kind> {
    match name {
        "Bolt" => Some(Kind::Bolt),
        "Mortar" => Some(Kind::Mortar),
        "Frost" => Some(Kind::Frost),
        _ => None,
    }
}

fn status(Siege { title, called, waves, phase }: &Siege, creeps: usize) -> String {
    match phase {
        Phase::Resting => format!("{title}: wave {} of {waves} waits for your call", called + 1),
        Phase::Fighting => format!("{title}: wave {called} of {waves}, {creeps} creeps"),
        Phase::Leaving | Phase::Won => format!("{title} is safe"),
    }
}

fn hint(plan: &Plan) -> String {
    let works = plan.works.unwrap_or(Works { kind: plan.kind, level: 0 });
    let Works { kind, level } = works;
    let description = match kind {
        Kind::Bolt => "fires fast at the toughest creep",
        Kind::Mortar => "shells the head of the swarm",
        Kind::Frost => "slows the nearest creeps down",
    };
    match works.price() {
        Some(price) if level == 0 => {
            format!("{kind:?}, {price} gold: {description}. Click on the grass to build it.")
        }
        Some(price) => format!(
            "{kind:?}, level {level}. A click doubles its damage for {price} gold, and a right click sells it."
        ),
        None => format!("{kind:?}, top level. A right click sells it."),
    }
}
