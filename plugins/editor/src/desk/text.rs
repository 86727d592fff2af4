//! A file that is open as plain text.

use super::link::Link;
use scurry::{Error, Folder};

/// The text widget lays out all of a file after each key.
const MOST_BYTES: usize = 1 << 20;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A script, a shader or any other text.
pub struct TextFile {
    /// Its file.
    pub link: Link,
    /// As it is edited: with no byte-order mark, and with bare line feeds.
    pub text: String,
    saved: String,
    has_mark: bool,
    has_returns: bool,
}

impl TextFile {
    pub(super) fn new(link: Link) -> Self {
        Self {
            link,
            text: String::new(),
            saved: String::new(),
            has_mark: false,
            has_returns: false,
        }
    }

    /// Whether it is as it was read or written.
    pub fn is_saved(&self) -> bool {
        self.text == self.saved
    }

    pub(super) fn read(&mut self, folder: &Folder) -> Result<(), Error> {
        let text: String = self.link.read(folder, |path: &str, bytes: Vec<u8>| {
            let refuse = |cause: &str| Error::custom(cause).in_file(path, None);
            match bytes.len() {
                ..=MOST_BYTES => {
                    String::from_utf8(bytes).map_err(|_| refuse("it is not UTF-8 text"))
                }
                _ => Err(refuse("the text editor opens files of up to 1 MiB")),
            }
        })?;
        (self.has_mark, self.has_returns) =
            (text.starts_with(BYTE_ORDER_MARK), text.contains("\r\n"));
        self.saved = text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n");
        self.text.clone_from(&self.saved);
        Ok(())
    }

    /// Writes it with the mark and the line endings that it had.
    pub(super) fn write(&mut self, folder: &Folder) -> Result<(), Error> {
        let mark: &str = if self.has_mark { BYTE_ORDER_MARK } else { "" };
        let lines: String = self.text.replace('\n', if self.has_returns { "\r\n" } else { "\n" });
        self.link.write(folder, format!("{mark}{lines}").as_bytes())?;
        self.saved.clone_from(&self.text);
        Ok(())
    }
}

/// Whether a file is Lua, going by its name.
pub fn is_script(path: &str) -> bool {
    path.ends_with(".lua") || path.ends_with(".luau")
}
