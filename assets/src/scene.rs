//! A .nut file, parsed and not yet interpreted. It never changes, so any thread may instantiate it.

use crate::AssetError;
use crate::json::Document;
use crate::resource::{Format, Source};

/// A tree of nuts as its .nut file describes it, ready to be instantiated any number of times.
///
/// Loading one checks only that it is JSON. The resources that it names load with its nuts.
#[derive(Clone, Debug)]
pub struct Scene(Document);

/// The file behind `scene`.
pub fn document(scene: &Scene) -> &Document {
    &scene.0
}

impl From<Document> for Scene {
    fn from(document: Document) -> Self {
        Self(document)
    }
}

impl Format for Scene {
    const SERDE_NAME: &'static str = "scurry::Scene";
    const NOUN: &'static str = "scene";

    fn decode(source: &mut Source<'_>) -> Result<Self, AssetError> {
        source.document().map(Self)
    }
}
