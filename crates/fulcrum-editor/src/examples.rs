//! The built-in examples.

use fulcrum_scene::{Folder, SceneFile, Source};

#[derive(Clone, Copy)]
pub struct Example(&'static str, &'static str, &'static str);

impl Example {
    pub fn all() -> impl Iterator<Item = Self> {
        [
            Self("seesaw", "A weight drops on a hinged plank.", include_str!("../../../examples/seesaw.scene.yaml")),
            Self("hokkaido", "A coastline as one solid body.", include_str!("../../../examples/hokkaido.scene.yaml")),
        ]
        .into_iter()
    }

    pub fn find(name: &str) -> Option<Self> {
        Self::all().find(|example| example.name() == name)
    }

    pub fn name(&self) -> &'static str {
        self.0
    }

    pub fn summary(&self) -> &'static str {
        self.1
    }

    pub fn file(&self) -> SceneFile {
        let source = Source::from_bytes(self.0, self.2.as_bytes());
        source.and_then(|source| SceneFile::parse(&source)).expect("the examples are valid")
    }

    pub fn folder(&self) -> Folder {
        Folder::default()
    }
}
