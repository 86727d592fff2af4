//! A window's handles, as numbers that can cross the boundary.

use raw_window_handle as raw;
use raw_window_handle::{HandleError, RawDisplayHandle as Display, RawWindowHandle as Window};
use std::ffi::c_void;
use std::num::NonZero;
use std::ptr::NonNull;

codes! {
    /// The window system, which decides the meaning of `display` and `window`.
    WindowSystem {
        /// There is no window. A graphics module draws only for `capture`.
        NONE = 0,
        /// A `Display*` and a `Window`.
        XLIB = 1,
        /// An `xcb_connection_t*` and an `xcb_window_t`.
        XCB = 2,
        /// A `wl_display*` and a `wl_surface*`.
        WAYLAND = 3,
        /// An `HINSTANCE` and an `HWND`.
        WIN32 = 4,
        /// Nothing, and an `NSView*`.
        APPKIT = 5,
    }
}

/// A window to draw to, or by default none. Implements the traits of `raw-window-handle`.
///
/// The engine keeps a window open for as long as the graphics module that was given it lives. The
/// module must not use the window, or a surface made from it, any longer than that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct NativeWindow {
    system: WindowSystem,
    screen: u32,
    display: u64,
    window: u64,
}

impl super::Data for NativeWindow {
    #[cfg(test)]
    fn declare(header: &mut super::header::Header) -> String {
        let fields: [(&[&str], String, &str); 4] = [
            (&[], WindowSystem::declare(header), "system"),
            (&["On X11, the screen's number."], "uint32_t".into(), "screen"),
            (&[], "uint64_t".into(), "display"),
            (&[], "uint64_t".into(), "window"),
        ];
        header.structure(&["A window to draw to."], "NativeWindow", &fields, size_of::<Self>())
    }
}

impl NativeWindow {
    /// The handles of a window, or no window if its system is not X11, Wayland, Windows or macOS.
    ///
    /// # Safety
    /// The window must stay open for as long as the result, or any copy of it, is used. A window
    /// module that gives it to the engine sees to that by owning the window until it is dropped.
    ///
    /// Safe code has no other way to make an open `NativeWindow`:
    ///
    /// ```compile_fail,E0277
    /// let window: scurry_module::NativeWindow = bytemuck::cast([3_u64; 3]);
    /// ```
    pub unsafe fn of(
        window: &(impl raw::HasWindowHandle + raw::HasDisplayHandle + ?Sized),
    ) -> Self {
        let (Ok(display), Ok(window)) = (window.display_handle(), window.window_handle()) else {
            return Self::default();
        };
        let number = |pointer: NonNull<c_void>| pointer.expose_provenance().get() as u64;
        let (system, screen, display, window) = match (display.as_raw(), window.as_raw()) {
            (Display::Xlib(it), Window::Xlib(own)) => {
                (WindowSystem::XLIB, it.screen, it.display.map(number), own.window as _)
            }
            (Display::Xcb(it), Window::Xcb(own)) => {
                (WindowSystem::XCB, it.screen, it.connection.map(number), own.window.get().into())
            }
            (Display::Wayland(it), Window::Wayland(own)) => {
                (WindowSystem::WAYLAND, 0, Some(number(it.display)), number(own.surface))
            }
            (_, Window::Win32(own)) => {
                let instance = own.hinstance.map(|it| it.get() as u64);
                (WindowSystem::WIN32, 0, instance, own.hwnd.get() as u64)
            }
            (_, Window::AppKit(own)) => (WindowSystem::APPKIT, 0, None, number(own.ns_view)),
            _ => return Self::default(),
        };
        Self { system, screen: screen as u32, display: display.unwrap_or(0), window }
    }

    /// Whether there is a window.
    pub fn is_open(&self) -> bool {
        self.system != WindowSystem::NONE
    }

    fn raw(&self) -> Option<(Display, Window)> {
        let pointer = |number| NonNull::new(std::ptr::with_exposed_provenance_mut(number as usize));
        let (display, screen) = (pointer(self.display), self.screen as i32);
        Some(match self.system {
            WindowSystem::XLIB => (
                raw::XlibDisplayHandle::new(display, screen).into(),
                raw::XlibWindowHandle::new(self.window as _).into(),
            ),
            WindowSystem::XCB => (
                raw::XcbDisplayHandle::new(display, screen).into(),
                raw::XcbWindowHandle::new(NonZero::new(self.window as u32)?).into(),
            ),
            WindowSystem::WAYLAND => (
                raw::WaylandDisplayHandle::new(display?).into(),
                raw::WaylandWindowHandle::new(pointer(self.window)?).into(),
            ),
            WindowSystem::WIN32 => {
                let mut window = raw::Win32WindowHandle::new(NonZero::new(self.window as isize)?);
                window.hinstance = NonZero::new(self.display as isize);
                (raw::WindowsDisplayHandle::new().into(), window.into())
            }
            WindowSystem::APPKIT => (
                raw::AppKitDisplayHandle::new().into(),
                raw::AppKitWindowHandle::new(pointer(self.window)?).into(),
            ),
            _ => return None,
        })
    }
}

impl raw::HasDisplayHandle for NativeWindow {
    fn display_handle(&self) -> Result<raw::DisplayHandle<'_>, HandleError> {
        let (display, _) = self.raw().ok_or(HandleError::Unavailable)?;
        // SAFETY: both `of` and the boundary's contract promise that the window is open.
        Ok(unsafe { raw::DisplayHandle::borrow_raw(display) })
    }
}

impl raw::HasWindowHandle for NativeWindow {
    fn window_handle(&self) -> Result<raw::WindowHandle<'_>, HandleError> {
        let (_, window) = self.raw().ok_or(HandleError::Unavailable)?;
        // SAFETY: both `of` and the boundary's contract promise that the window is open.
        Ok(unsafe { raw::WindowHandle::borrow_raw(window) })
    }
}
