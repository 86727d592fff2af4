//! The overlay of frame times, the workers' load and the pools.
//!
//! The figures depend on timing. So the overlay has its own egui context with no input, and can
//! neither take a click nor move the game's widgets.

use crate::painter::Painter;
use egui::{Align2, Area, Color32, Frame, Grid, Id, ProgressBar, Rect, Sense, TextStyle, Ui, vec2};
use scurry::{Describe, Extension, PoolUse, Scope, Timings, World};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// The number of frames in the graph.
const HISTORY: usize = 120;

/// How often the figures refresh, unless [`HISTORY`] frames pass sooner.
const PERIOD: Duration = Duration::from_millis(500);

/// The number of pools listed, fullest first.
const MAX_POOLS: usize = 10;

const WIDTH: f32 = 2.0 * HISTORY as f32;
const GREEN: Color32 = Color32::from_rgb(70, 150, 90);

/// The extension `"Stats"`: an overlay of frame times, each worker's load and the pools.
#[derive(Default)]
pub struct Stats {
    overlay: Option<Box<(FrameStats, Painter)>>,
    /// The figures of [`Stats::show`].
    panel: Option<FrameStats>,
}

/// The settings of [`Stats`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StatsSettings {
    /// Whether the overlay is shown. A hidden overlay costs nothing.
    pub shown: bool,
}

struct FrameStats {
    /// The latest frame times in milliseconds. `total` and `frame` are as of the last entry.
    frames: VecDeque<f32>,
    total: Duration,
    frame: u64,
    /// The figures are averages between these two latest samples.
    samples: [Sample; 2],
}

#[derive(Clone)]
struct Sample {
    at: Instant,
    timings: Timings,
    workers: Vec<Duration>,
}

impl Stats {
    /// Shows the overlay, or hides it. From a hook: `cx.defer(Stats::toggle)`.
    pub fn toggle(world: &mut World) {
        let shown = is_shown(world);
        (world.set_setting("Stats", "shown", (!shown).into()))
            .unwrap_or_else(|it| world.report(it));
    }

    /// Draws the overlay's figures in a `Ui`. Call it once a frame.
    pub fn show(ui: &mut Ui, world: &mut World) {
        world.with_extension(|Self { panel, .. }, world| {
            let stats = panel.get_or_insert_with(|| FrameStats::new(world));
            if !world.is_resimulating() {
                stats.measure(world);
            }
            stats.fill(ui, world);
        });
    }
}

impl Extension for Stats {
    type Settings = StatsSettings;
    const SCOPE: Scope = Scope::Engine;

    fn describe(ty: &mut Describe<StatsSettings>) {
        ty.help("shown", "Whether frame times, the workers' load and the pools are shown.");
    }

    fn new(_: &StatsSettings, _: &mut World) -> Self {
        Self::default()
    }
}

fn is_shown(world: &World) -> bool {
    world.settings::<Stats>().is_some_and(|settings| settings.shown)
}

pub(crate) fn draw(world: &mut World) {
    if world.is_resimulating() {
        return;
    }
    world.with_extension(|Stats { overlay, .. }, world| {
        if !is_shown(world) {
            return *overlay = None;
        }
        let new = || Box::new((FrameStats::new(world), Painter::default()));
        let (stats, painter) = &mut **overlay.get_or_insert_with(new);
        stats.measure(world);
        stats.draw(painter, world);
    });
}

impl Sample {
    fn take(world: &World) -> Self {
        Self { at: Instant::now(), timings: world.timings(), workers: world.worker_times() }
    }
}

impl FrameStats {
    fn new(world: &World) -> Self {
        let sample = Sample::take(world);
        let (frames, total) = (VecDeque::new(), sample.timings.total);
        Self { frames, total, frame: sample.timings.frames, samples: [sample.clone(), sample] }
    }

    fn measure(&mut self, world: &World) {
        let total = world.timings().total;
        // Skip the entry after a panel was hidden, when many frames would count as one.
        let is_next = std::mem::replace(&mut self.frame, world.timings().frames) + 1 >= self.frame;
        let time = milliseconds(std::mem::replace(&mut self.total, total), total);
        self.frames.extend(is_next.then_some(time));
        if self.frames.len() > HISTORY {
            self.frames.pop_front();
        }
        let [earlier, later] = &mut self.samples;
        let unread = world.timings().frames.abs_diff(later.timings.frames);
        if later.at.elapsed() >= PERIOD || unread >= HISTORY as u64 || self.frames.len() == 2 {
            *earlier = std::mem::replace(later, Sample::take(world));
        }
    }

    fn draw(&self, painter: &mut Painter, world: &mut World) {
        let scale = world.raw_input().scale_factor().clamp(0.1, 8.0);
        let input = painter.next_input(world, scale);
        let output = painter.egui.run_ui(input, |ui| {
            let area = Area::new(Id::NULL).anchor(Align2::RIGHT_TOP, [-8.0, 8.0]);
            area.fade_in(false).show(ui.ctx(), |ui| {
                let frame = Frame::new().fill(Color32::from_black_alpha(210)).inner_margin(8);
                frame.corner_radius(4).show(ui, |ui| self.fill(ui, world));
            });
        });
        painter.paint(output, world);
    }

    fn fill(&self, ui: &mut Ui, world: &World) {
        ui.set_width(WIDTH);
        let style = ui.style_mut();
        style.override_text_style = Some(TextStyle::Monospace);
        style.visuals.override_text_color = Some(Color32::from_gray(230));
        (style.spacing.item_spacing.y, style.spacing.interact_size.y) = (1.0, 14.0);

        let [earlier, later] = &self.samples;
        let frames = later.timings.frames.saturating_sub(earlier.timings.frames).max(1) as f32;
        let wall_ms = (later.at - earlier.at).as_secs_f32().max(1e-3) * 1e3;
        let mean = milliseconds(earlier.timings.total, later.timings.total) / frames;
        let longest = self.frames.iter().copied().fold(0.0, f32::max);
        ui.label(format!("{:.0} fps  {mean:.2} ms  max {longest:.1}", frames * 1e3 / wall_ms));
        self.graph(ui, longest);
        let phases = earlier.timings.phases().zip(later.timings.phases());
        let rows = phases.map(|((name, before), (_, after))| {
            (name, format!("{:7.2} ms", milliseconds(before, after) / frames))
        });
        table(ui, "phases", rows);
        ui.separator();
        for (number, (&before, &after)) in earlier.workers.iter().zip(&later.workers).enumerate() {
            let load = (milliseconds(before, after) / wall_ms).min(1.0);
            let text = format!("worker {number}  {:3.0}%", load * 100.0);
            ui.add(ProgressBar::new(load).text(text).fill(GREEN).corner_radius(2));
        }
        ui.separator();
        let mut pools: Vec<PoolUse<'_>> = world.pools().filter(|it| it.used > 0).collect();
        pools.sort_by_key(|pool| Reverse(pool.used));
        let rows = pools.iter().take(MAX_POOLS).map(|pool| {
            let mark = if pool.is_component { "+" } else { "" };
            (format!("{mark}{}", pool.name), format!("{:6} / {}", pool.used, pool.capacity))
        });
        table(ui, "pools", rows);
    }

    fn graph(&self, ui: &mut Ui, longest: f32) {
        let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 40.0), Sense::hover());
        ui.painter().rect_filled(rect, 0.0, Color32::from_white_alpha(12));
        for (age, time) in self.frames.iter().rev().enumerate() {
            let size = vec2(2.0, rect.height() * time / longest.max(1.0));
            let foot = rect.right_bottom() - vec2(2.0 * age as f32, 0.0);
            ui.painter().rect_filled(Rect::from_min_max(foot - size, foot), 0.0, GREEN);
        }
    }
}

fn table(ui: &mut Ui, name: &str, rows: impl Iterator<Item = (impl Into<String>, String)>) {
    Grid::new(name).min_col_width(WIDTH / 2.0 - 8.0).show(ui, |ui| {
        for (name, figure) in rows {
            ui.label(name.into());
            ui.label(figure);
            ui.end_row();
        }
    });
}

/// Saturates at 0, because the engine's clocks restart when a benchmark has warmed up.
fn milliseconds(before: Duration, after: Duration) -> f32 {
    after.saturating_sub(before).as_secs_f32() * 1e3
}
