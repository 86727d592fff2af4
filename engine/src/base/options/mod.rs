//! The table of options: their keys, defaults and valid values.

mod library;

pub(crate) use library::{Choice, Choices};

use super::{Binding, Error, ErrorKind, InputViews, Time, Window};
use glam::Vec3;
use scurry_assets::json::{Node, same_name};
use scurry_assets::{AssetError, Assets, Texture};
use scurry_render::GraphicsApi;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

pub(crate) const OPTIONS_FILE: &str = "options.json";

/// The game state that always exists. Its scene is `"On Load Nut"`.
pub(crate) const PLAY: &str = "play";

macro_rules! options {
    ($($field:ident: $type:ty = $default:expr, $key:literal $(, $valid:expr => $needs:literal)?;)*) => {
        /// All options except rendering's, which scenes can override. See `docs/options.md`.
        #[derive(Clone, Serialize)]
        pub(crate) struct Options {
            $(#[serde(rename = $key)] pub $field: $type,)*
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl Options {
            pub const KEYS: &[&str] = &[$($key),*];

            /// Sets the option with one of these [`KEYS`](Self::KEYS), and ignores any other key.
            pub fn set(&mut self, key: &str, value: Node<'_>) -> Result<(), AssetError> {
                $(if key == $key {
                    self.$field = value.read()?;
                    $(if !$valid(&self.$field) {
                        return Err(value.error(concat!("expected ", $needs)));
                    })?
                })*
                Ok(())
            }
        }
    };
}

fn positive(count: &usize) -> bool {
    *count > 0
}

pub(crate) fn is_dead_zone(share: &f32) -> bool {
    (0.0..=0.9).contains(share)
}

fn names_a_file(path: &Option<String>) -> bool {
    path.as_ref().is_none_or(|path| !path.trim().is_empty())
}

/// A game's id must be a valid folder name on every platform.
fn is_game_id(id: &Option<String>) -> bool {
    id.as_ref().is_none_or(|id| {
        let has_valid_ends =
            id.starts_with(char::is_alphanumeric) && id.ends_with(char::is_alphanumeric);
        let is_plain =
            id.chars().all(|character| character.is_alphanumeric() || " .-_".contains(character));
        has_valid_ends && is_plain && id.chars().count() <= 100
    })
}

options! {
    window_name: String = "Scurry".into(), "Window Name";
    window_size: [u32; 2] = [1280, 720], "Window Size", Window::allows => "1 to 16384 pixels each";
    on_load_nut: Option<String> = None, "On Load Nut", names_a_file => "a path, found an empty text";
    background_color: Vec3 = Vec3::splat(0.1), "Background Color",
        |color: &Vec3| *color == color.clamp(Vec3::ZERO, Vec3::ONE) => "0 to 1 each";
    target_fps: f64 = 60.0, "Target FPS",
        |fps| (1.0..=1e4).contains(fps) => "1 to 10000";
    vsync: bool = false, "VSync";
    fullscreen: bool = false, "Fullscreen";
    high_dpi: bool = false, "High DPI";
    graphics_api: GraphicsApi = GraphicsApi::Auto, "Graphics API";
    icon: Option<String> = None, "Icon", names_a_file => "a path, found an empty text";
    actions: BTreeMap<String, Vec<Binding>> = BTreeMap::new(), "Actions";
    stick_dead_zone: f32 = 0.15, "Stick Dead Zone", is_dead_zone => "0 to 0.9";
    trigger_dead_zone: f32 = 0.05, "Trigger Dead Zone", is_dead_zone => "0 to 0.9";
    worker_count: usize = 0, "Worker Count", |count: &usize| *count <= 1024 => "at most 1024";
    background_workers: usize = 1, "Background Workers",
        |count| (1..=64).contains(count) => "1 to 64";
    chunk_size: usize = 0, "Chunk Size",
        |size: &usize| *size == 0 || (size.is_power_of_two() && *size <= 1024) => "0, or a power of two up to 1024";
    fixed_fps: f64 = 60.0, "Fixed FPS", |fps| (1.0..=1e3).contains(fps) => "1 to 1000";
    max_frame_time: f64 = 0.1, "Max Frame Time",
        |seconds| (1e-3..=10.0).contains(seconds) => "0.001 to 10 seconds";
    gravity: Vec3 = Vec3::new(0.0, -9.81, 0.0), "Gravity";
    solver_substeps: usize = 4, "Solver Substeps", |count| (1..=64).contains(count) => "1 to 64";
    solver_iterations: usize = 1, "Solver Iterations", |count| (1..=64).contains(count) => "1 to 64";
    seed: u64 = 0, "Seed";
    max_nuts: usize = 4_000_000, "Max Nuts",
        |count| (1..=1 << 30).contains(count) => "1 to 1073741824";
    max_sync_rounds: usize = 64, "Max Sync Rounds", positive => "1 or more";
    max_messages: usize = 1_000_000, "Max Messages", positive => "1 or more";
    attach_budget: usize = 4096, "Attach Budget", positive => "1 or more";
    collider_budget: usize = 512, "Collider Budget", positive => "1 or more";
    ready_budget: usize = 4096, "Ready Budget", positive => "1 or more";
    free_budget: usize = 4096, "Free Budget", positive => "1 or more";
    upload_budget: usize = 4 << 20, "Upload Budget", positive => "1 or more";
    states: BTreeMap<String, String> = BTreeMap::new(), "States",
        |states: &BTreeMap<String, String>| !states.keys().any(|name| same_name(name, PLAY))
            => "no state \"play\", whose scene is \"On Load Nut\"";
    first_state: String = PLAY.into(), "First State";
    menu_states: Option<Vec<String>> = None, "Menu States";
    keep_unknown_types: bool = false, "Keep Unknown Types";
    save_folder: String = "./Saves".into(), "Save Folder";
    former_save_folder: Option<String> = None, "Former Save Folder",
        names_a_file => "a path, found an empty text";
    game_id: Option<String> = None, "Game Id",
        is_game_id => "1 to 100 letters, digits, spaces, dots, hyphens and underscores, with a letter or a digit at each end";
    hot_reload: bool = false, "Hot Reload";
    hot_reload_period: f64 = 0.1, "Hot Reload Period",
        |seconds| (0.0..=60.0).contains(seconds) => "0 to 60 seconds";
    modules: Choices = Choices::default(), "Modules";
    plugins: Vec<Choice> = Vec::new(), "Plugins";
    headless_load_frames: u32 = 30, "Headless Load Frames";
    headless_drawing: bool = false, "Headless Drawing";
    no_op_device: bool = false, "No-Op Device";
    error_texts: Option<String> = None, "Error Texts", names_a_file => "a path, found an empty text";
}

impl Options {
    /// The path of the scene that a state starts with.
    pub fn scene_of(&self, state: &str) -> Option<&str> {
        let of_play = self.on_load_nut.as_ref().filter(|_| state == PLAY);
        of_play.or(self.states.get(state)).map(String::as_str)
    }

    /// Sets what a host such as the editor needs: to open any scene, and to reload saved files.
    pub fn suit_a_host(&mut self) {
        (self.keep_unknown_types, self.hot_reload) = (true, true);
    }

    /// 1 / `"Target FPS"`. It is rounded up, or two frames of 1/120 s would fall short of a step.
    pub fn frame_time(&self) -> Duration {
        Duration::from_nanos((1e9 / self.target_fps).ceil() as u64)
    }

    /// The window that a game starts with.
    pub fn window(&self) -> Window {
        Window {
            name: self.window_name.clone(),
            size: self.window_size.into(),
            fullscreen: self.fullscreen,
            vsync: self.vsync,
            high_dpi: self.high_dpi,
        }
    }

    /// The picture that `"Icon"` names.
    pub fn icon(&self, assets: &Assets) -> Result<Option<Arc<Texture>>, Error> {
        let load = |path: &String| match assets.load::<Texture>(path) {
            Ok(texture) => Ok(texture.get()),
            Err(cause) => Err(Error::new(ErrorKind::UnreadableReplaced, &[&cause])),
        };
        self.icon.as_ref().map(load).transpose()
    }

    /// A new world's clock. The cap on a frame's time is never below the target frame time.
    pub fn clock(&self) -> Time {
        Time::new(self.fixed_fps.recip(), self.max_frame_time.max(self.target_fps.recip()))
    }

    /// A new world's input.
    pub fn inputs(&self) -> InputViews {
        let mut views = InputViews::new(self.window_size.into());
        views.set_dead_zones(self.stick_dead_zone, self.trigger_dead_zone);
        self.actions.iter().for_each(|(name, bindings)| views.bind(name, bindings));
        views
    }
}
