//! Lays out a widget's text, with right-to-left scripts in their order.
//!
//! egui shapes each run of one font in the direction of its first letter, and puts runs from left
//! to right. So a line with right-to-left letters is cut into words and signs, and each is given to
//! egui as a section of its own, in the order of Unicode's bidirectional algorithm.

use crate::font;
use egui::text::{LayoutJob, LayoutSection};
use egui::{Align, Color32, FontId, Galley, TextFormat, Ui};
use std::ops::Range;
use std::sync::Arc;
use unicode_bidi::{BidiClass, BidiInfo, ParagraphInfo, bidi_class};

/// Each sign that turns round in right-to-left text, beside its mirror image.
const MIRRORED: [[char; 2]; 6] =
    [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>'], ['«', '»'], ['‹', '›']];

/// Lines wrap at `width`. The galley's `rect` need not start at the origin.
pub(crate) fn layout(ui: &Ui, text: &str, size: f32, width: f32) -> Arc<Galley> {
    let font = FontId::new(size, font::widget_family());
    let plain = |text: &str, width| {
        ui.painter().layout(text.into(), font.clone(), Color32::PLACEHOLDER, width)
    };
    let bidi = (!text.is_ascii()).then(|| BidiInfo::new(text, None)).filter(BidiInfo::has_rtl);
    let Some(bidi) = bidi else { return plain(text, width) };

    let mut job = LayoutJob::default();
    let mut add = |piece: &str| {
        let start = job.text.len();
        job.text.push_str(piece);
        let (byte_range, format) = (
            start.into()..job.text.len().into(),
            TextFormat::simple(font.clone(), Color32::PLACEHOLDER),
        );
        job.sections.push(LayoutSection { leading_space: 0.0, byte_range, format });
    };
    let width_of = |range: Range<usize>| plain(&text[range], f32::INFINITY).size().x;
    let lines = bidi
        .paragraphs
        .iter()
        .flat_map(|it| wrap(text, it, width, width_of).into_iter().map(move |line| (it, line)));
    for (number, (paragraph, line)) in lines.enumerate() {
        if number > 0 {
            add("\n");
        }
        visual_pieces(&bidi, paragraph, line).iter().for_each(|piece| add(piece));
    }
    job.halign = if bidi.paragraphs[0].level.is_rtl() { Align::RIGHT } else { Align::LEFT };
    ui.painter().layout_job(job)
}

/// Breaks a paragraph into lines, at spaces and in the order of reading.
fn wrap(
    text: &str,
    paragraph: &ParagraphInfo,
    width: f32,
    width_of: impl Fn(Range<usize>) -> f32,
) -> Vec<Range<usize>> {
    let (mut at, mut used, mut lines) = (paragraph.range.start, 0.0, Vec::new());
    let mut line = at..at;
    for word in text[paragraph.range.clone()].split_inclusive(' ') {
        let (start, end) = (at, at + word.trim_end().len());
        at += word.len();
        if !line.is_empty() && used + width_of(start..end) > width {
            lines.push(line);
            (line, used) = (start..start, 0.0);
        }
        (line.end, used) = (end, used + width_of(start..at));
    }
    lines.push(line);
    lines
}

/// A line's words and signs from left to right. The letters of a word stay in the order of reading.
fn visual_pieces(
    bidi: &BidiInfo<'_>,
    paragraph: &ParagraphInfo,
    line: Range<usize>,
) -> Vec<String> {
    let is_letter = |it: char| {
        matches!(
            bidi_class(it),
            BidiClass::L | BidiClass::R | BidiClass::AL | BidiClass::NSM | BidiClass::BN
        )
    };
    let (levels, runs) =
        if line.is_empty() { Default::default() } else { bidi.visual_runs(paragraph, line) };
    let mut all = Vec::new();
    for run in runs {
        let (is_rtl, letters) =
            (levels[run.start].is_rtl(), Vec::from_iter(bidi.text[run].chars()));
        let pieces = letters.chunk_by(|&a, &b| is_letter(a) && is_letter(b));
        match is_rtl {
            true => all.extend(
                pieces.rev().map(|piece| piece.iter().copied().map(mirrored).collect::<String>()),
            ),
            false => all.extend(pieces.map(String::from_iter)),
        }
    }
    all
}

fn mirrored(sign: char) -> char {
    let pair = MIRRORED.iter().find(|pair| pair.contains(&sign));
    pair.map_or(sign, |pair| pair[usize::from(pair[0] == sign)])
}
