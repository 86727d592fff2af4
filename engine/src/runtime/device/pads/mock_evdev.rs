//! A gamepad for tests, below gilrs: it stands in for libudev's device list and the kernel's evdev.
//!
//! gilrs has no mock backend, and its filters need a pad that it has opened itself. So the test
//! executable defines the C functions through which gilrs finds and describes a pad, and the linker
//! prefers them to the libraries' own. The pad's device node is a pipe.
//!
//! Safety: each function has the C signature of the one that it replaces. udev's objects are opaque
//! to gilrs, so any pointer serves for one. `ioctl` writes no more bytes than its
//! request encodes, and passes every request that is not evdev's to the C library.

#![expect(unsafe_code, reason = "it replaces C functions")]

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int, c_long, c_ulong, c_void};
use std::io::{PipeReader, PipeWriter, Write};
use std::os::fd::AsRawFd;
use std::ptr::{dangling_mut, null, null_mut};

pub const EV_KEY: u16 = 1;
pub const EV_ABS: u16 = 3;

/// What the kernel says of a pad.
#[derive(Clone, Copy)]
pub struct Descriptor {
    /// The bus, vendor, product and version, by which gilrs looks up a mapping.
    pub id: [u16; 4],
    pub buttons: &'static [u16],
    /// Each axis's code, minimum and maximum.
    pub axes: &'static [(u16, i32, i32)],
}

/// The only pad that gilrs finds when it is started on this thread.
pub struct MockPad {
    writer: PipeWriter,
    _reader: PipeReader,
}

thread_local! {
    /// The pad, and the path of its device node.
    static PLUGGED_IN: RefCell<Option<(Descriptor, CString)>> = const { RefCell::new(None) };
}

impl MockPad {
    pub fn plug_in(descriptor: Descriptor) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let node = CString::new(format!("/proc/self/fd/{}", reader.as_raw_fd())).unwrap();
        PLUGGED_IN.set(Some((descriptor, node)));
        Self { writer, _reader: reader }
    }

    /// Sends one `input_event`, with a timestamp of zero.
    pub fn send(&mut self, kind: u16, code: u16, value: i32) {
        let time = [0; 2 * size_of::<c_long>()];
        let event = [&time[..], &kind.to_ne_bytes(), &code.to_ne_bytes(), &value.to_ne_bytes()];
        self.writer.write_all(&event.concat()).unwrap();
    }
}

impl Descriptor {
    /// The reply to an evdev request, by its number in `linux/input.h`.
    fn reply(&self, request: u16) -> Vec<u8> {
        match request {
            0x02 => self.id.map(u16::to_ne_bytes).concat(),
            0x06 => b"Mock".to_vec(),
            0x21 => bit_set(self.buttons.iter().copied()),
            0x23 => bit_set(self.axes.iter().map(|axis| axis.0)),
            _ => (self.axes.iter().filter(|axis| 0x40 + axis.0 == request))
                .flat_map(|&(_, min, max)| [0, min, max].map(i32::to_ne_bytes).concat())
                .collect(),
        }
    }
}

fn bit_set(codes: impl Iterator<Item = u16>) -> Vec<u8> {
    let mut bytes = vec![0; 96];
    codes.for_each(|code| bytes[usize::from(code / 8)] |= 1 << (code % 8));
    bytes
}

fn node() -> *const c_char {
    PLUGGED_IN.with_borrow(|pad| pad.as_ref().map_or(null(), |(_, node)| node.as_ptr()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ioctl(file: c_int, request: c_ulong, argument: *mut u8) -> c_int {
    unsafe extern "C" {
        fn dlsym(
            library: isize,
            name: *const c_char,
        ) -> unsafe extern "C" fn(c_int, c_ulong, ...) -> c_int;
    }
    const RTLD_NEXT: isize = -1;
    let [number, group, ..] = request.to_le_bytes();
    if group != b'E' {
        // SAFETY: the C library has an `ioctl`, and gets the caller's own arguments.
        return unsafe { dlsym(RTLD_NEXT, c"ioctl".as_ptr())(file, request, argument) };
    }
    let mut reply = PLUGGED_IN.with_borrow(|pad| pad.as_ref().unwrap().0.reply(number.into()));
    reply.resize((request >> 16 & 0x3fff) as usize, 0);
    // SAFETY: a request encodes the size of the buffer that its argument points to.
    unsafe { argument.copy_from_nonoverlapping(reply.as_ptr(), reply.len()) };
    0
}

macro_rules! udev {
    ($(fn $name:ident($($parameter:ty),*) -> $result:ty = $value:expr;)*) => {
        $(#[unsafe(no_mangle)] extern "C" fn $name($(_: $parameter),*) -> $result { $value })*
    };
}

type Object = *mut c_void;

udev! {
    fn udev_enumerate_scan_devices(Object) -> c_int = 0;
    fn udev_enumerate_get_list_entry(Object) -> Object = node().cast_mut().cast();
    fn udev_list_entry_get_name(Object) -> *const c_char = node();
    fn udev_list_entry_get_next(Object) -> Object = null_mut();
    fn udev_device_new_from_syspath(Object, *const c_char) -> Object = dangling_mut();
    fn udev_device_get_syspath(Object) -> *const c_char = node();
    fn udev_device_get_devnode(Object) -> *const c_char = node();
    fn udev_device_unref(Object) -> Object = null_mut();
    fn udev_monitor_new_from_netlink(Object, *const c_char) -> Object = null_mut();
}
