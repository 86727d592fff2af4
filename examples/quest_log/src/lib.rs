//! A plugin that keeps a log of quests. It shows a component, a parallel task, a watcher, and an
//! extension with settings and saved state.
//!
//! A game adds `Quests` with `App::plugin`, and lists its quests in options.json:
//!
//! ```json
//! { "QuestLog": { "hero": "/Scene/Hero", "mostActive": 2, "steps": { "Acorns": 3 } } }
//! ```
//!
//! Any nut with `"components": { "Goal": { "quest": "Acorns" } }` then offers that quest, and is
//! one step of it when the hero comes near.

use scurry::prelude::*;
use scurry::{Error, Presence, Stored};
use std::collections::BTreeMap;

/// The plugin that adds the quest log and its goals to a game.
pub struct Quests;

impl Plugin for Quests {
    fn build(self, app: App) -> App {
        app.extension::<QuestLog>("QuestLog")
            .component::<Goal>("Goal")
            .watch::<Goal>(offer)
            .task(Task::each("goals", Stage::Update, reach))
    }
}

/// A place that a quest sends the hero to.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Goal {
    /// The quest's title.
    pub quest: String,
    /// How near the hero must come, in metres.
    pub radius: f32,
}

impl Default for Goal {
    fn default() -> Self {
        Self { quest: String::new(), radius: 1.0 }
    }
}

impl Component for Goal {}

/// The plugin's settings, which options.json holds under `"QuestLog"`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    hero: String,
    most_active: usize,
    steps: BTreeMap<String, u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { hero: "/Scene/Hero".into(), most_active: 3, steps: BTreeMap::new() }
    }
}

/// One entry of the log.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Quest {
    /// The name by which goals refer to the quest.
    pub title: String,
    /// The goals still to reach. The quest is done at 0.
    pub steps_left: u32,
}

/// Every quest that has been offered, oldest first. The log lasts from level to level.
pub struct QuestLog {
    quests: Vec<Quest>,
    settings: Settings,
}

impl QuestLog {
    /// The oldest unfinished quests, up to the setting `mostActive`. Later quests wait.
    pub fn active(&self) -> impl Iterator<Item = &Quest> {
        let open = self.quests.iter().filter(|quest| quest.steps_left > 0);
        open.take(self.settings.most_active)
    }

    /// The finished quests.
    pub fn done(&self) -> impl Iterator<Item = &Quest> {
        self.quests.iter().filter(|quest| quest.steps_left == 0)
    }

    fn quest(&mut self, title: &str) -> Option<&mut Quest> {
        self.quests.iter_mut().find(|quest| quest.title == title)
    }
}

impl Extension for QuestLog {
    type Settings = Settings;
    const SCOPE: Scope = Scope::Game;

    fn describe(ty: &mut Describe<Settings>) {
        ty.help("hero", "The path of the nut that does the quests.")
            .help("mostActive", "How many quests can be under way at once.")
            .range("mostActive", 1.0..=99.0)
            .help("steps", "The goals that each quest takes, where that is not one.");
    }

    fn check(settings: &Settings) -> Result<(), String> {
        match settings.steps.iter().find(|(_, steps)| **steps == 0) {
            Some((title, _)) => Err(format!("the quest \"{title}\" needs a step or more")),
            None => Ok(()),
        }
    }

    fn new(settings: &Settings, _: &mut World) -> Self {
        Self { quests: Vec::new(), settings: settings.clone() }
    }

    fn settings_changed(&mut self, settings: &Settings, _: &mut World) {
        self.settings.clone_from(settings);
    }

    fn save(&self) -> Result<Stored, Error> {
        Stored::text(&self.quests)
    }

    fn load(&mut self, stored: &Stored, _: &mut World) -> Result<(), Error> {
        self.quests = stored.read()?;
        Ok(())
    }
}

/// Enters a goal's quest in the log, unless the log already has it.
fn offer(world: &mut World, nut: NutId, presence: Presence) {
    let goal = world.nut(nut).and_then(NutRef::get).cloned();
    if let (Presence::Added, Some(Goal { quest: title, .. })) = (presence, goal)
        && let Some(log) = world.extension_mut::<QuestLog>()
        && log.quest(&title).is_none()
    {
        let steps_left = log.settings.steps.get(&title).copied().unwrap_or(1);
        log.quests.push(Quest { title, steps_left });
    }
}

/// Completes a goal if the hero is near. Runs for every goal, in parallel.
fn reach(cx: &mut Context, goal: &Goal) {
    let Some(log) = cx.extension::<QuestLog>() else { return };
    let Some(hero) = cx.find(&log.settings.hero) else { return };
    if hero.global_position().distance(cx.global_position()) <= goal.radius
        && log.active().any(|quest| quest.title == goal.quest)
    {
        cx.remove::<Goal>();
        let title = goal.quest.clone();
        cx.modify_extension(move |log: &mut QuestLog| {
            if let Some(quest) = log.quest(&title) {
                quest.steps_left = quest.steps_left.saturating_sub(1);
            }
        });
    }
}

#[cfg(test)]
mod tests;
