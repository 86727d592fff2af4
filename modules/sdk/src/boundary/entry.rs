//! A library's one entry point, from the module's side.

use super::argument::List;
use super::{Argument, Handle, Interface, Out, serve};
use crate::{HostRef, Outcome, Status};
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The version of the boundary. Adding optional functions does not change it.
pub(super) const ABI_VERSION: u32 = 1;

codes! {
    /// What a library holds.
    Kind {
        /// A graphics service.
        GRAPHICS = 1,
        /// A physics service.
        PHYSICS = 2,
        /// A window service.
        WINDOW = 3,
        /// An audio service.
        AUDIO = 4,
        /// A plugin.
        PLUGIN = 5,
    }
}

/// The handle of an interface that a library can export.
pub trait Service: Interface {
    /// The kind of service.
    const KIND: Kind;
}

/// How the engine creates a module. The engine destroys a module by dropping it.
pub trait Module: Sized + 'static {
    /// Creates a module. Unless its service is `Send`, this runs on the thread that will call it.
    /// `host` can be kept, and used on any thread.
    fn create(host: HostRef<'static>) -> Outcome<Self>;
}

/// The descriptor that the function `scurry_module` returns. [`export!`](crate::export) defines it.
#[repr(C)]
pub struct Entry {
    pub(super) size: u32,
    pub(super) version: u32,
    pub(super) kind: Kind,
    pub(super) name: List<u8>,
    pub(super) table: *const c_void,
    pub(super) create:
        Option<unsafe extern "C" fn(Handle, *mut *mut c_void, Out<'_, u8>) -> Status>,
    pub(super) destroy: Option<unsafe extern "C" fn(*mut c_void)>,
}

// SAFETY: an entry points only to constant data.
unsafe impl Sync for Entry {}

impl Entry {
    /// # Safety
    /// `table` is that of the service `S` for a `T`.
    #[doc(hidden)]
    pub const unsafe fn new<S: Service, T: Module>(
        name: &'static str,
        table: *const c_void,
    ) -> Self {
        Self {
            size: size_of::<Self>() as u32,
            version: ABI_VERSION,
            kind: S::KIND,
            name: List::of(name.as_bytes()),
            table,
            create: Some(create::<T>),
            destroy: Some(destroy::<T>),
        }
    }
}

unsafe extern "C" fn create<T: Module>(
    host: Handle,
    object: *mut *mut c_void,
    why: Out<'_, u8>,
) -> Status {
    serve(why, || {
        // SAFETY: a host lasts as long as the process, and `object` is a valid output pointer.
        unsafe { *object = Box::into_raw(Box::new(T::create(Argument::receive(host))?)).cast() };
        Ok(())
    })
}

unsafe extern "C" fn destroy<T>(object: *mut c_void) {
    // SAFETY: `object` came from `create`, and the host no longer uses it.
    let module: Box<T> = unsafe { Box::from_raw(object.cast()) };
    // The panic hook has printed the message, and `destroy` has no status to return.
    catch_unwind(AssertUnwindSafe(|| drop(module))).ok();
}

/// Makes a crate a module: `export!(PhysicsRef, MyPhysics);`
///
/// The type implements [`Module`](crate::Module) and the trait of the service whose handle is
/// named. The crate needs `crate-type = ["cdylib"]`.
#[macro_export]
macro_rules! export {
    ($service:ident, $type:ty) => {
        #[unsafe(no_mangle)]
        extern "C" fn scurry_module() -> &'static $crate::Entry {
            static ENTRY: $crate::Entry = $crate::entry!($service, $type);
            &ENTRY
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! entry {
    ($service:ident, $type:ty) => {
        // SAFETY: the table is made here, for that service and that type.
        unsafe {
            $crate::Entry::new::<$crate::$service<'static>, $type>(
                env!("CARGO_PKG_NAME"),
                $crate::$service::table::<$type>(),
            )
        }
    };
}
