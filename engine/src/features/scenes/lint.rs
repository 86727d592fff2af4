//! The scene linter. It finds valid values that are probably mistakes: a spot light with no cone, a
//! camera that is never active, degrees where radians belong.
//!
//! Code may correct these later, so each is only a warning, and nuts with code skip the lints that
//! code commonly fixes. An unreadable value is left for the reader to report.

use super::diagnostics::locate;
use super::header::script_of;
use crate::base::{Error, ErrorKind, suggestion};
use crate::features::animation::{Animation, library_of, unknown_name};
use crate::features::physics::PhysicsNut;
use crate::features::rendering::{
    CameraNut, EnvironmentNut, LightNut, LightType, MeshNut, RenderPasses,
};
use crate::features::scripting::SCRIPT;
use crate::features::tweens::Tween;
use crate::world::{BuiltinNut, Kind, NutType, Registry};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use scurry_animation::{Library, NameKind, Unknown};
use scurry_assets::json::{Node, Overlay, same_name};
use scurry_assets::{Expansion, Material, NutKey};
use serde::de::DeserializeOwned;
use std::f32::consts::TAU;

/// The limit per scene. Further warnings are mostly alike.
const MAX_WARNINGS: usize = 100;

/// What the linter found in one scene.
#[derive(Default)]
pub(crate) struct Lints {
    pub warnings: Vec<Error>,
    /// A warning that holds if the scene is all there is in its world, as a state's scene is.
    pub no_active_camera: Option<Error>,
    /// A warning that holds if the list of passes lacks the shadow pass.
    pub no_shadow_pass: Option<Error>,
    /// If the scene has a list of render passes: whether one has the shadow pass.
    pub lists_shadows: Option<bool>,
}

struct Linter<'w, 'a> {
    nut: &'w Expansion<'a>,
    types: &'w Registry,
    /// None for a type that is not registered.
    kind: Option<&'w Kind>,
    found: &'w mut Findings,
}

#[derive(Default)]
struct Findings {
    lints: Lints,
    may_have_camera: bool,
    /// For each nut so far: whether it, or one above it, is scaled.
    is_scaled: Vec<bool>,
    /// What each model so far can play, by the number of its nut.
    libraries: FxHashMap<u32, Library>,
    /// The addresses of reported values, so that a prefab's problem is reported only once.
    reported: FxHashSet<usize>,
}

pub(super) fn lint(types: &Registry, nuts: &mut Expansion<'_>) -> Lints {
    let mut found = Findings::default();
    while nuts.advance() == Ok(true) {
        let name = nuts.get(NutKey::Type).and_then(Node::as_str);
        let kind = name.and_then(|name| types.find(name)).map(|at| &types.kinds[at as usize]);
        Linter { nut: nuts, types, kind, found: &mut found }.lint_nut();
    }
    found.lints.no_active_camera.take_if(|_| found.may_have_camera);
    found.lints
}

impl<'a> Linter<'_, 'a> {
    fn lint_nut(&mut self) {
        let is_spatial = self.kind.is_none_or(|kind| kind.spatial);
        let scale = self.nut.vector(NutKey::Scale).ok().flatten().filter(|_| is_spatial);
        let inherits = self.nut.parent().and_then(|at| self.found.is_scaled.get(at as usize));
        let is_scaled = inherits == Some(&true) || scale.is_some_and(|scale| scale != Vec3::ONE);
        self.found.is_scaled.push(is_scaled);

        if is_spatial {
            self.lint_angles();
            self.lint_animation();
            self.lint_tween();
        }
        self.with::<LightNut>(Self::lint_light);
        self.with::<CameraNut>(Self::lint_camera);
        self.with::<MeshNut>(Self::lint_material);
        if is_scaled {
            self.with::<PhysicsNut>(Self::lint_scaled_body);
        }
        self.with::<EnvironmentNut>(Self::note_passes);
        self.found.may_have_camera |=
            self.kind.is_none() && get(self.nut.overlay(), "isActive") == Some(true);
    }

    fn note_passes(&mut self, environment: Overlay<'_, 'a>) {
        let lists = get(environment, "renderPasses").map(|it: RenderPasses| it.has_shadows());
        self.found.lints.lists_shadows = self.found.lints.lists_shadows.max(lists);
    }

    fn lint_angles(&mut self) {
        let is_rotation = |key: &NutKey| {
            self.nut.overlay().get(SCRIPT).is_none()
                && self.kind.is_some_and(|it| it.is_transform_key(key.text(), None))
        };
        let keys = Vec::from_iter(Some(NutKey::YawPitchRoll).filter(is_rotation));
        for key in keys.into_iter().chain([NutKey::EulerAngles]) {
            let Some(value) = self.nut.get(key) else { continue };
            let largest = value.read().map_or(0.0, |angles: Vec3| angles.abs().max_element());
            if largest > TAU + 0.1 {
                let (key, radians) = (key.text(), largest.to_radians());
                let text = format!(
                    "\"{key}\" is in radians, and {largest} is more than a whole turn. \
                     {largest} degrees are {radians:.4}"
                );
                self.warn(value, &text);
            }
        }
    }

    fn lint_tween(&mut self) -> Option<()> {
        let (value, kind) = (self.nut.overlay().get("tween")?, self.kind?);
        let script = script_of(self.nut, self.types);
        let tween: Tween =
            value.read().ok().filter(|_| !kind.has_yielded("tween", script.as_deref()))?;
        let owners = || [Some(&kind.info), script.as_deref()].into_iter().flatten();
        // A component's property has a dot, and the run checks it.
        let is_known = |name: &str| {
            name.contains('.')
                || same_name(name, "rotation")
                || owners().any(|it| it.property(name).is_some())
        };
        let unknown = tween.properties().find(|name| !is_known(name)).map(|name| {
            let hint = suggestion(name, owners().flat_map(|it| it.property_names()));
            format!("this nut has no property {name:?}{hint}")
        });
        let cause = tween.check().err().map(String::from).or(unknown)?;
        self.warn(value, &format!("this tween cannot start: {cause}"));
        Some(())
    }

    /// Checks the names of clips and bones against the model's.
    fn lint_animation(&mut self) {
        let (nut, Some(kind)) = (self.nut, self.kind) else { return };
        let given = |key| {
            let is_builtin =
                |_: &Node<'_>| !kind.has_yielded(key, script_of(nut, self.types).as_deref());
            nut.overlay().get(key).filter(is_builtin)
        };
        let [clip, root, bone, machine, files] =
            ["animation", "rootMotion", "bone", "stateMachine", "animationFiles"].map(given);
        let model = nut
            .all(NutKey::Components)
            .find_map(|it| it.get("$animated")?.get("model")?.read().ok());
        let animation = Animation {
            state_machine: machine.and_then(|it| it.read().ok()),
            animation_files: files.and_then(|it| it.read().ok()).unwrap_or_default(),
            ..Animation::default()
        };
        let name = |value: Option<Node<'a>>| {
            value.and_then(|it| Some((it, it.as_str().filter(|it| !it.is_empty())?)))
        };
        let mut problems = Vec::new();
        let mut check = |library: &Library, value, unknown: Option<Unknown>| {
            problems.extend(unknown.map(|it| (value, unknown_name(library, &it).message())));
        };
        let own = model.and_then(|model| library_of(&model, &animation));
        if let Some(library) = &own {
            name(clip)
                .into_iter()
                .for_each(|(at, it)| check(library, at, library.require_playable(it).err()));
            name(root)
                .into_iter()
                .for_each(|(at, it)| check(library, at, library.require(NameKind::Bone, it).err()));
            let lacks = library.lacks_for_machine().into_iter().next();
            machine.into_iter().zip([lacks]).for_each(|(at, unknown)| check(library, at, unknown));
        }
        let above = nut.parent().map(|parent| self.found.libraries.get(&parent));
        if let (Some((at, it)), Some(Some(library))) = (name(bone), above) {
            check(library, at, library.require(NameKind::Bone, it).err());
        } else if let (Some((at, _)), Some(None)) = (name(bone), above) {
            problems.push((
                at,
                "\"bone\" does nothing, since this nut's parent is no model with bones".into(),
            ));
        }
        if let Some((at, _)) = name(clip).or(name(machine)).filter(|_| own.is_none()) {
            let text =
                "this nut has nothing to animate. Place a model that has clips as a \"prefab\"";
            problems.push((at, text.into()));
        }
        problems.into_iter().for_each(|(value, text)| self.warn(value, &text));
        self.found
            .libraries
            .extend(own.map(|library| (self.found.is_scaled.len() as u32 - 1, library)));
    }

    fn lint_light(&mut self, object: Overlay<'_, 'a>) {
        let Ok(light) = object.read::<LightNut>() else { return };
        let at = |key| object.get(key).unwrap_or(object.top());
        if light.cast_shadows && self.found.lints.no_shadow_pass.is_none() {
            let text = "\"castShadows\" does nothing without the pass \"shadows\". \
                        Add it to \"Render Passes\"";
            self.found.lints.no_shadow_pass = Some(self.warning(at("castShadows"), text));
        }
        if self.has_code() {
            return;
        }
        let (inner, outer) = (light.spotlight_inner_angle, light.spotlight_outer_angle);
        if light.light_type == LightType::Spot && inner.max(outer) == 0.0 {
            self.warn(at("lightType"), "this spot light has no cone. Set \"spotlightOuterAngle\"");
        } else if object.get("lightType").is_none() && outer > 0.0 {
            let text = "\"spotlightOuterAngle\" does nothing without \"lightType\": \"spot\"";
            self.warn(at("spotlightOuterAngle"), text);
        }
    }

    fn lint_camera(&mut self, camera: Overlay<'_, 'a>) {
        let default = CameraNut::default();
        let near = get(camera, "near").unwrap_or(default.near);
        if near >= get(camera, "far").unwrap_or(default.far) {
            let text = "this camera sees nothing, since \"near\" is not below \"far\"";
            self.warn(camera.top(), text);
        }
        if camera.get("target").is_some() {
            return;
        }
        let is_active = camera.get("isActive").is_some_and(|value| value.read() != Ok(false));
        self.found.may_have_camera |= is_active || self.has_code();
        if self.found.lints.no_active_camera.is_none() {
            let text = "no camera is active, so a default one at the origin draws. \
                        Set \"isActive\": true";
            self.found.lints.no_active_camera = Some(self.warning(camera.top(), text));
        }
    }

    /// Warns of an inline material's values out of range. Loading does not clamp them, since
    /// materials made in code are saved inline too.
    fn lint_material(&mut self, mesh: Overlay<'_, 'a>) {
        let Some(object) = mesh.get("material").filter(|it| it.entries().is_some()) else { return };
        let diagnostics = object.read().map(|mut material: Material| material.clamp());
        if let Some(problem) = diagnostics.unwrap_or_default().first() {
            self.warn(object, problem);
        }
    }

    fn lint_scaled_body(&mut self, body: Overlay<'_, 'a>) {
        if body.get("scaleShape").is_none() {
            let text = "this nut is scaled and its collision shape is not. \
                        Set \"scaleShape\" to true, or to false if that is meant";
            self.warn(body.top(), text);
        }
    }

    /// Calls `lint` with the nut's properties as a `T`, if it is one or has that component.
    fn with<T: NutType + BuiltinNut>(&mut self, lint: fn(&mut Self, Overlay<'_, 'a>)) {
        let nut = self.nut;
        if self.kind.is_some_and(|kind| kind.info.is::<T>()) {
            return lint(self, nut.overlay());
        }
        let lists = Vec::from_iter(nut.all(NutKey::Components));
        if !lists.is_empty() && Overlay::new(&lists).get(T::NAME).is_some() {
            let objects = Vec::from_iter(lists.iter().filter_map(|list| list.get(T::NAME)));
            lint(self, Overlay::new(&objects));
        }
    }

    fn has_code(&self) -> bool {
        self.kind.is_none_or(Kind::has_rust_code) || self.nut.overlay().get(SCRIPT).is_some()
    }

    fn warn(&mut self, value: Node<'_>, text: &str) {
        let has_room = self.found.lints.warnings.len() < MAX_WARNINGS;
        if has_room && self.found.reported.insert(value.address()) {
            let warning = self.warning(value, text);
            self.found.lints.warnings.push(warning);
        }
    }

    fn warning(&self, value: Node<'_>, text: &str) -> Error {
        locate(self.nut, Error::new(ErrorKind::Lint, &[&text]).at(value))
    }
}

fn get<T: DeserializeOwned>(object: Overlay<'_, '_>, key: &str) -> Option<T> {
    object.get(key)?.read().ok()
}
