//! Turns a console program for Windows into a game: it gets an icon, and opens no console.

use crate::Failure;
use editpe::Image;
use editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI;
use image::{DynamicImage, RgbaImage};
use scurry_assets::Texture;
use std::path::Path;

/// The icon of a game that names none.
const ACORN: &[u8] = include_bytes!("../templates/icon.png");

/// The bytes of the executable in `file`, so changed.
pub fn as_game(file: &Path, icon: Option<&Texture>) -> Result<Vec<u8>, Failure> {
    let edit = || -> Result<_, Box<dyn std::error::Error>> {
        let own =
            icon.and_then(|it| RgbaImage::from_raw(it.size()[0], it.size()[1], it.to_rgba8()));
        let icon =
            own.map_or_else(|| image::load_from_memory(ACORN), |it| Ok(DynamicImage::from(it)))?;
        let mut program = Image::parse_file(file)?;
        let mut resources = program.resource_directory().cloned().unwrap_or_default();
        resources.set_main_icon(icon)?;
        program.set_resource_directory(resources)?;
        program.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_GUI);
        Ok(program.data().to_vec())
    };
    edit().map_err(|cause| {
        Failure::at(file, format_args!("this is no usable program for Windows: {cause}"))
    })
}
