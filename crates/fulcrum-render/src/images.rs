//! The images that a scene names, each decoded once.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use fulcrum_scene::{Diagnostic, Folder, Image};

/// The most pixels in all of a store's images, which take four bytes each.
const MAX_PIXELS: usize = 1 << 29;

/// Loads the images of a [`Folder`] when they are first asked for.
#[derive(Clone, Debug, Default)]
pub struct ImageStore {
    folder: Folder,
    /// By the name that was asked for and by its true spelling. `None` could not be loaded.
    images: BTreeMap<String, Option<Arc<Image>>>,
    pixels: usize,
    warnings: Vec<Diagnostic>,
}

impl ImageStore {
    /// A store of the PNG and JPEG files in `folder`.
    pub fn new(folder: Folder) -> Self {
        Self { folder, ..Self::default() }
    }

    /// The image of this name. If it cannot be loaded, the first call leaves a warning.
    pub fn get(&mut self, name: &str) -> Option<Arc<Image>> {
        if let Some(image) = self.images.get(name) {
            return image.clone();
        }
        let spelling = self.folder.find(name).unwrap_or_else(|| name.into());
        let image = self.images.get(&spelling).cloned().unwrap_or_else(|| {
            let warn = |mut warning: Diagnostic| {
                warning.message += "; a placeholder is drawn";
                warning
            };
            self.load(&spelling).map_err(|error| self.warnings.push(warn(error))).ok()
        });
        self.images.extend([(spelling, image.clone()), (name.into(), image.clone())]);
        image
    }

    /// The checkered image that stands in for one that cannot be loaded.
    pub fn placeholder() -> Arc<Image> {
        static CHECKS: LazyLock<Arc<Image>> = LazyLock::new(|| {
            let check = |x, y| if (x + y) % 2 == 0 { [214, 92, 200, 255] } else { [70, 48, 82, 255] };
            Arc::new(Image::from_fn(4, 4, check).expect("it is within the limits"))
        });
        CHECKS.clone()
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }

    fn load(&mut self, name: &str) -> Result<Arc<Image>, Diagnostic> {
        let label = self.folder.label(name);
        if self.pixels >= MAX_PIXELS {
            return Err(Diagnostic::new(label, format!("the scene's images have over {MAX_PIXELS} pixels in all")));
        }
        let image = Image::decode(&label, &self.folder.read(name)?)?;
        self.pixels += image.pixels().len();
        Ok(Arc::new(image))
    }
}
