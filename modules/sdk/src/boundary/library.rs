//! A library's one entry point, from the engine's side.

use super::entry::ABI_VERSION;
use super::{Argument, Entry, Handle, Kind, Service, call};
use crate::{Failure, Host, HostRef, Outcome};
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Deref;
use std::path::Path;

/// A loaded library that exports the service `S`.
///
/// Neither it nor its host is ever dropped, since threads may still have destructors in it.
pub struct Library<S> {
    entry: &'static Entry,
    host: Handle,
    service: PhantomData<fn() -> S>,
}

/// A module that a library has created. Dropping the instance destroys the module.
pub struct Instance<S> {
    service: S,
    object: Object,
}

struct Object(*mut c_void, &'static Entry);

// SAFETY: a host is `Send + Sync`, and the entry is constant.
unsafe impl<S> Send for Library<S> {}
// SAFETY: a host is `Send + Sync`, and the entry is constant.
unsafe impl<S> Sync for Library<S> {}
// SAFETY: the object belongs to the service, so it is `Send` whenever the service is.
unsafe impl<S: Send> Send for Instance<S> {}
// SAFETY: the object belongs to the service, so it is `Sync` whenever the service is.
unsafe impl<S: Sync> Sync for Instance<S> {}

impl<S: Service> Library<S> {
    /// Loads a library. Like starting a program, this runs its code with all the caller's rights.
    pub fn open(path: &Path, host: impl Host + 'static) -> Outcome<Self> {
        // An absolute path keeps the system from searching elsewhere.
        let path = std::fs::canonicalize(path)?;
        // SAFETY: whoever names a library vouches for it, and for this function's type.
        let entry = unsafe {
            let library = libloading::Library::new(&path).map_err(|cause| {
                Failure::new(format!("it is no library for this system ({cause})"))
            })?;
            let entry_point: unsafe extern "C" fn() -> *const Entry =
                *library.get(b"scurry_module").map_err(|_| {
                    Failure::new("it is a library, but has no function `scurry_module`")
                })?;
            std::mem::forget(library);
            entry_point()
        };
        // SAFETY: an entry of any version starts with its size and its version.
        let [size, version] = unsafe { entry.cast::<[u32; 2]>().as_ref() }
            .copied()
            .ok_or_else(|| Failure::new("its function `scurry_module` gave nothing"))?;
        if version != ABI_VERSION {
            let cause = format!(
                "it was built for version {version} of the module interface, and this game has version {ABI_VERSION}"
            );
            return Err(Failure::new(cause));
        } else if (size as usize) < size_of::<Entry>() {
            return Err(Failure::new(format!("its entry has {size} bytes, which is too few")));
        }
        // SAFETY: the entry's size was checked above, and its library is never unloaded.
        Self::from_entry(unsafe { &*entry }, host)
    }

    /// A library that is linked into the program.
    pub fn from_entry(entry: &'static Entry, host: impl Host + 'static) -> Outcome<Self> {
        if entry.kind != S::KIND {
            let (found, wanted) = (entry.kind.noun(), S::KIND.noun());
            return Err(Failure::new(format!("it holds {found}, and not {wanted}")));
        } else if entry.table.is_null() || entry.create.is_none() || entry.destroy.is_none() {
            return Err(Failure::new("its entry lacks `table`, `create` or `destroy`"));
        }
        let table = Handle { object: std::ptr::null_mut(), table: entry.table };
        for (&(function, required), at) in S::REQUIRED.iter().zip(1..) {
            if required && !table.has(at * size_of::<usize>()) {
                return Err(Failure::new(format!("its table lacks the function `{function}`")));
            }
        }
        let host = HostRef::to(Box::leak(Box::new(host))).send();
        Ok(Self { entry, host, service: PhantomData })
    }

    /// The name in the library's entry.
    pub fn name(&self) -> &'static str {
        // SAFETY: an entry's name is constant.
        unsafe { Argument::receive(self.entry.name) }
    }

    /// Creates a module.
    pub fn create(&self) -> Outcome<Instance<S>> {
        let mut object = std::ptr::null_mut();
        // SAFETY: `from_entry` has found the function, and the table to be of this service. The
        // object lives until the instance is dropped.
        unsafe {
            let create = self.entry.create.unwrap_unchecked();
            call(|why| create(self.host, &raw mut object, why))?;
            let service = S::receive(Handle { object, table: self.entry.table });
            Ok(Instance { service, object: Object(object, self.entry) })
        }
    }
}

impl<S> Deref for Instance<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.service
    }
}

impl<S: Service> Instance<S> {
    /// The name in its library's entry.
    pub fn name(&self) -> &'static str {
        // SAFETY: an entry's name is constant.
        unsafe { Argument::receive(self.object.1.name) }
    }

    /// Borrows the module mutably.
    pub fn lend(&mut self) -> S::Lent<'_> {
        let Object(object, entry) = self.object;
        // SAFETY: the object and table are this service's, and `&mut self` is exclusive.
        unsafe { Argument::receive(Handle { object, table: entry.table }) }
    }
}

impl<S> Drop for Instance<S> {
    fn drop(&mut self) {
        let Object(object, entry) = self.object;
        // SAFETY: the entry has the function, and nothing calls the object after this.
        unsafe { entry.destroy.unwrap_unchecked()(object) }
    }
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::GRAPHICS => "a graphics module",
            Self::PHYSICS => "a physics module",
            Self::WINDOW => "a window module",
            Self::AUDIO => "an audio module",
            Self::PLUGIN => "a plugin",
            _ => "a module of an unknown kind",
        }
    }
}
