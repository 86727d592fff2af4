//! Validates the order of a list of passes.

use std::ops::Deref;

use super::Pass;
use super::passes::PassIo;
use crate::pass_resource::PassResource;

/// A valid list of passes: every input is written before it is read, and the result is in sRGB.
#[derive(Clone, Debug, PartialEq)]
pub struct PassList(Vec<Pass>);

impl Default for PassList {
    fn default() -> Self {
        Self(vec![Pass::Shadows, Pass::Forward])
    }
}

impl Deref for PassList {
    type Target = [Pass];

    fn deref(&self) -> &[Pass] {
        &self.0
    }
}

impl PassList {
    /// The list, or the reason why it cannot work.
    pub fn new(passes: Vec<Pass>) -> Result<Self, String> {
        let list = Self(passes);
        for (at, pass) in list.iter().enumerate() {
            list.check(at).map_err(|cause| format!("\"{}\" {cause}", pass.name()))?;
        }
        if writer(&list, PassResource::Color).is_none() {
            let advice = "add \"forward\", or \"geometry\", \"lighting\" and \"toneMapping\"";
            return Err(format!("no pass draws a picture: {advice}"));
        }
        for (at, pass) in list.iter().enumerate() {
            list.check_use(at).map_err(|cause| format!("\"{}\" {cause}", pass.name()))?;
        }
        Ok(list)
    }

    /// The list without some passes, and without those that are then useless or lack an input.
    /// If no picture is left, forward shading draws it, unless that is refused too.
    pub(crate) fn without(&self, refused: &[Pass]) -> Option<Self> {
        let pruned = |passes: &[Pass]| {
            let mut list =
                Self(passes.iter().filter(|it| !refused.contains(it)).cloned().collect());
            let is_unsound = |list: &Self, at| list.check(at).and(list.check_use(at)).is_err();
            while let Some(at) = (0..list.len()).find(|&at| is_unsound(&list, at)) {
                list.0.remove(at);
            }
            list.writes(PassResource::Color).then_some(list)
        };
        let shade_forward = |pass: &Pass| match pass {
            Pass::Geometry | Pass::AmbientOcclusion => None,
            Pass::Lighting => Some(Pass::Forward),
            other => Some(other.clone()),
        };
        pruned(self).or_else(|| pruned(&Vec::from_iter(self.iter().filter_map(shade_forward))))
    }

    /// Whether a pass of the list produces this resource.
    pub(crate) fn writes(&self, resource: PassResource) -> bool {
        writer(self, resource).is_some()
    }

    /// Whether the list shades in linear HDR. Otherwise it shades in sRGB, as Squirrel does.
    pub(crate) fn is_linear(&self) -> bool {
        self.contains(&Pass::ToneMapping)
    }

    fn check(&self, at: usize) -> Result<(), String> {
        let (before, from) = self.split_at(at);
        let PassIo { reads, optional_reads, writes } = from[0].io();
        if before.contains(&from[0]) {
            return Err("is listed twice".to_owned());
        }
        for &resource in reads.iter().chain(optional_reads) {
            let noun = resource.noun();
            match (writer(before, resource), writer(&from[1..], resource)) {
                (None, Some(later)) => {
                    return Err(format!("reads {noun}, so it must come after \"{later}\""));
                }
                (None, None) if reads.contains(&resource) => {
                    let sources = names_where(|io| produces(io, resource));
                    return Err(format!("reads {noun}, so it needs {sources} before it"));
                }
                _ => {}
            }
        }
        for &resource in writes.iter().filter(|&&resource| produces(from[0].io(), resource)) {
            if let Some(earlier) = writer(before, resource) {
                return Err(format!("would replace {} from \"{earlier}\"", resource.noun()));
            }
        }
        let is_hdr = from.contains(&Pass::ToneMapping);
        if !is_hdr && reads.iter().chain(writes).any(|resource| resource.is_linear()) {
            return Err("works in linear light, so it needs \"toneMapping\" after it".to_owned());
        }
        if is_hdr && reads.contains(&PassResource::Ldr) {
            return Err("works on screen colours, so it must come after \"toneMapping\"".to_owned());
        }
        Ok(())
    }

    /// Rejects a pass whose output no later pass reads.
    fn check_use(&self, at: usize) -> Result<(), String> {
        for &resource in self[at].io().writes {
            let uses =
                |io: PassIo| io.reads.contains(&resource) || io.optional_reads.contains(&resource);
            let is_used = self[at + 1..].iter().any(|pass| uses(pass.io()));
            if !is_used && !resource.is_color() && resource != PassResource::Depth {
                let (noun, users) = (resource.noun(), names_where(uses));
                return Err(format!("writes {noun}, which nothing reads: add {users} after it"));
            }
        }
        Ok(())
    }
}

/// Whether a pass produces a resource from scratch, as opposed to modifying it.
fn produces(io: PassIo, resource: PassResource) -> bool {
    let is_match =
        |&other: &PassResource| other == resource || other.is_color() && resource.is_color();
    io.writes.iter().any(is_match) && !io.reads.iter().any(is_match)
}

/// The name of the pass that produces a resource.
fn writer(passes: &[Pass], resource: PassResource) -> Option<&str> {
    passes.iter().find(|pass| produces(pass.io(), resource)).map(Pass::name)
}

/// The names of the built-in passes that satisfy `test`, as `"a" or "b"`.
fn names_where(test: impl Fn(PassIo) -> bool) -> String {
    let passes = Pass::ALL.iter().filter(|pass| test(pass.io()));
    Vec::from_iter(passes.map(|pass| format!("\"{}\"", pass.name()))).join(" or ")
}

#[cfg(test)]
mod tests {
    use crate::Quality;
    use crate::testing::pass_list;

    #[test]
    fn sound_lists_are_taken() {
        for names in ["forward", "forward toneMapping", "geometry lighting toneMapping"] {
            assert_eq!(pass_list(names).err(), None, "{names}");
        }
        let [low, medium, high] =
            [Quality::Low, Quality::Medium, Quality::High].map(|it| it.passes(false));
        assert!(low.iter().all(|pass| medium.contains(pass)));
        assert!(medium.iter().all(|pass| high.contains(pass)));
    }

    #[test]
    fn a_list_without_a_pass_keeps_all_that_still_works() {
        use crate::Pass::{Bloom, Forward, Geometry, Lighting, ToneMapping};
        let full = "shadows geometry ambientOcclusion sky lighting exposure bloom toneMapping fxaa";
        for (refused, left) in [
            (
                &[Bloom][..],
                "shadows geometry ambientOcclusion sky lighting exposure toneMapping fxaa",
            ),
            (&[Geometry], "shadows sky forward exposure bloom toneMapping fxaa"),
            (&[ToneMapping], "shadows forward fxaa"),
        ] {
            let found = pass_list(full).unwrap().without(refused);
            assert_eq!(found, Some(pass_list(left).unwrap()), "without {refused:?}");
        }
        assert_eq!(pass_list(full).unwrap().without(&[Lighting, Forward]), None);
    }

    #[test]
    fn a_list_that_cannot_work_is_refused_with_the_reason() {
        for (names, reason) in [
            ("", "no pass draws a picture"),
            ("geometry", "no pass draws a picture"),
            ("forward forward", r#""forward" is listed twice"#),
            ("lighting toneMapping", r#"reads the G-buffer, so it needs "geometry" before it"#),
            ("lighting geometry toneMapping", r#"so it must come after "geometry""#),
            ("geometry lighting", r#""lighting" works in linear light, so it needs "toneMapping""#),
            ("toneMapping", r#"reads a picture, so it needs "forward" or "lighting" before it"#),
            ("toneMapping forward", r#""toneMapping" reads a picture, so it must come after"#),
            ("geometry forward", r#""forward" would replace depth from "geometry""#),
        ] {
            let found = pass_list(names).unwrap_err();
            assert!(found.contains(reason), "{names}: {found}");
        }
    }
}
