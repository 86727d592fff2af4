//! Messages that wait from one frame to the next, as when `"Max Sync Rounds"` has been reached.
//!
//! A queued command is a closure that runs once, so no checkpoint could keep one. Hence a frame
//! ends by committing those that are left. A message is only ever read, so checkpoints share it.

use super::edit::UserMessage;
use super::observers::ChangeEvent;
use super::{Entry, Message, Queue, Target, World};
use crate::base::{Error, ErrorKind, NutId, StateHasher};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::any::{Any, TypeId, type_name};
use std::mem::take;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct HeldMessage {
    source: NutId,
    target: NutId,
    message: Arc<dyn Message>,
}

/// How one type of message is saved. See [`App::message`](crate::App::message).
pub(crate) struct MessageFormat {
    pub name: String,
    pub rust_type: TypeId,
    write: fn(&dyn Any) -> serde_json::Result<Value>,
    read: fn(Value) -> serde_json::Result<Arc<dyn Message>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedMessage {
    source: NutId,
    target: NutId,
    #[serde(rename = "type")]
    name: String,
    value: Value,
}

/// A message as plain data, which a component can hold.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct StoredMessage {
    #[serde(rename = "type")]
    name: String,
    /// As text, which passes through any file unchanged.
    json: String,
}

impl MessageFormat {
    pub fn of<M: Serialize + DeserializeOwned + Send + Sync + 'static>(name: &str) -> Self {
        Self {
            name: name.into(),
            rust_type: TypeId::of::<M>(),
            write: |message| serde_json::to_value(message.downcast_ref::<M>()),
            read: |value| Ok(Arc::new(UserMessage(M::deserialize(value)?))),
        }
    }

    pub(super) fn of_observers() -> Self {
        let read = |value| Ok(Arc::new(ChangeEvent::deserialize(value)?) as _);
        Self { read, ..Self::of::<ChangeEvent>("$observed") }
    }
}

impl World {
    /// Leaves the world with no command and no change that a feature has yet to take, so that a
    /// checkpoint can hold all of it. Call it between frames.
    pub(crate) fn settle(&mut self) {
        for _ in 0..self.services.options.max_sync_rounds {
            let mut queues = take(&mut self.private.waiting);
            self.commit_queues(&mut queues);
            let has_news = self.components.has_changes() || !self.are_features_synced();
            if queues.is_empty() && !has_news {
                self.private.waiting = queues;
                break;
            }
            self.sync_features();
            queues.iter_mut().for_each(|queue| hold(queue, &mut self.private.held));
            self.recycle(queues);
        }
        hold(&mut self.private.outbox, &mut self.private.held);
    }

    /// Puts the held messages first in line for the next round.
    pub(super) fn release_held(&mut self) {
        let mut queue = self.scratch.spare_queues.pop().unwrap_or_default();
        for HeldMessage { source, target, message } in take(&mut self.private.held) {
            queue.send(source, Target::Nut(target), message);
        }
        self.private.waiting.insert(0, queue);
    }

    pub(super) fn hash_held(&self, hasher: &mut StateHasher) {
        for held in &self.private.held {
            hasher.add(&(held.source, held.target, self.save_message(held).ok()));
        }
    }

    /// The held messages. Each that cannot be saved is a warning.
    pub(crate) fn save_messages(&self, warnings: &mut Vec<Error>) -> Vec<SavedMessage> {
        let saved = self.private.held.iter().map(|held| self.save_message(held));
        saved.filter_map(|it| it.map_err(|warning| warnings.push(warning)).ok()).collect()
    }

    /// Stores a message, whose type must be [registered](crate::App::message).
    pub(crate) fn store_message<M: Any>(&self, message: &M) -> Result<StoredMessage, Error> {
        let format = self.types.messages.iter().find(|it| it.rust_type == TypeId::of::<M>());
        let format = format
            .ok_or_else(|| Error::new(ErrorKind::Unregistered, &[&type_name::<M>(), &"message"]))?;
        let value = (format.write)(message)
            .map_err(|cause| Error::new(ErrorKind::Unwritable, &[&cause]))?;
        Ok(StoredMessage { name: format.name.clone(), json: value.to_string() })
    }

    /// Whether a stored message is an `M` that passes a test.
    pub(crate) fn is_stored<M: Any>(
        &self,
        stored: &StoredMessage,
        test: impl Fn(&M) -> bool,
    ) -> bool {
        let message = self.read_stored(stored).ok();
        message.as_ref().and_then(|it| it.payload()?.downcast_ref()).is_some_and(test)
    }

    pub(crate) fn send_stored(
        &mut self,
        target: NutId,
        stored: &StoredMessage,
    ) -> Result<(), Error> {
        let message = self.read_stored(stored)?;
        self.private.outbox.send(NutId::ROOT, Target::Nut(target), message);
        Ok(())
    }

    fn read_stored(
        &self,
        StoredMessage { name, json }: &StoredMessage,
    ) -> Result<Arc<dyn Message>, Error> {
        self.read_message(name, serde_json::from_str(json).unwrap_or_default())
    }

    fn read_message(&self, name: &str, value: Value) -> Result<Arc<dyn Message>, Error> {
        let format = self.types.messages.iter().find(|format| format.name == name);
        let cause = match format.map(|it| self.services.assets.scope(|| (it.read)(value))) {
            Some(Ok(message)) => return Ok(message),
            Some(Err(cause)) => cause.to_string(),
            None => "no message has that name".into(),
        };
        let text = format!("a waiting message \"{name}\" is dropped: {cause}");
        Err(Error::new(ErrorKind::NotLoaded, &[&text]))
    }

    pub(crate) fn load_messages(&mut self, messages: Vec<SavedMessage>) {
        for SavedMessage { source, target, name, value } in messages {
            match self.read_message(&name, value) {
                Ok(message) => self.private.held.push(HeldMessage { source, target, message }),
                Err(error) => self.report(error),
            }
        }
    }

    fn save_message(&self, held: &HeldMessage) -> Result<SavedMessage, Error> {
        let HeldMessage { source, target, ref message } = *held;
        let lost = |cause: &dyn std::fmt::Display| {
            let what = format!("a waiting message, {}: {cause}", (**message).type_name());
            Error::new(ErrorKind::NotSaved, &[&what])
        };
        let payload = message.payload().ok_or_else(|| lost(&"a closure cannot be saved"))?;
        let format = self.types.messages.iter().find(|it| it.rust_type == payload.type_id());
        let format = format.ok_or_else(|| lost(&"name its type in `App::message`"))?;
        let value = (format.write)(payload).map_err(|cause| lost(&cause))?;
        Ok(SavedMessage { source, target, name: format.name.clone(), value })
    }
}

/// Moves the messages of a queue, whose commands have been committed, to `held`.
fn hold(queue: &mut Queue, held: &mut Vec<HeldMessage>) {
    if queue.messages.is_empty() {
        return;
    }
    let lanes = Vec::from_iter(queue.message_lanes.all_mut().map(|lane| lane.share()));
    for Entry { source, target, payload, .. } in queue.messages.drain(..) {
        let message = Arc::clone(&lanes[payload.lane as usize][payload.index as usize]);
        held.push(HeldMessage { source, target: target.resolve(&queue.changes), message });
    }
}
