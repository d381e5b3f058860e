//! Noticing that files were saved by another program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use fulcrum_scene::{Folder, Scene};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::console::Console;

/// A save is often several writes, so a change counts once the file has been left alone this long.
const SETTLE: Duration = Duration::from_millis(60);

struct Watch {
    ctx: egui::Context,
    _watcher: RecommendedWatcher,
    events: Receiver<PathBuf>,
    changed: BTreeSet<PathBuf>,
    last_event: Instant,
}

impl Watch {
    /// Watches those of `files` whose folders exist, and wakes `ctx` when one is written.
    fn new(ctx: &egui::Context, files: impl IntoIterator<Item = PathBuf>) -> notify::Result<Self> {
        let files: Vec<(PathBuf, PathBuf)> = files.into_iter().filter_map(|file| Some((real(&file)?, file))).collect();
        // Text editors save by renaming a new file over the old, which only its folder sees.
        let folders: BTreeSet<PathBuf> = files.iter().filter_map(|(real, _)| Some(real.parent()?.into())).collect();
        let (sender, events) = channel();
        let waker = ctx.clone();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Some(event) = event.ok().filter(|event| event.kind.is_create() || event.kind.is_modify()) else {
                return;
            };
            for (_, given) in files.iter().filter(|(real, _)| event.paths.contains(real)) {
                if sender.send(given.clone()).is_ok() {
                    waker.request_repaint();
                }
            }
        })?;
        folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
        Ok(Self { ctx: ctx.clone(), _watcher: watcher, events, changed: BTreeSet::new(), last_event: Instant::now() })
    }

    /// The files saved since the last call, named as they were given.
    fn take_changed(&mut self) -> BTreeSet<PathBuf> {
        for file in self.events.try_iter() {
            self.changed.insert(file);
            self.last_event = Instant::now();
        }
        if !self.changed.is_empty() && self.last_event.elapsed() < SETTLE {
            self.ctx.request_repaint_after(SETTLE);
            return BTreeSet::new();
        }
        std::mem::take(&mut self.changed)
    }
}

/// Watches a set of files that changes as the scene does.
#[derive(Default)]
pub struct Lookout {
    /// The scene's revision and folder that `files` was found for.
    known: Option<(u64, Folder)>,
    files: BTreeSet<PathBuf>,
    watch: Option<Watch>,
}

impl Lookout {
    /// The files saved since the last call, of those that `names` gives in the scene's folder.
    pub fn take_changed(
        &mut self,
        ctx: &egui::Context,
        scene: &Scene,
        console: &mut Console,
        names: impl FnOnce() -> BTreeSet<String>,
    ) -> BTreeSet<PathBuf> {
        let folder = scene.folder();
        if self.known.as_ref().is_none_or(|known| known.0 != scene.revision() || known.1 != *folder) {
            self.known = Some((scene.revision(), folder.clone()));
            let files: BTreeSet<PathBuf> = names().iter().filter_map(|name| path_of(folder, name)).collect();
            if files != self.files {
                let watch = (!files.is_empty()).then(|| Watch::new(ctx, files.iter().cloned()));
                let warn = |error: &_| console.warn(format_args!("files will not reload when saved: {error}"));
                (self.watch, self.files) = (watch.and_then(|watch| watch.inspect_err(warn).ok()), files);
            }
        }
        self.watch.as_mut().map(Watch::take_changed).unwrap_or_default()
    }
}

/// Where a file that a scene names is, or would be.
pub fn path_of(folder: &Folder, name: &str) -> Option<PathBuf> {
    Some(folder.path()?.join(folder.find(name).as_deref().unwrap_or(name)))
}

/// The path without links, of a file that need not exist yet.
pub fn real(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    file.canonicalize().ok().or_else(|| Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?)))
}
