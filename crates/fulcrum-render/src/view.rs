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

    /// [`View::of_camera`] for a picture whose width over height is `aspect`. Where that is narrower than the scene's
    /// `window`, it shows more above and below, so that nothing of the camera's frame is cut off.
    pub fn through_camera(scene: &Scene, aspect: f32) -> Option<Self> {
        Self::of_camera(scene)
            .map(|view| Self { height: view.height * (window_aspect(scene) / aspect).max(1.0), ..view })
    }

    /// How far the top right corner of this view lies from that of the camera's frame. It is zero for any other view.
    pub(crate) fn overhang(&self, scene: &Scene, aspect: f32) -> Vec2 {
        let camera = Self::of_camera(scene).filter(|camera| camera.pose == self.pose);
        camera.map_or(Vec2::ZERO, |camera| {
            (Vec2::new(aspect, 1.0) * self.height - Vec2::new(window_aspect(scene), 1.0) * camera.height) / 2.0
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

fn window_aspect(scene: &Scene) -> f32 {
    let [width, height] = scene.world_settings().window.size.map(|side| side.max(1) as f32);
    width / height
}
