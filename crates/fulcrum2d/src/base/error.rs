//! The error type, and the checks that input passes on its way in.

use glam::Vec2;

use crate::base::wide::SimdLevel;

/// The result of a call that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, infinite or outside its range.
    #[error("{what} must be {expected}, but is {value}")]
    #[non_exhaustive]
    InvalidValue {
        /// The quantity, such as `"friction"`.
        what: &'static str,
        /// The range that it must lie in.
        expected: &'static str,
        /// What was passed.
        value: f32,
        /// Which setting it is, if it is one.
        #[doc(hidden)]
        quantity: Option<Quantity>,
    },
    /// The handle is of a body that was removed.
    #[error("the body handle is stale: its body was removed")]
    StaleBody,
    /// The handle is of a collider that was removed.
    #[error("the collider handle is stale: its collider was removed")]
    StaleCollider,
    /// The handle is of a joint that was removed or has broken.
    #[error("the joint handle is stale: its joint was removed")]
    StaleJoint,
    /// The body has not been made a character.
    #[error("the body is not a character")]
    NotACharacter,
    /// The points of a polygon enclose nothing.
    #[error("the shape has no area")]
    NoArea,
    /// The points of a segment or polyline all coincide.
    #[error("the shape has no length")]
    NoLength,
    /// The points given to [`Shape::convex`](crate::Shape::convex) turn inward or cross.
    #[error("the polygon is not convex; use an outline for concave shapes")]
    NotConvex,
    /// The shape is smaller than the world can resolve.
    #[error("the shape is {size} across, below the least size of {least}")]
    #[non_exhaustive]
    TooSmall {
        /// The diagonal of the shape's bounds.
        size: f32,
        /// One millimeter, in the world's units.
        least: f32,
    },
    /// The rings do not make an outline.
    #[error(transparent)]
    Outline(#[from] OutlineError),
    /// The call does not apply to this kind of body, shape or joint.
    #[error("{0}")]
    Unsupported(&'static str),
    /// A hook panicked in an earlier step. See [`World::is_poisoned`](crate::World::is_poisoned).
    #[error("a contact hook panicked in the last step; restore a snapshot, or call `clear_poison` to go on")]
    Poisoned,
    /// So many colliders are in one place that their contacts might not fit in memory. Remove some, or move them apart.
    #[error("too many colliders are in one place: a step may bring at most {most} new pairs of them together")]
    #[non_exhaustive]
    Crowded {
        /// The limit: a million, and 32 for each collider.
        most: usize,
    },
    /// Two lists that go together, item by item, differ in length.
    #[error("there must be {expected} {what}, but there are {found}")]
    #[non_exhaustive]
    WrongCount {
        /// What is counted.
        what: &'static str,
        /// How many are needed.
        expected: usize,
        /// How many were passed.
        found: usize,
    },
    /// No SIMD level has this name.
    #[error("`{0}` is not a SIMD level; try `auto` or `scalar`")]
    UnknownSimdLevel(String),
    /// This processor lacks the instructions.
    #[error("this machine cannot run the SIMD level `{0}`")]
    UnavailableSimdLevel(SimdLevel),
}

/// Why an [`Outline`](crate::Outline) could not be made or divided.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OutlineError {
    /// A coordinate is NaN or infinite.
    #[error("point {index} of ring {ring} is not finite (counting from 0)")]
    NonFinitePoint {
        /// The ring's place in the input, from 0.
        ring: usize,
        /// The point's place in its ring, from 0.
        index: usize,
    },
    /// The rings are empty, lie on a line, or cancel each other.
    #[error("the outline encloses no area")]
    NoArea,
    /// The tolerance of a simplification or an offset is negative or not finite.
    #[error("the tolerance must be finite and at least 0, but is {0}")]
    InvalidTolerance(f32),
    /// The whole outline is thinner than the simplification tolerance.
    #[error("a simplification tolerance of {0} leaves nothing of the outline")]
    ToleranceTooLarge(f32),
    /// The distance of an offset is not finite, or is past ±1e9.
    #[error("the distance of an offset must be finite and within ±1e9, but is {0}")]
    InvalidDistance(f32),
    /// Pieces were limited to fewer than three vertices.
    #[error("a convex piece needs at least 3 vertices, but the limit is {0}")]
    InvalidMaxVertices(usize),
    /// The rings have more than 4 million points, cross more than 100,000 times, or have more than 50
    /// million pairs of edges whose bounds overlap.
    #[error("an outline may have at most {most} {what}")]
    TooIntricate {
        /// What there is too much of.
        what: &'static str,
        /// The limit.
        most: usize,
    },
}

/// What a check calls a value: a [`Quantity`], or plain words.
pub(crate) trait Named: Copy {
    fn words(self) -> &'static str;
    fn quantity(self) -> Option<Quantity>;
}

impl Named for &'static str {
    fn words(self) -> &'static str {
        self
    }

    fn quantity(self) -> Option<Quantity> {
        None
    }
}

macro_rules! quantities {
    ($($name:ident $words:literal,)*) => {
        /// A setting that can be refused. It lets a layer above point at its own name for that, whatever a message says.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Quantity {
            $(#[doc = $words] $name,)*
        }

        impl Named for Quantity {
            fn words(self) -> &'static str {
                match self { $(Self::$name => $words,)* }
            }

            fn quantity(self) -> Option<Quantity> {
                Some(self)
            }
        }
    };
}

quantities! {
    Anchor "anchor",
    Angle "angle",
    AngularDamping "angular damping",
    Axis "axis",
    BreakForce "break force",
    BreakTorque "break torque",
    CenterOfMass "center of mass",
    ConveyorSpeed "conveyor speed",
    Density "density",
    Friction "friction",
    Gravity "gravity",
    GravityScale "gravity scale",
    HitSpeed "hit speed",
    Impulse "impulse",
    Inertia "inertia",
    Length "length",
    LinearDamping "linear damping",
    Mass "mass",
    MaxSpeed "top speed",
    Offset "offset",
    Pivot "pivot",
    Point "point",
    Position "position",
    PushForce "push force",
    Radius "radius",
    Rate "rate",
    Ratio "ratio",
    Recovery "recovery",
    ReferenceAngle "reference angle",
    ReleaseImpulse "release impulse",
    Response "response",
    Restitution "restitution",
    RestitutionThreshold "restitution threshold",
    RollingResistance "rolling resistance",
    SnapDistance "snap distance",
    Speed "speed",
    Spin "spin",
    StepHeight "step height",
    Substeps "substeps",
    Tail "tail",
    Target "target",
    UnitsPerMeter "units per meter",
    Velocity "velocity",
}

/// The largest position, length or speed. Products of a few of these still fit an `f32`.
pub(crate) const LARGEST: f32 = 1e9;

pub(crate) fn require(holds: bool, what: impl Named, expected: &'static str, value: f32) -> Result<f32> {
    if holds {
        Ok(value)
    } else {
        Err(Error::InvalidValue { what: what.words(), expected, value, quantity: what.quantity() })
    }
}

pub(crate) fn finite(what: impl Named, value: f32) -> Result<f32> {
    require(value.is_finite(), what, "finite", value)
}

pub(crate) fn finite_vector(what: impl Named, value: Vec2) -> Result<Vec2> {
    Ok(Vec2::new(finite(what, value.x)?, finite(what, value.y)?))
}

pub(crate) fn bounded(what: impl Named, value: f32) -> Result<f32> {
    require(value.abs() <= LARGEST, what, "finite and within ±1e9", value)
}

pub(crate) fn bounded_vector(what: impl Named, value: Vec2) -> Result<Vec2> {
    Ok(Vec2::new(bounded(what, value.x)?, bounded(what, value.y)?))
}

pub(crate) fn non_negative(what: impl Named, value: f32) -> Result<f32> {
    require(finite(what, value)? >= 0.0, what, "zero or more", value)
}

pub(crate) fn positive(what: impl Named, value: f32) -> Result<f32> {
    require(bounded(what, value)? > 0.0, what, "more than zero", value)
}

/// Checks a direction and returns it with unit length.
pub(crate) fn direction(what: impl Named, value: Vec2) -> Result<Vec2> {
    let length = bounded_vector(what, value)?.length();
    Ok(value / require(length > 1e-12, what, "of nonzero length", length)?)
}

pub(crate) fn counted(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if found == expected { Ok(()) } else { Err(Error::WrongCount { what, expected, found }) }
}
