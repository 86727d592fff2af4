//! A game's validated WGSL, and the filling of its uniforms by name.

use std::collections::BTreeMap;

use scurry_assets::json::{nearest, same_name};
use scurry_assets::{AssetError, ErrorKind, Handle, Shader};

use crate::pass_resource::PassResource;

/// The size limit of a program's uniforms.
pub(crate) const UNIFORM_BYTES: usize = 1024;

/// The functions that a material's shader may define, each with its default implementation.
pub(crate) const HOOKS: [(&str, &str); 2] = [
    ("paint", "fn paint(in: Fragment, surface: Surface) -> Surface { return surface; }"),
    (
        "displace",
        "fn displace(vertex: Vertex, world_from_local: mat4x3f) -> Vertex { return vertex; }",
    ),
];
const EFFECT: &str = "fn effect(pixel: Pixel) -> vec3f";

/// What a shader is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ShaderRole {
    Material,
    Pass,
}

/// A shader error: the line, if it is in the game's source, and the cause.
pub(crate) type ShaderError = (Option<u32>, String);

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Program {
    /// The game's WGSL, plus the default for each hook that it omits.
    pub source: String,
    /// The name of the shader's `var<uniform>`.
    pub uniforms: String,
    pub fields: Vec<Field>,
    /// For a pass, the resources that earlier passes must have written.
    pub reads: Vec<PassResource>,
    /// The first line that takes a derivative in a loop whose count varies by pixel.
    pub varying_derivative: Option<u32>,
}

/// A number, a vector or a matrix among a program's uniforms.
#[derive(Debug, PartialEq)]
pub(crate) struct Field {
    pub name: String,
    /// The byte offset of each component.
    pub offsets: Vec<usize>,
    pub number: Number,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    Float,
    Signed,
    Unsigned,
}

impl Program {
    /// Validates WGSL together with the engine's. Without `wgpu`, checks only that the required
    /// functions are defined.
    pub fn new(text: &str, role: ShaderRole) -> Result<Self, ShaderError> {
        let mut program =
            Self { source: text.into(), reads: vec![PassResource::Color], ..Self::default() };
        let missing = HOOKS.iter().filter(|(name, _)| !defines(text, name));
        let missing: Vec<&str> = missing.map(|&(_, default)| default).collect();
        let (is_usable, wanted) = match role {
            ShaderRole::Pass => (defines(text, "effect"), EFFECT.into()),
            ShaderRole::Material => {
                program.source.extend(missing.iter().flat_map(|default| ["\n", default]));
                let heads = HOOKS.map(|(_, default)| default.split(" {").next().unwrap_or(""));
                (missing.len() < HOOKS.len(), heads.join("` or `"))
            }
        };
        if !is_usable {
            return Err((None, format!("it must define `{wanted}`")));
        }
        #[cfg(feature = "wgpu")]
        crate::backend::gpu::reflect(&mut program, role).map_err(|(line, cause)| {
            match line.filter(|&line| line as usize > text.split('\n').count()) {
                // The engine's WGSL is valid, so an error there means a wrong hook signature.
                Some(_) => (None, format!("it must define `{wanted}`: {cause}")),
                None => (line, cause),
            }
        })?;
        Ok(program)
    }

    /// An error message for each value that matches no uniform, or has the wrong size.
    pub fn mismatches(&self, values: &BTreeMap<String, Vec<f32>>) -> impl Iterator<Item = String> {
        let checked = values.iter().filter(|_| cfg!(feature = "wgpu"));
        checked.filter_map(|(name, numbers)| {
            let Some(field) = self.fields.iter().find(|it| same_name(&it.name, name)) else {
                let near = nearest(name, self.fields.iter().map(|it| &*it.name));
                let hint = near.map(|it| format!(". Is it \"{it}\"?")).unwrap_or_default();
                return Some(format!("it has no uniform \"{name}\", which a material gives{hint}"));
            };
            let (wanted, given) = (field.offsets.len(), numbers.len());
            (wanted != given).then(|| {
                format!(
                    "its uniform \"{name}\" takes {wanted} numbers, and a material gives {given}"
                )
            })
        })
    }

    /// The uniforms' bytes. Each takes the first of `values` with its name, padded with zeros.
    pub fn fill<'a>(
        &self,
        values: impl Iterator<Item = (&'a str, &'a [f32])> + Clone,
    ) -> [u8; UNIFORM_BYTES] {
        let mut bytes = [0; UNIFORM_BYTES];
        for Field { name, offsets, number } in &self.fields {
            let found = values.clone().find(|(known, _)| same_name(known, name));
            for (&offset, &value) in offsets.iter().zip(found.map_or(&[][..], |(_, it)| it)) {
                bytes[offset..][..4].copy_from_slice(&match number {
                    Number::Float => value.to_ne_bytes(),
                    Number::Signed => (value as i32).to_ne_bytes(),
                    Number::Unsigned => (value as u32).to_ne_bytes(),
                });
            }
        }
        bytes
    }
}

/// Checks a game's shader without a device, as a pass if it defines `effect` and as a material's if
/// it defines a hook. The answer is a line that will not compile for Direct3D, if there is one.
pub fn check_shader(shader: &Handle<Shader>) -> Result<Option<u32>, AssetError> {
    let text = shader.get();
    let text = text.source();
    let is_material = HOOKS.iter().any(|(name, _)| defines(text, name));
    let roles = [(ShaderRole::Pass, defines(text, "effect")), (ShaderRole::Material, is_material)];
    roles.into_iter().filter(|(_, fits)| *fits).try_fold(None, |line, (role, _)| {
        let program = Program::new(text, role).map_err(|error| error_in(shader, error))?;
        Ok(line.or(program.varying_derivative))
    })
}

pub(crate) fn error_in(shader: &Handle<Shader>, (line, message): ShaderError) -> AssetError {
    let file: String = shader.path().unwrap_or("a shader made in code").into();
    AssetError { kind: ErrorKind::Malformed, file, line, message, placeholder: false }
}

/// Whether some WGSL has a function of this name outside its comments.
fn defines(text: &str, function: &str) -> bool {
    let (mut rest, mut comments, mut former): (&str, u32, &str) = (text, 0, "");
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let len = match rest.as_bytes() {
            [b'/', b'/', ..] if comments == 0 => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] | [b'*', b'/', ..] => {
                comments = if first == '/' { comments + 1 } else { comments.saturating_sub(1) };
                2
            }
            _ if word == 0 || comments > 0 => first.len_utf8(),
            _ if former == "fn" && &rest[..word] == function => return true,
            _ => {
                former = &rest[..word];
                word
            }
        };
        rest = &rest[len..];
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(feature = "wgpu")]
    fn a_derivative_is_found_only_in_a_loop_that_varies_by_pixel() {
        let sample = "\nsum += textureSample(picture, linear_sampler, pixel.uv).rgb;";
        let line = |head: &str, body: &str| {
            let text = format!(
                "@group(2) @binding(0) var<uniform> taps: i32;
                fn effect(pixel: Pixel) -> vec3f {{ var sum = vec3f(); {head} {{ {body} }} return sum; }}
                fn tap(uv: vec2f) -> vec3f {{ return textureSample(picture, linear_sampler, uv).rgb; }}
                fn twice(count: i32) -> i32 {{ return 2 * count; }}"
            );
            check_shader(&Shader::new(&text).into()).unwrap()
        };
        let by_pixel = "for (var i = 0; i < i32(9.0 * pixel.uv.x); i++)";
        for (head, body, found) in [
            ("for (var i = 0; i < 4; i++)", sample, None),
            ("for (var i = 0; i < twice(taps); i++)", sample, None),
            ("if pixel.uv.x > 0.5 { return sum; } for (var i = 0; i < taps; i++)", sample, None),
            (
                by_pixel,
                "sum += textureSampleLevel(picture, linear_sampler, pixel.uv, 0.0).rgb;",
                None,
            ),
            (by_pixel, sample, Some(3)),
            (by_pixel, "sum += tap(pixel.uv);", Some(3)),
            (by_pixel, "sum.x += dpdx(pixel.uv.x);", Some(2)),
            ("for (var i = 0; i < twice(i32(pixel.uv.y)); i++)", sample, Some(3)),
            ("while sum.r < 1.0", sample, Some(3)),
            (
                "var n = 1; if pixel.uv.x > 0.5 { n = 2; } for (var i = 0; i < n; i++)",
                sample,
                Some(3),
            ),
            (
                "loop",
                &format!("{sample} if sum.r > 1.0 {{ return sum; }} if taps > 0 {{ break; }}"),
                Some(3),
            ),
        ] {
            assert_eq!(line(head, body), found, "{head} {body}");
        }
    }

    #[test]
    fn a_function_in_a_comment_is_not_defined() {
        for text in ["fn paint(", "/* é /* */ */ fn\n paint (", "// /*\nfn /**/ paint("] {
            assert!(defines(text, "paint"), "{text}");
        }
        for text in ["", "// fn paint(", "/* /* */ fn paint( */", "fn painted(", "let paint ="] {
            assert!(!defines(text, "paint"), "{text}");
        }
    }
}
