//! The keyboard, the mouse and the gamepads, as hooks see them.
//!
//! All input is a list of events for each frame, and everything else here follows from that list.
//! So to record the list is to record it all.
//!
//! ```text
//! window, pads, script > events > raw view > Stage::First > less what is captured > update's view
//!                                                                                 > fixed_update's view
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
pub(crate) use views::Views;
