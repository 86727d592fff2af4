//! Reads an MTL file. A malformed statement is a warning, and the rest of the file still counts.
//!
//! tobj's MTL reader is not used: it takes a map's options for part of the file name, panics on a
//! colour of one number, and fails the whole file at its first bad statement.

use glam::{Vec2, Vec3};

use super::statements::{Statement, for_each, number};
use crate::import::material::{ImageRef, ImportedMaterial, MapRole, set_v_up_tiling};
use crate::limits::{MAX_MATERIALS, check_limit};
use crate::{AlphaMode, AssetError, ErrorKind, Material, TextureWrap};

/// The materials in `text`, the contents of `file`, each with its name.
pub(super) fn parse(
    file: &str,
    text: &str,
    mut warn: impl FnMut(AssetError),
) -> Result<Vec<(String, ImportedMaterial)>, AssetError> {
    let mut materials = Vec::new();
    for_each(text, |statement| {
        let at_line = |message| AssetError::malformed(file, statement.line, message);
        if statement.keyword == "newmtl" {
            let name = statement.rest.to_owned();
            materials.push(MtlMaterial { name, ..MtlMaterial::default() });
            return check_limit(materials.len(), MAX_MATERIALS, "materials").map_err(at_line);
        }
        if let Some(material) = materials.last_mut()
            && let Err(message) = material.read(statement)
        {
            warn(at_line(message));
        }
        Ok(())
    })?;
    if materials.is_empty() && text.contains('\0') {
        return Err(AssetError::new(ErrorKind::Malformed, file, "this is not an MTL file"));
    }
    for line in materials.iter().filter_map(MtlMaterial::lost_alpha_map) {
        let message = "map_d is left out: opacity is read from the alpha of map_Kd's image";
        warn(AssetError::new(ErrorKind::Missing, file, message).at_line(line));
    }
    Ok(materials.into_iter().map(|material| material.finish(file)).collect())
}

/// A material being read. Its statements may come in any order.
#[derive(Default)]
struct MtlMaterial {
    name: String,
    material: Material,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    metalness: Option<f32>,
    is_matte: bool,
    maps: Vec<(MapRole, Map)>,
    alpha_map: Option<Map>,
}

impl MtlMaterial {
    fn read(&mut self, statement: Statement<'_>) -> Result<(), String> {
        let share = || scalar(statement).map(|value| Some(value.clamp(0.0, 1.0)));
        let material = &mut self.material;
        match statement.keyword {
            "kd" => material.diffuse = color(statement)?.min(Vec3::ONE),
            "ks" => {
                (material.specular, material.smoothness) = (color(statement)?.min(Vec3::ONE), 1.0)
            }
            "ke" => material.emissive = color(statement)?,
            "ns" => material.specularity = scalar(statement)?.max(1.0),
            "d" => self.dissolve = share()?,
            "tr" => self.transparency = share()?,
            "pr" => material.roughness = share()?,
            "pm" => self.metalness = share()?,
            "illum" => self.is_matte = scalar(statement)? < 2.0,
            "map_d" => self.alpha_map = Map::parse(statement)?,
            keyword => {
                if let Some(role) = role_of(keyword) {
                    let map = Map::parse(statement)?;
                    self.maps.retain(|(other, _)| *other != role);
                    self.maps.extend(map.map(|map| (role, map)));
                }
            }
        }
        Ok(())
    }

    /// The line of an opacity map that is not the colour map's image.
    fn lost_alpha_map(&self) -> Option<u32> {
        let alpha = self.alpha_map.as_ref()?;
        let is_same =
            |(role, map): &(MapRole, Map)| *role == MapRole::Color && map.file == alpha.file;
        (!self.maps.iter().any(is_same)).then_some(alpha.line)
    }

    fn finish(mut self, file: &str) -> (String, ImportedMaterial) {
        self.maps.sort_by_key(|(role, _)| *role);
        let map = |role| self.maps.iter().find(|(other, _)| *other == role);
        let material = &mut self.material;

        // `Tr` is 1 - `d`, but some exporters write it as `d`, so `Tr 1` is taken to mean opaque.
        let opposite = |clear| if clear < 1.0 { 1.0 - clear } else { 1.0 };
        material.opacity = self.dissolve.or(self.transparency.map(opposite)).unwrap_or(1.0);
        material.alpha_mode = match (&self.alpha_map, map(MapRole::Color)) {
            _ if material.opacity < 1.0 => AlphaMode::Blend,
            (Some(_), Some(_)) => AlphaMode::Mask,
            _ => AlphaMode::Opaque,
        };
        if self.is_matte {
            material.smoothness = 0.0;
        }

        // Exporters write a factor of zero beside a map to mean that the map alone decides.
        let is_unset = |role, factor| factor == 0.0 && map(role).is_some();
        if is_unset(MapRole::Color, material.diffuse.max_element()) {
            material.diffuse = Vec3::ONE;
        }
        if is_unset(MapRole::Emissive, material.emissive.max_element()) {
            material.emissive = Vec3::ONE;
        }
        if is_unset(MapRole::Roughness, material.roughness.unwrap_or_default()) {
            material.roughness = Some(1.0);
        }
        material.metalness = self.metalness.unwrap_or_default();
        if is_unset(MapRole::Metalness, material.metalness) {
            material.metalness = 1.0;
        }
        material.emissive_intensity = material.emissive.max_element().max(1.0);
        material.emissive /= material.emissive_intensity;

        if let Some((_, first)) = self.maps.first() {
            set_v_up_tiling(material, first.scale, first.offset);
            material.texture_wrap = first.wrap;
        }
        if let Some((_, bumps)) = map(MapRole::Normal).or(map(MapRole::Bump)) {
            material.normal_strength = bumps.strength;
        }
        let image_ref = |(role, map): (MapRole, Map)| (role, ImageRef::named(file, vec![map.file]));
        let maps = self.maps.into_iter().map(image_ref).collect();
        (self.name, ImportedMaterial { material: self.material, maps })
    }
}

fn role_of(keyword: &str) -> Option<MapRole> {
    Some(match keyword {
        "map_kd" => MapRole::Color,
        "map_ke" => MapRole::Emissive,
        "norm" | "map_kn" => MapRole::Normal,
        "bump" | "map_bump" => MapRole::Bump,
        "map_pr" => MapRole::Roughness,
        "map_pm" => MapRole::Metalness,
        "map_ao" => MapRole::Occlusion,
        "disp" | "map_disp" => MapRole::Height,
        _ => return None,
    })
}

fn scalar(statement: Statement<'_>) -> Result<f32, String> {
    let word = statement.words().find(|word| *word != "-halo");
    Ok(number(word.ok_or_else(|| format!("{} needs a number", statement.keyword))?)?.0)
}

/// Three numbers, or one for a grey.
fn color(statement: Statement<'_>) -> Result<Vec3, String> {
    let value = |word| Ok(number(word)?.0.max(0.0));
    match statement.words().take(3).map(value).collect::<Result<Vec<f32>, String>>()?[..] {
        [grey] => Ok(Vec3::splat(grey)),
        [red, green, blue] => Ok(Vec3::new(red, green, blue)),
        _ => Err("a colour needs one number or three".to_owned()),
    }
}

/// A texture statement: options, and then a file whose name may hold spaces.
struct Map {
    file: String,
    line: u32,
    offset: Vec2,
    scale: Vec2,
    strength: f32,
    wrap: TextureWrap,
}

impl Map {
    /// Parses a texture statement. `None` if it names no file.
    fn parse(statement: Statement<'_>) -> Result<Option<Self>, String> {
        let mut map = Self {
            file: String::new(),
            line: statement.line,
            offset: Vec2::ZERO,
            scale: Vec2::ONE,
            strength: 1.0,
            wrap: TextureWrap::Repeat,
        };
        let mut rest = without_comment(statement.name());
        while let Some((option, mut after)) = next_word(rest) {
            match &*option.to_ascii_lowercase() {
                "-o" => map.offset = numbers(&mut after, option, [0.0; 3])?.truncate(),
                "-s" => map.scale = numbers(&mut after, option, [1.0; 3])?.truncate(),
                "-bm" => map.strength = numbers(&mut after, option, [1.0])?.x,
                "-t" => _ = numbers(&mut after, option, [0.0; 3])?,
                "-mm" => _ = numbers(&mut after, option, [0.0; 2])?,
                "-clamp" | "-blendu" | "-blendv" | "-boost" | "-cc" | "-colorspace"
                | "-imfchan" | "-texres" | "-type" => {
                    let value: &str;
                    (value, after) = next_word(after).unwrap_or_default();
                    if option.eq_ignore_ascii_case("-clamp") && value.eq_ignore_ascii_case("on") {
                        map.wrap = TextureWrap::Clamp;
                    }
                }
                _ => break,
            }
            rest = after;
        }
        map.file = rest.trim_matches('"').to_owned();
        Ok(Some(map).filter(|map| !matches!(&*map.file, "" | ".")))
    }
}

/// A `#` after a space starts a comment only once a file's extension has been seen.
fn without_comment(text: &str) -> &str {
    let has_extension = |start: &str| {
        let extension = start.rsplit_once('.');
        extension.is_some_and(|(_, end)| end.trim_end().chars().all(char::is_alphabetic))
    };
    match text.split_once(" #") {
        Some((start, _)) if has_extension(start) => start.trim_end(),
        _ => text,
    }
}

/// Splits off the first word, but never the last, which belongs to the file's name.
fn next_word(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text.split_once(char::is_whitespace)?;
    Some((word, rest.trim_start()))
}

/// Takes from one to `N` numbers off the start of `text`. The rest keep their `defaults`.
fn numbers<const N: usize>(
    text: &mut &str,
    option: &str,
    defaults: [f32; N],
) -> Result<Vec3, String> {
    let mut values = Vec3::ZERO;
    for (at, default) in defaults.into_iter().enumerate() {
        let found = next_word(text).and_then(|(word, rest)| Some((number(word).ok()?.0, rest)));
        if found.is_none() && at == 0 {
            return Err(format!("{option} needs a number, and then the name of a file"));
        }
        (values[at], *text) = found.unwrap_or((default, text));
    }
    Ok(values)
}
