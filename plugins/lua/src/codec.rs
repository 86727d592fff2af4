//! Converts registered Rust message types to and from Lua values.

use crate::call::{Call, Target, edit};
use crate::json;
use crate::value::Value;
use scurry::App;
use scurry::language::ScriptContext;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::any::Any;

#[derive(Clone)]
pub(crate) struct Codec {
    pub name: String,
    /// Returns `None` for a message of another type.
    pub to_lua: fn(&dyn Any) -> Option<Result<Value, String>>,
    pub send: fn(&mut Call<'_, '_>, Target, &Value) -> Result<(), String>,
    /// Has scripts receive the type, and saved games hold it under a name.
    pub register: fn(App, &str) -> App,
}

impl Codec {
    pub fn new<M: Serialize + DeserializeOwned + Send + Sync + 'static>(name: &str) -> Self {
        Self {
            name: name.into(),
            to_lua: |message| {
                let message: &M = message.downcast_ref()?;
                let json = ScriptContext::to_tagged(message);
                Some(json.map_err(|cause| cause.to_string()).and_then(|json| json::read(&json)))
            },
            send: |cx, nut, value| {
                let message: M = ScriptContext::from_tagged(&json::for_rust(value)?)?;
                edit!(cx, nut, send(message));
                Ok(())
            },
            register: |app, name| app.scripts_receive::<M>().message::<M>(name),
        }
    }
}
