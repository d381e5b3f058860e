//! Building scenes in few words, and judging them by geometry that owes nothing to the engine.

#![allow(dead_code, reason = "each kind of test uses its own part of this")]

use fulcrum2d::{BodyDef, BodyId, BodyType, ColliderDef, Shape, Vec2, World, WorldDef};
use glam::DVec2;

pub const DT: f32 = 1.0 / 60.0;

pub fn world_with(def: WorldDef) -> World {
    World::new(def).unwrap()
}

pub fn weightless() -> World {
    world_with(WorldDef::default().gravity([0.0, 0.0]))
}

pub fn sleepless() -> World {
    world_with(WorldDef::default().sleep(false))
}

pub fn fixed(position: impl Into<Vec2>) -> BodyDef {
    BodyDef::new(BodyType::Static).position(position)
}

pub fn kinematic(position: impl Into<Vec2>) -> BodyDef {
    BodyDef::new(BodyType::Kinematic).position(position)
}

pub fn dynamic(position: impl Into<Vec2>) -> BodyDef {
    BodyDef::new(BodyType::Dynamic).position(position)
}

pub fn block(width: f32, height: f32) -> ColliderDef {
    Shape::rectangle(width, height).unwrap().into()
}

pub fn ball(radius: f32) -> ColliderDef {
    Shape::circle(radius).unwrap().into()
}

/// Adds a body with one collider.
pub fn add(world: &mut World, body: BodyDef, collider: impl Into<ColliderDef>) -> BodyId {
    let body = world.create_body(body).unwrap();
    world.create_collider(body, collider).unwrap();
    body
}

/// Adds wide ground whose top is at y = 0.
pub fn ground(world: &mut World) -> BodyId {
    add(world, fixed([0.0, -1.0]), block(400.0, 2.0))
}

pub fn run(world: &mut World, steps: usize) {
    (0..steps).for_each(|_| world.step(DT).unwrap());
}

pub fn position(world: &World, body: BodyId) -> Vec2 {
    world.body(body).unwrap().position()
}

pub fn velocity(world: &World, body: BodyId) -> Vec2 {
    world.body(body).unwrap().velocity()
}

/// Kinetic and potential, under the default gravity.
pub fn energy(world: &World) -> f32 {
    let of = |body: fulcrum2d::Body| {
        body.mass() * (0.5 * body.velocity().length_squared() + 10.0 * body.center_of_mass().y)
            + 0.5 * body.inertia() * body.spin().powi(2)
    };
    world.bodies().map(of).sum()
}

pub fn all_asleep(world: &World) -> bool {
    world.bodies().all(|body| !body.is_awake())
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// Seeded random numbers.
pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.u32(..count as u32) as usize
    }

    pub fn angle(&mut self) -> f32 {
        self.between(-std::f32::consts::PI, std::f32::consts::PI)
    }

    /// A point in the square that reaches `half` from the origin.
    pub fn point(&mut self, half: f32) -> Vec2 {
        Vec2::new(self.between(-half, half), self.between(-half, half))
    }
}

/// A body's local points, in the world.
pub fn placed(world: &World, body: BodyId, points: &[Vec2]) -> Vec<DVec2> {
    let body = world.body(body).unwrap();
    let rotation = DVec2::from_angle(body.angle().into());
    points.iter().map(|point| body.position().as_dvec2() + rotation.rotate(point.as_dvec2())).collect()
}

/// The corners of a box about the origin, counter-clockwise.
pub fn corners(width: f32, height: f32) -> [Vec2; 4] {
    [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[x, y]| Vec2::new(x * width, y * height))
}

fn edges(ring: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> + '_ {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// The distance from a point to the solid inside some rings; negative if it is inside.
pub fn signed_distance(rings: &[Vec<DVec2>], point: DVec2) -> f64 {
    let (mut distance, mut inside) = (f64::MAX, false);
    for (a, b) in rings.iter().flat_map(|ring| edges(ring)) {
        let along = ((point - a).dot(b - a) / (b - a).length_squared().max(1e-300)).clamp(0.0, 1.0);
        distance = distance.min(a.lerp(b, along).distance(point));
        inside ^= (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y);
    }
    if inside { -distance } else { distance }
}

/// How deeply two counter-clockwise convex rings overlap; negative if they are apart.
pub fn overlap(a: &[DVec2], b: &[DVec2]) -> f64 {
    let depth_in = |ring: &[DVec2], other: &[DVec2]| {
        let depth = |(from, to): (DVec2, DVec2)| {
            other.iter().map(|&point| (to - from).normalize().perp_dot(point - from)).fold(f64::MIN, f64::max)
        };
        edges(ring).map(depth).fold(f64::MAX, f64::min)
    };
    depth_in(a, b).min(depth_in(b, a))
}
