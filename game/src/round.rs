//! State that belongs to no nut.

use scurry::prelude::*;
use scurry::{Error, Stored};

/// The stings that the player can take.
pub const FULL_HEALTH: u32 = 5;

/// The score and the player's health. A round lasts from level to level, until a restart.
#[derive(Serialize, Deserialize)]
pub struct Round {
    /// How many enemies have been shot.
    pub popped: u32,
    /// The round is lost at 0.
    pub health: u32,
    /// Whether the player has reached the prize.
    pub won: bool,
}

impl Round {
    /// The message for the player if the round is over.
    pub fn end_message(&self) -> Option<&'static str> {
        match (self.won, self.health) {
            (true, _) => Some("The golden acorn is yours!"),
            (false, 0) => Some("Burred out"),
            _ => None,
        }
    }
}

impl Extension for Round {
    type Settings = ();
    const SCOPE: Scope = Scope::Game;

    fn new(_: &(), _: &mut World) -> Self {
        Self { popped: 0, health: FULL_HEALTH, won: false }
    }

    fn save(&self) -> Result<Stored, Error> {
        Stored::text(self)
    }

    fn load(&mut self, stored: &Stored, _: &mut World) -> Result<(), Error> {
        *self = stored.read()?;
        Ok(())
    }
}
