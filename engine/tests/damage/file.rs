//! Seeded damage to a whole JSON file.

use crate::damage::{damage_bytes, damage_json};
use scurry::Random;
use scurry::serde_json::Value;

/// The bytes of a damaged file. Most are still JSON, so that the damage reaches what follows.
pub fn damaged_file(sound: &Value, random: &mut Random) -> Vec<u8> {
    let mut value = sound.clone();
    (0..=random.below(3)).for_each(|_| damage_json(&mut value, random));
    let mut bytes = value.to_string().into_bytes();
    if random.chance(0.1) {
        damage_bytes(&mut bytes, random);
    }
    bytes
}
