//! How a nut's own fields are stored: its type's fields on top of its base's, in one row.
//!
//! A `Boss` on `Enemy` on `PhysicsNut` is a `Stack<Boss>` that holds a `Stack<Enemy>` that holds
//! `()`. A built-in type has no layer, since its data is a component that others can read.

use super::{BuiltinNut, Description, Nut, ScriptHook, Stage};
use crate::base::{FieldHasher, Fields, Playback, Tape, fields_of, relink};
use crate::world::Context;
use crate::world::{Edit, ToNut};
use scurry_assets::AssetError;
use scurry_assets::json::Overlay;
use serde::Serialize;
use std::any::{Any, TypeId};

/// How a type of nut is stored: layers of Rust fields, above one built-in type.
pub(crate) trait Blueprint: Sized + Send + Sync + 'static {
    type Layers: Layers;
    /// The built-in type at the bottom.
    type Builtin: BuiltinNut;

    /// Splits the value into a whole nut's parts, with defaults for its bases.
    fn into_parts(self) -> (Self::Layers, Self::Builtin);

    /// [`Edit::modify`], for wherever this type keeps its values.
    fn modify<N: ToNut>(
        nut: Edit<'_, N>,
        change: impl FnOnce(&mut Self) + Clone + Send + Sync + 'static,
    ) -> Edit<'_, N>;
}

/// A row of a pool, with its type erased.
pub(crate) trait Layered: Send + Sync + 'static {
    fn event(&mut self, event: ScriptHook<'_>, cx: &mut Context<'_>);
    fn find(&self, stack: TypeId) -> Option<&dyn Any>;
    fn find_mut(&mut self, stack: TypeId) -> Option<&mut dyn Any>;
    fn hash(&self, fields: &mut FieldHasher<'_>);
    fn save(&self, fields: &mut Fields) -> Result<(), serde_json::Error>;
    /// See [`relink`].
    fn relink(&mut self) -> Result<(), serde_json::Error>;
}

/// A row of a pool, for code that knows its type.
pub(crate) trait Layers: Layered + Default {
    /// Whether there is no layer at all.
    const IS_EMPTY: bool = false;
    /// For each layer: the values that [`Nut::clone_for_checkpoint`] has given.
    type Clones: Default + Send + Sync;

    /// Adds each layer to a checkpoint: to the tape, or else to `clones` with its index on the tape.
    fn store(&self, tape: &mut Tape, clones: &mut Self::Clones) -> serde_json::Result<()>;
    /// The reverse of [`store`](Self::store).
    fn recall(tape: &mut Playback<'_>, clones: &Self::Clones) -> serde_json::Result<Self>;

    fn tick(&mut self, stage: Stage, cx: &mut Context<'_>);
    /// Runs a loop over hooks. See [`HookLoop`].
    fn run_hook_loop(hook_loop: impl FnOnce());
    fn read(nut: Overlay<'_, '_>) -> Result<Self, AssetError>;
    /// Adds a description of each layer, base first.
    fn describe(layers: &mut Vec<Description>);
}

/// Places a hook loop in the same codegen unit as its type's methods. There the loop is the hook's
/// only caller, so the hook is inlined and its context lives in registers. A free function would be
/// compiled elsewhere, and each nut would pay for a call and a context in memory.
trait HookLoop {
    #[inline(never)]
    fn run(hook_loop: impl FnOnce()) {
        hook_loop();
    }
}

impl<T: Nut> HookLoop for T {}

pub(crate) struct Stack<T: Nut> {
    pub base: <T::Base as Blueprint>::Layers,
    pub own: T,
}

impl dyn Layered {
    pub fn stack<T: Nut>(&self) -> Option<&Stack<T>> {
        self.find(TypeId::of::<Stack<T>>())?.downcast_ref()
    }

    pub fn stack_mut<T: Nut>(&mut self) -> Option<&mut Stack<T>> {
        self.find_mut(TypeId::of::<Stack<T>>())?.downcast_mut()
    }
}

impl<T: Nut> Blueprint for T {
    type Layers = Stack<T>;
    type Builtin = <T::Base as Blueprint>::Builtin;

    fn into_parts(self) -> (Stack<T>, Self::Builtin) {
        (Stack { base: Default::default(), own: self }, Default::default())
    }

    #[inline]
    fn modify<N: ToNut>(
        nut: Edit<'_, N>,
        change: impl FnOnce(&mut Self) + Clone + Send + Sync + 'static,
    ) -> Edit<'_, N> {
        nut.modify_fields(change)
    }
}

impl<T: Nut> Default for Stack<T> {
    fn default() -> Self {
        Self { base: Default::default(), own: T::default() }
    }
}

impl<T: Nut> Stack<T> {
    /// Calls a hook of the top layer, unless the nut has destroyed itself.
    #[inline(always)]
    pub fn call(&mut self, cx: &mut Context<'_>, hook: impl FnOnce(&mut T, &mut Context<'_>)) {
        if !cx.has_stopped() {
            hook(&mut self.own, &mut cx.above(&mut self.base));
        }
    }
}

impl<T: Nut> Layered for Stack<T> {
    fn event(&mut self, event: ScriptHook<'_>, cx: &mut Context<'_>) {
        self.base.event(event, cx);
        self.call(cx, |nut, cx| match event {
            ScriptHook::Ready => nut.ready(cx),
            ScriptHook::Restored => nut.restored(cx),
            ScriptHook::Destroyed => nut.destroyed(cx),
            ScriptHook::CollisionStart(hit) => nut.collision_start(cx, hit),
            ScriptHook::CollisionEnd(hit) => nut.collision_end(cx, hit),
            ScriptHook::Observed(id, changes) => nut.observed(cx, id, changes),
            // `tick` runs the stages' hooks, and the type's receivers handle messages.
            ScriptHook::Stage(_) | ScriptHook::Message(_) => {}
        });
    }

    fn find(&self, stack: TypeId) -> Option<&dyn Any> {
        if stack == TypeId::of::<Self>() { Some(self) } else { self.base.find(stack) }
    }

    fn find_mut(&mut self, stack: TypeId) -> Option<&mut dyn Any> {
        if stack == TypeId::of::<Self>() { Some(self) } else { self.base.find_mut(stack) }
    }

    fn hash(&self, fields: &mut FieldHasher<'_>) {
        self.base.hash(fields);
        fields.add_struct("", &self.own);
    }

    fn save(&self, fields: &mut Fields) -> Result<(), serde_json::Error> {
        self.base.save(fields)?;
        fields.extend(fields_of(&self.own)?);
        Ok(())
    }

    fn relink(&mut self) -> Result<(), serde_json::Error> {
        self.base.relink().and_then(|()| relink(&mut self.own))
    }
}

impl<T: Nut> Layers for Stack<T> {
    type Clones = (<<T::Base as Blueprint>::Layers as Layers>::Clones, Vec<T>);

    #[inline(always)]
    fn store(&self, tape: &mut Tape, (of_base, own): &mut Self::Clones) -> serde_json::Result<()> {
        self.base.store(tape, of_base)?;
        let clone = self.own.clone_for_checkpoint();
        clone.is_some().serialize(&mut *tape)?;
        let Some(clone) = clone else { return self.own.serialize(tape) };
        own.push(clone);
        (own.len() as u32 - 1).serialize(tape)
    }

    #[inline(always)]
    fn recall(tape: &mut Playback<'_>, (of_base, own): &Self::Clones) -> serde_json::Result<Self> {
        let base = Layers::recall(tape, of_base)?;
        let own = match tape.read()? {
            true => own[tape.read::<u32>()? as usize].clone_for_checkpoint().unwrap_or_default(),
            false => tape.read()?,
        };
        Ok(Self { base, own })
    }

    #[inline(always)]
    fn tick(&mut self, stage: Stage, cx: &mut Context<'_>) {
        self.base.tick(stage, cx);
        match stage {
            Stage::FixedUpdate => self.call(cx, T::fixed_update),
            Stage::Update => self.call(cx, T::update),
            Stage::LateUpdate => self.call(cx, T::late_update),
            Stage::First | Stage::Physics | Stage::Last => {}
        }
    }

    #[inline(always)]
    fn run_hook_loop(hook_loop: impl FnOnce()) {
        <T as HookLoop>::run(hook_loop);
    }

    fn read(nut: Overlay<'_, '_>) -> Result<Self, AssetError> {
        Ok(Self { base: Layers::read(nut)?, own: nut.read()? })
    }

    fn describe(layers: &mut Vec<Description>) {
        <T::Base as Blueprint>::Layers::describe(layers);
        layers.push(Description::of_layer::<T>());
    }
}

impl Layered for () {
    fn event(&mut self, _: ScriptHook<'_>, _: &mut Context<'_>) {}

    fn find(&self, _: TypeId) -> Option<&dyn Any> {
        None
    }

    fn find_mut(&mut self, _: TypeId) -> Option<&mut dyn Any> {
        None
    }

    fn hash(&self, _: &mut FieldHasher<'_>) {}

    fn save(&self, _: &mut Fields) -> Result<(), serde_json::Error> {
        Ok(())
    }

    fn relink(&mut self) -> Result<(), serde_json::Error> {
        Ok(())
    }
}

impl Layers for () {
    const IS_EMPTY: bool = true;
    type Clones = ();

    #[inline(always)]
    fn store(&self, _: &mut Tape, _: &mut ()) -> serde_json::Result<()> {
        Ok(())
    }

    #[inline(always)]
    fn recall(_: &mut Playback<'_>, _: &()) -> serde_json::Result<Self> {
        Ok(())
    }

    #[inline(always)]
    fn tick(&mut self, _: Stage, _: &mut Context<'_>) {}

    fn run_hook_loop(_: impl FnOnce()) {}

    fn read(_: Overlay<'_, '_>) -> Result<Self, AssetError> {
        Ok(())
    }

    fn describe(_: &mut Vec<Description>) {}
}
