//! The system's clipboard, for the window's thread.

use crate::base::InputEvent;

/// The most characters that one paste brings.
const MAX_PASTED: usize = 1 << 16;

/// It is opened at its first use. Where the system has none, a game's copies stay within the game.
#[derive(Default)]
pub(super) struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    pub fn copy(&mut self, text: String) {
        if let Some(Err(cause)) = self.open().map(|clipboard| clipboard.set_text(text)) {
            log::warn!("the clipboard has refused a text: {cause}");
        }
    }

    /// Its text as events. There are none if it holds no text.
    pub fn paste(&mut self) -> Vec<InputEvent> {
        let text = self.open().and_then(|clipboard| clipboard.get_text().ok()).unwrap_or_default();
        text.chars().take(MAX_PASTED).map(InputEvent::Clipboard).collect()
    }

    fn open(&mut self) -> Option<&mut arboard::Clipboard> {
        self.0 = self.0.take().or_else(|| arboard::Clipboard::new().ok());
        self.0.as_mut()
    }
}
