//! The keyboard, the mouse and the gamepads, as hooks see them.
//!
//! Each frame gets a list of events, from which all input state is derived. So recording that list
//! records all input.
//!
//! ```text
//! window, pads, script > events > raw view > Stage::First > minus captured > update's view
//!                                                                          > fixed_update's view
//! ```

mod action;
mod binding;
mod button;
mod event;
pub(crate) mod key;
mod pad;
mod script;
mod view;
mod views;

pub use action::ActionId;
pub use binding::{Binding, Control};
pub use button::{Button, ButtonState};
pub use event::InputEvent;
pub use key::{Key, Modifiers};
pub use pad::{Pad, PadAxis, PadButton};
pub(crate) use script::InputScript;
pub use view::Input;
pub use views::Capture;
pub(crate) use views::InputViews;
