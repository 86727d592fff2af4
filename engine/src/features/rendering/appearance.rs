//! [`Appearance`]: how a nut and all below it look, apart from their meshes and materials.

use crate::base::{NutId, SparsePage};
use crate::world::{
    Command, Context, Edit, Entry, NutRef, Refusal, Snapshot, ToNut, World, Write, properties,
};
use glam::{Vec2, Vec3, Vec4};
use scurry_assets::{Handle, Material};
use scurry_render::Billboard;

properties! {
    /// How a nut and all below it look. Its fields are properties of every type that is based on
    /// [`WorldNut`](crate::WorldNut), and a nut has this component once one of them is set.
    ///
    /// Changing it is cheap, and objects that differ only in it are still drawn together.
    ///
    /// ```
    /// # use scurry::prelude::*;
    /// fn fade(cx: &mut Context) {
    ///     cx.appearance_mut().opacity -= cx.dt();
    /// }
    /// ```
    Appearance {
        /// Whether it and all below it are left out of the picture, lights and particles included.
        hidden: bool = false;
        /// Multiplies the colour of its meshes and of those below it.
        tint: Vec3 = Vec3::ONE => Color;
        /// From 1 for solid to 0 for unseen, whatever the material. It multiplies those below.
        opacity: f32 = 1.0;
        /// Light that its meshes and those below it emit, as for a hit.
        flash: Vec3 = Vec3::ZERO => Color;
        /// Replaces the materials of all the meshes below it.
        material: Option<Handle<Material>> = None;
        /// Whether it and all below it block the lights that cast shadows.
        cast_shadows: bool = true;
        /// Whether its own mesh turns to the camera: "full", or "upright" about the vertical.
        billboard: Billboard = Billboard::None;
        /// The distances from the camera between which it is drawn. A second of 0 sets no limit.
        visible_range: Vec2 = Vec2::ZERO;
        /// A bit for each layer that it is on. With none, it is on its parent's, or else on layer 1.
        render_layers: u32 = 0;
        /// Four numbers for a material's shader. With all at 0, it has its parent's.
        shader_values: Vec4 = Vec4::ZERO;
    }
}

/// Changes a nut's appearance, which it is given first if it has none.
struct ModifyAppearance<F>(F);

impl Context<'_> {
    /// This nut's [`Appearance`], to change.
    #[inline]
    pub fn appearance_mut(&mut self) -> &mut Appearance {
        if self.get::<Appearance>().is_none() {
            self.insert(Appearance::default());
        }
        self.get_mut().expect("the nut has just been given one")
    }
}

impl<N: ToNut> Edit<'_, N> {
    /// Changes its [`Appearance`]. The closures for different nuts may run in parallel.
    #[inline]
    pub fn modify_appearance(
        self,
        change: impl FnOnce(&mut Appearance) + Send + Sync + 'static,
    ) -> Self {
        self.write(ModifyAppearance(change))
    }
}

impl NutRef<'_> {
    /// Whether it, or a nut above it, is [hidden](Appearance::hidden).
    pub fn is_hidden(self) -> bool {
        let store = self.world.appearances();
        let is_hidden = |slot| store.get(slot).is_some_and(|it| it.hidden);
        store.len() > 0 && self.world.tree.lineage(self.id.slot).any(is_hidden)
    }
}

impl Snapshot {
    pub(super) fn appearances(&self) -> &crate::base::Sparse<Appearance> {
        self.components.builtin::<Appearance>()
    }
}

impl<F: FnOnce(&mut Appearance) + Send + Sync + 'static> Command for ModifyAppearance<F> {
    fn run(self, world: &mut World, nut: NutId, _: &[Entry]) -> NutId {
        if !world.appearances().contains(nut.slot) {
            world.put_component(nut, Some(Appearance::default()));
        }
        world.change_component(nut, self.0);
        nut
    }
}

impl<F: FnOnce(&mut Appearance) + Send + Sync + 'static> Write for ModifyAppearance<F> {
    type Value = Appearance;

    #[inline]
    fn apply(self, page: &mut SparsePage<Appearance>, slot: u32) -> Result<(), Refusal> {
        if page.get_mut(slot).is_none() {
            page.insert(slot, Appearance::default());
        }
        page.get_mut(slot).into_iter().zip([self.0]).for_each(|(it, change)| change(it));
        Ok(())
    }
}
