//! A whole game as one value: its first scene, and every file that it can come to need.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::file::Prefabs;
use crate::{Diagnostic, Folder, Image, Scene, SceneFile, Script, Settings, Source};

/// What an export carries. Its bytes are read only by the player that they are written into.
#[doc(hidden)]
#[derive(Debug, Deserialize, Serialize)]
pub struct Package {
    pub title: String,
    /// The first scene, as YAML.
    scene: String,
    files: BTreeMap<String, Vec<u8>>,
}

impl SceneFile {
    /// The scenes that scripts can come to from this one, by their paths. Each is checked.
    #[doc(hidden)]
    pub fn later_scenes(&self, folder: &Folder) -> Result<BTreeMap<String, Self>, Diagnostic> {
        let (mut all, mut seen, mut open) = (BTreeMap::new(), BTreeSet::new(), self.world.scenes.clone());
        while let Some(path) = open.pop() {
            if seen.insert(folder.identity(&path)) {
                let level = Self::read_level(folder, &path)?;
                open.extend_from_slice(&level.world.scenes);
                all.insert(path, level);
            }
        }
        Ok(all)
    }

    /// Reads a scene of a folder that is sure to start.
    pub(crate) fn read_level(folder: &Folder, path: &str) -> Result<Self, Diagnostic> {
        let (mut file, source) = Self::read_within(folder, path)?;
        let checked = Prefabs::new(folder.clone()).expand(&mut file).and_then(|_| Scene::from_file(&file)?.check());
        checked.map(|()| file).map_err(|error| error.locate(&source))
    }
}

impl Package {
    /// The most bytes in all of a game's files.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Gathers the game that starts with `first`, whose file is called `name`. It fails if any part is missing or faulty.
    /// `each_text` is shown all that the game may write on the screen.
    pub fn new(
        name: &str,
        first: &SceneFile,
        folder: &Folder,
        mut each_text: impl FnMut(&str),
    ) -> Result<Self, Diagnostic> {
        let mut first = first.clone();
        first.entities.iter_mut().for_each(|top| top.visit(&mut |entity| entity.instance_of = None));
        let (mut files, mut size) = (BTreeMap::new(), 0);
        for path in first.files_in(folder) {
            let bytes = folder.read(&path)?;
            size += bytes.len();
            if size > Self::MAX_BYTES {
                return Err(Diagnostic::new(name, format!("a game's files may take {} MiB", Self::MAX_BYTES >> 20)));
            }
            files.insert(path, bytes);
        }
        let (later, mut images) = (first.later_scenes(folder)?, BTreeSet::new());
        for level in later.values().chain([&first]) {
            let started = Scene::from_file(level).and_then(|scene| scene.check().map(|()| scene));
            let mut scene = started.map_err(|error| Diagnostic::new(name, error.to_string()))?;
            scene.set_folder(folder.clone());
            if let Some(fault) = scene.check_scripts().into_iter().next() {
                return Err(fault.diagnostic);
            }
            for entity in level.all_entities() {
                images.extend(entity.sprite.iter().filter_map(|sprite| sprite.image.as_ref()));
                entity.text.iter().for_each(|text| each_text(&text.string));
                match &entity.script {
                    Some(Script::Source(text)) => each_text(text),
                    Some(Script::File(path)) => folder.source(path).iter().for_each(|source| each_text(source.text())),
                    None => {}
                }
            }
        }
        images.into_iter().try_for_each(|path| Image::decode(&folder.label(path), &folder.read(path)?).map(drop))?;
        let title = first.world.window.title.clone().unwrap_or_else(|| crate::file::stem(name).into());
        Ok(Self { title, scene: first.to_yaml()?, files })
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("plain data can be written to memory")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Diagnostic> {
        postcard::from_bytes(bytes).map_err(|_| Diagnostic::new("the game", "its data is damaged"))
    }

    /// The first scene, playing, with the other files as its folder.
    pub fn start(self, settings: &Settings) -> Result<Scene, Diagnostic> {
        let source = Source::from_bytes(self.title, self.scene.as_bytes())?;
        let mut scene = Scene::start(&SceneFile::parse(&source)?, settings).map_err(|error| error.locate(&source))?;
        scene.set_folder(Folder::in_memory(self.files));
        Ok(scene)
    }
}
