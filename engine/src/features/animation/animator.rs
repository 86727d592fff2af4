//! [`Animator`]: the changes that a game makes to what a model plays.

use super::components::AnimatedModel;
use crate::base::{Error, ErrorKind, NutId, SparsePage};
use crate::world::{Command, Context, Edit, Entry, Refusal, ToNut, World, Write};
use scurry_animation::{Ik, LayerStyle, Motion, Playback};
use smol_str::SmolStr;

/// Changes what a model plays. Calls chain, and take effect as those of an [`Edit`] do. A clip, a
/// layer, a bone or a morph target that the model lacks is an error, and changes nothing.
///
/// ```
/// # use scurry::prelude::*;
/// use scurry::{LayerStyle, Motion};
///
/// fn attack(cx: &mut Context) {
///     cx.animator()
///         .set_layer("Arms", LayerStyle::mask(&["Chest"]))
///         .play_animation(Motion::clip("Chop").release().layer("Arms"));
/// }
/// ```
#[derive(Debug)]
pub struct Animator<'a, N = NutId> {
    edit: Edit<'a, N>,
    /// Whether the nut is known to be the model, so that changes can be made on any worker.
    is_model: bool,
}

/// A change to the playback of a nut's model.
struct Animate<F>(F);

impl Context<'_> {
    /// Changes what this nut's model plays. That is the nut itself if it is a placed model with a
    /// skeleton or clips, or else its first child that is one.
    #[inline]
    pub fn animator(&mut self) -> Animator<'_> {
        let world = self.world();
        let model = world.model_of(self.id().slot).map(|slot| world.tree.id(slot));
        Animator { edit: self.edit(model.unwrap_or(self.id())), is_model: model.is_some() }
    }
}

impl<'a, N: ToNut> Edit<'a, N> {
    /// Changes what its model plays. See [`Context::animator`].
    #[inline]
    pub fn animator(self) -> Animator<'a, N> {
        Animator { edit: self, is_model: false }
    }
}

impl<N: ToNut> Animator<'_, N> {
    /// Cross-fades to a clip, a state or a blend space. One that is playing already goes on, so a
    /// hook may call this in every frame.
    pub fn play_animation(self, motion: impl Into<Motion>) -> Self {
        let motion = motion.into();
        match motion.check() {
            Ok(()) => self.change(|playback| playback.play(motion)),
            Err((_, cause)) => {
                self.refuse(Error::new(ErrorKind::BadRequest, &[&"an animation", &cause]))
            }
        }
    }

    /// Fades a layer out over this many seconds. The base layer's name is `""`.
    pub fn stop_animation(self, layer: &str, fade: f32) -> Self {
        self.set(layer, fade, |playback, layer, fade| playback.stop(layer, fade.max(0.0)))
    }

    /// Moves what a layer plays to a time in seconds. No event is sent for the stretch between.
    pub fn seek_animation(self, seconds: f32, layer: &str) -> Self {
        self.set(layer, seconds, Playback::seek)
    }

    /// Sets a parameter of its state machine or of a blend space. A `bool` counts as 0 or 1.
    #[inline]
    pub fn set_parameter(self, name: &str, value: impl Into<f32>) -> Self {
        self.set(name, value.into(), Playback::set_parameter)
    }

    /// Sets a trigger of its state machine, for one tick.
    pub fn trigger(self, name: &str) -> Self {
        self.set_parameter(name, true)
    }

    /// Sets which bones a layer moves, and whether it adds to the layers below. If the model has no
    /// such layer, this puts one on top.
    pub fn set_layer(self, layer: &str, style: LayerStyle) -> Self {
        let layer = SmolStr::new(layer);
        self.change(move |playback| playback.set_layer(&layer, style))
    }

    /// Sets how much a layer counts, from 0 to 1.
    pub fn set_layer_weight(self, layer: &str, weight: f32) -> Self {
        self.set(layer, weight, Playback::set_layer_weight)
    }

    /// Sets the weight of a morph target, whatever its clips say. `None` gives it back to them.
    pub fn set_morph(self, name: &str, weight: impl Into<Option<f32>>) -> Self {
        let weight = weight.into();
        self.set(name, weight.unwrap_or(0.0), move |playback, name, _| {
            playback.set_morph(name, weight)
        })
    }

    /// Gives a bone an IK target, which lasts until the next. `None` removes it.
    pub fn set_ik(self, bone: &str, ik: impl Into<Option<Ik>>) -> Self {
        let (bone, ik) = (SmolStr::new(bone), ik.into());
        match ik.is_none_or(|ik| ik.is_finite()) {
            true => self.change(move |playback| playback.set_ik(&bone, ik)),
            false => self.refuse(Error::new(ErrorKind::NotFinite, &[&"target for IK"])),
        }
    }

    #[inline]
    fn set(
        self,
        name: &str,
        number: f32,
        set: impl FnOnce(&mut Playback, &str, f32) + Send + Sync + 'static,
    ) -> Self {
        let name = SmolStr::new(name);
        match number.is_finite() {
            true => self.change(move |playback| set(playback, &name, number)),
            false => self.refuse(Error::new(ErrorKind::NotFinite, &[&"number for an animation"])),
        }
    }

    #[inline]
    fn change(self, change: impl FnOnce(&mut Playback) + Send + Sync + 'static) -> Self {
        let Self { edit, is_model } = self;
        let edit = if is_model {
            edit.write(Animate(change))
        } else {
            edit.run_on_target(Animate(change))
        };
        Self { edit, is_model }
    }

    #[cold]
    fn refuse(self, error: Error) -> Self {
        Self { edit: self.edit.with_world(|world, nut| world.report_of(nut, error)), ..self }
    }
}

impl<F: FnOnce(&mut Playback) + Send + Sync + 'static> Command for Animate<F> {
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        let slot = world.model_of(nut.slot);
        let models = world.snapshot.components.builtin_mut::<AnimatedModel>();
        match slot.and_then(|slot| models.get_mut(slot)) {
            Some(model) => self.0(&mut model.playback),
            None => world.report_at(nut, ErrorKind::NotAnimated, &[]),
        }
        nut
    }
}

impl<F: FnOnce(&mut Playback) + Send + Sync + 'static> Write for Animate<F> {
    type Value = AnimatedModel;

    #[inline]
    fn apply(self, page: &mut SparsePage<AnimatedModel>, slot: u32) -> Result<(), Refusal> {
        let model = page.get_mut(slot).ok_or(Refusal(ErrorKind::NotAnimated, ""))?;
        self.0(&mut model.playback);
        Ok(())
    }
}
