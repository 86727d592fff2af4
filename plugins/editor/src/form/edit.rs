//! A user's edit of a property value.
//!
//! An edit names only the part that was changed. So it can be applied to each selected nut's own
//! value, and leave the rest of that value alone.

use super::field::{self, Field};
use crate::document::{Document, Key, Properties, assign, entry};
use scurry::PropertyKind;
use scurry::files::FileKind;
use serde_json::Value;

/// A change to a property, or to a part of one.
pub enum Edit {
    /// A whole new value.
    Set(Value),
    /// Takes the value out of the file.
    Reset,
    /// The path to this nut.
    Target(Key),
    /// One component of a vector or a colour.
    Component { index: usize, count: usize, value: Value },
    /// JSON that was typed over. Only the parts that differ count.
    Retype { before: Value, after: Value },
    /// An edit of the field with this name, in a struct, a material or a shape.
    Field(String, Box<Edit>),
}

/// Why an edit did not apply to a value.
pub enum Skipped {
    /// The value has no such field, as a box has no radius.
    NoSuchField,
    /// The value is this file or model, which other nuts may use too.
    Shared(String),
}

/// The document and the nut that own an edited value.
#[derive(Clone, Copy)]
pub struct Owner<'d> {
    pub document: &'d Document,
    /// `None` if the value is in a data file.
    pub nut: Option<Key>,
}

impl Edit {
    /// The field's value after this edit, from its `given` value. `None` removes it from the file.
    pub fn apply(
        &self,
        field: &Field,
        given: Option<&Value>,
        owner: Owner<'_>,
    ) -> Result<Option<Value>, Skipped> {
        let current = given.unwrap_or(&field.default);
        Ok(Some(match self {
            Self::Set(value) => value.clone(),
            Self::Reset => return Ok(None),
            Self::Target(nut) => owner.document.paths().between(owner.nut, *nut).into(),
            Self::Component { index, count, value } => {
                let mut items = current.as_array().cloned().unwrap_or_default();
                items.resize(items.len().max(*count), 0.into());
                items[*index] = value.clone();
                items.into()
            }
            Self::Retype { before, after } => apply_difference(before, after, current),
            Self::Field(name, edit) => {
                let mut object = owner.object(field, current)?;
                let fields = field.fields_of(&object);
                let inner =
                    fields.iter().find(|it| it.name == *name).ok_or(Skipped::NoSuchField)?;
                for (key, value) in edit.assignments(inner, &object, owner)? {
                    assign(&mut object, &[key], value);
                }
                match object.is_empty() && current.is_null() {
                    true => return Ok(None),
                    false => object.into(),
                }
            }
        }))
    }

    /// The keys to assign in an object for this edit of one field. If a shape's type changes, the
    /// keys that the new type requires come first.
    pub fn assignments(
        &self,
        field: &Field,
        object: &Properties,
        owner: Owner<'_>,
    ) -> Result<Vec<(String, Option<Value>)>, Skipped> {
        let value = self.apply(field, entry(object, &field.name), owner)?;
        let shape_type = value.as_ref().and_then(Value::as_str).filter(|_| field.is_shape_type());
        let mesh = owner.mesh().unwrap_or("builtin:cube");
        let needs = shape_type.and_then(|kind| field::shape_needs(object, kind, mesh));
        let needs = needs.map(|(key, value)| (key.into(), Some(value)));
        Ok(needs.into_iter().chain([(field.name.clone(), value)]).collect())
    }
}

impl<'d> Owner<'d> {
    /// The mesh or the model that the nut draws.
    fn mesh(self) -> Option<&'d str> {
        let text = |key| self.document.tree().text_of(self.nut?, key);
        text("mesh").or(text("prefab").filter(|path| FileKind::of(path) == FileKind::Model))
    }

    /// A value as an object to edit. Fails if an inline object would replace a shared resource.
    fn object(self, field: &Field, value: &Value) -> Result<Properties, Skipped> {
        // With no material of its own, a model is drawn with those in its file.
        let model = self.mesh().filter(|mesh| !mesh.starts_with("builtin:"));
        match (value, field.kind, model) {
            (Value::Object(object), ..) => Ok(object.clone()),
            (Value::String(path), PropertyKind::Resource(_), _) => {
                Err(Skipped::Shared(path.clone()))
            }
            (Value::Null, PropertyKind::Resource("Material"), Some(model)) => {
                Err(Skipped::Shared(model.into()))
            }
            (Value::Null, ..) => Ok(Properties::new()),
            _ => Err(Skipped::NoSuchField),
        }
    }
}

/// Applies the difference between `before` and `after` to `other`, as deep as their shapes match.
fn apply_difference(before: &Value, after: &Value, other: &Value) -> Value {
    match (before, after, other) {
        _ if before == other => after.clone(),
        _ if before == after => other.clone(),
        (Value::Object(before), Value::Object(after), Value::Object(other)) => {
            let mut merged = other.clone();
            merged.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
            for (key, new) in after.iter().filter(|(key, new)| before.get(*key) != Some(new)) {
                let both = before.get(key).zip(other.get(key));
                let value =
                    both.map_or_else(|| new.clone(), |(old, own)| apply_difference(old, new, own));
                merged.insert(key.clone(), value);
            }
            merged.into()
        }
        (Value::Array(before), Value::Array(after), Value::Array(other))
            if before.len() == after.len() && before.len() == other.len() =>
        {
            let items = before.iter().zip(after).zip(other);
            items.map(|((old, new), own)| apply_difference(old, new, own)).collect()
        }
        _ => after.clone(),
    }
}
