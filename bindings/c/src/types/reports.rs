//! Events, and the results of queries.

use fulcrum2d::{
    BodyId, CastHit, CharacterContact, ClosestPoint, ColliderId, Contact, ContactDraft, ContactPoint, DebugDraw,
    DebugRole, Hit, Impact, JointBroken, JointId, Piece, Placement, Remains, Separation, Stuck, Touch, Vec2, Velocity,
};

use super::Helper;
use crate::wire::Text;

/// Reports that begin with two colliders, their bodies, and the user data of all four.
macro_rules! meetings {
    ($($(#[doc = $doc:literal])* $name:ident { $($fields:tt)* })*) => {
        reports! {
            MEETINGS;
            $($(#[doc = $doc])* $name {
                a: ColliderId,
                b: ColliderId,
                body_a: BodyId,
                body_b: BodyId,
                user_data_a: u64,
                user_data_b: u64,
                body_user_data_a: u64,
                body_user_data_b: u64,
                $($fields)*
            })*
        }
    };
}

meetings! {
    /// Two colliders that began or ceased to meet. For a sensor, `a` is the sensor. Either may have been removed since.
    Touch {}
    /// Two colliders that met at more than the world's hit speed.
    Hit {
        point: Vec2,
        /// From `a` toward `b`.
        normal: Vec2,
        /// In units/s.
        approach_speed: f32,
        /// On `b` along the normal, in kg·units/s.
        normal_impulse: f32,
        /// The same, a quarter turn on.
        tangent_impulse: f32,
        /// Seconds from the start of the step.
        time: f32,
        /// Where the first body was then.
        pose_a: Placement,
        pose_b: Placement,
    }
    /// A patch where two colliders touch.
    Contact {
        /// From `a` toward `b`.
        normal: Vec2,
        /// The friction on `b`, a quarter turn on from the normal, in kg·units/s².
        tangent_force: f32,
        /// One or two.
        points: Vec<ContactPoint> = |it| it.points().to_vec(),
    }
    /// A contact that is about to be solved. A hook may change its last four fields, for this step.
    ContactDraft {
        point: Vec2,
        /// From `a` toward `b`.
        normal: Vec2,
        /// In units/s.
        approach_speed: f32,
        pose_a: Placement,
        pose_b: Placement,
        velocity_a: Velocity,
        velocity_b: Velocity,
        /// Make it false to let them pass through each other.
        enabled: bool,
        friction: f32,
        restitution: f32,
        /// The sum of both surfaces', in units/s.
        conveyor_speed: f32,
    }
}

pub struct Candidate(pub ColliderId);

pub struct Task(pub Helper);

pub struct Timing(pub &'static str, pub f32);

pub struct DebugFigure {
    role: DebugRole,
    points: Vec<Vec2>,
    radius: f32,
}

/// All that the engine draws.
#[derive(Default)]
pub struct Drawing(pub Vec<DebugFigure>);

impl DebugDraw for Drawing {
    fn polygon(&mut self, points: &[Vec2], radius: f32, role: DebugRole) {
        self.0.push(DebugFigure { role, points: points.to_vec(), radius });
    }

    fn circle(&mut self, center: Vec2, radius: f32, role: DebugRole) {
        self.polygon(&[center], radius, role);
    }

    fn line(&mut self, a: Vec2, b: Vec2, role: DebugRole) {
        self.polygon(&[a, b], 0.0, role);
    }

    fn point(&mut self, point: Vec2, role: DebugRole) {
        self.polygon(&[point], 0.0, role);
    }
}

reports! {
    TYPES;
    /// One point of a contact.
    ContactPoint {
        point: Vec2,
        /// It is negative where they overlap.
        separation: f32,
        /// In kg·units/s².
        normal_force: f32,
    }
    /// A sticky collider welded two bodies together.
    Stuck {
        /// The new weld. Remove it to part them.
        joint: JointId,
        /// What stuck, such as the arrow.
        body: BodyId,
        /// What it stuck to.
        target: BodyId,
        hit: Hit,
    }
    /// A joint broke, and is already removed.
    JointBroken {
        joint: JointId,
        body_a: BodyId,
        body_b: BodyId,
        user_data: u64,
        /// On the second body, in kg·units/s².
        force: Vec2,
        /// In kg·units²/s².
        torque: f32,
    }
    /// A body that came off another. It has that one's angle and settings.
    Piece {
        body: BodyId,
        /// Where its origin lay in the other's frame.
        offset: Vec2,
        /// Those that it began with.
        colliders: Vec<ColliderId>,
        /// For each of those, the one that it was part of.
        sources: Vec<ColliderId>,
    }
    /// What a cut left of a body.
    Remains {
        /// It goes on as its largest piece, unless it is removed.
        body: BodyId,
        user_data: u64,
        is_removed: bool,
        /// Those of its colliders that have another shape now, or are gone.
        colliders: Vec<ColliderId>,
        pieces: Vec<Piece>,
        /// Dust included, in square units. It is negative after a fill.
        lost_area: f32,
        /// The blow that broke it, if it broke by itself.
        hit: Option<Hit>,
    }
    /// What a ray or a moving shape met.
    CastHit {
        collider: ColliderId,
        body: BodyId,
        point: Vec2,
        /// Of the surface that was met.
        normal: Vec2,
        /// The share of the translation that comes before it.
        fraction: f32,
        /// The index of the shape's edge there.
        edge: Option<u32> = |it| it.edge.map(|edge| edge as u32),
    }
    /// The point of a collider that is nearest to another.
    ClosestPoint { collider: ColliderId, body: BodyId, point: Vec2, distance: f32, }
    /// Something that a character touches.
    CharacterContact {
        collider: ColliderId,
        body: BodyId,
        point: Vec2,
        /// Toward the character.
        normal: Vec2,
        /// In units/s.
        approach_speed: f32,
    }
    /// How two shapes lie to each other.
    Separation {
        /// It is negative where they overlap.
        distance: f32,
        /// From the first toward the second.
        normal: Vec2,
        point_a: Vec2,
        point_b: Vec2,
    }
    /// Where two moving shapes first meet.
    Impact {
        /// The share of their paths that comes before it.
        fraction: f32,
        point: Vec2,
        /// From the first toward the second.
        normal: Vec2,
    }
    /// A collider that a query has come to.
    Candidate {
        collider: ColliderId = |it| it.0,
        /// Make it false to have the query pass over it.
        is_accepted: bool = |_| true,
    }
    /// Work for a thread of your own: pass its helper to `f2d_helper_run`, once.
    Task { helper: Helper = |it| it.0.clone(), }
    /// How long a stage of the last step took.
    Timing { stage: Text = |it| Text(it.0), seconds: f32 = |it| it.1, }
    /// All that is within a radius of a point, a line or a closed ring. A point with no radius is a dot of a size that suits the
    /// screen. An outline has a figure for each ring, and its holes run the other way.
    DebugFigure { role: DebugRole, points: Vec<Vec2>, radius: f32, }
}
