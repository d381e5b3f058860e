//! The few kinds of geometry that a back end must be able to paint.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use fulcrum_scene::{Form, Sprite, SpriteShape};
use fulcrum2d::Outline;
use glam::{Affine2, Vec2};

use crate::Quad;
use crate::bounds::Bounds;

/// Lines in a full turn: smooth at any size that fits in a picture.
const SEGMENTS: usize = 128;

/// Flat geometry, in the frame of its [`Item`](crate::Item).
///
/// A back end that paints these will paint the scenes of every later release.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// A disc.
    Circle {
        /// Its center.
        center: Vec2,
        /// Its radius.
        radius: f32,
    },
    /// Closed rings, filled by the even-odd rule.
    Area(Vec<Vec<Vec2>>),
    /// A chain of lines, which is stroked and never filled.
    Line {
        /// Its vertices.
        points: Vec<Vec2>,
        /// Whether the last joins the first.
        closed: bool,
    },
    /// A disc that has the same size at any zoom.
    Dot {
        /// Its center.
        center: Vec2,
        /// Its radius, in the unit of [`Stroke::width`](crate::Stroke::width).
        radius: f32,
    },
    /// An image on the square from -0.5 to 0.5. The item's fill tints it.
    Quad(Quad),
}

/// The corners of the square that a [`Quad`] covers.
const SQUARE: [Vec2; 4] = [Vec2::new(-0.5, -0.5), Vec2::new(0.5, -0.5), Vec2::new(0.5, 0.5), Vec2::new(-0.5, 0.5)];

pub(crate) static BOX: LazyLock<Arc<Figure>> = LazyLock::new(|| Arc::new(Figure::Area(vec![SQUARE.into()])));

/// Points around a circle about the origin.
fn rim(radius: f32) -> impl Iterator<Item = Vec2> {
    (0..SEGMENTS).map(move |i| radius * Vec2::from_angle(TAU * i as f32 / SEGMENTS as f32))
}

impl Figure {
    pub(crate) fn segment(a: Vec2, b: Vec2) -> Self {
        Self::Line { points: vec![a, b], closed: false }
    }

    pub(crate) fn of_outline(outline: &Outline) -> Self {
        Self::Area(outline.rings().map(<[Vec2]>::to_vec).collect())
    }

    pub(crate) fn of_form(form: &Form) -> Self {
        match form {
            Form::Convex { points, radius } => Self::rounded(points, *radius),
            Form::Outline(outline) => Self::of_outline(outline),
            Form::Polyline { points, closed, .. } => Self::Line { points: points.clone(), closed: *closed },
        }
    }

    /// The shape of a sprite that has no image, in the square from -0.5 to 0.5.
    pub(crate) fn of_sprite(sprite: &Sprite) -> Arc<Self> {
        static DISC: LazyLock<Arc<Figure>> = LazyLock::new(|| Arc::new(Figure::rounded(&[Vec2::ZERO], 0.5)));

        let rim: Vec<Vec2> = match (sprite.shape, sprite.thickness < 1.0) {
            (SpriteShape::Circle, false) => return DISC.clone(),
            (_, false) => return BOX.clone(),
            (SpriteShape::Circle, true) => rim(0.5).collect(),
            (_, true) => SQUARE.into(),
        };
        let hole = rim.iter().map(|point| (1.0 - sprite.thickness.max(0.0)) * point).collect();
        Arc::new(Self::Area(vec![rim, hole]))
    }

    /// Everything within `radius` of a point, a segment or a ring with the solid on its left.
    pub(crate) fn rounded(points: &[Vec2], radius: f32) -> Self {
        match *points {
            [center] => return Self::Circle { center, radius },
            [a, b] if radius == 0.0 => return Self::segment(a, b),
            _ if radius == 0.0 => return Self::Area(vec![points.to_vec()]),
            _ => {}
        }
        let at = |i: usize| points[i % points.len()];
        let normal = |i: usize| -(at(i + 1) - at(i)).normalize_or_zero().perp();
        let mut ring = Vec::new();
        for i in 0..points.len() {
            let (from, to) = (normal(i), normal(i + 1));
            let turn = if points.len() == 2 { TAU / 2.0 } else { from.angle_to(to) };
            let steps = (turn.abs() / TAU * SEGMENTS as f32).ceil().max(1.0);
            let arc = (0..=steps as usize).map(|step| Vec2::from_angle(turn * step as f32 / steps));
            ring.extend(arc.map(|rotation| at(i + 1) + radius * rotation.rotate(from)));
        }
        Self::Area(vec![ring])
    }

    /// The rings of what it fills.
    pub(crate) fn rings(&self) -> Vec<Vec<Vec2>> {
        match self {
            Self::Circle { center, radius } => vec![rim(*radius).map(|point| center + point).collect()],
            Self::Area(rings) => rings.clone(),
            Self::Line { .. } | Self::Dot { .. } => Vec::new(),
            Self::Quad(quad) => quad.shape().rings(),
        }
    }

    /// Whether it fills all of the square from -0.5 to 0.5.
    pub(crate) fn is_square(&self) -> bool {
        std::ptr::eq(if let Self::Quad(quad) = self { quad.shape() } else { self }, &**BOX)
    }

    /// Its point that lies farthest along a unit `direction`.
    pub(crate) fn support(&self, direction: Vec2) -> Option<Vec2> {
        match self {
            Self::Circle { center, radius } => Some(center + radius * direction),
            Self::Area(rings) => farthest(rings.iter().flatten().copied(), direction),
            Self::Line { points, .. } => farthest(points.iter().copied(), direction),
            Self::Dot { center, .. } => Some(*center),
            Self::Quad(quad) => quad.shape().support(direction),
        }
    }

    pub(crate) fn bounds(&self, pose: Affine2) -> Bounds {
        let place = |point: &Vec2| Bounds::point(pose.transform_point2(*point));
        match self {
            Self::Circle { center, radius } => {
                let (center, rows) = (pose.transform_point2(*center), pose.matrix2.transpose());
                let half = radius * Vec2::new(rows.x_axis.length(), rows.y_axis.length());
                Bounds { min: center - half, max: center + half }
            }
            Self::Area(rings) => rings.iter().flatten().map(place).collect(),
            Self::Line { points, .. } => points.iter().map(place).collect(),
            Self::Dot { center, .. } => place(center),
            Self::Quad(quad) => quad.shape().bounds(pose),
        }
    }
}

pub(crate) fn farthest(points: impl Iterator<Item = Vec2>, direction: Vec2) -> Option<Vec2> {
    points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
}
