//! A game without a console. On Windows an exported game has none of its own, so it borrows that of
//! the terminal that started it, and otherwise shows a fatal error in a box.

#[cfg(windows)]
pub(super) use windows::{alert, attach};

#[cfg(not(windows))]
pub(super) fn attach() {}

#[cfg(not(windows))]
pub(super) fn alert(_: &str) {}

#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has neither of these two calls")]
mod windows {
    use std::ffi::c_void;
    use std::io::stderr;
    use std::os::windows::io::AsRawHandle;

    const ATTACH_PARENT_PROCESS: u32 = u32::MAX;
    const MB_ICONERROR: u32 = 0x10;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn AttachConsole(process: u32) -> i32;
    }

    #[link(name = "user32")]
    unsafe extern "system" {
        fn MessageBoxW(owner: *mut c_void, text: *const u16, title: *const u16, kind: u32) -> i32;
    }

    /// Has standard output and standard error go to the terminal that started the game, if one did.
    pub fn attach() {
        AttachConsole(ATTACH_PARENT_PROCESS);
    }

    /// Shows an error that has been logged, if standard error goes nowhere. Waits for the player.
    pub fn alert(text: &str) {
        if !stderr().as_raw_handle().is_null() {
            return;
        }
        let program = std::env::current_exe().unwrap_or_default();
        let title = program.file_stem().unwrap_or_default().to_string_lossy();
        let [text, title] = [text, &title].map(|it| Vec::from_iter(it.encode_utf16().chain([0])));
        // SAFETY: Both strings end in a zero and outlive the call, and a box needs no owner.
        unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR) };
    }
}
