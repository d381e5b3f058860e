//! What a game pays besides its steady steps: for removals, teleports, characters, volleys and snapshots.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use fulcrum2d::{
    BodyDef, BodyId, BodyType, CharacterDef, ColliderDef, JointDef, Revolute, Shape, Snapshot, Vec2, World, WorldDef,
};

use crate::compare::median_ms;
use crate::script::TIME_STEP;

fn cell(index: u32, spacing: f32) -> Vec2 {
    Vec2::new((index % 100) as f32, (index / 100) as f32) * spacing
}

fn add_box(world: &mut World, body_type: BodyType, position: Vec2) -> Result<BodyId> {
    let body = world.create_body(BodyDef::new(body_type).position(position))?;
    world.create_collider(body, Shape::rectangle(1.0, 1.0)?)?;
    Ok(body)
}

/// The time of some work and of the step after it, which may have to finish it.
fn time_with_step(world: &mut World, work: impl FnOnce(&mut World) -> Result<()>) -> Result<Duration> {
    world.step(TIME_STEP)?;
    let start = Instant::now();
    work(world)?;
    world.step(TIME_STEP)?;
    Ok(start.elapsed())
}

fn weightless() -> Result<World> {
    Ok(World::new(WorldDef::default().gravity(Vec2::ZERO))?)
}

/// Each collider is a sensor with a visitor, or else solid and alone.
fn remove_colliders(count: u32, sensors: bool) -> Result<Duration> {
    let (mut world, mut colliders) = (weightless()?, Vec::new());
    let host = world.create_body(BodyDef::new(if sensors { BodyType::Static } else { BodyType::Dynamic }))?;
    for place in (0..count).map(|index| cell(index, 2.0)) {
        colliders.push(
            world.create_collider(host, ColliderDef::new(Shape::circle(0.5)?.placed(place, 0.0)?).sensor(sensors))?,
        );
        if sensors {
            add_box(&mut world, BodyType::Dynamic, place)?;
        }
    }
    time_with_step(&mut world, |world| Ok(colliders.into_iter().try_for_each(|id| world.remove_collider(id))?))
}

fn remove_joints(count: u32, host: BodyType) -> Result<Duration> {
    let (mut world, mut joints) = (weightless()?, Vec::new());
    let host = add_box(&mut world, host, Vec2::splat(-5.0))?;
    for index in 0..count {
        let body = add_box(&mut world, BodyType::Dynamic, cell(index, 2.0))?;
        joints.push(world.create_joint(JointDef::new(host, body, Revolute::default()))?);
    }
    time_with_step(&mut world, |world| Ok(joints.into_iter().try_for_each(|id| world.remove_joint(id))?))
}

fn add_tiles(world: &mut World, def: BodyDef, count: u32) -> Result<BodyId> {
    let (body, tile) = (world.create_body(def)?, Shape::rectangle(1.0, 1.0)?);
    for index in 0..count {
        world.create_collider(body, tile.clone().placed(cell(index, 1.0), 0.0)?)?;
    }
    Ok(body)
}

fn teleport(count: u32) -> Result<Duration> {
    let mut world = weightless()?;
    let body = add_tiles(&mut world, BodyDef::new(BodyType::Kinematic), count)?;
    time_with_step(&mut world, |world| Ok(world.body_mut(body)?.teleport([500.0, 0.0], 0.3)?))
}

/// Each character has a floor of its own.
fn order_characters(count: u32, order: fn(&mut World, BodyId) -> fulcrum2d::Result<()>) -> Result<Duration> {
    let (mut world, mut heroes) = (World::default(), Vec::new());
    for place in (0..count).map(|index| cell(index, 5.0)) {
        add_box(&mut world, BodyType::Static, place)?;
        let hero = add_box(&mut world, BodyType::Kinematic, place + Vec2::Y)?;
        world.create_character(hero, CharacterDef::default())?;
        heroes.push(hero);
    }
    time_with_step(&mut world, |world| Ok(heroes.into_iter().try_for_each(|id| order(world, id))?))
}

/// A body of some size, and a hundred times the mass of all the boxes, is set going at them.
fn strike(count: u32, (size, start): (Vec2, Vec2), place: impl Fn(f32) -> Vec2, velocity: Vec2) -> Result<Duration> {
    let mut world = weightless()?;
    for index in 0..count {
        let body = world.create_body(BodyDef::new(BodyType::Dynamic).position(place(index as f32)))?;
        world.create_collider(body, Shape::rectangle(0.1, 0.1)?)?;
    }
    let heavy = world.create_body(BodyDef::new(BodyType::Dynamic).position(start))?;
    let density = count as f32 / (size.x * size.y);
    world.create_collider(heavy, ColliderDef::new(Shape::rectangle(size.x, size.y)?).density(density))?;
    time_with_step(&mut world, |world| Ok(world.body_mut(heavy)?.set_velocity(velocity)?))
}

/// The gaps of the row add up to 2 m, so that the ram closes them all in a step.
fn ram(count: u32) -> Result<Duration> {
    let pitch = 0.1 + 2.0 / count as f32;
    strike(count, (Vec2::splat(0.2), Vec2::NEG_X), |index| Vec2::X * index * pitch, Vec2::X * 300.0)
}

/// The boxes lie side by side, at any distance within the plow's travel in a step.
fn plow(count: u32) -> Result<Duration> {
    let width = 0.15 * count as f32;
    let place = |index: f32| Vec2::new(0.15 * index - 0.5 * width, 0.3 + (0.618 * index).fract());
    strike(count, (Vec2::new(width + 1.0, 0.2), Vec2::ZERO), place, Vec2::Y * 100.0)
}

/// A pyramid of 1,000 awake boxes. Far under it are so many tiles of one body, and so many that are a body each.
fn pyramid(tiles: u32, tile_bodies: u32) -> Result<World> {
    let mut world = World::new(WorldDef::default().sleep(false))?;
    let ground = world.create_body(BodyDef::default().position([50.0, -1.0]))?;
    world.create_collider(ground, Shape::rectangle(200.0, 1.0)?)?;
    for (row, column) in
        (0..45u8).flat_map(|row| (0..45 - row).map(move |column| (f32::from(row), f32::from(column)))).take(1000)
    {
        add_box(&mut world, BodyType::Dynamic, Vec2::new(column + 0.5 * row, row))?;
    }
    add_tiles(&mut world, BodyDef::default().position([0.0, -500.0]), tiles)?;
    for index in 0..tile_bodies {
        add_box(&mut world, BodyType::Static, cell(index, 1.0) - Vec2::Y * 500.0)?;
    }
    (0..30).try_for_each(|_| world.step(TIME_STEP))?;
    Ok(world)
}

fn median_of(runs: usize, mut run: impl FnMut() -> Result<Duration>) -> Result<f64> {
    Ok(median_ms((0..runs).map(|_| run()).collect::<Result<_>>()?))
}

/// The median time of many runs of something short.
fn time_of<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    median_of(200, || {
        let start = Instant::now();
        black_box(work()?);
        Ok(start.elapsed())
    })
}

pub fn print_tables(repeats: usize) -> Result<()> {
    type Chore = fn(u32) -> Result<Duration>;
    let chores: [(&str, Chore); 9] = [
        ("removing a dynamic body's colliders", |count| remove_colliders(count, false)),
        ("removing sensors that have visitors", |count| remove_colliders(count, true)),
        ("removing a static body's joints", |count| remove_joints(count, BodyType::Static)),
        ("removing a dynamic body's joints", |count| remove_joints(count, BodyType::Dynamic)),
        ("teleporting a kinematic body's tiles", teleport),
        ("telling characters to walk", |count| order_characters(count, |world, id| world.character_mut(id)?.walk(3.0))),
        ("removing characters", |count| order_characters(count, World::remove_body)),
        ("ramming a row of boxes, end on", ram),
        ("plowing into a row of boxes, side on", plow),
    ];
    println!("{:<40} {:>8} {:>8} {:>8}", "ms, with the next step", "2,000", "10,000", "50,000");
    for (name, chore) in chores {
        let [a, b, c] = [2000, 10_000, 50_000].map(|count| median_of(repeats, || chore(count)));
        println!("{name:<40} {:>8.2} {:>8.2} {:>8.2}", a?, b?, c?);
    }

    println!("\n{:<40} {:>8}", "restore, step and save of 1,000 boxes", "ms");
    for (name, tiles, bodies) in
        [("alone", 0, 0), ("beside 10,000 tiles of one body", 10_000, 0), ("beside 10,000 static bodies", 0, 10_000)]
    {
        let mut world = pyramid(tiles, bodies)?;
        let mut ring: [Snapshot; 8] = std::array::from_fn(|_| world.snapshot());
        let time = time_of(|| {
            world.restore(&ring[0]);
            world.step(TIME_STEP)?;
            ring.rotate_right(1);
            world.snapshot_into(&mut ring[0]);
            Ok(())
        })?;
        println!("{name:<40} {time:>8.3}");
    }

    let snapshot = pyramid(0, 0)?.snapshot();
    let bytes = snapshot.to_bytes();
    let (writing, reading) = (time_of(|| Ok(snapshot.to_bytes()))?, time_of(|| Ok(Snapshot::from_bytes(&bytes)?))?);
    println!(
        "\nAs {} KiB of bytes, they take {writing:.2} ms to write and {reading:.2} ms to read.",
        bytes.len() / 1024
    );
    Ok(())
}
