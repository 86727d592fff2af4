//! A game without a console. On Windows an exported game has none of its own, so it borrows that of
//! the terminal that started it, and otherwise shows a fatal error in a box. Elsewhere these do nothing.

/// Has standard output and standard error go to the terminal that started the game, if one did.
pub(super) fn attach() {
    #[cfg(windows)]
    winsafe::AttachConsole(winsafe::PidParent::Parent).ok();
}

/// Shows an error that has been logged, if no terminal shows the log, and waits until it is dismissed.
#[cfg_attr(not(windows), expect(unused_variables))]
pub(super) fn alert(text: &str) {
    #[cfg(windows)]
    if !std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        let program = std::env::current_exe().unwrap_or_default();
        let title = program.file_stem().unwrap_or_default().to_string_lossy();
        let no_window = <winsafe::HWND as winsafe::prelude::Handle>::NULL;
        no_window.MessageBox(text, &title, winsafe::co::MB::ICONERROR).ok();
    }
}
