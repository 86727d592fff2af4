//! A .nut file, parsed and not yet interpreted. It never changes, so any thread may instantiate it.
//!
//! This module knows how nuts nest and which keys every nut may have. The engine knows the types.

mod expansion;
mod overrides;
mod prefabs;
mod steps;
mod table;

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;

pub use expansion::Expansion;
pub use overrides::Orphan;
pub use prefabs::Prefabs;
pub use steps::Steps;
pub(crate) use table::Table;

use crate::json::{Children, Document, Node, NodeIndex, same_name};
use crate::{AssetError, SCENE_VERSION, check_version};

/// A tree of nuts as its .nut file describes it, ready to be instantiated any number of times.
///
/// A model file also loads as a scene, with a nut for each of its nodes but the bones.
///
/// Loading a scene checks only that it is JSON. The resources that it names load with its nuts.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) document: Arc<Document>,
    /// The nuts of a packed scene, whose document is then a list of templates.
    pub(crate) table: Option<Table>,
    bones: Option<Arc<Bones>>,
}

/// A model with a nut for each of its bones too.
#[derive(Debug)]
struct Bones {
    /// The paths at and below which its nuts are not those of the model without bones.
    paths: FxHashSet<String>,
    scene: Arc<Scene>,
}

impl Scene {
    /// Gives a model the `full` scene that takes its place where an override uses one of `paths`.
    pub(crate) fn with_bones(self, paths: FxHashSet<String>, full: Self) -> Self {
        Self { bones: Some(Bones { paths, scene: full.into() }.into()), ..self }
    }
}

/// The scene that the text of a .nut file describes, such as an editor's unsaved one.
impl From<Document> for Scene {
    fn from(document: Document) -> Self {
        Self { document: document.into(), table: None, bones: None }
    }
}

#[doc(hidden)]
impl Scene {
    /// The file's JSON, unless the scene has been packed.
    pub fn document(&self) -> Option<&Document> {
        self.table.is_none().then_some(&self.document)
    }
}

macro_rules! keys {
    ($($name:ident = $text:literal,)*) => {
        /// A key that means the same in a nut of any type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum NutKey {
            $(#[doc = $text] $name,)*
        }

        impl NutKey {
            /// Every key, with the transform's first.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The key as a file spells it.
            pub fn text(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }

            /// The key that a word spells, if any.
            #[inline]
            pub fn of(word: &str) -> Option<Self> {
                match word {
                    $($text => Some(Self::$name),)*
                    _ => Self::ALL.iter().copied().find(|key| same_name(key.text(), word)),
                }
            }
        }
    };
}

keys! {
    Position = "position",
    EulerAngles = "eulerAngles",
    Scale = "scale",
    YawPitchRoll = "yawPitchRoll",
    Type = "type",
    Name = "name",
    Prefab = "prefab",
    Overrides = "overrides",
    Children = "children",
    Components = "components",
    Extensions = "extensions",
    KeepRunning = "keepRunning",
    Rotation = "$rotation",
    State = "$state",
}

/// The value of each [`NutKey`] in an object. The root's index marks an absent key.
#[derive(Clone, Copy, Debug)]
struct KeyIndices([NodeIndex; NutKey::ALL.len()]);

impl KeyIndices {
    #[inline]
    fn of(object: Node<'_>) -> Result<Self, AssetError> {
        let entries = object.entries().ok_or_else(|| object.expected("a nut, in braces"))?;
        let mut keys = Self([NodeIndex::ROOT; NutKey::ALL.len()]);
        for (word, value) in entries {
            let Some(key) = NutKey::of(word) else { continue };
            if std::mem::replace(&mut keys.0[key as usize], value.index()) != NodeIndex::ROOT {
                return Err(value.set_twice(key.text()));
            }
        }
        Ok(keys)
    }
}

/// One nut of a [`Scene`], or one override of a nut.
#[derive(Clone, Copy)]
pub(crate) struct SceneNut<'a> {
    node: Node<'a>,
    keys: KeyIndices,
    row: Option<(&'a Table, u32)>,
}

impl<'a> SceneNut<'a> {
    /// The root nut. A file of a newer version is an error.
    pub fn root(scene: &'a Scene) -> Result<Self, AssetError> {
        let root = match &scene.table {
            Some(table) => table.nut(&scene.document, 0),
            None => Self::of(scene.document.root())?,
        };
        check_version(root.node, SCENE_VERSION).map(|()| root)
    }

    /// The nut that an object describes.
    #[inline]
    pub fn of(node: Node<'a>) -> Result<Self, AssetError> {
        Ok(Self { node, keys: KeyIndices::of(node)?, row: None })
    }

    /// The object with the nut's properties. In a packed scene it lacks the name and the children,
    /// and may lack the transform.
    #[inline]
    pub fn node(&self) -> Node<'a> {
        self.node
    }

    /// The value of a key in [`node`](Self::node), which may be `null`.
    #[inline]
    pub fn given(&self, key: NutKey) -> Option<Node<'a>> {
        let index = self.keys.0[key as usize];
        (index != NodeIndex::ROOT).then(|| self.node.document().node(index))
    }

    /// The value of a key in [`node`](Self::node), unless it is `null`.
    #[inline]
    pub fn get(&self, key: NutKey) -> Option<Node<'a>> {
        self.given(key).filter(|value| !value.is_null())
    }

    /// The nut's name, if it has one that is a string.
    #[inline]
    pub fn name(&self) -> Option<&'a str> {
        let packed = self.row.and_then(|(table, row)| table.name(row));
        packed.or_else(|| self.given(NutKey::Name)?.as_str())
    }

    /// The nut's position, angles or scale, if packing has moved that value into the table.
    #[inline]
    pub fn packed_vector(&self, key: NutKey) -> Option<Vec3> {
        self.row.and_then(|(table, row)| table.vector(row, key))
    }

    /// An id shared by the packed nuts that have the same template, if there are several.
    #[inline]
    pub fn template(&self) -> Option<usize> {
        self.row.and_then(|(table, row)| table.shared_template(row))
    }

    /// About how many bytes of text the nut takes, without its children.
    pub fn text_len(&self) -> usize {
        let children = self.given(NutKey::Children).map_or(0, |list| list.span().len());
        self.node.span().len() - children
    }

    /// The nut's children, unless it has none.
    #[inline]
    pub fn children(&self) -> Result<Option<SceneNuts<'a>>, AssetError> {
        let document = self.node.document();
        if let Some((table, row)) = self.row {
            let (next, end) = (row + 1, table.end(row));
            return Ok((next < end).then_some(SceneNuts::Rows { document, table, next, end }));
        }
        match self.get(NutKey::Children) {
            Some(list) if list.items().is_none() => Err(list.expected("a list of nuts")),
            list => Ok(list.map(|list| SceneNuts::Items(list.children()))),
        }
    }

    /// How far through its file the nut is, from 0 to 1.
    pub fn progress(&self) -> f32 {
        match self.row {
            Some((table, row)) => row as f32 / table.end(0) as f32,
            None => self.node.span().start as f32 / self.node.document().text().len() as f32,
        }
    }
}

/// The children of a [`SceneNut`].
pub(crate) enum SceneNuts<'a> {
    Items(Children<'a>),
    Rows { document: &'a Document, table: &'a Table, next: u32, end: u32 },
}

impl<'a> Iterator for SceneNuts<'a> {
    type Item = Result<SceneNut<'a>, AssetError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Items(items) => items.next().map(SceneNut::of),
            Self::Rows { next, end, .. } if *next >= *end => None,
            Self::Rows { document, table, next, .. } => {
                let row = std::mem::replace(next, table.end(*next));
                Some(Ok(table.nut(document, row)))
            }
        }
    }
}
