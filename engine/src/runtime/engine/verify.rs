//! `--verify-rollback`: after each frame, goes back some frames, plays them again and compares.

use super::{Checkpoint, Engine, FrameInput};
use crate::base::{Error, ErrorKind, FieldHasher, NutId};
use crate::world::World;
use std::collections::{BTreeMap, VecDeque};
use std::mem::replace;
use std::time::Duration;

pub(crate) struct Verifier {
    depth: usize,
    /// The game before each of the last frames, and after the last. Empty after a change from outside.
    history: VecDeque<Moment>,
    /// The counts of saves and of hot reloads when the history began.
    outside: (u64, u64),
}

struct Moment {
    checkpoint: Checkpoint,
    hash: u64,
    /// The frame that led here.
    frame: PlayedFrame,
}

#[derive(Default)]
pub(super) struct PlayedFrame {
    dt: Duration,
    input: FrameInput,
}

/// The hash of each part of a world, and of each field of each nut.
struct Inventory {
    parts: Vec<(String, u64)>,
    nuts: BTreeMap<NutId, BTreeMap<String, u64>>,
}

impl Verifier {
    pub fn new(depth: usize) -> Self {
        Self { depth, history: VecDeque::new(), outside: (0, 0) }
    }

    /// Starts the history anew, since something has changed the game that is no input of a frame.
    pub fn forget(&mut self) {
        self.history.clear();
    }
}

impl Engine {
    /// Notes the frame that is about to be played.
    pub(super) fn before_verifying(&mut self, dt: Duration) -> Result<PlayedFrame, Error> {
        if self.verifier.as_ref().is_some_and(|it| it.history.is_empty()) {
            let (moment, outside) = (self.moment(PlayedFrame::default())?, self.outside_changes());
            if let Some(verifier) = &mut self.verifier {
                (verifier.history, verifier.outside) = ([moment].into(), outside);
            }
        }
        Ok(PlayedFrame { dt, input: self.next.clone() })
    }

    /// Checks the frames up to the one that has just been played.
    pub(super) fn verify(&mut self, frame: PlayedFrame) -> Result<(), Error> {
        let Some(mut verifier) = self.verifier.take() else { return Ok(()) };
        // Files are not rolled back, so earlier frames would no longer read what they read.
        // Nor is a host, whose tasks also run in the game's frames.
        let has_host = self.world.host().is_some();
        let outcome = if has_host || verifier.outside != self.outside_changes() {
            verifier.forget();
            Ok(())
        } else {
            self.moment(frame).and_then(|moment| {
                verifier.history.push_back(moment);
                verifier.history.drain(..verifier.history.len().saturating_sub(verifier.depth + 1));
                self.play_again(&verifier.history)
            })
        };
        self.verifier = Some(verifier);
        outcome
    }

    fn play_again(&mut self, history: &VecDeque<Moment>) -> Result<(), Error> {
        let first = self.frames + 1 - history.len() as u64;
        for (moment, at) in history.iter().zip(0..) {
            let kind = if at == 0 {
                self.set_resimulating(true);
                self.restore(&moment.checkpoint);
                self.set_resimulating(false);
                ErrorKind::RestoreDiffers
            } else {
                let queued = replace(&mut self.next, moment.frame.input.clone());
                self.simulate_again(moment.frame.dt);
                self.next = queued;
                ErrorKind::RollbackDiverged
            };
            if self.world.hash() != moment.hash {
                return Err(self.explain(kind, first + at.max(1) - 1, moment)?);
            }
        }
        Ok(())
    }

    fn moment(&mut self, frame: PlayedFrame) -> Result<Moment, Error> {
        Ok(Moment { checkpoint: self.checkpoint()?, hash: self.world.hash(), frame })
    }

    fn outside_changes(&self) -> (u64, u64) {
        (self.world.saves().changes(), self.world.services.reloads)
    }

    /// The error for a world that is not as it was at a moment. It names the first difference.
    fn explain(&mut self, kind: ErrorKind, frame: u64, moment: &Moment) -> Result<Error, Error> {
        let (again, second_time) = (Inventory::of(&self.world), self.checkpoint()?);
        self.restore(&moment.checkpoint);
        let first = Inventory::of(&self.world);
        let Some((nut, field)) = first.first_difference(&again) else {
            let parts =
                first.parts.iter().zip(&again.parts).filter(|(first, again)| first != again);
            let parts = Vec::from_iter(parts.map(|(first, _)| first.0.as_str())).join(", ");
            let cause = if parts.is_empty() {
                "a value does not come back from a checkpoint"
            } else {
                &parts
            };
            return Ok(Error::new(kind, &[&frame, &cause]));
        };
        let look = |world: &World| {
            let path = world.tree.exists(nut).then(|| world.at(nut.slot).to_string());
            (path, world.property(nut, &field).ok())
        };
        let (path, was) = look(&self.world);
        self.restore(&second_time);
        let (other_path, is) = look(&self.world);
        let cause = match (&path, &other_path, was.zip(is)) {
            (None, ..) => "the nut was not there the first time".into(),
            (_, None, _) => "the nut is not there the second time".into(),
            (.., Some((was, is))) if was != is => format!("\"{field}\" was {was}, and is {is}"),
            _ => format!("\"{field}\" is not as it was"),
        };
        Ok(Error::new(kind, &[&frame, &cause]).of_nut(path.or(other_path).unwrap_or_default()))
    }
}

impl Inventory {
    fn of(world: &World) -> Self {
        let named = |fields: &mut FieldHasher<'_>| {
            fields.drain_named().map(|(name, (_, hash))| (name, hash)).collect()
        };
        let pages =
            world.fold_nuts(|page: &mut Vec<_>, nut, fields| page.push((nut, named(fields))));
        let parts = world.hash_parts().into_iter().map(|(name, hash)| (name.into(), hash));
        Self { parts: parts.collect(), nuts: pages.into_iter().flatten().collect() }
    }

    /// The first nut that differs, and its first field that does.
    fn first_difference(&self, other: &Self) -> Option<(NutId, String)> {
        let nuts = self.nuts.keys().chain(other.nuts.keys());
        let nut = *nuts.filter(|nut| self.nuts.get(nut) != other.nuts.get(nut)).min()?;
        let [own, theirs] = [self, other].map(|it| it.nuts.get(&nut).cloned().unwrap_or_default());
        let field = own.keys().chain(theirs.keys()).find(|&name| own.get(name) != theirs.get(name));
        Some((nut, field?.clone()))
    }
}
