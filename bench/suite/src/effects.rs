//! What craters and water cost.

use std::time::{Duration, Instant};

use anyhow::Result;
use fulcrum2d::{BodyDef, BodyType, ColliderDef, Cut, Outline, Shape, Vec2, Water, World, WorldDef};

use crate::compare::median_ms;
use crate::script::TIME_STEP;

const CRATERS: u32 = 200;
const BODIES: u32 = 2000;

/// Numbers from 0 to 1 that never bunch.
fn scatter(index: u32) -> f32 {
    (f64::from(index) * 0.618_033_988_75).fract() as f32
}

fn hills(x: f32) -> f32 {
    4.0 * (0.05 * x).sin() + (0.31 * x).sin() + 0.1 * (2.3 * x).sin()
}

/// The time of each crater of a meter's radius, with all of the next step. The hills have a vertex every 10 cm, and 100 crates lie on them.
fn craters(vertices: u32) -> Result<Vec<Duration>> {
    let (mut world, width) = (World::default(), 0.1 * vertices as f32);
    let top = (0..vertices).map(|i| 0.1 * i as f32 - width / 2.0).map(|x| Vec2::new(x, hills(x)));
    let ring = top.chain([Vec2::new(width / 2.0, -30.0), Vec2::new(-width / 2.0, -30.0)]);
    let ground = world.create_body(BodyDef::default())?;
    world.create_collider(ground, Shape::outline(&Outline::new([ring])?)?)?;
    let place = |index: u32| {
        let x = (scatter(index) - 0.5) * 0.98 * width;
        Vec2::new(x, hills(x))
    };
    for index in 0..100 {
        let body = world.create_body(BodyDef::new(BodyType::Dynamic).position(place(2 * index) + Vec2::Y))?;
        world.create_collider(body, Shape::rectangle(1.0, 1.0)?)?;
    }
    let mut times = Vec::new();
    for index in 0..CRATERS {
        (0..if index == 0 { 600 } else { 30 }).try_for_each(|_| world.step(TIME_STEP))?;
        let cut = Cut::carve(Shape::circle(1.0)?, place(index)).fall_below(10.0);
        let start = Instant::now();
        anyhow::ensure!(world.cut(ground, &cut)?.is_some(), "a crater missed the ground");
        world.step(TIME_STEP)?;
        times.push(start.elapsed());
    }
    Ok(times)
}

/// The mean time of a step of boxes and balls that have settled in a tank, awake. In water, they are half as dense as that.
fn tank(width: f32, is_wet: bool) -> Result<Duration> {
    let (mut world, columns) = (World::new(WorldDef::default().sleep(false))?, (width / 1.25) as u32);
    let tank = world.create_body(BodyDef::default())?;
    for (size, at) in
        [([width, 1.0], [width / 2.0, -0.5]), ([1.0, 400.0], [-0.5, 0.0]), ([1.0, 400.0], [width + 0.5, 0.0])]
    {
        world.create_collider(tank, Shape::rectangle(size[0], size[1])?.placed(at, 0.0)?)?;
    }
    let level = if is_wet { 5.0 + BODIES as f32 / width } else { 0.0 };
    if is_wet {
        let water = Shape::rectangle(width + 2.0, level)?.placed([width / 2.0, level / 2.0], 0.0)?;
        world.create_collider(tank, ColliderDef::new(water).area(Water::new(2.0)))?;
    }
    for index in 0..BODIES {
        let cell = Vec2::new((index % columns) as f32 + 0.4 + 0.2 * scatter(index), (index / columns) as f32 + 0.5);
        let body = world.create_body(BodyDef::new(BodyType::Dynamic).position(1.25 * cell + level * Vec2::Y))?;
        world.create_collider(body, if index % 2 == 0 { Shape::rectangle(0.9, 0.9)? } else { Shape::circle(0.45)? })?;
    }
    (0..900).try_for_each(|_| world.step(TIME_STEP))?;
    let start = Instant::now();
    (0..300).try_for_each(|_| world.step(TIME_STEP))?;
    Ok(start.elapsed() / 300)
}

pub fn print_tables(repeats: usize) -> Result<()> {
    println!("{:<40} {:>8} {:>8}", "a crater and the next step, ms", "median", "worst");
    for vertices in [10_000, 100_000] {
        let runs = (0..repeats).map(|_| craters(vertices)).collect::<Result<Vec<_>>>()?;
        let worst = median_ms(runs.iter().filter_map(|run| run.iter().copied().max()).collect());
        println!("{:<40} {:>8.3} {worst:>8.3}", format!("{vertices} vertices"), median_ms(runs.concat()));
    }

    let time = |width, is_wet| (0..repeats).map(|_| tank(width, is_wet)).collect::<Result<_>>().map(median_ms);
    println!("\n{:<40} {:>8} {:>8}", "a step of 2,000 bodies", "ms", "ratio");
    let dry = time(80.0, false)?;
    let cases = [
        ("a dry pile, 80 m wide", dry),
        ("that pile afloat", time(80.0, true)?),
        ("each afloat by itself", time(2500.0, true)?),
    ];
    cases.iter().for_each(|(name, time)| println!("{name:<40} {time:>8.3} {:>8.2}", time / dry));
    Ok(())
}
