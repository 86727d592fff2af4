//! Resolves a sound to one clip, through the game's banks.

use crate::bank::Bank;
use crate::extension::Audio;
use crate::params::{PlayParams, Variation};
use crate::settings::AudioSettings;
use crate::sound::{Origin, Sound};
use scurry::{Error, Handle, Random, Snapshot};

/// The result of `find` for the last bank that has one, so that later banks override earlier ones.
pub(crate) fn in_banks<T>(world: &Snapshot, mut find: impl FnMut(&Bank) -> Option<T>) -> Option<T> {
    let AudioSettings { banks, .. } = world.settings::<Audio>()?;
    banks.iter().rev().map(Handle::get).find_map(|bank| find(&bank))
}

impl Sound {
    /// Picks a variation other than `last`, and stores its index in `last`.
    pub(crate) fn pick(
        &self,
        world: &Snapshot,
        random: &mut Random,
        last: &mut Option<usize>,
    ) -> Result<Option<Variation>, Error> {
        let clip = match &self.0 {
            Origin::Silence => return Ok(None),
            Origin::Clip(clip) => clip.clone(),
            Origin::Path(path) => world.load(path)?,
            Origin::Event(name) => {
                let pick = |bank: &Bank| Some(bank.events.get(name.as_str())?.pick(random, *last));
                let (variation, index) =
                    in_banks(world, pick).ok_or_else(|| unknown("sound event", name))?;
                *last = Some(index);
                return Ok(Some(variation));
            }
        };
        Ok(Some(Variation { clip, params: PlayParams::DEFAULT }))
    }
}

pub(crate) fn unknown(what: &str, name: &str) -> Error {
    Error::custom(format_args!("none of the \"banks\" of \"Audio\" has the {what} \"{name}\""))
}
