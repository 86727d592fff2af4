//! The values that cross the boundary, and the form that each takes there.

#[cfg(test)]
use super::header::Header;
use glam::Vec3;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Plain data with the same layout in C: it has no padding, and every bit pattern is valid.
///
/// No other crate can name this trait. Every implementor is `Pod`, except for a window's handles,
/// which safe code must not be able to make from numbers.
pub trait Data: Copy + 'static {
    /// Declares the type and its dependencies in the header, and returns its C name.
    #[cfg(test)]
    fn declare(header: &mut Header) -> String;
}

/// An argument of a function of a table.
pub trait Argument {
    /// The argument's C representation.
    type Raw;

    fn send(self) -> Self::Raw;

    /// # Safety
    /// `raw` is as the header describes it, and the result does not outlive the call it came with.
    unsafe fn receive(raw: Self::Raw) -> Self;

    #[cfg(test)]
    fn declare(header: &mut Header) -> String;
}

/// The return value of a table's function, which is passed through an [`Out`].
pub trait Answer: Default {
    type Item: Data;

    fn give(self, out: Out<'_, Self::Item>);

    fn gather(&mut self) -> Out<'_, Self::Item>;
}

macro_rules! scalars {
    ($($type:ty => $c:literal),*) => {$(
        impl Data for $type {
            #[cfg(test)]
            fn declare(_: &mut Header) -> String {
                $c.into()
            }
        }
    )*};
}

scalars!(u8 => "char", u32 => "uint32_t", u64 => "uint64_t", f32 => "float", f64 => "double");
scalars!(usize => "size_t", Vec3 => "ScurryVec3");

impl<T: Data, const N: usize> Data for [T; N] {
    #[cfg(test)]
    fn declare(header: &mut Header) -> String {
        format!("{}[{N}]", T::declare(header))
    }
}

impl<T: Data> Argument for T {
    type Raw = T;

    fn send(self) -> T {
        self
    }

    unsafe fn receive(raw: T) -> T {
        raw
    }

    #[cfg(test)]
    fn declare(header: &mut Header) -> String {
        <T as Data>::declare(header)
    }
}

/// A slice or a string, as C sees it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct List<T> {
    items: *const T,
    count: usize,
}

impl<T> List<T> {
    pub const fn of(items: &[T]) -> Self {
        Self { items: items.as_ptr(), count: items.len() }
    }
}

impl<T: Data> Argument for &[T] {
    type Raw = List<T>;

    fn send(self) -> List<T> {
        List::of(self)
    }

    unsafe fn receive(List { items, count }: List<T>) -> Self {
        // SAFETY: a list that is not null holds `count` items for the length of the call.
        if items.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(items, count) } }
    }

    #[cfg(test)]
    fn declare(header: &mut Header) -> String {
        let item = <T as Data>::declare(header);
        header.list(&item)
    }
}

impl Argument for &str {
    type Raw = List<u8>;

    fn send(self) -> List<u8> {
        List::of(self.as_bytes())
    }

    /// A string is truncated at its first invalid UTF-8.
    unsafe fn receive(raw: List<u8>) -> Self {
        // SAFETY: a string has the same contract as a list of bytes.
        let bytes: &[u8] = unsafe { Argument::receive(raw) };
        bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }

    #[cfg(test)]
    fn declare(header: &mut Header) -> String {
        header.list("char")
    }
}

/// An output parameter. The caller copies the items into its own memory.
#[repr(C)]
pub struct Out<'a, T> {
    context: *mut c_void,
    put: unsafe extern "C" fn(*mut c_void, *const T, usize),
    borrow: PhantomData<&'a mut ()>,
}

/// A container that an [`Out`] can fill.
trait Sink<T> {
    fn take_in(&mut self, items: &[T]);
}

impl<'a, T: Data> Out<'a, T> {
    /// An output that appends to a list.
    pub fn to(list: &'a mut Vec<T>) -> Self {
        Self::new(list)
    }

    /// Outputs one item.
    pub fn push(&mut self, item: T) {
        self.extend(&[item]);
    }

    /// Outputs several items in one call.
    pub fn extend(&mut self, items: &[T]) {
        // SAFETY: `put` goes with `context`, which is lent for `'a`.
        unsafe { (self.put)(self.context, items.as_ptr(), items.len()) }
    }

    fn new<S: Sink<T>>(sink: &'a mut S) -> Self {
        unsafe extern "C" fn put<T: Data, S: Sink<T>>(
            to: *mut c_void,
            items: *const T,
            count: usize,
        ) {
            // SAFETY: `to` is the sink that `new` borrowed, and the items are a list.
            unsafe { (*to.cast::<S>()).take_in(Argument::receive(List { items, count })) }
        }
        Self { context: std::ptr::from_mut(sink).cast(), put: put::<T, S>, borrow: PhantomData }
    }
}

impl<T: Data> Argument for Out<'_, T> {
    type Raw = Out<'static, T>;

    fn send(self) -> Self::Raw {
        Out { context: self.context, put: self.put, borrow: PhantomData }
    }

    unsafe fn receive(raw: Self::Raw) -> Self {
        raw
    }

    #[cfg(test)]
    fn declare(header: &mut Header) -> String {
        let item = <T as Data>::declare(header);
        header.out(&item)
    }
}

impl<T: Data> Sink<T> for Vec<T> {
    fn take_in(&mut self, items: &[T]) {
        self.extend_from_slice(items);
    }
}

impl<T: Data> Sink<T> for Option<T> {
    fn take_in(&mut self, items: &[T]) {
        *self = items.last().copied().or(*self);
    }
}

impl Sink<u8> for String {
    fn take_in(&mut self, bytes: &[u8]) {
        self.push_str(&String::from_utf8_lossy(bytes));
    }
}

macro_rules! answers {
    ($([$($generic:ident)?] $type:ty, $item:ty, $items:ident;)*) => {$(
        impl<$($generic: Data)?> Answer for $type {
            type Item = $item;

            fn give(self, mut out: Out<'_, $item>) {
                out.extend(self.$items());
            }

            fn gather(&mut self) -> Out<'_, $item> {
                Out::new(self)
            }
        }
    )*};
}

answers! {
    [T] Vec<T>, T, as_slice;
    [T] Option<T>, T, as_slice;
    [] String, u8, as_bytes;
}

/// The body of a parallel loop.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Job<'a> {
    context: *const c_void,
    run: unsafe extern "C" fn(*const c_void, usize) -> crate::Status,
    borrow: PhantomData<&'a ()>,
}

// SAFETY: a job is made of a closure that is `Sync`, and the header asks the same of C.
unsafe impl Sync for Job<'_> {}

impl<'a> Job<'a> {
    /// A job that calls a closure with each index.
    pub fn new<F: Fn(usize) + Sync>(body: &'a F) -> Self {
        unsafe extern "C" fn run<F: Fn(usize)>(body: *const c_void, index: usize) -> crate::Status {
            // SAFETY: `body` is the closure that `new` borrowed.
            let body: &F = unsafe { &*body.cast() };
            catch_unwind(AssertUnwindSafe(|| body(index)))
                .map_or(crate::Status::PANICKED, |()| crate::Status::OK)
        }
        Self { context: std::ptr::from_ref(body).cast(), run: run::<F>, borrow: PhantomData }
    }

    /// Runs the job for one index. Returns false if it failed or panicked.
    pub fn run(&self, index: usize) -> bool {
        // SAFETY: `run` goes with `context`, which is lent for `'a`.
        unsafe { (self.run)(self.context, index) == crate::Status::OK }
    }
}

impl Argument for Job<'_> {
    type Raw = Job<'static>;

    fn send(self) -> Job<'static> {
        Job { context: self.context, run: self.run, borrow: PhantomData }
    }

    unsafe fn receive(raw: Job<'static>) -> Self {
        raw
    }

    #[cfg(test)]
    fn declare(_: &mut Header) -> String {
        "ScurryJob".into()
    }
}
