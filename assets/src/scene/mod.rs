//! A .nut file, parsed and not yet interpreted. It never changes, so any thread may instantiate it.
//!
//! This module knows how nuts nest and which keys every nut may have. Their types are the engine's.

mod expansion;
mod overrides;
mod prefabs;
mod steps;
mod table;

use glam::Vec3;

pub use expansion::Expansion;
pub use overrides::Orphan;
pub use prefabs::Prefabs;
pub use steps::Steps;
pub(crate) use table::Table;

use crate::json::{Children, Document, Node, NodeIndex, same_name};
use crate::{AssetError, Resource, SCENE_VERSION, Source, check_version, is_model, model};

/// A tree of nuts as its .nut file describes it, ready to be instantiated any number of times.
///
/// A model file loads as one too, with a nut for each of its nodes.
///
/// Loading one checks only that it is JSON. The resources that it names load with its nuts.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) document: Document,
    /// In a packed scene, the document is a list of templates, and this has the nuts.
    pub(crate) table: Option<Table>,
}

#[doc(hidden)]
impl From<Document> for Scene {
    fn from(document: Document) -> Self {
        Self { document, table: None }
    }
}

impl Resource for Scene {
    const NAME: &'static str = "Scene";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        if is_model(source.path()) {
            return model::document(source).map(Self::from);
        }
        source.document().map(Self::from)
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
            /// Those of a transform come first.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// As a file spells it.
            pub fn text(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }

            #[inline]
            fn of(word: &str) -> Option<Self> {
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

/// Where an object has each [`NutKey`]. No property is at the index of a document's root.
#[derive(Clone, Copy, Debug)]
struct Keys([NodeIndex; NutKey::ALL.len()]);

impl Keys {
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
    keys: Keys,
    row: Option<(&'a Table, u32)>,
}

impl<'a> SceneNut<'a> {
    /// The outermost nut, unless the file is of a newer version.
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
        Ok(Self { node, keys: Keys::of(node)?, row: None })
    }

    /// The object with its properties. A packed nut's lacks its name and its children, and may lack
    /// its transform.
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

    /// Its name, if it has one that is a text.
    #[inline]
    pub fn name(&self) -> Option<&'a str> {
        let packed = self.row.and_then(|(table, row)| table.name(row));
        packed.or_else(|| self.given(NutKey::Name)?.as_str())
    }

    /// Its position, angles or scale, if packing has taken that out of its object.
    #[inline]
    pub fn packed_vector(&self, key: NutKey) -> Option<Vec3> {
        self.row.and_then(|(table, row)| table.vector(row, key))
    }

    /// A number that it shares with the other packed nuts that have the very same object, if any do.
    #[inline]
    pub fn template(&self) -> Option<usize> {
        self.row.and_then(|(table, row)| table.shared_template(row))
    }

    /// About how many bytes of text it takes, without its children.
    pub fn weight(&self) -> usize {
        let children = self.given(NutKey::Children).map_or(0, |list| list.span().len());
        self.node.span().len() - children
    }

    /// Its children, unless it has none.
    #[inline]
    pub fn children(&self) -> Result<Option<SceneNuts<'a>>, AssetError> {
        let document = self.node.document();
        if let Some((table, row)) = self.row {
            let (next, end) = (row + 1, table.end(row));
            return Ok((next < end).then_some(SceneNuts(Rest::Rows {
                document,
                table,
                next,
                end,
            })));
        }
        match self.get(NutKey::Children) {
            Some(list) if list.items().is_none() => Err(list.expected("a list of nuts")),
            list => Ok(list.map(|list| SceneNuts(Rest::Items(list.children())))),
        }
    }

    /// How far through its file it is, from 0 to 1.
    pub fn progress(&self) -> f32 {
        match self.row {
            Some((table, row)) => row as f32 / table.end(0) as f32,
            None => self.node.span().start as f32 / self.node.document().text().len() as f32,
        }
    }
}

/// The children of a [`SceneNut`].
pub(crate) struct SceneNuts<'a>(Rest<'a>);

enum Rest<'a> {
    Items(Children<'a>),
    Rows { document: &'a Document, table: &'a Table, next: u32, end: u32 },
}

impl<'a> Iterator for SceneNuts<'a> {
    type Item = Result<SceneNut<'a>, AssetError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Rest::Items(items) => items.next().map(SceneNut::of),
            Rest::Rows { next, end, .. } if *next >= *end => None,
            Rest::Rows { document, table, next, .. } => {
                let row = std::mem::replace(next, table.end(*next));
                Some(Ok(table.nut(document, row)))
            }
        }
    }
}
