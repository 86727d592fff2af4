//! The pairs that a module has reported as touching, and those that the caller knows of.
//!
//! The two differ only after a module has been rebuilt, and the next step settles the difference.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::Contact;
use crate::saved::Touching;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// Each start from the module that has had no end.
    open: BTreeMap<Touching, Contact>,
    /// The pairs that the caller knows of, if they may be others.
    inherited: Option<BTreeSet<Touching>>,
}

impl Ledger {
    /// The pairs that the caller knows of.
    pub(super) fn reported(&self) -> BTreeSet<Touching> {
        self.inherited.clone().unwrap_or_else(|| self.open.keys().copied().collect())
    }

    pub(super) fn inherit(&mut self, reported: &BTreeSet<Touching>) {
        self.inherited = Some(reported.clone());
    }

    /// Enters a step's contacts, and rewrites them to follow from what the caller knows.
    pub(super) fn settle(&mut self, contacts: &mut Vec<Contact>) {
        for contact in contacts.iter() {
            match contact.started {
                true => self.open.insert(Touching::of(contact), *contact),
                false => self.open.remove(&Touching::of(contact)),
            };
        }
        let Some(known) = self.inherited.take() else { return };
        let mut starts = self.open.clone();
        starts.extend(contacts.iter().filter(|it| it.started).map(|it| (Touching::of(it), *it)));
        contacts.clear();
        contacts.extend(known.iter().filter(|it| !self.open.contains_key(it)).map(|it| it.end()));
        for (pair, start) in starts.into_iter().filter(|(pair, _)| !known.contains(pair)) {
            contacts.push(start);
            contacts.extend((!self.open.contains_key(&pair)).then(|| pair.end()));
        }
    }
}
