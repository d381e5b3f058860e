//! Transforms, split into what a rigid body can do and what must be baked into its shapes.

use glam::{Affine2, DAffine2, DVec2, Mat2, Vec2};

use crate::Transform;

/// Frames that differ by less than this share are the same but for the rounding of `f64`.
const ROUNDING: f64 = 1e-10;

/// Scale and shear: the matrix with the columns `(x, 0)` and `(shear, y)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stretch {
    pub x: f64,
    pub y: f64,
    pub shear: f64,
}

impl Stretch {
    pub const NONE: Self = Self { x: 1.0, y: 1.0, shear: 0.0 };

    pub fn matrix(self) -> Mat2 {
        Mat2::from_cols_array(&[self.x as f32, 0.0, self.shear as f32, self.y as f32])
    }

    pub fn is_near(self, other: Self) -> bool {
        let size = self.x.abs().max(self.y.abs());
        let apart = (self.x - other.x).abs() + (self.y - other.y).abs() + (self.shear - other.shear).abs();
        self == other || apart <= ROUNDING * size
    }

    fn apply(self, v: DVec2) -> DVec2 {
        DVec2::new(self.x * v.x + self.shear * v.y, self.y * v.y)
    }

    fn times(self, inner: Self) -> Self {
        Self { x: self.x * inner.x, y: self.y * inner.y, shear: self.x * inner.shear + self.shear * inner.y }
    }

    fn inverse(self) -> Self {
        Self { x: 1.0 / self.x, y: 1.0 / self.y, shear: -self.shear / (self.x * self.y) }
    }

    /// Swaps the order of a turn and a stretch: turning by `degrees` and then stretching by `self`
    /// is the same as stretching and then turning by what this returns.
    fn behind_turn(self, degrees: f64) -> (Self, f64) {
        let plain = if (self.x < 0.0) == (self.y < 0.0) { degrees } else { -degrees };
        if degrees == 0.0 || (self.shear == 0.0 && self.x.abs() == self.y.abs()) {
            return (self, plain);
        }
        let turn = direction(degrees);
        let (x_axis, y_axis) = (self.apply(turn), self.apply(turn.perp()));
        let x = x_axis.length().copysign(self.x);
        let along = x_axis / x;
        let stretch = Self { x, y: along.perp_dot(y_axis), shear: along.dot(y_axis) };
        (stretch, plain + half_turn(degrees_of(along) - plain))
    }
}

/// `(cos, sin)`, exact at right angles.
fn direction(degrees: f64) -> DVec2 {
    match degrees.rem_euclid(360.0) {
        0.0 => DVec2::X,
        90.0 => DVec2::Y,
        180.0 => DVec2::NEG_X,
        270.0 => DVec2::NEG_Y,
        _ => {
            let (sin, cos) = libm::sincos(degrees.to_radians());
            DVec2::new(cos, sin)
        }
    }
}

fn degrees_of(direction: DVec2) -> f64 {
    libm::atan2(direction.y, direction.x).to_degrees()
}

/// The same angle, in (-180, 180].
pub(crate) fn half_turn(degrees: f64) -> f64 {
    degrees - 360.0 * libm::ceil(degrees / 360.0 - 0.5)
}

/// A stretch, then a turn, then a move. Any affine map has this form. Unlike a matrix, it keeps
/// the sign and the whole turns of its angle, and which axis was mirrored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub position: DVec2,
    pub degrees: f64,
    /// `degrees` as `(cos, sin)`.
    turn: DVec2,
    pub stretch: Stretch,
}

impl Frame {
    pub const IDENTITY: Self = Self { position: DVec2::ZERO, degrees: 0.0, turn: DVec2::X, stretch: Stretch::NONE };

    pub fn new(position: DVec2, degrees: f64, stretch: Stretch) -> Self {
        Self { position, degrees, turn: direction(degrees), stretch }
    }

    /// A value that is not valid counts as its default, so that an edited scene can still be drawn.
    pub fn of_transform(transform: &Transform) -> Self {
        let finite = |value: f32| if value.is_finite() { f64::from(value) } else { 0.0 };
        let [x, y] = transform.scale.map(finite).map(|scale| if scale == 0.0 { 1.0 } else { scale });
        Self::new(transform.position.map(finite).into(), finite(transform.angle), Stretch { x, y, shear: 0.0 })
    }

    pub fn of_pose(pose: Pose) -> Self {
        Self::new(pose.position.as_dvec2(), degrees_of(pose.rotation.as_dvec2()), Stretch::NONE)
    }

    pub fn to_array(self) -> [f64; 6] {
        [self.position.x, self.position.y, self.degrees, self.stretch.x, self.stretch.y, self.stretch.shear]
    }

    pub fn from_array([at_x, at_y, degrees, x, y, shear]: [f64; 6]) -> Self {
        Self::new(DVec2::new(at_x, at_y), degrees, Stretch { x, y, shear })
    }

    /// Any shear is lost.
    pub fn to_transform(self) -> Transform {
        // Adding zero turns a negative zero, which reads badly in a file, into zero.
        Transform {
            position: self.position.to_array().map(|value| value as f32 + 0.0),
            angle: self.degrees as f32 + 0.0,
            scale: [self.stretch.x as f32, self.stretch.y as f32],
        }
    }

    /// A matrix as a transform, without its shear. Of the ways to write it, this is the nearest to
    /// `like`, and it keeps those of its numbers that differ only by the rounding of `f32`.
    pub fn nearest_transform(matrix: DAffine2, like: &Transform) -> Transform {
        let x = matrix.x_axis.length().copysign(like.scale[0].into());
        let along = matrix.x_axis / x;
        let angle = f64::from(like.angle) + half_turn(degrees_of(along) - f64::from(like.angle));
        let keep =
            |new: f64, old: f32, size: f32| if (new as f32 - old).abs() <= 1e-6 * size { old } else { new as f32 };
        let [old_x, old_y] = like.scale;
        Transform {
            position: matrix.translation.as_vec2().into(),
            angle: keep(angle, like.angle, 60.0),
            scale: [keep(x, old_x, old_x.abs()), keep(along.perp_dot(matrix.y_axis), old_y, old_y.abs())],
        }
    }

    pub fn pose(self) -> Pose {
        Pose { position: self.position.as_vec2(), rotation: self.turn.as_vec2() }
    }

    pub fn affine(self) -> Affine2 {
        self.pose().affine() * Affine2::from_mat2(self.stretch.matrix())
    }

    pub fn radians(self) -> f32 {
        self.degrees.to_radians() as f32
    }

    pub fn stretched(self, stretch: Stretch) -> Self {
        Self { stretch, ..self }
    }

    pub fn rigid(self) -> Self {
        self.stretched(Stretch::NONE)
    }

    /// `inner`, which is given in this frame, as seen from outside.
    pub fn join(self, inner: Self) -> Self {
        let (stretch, degrees) = self.stretch.behind_turn(inner.degrees);
        let position = self.position + self.turn.rotate(self.stretch.apply(inner.position));
        Self::new(position, self.degrees + degrees, stretch.times(inner.stretch))
    }

    /// The frame that this one must be joined with to give `outer`.
    pub fn relative(self, outer: Self) -> Self {
        let inverse = self.stretch.inverse();
        let (stretch, degrees) = inverse.behind_turn(outer.degrees - self.degrees);
        let unturned = DVec2::new(self.turn.x, -self.turn.y).rotate(outer.position - self.position);
        Self::new(inverse.apply(unturned), degrees, stretch.times(outer.stretch))
    }

    /// Whether the two have the same position and direction.
    pub fn is_at(self, other: Self) -> bool {
        self.position.abs_diff_eq(other.position, ROUNDING * (1.0 + self.position.abs().max_element()))
            && self.turn.abs_diff_eq(other.turn, ROUNDING)
    }

    pub fn is_near(self, other: Self) -> bool {
        self.is_at(other) && self.stretch.is_near(other.stretch)
    }
}

/// A position and a rotation, as the engine has them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    pub position: Vec2,
    /// `(cos, sin)`.
    pub rotation: Vec2,
}

impl Pose {
    pub fn of_body(body: fulcrum2d::Body) -> Self {
        Self { position: body.position(), rotation: body.rotation() }
    }

    pub fn to_array(self) -> [f32; 4] {
        [self.position.x, self.position.y, self.rotation.x, self.rotation.y]
    }

    pub fn from_array([x, y, cos, sin]: [f32; 4]) -> Self {
        Self { position: Vec2::new(x, y), rotation: Vec2::new(cos, sin) }
    }

    pub fn affine(self) -> Affine2 {
        Affine2::from_cols(self.rotation, self.rotation.perp(), self.position)
    }

    /// The pose that lies `share` of the way to `end`, turning the shorter way round.
    pub fn toward(self, end: Self, share: f32) -> Self {
        let rotation = self.rotation.lerp(end.rotation, share).try_normalize().unwrap_or(end.rotation);
        Self { position: self.position.lerp(end.position, share), rotation }
    }
}
