//! How a cut is described, and what it reports.

use glam::Vec2;

use crate::base::arena::{BodyId, ColliderId};
use crate::base::error::{Error, Quantity, Result, bounded, bounded_vector, non_negative, positive, require};
use crate::base::placement::Placement;
use crate::base::saved::stored;
use crate::base::setters::{setters, unsetters};
use crate::geometry::shape::{Shape, check_points};
use crate::model::events::Hit;

/// The most points in a stroke, and the most shards that one blow makes. The time of each grows faster than its count.
const MAX_STROKE: usize = 4096;
const MAX_SHARDS: u32 = 256;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Tool {
    Carve(Shape, Placement),
    Fill(Shape, Placement),
    Slice(Vec<Vec2>),
    Shatter(Vec2, Shatter),
}

/// A change to the solid of a body, for [`World::cut`](crate::World::cut). Its points are the world's.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Cut {
    pub(crate) tool: Tool,
    pub(crate) dust: Option<f32>,
    pub(crate) fall_below: f32,
    pub(crate) collider: Option<ColliderId>,
}

impl Cut {
    fn new(tool: Tool) -> Self {
        Self { tool, dust: None, fall_below: 0.0, collider: None }
    }

    /// Takes away what a shape covers.
    pub fn carve(shape: Shape, at: impl Into<Placement>) -> Self {
        Self::new(Tool::Carve(shape, at.into()))
    }

    /// Adds what a shape covers to the body's nearest solid collider. A dynamic body keeps its momentum.
    pub fn fill(shape: Shape, at: impl Into<Placement>) -> Self {
        Self::new(Tool::Fill(shape, at.into()))
    }

    /// Parts the body along a line through 2 to 4,096 points, and takes nothing away. A stretch of the line that parts
    /// nothing, such as one that ends inside, leaves no mark.
    pub fn slice(stroke: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(Tool::Slice(stroke.into_iter().map(Into::into).collect()))
    }

    /// Breaks the body into dynamic shards, which are smallest at a point. All that is cut loose falls.
    pub fn shatter(point: impl Into<Vec2>, shatter: Shatter) -> Self {
        Self::new(Tool::Shatter(point.into(), shatter)).fall_below(f32::INFINITY)
    }

    setters! {
        /// Pieces with less area than a square of this side are dropped, and so are splinters a twentieth as thin.
        /// Default: 2 cm.
        dust: f32,
        /// What comes loose of a static or kinematic body becomes dynamic if it has no more than this area, which may be
        /// infinite. What is larger stays part of the body, or after a slice is a body of the same type. Default: 0.
        fall_below: f32,
        /// Cuts only this one of the body's colliders, and lets no other fall. Default: all that are solid and switched on.
        collider: ColliderId,
    }

    unsetters! {
        without_dust: dust,
        without_collider: collider,
    }

    pub(crate) fn check(&self) -> Result<()> {
        non_negative("the size of dust", bounded("the size of dust", self.dust.unwrap_or(0.0))?)?;
        require(self.fall_below >= 0.0, "the area that falls", "zero or more", self.fall_below)?;
        match &self.tool {
            Tool::Carve(shape, _) | Tool::Fill(shape, _) if !shape.is_solid() => Err(Error::NoArea),
            Tool::Carve(_, at) | Tool::Fill(_, at) => at.check(),
            Tool::Slice(stroke) => {
                require(
                    stroke.len() <= MAX_STROKE,
                    "the number of a stroke's points",
                    "at most 4,096",
                    stroke.len() as f32,
                )?;
                check_points(stroke)?;
                if stroke.iter().any(|&point| point != stroke[0]) { Ok(()) } else { Err(Error::NoLength) }
            }
            Tool::Shatter(point, shatter) => bounded_vector(Quantity::Point, *point).and(shatter.check()),
        }
    }
}

/// The way that something breaks, for [`Cut::shatter`] and [`Breakable`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Shatter {
    /// How many cells it breaks into.
    pub shards: u32,
    /// What decides the pattern.
    pub seed: u64,
    /// How far from the blow it breaks, unless all of it does.
    pub radius: Option<f32>,
}

impl Default for Shatter {
    fn default() -> Self {
        Self { shards: 8, seed: 0, radius: None }
    }
}

impl Shatter {
    setters! {
        /// How many cells it breaks into, from 1 to 256. Something concave may leave more shards than that, and something
        /// hardly larger than dust fewer. Default: 8.
        shards: u32,
        /// The same seed gives the same pattern. Default: 0.
        seed: u64,
        /// Breaks only a ragged patch of about this radius. Default: all of it breaks.
        radius: f32,
    }

    unsetters! {
        without_radius: radius,
    }

    fn check(self) -> Result<()> {
        require((1..=MAX_SHARDS).contains(&self.shards), "the number of shards", "from 1 to 256", self.shards as f32)?;
        self.radius.map_or(Ok(()), |radius| positive(Quantity::Radius, radius).map(drop))
    }
}

/// Makes a collider shatter by itself when something hits it hard, or an [explosion](crate::Explosion) does.
///
/// It breaks in the step of the blow, and what hit it goes on through the shards, slowed by the impulse that it took.
/// A blow is an impact at over the world's [hit speed](crate::WorldDef::hit_speed), so no load breaks it by lying on it.
/// Shards do not break again.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Breakable {
    /// The greatest impulse that it bears, in kg·units/s.
    pub impulse: f32,
    /// How it breaks. The place of the blow is mixed into the seed.
    pub shatter: Shatter,
    /// The [size of the dust](Cut::dust()) that is dropped.
    pub dust: Option<f32>,
}

impl Breakable {
    /// It breaks above some impulse, in kg·units/s.
    pub fn new(impulse: f32) -> Self {
        Self { impulse, shatter: Shatter::default(), dust: None }
    }

    setters! {
        /// The greatest impulse that it bears, in kg·units/s.
        impulse: f32,
        /// How it breaks. Default: into 8 shards.
        shatter: Shatter,
        /// The [size of the dust](Cut::dust()) that is dropped. Default: 2 cm.
        dust: f32,
    }

    unsetters! {
        without_dust: dust,
    }

    /// The cut that a blow at some point makes.
    pub(crate) fn cut(self, collider: ColliderId, point: Vec2) -> Cut {
        let seed = self.shatter.seed ^ crate::base::math::bits_of(point);
        Cut { dust: self.dust, ..Cut::shatter(point, self.shatter.seed(seed)).collider(collider) }
    }

    pub(crate) fn check(self) -> Result<()> {
        non_negative("the breaking impulse", self.impulse)?;
        self.cut(ColliderId::from_bits(0), Vec2::ZERO).check()
    }
}

/// What a cut left of a body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Remains {
    /// The body that was cut. It goes on as its largest piece, unless nothing but shards or dust is left.
    pub body: BodyId,
    /// Its user data.
    pub user_data: u64,
    /// Whether it has been removed.
    pub is_removed: bool,
    /// Those of its colliders that have another shape now, or have been removed.
    pub colliders: Vec<ColliderId>,
    /// The new bodies.
    pub pieces: Vec<Piece>,
    /// The area that is gone, dust included, in square units. It is negative after a fill.
    pub lost_area: f32,
    /// The blow that broke it, if it broke by itself.
    pub hit: Option<Hit>,
}

/// A body that came off another. It has that one's angle, settings and user data, and the velocity that it had there.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// The new body.
    pub body: BodyId,
    /// Where its origin lay in the other's frame. A dynamic piece has its origin at the center of its area.
    pub offset: Vec2,
    /// The colliders that it began with.
    pub colliders: Vec<ColliderId>,
    /// For each of those, the one that it was part of.
    pub sources: Vec<ColliderId>,
}

stored!(Remains { body, user_data, is_removed, colliders, pieces, lost_area, hit });
stored!(Piece { body, offset, colliders, sources });
