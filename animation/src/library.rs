//! All that one character can play, by name. Characters that name the same files share one.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use crate::clip::{Channel, Clip};
use crate::keys::Property;
use crate::machine::{MachineLayer, StateMachine};
use crate::rig::Rig;
use crate::skeleton::Skeleton;

/// A rig, the clips that it borrows from other rigs, and a state machine.
pub struct Library {
    rig: Arc<Rig>,
    borrowed: Vec<Borrowed>,
    /// An index into the rig's clips, and then on into `borrowed`.
    clips: FxHashMap<SmolStr, usize>,
    machine: Option<Arc<StateMachine>>,
}

struct Borrowed {
    lender: Arc<Rig>,
    index: usize,
    /// Laid out for the borrower's skeleton, when it is first played.
    clip: OnceLock<Clip>,
}

impl Library {
    /// Each lender comes with the name of its file, which tells apart clips of one name.
    pub fn new<'a>(
        rig: Arc<Rig>,
        lenders: impl IntoIterator<Item = (&'a str, Arc<Rig>)>,
        machine: Option<Arc<StateMachine>>,
    ) -> Self {
        let own = rig.clips().len();
        let mut names = Vec::from_iter(rig.clips().iter().map(|it| it.name.clone()).zip(0..));
        let mut borrowed = Vec::new();
        for (file, lender) in lenders {
            for (index, clip) in lender.clips().iter().enumerate() {
                let by_file = (lender.clips().len() == 1).then(|| file.into());
                let spellings = [clip.name.clone(), format_smolstr!("{file}/{}", clip.name)];
                let at = own + borrowed.len();
                names.extend(spellings.into_iter().chain(by_file).map(|name| (name, at)));
                borrowed.push(Borrowed { lender: lender.clone(), index, clip: OnceLock::new() });
            }
        }
        names.extend((0..own).map(|index| (index.to_smolstr(), index)));
        // Reversed, so that the first claim to a name stands.
        Self { rig, borrowed, clips: names.into_iter().rev().collect(), machine }
    }

    /// The character's own rig.
    #[inline]
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The length of a clip in seconds, if there is one of this name.
    pub fn duration(&self, clip: &str) -> Option<f32> {
        self.clip(clip).map(|clip| clip.duration)
    }

    #[inline]
    pub(crate) fn skeleton(&self) -> &Skeleton {
        self.rig.skeleton()
    }

    #[inline]
    pub(crate) fn machine(&self) -> Option<&StateMachine> {
        self.machine.as_deref()
    }

    #[inline]
    pub(crate) fn machine_layer(&self, name: &str) -> Option<&MachineLayer> {
        self.machine()?.layers.iter().find(|layer| layer.name == name)
    }

    #[inline]
    pub(crate) fn clip(&self, name: &str) -> Option<&Clip> {
        let at = *self.clips.get(name)?;
        Some(self.rig.clips.get(at).unwrap_or_else(|| {
            let Borrowed { lender, index, clip } = &self.borrowed[at - self.rig.clips.len()];
            clip.get_or_init(|| {
                let source = &lender.clips()[*index];
                let retarget =
                    |it| Some((counterpart(it, lender.skeleton(), self.skeleton())?, it));
                Clip::new(
                    self.skeleton(),
                    source.duration,
                    source.channels.iter().filter_map(retarget),
                )
            })
        }))
    }

    /// Whether these are two names of one clip, such as its index and its own.
    pub(crate) fn are_aliases(&self, a: &str, b: &str) -> bool {
        a != b && self.clips.get(a).is_some_and(|at| self.clips.get(b) == Some(at))
    }

    /// Whether a clip is borrowed from a skeleton that shares none of its channels' names.
    pub(crate) fn is_foreign(&self, clip: &str) -> bool {
        let at = self.clips.get(clip).and_then(|at| at.checked_sub(self.rig.clips.len()));
        at.is_some_and(|at| {
            let Borrowed { lender, index, .. } = &self.borrowed[at];
            let channels = &lender.clips()[*index].channels;
            let is_lost = |it| counterpart(it, lender.skeleton(), self.skeleton()).is_none();
            !channels.is_empty() && channels.iter().all(is_lost)
        })
    }

    /// The names of the clips, the rig's own first.
    pub fn clip_names(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(self.clips.iter().map(|(name, &at)| (at, name.as_str())));
        let own = self.rig.clips();
        names.retain(|&(at, name)| own.get(at).is_none_or(|clip| clip.name == name));
        names.sort_unstable();
        names.into_iter().map(|(_, name)| name).collect()
    }
}

/// The joint or the morph target of `to` that has the name of a channel's own.
fn counterpart(channel: &Channel, from: &Skeleton, to: &Skeleton) -> Option<usize> {
    if channel.property != Property::Weight {
        return to.joint(&from.joints()[channel.target as usize].name);
    }
    let morph = &from.morphs()[channel.target as usize];
    let namesakes = || to.morphs_named(&morph.name).iter().map(|&at| at as usize);
    namesakes().find(|&at| to.morphs()[at].mesh == morph.mesh).or(namesakes().next())
}
