//! Reads and writes the property that a tween moves, as up to four numbers.

use crate::base::{Error, ErrorKind, NutId, normalized};
use crate::features::rendering::Appearance;
use crate::world::{Property, PropertyKind, World};
use glam::{Quat, Vec4};
use scurry_assets::json::same_name;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How a property is reached. The common ones are written directly, and any other through JSON.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Target {
    Position,
    Rotation,
    Scale,
    Opacity,
    Tint,
    Flash,
    /// With its count of numbers.
    Named(u8),
    NamedRotation,
}

impl Target {
    /// Finds a nut's property, which is to be given values of `width` numbers.
    pub fn of(world: &World, nut: NutId, name: &str, width: usize) -> Result<Self, Error> {
        let refuse = |cause: &str| {
            Error::new(ErrorKind::BadRequest, &[&format_args!("a tween of \"{name}\""), &cause])
        };
        let described = world.described(nut, name);
        let is_builtin = |own: &str| same_name(own, name) && world.kind(nut.slot).spatial;
        let is_appearance = |own: &str| is_builtin(own) && !world.has_yielded(nut.slot, own);
        let target = match world.property(nut, name) {
            Err(_) if is_builtin("rotation") => Self::Rotation,
            Err(error) => return Err(error),
            Ok(_) if is_builtin("position") => Self::Position,
            Ok(_) if is_builtin("scale") => Self::Scale,
            Ok(_) if is_appearance("opacity") => Self::Opacity,
            Ok(_) if is_appearance("tint") => Self::Tint,
            Ok(_) if is_appearance("flash") => Self::Flash,
            Ok(value) => {
                let (_, width) = numbers(&value).ok_or_else(|| refuse("it holds no numbers"))?;
                match &described {
                    Some(Property { kind: PropertyKind::Quat, .. }) => Self::NamedRotation,
                    _ => Self::Named(width),
                }
            }
        };
        let is_named = matches!(target, Self::Named(_) | Self::NamedRotation);
        match (target.width(), width) {
            _ if is_named && described.is_some_and(|it| it.resets_skipped) => {
                Err(refuse("that would reset the fields of its type that serde skips"))
            }
            (4, 1) if target.is_rotation() => Err(refuse("it takes a quaternion")),
            // A script has no vector of two.
            (_, 1) | (2, 3) => Ok(target),
            (wanted, given) if wanted == given => Ok(target),
            (wanted, given) => {
                Err(refuse(&format!("it holds {wanted} numbers, and is given {given}")))
            }
        }
    }

    fn is_rotation(self) -> bool {
        matches!(self, Self::Rotation | Self::NamedRotation)
    }

    fn width(self) -> usize {
        match self {
            Self::Opacity => 1,
            Self::Rotation | Self::NamedRotation => 4,
            Self::Named(width) => width.into(),
            _ => 3,
        }
    }

    pub fn read(self, world: &World, nut: NutId, name: &str) -> Vec4 {
        let own = world.at(nut.slot);
        let appearance = || own.get::<Appearance>().cloned().unwrap_or_default();
        match self {
            Self::Position => own.position().extend(0.0),
            Self::Rotation => own.rotation().into(),
            Self::Scale => own.scale().extend(0.0),
            Self::Opacity => Vec4::splat(appearance().opacity),
            Self::Tint => appearance().tint.extend(0.0),
            Self::Flash => appearance().flash.extend(0.0),
            Self::Named(_) | Self::NamedRotation => {
                world.property(nut, name).ok().and_then(|it| numbers(&it)).unwrap_or_default().0
            }
        }
    }

    /// The value that lies an amount on from another.
    pub fn plus(self, value: Vec4, amount: Vec4) -> Vec4 {
        if self.is_rotation() {
            (rotation(amount) * rotation(value)).into()
        } else {
            value + amount
        }
    }

    /// The amount from one value to another.
    pub fn minus(self, to: Vec4, from: Vec4) -> Vec4 {
        if self.is_rotation() {
            (rotation(to) * rotation(from).inverse()).into()
        } else {
            to - from
        }
    }

    pub fn between(self, from: Vec4, to: Vec4, progress: f32) -> Vec4 {
        match self {
            _ if progress == 1.0 => to,
            _ if self.is_rotation() => rotation(from).slerp(rotation(to), progress).into(),
            _ => from + (to - from) * progress,
        }
    }

    pub fn write(
        self,
        world: &mut World,
        nut: NutId,
        name: &str,
        value: Vec4,
    ) -> Result<(), Error> {
        let (edit, vector) = (world.edit(nut), value.truncate());
        match self {
            Self::Position => edit.set_position(vector),
            Self::Rotation => edit.set_rotation(rotation(value)),
            Self::Scale => edit.set_scale(vector),
            Self::Opacity => edit.modify_appearance(move |it| it.opacity = value.x),
            Self::Tint => edit.modify_appearance(move |it| it.tint = vector),
            Self::Flash => edit.modify_appearance(move |it| it.flash = vector),
            Self::Named(width) => {
                return world.set_property(nut, name, json(world, nut, name, value, width));
            }
            Self::NamedRotation => {
                return world.set_property(nut, name, rotation(value).to_array().into());
            }
        };
        Ok(())
    }
}

fn rotation(value: Vec4) -> Quat {
    normalized(Quat::from_vec4(value)).unwrap_or_default()
}

/// The numbers of a property's value, and their count.
fn numbers(value: &Value) -> Option<(Vec4, u8)> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let mut vector = Vec4::ZERO;
    for (item, at) in items.iter().zip(0..4) {
        vector[at] = item.as_f64()? as f32;
    }
    (1..=4).contains(&items.len()).then_some((vector, items.len() as u8))
}

/// A value as its property takes it. A whole number is rounded, and an easing that overshoots stops
/// at the property's range.
fn json(world: &World, nut: NutId, name: &str, value: Vec4, width: u8) -> Value {
    if width > 1 {
        return value.to_array()[..usize::from(width).min(4)].into();
    }
    let number = f64::from(value.x);
    match world.find_property(&world.types, nut, name) {
        Ok((_, property)) if property.kind == PropertyKind::Integer => {
            (property.clamp(number.round()).as_f64().unwrap_or_default() as i64).into()
        }
        Ok((_, property)) => property.clamp(number),
        Err(_) => number.into(),
    }
}
