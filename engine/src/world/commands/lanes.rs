//! Stores values of many types without boxing each: one reusable `Vec`, a *lane*, for each type.

use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Locates a value: its lane, and its index in that lane.
#[derive(Clone, Copy)]
pub(crate) struct LaneIndex {
    pub lane: u32,
    pub index: u32,
}

/// A `Vec<T>` with its type erased.
pub(crate) trait Lane: Send + Sync {
    fn clear(&mut self);
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
}

impl<T: Send + Sync + 'static> Lane for Vec<T> {
    fn clear(&mut self) {
        // Drop one by one, since two panicking destructors in one `clear` would abort.
        while std::mem::needs_drop::<T>() && self.pop().is_some() {}
        Vec::clear(self);
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }
}

/// `L` is the trait object through which the values are used.
pub(crate) struct Lanes<L: Lane + ?Sized> {
    lanes: Vec<(TypeId, Box<L>)>,
    /// Whether there is anything to clear.
    used: bool,
}

impl<L: Lane + ?Sized> Drop for Lanes<L> {
    fn drop(&mut self) {
        while catch_unwind(AssertUnwindSafe(|| self.clear())).is_err() {}
    }
}

impl<L: Lane + ?Sized> Default for Lanes<L> {
    fn default() -> Self {
        Self { lanes: Vec::new(), used: false }
    }
}

impl<L: Lane + ?Sized> Lanes<L> {
    #[inline]
    pub fn push<T: 'static>(&mut self, value: T, erase: fn(Box<Vec<T>>) -> Box<L>) -> LaneIndex {
        let (lane, values) = self.typed(erase);
        values.push(value);
        LaneIndex { lane, index: values.len() as u32 - 1 }
    }

    /// The lane for values of the type `T`, to add to, and its index.
    #[inline]
    pub fn typed<T: 'static>(&mut self, erase: fn(Box<Vec<T>>) -> Box<L>) -> (u32, &mut Vec<T>) {
        let lane = self.lane_of::<T>().unwrap_or_else(|| {
            self.lanes.push((TypeId::of::<T>(), erase(Box::default())));
            self.lanes.len() - 1
        });
        self.used = true;
        let values = self.lanes[lane].1.as_any_mut().downcast_mut();
        (lane as u32, values.expect("a lane holds its own type"))
    }

    /// The value, if it is a `T`.
    pub fn get<T: 'static>(&self, payload: LaneIndex) -> Option<&T> {
        self.lane(payload).as_any().downcast_ref::<Vec<T>>()?.get(payload.index as usize)
    }

    pub fn get_mut<T: 'static>(&mut self, payload: LaneIndex) -> Option<&mut T> {
        self.lane_mut(payload)
            .as_any_mut()
            .downcast_mut::<Vec<T>>()?
            .get_mut(payload.index as usize)
    }

    #[inline]
    pub fn lane(&self, payload: LaneIndex) -> &L {
        &self.lanes[payload.lane as usize].1
    }

    #[inline]
    pub fn lane_mut(&mut self, payload: LaneIndex) -> &mut L {
        &mut self.lanes[payload.lane as usize].1
    }

    /// Every lane, in the order of their indices.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut L> {
        self.lanes.iter_mut().map(|(_, lane)| &mut **lane)
    }

    pub fn is_used(&self) -> bool {
        self.used
    }

    pub fn clear(&mut self) {
        if self.used {
            self.lanes.iter_mut().for_each(|(_, lane)| lane.clear());
            self.used = false;
        }
    }

    #[inline]
    pub fn lane_of<T: 'static>(&self) -> Option<usize> {
        self.lanes.iter().position(|(of, _)| *of == TypeId::of::<T>())
    }
}
