//! A scene as a pack holds it: a row of numbers for each nut, in tree order.
//!
//! The nuts of a level differ mostly in name and transform, so those are columns. All other
//! properties form a *template*: a JSON object, stored once however many nuts have it. So a scene
//! can be packed without knowing its types.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{KeyIndices, NutKey, Scene, SceneNut};
use crate::AssetError;
use crate::json::{Document, Node, NodeIndex, quote};

/// The keys that have a column, in the order of their bits in [`Row::has`].
const VECTORS: [NutKey; 4] =
    [NutKey::Position, NutKey::EulerAngles, NutKey::Scale, NutKey::YawPitchRoll];

/// The bit of [`Row::has`] for the name. All other bits are for vectors.
const HAS_NAME: u32 = 1 << 3;

/// A key's bit in [`Row::has`], or 0 if the key has no column.
#[inline]
fn bit_of(key: NutKey) -> u32 {
    match key {
        NutKey::Position => 1 << 0,
        NutKey::EulerAngles => 1 << 1,
        NutKey::Scale => 1 << 2,
        NutKey::YawPitchRoll => 1 << 4,
        _ => 0,
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Row {
    template: u32,
    /// The row after the nut's last descendant.
    end: u32,
    /// The end of the nut's name in `names`. The name starts where the previous row's ends.
    name_end: u32,
    first_vector: u32,
    has: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub rows: Vec<Row>,
    pub names: String,
    pub vectors: Vec<[f32; 3]>,
    templates: Vec<Template>,
}

#[derive(Clone, Debug)]
struct Template {
    object: NodeIndex,
    keys: KeyIndices,
    uses: u32,
}

impl Table {
    /// The table of `scene`, and the text of its templates. A nut keeps its transform in its
    /// template unless its type `is_spatial`, since other types may use those keys differently.
    pub fn build(
        scene: &Scene,
        is_spatial: &dyn Fn(&str) -> bool,
    ) -> Result<(Self, String), AssetError> {
        let (mut table, mut texts): (Self, Vec<String>) = Default::default();
        let mut numbers = FxHashMap::default();
        let mut open = Vec::new();
        let mut nut = SceneNut::root(scene)?;
        loop {
            let type_name = nut.get(NutKey::Type).and_then(Node::as_str);
            let (mut row, text) = table.split_nut(&nut, type_name.is_some_and(is_spatial));
            row.template = *numbers.entry(text).or_insert_with_key(|text| {
                texts.push(text.clone());
                texts.len() as u32 - 1
            });
            open.push((table.rows.len(), nut.children()?));
            table.rows.push(row);
            nut = loop {
                let Some((row, children)) = open.last_mut() else {
                    return Ok((table, format!("[{}]", texts.join(",\n"))));
                };
                if let Some(child) = children.as_mut().and_then(Iterator::next) {
                    break child?;
                }
                table.rows[*row].end = table.rows.len() as u32;
                open.pop();
            };
        }
    }

    /// The scene of these columns and `templates`, or `None` if they are inconsistent.
    pub fn into_scene(
        rows: Vec<Row>,
        names: String,
        vectors: Vec<[f32; 3]>,
        templates: Document,
    ) -> Option<Scene> {
        let template = |object: Node<'_>| {
            Some(Template { object: object.index(), keys: KeyIndices::of(object).ok()?, uses: 0 })
        };
        let mut known: Vec<_> = templates.root().items()?.map(template).collect::<Option<_>>()?;
        let (mut ends, mut name_start) = (vec![rows.first()?.end], 0);
        (ends[0] as usize == rows.len()).then_some(())?;
        for (at, row) in (0..).zip(&rows) {
            while ends.pop_if(|end| *end <= at).is_some() {}
            (at < row.end && row.end <= *ends.last()?).then_some(())?;
            ends.push(row.end);
            names.get(name_start..row.name_end as usize)?;
            name_start = row.name_end as usize;
            let count = (row.has & !HAS_NAME).count_ones();
            vectors.get(row.first_vector as usize..)?.get(..count as usize)?;
            known.get_mut(row.template as usize)?.uses += 1;
        }
        vectors.as_flattened().iter().all(|number| number.is_finite()).then_some(())?;
        let table = Self { rows, names, vectors, templates: known };
        Some(Scene { document: templates.into(), table: Some(table), bones: None })
    }

    #[inline]
    pub(super) fn nut<'a>(&'a self, document: &'a Document, row: u32) -> SceneNut<'a> {
        let Template { object, keys, .. } = self.template(row);
        SceneNut { node: document.node(*object), keys: *keys, row: Some((self, row)) }
    }

    #[inline]
    pub(super) fn end(&self, row: u32) -> u32 {
        self.rows[row as usize].end
    }

    #[inline]
    pub(super) fn name(&self, row: u32) -> Option<&str> {
        let start = row.checked_sub(1).map_or(0, |last| self.rows[last as usize].name_end);
        let Row { name_end, has, .. } = self.rows[row as usize];
        (has & HAS_NAME != 0).then(|| &self.names[start as usize..name_end as usize])
    }

    #[inline]
    pub(super) fn vector(&self, row: u32, key: NutKey) -> Option<Vec3> {
        let (Row { first_vector, has, .. }, bit) = (self.rows[row as usize], bit_of(key));
        let at = first_vector + (has & !HAS_NAME & bit.wrapping_sub(1)).count_ones();
        (has & bit != 0).then(|| self.vectors[at as usize].into())
    }

    #[inline]
    pub(super) fn shared_template(&self, row: u32) -> Option<usize> {
        let template = self.template(row);
        (template.uses > 1).then(|| std::ptr::from_ref(template).addr())
    }

    #[inline]
    fn template(&self, row: u32) -> &Template {
        &self.templates[self.rows[row as usize].template as usize]
    }

    /// Adds a nut's name and transform to the columns, and returns its row and its template.
    fn split_nut(&mut self, nut: &SceneNut<'_>, is_spatial: bool) -> (Row, String) {
        let mut row = Row { first_vector: self.vectors.len() as u32, ..Row::zeroed() };
        let mut taken = vec![NutKey::Children];
        // A script may have its own property named `yawPitchRoll`.
        let is_free = |key| key != NutKey::YawPitchRoll || nut.node().get("script").is_none();
        for key in VECTORS.into_iter().filter(|&key| is_spatial && is_free(key)) {
            if let Some(Ok(vector)) = nut.get(key).map(Node::read) {
                self.vectors.push(vector);
                row.has |= bit_of(key);
                taken.push(key);
            }
        }
        if let Some(name) = nut.name() {
            self.names.push_str(name);
            row.has |= HAS_NAME;
            taken.push(NutKey::Name);
        }
        row.name_end = self.names.len() as u32;

        let mut text = String::from("{");
        for (word, value) in nut.node().entries().into_iter().flatten() {
            if NutKey::of(word).is_none_or(|key| !taken.contains(&key)) {
                text.push_str(if text.len() > 1 { "," } else { "" });
                quote(word, &mut text);
                text.push(':');
                value.write(&mut text);
            }
        }
        (row, text + "}")
    }
}
