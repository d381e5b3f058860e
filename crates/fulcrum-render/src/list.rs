//! What to paint, apart from how.

use std::sync::{Arc, LazyLock};

use fulcrum_scene::{Color, Entity};
use fulcrum2d::Outline;
use glam::{Affine2, Vec2};

use crate::bounds::Bounds;
use crate::{Figure, theme};

/// One frame, in world coordinates with y up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawList {
    /// The color behind everything.
    pub background: Color,
    /// From back to front.
    pub items: Vec<Item>,
}

/// One figure of a frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Item {
    /// Shared from frame to frame, so that a back end can cache its mesh by address.
    pub figure: Arc<Figure>,
    /// Takes the figure into the world. It may scale, mirror and shear it, but not its stroke.
    pub pose: Affine2,
    /// The color inside, or the tint of an image.
    pub fill: Option<Color>,
    /// The line along the edge, painted over the fill.
    pub stroke: Option<Stroke>,
    /// The entity that it shows. Joints and the debug overlay have none.
    pub entity: Option<Entity>,
}

/// A line along a figure's edge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// Its color.
    pub color: Color,
    /// Its width, in pixels of a picture 600 high, whatever the zoom.
    pub width: f32,
}

impl Item {
    /// A figure at the origin, with no fill and no stroke.
    pub fn new(figure: impl Into<Arc<Figure>>) -> Self {
        Self { figure: figure.into(), pose: Affine2::IDENTITY, fill: None, stroke: None, entity: None }
    }

    /// A line. All of them share one figure.
    pub(crate) fn segment(a: Vec2, b: Vec2) -> Self {
        static UNIT: LazyLock<Arc<Figure>> = LazyLock::new(|| Arc::new(Figure::segment(Vec2::ZERO, Vec2::X)));
        Self { pose: Affine2::from_cols(b - a, (b - a).perp(), a), ..Self::new(UNIT.clone()) }
    }

    /// A mark on a point. All of them share one figure.
    pub(crate) fn dot(at: Vec2) -> Self {
        static DOT: LazyLock<Arc<Figure>> = LazyLock::new(|| Arc::new(Figure::Dot { center: Vec2::ZERO, radius: 3.0 }));
        Self { pose: Affine2::from_translation(at), ..Self::new(DOT.clone()) }
    }

    /// Applies `pose` after the pose that it has.
    #[must_use]
    pub fn placed(self, pose: Affine2) -> Self {
        Self { pose: pose * self.pose, ..self }
    }

    /// Sets its fill.
    #[must_use]
    pub fn filled(self, color: Color) -> Self {
        Self { fill: Some(color), ..self }
    }

    /// Sets its [`Stroke`].
    #[must_use]
    pub fn stroked(self, color: Color, width: f32) -> Self {
        Self { stroke: Some(Stroke { color, width }), ..self }
    }

    /// The least and the greatest corner of the box around it, without its stroke. `None` if it has no points.
    pub fn corners(&self) -> Option<[Vec2; 2]> {
        Some(self.bounds()).filter(|bounds| !bounds.is_empty()).map(|bounds| [bounds.min, bounds.max])
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.figure.bounds(self.pose)
    }
}

impl DrawList {
    /// A frame of `items`, from back to front.
    pub fn new(background: Color, items: Vec<Item>) -> Self {
        Self { background, items }
    }

    /// Shows how an outline is divided into `pieces`, and its center of mass.
    pub fn of_pieces(outline: &Outline, pieces: &[Vec<Vec2>]) -> Self {
        let mut items = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            let color = theme::mix(theme::series(index), theme::BACKGROUND, 0.25);
            let item = Item::new(Figure::Area(vec![piece.clone()]));
            items.push(item.filled(color).stroked(theme::BACKGROUND, 0.6));
        }
        items.push(Item::new(Figure::of_outline(outline)).stroked(theme::JOINT, 0.8));
        for (radius, color) in
            [(9.0, theme::BACKGROUND), (7.5, theme::WHITE), (5.0, theme::BACKGROUND), (2.5, theme::WHITE)]
        {
            items.push(Item::new(Figure::Dot { center: outline.centroid(), radius }).filled(color));
        }
        Self { background: theme::BACKGROUND, items }
    }
}
