//! A .nut file, parsed and not yet interpreted. It never changes, so any thread may instantiate it.

use crate::json::Document;
use crate::{AssetError, Resource, Source, model};

/// A tree of nuts as its .nut file describes it, ready to be instantiated any number of times.
///
/// A model file loads as one too, with a nut for each of its nodes.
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

impl Resource for Scene {
    const NAME: &'static str = "Scene";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        if model::is_model(source.path()) {
            return model::document(source).map(Self);
        }
        source.document().map(Self)
    }
}
