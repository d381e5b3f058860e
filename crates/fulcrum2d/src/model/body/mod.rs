//! Bodies.
//!
//! What kernels read about a body lives in 16-byte records, in tables indexed by the body's slot.
//! These describe the body's *center*: its center of mass if it is dynamic, and otherwise the point
//! that it turns about. Users see its origin.

mod def;
mod drag;
mod drive;
mod editions;
mod mass;

pub(crate) use def::check_mass;
pub use def::{BodyDef, BodyType};
pub use drag::TailDrag;
pub(crate) use drive::{Drive, Once, Steady};
use glam::Vec2;
pub(crate) use mass::checked_velocity;

use crate::base::arena::{Arena, BodyId, Table};
use crate::base::editions::Editions;
use crate::base::error::{Error, LARGEST, Result};
use crate::base::math::{Pose, rotation_of};
use crate::base::roster::Rosters;
use crate::base::saved::{carry, stored};
use crate::base::sparse::{Holdings, Sparse};
use crate::base::twist::{Load, Move, Twist};
use crate::base::wide::{Real, prefetch_all, record};
use crate::geometry::shape::MassProperties;

/// Slot zero holds a static body that users never see. Unused lanes refer to it, and [locks](super::lock) hold on to it.
pub(crate) const NOBODY: u32 = 0;

/// How a body resists a change of velocity. Both inverses are zero unless it is dynamic.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Inertia<R: Real = f32> {
    pub inverse_mass: R,
    pub inverse_inertia: R,
    pub linear_damping: R,
    pub angular_damping: R,
}

record!(Inertia [inverse_mass, inverse_inertia, linear_damping, angular_damping] { inverse_mass, inverse_inertia, linear_damping, angular_damping });

impl Inertia {
    /// The inverse mass and the inverse inertia.
    pub fn inverse_masses(self) -> Vec2 {
        Vec2::new(self.inverse_mass, self.inverse_inertia)
    }
}

/// The size of a body, as far as its motion is concerned.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Extent<R: Real = f32> {
    /// No point of the body is farther from its center.
    pub reach: R,
    /// Turning by one radian moves the body's outline by no more than this. Zero for a wheel.
    pub swing: R,
    /// Half the width of its thinnest collider.
    pub thickness: R,
    /// It rests while it is slower than this. Negative if it may not sleep.
    pub sleep_speed: R,
}

record!(Extent [reach, swing, thickness, sleep_speed] { reach, swing, thickness, sleep_speed });
stored!(Extent { reach, swing, thickness, sleep_speed });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Disabled,
    /// Static or kinematic, and standing still.
    Still,
    /// Static or kinematic, and moving in this step.
    Driven,
    Asleep,
    Awake,
}

stored!(enum State { 0 => Disabled, 1 => Still, 2 => Driven, 3 => Asleep, 4 => Awake });

/// How closely a body's joints and the contacts that bear it were solved. See [`Body::accuracy`](crate::Body::accuracy).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Accuracy {
    /// By the usual passes, which give way in proportion to the load. A body that bears little needs no more.
    Soft,
    /// Directly, but its structure was too large to be taken whole, or the solve did not converge.
    Partial,
    /// Directly and in full, so that no ratio of masses makes them give way.
    Exact,
}

stored!(enum Accuracy { 0 => Soft, 1 => Partial, 2 => Exact });

/// What steps have made of a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Status {
    pub state: State,
    /// Its velocity changed since its bounds were last predicted.
    pub stale: bool,
    /// How it was solved in the last step in which it was awake.
    pub accuracy: Accuracy,
}

stored!(Status { state, stale, accuracy });

/// The body at the other end of a joint.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Partner {
    pub body: u32,
    /// Whether the joint keeps the two from colliding.
    pub exempt: bool,
}

/// What no kernel reads. What a game reads of every body in every frame comes first.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct BodyData {
    pub kind: BodyType,
    pub fixed_rotation: bool,
    pub can_sleep: bool,
    pub continuous: bool,
    /// The origin that it was given, and its center then. While the center has not moved, this
    /// origin is reported, so that rounding cannot change a position that was only set and read.
    pub placed: (Vec2, Pose),
    /// The least number of substeps for its island; zero for no wish.
    pub substeps: u32,
    pub user_data: u64,

    pub mass: MassProperties,
    pub mass_override: Option<MassProperties>,
    pub tally: mass::Tally,
    pub drive: Option<Box<Drive>>,
}

carry!(BodyData {
    portable: [kind, fixed_rotation, can_sleep, continuous, substeps, user_data, mass, mass_override, drive],
    cached: [tally, placed],
});

#[derive(Debug, Default)]
pub(crate) struct Bodies {
    pub data: Arena<BodyData>,
    pub colliders: Rosters<()>,
    /// An item is a joint's index times two, plus the body's side of it.
    pub joints: Rosters<Partner>,
    pub status: Table<Status>,
    pub poses: Table<Pose>,
    pub velocities: Table<Twist>,
    /// The velocity at the start of the last step. Meaningful for bodies that were awake in it.
    pub previous: Table<Twist>,
    pub moves: Table<Move>,
    /// The force and torque for the next step.
    pub loads: Table<Load>,
    pub inertias: Table<Inertia>,
    pub extents: Table<Extent>,
    /// The mass of the structure that it was last solved in, in kg, or zero if that was not anchored. It means nothing
    /// while its accuracy is soft.
    pub anchored_masses: Table<f32>,
    /// The origin as seen from the center: only a position, since they share their rotation.
    pub origins: Table<Pose>,

    /// Bodies whose [`Status::stale`] is set.
    pub stale: Vec<u32>,
    /// Static and kinematic bodies that have been told to move.
    pub driven: Vec<u32>,
    pub tails: Sparse<u32, TailDrag>,
    pub max_speeds: Sparse<u32, f32>,
    /// The colliders that are switched off and the joints that are idle, which are not in the rosters.
    pub idle_colliders: Holdings,
    pub idle_joints: Holdings,
    pub editions: Editions,
}

// The other fields are portable.
carry!(@overlay Bodies [status previous moves extents anchored_masses stale driven]);

impl Bodies {
    /// Whether a body is dynamic and enabled.
    #[inline]
    pub fn is_dynamic(&self, body: u32) -> bool {
        matches!(self.status[body].state, State::Awake | State::Asleep)
    }

    pub fn is_enabled(&self, body: u32) -> bool {
        self.status[body].state != State::Disabled
    }

    #[inline]
    pub fn is_moving(&self, body: u32) -> bool {
        matches!(self.status[body].state, State::Awake | State::Driven)
    }

    /// Oldest first.
    #[inline]
    pub fn colliders_of(&self, body: u32) -> impl Iterator<Item = u32> + '_ {
        self.colliders.iter(body).map(|(collider, ())| collider)
    }

    /// The same, and then those that are switched off.
    pub fn all_colliders_of(&self, body: u32) -> impl Iterator<Item = u32> + '_ {
        self.colliders_of(body).chain(self.idle_colliders.of(body))
    }

    /// Those that act, and then those that are idle.
    pub fn all_joints_of(&self, body: u32) -> impl Iterator<Item = u32> + '_ {
        self.joints_of(body).chain(self.idle_joints.of(body))
    }

    /// Oldest first, each with the body at its other end.
    #[inline]
    pub fn partners_of(&self, body: u32) -> impl Iterator<Item = (u32, u32)> + '_ {
        self.joints.iter(body).map(|(end, partner)| (end / 2, partner.body))
    }

    #[inline]
    pub fn joints_of(&self, body: u32) -> impl Iterator<Item = u32> + '_ {
        self.partners_of(body).map(|(joint, _)| joint)
    }

    /// The thickness of the thinner of two bodies, of those that are dynamic.
    pub fn least_thickness(&self, bodies: [u32; 2]) -> f32 {
        let dynamic = bodies.into_iter().filter(|&body| self.is_dynamic(body));
        dynamic.map(|body| self.extents[body].thickness).fold(f32::MAX, f32::at_most)
    }

    pub fn new() -> Self {
        let mut bodies = Self::default();
        bodies.insert(&BodyDef::default());
        bodies.status[NOBODY].state = State::Still;
        bodies
    }

    /// Adds a body that is disabled, at rest and without mass.
    pub fn insert(&mut self, def: &BodyDef) -> u32 {
        let pose = Pose::new(def.position, def.angle);
        let body = self.data.insert(BodyData {
            kind: def.body_type,
            fixed_rotation: def.fixed_rotation,
            can_sleep: def.can_sleep,
            continuous: def.continuous,
            substeps: def.substeps.unwrap_or(0),
            user_data: def.user_data,

            mass: MassProperties::default(),
            mass_override: def.mass,
            tally: mass::Tally::EMPTY,
            placed: (def.position, pose),
            drive: None,
        });
        self.status.put(body, Status { state: State::Disabled, stale: false, accuracy: Accuracy::Soft });
        self.colliders.reset(body);
        self.joints.reset(body);
        self.poses.put(body, pose);
        self.velocities.put(body, Twist::ZERO);
        self.previous.put(body, Twist::ZERO);
        self.moves.put(body, Twist::ZERO);
        self.loads.put(body, Load::ZERO.with_gravity_scale(def.gravity_scale));
        self.inertias.put(
            body,
            Inertia { linear_damping: def.linear_damping, angular_damping: def.angular_damping, ..Inertia::default() },
        );
        self.extents.put(body, Extent::default());
        self.anchored_masses.put(body, 0.0);
        self.origins.put(body, Pose::IDENTITY);
        self.tails.set(body, def.tail_drag);
        self.max_speeds.set(body, def.max_speed);
        self.revise(body);
        if def.body_type != BodyType::Static {
            self.unfix(body);
        }
        body
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> + '_ {
        self.data.indices().filter(|&body| body != NOBODY)
    }

    pub fn id(&self, body: u32) -> BodyId {
        BodyId(self.data.handle(body))
    }

    #[inline]
    pub fn resolve(&self, id: BodyId) -> Result<u32> {
        self.data.resolve(id.0).filter(|&body| body != NOBODY).ok_or(Error::StaleBody)
    }

    /// The center, in the body's own frame.
    pub fn local_center(&self, body: u32) -> Vec2 {
        -self.origins[body].position
    }

    /// The pose of the body's origin, which is the frame of its shapes.
    pub fn frame(&self, body: u32) -> Pose {
        self.poses[body].at(self.origins[body].position)
    }

    /// That of a static or kinematic body is its origin.
    pub fn center_of_mass(&self, body: u32) -> Vec2 {
        if self.data[body].kind == BodyType::Dynamic { self.poses[body].position } else { self.position(body) }
    }

    /// The origin as users see it.
    #[inline]
    pub fn position(&self, body: u32) -> Vec2 {
        let (origin, center) = self.data[body].placed;
        if center == self.poses[body] { origin } else { self.frame(body).position }
    }

    /// Puts the body's origin at `frame`, and its center at a point of that frame.
    pub fn place(&mut self, body: u32, frame: Pose, local_center: Vec2) {
        // The last step moved another point of a turning body by another amount.
        if self.moves[body].angular != 0.0 {
            let arm = frame.rotation.rotate(local_center - self.local_center(body));
            let earlier = rotation_of((-self.moves[body].angular).into()).rotate(arm);
            self.moves[body].linear += arm - earlier;
        }
        self.origins[body].position = -local_center;
        self.poses[body] = frame.at(local_center);
        self.data[body].placed = (frame.position, self.poses[body]);
    }

    /// Where the body was at some share of the way through the last step.
    pub fn frame_at(&self, body: u32, share: f32) -> Pose {
        let (back, end) = (self.moves[body].scaled(share - 1.0), self.poses[body]);
        if back.is_zero() {
            return Pose { position: self.position(body), ..end };
        }
        let rotation = end.rotation.rotate(rotation_of(back.angular.into()));
        Pose { position: end.position + back.linear, rotation }.at(self.origins[body].position)
    }

    /// Moves the center within the body, leaving the body where it is.
    pub fn recenter(&mut self, body: u32, local_center: Vec2) {
        let frame = Pose { position: self.position(body), ..self.poses[body] };
        self.place(body, frame, local_center);
    }

    pub fn shift(&mut self, body: u32, origin: Vec2) {
        self.revise(body);
        let position = self.position(body) - origin;
        self.poses[body].position -= origin;
        self.data[body].placed = (position, self.poses[body]);
        if let Some(drive) = &mut self.data[body].drive {
            drive.shift(origin);
        }
    }

    /// Starts to fetch the tables that every step reads.
    pub fn prefetch(&self) {
        prefetch_all(&self.poses.0);
        prefetch_all(&self.velocities.0);
        prefetch_all(&self.origins.0);
        prefetch_all(&self.extents.0);
        prefetch_all(&self.inertias.0);
        prefetch_all(&self.loads.0);
        prefetch_all(&self.moves.0);
        prefetch_all(&self.previous.0);
        prefetch_all(&self.status.0);
    }

    #[inline]
    pub fn mark_stale(&mut self, body: u32) {
        if !std::mem::replace(&mut self.status[body].stale, true) {
            self.stale.push(body);
        }
    }
}

/// Whether a position and a velocity are finite and within the bounds on input.
pub(crate) fn is_in_range(position: Vec2, velocity: Twist) -> bool {
    position.abs().cmple(Vec2::splat(LARGEST)).all()
        && velocity.linear.abs().cmple(Vec2::splat(LARGEST)).all()
        && velocity.angular.abs() <= LARGEST
}
