//! Lets a test hold, count and break background jobs, by way of a nut that they have to read.

use crate::harness::PATIENCE;
use parking_lot::{Condvar, Mutex};
use scurry::prelude::*;
use serde_json::{Value, json};
use std::sync::{Arc, Weak};

/// By number, which is all that a file can say.
static GATES: Mutex<Vec<Weak<State>>> = Mutex::new(Vec::new());

#[derive(Default)]
struct State {
    is_open: Mutex<bool>,
    opened: Condvar,
    arrivals: Mutex<Vec<String>>,
}

/// Holds each job that reads one of its nuts, until it is opened.
pub struct Gate(usize, Arc<State>);

impl Gate {
    pub fn closed() -> Self {
        let (state, mut gates) = (Arc::default(), GATES.lock());
        gates.push(Arc::downgrade(&state));
        Self(gates.len() - 1, state)
    }

    pub fn open(&self) {
        *self.1.is_open.lock() = true;
        self.1.opened.notify_all();
    }

    pub fn nut(&self, tag: &str) -> Value {
        json!({"type": "Gated", "name": tag, "pass": format!("{} {tag}", self.0)})
    }

    /// The tags of the nuts that jobs have come to, in order.
    pub fn arrivals(&self) -> Vec<String> {
        self.1.arrivals.lock().clone()
    }

    /// How many of its nuts are in memory.
    pub fn alive(&self) -> usize {
        Arc::strong_count(&self.1) - 1
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gated {
    pass: Pass,
}

impl Nut for Gated {
    type Base = PlainNut;
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
struct Pass {
    _gate: Option<Arc<State>>,
}

impl From<String> for Pass {
    fn from(text: String) -> Self {
        let Some((number, tag)) = text.split_once(' ') else { return Self::default() };
        assert!(tag != "panic", "the gate fell over");
        let state = GATES.lock()[number.parse::<usize>().unwrap()].upgrade().unwrap();
        state.arrivals.lock().push(tag.into());
        let waited =
            state.opened.wait_while_for(&mut state.is_open.lock(), |open| !*open, PATIENCE);
        if waited.timed_out() {
            state.arrivals.lock().push("gave up".into());
        }
        Self { _gate: Some(state) }
    }
}

impl From<Pass> for String {
    fn from(_: Pass) -> Self {
        Self::new()
    }
}
