//! Finds the files that Hazel names. A path starts from the project's asset folder or, before
//! November 2022, from wherever the editor was run. A scene file records neither.

use fulcrum_scene::{Diagnostic, Folder};

use super::tree::Fields;

/// How many folders above a scene its paths may start.
const LEVELS_UP: usize = 4;
/// The most leading folders that are dropped from a path in search of its file.
const MAX_DROPPED: usize = 32;

pub(super) struct Assets<'a> {
    folder: &'a Folder,
    /// Where a path may start, the likeliest first. Each is empty or ends in a slash.
    starts: Vec<String>,
}

impl<'a> Assets<'a> {
    /// `directory` is the project's asset folder, if a project was opened.
    pub fn new(folder: &'a Folder, directory: Option<&str>) -> Self {
        let directory =
            directory.filter(|name| !name.is_empty()).map(|name| format!("{}/", name.trim_end_matches('/')));
        Self { folder, starts: directory.into_iter().chain((0..=LEVELS_UP).map(|up| "../".repeat(up))).collect() }
    }

    /// Where the file should be, from the folder of the file that was opened.
    pub fn expected(&self, path: &str) -> String {
        if is_absolute(path) { path.into() } else { format!("{}{path}", self.starts[0]) }
    }

    /// Where the file is. A path from another machine is matched by its end, with a warning at `user`.
    pub fn find(&self, path: &str, user: &Fields, warnings: &mut Vec<Diagnostic>) -> Option<String> {
        let search = |end: &str| self.starts.iter().find_map(|start| self.folder.find(&format!("{start}{end}")));
        let whole = if is_absolute(path) { self.folder.find(path) } else { search(path) };
        whole.or_else(|| {
            let mut ends = path.match_indices('/').take(MAX_DROPPED).map(|(slash, _)| &path[slash + 1..]);
            let found = ends.find_map(search)?;
            warnings.push(user.diagnostic(format!("there is no `{path}`; took `{found}` for it")));
            Some(found)
        })
    }
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.contains(":/")
}
