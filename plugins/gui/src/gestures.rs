//! What each widget does with what the player does to it.

use crate::ties::Tie;
use crate::widgets::{
    BindingNut, ButtonNut, Changed, CheckboxNut, ChoiceNut, Pressed, ScrollNut, SliderNut,
    TextFieldNut,
};
use scurry::serde_json::Value;
use scurry::{Error, Nut, NutId, NutRef, World};

/// The presses of a key that take a slider with no step from one end to the other.
const KEY_STEPS: f64 = 20.0;

/// What the player does to a widget, by whatever device.
pub(crate) enum Gesture {
    /// Enter, a pad's south button, or a click.
    Activate,
    /// -1 for left, and 1 for right.
    Nudge(i8),
    /// The pointer holds a slider this far along its track, from 0 to 1.
    Slide(f32),
    /// A text field now has this text.
    Type(String),
    /// A text field has lost the caret, or the wait for a binding is over.
    Finish,
    ScrollTo(f32),
}

/// A widget with a value that can be tied.
trait Control: Nut {
    fn tie(&self) -> Tie;
    fn value(&self) -> Option<Value>;
    /// Takes the value that it is tied to. Returns false if that is of the wrong sort.
    fn adopt(&mut self, value: &Value) -> bool;
    fn respond(&mut self, gesture: &Gesture);
}

impl Control for SliderNut {
    fn tie(&self) -> Tie {
        Tie { setting: self.setting.clone(), profile: self.profile.clone() }
    }

    fn value(&self) -> Option<Value> {
        self.value.is_finite().then(|| self.value.into())
    }

    fn adopt(&mut self, value: &Value) -> bool {
        value.as_f64().map(|value| self.value = value).is_some()
    }

    fn respond(&mut self, gesture: &Gesture) {
        let (span, step) = (self.max - self.min, self.step.copysign(self.max - self.min));
        let offset = match *gesture {
            Gesture::Nudge(way) => {
                self.value - self.min
                    + f64::from(way) * if step != 0.0 { step } else { span / KEY_STEPS }
            }
            Gesture::Slide(share) => f64::from(share) * span,
            _ => return,
        };
        let stepped = self.min + if step != 0.0 { (offset / step).round() * step } else { offset };
        // Six digits are more than a slider has pixels, and keep 0.1 + 0.2 from showing its error.
        let value =
            ((stepped * 1e6).round() / 1e6).max(self.min.min(self.max)).min(self.min.max(self.max));
        self.value = if value.is_finite() { value } else { self.value };
    }
}

impl Control for CheckboxNut {
    fn tie(&self) -> Tie {
        Tie { setting: self.setting.clone(), profile: self.profile.clone() }
    }

    fn value(&self) -> Option<Value> {
        Some(self.checked.into())
    }

    fn adopt(&mut self, value: &Value) -> bool {
        value.as_bool().map(|checked| self.checked = checked).is_some()
    }

    fn respond(&mut self, gesture: &Gesture) {
        self.checked ^= matches!(gesture, Gesture::Activate);
    }
}

impl Control for TextFieldNut {
    fn tie(&self) -> Tie {
        Tie { profile: self.profile.clone(), ..Tie::default() }
    }

    fn value(&self) -> Option<Value> {
        Some(self.text.as_str().into())
    }

    fn adopt(&mut self, value: &Value) -> bool {
        value.as_str().map(|text| self.text = text.into()).is_some()
    }

    fn respond(&mut self, gesture: &Gesture) {
        match gesture {
            Gesture::Activate => self.editing = true,
            Gesture::Finish => self.editing = false,
            Gesture::Type(text) => self.text.clone_from(text),
            _ => {}
        }
    }
}

impl Control for ChoiceNut {
    fn tie(&self) -> Tie {
        Tie { setting: self.setting.clone(), profile: self.profile.clone() }
    }

    fn value(&self) -> Option<Value> {
        self.value_at(self.selected)
    }

    /// A value that is none of its options leaves it as it is.
    fn adopt(&mut self, value: &Value) -> bool {
        let is_at = |&at: &usize| self.value_at(at).is_some_and(|own| is_same(&own, value));
        self.selected = Some(self.selected)
            .into_iter()
            .chain(0..self.options.len())
            .find(is_at)
            .unwrap_or(self.selected);
        true
    }

    fn respond(&mut self, gesture: &Gesture) {
        let count = self.options.len().max(1);
        self.selected = match gesture {
            Gesture::Activate | Gesture::Nudge(1) => (self.selected % count + 1) % count,
            Gesture::Nudge(_) => (self.selected % count + count - 1) % count,
            _ => self.selected,
        };
    }
}

/// A file may write 1 for 1.0, and "High" for "high".
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.eq_ignore_ascii_case(b),
        (Value::Number(a), Value::Number(b)) => {
            a.as_f64().map(|it| it as f32) == b.as_f64().map(|it| it as f32)
        }
        _ => a == b,
    }
}

/// Has a control show what it is tied to.
pub(crate) fn refresh(world: &mut World, nut: NutId) {
    fn of<C: Control>(world: &mut World, nut: NutId) {
        let Some(tie) = world.fields(nut).map(C::tie) else { return };
        let outcome = tie.read(world).and_then(|value| {
            let value = value.filter(|it| !it.is_null());
            match value
                .filter(|value| world.fields_mut(nut).is_some_and(|it: &mut C| !it.adopt(value)))
            {
                Some(value) => {
                    Err(Error::custom(format_args!("it cannot show {value}, which it is tied to")))
                }
                None => Ok(()),
            }
        });
        outcome.unwrap_or_else(|error| world.report_of(nut, error));
    }
    for refresh in [of::<SliderNut>, of::<CheckboxNut>, of::<TextFieldNut>, of::<ChoiceNut>] {
        refresh(world, nut);
    }
}

/// Gives a gesture to a widget of any type.
pub(crate) fn apply(world: &mut World, nut: NutId, gesture: &Gesture) {
    for operate in [
        operate::<SliderNut>,
        operate::<CheckboxNut>,
        operate::<TextFieldNut>,
        operate::<ChoiceNut>,
    ] {
        operate(world, nut, gesture);
    }
    if let Some(button) = world.fields_mut::<BindingNut>(nut) {
        button.waiting = matches!(gesture, Gesture::Activate);
    }
    match *gesture {
        Gesture::Activate if world.fields::<ButtonNut>(nut).is_some() => {
            announce(world, nut, |name| Pressed { button: nut, name })
        }
        Gesture::ScrollTo(offset) => {
            world.fields_mut(nut).into_iter().for_each(|it: &mut ScrollNut| it.scroll = offset)
        }
        _ => {}
    }
}

fn operate<C: Control>(world: &mut World, nut: NutId, gesture: &Gesture) {
    let Some(control) = world.fields_mut::<C>(nut) else { return };
    let before = control.value();
    control.respond(gesture);
    let Some(value) = control.value().filter(|value| Some(value) != before.as_ref()) else {
        return;
    };
    match control.tie().write(world, &value) {
        Ok(()) => announce(world, nut, |name| Changed { widget: nut, name, value }),
        Err(error) => world.report_of(nut, error),
    }
}

/// Sends a message, which has the widget's name, to that widget and every nut above it.
pub(crate) fn announce<M: Clone + Send + Sync + 'static>(
    world: &mut World,
    widget: NutId,
    message: impl FnOnce(String) -> M,
) {
    let Some(nut) = world.nut(widget) else { return };
    let (message, mut next) = (message(nut.name().into()), Some(widget));
    while let Some(nut) = next {
        next = world.nut(nut).and_then(NutRef::parent).map(NutRef::id);
        world.edit(nut).send(message.clone());
    }
}
