//! Names the places within a nut's `self`, for errors and hashes.

use super::{Body, Cell, NutImage};

impl NutImage<'_> {
    /// A key as it follows its table in Lua: `.gun` or `[2]`.
    pub(super) fn index_text(self, key: Cell) -> String {
        match (self.text(key), key) {
            (Some(name), _) => format!(".{name}"),
            (_, Cell::Number(at)) => format!("[{at}]"),
            _ => "[...]".into(),
        }
    }

    /// The first field of `self` that leads to the object at `index`, such as `self._story`.
    pub fn field_of(self, index: u32) -> String {
        let Body::Table(root) = &self.objects[0].body else { return "self".into() };
        let mut fields = Vec::from_iter(self.entries(root));
        fields.sort_by_key(|&[key, _]| self.rank(key));
        let mut is_seen = vec![false; self.objects.len()];
        is_seen[0] = true;
        let mut leads_there = |field: &[Cell; 2]| {
            let mut open = field.to_vec();
            while let Some(cell) = open.pop() {
                let Cell::Object(at) = cell else { continue };
                if std::mem::replace(&mut is_seen[at as usize], true) {
                    continue;
                } else if at == index {
                    return true;
                }
                match &self.objects[at as usize].body {
                    Body::Table(table) => {
                        open.extend(table.cells.of(&self.image.cells));
                        open.push(table.metatable);
                    }
                    Body::Function(upvalues) => open.extend(upvalues.of(&self.image.cells)),
                    Body::Buffer(_) | Body::Coroutine(_) => {}
                }
            }
            false
        };
        let key = fields.iter().find(|field| leads_there(field)).map(|&[key, _]| key);
        format!("self{}", key.map(|key| self.index_text(key)).unwrap_or_default())
    }
}
