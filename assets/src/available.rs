//! The files that a running game could load.

use std::collections::BTreeSet;

use crate::{AssetError, Assets, project_files};

impl Assets {
    /// The true paths of the project's files, in its folder and in its pack, and of the files
    /// elsewhere that have been loaded so far. It lists every folder anew.
    pub fn available_files(&self) -> Result<BTreeSet<String>, AssetError> {
        let mut files = self.locator().found();
        files.extend(self.packed_files().into_iter().map(String::from));
        if self.locator().uses_disk {
            files.extend(project_files(self.dir(), &[])?);
        }
        Ok(files)
    }
}
