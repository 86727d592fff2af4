//! Impact sounds for bodies that collide.

use crate::bank::ImpactTier;
use crate::extension::Audio;
use crate::lookup::{in_banks, unknown};
use crate::play::Play;
use crate::sound::Sound;
use scurry::{Component, Contact, Describe, Error, NutRef, PropertyKind, Snapshot, World};
use serde::{Deserialize, Serialize};

/// Gives a body an impact sound, which is louder for a harder hit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Surface {
    /// The surface's material: a name among the `"impacts"` of a [`Bank`](crate::Bank).
    pub material: String,
    /// A sound that overrides the material's.
    pub sound: Sound,
}

impl Surface {
    /// A surface with the impact sounds of a bank's material.
    pub fn of(material: &str) -> Self {
        Self { material: material.into(), ..Self::default() }
    }

    /// The sound and volume for an impulse, or `None` if the impulse is too weak.
    fn sound_at(&self, world: &Snapshot, impulse: f32) -> Result<Option<(Sound, f32)>, Error> {
        let choose = |tiers: &[ImpactTier]| {
            let tier = tiers.iter().rfind(|tier| impulse >= tier.min_impulse)?;
            let sound = if self.sound.is_silence() { &tier.sound } else { &self.sound };
            (!sound.is_silence()).then(|| (sound.clone(), (impulse / tier.full_impulse).min(1.0)))
        };
        if self.material.is_empty() {
            return Ok(choose(&[ImpactTier::default()]));
        }
        in_banks(world, |bank| Some(choose(bank.impacts.get(&self.material)?)))
            .ok_or_else(|| unknown("surface material", &self.material))
    }
}

impl Component for Surface {
    fn describe(ty: &mut Describe<Self>) {
        ty.help("material", "What it is made of: a name among a bank's \"impacts\".")
            .help("sound", "A sound of this nut's own, in place of its material's.")
            .kind("sound", PropertyKind::Resource("Sound"));
    }
}

/// Plays the impact sound of each of a contact's two bodies, or one sound if both are equal.
pub(crate) fn play_impacts(world: &mut World, contact: &Contact) {
    if contact.trigger || world.is_resimulating() {
        return;
    }
    let [first, second] = contact.nuts.map(|nut| {
        let surface: &Surface = world.nut(nut)?.get()?;
        surface.sound_at(world, contact.impulse).unwrap_or_else(|error| {
            let path = world.nut(nut).map(NutRef::path).unwrap_or_default();
            world.report(Error::custom(format_args!("{path}: {error}")));
            None
        })
    });
    let second = second.filter(|second| Some(second) != first.as_ref());
    for (sound, volume) in first.into_iter().chain(second) {
        let play = Play::new(sound).at(contact.point).volume(volume);
        Audio::with_soundscape(world, |soundscape| soundscape.add_impact(play));
    }
}
