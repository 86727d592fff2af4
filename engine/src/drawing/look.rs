//! The settings in force: the options', under those of the scene's `EnvironmentNut`.

use super::{EnvironmentNut, RenderPasses, RenderPreset};
use crate::error::ErrorKind;
use crate::id::NutId;
use crate::snapshot::NutRef;
use crate::world::World;
use scurry_render::{DebugView, Frontend, Pass, PassList, Quality, Setting, Settings, Sun};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Look {
    /// What the settings were made from: an environment, and whether drawing is accelerated.
    source: Option<(Option<EnvironmentNut>, bool)>,
    pub settings: Arc<Settings>,
    pub sun: Option<Sun>,
}

impl Look {
    /// Tells the frontend of any change. A value out of range is reported, and changes nothing.
    pub fn follow(&mut self, world: &mut World, accelerated: bool, frontend: &mut Frontend) {
        let last: Option<(NutRef<'_>, &EnvironmentNut)> =
            world.all_with().max_by(|(a, _), (b, _)| world.tree.order(a.id.slot, b.id.slot));
        let (nut, scene): (NutId, Option<&EnvironmentNut>) =
            last.map_or((NutId::ROOT, None), |(nut, scene)| (nut.id, Some(scene)));
        if self
            .source
            .as_ref()
            .is_some_and(|(was, fast)| (was.as_ref(), *fast) == (scene, accelerated))
        {
            return;
        }
        self.source = Some((scene.cloned(), accelerated));
        match resolve(&world.options.environment, scene, accelerated) {
            Ok((settings, sun)) => {
                (self.settings, self.sun) = (Arc::new(settings), sun);
                frontend.configure(Arc::clone(&self.settings));
            }
            Err((key, cause)) => world.refuse(nut, ErrorKind::BadProperty, &[&key, &cause]),
        }
    }
}

fn resolve(
    options: &EnvironmentNut,
    scene: Option<&EnvironmentNut>,
    accelerated: bool,
) -> Result<(Settings, Option<Sun>), (&'static str, String)> {
    let layers = || std::iter::once(options).chain(scene);
    let preset: Option<RenderPreset> = layers().rev().find_map(|layer| layer.render_preset);
    let list: Option<&RenderPasses> = layers().rev().find_map(|layer| layer.render_passes.as_ref());
    let quality: Quality = preset.unwrap_or(RenderPreset::Auto).quality(accelerated);
    let passes: PassList = match (list, preset) {
        (Some(list), _) => list.0.clone(),
        (None, Some(_)) => quality.passes(),
        (None, None) => PassList::default(),
    };
    let mut settings: Settings = Settings { passes, quality, ..Settings::default() };
    layers().try_for_each(|layer: &EnvironmentNut| layer.apply(&mut settings))?;
    if settings.debug_view != DebugView::None && !settings.passes.contains(&Pass::Geometry) {
        return Err(("Debug View", "it shows the G-buffer, so the list needs \"geometry\"".into()));
    }
    let sun: Option<&Sun> = layers().rev().find_map(|layer| layer.sun.as_ref());
    sun.map_or(Ok(()), Sun::check).map_err(|cause: String| ("Sun", cause))?;
    Ok((settings, sun.cloned()))
}
