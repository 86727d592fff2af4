//! Converts registered Rust message types to and from Lua values.

use crate::call::{Call, Target, edit};
use crate::json;
use crate::value::Value;
use scurry::App;
use scurry::language::ScriptContext;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::any::Any;

type Post = fn(&mut Call<'_, '_>, Target, &Value, Delivery) -> Result<(), String>;

#[derive(Clone)]
pub(crate) struct Codec {
    pub name: String,
    /// Returns `None` for a message of another type.
    pub to_lua: fn(&dyn Any) -> Option<Result<Value, String>>,
    /// `None` if only the engine sends the type. Its name is then free for scripts' own messages.
    pub post: Option<Post>,
    /// Has scripts receive the type, and saved games hold it under a name.
    pub register: fn(App, &str) -> App,
}

/// When a message is sent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Delivery {
    Now,
    After(f32),
    Every(f32),
    /// The timers that would send such a message are cancelled.
    Never,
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
            post: Some(|cx, nut, value, delivery| {
                let message = || ScriptContext::from_tagged::<M>(&json::for_rust(value)?);
                delivery.post(cx, nut, message, |_| true)
            }),
            register: |app, name| app.scripts_receive::<M>().message::<M>(name),
        }
    }

    /// A codec for a message that only the engine sends.
    pub fn of_engine<M: Serialize + DeserializeOwned + Send + Sync + 'static>(name: &str) -> Self {
        Self { post: None, ..Self::new::<M>(name) }
    }
}

impl Delivery {
    /// Sends a message, or cancels the timers of those that are `alike`.
    pub fn post<M: Send + Sync + 'static>(
        self,
        cx: &mut Call<'_, '_>,
        nut: Target,
        message: impl FnOnce() -> Result<M, String>,
        alike: impl Fn(&M) -> bool + Send + Sync + 'static,
    ) -> Result<(), String> {
        match self {
            Self::Now => edit!(cx, nut, send(message()?)),
            Self::After(seconds) => edit!(cx, nut, after(seconds, message()?)),
            Self::Every(seconds) => edit!(cx, nut, every(seconds, message()?)),
            Self::Never => edit!(cx, nut, cancel_timers(alike)),
        }
        Ok(())
    }
}
