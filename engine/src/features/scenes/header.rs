//! Reads the keys that all types of nut share: the name, the transform and `"keepRunning"`.

use crate::base::{AngleOrder, Error, ErrorKind, Transform};
use crate::features::scripting::SCRIPT;
use crate::world::{Kind, NutHeader, Registry, TypeInfo};
use glam::{Quat, Vec3};
use scurry_assets::{AssetError, Expansion, NutKey};
use serde::de::DeserializeOwned;
use std::sync::Arc;

const VECTORS: [NutKey; 3] = [NutKey::Position, NutKey::EulerAngles, NutKey::Scale];

/// The exact `"$rotation"` is used only if it is this close to the angles, so that editing the
/// angles by hand takes effect.
const SAME_ROTATION: f32 = 1e-5;

impl NutHeader {
    /// The header of the current nut, whose type has this index.
    #[inline]
    pub(super) fn read(nut: &Expansion<'_>, kind: u32, types: &Registry) -> Result<Self, Error> {
        let of = &types.kinds[kind as usize];
        let unnamed = || nut.get(NutKey::Name).unwrap_or(nut.overlay().top());
        Ok(Self {
            kind,
            name: nut.name().ok_or_else(|| Error::of(ErrorKind::NoName).at(unnamed()))?.into(),
            transform: if of.spatial { transform(nut, of, types)? } else { Transform::IDENTITY },
            keep_running: read_key(nut, NutKey::KeepRunning)?,
            is_from_prefab: nut.is_from_prefab(),
        })
    }

    /// All of a header's invalid values, since [`read`](Self::read) stops at the first.
    pub(super) fn errors(nut: &Expansion<'_>, is_spatial: bool) -> Vec<Error> {
        let vectors = VECTORS.into_iter().filter(|_| is_spatial).map(|key| vector(nut, key).err());
        vectors.chain([read_key::<bool>(nut, NutKey::KeepRunning).err()]).flatten().collect()
    }
}

#[inline]
pub(super) fn transform(
    nut: &Expansion<'_>,
    kind: &Kind,
    types: &Registry,
) -> Result<Transform, Error> {
    let position = vector(nut, NutKey::Position)?.unwrap_or(Vec3::ZERO);
    let (key, order) = match nut.depth_of(NutKey::YawPitchRoll) {
        Some(depth) if yaw_pitch_roll_decides(nut, depth, kind, types)? => {
            (NutKey::YawPitchRoll, AngleOrder::YawPitchRoll)
        }
        _ => (NutKey::EulerAngles, AngleOrder::Euler),
    };
    let approx = vector(nut, key)?.map_or(Quat::IDENTITY, |angles| order.rotation(angles));
    let agrees =
        |exact: &Quat| [approx, -approx].iter().any(|it| it.abs_diff_eq(*exact, SAME_ROTATION));
    let exact: Option<Quat> = read_key(nut, NutKey::Rotation)?;
    let scale = vector(nut, NutKey::Scale)?.unwrap_or(Vec3::ONE);
    Ok(Transform { position, rotation: exact.filter(agrees).unwrap_or(approx), scale })
}

/// Whether `"yawPitchRoll"`, found at overlay `depth`, wins over `"eulerAngles"`. The key in the
/// topmost object wins.
fn yaw_pitch_roll_decides(
    nut: &Expansion<'_>,
    depth: usize,
    kind: &Kind,
    types: &Registry,
) -> Result<bool, Error> {
    let script = script_of(nut, types);
    let euler_depth = nut.depth_of(NutKey::EulerAngles);
    if !kind.is_transform_key(NutKey::YawPitchRoll.text(), script.as_deref()) {
        return Ok(false);
    } else if euler_depth != Some(depth) {
        return Ok(euler_depth.is_none_or(|other| depth < other));
    }
    match (vector(nut, NutKey::YawPitchRoll)?, vector(nut, NutKey::EulerAngles)?) {
        (Some(_), Some(_)) => {
            let at = nut.get(NutKey::YawPitchRoll).unwrap_or(nut.overlay().top());
            Err(at.error(r#"set "yawPitchRoll" or "eulerAngles", not both"#).into())
        }
        (given, _) => Ok(given.is_some()),
    }
}

/// What the nut's script declares, if it has one that loads.
pub(super) fn script_of(nut: &Expansion<'_>, types: &Registry) -> Option<Arc<TypeInfo>> {
    let (language, path) = types.language().zip(nut.overlay().get(SCRIPT))?;
    (language.read)(path).ok()?.type_info()
}

#[inline]
fn vector(nut: &Expansion<'_>, key: NutKey) -> Result<Option<Vec3>, Error> {
    nut.vector(key).map_err(in_key(key.text()))
}

#[inline]
pub(super) fn read_key<T: DeserializeOwned + Default>(
    nut: &Expansion<'_>,
    key: NutKey,
) -> Result<T, Error> {
    nut.get(key).map_or_else(|| Ok(T::default()), |value| value.read().map_err(in_key(key.text())))
}

/// Returns a function that prefixes an error's message with a key.
pub(super) fn in_key(key: &str) -> impl FnOnce(AssetError) -> Error {
    move |cause| AssetError { message: format!("\"{key}\": {}", cause.message), ..cause }.into()
}
