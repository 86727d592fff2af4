//! Seeded damage to what a parser reads. The tests of the plugins and of the game include it too.

use scurry::Random;
use scurry::serde_json::{Value, json};

/// The edges of the types that numbers are read as.
const WHOLE_NUMBERS: [u64; 9] =
    [0, 1, 2, 255, 1 << 16, (1 << 31) - 1, (1 << 32) - 1, 1 << 32, u64::MAX];
const FRACTIONS: [f64; 8] = [0.0, -1.0, 0.5, 1e-40, 1e9, 3e38, -3e38, 1e300];

pub fn pick<'a, T>(all: &'a [T], random: &mut Random) -> &'a T {
    &all[random.below(all.len())]
}

/// Changes one value anywhere, and mostly keeps its type.
pub fn damage_json(root: &mut Value, random: &mut Random) {
    let place = random.below(all_values(root).len());
    let (all, keeps_type) = (all_values(root), random.chance(0.9));
    let kind = std::mem::discriminant(all[place]);
    let mut others = all.clone();
    others.retain(|&other| !keeps_type || std::mem::discriminant(other) == kind);
    let other = Value::clone(*pick(&others, random));
    let value = nth_value(root, &mut { place }).unwrap();
    match value {
        _ if !keeps_type || random.chance(0.25) => *value = other,
        Value::Null => *value = other,
        Value::Bool(flag) => *flag ^= true,
        Value::Number(number) => {
            *value = match (number.as_u64(), random.below(4)) {
                (Some(whole), 0) => json!(whole.wrapping_add_signed(*pick(&[-1, 1], random))),
                (Some(whole), 1) => json!(whole ^ 1 << random.below(34)),
                (Some(_), 2) => json!(pick(&WHOLE_NUMBERS, random)),
                _ => json!(pick(&FRACTIONS, random)),
            }
        }
        Value::String(text) => {
            let mut bytes = std::mem::take(text).into_bytes();
            damage_bytes(&mut bytes, random);
            *text = String::from_utf8_lossy(&bytes).into();
        }
        Value::Array(items) if items.is_empty() => items.push(other),
        Value::Array(items) => {
            let [one, another] = [(); 2].map(|()| random.below(items.len()));
            match random.below(3) {
                0 => drop(items.remove(one)),
                1 => items.insert(one, items[another].clone()),
                _ => items.swap(one, another),
            }
        }
        Value::Object(entries) => {
            let lost = entries.keys().nth(random.below(entries.len())).cloned();
            entries.retain(|key, _| Some(key) != lost.as_ref());
        }
    }
}

/// Damages bytes in one place.
pub fn damage_bytes(bytes: &mut Vec<u8>, random: &mut Random) {
    let (at, any) = (random.below(bytes.len()), random.bits() as u8);
    match random.below(12) {
        0 => bytes.truncate(at),
        1 if at < bytes.len() => drop(bytes.remove(at)),
        2..=4 if at < bytes.len() => bytes[at] ^= 1 << (any % 8),
        5..=7 if at < bytes.len() => bytes[at] = *pick(&[0, 1, 0x7F, any], random),
        // The largest length, and no number.
        8..=10 => bytes.iter_mut().skip(at).take(4).for_each(|byte| *byte = 0xFF),
        _ => bytes.insert(at, any),
    }
}

/// Each value before those within it.
fn all_values(root: &Value) -> Vec<&Value> {
    let (mut all, mut open) = (Vec::new(), vec![root]);
    while let Some(value) = open.pop() {
        all.push(value);
        match value {
            Value::Array(items) => open.extend(items.iter().rev()),
            Value::Object(entries) => open.extend(entries.values().rev()),
            _ => {}
        }
    }
    all
}

/// In the order of [`all_values`].
fn nth_value<'a>(value: &'a mut Value, place: &mut usize) -> Option<&'a mut Value> {
    let Some(rest) = place.checked_sub(1) else { return Some(value) };
    *place = rest;
    match value {
        Value::Array(items) => items.iter_mut().find_map(|item| nth_value(item, place)),
        Value::Object(entries) => entries.values_mut().find_map(|item| nth_value(item, place)),
        _ => None,
    }
}
