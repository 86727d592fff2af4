//! From a sound's name to one clip to play, by way of the game's banks.

use crate::bank::Bank;
use crate::extension::Audio;
use crate::settings::AudioSettings;
use crate::sound::{Origin, Sound};
use crate::style::{Style, Take};
use scurry::{Error, Handle, Random, Snapshot};

/// What the last bank to have something has of it.
pub(crate) fn in_banks<T>(world: &Snapshot, mut find: impl FnMut(&Bank) -> Option<T>) -> Option<T> {
    let AudioSettings { banks, .. } = world.settings::<Audio>()?;
    banks.iter().rev().map(Handle::get).find_map(|bank| find(&bank))
}

impl Sound {
    /// Draws a variation, other than the one that `last` says, and notes which it was there.
    pub(crate) fn draw(
        &self,
        world: &Snapshot,
        random: &mut Random,
        last: &mut Option<usize>,
    ) -> Result<Option<Take>, Error> {
        let clip = match &self.0 {
            Origin::Silence => return Ok(None),
            Origin::Clip(clip) => clip.clone(),
            Origin::Path(path) => world.load(path)?,
            Origin::Event(name) => {
                let draw = |bank: &Bank| Some(bank.events.get(name.as_str())?.draw(random, *last));
                let (take, place) =
                    in_banks(world, draw).ok_or_else(|| unknown("sound event", name))?;
                *last = Some(place);
                return Ok(Some(take));
            }
        };
        Ok(Some(Take { clip, style: Style::PLAIN }))
    }
}

pub(crate) fn unknown(what: &str, name: &str) -> Error {
    Error::custom(format_args!("none of the \"banks\" of \"Audio\" has the {what} \"{name}\""))
}
