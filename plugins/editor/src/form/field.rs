//! The form's description of a property, and the fields of materials and shapes.

use crate::document::{Properties, entry};
use scurry::files::same_name;
use scurry::{Property, PropertyKind};
use serde_json::{Value, json};
use std::ops::RangeInclusive;

const SHAPES: &[&str] = &[
    "box",
    "sphere",
    "capsule",
    "cylinder",
    "boundingBox",
    "convexHull",
    "triangleMesh",
    "heightField",
    "compound",
];
const ANY: f64 = f64::INFINITY;

/// The editor's copy of a [`Property`], which only the engine can construct.
#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub kind: PropertyKind,
    pub default: Value,
    pub range: Option<RangeInclusive<f64>>,
    pub help: String,
    /// The nested fields, if the property is a struct.
    pub fields: Vec<Field>,
    /// For a text: the values to pick from, if they are known.
    pub choices: Vec<String>,
}

impl From<&Property> for Field {
    fn from(Property { name, kind, default, range, help, fields, .. }: &Property) -> Self {
        let (range, help, fields) =
            (range.clone(), help.clone(), fields.iter().map(Self::from).collect());
        Self { range, help, fields, ..Self::new(name, *kind, default.clone()) }
    }
}

impl Field {
    pub fn new(name: &str, kind: PropertyKind, default: Value) -> Self {
        Self {
            name: name.into(),
            kind,
            default,
            range: None,
            help: String::new(),
            fields: Vec::new(),
            choices: Vec::new(),
        }
    }

    /// Infers the field of an unknown property from its value.
    pub fn like(name: &str, value: &Value) -> Self {
        let kind = match value {
            Value::Bool(_) => PropertyKind::Bool,
            Value::Number(_) => PropertyKind::Number,
            Value::String(_) => PropertyKind::Text,
            Value::Array(items) if items.len() == 3 && items.iter().all(Value::is_number) => {
                PropertyKind::Vec3
            }
            _ => PropertyKind::Other,
        };
        Self::new(name, kind, Value::Null)
    }

    /// The nested fields of a struct, or of an inline resource with the `given` properties.
    pub fn fields_of(&self, given: &Properties) -> Vec<Self> {
        match self.kind {
            PropertyKind::Resource(resource) => of_resource(resource, given).unwrap_or_default(),
            _ => self.fields.clone(),
        }
    }

    pub fn is_shape_type(&self) -> bool {
        self.kind == PropertyKind::Choice(SHAPES)
    }

    fn number(name: &str, default: impl Into<Value>, range: RangeInclusive<f64>) -> Self {
        Self { range: Some(range), ..Self::new(name, PropertyKind::Number, default.into()) }
    }
}

/// The fields of an inline material or shape with the `given` properties.
pub fn of_resource(resource: &str, given: &Properties) -> Option<Vec<Field>> {
    match resource {
        "Material" => Some(material()),
        "Shape" => Some(shape(given)),
        _ => None,
    }
}

fn material() -> Vec<Field> {
    use PropertyKind::*;
    let map = |name| Field::new(name, Resource("Texture"), Value::Null);
    let choice = |name, words| Field::new(name, Choice(words), words[0].into());
    vec![
        Field::new("diffuse", Color, json!([1.0, 1.0, 1.0])),
        map("texture"),
        Field::number("roughness", Value::Null, 0.0..=1.0),
        Field::number("metalness", 0, 0.0..=1.0),
        Field::new("emissive", Color, json!([0.0, 0.0, 0.0])),
        Field::number("emissiveIntensity", 1, 0.0..=ANY),
        Field::number("opacity", 1, 0.0..=1.0),
        choice("alphaMode", &["opaque", "mask", "blend"]),
        Field::number("alphaCutoff", 0.5, 0.0..=1.0),
        Field::number("transmission", 0, 0.0..=1.0),
        Field::new("unlit", Bool, false.into()),
        Field::new("doubleSided", Bool, false.into()),
        Field::new("specular", Color, json!([1.0, 1.0, 1.0])),
        Field::number("specularity", 64, 1.0..=ANY),
        Field::number("smoothness", 0.25, 0.0..=1.0),
        Field::number("glossiness", Value::Null, 0.0..=1.0),
        map("normalMap"),
        Field::new("normalStrength", Number, 1.into()),
        map("roughnessMap"),
        map("metalnessMap"),
        map("occlusionMap"),
        Field::number("occlusionStrength", 1, 0.0..=1.0),
        map("emissiveMap"),
        map("specularMap"),
        map("transmissionMap"),
        map("heightMap"),
        Field::number("parallax", 0, 0.0..=1.0),
        Field::new("uvScale", Vec2, json!([1.0, 1.0])),
        Field::new("uvOffset", Vec2, json!([0.0, 0.0])),
        choice("textureWrap", &["repeat", "clamp", "mirror"]),
        choice("textureFilter", &["linear", "nearest"]),
        Field::new("mappings", Other, json!({})),
        Field::new("stochasticTiling", Bool, false.into()),
        Field::new("shader", Resource("Shader"), Value::Null),
        Field::new("uniforms", Other, json!({})),
    ]
}

/// The fields that apply to the shape's type.
fn shape(given: &Properties) -> Vec<Field> {
    use PropertyKind::*;
    let spelled = entry(given, "type").and_then(Value::as_str).unwrap_or("box");
    let kind: &str = SHAPES.iter().find(|it| same_name(it, spelled)).unwrap_or(&"box");
    let size = |name| Field::number(name, 0.5, 1e-3..=1e5);
    let own = match kind {
        "box" => {
            vec![Field { kind: Vec3, default: json!([0.5, 0.5, 0.5]), ..size("boxHalfDimensions") }]
        }
        "sphere" => vec![size("sphereRadius")],
        "capsule" => vec![size("capsuleRadius"), size("capsuleHalfHeight")],
        "cylinder" => vec![size("cylinderRadius"), size("cylinderHalfHeight")],
        "heightField" => {
            vec![Field::new("heights", List, json!([])), Field::number("cellSize", 1.0, 1e-3..=1e5)]
        }
        "compound" => vec![Field::new("shapes", List, json!([]))],
        _ => vec![Field::new("mesh", Resource("Mesh"), Value::Null)],
    };
    let angles = if entry(given, "eulerAngles").is_some() { "eulerAngles" } else { "yawPitchRoll" };
    let place = ["position", angles]
        .into_iter()
        .filter(|_| !matches!(kind, "triangleMesh" | "heightField"));
    let place = place.map(|name| Field::new(name, Vec3, json!([0.0, 0.0, 0.0])));
    let shape_type = Field::new("type", Choice(SHAPES), "box".into());
    std::iter::once(shape_type).chain(own).chain(place).collect()
}

/// The property that a shape must gain with a new type, or it would not load.
pub fn shape_needs(given: &Properties, kind: &str, mesh: &str) -> Option<(&'static str, Value)> {
    let lacks = |keys: &[&str]| keys.iter().all(|key| entry(given, key).is_none());
    match kind {
        "box" | "sphere" | "capsule" | "cylinder" => None,
        "heightField" => lacks(&["heights"]).then(|| ("heights", json!([[0, 0], [0, 0]]))),
        "compound" => lacks(&["shapes"]).then(|| ("shapes", json!([{"type": "box"}]))),
        _ => lacks(&["mesh", "points"]).then(|| ("mesh", mesh.into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use scurry::Material;
    use serde::de::{Error as _, Visitor, value};
    use serde::{Deserialize, Deserializer};

    /// Fails to deserialise a struct, with the names of its fields as the error.
    struct FieldNames;

    impl<'de> Deserializer<'de> for FieldNames {
        type Error = value::Error;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, value::Error> {
            Err(value::Error::custom("no struct"))
        }

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &'static str,
            fields: &'static [&'static str],
            _: V,
        ) -> Result<V::Value, value::Error> {
            Err(value::Error::custom(fields.join(" ")))
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    #[test]
    fn the_material_fields_are_those_of_the_format_with_its_defaults() {
        let mut names: Vec<String> =
            material().into_iter().map(|it| it.name).chain(["version".into()]).collect();
        let fields = Material::deserialize(FieldNames).unwrap_err().to_string();
        let mut wanted = Vec::from_iter(fields.split(' '));
        names.sort_unstable();
        wanted.sort_unstable();
        assert_eq!(names, wanted);
        // A material is written without what is default.
        let defaults: Properties = material().into_iter().map(|it| (it.name, it.default)).collect();
        let read: Material = serde_json::from_value(defaults.into()).unwrap();
        assert_eq!(serde_json::to_value(read).unwrap(), json!({}));
    }
}
