//! Rebinding: gives an action the control that the player has pressed, in this run and the next.

use crate::gestures::announce;
use crate::ties;
use crate::widgets::{BindingNut, Changed};
use scurry::serde_json::json;
use scurry::{Binding, Control, NutId, World};

/// What is known of the game's actions from before the player changed them.
#[derive(Clone, Default)]
pub(crate) struct Rebinder {
    /// The number of actions that have been seen. The engine only ever appends one.
    seen: usize,
    /// The action and the index of each binding that the game has made to go backward, as `-S` does.
    backward: Vec<(String, usize)>,
}

impl Rebinder {
    /// Gives the player's bindings to the actions that the game has added since the last call.
    pub fn adopt_new_actions(&mut self, world: &mut World) {
        let mut added = Vec::new();
        for (action, bindings) in world.input().actions().skip(self.seen) {
            let backward =
                (0..bindings.len()).filter(|&at| is_backward(bindings[at]) == Some(true));
            self.backward.extend(backward.map(|at| (action.to_owned(), at)));
            added.push(action.to_owned());
        }
        self.seen += added.len();
        if world.host().is_none() {
            added.iter().for_each(|action| ties::apply_kept_bindings(world, action));
        }
    }

    /// The new control takes the old one's part: backward stays backward, and pad 1 stays pad 1.
    pub fn rebind(&self, world: &mut World, button: NutId, pressed: Binding) {
        let Some(BindingNut { action, index, .. }) = world.fields(button).cloned() else { return };
        let Some(mut bindings) = bindings_of(world, &action).map(Vec::from) else { return };
        let former = bindings.get(index).copied();
        let was_made_backward = || self.backward.contains(&(action.clone(), index));
        let goes_back = former.and_then(is_backward).unwrap_or_else(was_made_backward);
        let mut new = if goes_back { pressed.times(-1.0) } else { pressed };
        if let Control::PadButton(_) | Control::PadAxis(_) = new.control {
            new.pad = former.and_then(|it| it.pad);
        }
        match bindings.get_mut(index) {
            Some(binding) => *binding = new,
            None => bindings.push(new),
        }
        ties::rebind(world, &action, &bindings);
        announce(world, button, |name| Changed { widget: button, name, value: json!(new) });
    }
}

/// Whether a binding gives a negative value. An axis does not tell, since its sign is also the way in
/// which it is pushed: `-PadLeftY` may be a button that pulling the stick back presses.
fn is_backward(Binding { control, scale, .. }: Binding) -> Option<bool> {
    matches!(control, Control::Key(_) | Control::PadButton(_)).then_some(scale < 0.0)
}

pub(crate) fn bindings_of<'w>(world: &'w World, action: &str) -> Option<&'w [Binding]> {
    world.input().actions().find(|(name, _)| *name == action).map(|(_, bindings)| bindings)
}
