//! Bodies.
//!
//! What kernels read about a body lives in 16-byte records, in tables indexed by the body's slot.
//! These describe the body's *center*: its center of mass if it is dynamic, and otherwise the point
//! that it turns about. Users see its origin.

mod def;
mod drag;
mod drive;
mod edit;
mod lifecycle;
mod mass;
mod push;
mod runaway;
mod view;

pub use def::{BodyDef, BodyType};
pub use drag::TailDrag;
pub(crate) use drive::{Drive, Once, Steady};
pub use edit::BodyMut;
pub use push::Explosion;
pub(crate) use runaway::is_in_range;
pub use view::Body;

use crate::arena::{Arena, Table};
use crate::math::{NONE, Pose, Twist};
use crate::snapshot::carry;
use crate::structure::Accuracy;
use crate::wide::Real;
use crate::{BodyId, Error, MassProperties, Result, Vec2};

/// Slot zero holds a static body that users never see. Unused lanes refer to it.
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

impl Inertia {
    /// The inverse mass and the inverse inertia.
    pub fn yields(self) -> Vec2 {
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

/// A body's place in the graph of contacts and joints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub state: State,
    /// Its velocity changed since its bounds were last predicted.
    pub stale: bool,
    /// Its zone in its batch, while it is awake.
    pub zone: u8,
    /// How it was solved in the last step in which it was awake.
    pub accuracy: Accuracy,
    /// The head of its list of pairs.
    pub first_edge: u32,
    pub island: u32,
    /// Its neighbors in its island's list.
    pub next: u32,
    pub previous: u32,
    /// One bit for each color in which it has a contact.
    pub colors: u32,
}

impl Node {
    /// How many contacts it is in, or fewer if some are in an overflow color. Zero unless it is dynamic.
    pub fn contacts(&self) -> usize {
        self.colors.count_ones() as usize
    }

    pub fn is_moving(&self) -> bool {
        matches!(self.state, State::Awake | State::Driven)
    }

    pub fn is_dynamic(&self) -> bool {
        matches!(self.state, State::Awake | State::Asleep)
    }
}

/// What no kernel reads.
#[derive(Debug)]
pub(crate) struct BodyData {
    pub kind: BodyType,
    pub fixed_rotation: bool,
    pub can_sleep: bool,
    pub continuous: bool,
    /// The least number of substeps for its island; zero for no wish.
    pub substeps: u32,
    pub user_data: u64,
    pub colliders: Vec<u32>,
    pub joints: Vec<u32>,
    /// One bit for each of the first 64 colors in which it has a joint.
    pub joint_colors: u64,
    pub mass: MassProperties,
    pub mass_override: Option<MassProperties>,
    pub tally: mass::Tally,
    /// The origin that it was given, and its center then. While the center has not moved, this
    /// origin is reported, so that rounding cannot change a position that was only set and read.
    pub placed: (Vec2, Pose),
    pub drive: Option<Box<Drive>>,
}

carry!(BodyData {
    portable: [
        kind,
        fixed_rotation,
        can_sleep,
        continuous,
        substeps,
        user_data,
        colliders,
        joints,
        mass,
        mass_override,
        drive
    ],
    cached: [joint_colors, tally, placed],
});

#[derive(Debug, Default)]
pub(crate) struct Bodies {
    pub data: Arena<BodyData>,
    pub nodes: Table<Node>,
    pub poses: Table<Pose>,
    pub velocities: Table<Twist>,
    /// The velocity at the start of the last step. Meaningful for bodies that were awake in it.
    pub previous: Table<Twist>,
    /// The displacement over the last step. `extra` is how long the body has rested, in seconds.
    pub moves: Table<Twist>,
    /// The force and torque for the next step. `extra` is the gravity scale.
    pub loads: Table<Twist>,
    pub inertias: Table<Inertia>,
    pub extents: Table<Extent>,
    /// The origin as seen from the center: only a position, since they share their rotation.
    pub origins: Table<Pose>,
    /// Where an awake body sits in its batch's working arrays; zero for every other body.
    pub seats: Table<u32>,
    /// Bodies whose [`Node::stale`] is set.
    pub stale: Vec<u32>,
    /// Static and kinematic bodies that have been told to move.
    pub driven: Vec<u32>,
    /// Bodies with tail drag, in rising order.
    pub tails: Vec<(u32, TailDrag)>,
}

carry!(Bodies {
    portable: [data, poses, velocities, loads, inertias, origins, tails],
    cached: [nodes, previous, moves, extents, seats, stale, driven],
});

impl Bodies {
    /// The thickness of the thinner of two bodies, of those that are dynamic.
    pub fn least_thickness(&self, bodies: [u32; 2]) -> f32 {
        let dynamic = bodies.into_iter().filter(|&body| self.nodes[body].is_dynamic());
        dynamic.map(|body| self.extents[body].thickness).fold(f32::MAX, f32::at_most)
    }

    pub fn new() -> Self {
        let mut bodies = Self::default();
        bodies.insert(&BodyDef::default());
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
            colliders: Vec::new(),
            joints: Vec::new(),
            joint_colors: 0,
            mass: MassProperties::default(),
            mass_override: def.mass,
            tally: mass::Tally::EMPTY,
            placed: (def.position, pose),
            drive: None,
        });
        self.nodes.put(
            body,
            Node {
                state: State::Disabled,
                stale: false,
                zone: 0,
                accuracy: Accuracy::Soft,
                first_edge: NONE,
                island: NONE,
                next: NONE,
                previous: NONE,
                colors: 0,
            },
        );
        self.poses.put(body, pose);
        self.velocities.put(body, Twist::ZERO);
        self.previous.put(body, Twist::ZERO);
        self.moves.put(body, Twist::ZERO);
        self.loads.put(body, Twist { extra: def.gravity_scale, ..Twist::ZERO });
        self.inertias.put(
            body,
            Inertia { linear_damping: def.linear_damping, angular_damping: def.angular_damping, ..Inertia::default() },
        );
        self.extents.put(body, Extent::default());
        self.origins.put(body, Pose::IDENTITY);
        self.seats.put(body, 0);
        body
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> + '_ {
        self.data.indices().filter(|&body| body != NOBODY)
    }

    pub fn id(&self, body: u32) -> BodyId {
        BodyId(self.data.handle(body))
    }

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

    /// The origin as users see it.
    pub fn position(&self, body: u32) -> Vec2 {
        let (origin, center) = self.data[body].placed;
        if center == self.poses[body] { origin } else { self.frame(body).position }
    }

    /// Puts the body's origin at `frame`, and its center at a point of that frame.
    fn place(&mut self, body: u32, frame: Pose, local_center: Vec2) {
        self.origins[body].position = -local_center;
        self.poses[body] = frame.at(local_center);
        self.data[body].placed = (frame.position, self.poses[body]);
    }

    /// Moves the center within the body, leaving the body where it is.
    fn recenter(&mut self, body: u32, local_center: Vec2) {
        let frame = Pose { position: self.position(body), ..self.poses[body] };
        self.place(body, frame, local_center);
    }

    pub fn shift(&mut self, body: u32, origin: Vec2) {
        let position = self.position(body) - origin;
        self.poses[body].position -= origin;
        self.data[body].placed = (position, self.poses[body]);
        if let Some(drive) = &mut self.data[body].drive {
            drive.shift(origin);
        }
    }

    pub fn mark_stale(&mut self, body: u32) {
        if !std::mem::replace(&mut self.nodes[body].stale, true) {
            self.stale.push(body);
        }
    }
}
