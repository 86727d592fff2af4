//! At most one value of each Rust type.

use std::any::{Any, TypeId, type_name};

/// Holds a few values, so a lookup is a short scan.
#[derive(Default)]
pub(crate) struct TypeMap(Vec<(TypeId, Box<dyn Any + Send + Sync>)>);

impl TypeMap {
    /// Adds a value, in place of any of its type.
    pub fn insert<T: Any + Send + Sync>(&mut self, value: T) {
        self.0.retain(|(of, _)| *of != TypeId::of::<T>());
        self.0.push((TypeId::of::<T>(), Box::new(value)));
    }

    #[inline]
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find(|(of, _)| *of == TypeId::of::<T>())?.1.downcast_ref()
    }

    #[inline]
    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.iter_mut().find(|(of, _)| *of == TypeId::of::<T>())?.1.downcast_mut()
    }

    /// The value of a type that is known to have been inserted.
    #[inline]
    pub fn of<T: Any>(&self) -> &T {
        self.get().unwrap_or_else(|| panic!("there is no {}", type_name::<T>()))
    }

    /// As [`of`](Self::of), but mutable.
    #[inline]
    pub fn of_mut<T: Any>(&mut self) -> &mut T {
        self.get_mut().unwrap_or_else(|| panic!("there is no {}", type_name::<T>()))
    }
}
