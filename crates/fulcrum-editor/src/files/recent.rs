//! The files that were last opened or saved.

use std::fs;
use std::path::{Path, PathBuf};

const MAX_FILES: usize = 10;

pub struct Recent {
    /// Where the list is kept between runs.
    store: Option<PathBuf>,
    files: Vec<PathBuf>,
}

impl Recent {
    pub fn load(state_folder: Option<&Path>) -> Self {
        let mut recent = Self { store: state_folder.map(|folder| folder.join("recent.json")), files: Vec::new() };
        recent.reload();
        recent
    }

    /// The newest first.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub fn add(&mut self, file: &Path) {
        // Another window may have added to the list.
        self.reload();
        self.files.retain(|known| known != file);
        self.files.insert(0, file.into());
        self.files.truncate(MAX_FILES);
        let names: Vec<&str> = self.files.iter().filter_map(|file| file.to_str()).collect();
        if let Some(store) = &self.store {
            // The list is a convenience: failing to keep it must not get in the way of the work.
            let _ = super::write_state(store, &serde_json::json!(names).to_string());
        }
    }

    fn reload(&mut self) {
        let read = |store| serde_json::from_slice::<Vec<PathBuf>>(&fs::read(store).ok()?).ok();
        if let Some(files) = self.store.as_ref().and_then(read) {
            self.files = files.into_iter().take(MAX_FILES).filter(|file| file.is_file()).collect();
        }
    }
}
