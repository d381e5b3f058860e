//! How the cost of an outline collider grows with its vertex count.

use std::f32::consts::TAU;
use std::time::Instant;

use anyhow::Result;
use fastrand::Rng;
use fulcrum2d::{BodyDef, BodyType, ColliderDef, Outline, Shape, Vec2, World, WorldDef};

use crate::compare::median_ms;
use crate::scenes::coastlines::coast;
use crate::script::{FRICTION, TIME_STEP};

/// Every shape fits within this many meters of its origin.
const RADIUS: f32 = 5.0;
const SETTLING_STEPS: usize = 900;
const TIMED_STEPS: usize = 100;

fn circle(vertices: usize) -> Vec<Vec2> {
    let point = |i| RADIUS * Vec2::from_angle(TAU * i as f32 / vertices as f32);
    (0..vertices).map(point).collect()
}

/// A bar with teeth along its top.
fn comb(vertices: usize) -> Vec<Vec2> {
    let teeth = vertices / 4;
    let pitch = 8.0 / teeth as f32;
    let tooth = |i: usize| {
        let corners = [[0.0, -1.0], [0.0, 1.0], [0.5, 1.0], [0.5, -1.0]];
        corners.map(|[x, y]| Vec2::new((i as f32 + x) * pitch - 4.0, y))
    };
    let base = [Vec2::new(4.0, -2.0), Vec2::new(-4.0, -2.0)];
    (0..teeth).flat_map(tooth).chain(base).collect()
}

pub fn print_table(repeats: usize) -> Result<()> {
    println!("shape    vertices  clean ms  collider ms  resting ms/step  speed m/s");
    for vertices in [1_000, 10_000, 100_000] {
        let coast = coast(&mut Rng::with_seed(1), RADIUS, vertices);
        for (name, ring) in [("circle", circle(vertices)), ("coast", coast), ("comb", comb(vertices))] {
            print_row(name, &ring, repeats)?;
        }
    }
    Ok(())
}

fn print_row(name: &str, ring: &[Vec2], repeats: usize) -> Result<()> {
    let mut world = World::new(WorldDef::default().sleep(false).threads(1))?;
    let ground = world.create_body(BodyDef::new(BodyType::Static).position([0.0, -1.0]))?;
    let slab = ColliderDef::new(Shape::rectangle(200.0, 2.0)?);
    world.create_collider(ground, slab.friction(FRICTION))?;

    let lowest = ring.iter().map(|point| point.y).fold(0.0, f32::min);
    let (mut cleaning, mut building) = (Vec::new(), Vec::new());
    let mut build = |world: &mut World| -> Result<_> {
        let body = world.create_body(BodyDef::new(BodyType::Dynamic).position([0.0, -lowest]))?;
        let start = Instant::now();
        let outline = Outline::new([ring.iter().copied()])?;
        cleaning.push(start.elapsed());
        let start = Instant::now();
        let collider = ColliderDef::new(Shape::outline(&outline)?);
        world.create_collider(body, collider.friction(FRICTION))?;
        building.push(start.elapsed());
        Ok(body)
    };
    let mut body = build(&mut world)?;
    for _ in 1..repeats {
        world.remove_body(body)?;
        body = build(&mut world)?;
    }

    let mut steps = Vec::new();
    for _ in 0..SETTLING_STEPS + TIMED_STEPS {
        let start = Instant::now();
        world.step(TIME_STEP)?;
        steps.push(start.elapsed());
    }
    println!(
        "{name:<8} {:>8} {:>9.2} {:>12.2} {:>16.4} {:>10.4}",
        ring.len(),
        median_ms(cleaning),
        median_ms(building),
        median_ms(steps.split_off(SETTLING_STEPS)),
        world.body(body)?.velocity().length(),
    );
    Ok(())
}
