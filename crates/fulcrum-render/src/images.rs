//! The images that a scene names, each decoded once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use fulcrum_scene::{Color, Diagnostic, Folder, Image, Sprite};

/// The most pixels in all of a store's images, which take four bytes each.
const MAX_PIXELS: usize = 1 << 29;

/// Loads the images of a [`Folder`] when they are first asked for.
#[derive(Clone, Debug, Default)]
pub struct ImageStore {
    folder: Folder,
    /// By the name that was asked for and by its true spelling. `None` could not be loaded.
    images: BTreeMap<String, Option<Arc<Image>>>,
    /// Copies without a color, by the address of the original.
    keyed: BTreeMap<(usize, [u8; 3]), Arc<Image>>,
    pixels: usize,
    warnings: Vec<Diagnostic>,
    /// The file and the cause of each warning so far.
    warned: BTreeSet<(String, String)>,
}

impl ImageStore {
    /// A store of the image files in `folder`.
    pub fn new(folder: Folder) -> Self {
        Self { folder, ..Self::default() }
    }

    /// The image of this name. If it cannot be loaded, the first call leaves a warning.
    pub fn get(&mut self, name: &str) -> Option<Arc<Image>> {
        if let Some(image) = self.images.get(name) {
            return image.clone();
        }
        let spelling = self.folder.find(name).unwrap_or_else(|| name.into());
        let known = self.images.get(&spelling).cloned();
        let image = known.unwrap_or_else(|| self.load(&spelling).map_err(|error| self.warn(name, &error.message)).ok());
        self.images.extend([(spelling, image.clone()), (name.into(), image.clone())]);
        image
    }

    /// A sprite's image, without the color of its key.
    pub(crate) fn of_sprite(&mut self, sprite: &Sprite) -> Option<Arc<Image>> {
        let name = sprite.image.as_ref()?;
        let image = self.get(name)?;
        let Some(key @ Color { r, g, b, .. }) = sprite.color_key else { return Some(image) };
        let id = (Arc::as_ptr(&image).addr(), [r, g, b]);
        if !self.keyed.contains_key(&id) {
            // Dragging through colors in the editor would otherwise fill memory.
            self.keyed.retain(|_, copy| Arc::strong_count(copy) > 1);
            if self.pixels + self.keyed.values().map(|copy| copy.pixels().len()).sum::<usize>() >= MAX_PIXELS {
                self.warn(name, &too_many_pixels());
                return None;
            }
        }
        Some(self.keyed.entry(id).or_insert_with(|| image.keyed(key).into()).clone())
    }

    /// The checkered, translucent image that stands in for one that cannot be loaded.
    pub fn placeholder() -> Arc<Image> {
        static CHECKS: LazyLock<Arc<Image>> = LazyLock::new(|| {
            let check = |x, y| if (x + y) % 2 == 0 { [214, 92, 200, 110] } else { [70, 48, 82, 110] };
            Arc::new(Image::from_fn(4, 4, check).expect("it is within the limits"))
        });
        CHECKS.clone()
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }

    /// Says, once, why a placeholder is drawn for the image `name`.
    pub(crate) fn warn(&mut self, name: &str, cause: &str) {
        if self.warned.insert((name.into(), cause.into())) {
            self.warnings.push(Diagnostic::new(self.folder.label(name), format!("{cause}; a placeholder is drawn")));
        }
    }

    fn load(&mut self, name: &str) -> Result<Arc<Image>, Diagnostic> {
        let label = self.folder.label(name);
        if self.pixels >= MAX_PIXELS {
            return Err(Diagnostic::new(label, too_many_pixels()));
        }
        let image = Image::decode(&label, &self.folder.read(name)?)?;
        self.pixels += image.pixels().len();
        Ok(Arc::new(image))
    }
}

fn too_many_pixels() -> String {
    format!("the scene's images have over {MAX_PIXELS} pixels in all")
}
