//! Keeps the extension traits to their own types, so that they can gain methods.

use scurry::{Context, World};

pub(crate) trait Sealed {}

impl Sealed for Context<'_> {}
impl Sealed for World {}
impl Sealed for egui::Ui {}
