//! Which part of the world a picture shows.

use fulcrum_scene::Scene;
use glam::{Affine2, Vec2};

use crate::bounds::Bounds;
use crate::{DrawList, Item};

/// A camera's height when it gives none, and an empty scene's, in meters.
const DEFAULT_HEIGHT: f32 = 10.0;
/// How much larger than its subject a fitted view is.
const MARGIN: f32 = 1.14;

/// A window on the world. Its width follows from the picture's proportions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The position of its center, and its rotation.
    pub pose: Affine2,
    /// Its full height, in the world's units.
    pub height: f32,
}

impl View {
    /// A view whose center and rotation are those of `pose`, which must not scale.
    pub fn new(pose: Affine2, height: f32) -> Self {
        Self { pose, height }
    }

    /// The view of the scene's first enabled camera, if it has one. It moves, turns and grows with the
    /// camera's entity, so whatever is below that entity keeps its place in the picture.
    pub fn of_camera(scene: &Scene) -> Option<Self> {
        scene.entities().find_map(|entity| {
            let camera = entity.def().camera.as_ref().filter(|_| entity.is_active())?;
            let frame = entity.drawn_transform();
            let up = frame.y_axis.try_normalize()?;
            let height = camera.height.unwrap_or(DEFAULT_HEIGHT * entity.units_per_meter()) * frame.y_axis.length();
            let pose = Affine2::from_cols(-up.perp(), up, frame.translation);
            (height > 0.0 && height.is_finite() && pose.is_finite()).then_some(Self { pose, height })
        })
    }

    /// The view that shows all of `list` in a picture whose width over height is `aspect`.
    pub fn of_all(list: &DrawList, aspect: f32) -> Self {
        Self::around(list.items.iter().map(Item::bounds).collect(), aspect)
    }

    pub(crate) fn around(bounds: Bounds, aspect: f32) -> Self {
        let height = MARGIN * bounds.size().y.max(bounds.size().x / aspect);
        if height > 0.0 && height.is_finite() {
            Self { pose: Affine2::from_translation(bounds.center()), height }
        } else {
            Self { pose: Affine2::IDENTITY, height: DEFAULT_HEIGHT }
        }
    }

    /// [`View::bounds`], with room for the strokes of what lies just outside.
    pub(crate) fn reach(&self, aspect: f32) -> Bounds {
        self.bounds(aspect).grown(0.02 * self.height)
    }

    /// The box in the world around all that the view shows.
    pub(crate) fn bounds(&self, aspect: f32) -> Bounds {
        let half = Vec2::new(aspect, 1.0) * self.height / 2.0;
        Bounds { min: -half, max: half }.placed(self.pose)
    }
}
