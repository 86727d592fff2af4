//! A state machine: which motion each layer plays, by the parameters that a game sets.

use std::collections::BTreeMap;

use serde::Deserialize;
use smol_str::SmolStr;
use triomphe::Arc;

use crate::condition::Condition;
use crate::motion::{LayerStyle, Motion};
use crate::spelling::{NumberOrFlag, OneOrMany};

/// A state machine as an .animator file describes it. It never changes.
#[derive(Debug)]
pub struct StateMachine {
    /// Each parameter and each trigger, with its first value.
    pub(crate) parameters: BTreeMap<SmolStr, f32>,
    pub(crate) triggers: Vec<SmolStr>,
    /// The base layer, whose name is empty, comes first.
    pub(crate) layers: Vec<MachineLayer>,
}

#[derive(Debug)]
pub(crate) struct MachineLayer {
    pub name: SmolStr,
    pub style: LayerStyle,
    pub weight: f32,
    /// Empty in a layer with no states.
    pub start: SmolStr,
    pub states: BTreeMap<SmolStr, Arc<Motion>>,
    pub transitions: Vec<Transition>,
}

#[derive(Debug)]
pub(crate) struct Transition {
    /// With none, it leads from anything but its own target.
    from: OneOrMany<SmolStr>,
    pub to: SmolStr,
    when: Condition,
    after: f32,
    pub fade: Option<f32>,
}

/// The JSON of an .animator file.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MachineFile {
    parameters: BTreeMap<SmolStr, NumberOrFlag>,
    triggers: OneOrMany<SmolStr>,
    start: SmolStr,
    states: BTreeMap<SmolStr, Motion>,
    transitions: Vec<TransitionFile>,
    layers: Vec<LayerFile>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LayerFile {
    name: SmolStr,
    mask: OneOrMany<SmolStr>,
    except: OneOrMany<SmolStr>,
    additive: bool,
    relative_to: SmolStr,
    weight: Option<f32>,
    start: SmolStr,
    states: BTreeMap<SmolStr, Motion>,
    transitions: Vec<TransitionFile>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TransitionFile {
    from: OneOrMany<SmolStr>,
    to: SmolStr,
    when: String,
    after: Option<f32>,
    fade: Option<f32>,
}

/// A mistake in an .animator file.
#[derive(Debug, PartialEq, Eq)]
pub struct Flaw {
    /// The keys and the indices that lead from the file's root to the value at fault.
    pub path: Vec<String>,
    /// What is wrong.
    pub message: String,
    /// For an unknown name: that name, and those that are known.
    pub unknown: Option<(SmolStr, Vec<SmolStr>)>,
}

impl Flaw {
    fn new(key: &str, message: impl Into<String>) -> Self {
        Self { path: vec![key.into()], message: message.into(), unknown: None }
    }

    fn within(mut self, list: &str, item: impl ToString) -> Self {
        self.path.splice(..0, [list.into(), item.to_string()]);
        self
    }
}

/// Refuses a name, given under `key`, that is not among the `known` ones of this `kind`.
fn require<T>(
    key: &str,
    kind: &str,
    name: &SmolStr,
    known: &BTreeMap<SmolStr, T>,
) -> Result<(), Flaw> {
    known.get(name).map(drop).ok_or_else(|| Flaw {
        unknown: Some((name.clone(), known.keys().cloned().collect())),
        ..Flaw::new(key, format!("there is no {kind} {name:?}"))
    })
}

impl TryFrom<MachineFile> for StateMachine {
    type Error = Flaw;

    fn try_from(file: MachineFile) -> Result<Self, Flaw> {
        let MachineFile { parameters, triggers, start, states, transitions, layers: upper } = file;
        let first_values = parameters.into_iter().map(|(name, NumberOrFlag(value))| (name, value));
        let mut parameters: BTreeMap<SmolStr, f32> = first_values.collect();
        if let Some(name) = triggers.iter().find(|&it| parameters.insert(it.clone(), 0.0).is_some())
        {
            return Err(Flaw::new("triggers", format!("{name:?} is declared twice")));
        }
        let base = LayerFile { start, states, transitions, ..LayerFile::default() };
        let mut layers = vec![base.check(&parameters)?];
        for (at, layer) in upper.into_iter().enumerate() {
            let checked = match layers.iter().any(|known| known.name == layer.name) {
                _ if at + 1 >= crate::playback::MAX_LAYERS => {
                    Err(Flaw::new("name", "there are too many layers"))
                }
                true => Err(Flaw::new("name", "a layer needs a \"name\" of its own")),
                false => layer.check(&parameters),
            };
            layers.push(checked.map_err(|flaw| flaw.within("layers", at))?);
        }
        Ok(Self { parameters, triggers: triggers.0, layers })
    }
}

impl StateMachine {
    /// The names of its parameters, of its triggers and of each layer's states, for a tool to show.
    #[doc(hidden)]
    pub fn outline(&self) -> BTreeMap<String, Vec<&str>> {
        let parameters = self.parameters.keys().filter(|name| !self.triggers.contains(name));
        let layers = self.layers.iter().map(|MachineLayer { name, states, .. }| {
            (
                format!("states {name}").trim_end().into(),
                states.keys().map(SmolStr::as_str).collect(),
            )
        });
        let others = [
            ("parameters".into(), parameters.map(SmolStr::as_str).collect()),
            ("triggers".into(), self.triggers.iter().map(SmolStr::as_str).collect()),
        ];
        layers.chain(others).collect()
    }
}

impl LayerFile {
    fn check(self, parameters: &BTreeMap<SmolStr, f32>) -> Result<MachineLayer, Flaw> {
        let Self { name, mask, except, additive, relative_to, mut start, states, .. } = self;
        let weight = self.weight.unwrap_or(1.0);
        if !(0.0..=1.0).contains(&weight) {
            return Err(Flaw::new("weight", "\"weight\" must be from 0 to 1"));
        }
        for (state, motion) in &states {
            check_state(state, motion, parameters).map_err(|flaw| flaw.within("states", state))?;
        }
        match states.keys().next() {
            _ if !start.is_empty() => require("start", "state", &start, &states)?,
            Some(only) if states.len() == 1 => start = only.clone(),
            Some(_) => return Err(Flaw::new("states", "\"start\" must name the first state")),
            None => {}
        }
        let transitions = self.transitions.into_iter().enumerate().map(|(at, transition)| {
            transition.check(&states, parameters).map_err(|flaw| flaw.within("transitions", at))
        });
        Ok(MachineLayer {
            transitions: transitions.collect::<Result<_, _>>()?,
            style: LayerStyle { mask, except, additive, relative_to },
            states: states.into_iter().map(|(state, motion)| (state, Arc::new(motion))).collect(),
            name,
            weight,
            start,
        })
    }
}

fn check_state(
    name: &str,
    motion: &Motion,
    parameters: &BTreeMap<SmolStr, f32>,
) -> Result<(), Flaw> {
    motion.check().map_err(|(key, cause)| Flaw::new(key, cause))?;
    if name.is_empty() {
        return Err(Flaw::new("clip", "a state needs a name"));
    } else if !motion.layer.is_empty() {
        return Err(Flaw::new("layer", "a state of another layer goes under \"layers\""));
    }
    motion.parameters().try_for_each(|name| require("blend", "parameter", name, parameters))
}

impl TransitionFile {
    fn check(
        self,
        states: &BTreeMap<SmolStr, Motion>,
        parameters: &BTreeMap<SmolStr, f32>,
    ) -> Result<Transition, Flaw> {
        let Self { from, to, when, after, fade } = self;
        if to.is_empty() || (when.trim().is_empty() && after.is_none()) {
            return Err(Flaw::new("to", "a transition needs \"to\", and \"when\" or \"after\""));
        }
        require("to", "state", &to, states)?;
        from.iter().try_for_each(|state| require("from", "state", state, states))?;
        let when = Condition::parse(&when).map_err(|cause| Flaw::new("when", cause))?;
        when.parameters().try_for_each(|name| require("when", "parameter", name, parameters))?;
        match [("after", after), ("fade", fade)].iter().find(|it| it.1.is_some_and(|it| it < 0.0)) {
            Some((key, _)) => Err(Flaw::new(key, format!("\"{key}\" must be 0 or more"))),
            None => Ok(Transition { from, to, when, after: after.unwrap_or(0.0), fade }),
        }
    }
}

impl MachineLayer {
    /// The first transition that is open from a state which has played this many cycles.
    pub fn next(
        &self,
        state: &SmolStr,
        cycles: f64,
        parameter: impl Fn(&str) -> f32,
    ) -> Option<&Transition> {
        self.transitions.iter().find(|Transition { from, to, when, after, .. }| {
            let leads_on = if from.is_empty() { to != state } else { from.contains(state) };
            leads_on && cycles >= f64::from(*after) && when.holds(&parameter)
        })
    }
}
