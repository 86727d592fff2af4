//! The icons of rows. They are strokes, so they need no font or image, and are sharp at any scale.

use crate::open_files::is_script;
use crate::templates::is_widget;
use scurry::files::FileKind;
use scurry::{
    CameraNut, CharacterNut, EnvironmentNut, JointNut, LightNut, MeshNut, NutRef, ParticlesNut,
    PhysicsNut,
};
use scurry_gui::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

/// The room that an icon takes, in points.
pub const ICON_WIDTH: f32 = 18.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Group,
    Mesh,
    Light,
    Camera,
    Body,
    Character,
    Joint,
    Particles,
    Sky,
    Sound,
    Widget,
    Prefab,
    Script,
    Folder,
    File,
    Hidden,
    Lock,
}

/// Lines through points, and circles with their radii, within 6 points of the centre.
type Strokes = (&'static [&'static [[i8; 2]]], &'static [[i8; 3]]);

impl Icon {
    pub fn of_nut(nut: NutRef<'_>) -> Self {
        let name = nut.type_info().name();
        let candidates = [
            (nut.get::<CharacterNut>().is_some(), Self::Character),
            (nut.get::<LightNut>().is_some(), Self::Light),
            (nut.get::<CameraNut>().is_some(), Self::Camera),
            (nut.get::<MeshNut>().is_some(), Self::Mesh),
            (nut.get::<PhysicsNut>().is_some(), Self::Body),
            (nut.get::<JointNut>().is_some(), Self::Joint),
            (nut.get::<ParticlesNut>().is_some(), Self::Particles),
            (nut.get::<EnvironmentNut>().is_some(), Self::Sky),
            (name == "SoundNut", Self::Sound),
            (is_widget(name), Self::Widget),
            (nut.script().is_some(), Self::Script),
        ];
        candidates.into_iter().find(|(fits, _)| *fits).map_or(Self::Group, |(_, icon)| icon)
    }

    pub fn of_file(path: &str) -> Self {
        match FileKind::of(path) {
            FileKind::Scene => Self::Prefab,
            FileKind::Model => Self::Mesh,
            FileKind::Shape => Self::Body,
            FileKind::Texture => Self::Sky,
            _ if is_script(path) || path.ends_with(".wgsl") => Self::Script,
            _ if [".wav", ".ogg", ".mp3", ".flac"].iter().any(|it| path.ends_with(it)) => {
                Self::Sound
            }
            _ => Self::File,
        }
    }

    pub fn color(self) -> Color32 {
        match self {
            Self::Prefab => Color32::from_rgb(130, 185, 255),
            Self::Mesh | Self::Widget => Color32::from_rgb(140, 215, 190),
            Self::Body | Self::Character | Self::Joint => Color32::from_rgb(235, 170, 120),
            Self::Light | Self::Script => Color32::from_rgb(225, 215, 130),
            Self::Camera | Self::Particles | Self::Sky | Self::Sound => {
                Color32::from_rgb(215, 160, 225)
            }
            _ => Color32::from_gray(170),
        }
    }

    pub fn paint(self, painter: &Painter, centre: Pos2, color: Color32) {
        let ((lines, circles), stroke) = (self.strokes(), Stroke::new(1.2, color));
        let at = |&[x, y]: &[i8; 2]| centre + vec2(x.into(), y.into());
        painter.extend(
            lines.iter().map(|points| Shape::line(points.iter().map(at).collect(), stroke)),
        );
        for &[x, y, radius] in circles {
            painter.circle_stroke(at(&[x, y]), radius.into(), stroke);
        }
    }

    #[rustfmt::skip]
    fn strokes(self) -> Strokes {
        match self {
            Self::Group => (&[], &[[0, 0, 4]]),
            Self::Mesh => (&[&[[0, 0], [0, 6], [-5, 3], [-5, -3], [0, -6], [5, -3], [5, 3], [0, 6]], &[[-5, -3], [0, 0], [5, -3]]], &[]),
            Self::Light => (&[&[[-2, 4], [2, 4]], &[[-1, 6], [1, 6]]], &[[0, -2, 4]]),
            Self::Camera => (&[&[[2, 4], [-6, 4], [-6, -4], [2, -4], [2, 4]], &[[2, 0], [6, -3], [6, 3], [2, 0]]], &[]),
            Self::Body => (&[&[[-6, 6], [6, 6]]], &[[0, 0, 5]]),
            Self::Character => (&[&[[-4, 0], [4, 0]], &[[0, -2], [0, 2]], &[[-3, 6], [0, 2], [3, 6]]], &[[0, -4, 2]]),
            Self::Joint => (&[&[[-6, 5], [-2, 0]], &[[2, 0], [6, 5]]], &[[0, -2, 3]]),
            Self::Particles => (&[], &[[-3, 3, 2], [4, 1, 1], [-2, -4, 1], [3, -4, 1]]),
            Self::Sky => (&[&[[-6, 5], [-2, -1], [1, 3], [3, 1], [6, 5], [-6, 5]]], &[[3, -4, 2]]),
            Self::Sound => (&[&[[1, -5], [-3, -2], [-6, -2], [-6, 2], [-3, 2], [1, 5], [1, -5]], &[[4, -3], [5, 0], [4, 3]]], &[]),
            Self::Widget => (&[&[[-6, -4], [6, -4], [6, 4], [-6, 4], [-6, -4]], &[[-3, 0], [3, 0]]], &[]),
            Self::Prefab => (&[&[[0, -6], [6, 0], [0, 6], [-6, 0], [0, -6]]], &[[0, 0, 1]]),
            Self::Script => (&[&[[-2, -4], [-6, 0], [-2, 4]], &[[2, -4], [6, 0], [2, 4]]], &[]),
            Self::Folder => (&[&[[-6, 5], [-6, -5], [-2, -5], [0, -3], [6, -3], [6, 5], [-6, 5]]], &[]),
            Self::File => (&[&[[-4, 6], [-4, -6], [1, -6], [4, -3], [4, 6], [-4, 6]]], &[]),
            Self::Hidden => (&[&[[-6, 0], [-3, -3], [3, -3], [6, 0], [3, 3], [-3, 3], [-6, 0]], &[[-5, 5], [5, -5]]], &[]),
            Self::Lock => (&[&[[-4, -1], [4, -1], [4, 5], [-4, 5], [-4, -1]], &[[-2, -1], [-2, -4], [0, -5], [2, -4], [2, -1]]], &[]),
        }
    }
}
