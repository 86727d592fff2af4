//! One property in the inspector, and how an edit of it reaches each selected nut.

use crate::document::{Command, Key};
use crate::form::{Edit, Field, Form, Owner, Skipped};
use crate::placement::ANGLE_KEYS;
use crate::session::Session;
use scurry::{Error, ErrorKind, NutId, PropertyKind, World};
use serde_json::Value;

/// A property of a nut's type or script, or of one of its components.
pub struct Row<'a> {
    pub component: Option<&'a str>,
    pub field: &'a Field,
}

impl Row<'_> {
    /// The property's path of keys in a file.
    pub fn address(&self) -> Vec<String> {
        let within = self.component.into_iter().flat_map(|name| ["components", name]);
        within.chain([self.field.name.as_str()]).map(String::from).collect()
    }

    /// The property's name in the engine.
    pub fn name(&self) -> String {
        let name = &self.field.name;
        self.component.map_or(name.clone(), |component| format!("{component}.{name}"))
    }

    /// The live nut's value, except for a nut reference, whose id means nothing in a file.
    pub fn live_value(&self, id: NutId, world: &World) -> Option<Value> {
        world.property(id, &self.name()).ok().filter(|_| self.field.kind != PropertyKind::Nut)
    }

    pub fn with_default(&self, live: Option<Value>) -> Field {
        Field { default: live.unwrap_or_else(|| self.field.default.clone()), ..self.field.clone() }
    }

    /// Applies an edit to the `primary` nut and, if that succeeds, to each other selected nut that
    /// has the property. The error describes the nuts that were left unchanged.
    pub fn edit_selection(
        &self,
        primary: Key,
        edit: &Edit,
        form: &mut Form<'_>,
    ) -> Result<(), Error> {
        form.session.files.document.check_editable(form.session.tree().file(primary))?;
        self.edit(primary, edit, form)?;
        let mut others = form.session.selection.all().to_vec();
        others.retain(|&nut| nut != primary && self.belongs_to(nut, form));
        let rejections: Vec<Error> =
            others.into_iter().filter_map(|nut| self.edit(nut, edit, form).err()).collect();
        let warning = Error::warning(match &rejections[..] {
            [] => return Ok(()),
            [only] => only.to_string(),
            [first, rest @ ..] => format!("{first}. Other nuts left unchanged: {}", rest.len()),
        });
        // Log the warning too, since the end of a long row may be out of view.
        form.session.log.report(&warning);
        Err(warning)
    }

    /// Whether a nut has this property.
    fn belongs_to(&self, nut: Key, Form { session, world, .. }: &Form<'_>) -> bool {
        let tree = session.tree();
        let has_owner =
            self.component.is_none_or(|it| tree.get(nut, &["components", it]).is_some());
        // Each property of a component that the nut lacks is `null`.
        let live = loaded(nut, session).and_then(|id| world.property(id, &self.name()).ok());
        tree.get(nut, &self.address()).is_some()
            || live.is_some_and(|it| has_owner || !it.is_null())
    }

    /// Applies an edit to one nut's own value, unless the engine refuses the result.
    fn edit(
        &self,
        nut: Key,
        edit: &Edit,
        Form { session, world, .. }: &mut Form<'_>,
    ) -> Result<(), Error> {
        let (id, address, name) = (loaded(nut, session), self.address(), self.name());
        let field = self.with_default(id.and_then(|id| self.live_value(id, world)));
        let owner = Owner { document: &session.files.document, nut: Some(nut) };
        let value = match edit.apply(&field, session.tree().get(nut, &address), owner) {
            Ok(value) => value,
            Err(Skipped::NoSuchField) => return Ok(()),
            Err(Skipped::Shared(path)) => {
                let nut = session.tree().name(nut);
                let cause = format!("{nut} is unchanged: its {name} comes from {path}");
                return Err(Error::custom(cause));
            }
        };
        if let Some((id, value)) = id.zip(value.clone())
            && let Err(error) = world.set_property(id, &name, value)
            && !matches!(error.kind(), ErrorKind::UnknownProperty | ErrorKind::UnknownType)
        {
            return Err(error);
        }
        let (document, label) = (&mut session.files.document, format!("Set {name}"));
        let live = id.and_then(|id| world.nut(id));
        let spells_rotation = |key| live.is_some_and(|it| it.is_transform_property(key));
        if value.is_some()
            && ANGLE_KEYS.contains(&&*name)
            && ANGLE_KEYS.into_iter().all(spells_rotation)
        {
            let other = ANGLE_KEYS.into_iter().filter(|&key| key != name).map(String::from);
            document.apply(&label, Command::Set { nut, address: other.collect(), value: None })?;
        }
        document.apply(&label, Command::Set { nut, address, value }).map(drop)
    }
}

/// A nut's mirror in the editor's world, unless that is a placeholder.
pub fn loaded(nut: Key, session: &Session) -> Option<NutId> {
    session.mirror.id(nut).filter(|_| session.mirror.load_error(nut).is_none())
}
