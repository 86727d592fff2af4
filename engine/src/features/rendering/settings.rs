//! Resolves the render settings: the options, overridden by the scene's `EnvironmentNut`.

use super::passes::{AddedPass, PassEntry};
use super::{EnvironmentNut, PassPlace, RenderPreset};
use crate::base::{Error, ErrorKind, NutId};
use crate::world::{NutRef, Snapshot, World};
use glam::UVec2;
use scurry_assets::{Handle, Shader, identity};
use scurry_render::{DebugView, Frontend, Pass, PassList, Renderer, Setting, Settings, Sun};
use std::sync::Arc;

/// The most pixels that the preset "auto" draws for a window that has no GPU.
const SOFTWARE_PIXELS: f32 = 640.0 * 360.0;
/// The side of its shadow maps, which are halved as the picture of a 720p window is.
const SOFTWARE_SHADOW_SIDE: u32 = 512;

/// The name of an invalid option, and the cause.
type InvalidOption = (&'static str, String);

#[derive(Default)]
pub(super) struct ResolvedSettings {
    /// `None` if the settings must be resolved again.
    inputs: Option<Inputs>,
    /// The shaders of the custom passes in the list.
    shaders: Vec<Handle<Shader>>,
    pub current: Arc<Settings>,
    pub sun: Option<Sun>,
    /// `None` if it is left to the preset "auto".
    scale: Option<f32>,
}

/// The inputs from which the current settings were resolved.
struct Inputs {
    options: EnvironmentNut,
    scene: Option<EnvironmentNut>,
    accelerated: bool,
    is_slow: bool,
    added: Vec<AddedPass>,
}

impl Snapshot {
    /// The `EnvironmentNut` that counts, which is the last in the tree.
    pub(super) fn scene_environment(&self) -> Option<(NutRef<'_>, &EnvironmentNut)> {
        self.all_with().max_by(|(a, _), (b, _)| self.tree.order(a.id.slot, b.id.slot))
    }
}

impl ResolvedSettings {
    /// Invalidates the settings if the changed resource is the shader of a custom pass.
    pub fn refresh(&mut self, resource: usize) {
        if self.shaders.iter().any(|shader| identity(shader) == resource) {
            self.inputs = None;
        }
    }

    /// The size at which the scene is drawn, for an output of this size.
    pub fn scaled(&self, size: UVec2, renderer: &Renderer) -> UVec2 {
        let scale = match self.scale {
            Some(scale) if renderer.stretches() => scale,
            None if renderer.is_slow() => {
                (SOFTWARE_PIXELS / size.as_vec2().element_product()).sqrt()
            }
            _ => 1.0,
        };
        (size.as_vec2() * scale.clamp(0.25, 1.0)).ceil().as_uvec2()
    }

    /// Tells the frontend of any change. A value out of range is reported, and changes nothing.
    pub fn update(&mut self, world: &mut World, renderer: &Renderer, frontend: &mut Frontend) {
        let (accelerated, is_slow) = (renderer.is_accelerated(), renderer.is_slow());
        let last = world.scene_environment();
        let (nut, scene) = last.map_or((NutId::ROOT, None), |(nut, scene)| (nut.id, Some(scene)));
        let added = &world.render_service().added_passes;
        let is_current = |old: &Inputs| {
            (old.scene.as_ref(), old.accelerated, old.is_slow, &old.added)
                == (scene, accelerated, is_slow, added)
                && old.options == world.render_service().environment
        };
        if self.inputs.as_ref().is_some_and(is_current) {
            return;
        }
        let options = world.render_service().environment.clone();
        let inputs =
            Inputs { options, scene: scene.cloned(), accelerated, is_slow, added: added.clone() };
        let layers = || std::iter::once(&inputs.options).chain(&inputs.scene);
        let preset = layers().rev().find_map(|layer| layer.render_preset);
        let quality = preset.unwrap_or(RenderPreset::Auto).quality(accelerated);
        // The topmost layer that has either decides between a skybox and the atmosphere.
        let with_sky = layers().rfind(|layer| layer.sky.is_some() || layer.atmosphere.is_some());
        let mut sky = with_sky.and_then(|layer| layer.sky.clone());
        if let Some(Err(cause)) = sky.as_mut().map(|sky| sky.load(&world.services.assets)) {
            world.report_at(nut, ErrorKind::BadProperty, &[&"Sky", &cause]);
        }
        let is_auto = preset.map_or(sky.is_some(), |preset| preset == RenderPreset::Auto);
        self.scale = layers().rev().find_map(|it| it.render_scale).or((!is_auto).then_some(1.0));
        if self.scale.take_if(|scale| !(0.25..=1.0).contains(scale)).is_some() {
            world.report_at(
                nut,
                ErrorKind::BadProperty,
                &[&"Render Scale", &"it must be from 0.25 to 1"],
            );
        }
        let listed = match layers().rev().find_map(|it| it.render_passes.as_ref()) {
            Some(list) => list.0.clone(),
            None => {
                let has_preset = preset.is_some() || sky.is_some();
                let usual =
                    if has_preset { quality.passes(sky.is_some()) } else { PassList::default() };
                usual.iter().cloned().map(PassEntry::Builtin).collect()
            }
        };
        let passes = self.build_passes(listed, &inputs.added, world, frontend);
        let passes = passes.map_err(|cause| ("Render Passes", cause));
        match passes.and_then(|passes| {
            resolve(layers(), Settings { passes, quality, sky, ..Settings::default() })
        }) {
            Ok((mut settings, sun)) => {
                if is_slow && self.scale.is_none() {
                    settings.shadows.resolution.get_or_insert(SOFTWARE_SHADOW_SIDE);
                }
                (self.current, self.sun) = (Arc::new(settings), sun);
                frontend.configure(Arc::clone(&self.current));
            }
            Err((key, cause)) => world.report_at(nut, ErrorKind::BadProperty, &[&key, &cause]),
        }
        self.inputs = Some(inputs);
    }

    /// Builds the pass list. A custom pass is left out if it cannot be read, or has never compiled.
    fn build_passes(
        &mut self,
        listed: Vec<PassEntry>,
        added: &[AddedPass],
        world: &mut World,
        frontend: &mut Frontend,
    ) -> Result<PassList, String> {
        // Keeps the former shaders cached until the end, so that no file is read again.
        let _former = std::mem::take(&mut self.shaders);
        let mut custom = |name: &str, shader: &Handle<Shader>| {
            self.shaders.push(shader.clone());
            frontend.custom_pass(name, shader)
        };
        let mut passes = Vec::new();
        for entry in listed {
            match entry {
                PassEntry::Builtin(pass) => passes.push(pass),
                PassEntry::File(path) => match world.services.assets.load(&path) {
                    Ok(shader) => passes.extend(custom(&path, &shader)),
                    Err(cause) => world.report(Error::caused_by(ErrorKind::BadShader, cause)),
                },
            }
        }
        for AddedPass { name, shader, place } in added {
            let is_after = |pass| (pass, place) == (&Pass::ToneMapping, &PassPlace::Light);
            let at = passes.iter().position(is_after).unwrap_or(passes.len());
            passes.splice(at..at, custom(name, shader));
        }
        PassList::new(passes)
    }
}

/// Merges environments into settings. Later layers override earlier ones.
fn resolve<'a>(
    layers: impl DoubleEndedIterator<Item = &'a EnvironmentNut> + Clone,
    mut settings: Settings,
) -> Result<(Settings, Option<Sun>), InvalidOption> {
    layers.clone().try_for_each(|layer| layer.apply(&mut settings))?;
    if settings.debug_view != DebugView::None && !settings.passes.contains(&Pass::Geometry) {
        return Err(("Debug View", "it shows the G-buffer, so the list needs \"geometry\"".into()));
    }
    settings.fog = layers.clone().rev().find_map(|layer| layer.fog.clone());
    settings.fog.iter().try_for_each(Setting::check).map_err(|cause| ("Fog", cause))?;
    settings.sky.iter().try_for_each(Setting::check).map_err(|cause| ("Sky", cause))?;
    let sun = layers.rev().find_map(|layer| layer.sun.as_ref());
    sun.map_or(Ok(()), Sun::check).map_err(|cause| ("Sun", cause))?;
    Ok((settings, sun.cloned()))
}
