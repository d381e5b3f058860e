//! A scene as plain data: everything that will be asked of an engine, step by step.

use std::ops::Range;
use std::rc::Rc;

use fulcrum2d::{Outline, Vec2};

/// Seconds per step.
pub const TIME_STEP: f32 = 1.0 / 60.0;
const SUBSTEPS: u8 = 4;
pub const FRICTION: f32 = 0.6;

#[derive(Clone)]
pub enum Geometry {
    Circle {
        radius: f32,
    },
    Capsule {
        a: Vec2,
        b: Vec2,
        radius: f32,
    },
    Segment {
        a: Vec2,
        b: Vec2,
    },
    Rectangle {
        size: Vec2,
        center: Vec2,
    },
    /// Counter-clockwise, with at most 8 vertices.
    Convex(Vec<Vec2>),
    Concave(Rc<Concave>),
    /// A loop of edges that is solid from its right, with at least 4 vertices.
    Chain(Vec<Vec2>),
}

/// An outline, and its convex pieces for engines that need them.
pub struct Concave {
    pub outline: Outline,
    pub pieces: Vec<Vec<Vec2>>,
}

impl Geometry {
    pub fn square(side: f32) -> Self {
        Self::rectangle(Vec2::splat(side), Vec2::ZERO)
    }

    pub fn rectangle(size: impl Into<Vec2>, center: impl Into<Vec2>) -> Self {
        let (size, center) = (size.into(), center.into());
        Self::Rectangle { size, center }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Static,
    Kinematic,
    Dynamic,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Solid,
    /// Solid, but not to other parts of a chassis.
    Chassis,
    /// Has mass, but touches nothing.
    Ghost,
    Sensor,
}

#[derive(Clone)]
pub struct Body {
    pub motion: Motion,
    pub role: Role,
    pub position: Vec2,
    pub angle: f32,
    pub velocity: Vec2,
    pub spin: f32,
    pub awake: bool,
    /// Whether it may turn at all.
    pub turns: bool,
    pub density: f32,
    pub friction: f32,
    /// Of two that meet, the greater counts.
    pub restitution: f32,
    /// Whether the peers are told that it is fast.
    pub bullet: bool,
    pub colliders: Vec<Geometry>,
}

impl Body {
    pub fn new(motion: Motion, position: impl Into<Vec2>, colliders: impl IntoIterator<Item = Geometry>) -> Self {
        Self {
            motion,
            role: Role::Solid,
            position: position.into(),
            angle: 0.0,
            velocity: Vec2::ZERO,
            spin: 0.0,
            awake: true,
            turns: true,
            density: 1.0,
            friction: FRICTION,
            restitution: 0.0,
            bullet: false,
            colliders: colliders.into_iter().collect(),
        }
    }
}

/// A revolute joint between bodies that start at the same angle. They do not collide.
#[derive(Clone, Copy)]
pub struct Hinge {
    pub bodies: [usize; 2],
    /// In each body's frame.
    pub anchors: [Vec2; 2],
    pub limits: Option<[f32; 2]>,
    /// Speed and greatest torque.
    pub motor: Option<[f32; 2]>,
}

/// Bodies are named by their index in [`Script::bodies`], and are created in that order.
pub enum Action {
    Create(usize),
    Remove(usize),
    Join(Hinge),
    SetVelocity(usize, Vec2),
    /// Reads where a body is, and sets it moving toward a goal.
    Steer {
        body: usize,
        goal: Vec2,
        speed: f32,
    },
    /// Finds the nearest solid, given an origin and a translation.
    CastRay(Vec2, Vec2),
}

/// Where the dynamic bodies belong. One whose origin is elsewhere has escaped.
pub enum Region {
    Anywhere,
    /// Above the height `floor`, within a range of x.
    Above {
        floor: f64,
        x: Range<f64>,
    },
    /// Within this distance of the origin.
    Disc(f64),
}

pub struct Script {
    pub gravity: Vec2,
    pub sleep: bool,
    pub substeps: u8,
    /// How many times the bodies are recorded, evenly spaced up to the last step.
    pub samples: usize,
    /// Whether Fulcrum's bodies have continuous collision.
    pub continuous: bool,
    /// Whether one of Fulcrum's threads plays the parts of all, and times them.
    pub rehearsed: bool,
    pub region: Region,
    pub bodies: Vec<Body>,
    /// The actions before each step. Those of the first build the scene.
    pub steps: Vec<Vec<Action>>,
    pending: Vec<Action>,
}

impl Script {
    pub fn new(region: Region) -> Self {
        Self {
            gravity: Vec2::new(0.0, -10.0),
            sleep: true,
            substeps: SUBSTEPS,
            samples: 10,
            continuous: true,
            rehearsed: false,
            region,
            bodies: Vec::new(),
            steps: Vec::new(),
            pending: Vec::new(),
        }
    }

    pub fn act(&mut self, action: Action) {
        self.pending.push(action);
    }

    pub fn create(&mut self, body: Body) -> usize {
        let index = self.bodies.len();
        self.bodies.push(body);
        self.act(Action::Create(index));
        index
    }

    /// A free hinge at a world point, for two bodies that have not moved yet.
    pub fn hinge(&self, bodies: [usize; 2], point: Vec2) -> Hinge {
        let local = |body: &Body| Vec2::from_angle(-body.angle).rotate(point - body.position);
        Hinge { bodies, anchors: bodies.map(|index| local(&self.bodies[index])), limits: None, motor: None }
    }

    pub fn step(&mut self) {
        self.steps.push(std::mem::take(&mut self.pending));
    }

    pub fn run_for(mut self, steps: usize) -> Self {
        (0..steps).for_each(|_| self.step());
        self
    }
}
