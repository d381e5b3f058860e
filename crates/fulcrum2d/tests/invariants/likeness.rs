//! A scene goes alike however it is seen.
//!
//! Collisions magnify rounding, so a scene is compared with its twin only for as long as copies that differ from it
//! by a hair stay with it too.

use fulcrum2d::{BodyId, BodyType, Vec2, World, WorldDef};

use crate::scene::{Scene, spread};
use crate::support::*;
use crate::{Verdict, require};

const STEPS: usize = 40;

/// In sizes of an item: how far the copies are nudged, how far they may drift, and how far the twin may by then.
const NUDGE: f32 = 1e-3;
const STEADY: f32 = 0.02;
const ALIKE: f32 = 0.1;

/// Where each item is in the room, after each step.
fn trace((mut world, bodies): (World, Vec<BodyId>)) -> Vec<Vec<Vec2>> {
    let step = |_| {
        run(&mut world, 1);
        bodies.iter().map(|&body| position(&world, body) - position(&world, bodies[0])).collect()
    };
    (0..STEPS).map(step).collect()
}

fn awake() -> WorldDef {
    WorldDef::default().sleep(false)
}

/// `twin` gives a transformed scene, and what takes its positions back.
fn goes_alike(seed: u64, twin: impl Fn(Scene, &mut Dice) -> ((World, Vec<BodyId>), Vec2)) -> Verdict {
    let dice = &mut Dice::new(seed);
    let (count, speed) = (spread(dice, 1.0, 12.0) as usize, spread(dice, 1.0, 15.0));
    let scene = Scene::random(dice, BodyType::Kinematic, count, speed);
    let original = trace(scene.build(awake()));
    let apart = |other: &[Vec<Vec2>], back: Vec2, step: usize| {
        original[step].iter().zip(&other[step]).map(|(&a, &b)| a.distance(b * back) / scene.size).fold(0.0, f32::max)
    };
    let mut steady = STEPS;
    for _ in 0..8 {
        let mut nudged = scene.clone();
        nudged.items[1..].iter_mut().for_each(|item| item.position += dice.point(NUDGE * scene.size));
        let nudged = trace(nudged.build(awake()));
        steady = (0..steady).find(|&step| apart(&nudged, Vec2::ONE, step) > STEADY).unwrap_or(steady);
    }
    let (built, back) = twin(scene.clone(), dice);
    let twin = trace(built);
    for step in 0..steady {
        let apart = apart(&twin, back, step);
        require!(apart < ALIKE, "{apart:.2} sizes apart in step {step} of {steady}: {}", scene.describe());
    }
    Ok(())
}

pub fn a_mirrored_scene_goes_alike(seed: u64) -> Verdict {
    let flip = Vec2::new(-1.0, 1.0);
    goes_alike(seed, |mut scene, _| {
        for item in &mut scene.items {
            (item.position, item.velocity) = (item.position * flip, item.velocity * flip);
            (item.angle, item.spin) = (-item.angle, -item.spin);
            item.parts.iter_mut().flat_map(|part| &mut part.ring).for_each(|point| *point *= flip);
        }
        (scene.build(awake()), flip)
    })
}

/// Lengths change and times do not.
pub fn a_scaled_scene_goes_alike(seed: u64) -> Verdict {
    goes_alike(seed, |mut scene, dice| {
        let scale = spread(dice, 0.01, 100.0);
        (scene.gravity, scene.threshold) = (scene.gravity * scale, scene.threshold * scale);
        for item in &mut scene.items {
            (item.position, item.velocity) = (item.position * scale, item.velocity * scale);
            for part in &mut item.parts {
                part.radius *= scale;
                part.ring.iter_mut().for_each(|point| *point *= scale);
            }
        }
        (scene.build(awake().units_per_meter(scale)), Vec2::splat(1.0 / scale))
    })
}

pub fn a_scene_on_a_lift_goes_alike(seed: u64) -> Verdict {
    goes_alike(seed, |scene, dice| (scene.carried(dice.point(20.0)).build(awake()), Vec2::ONE))
}

/// It is the last of them to be made.
pub fn a_scene_among_copies_goes_alike(seed: u64) -> Verdict {
    goes_alike(seed, |scene, _| {
        let mut world = world_with(awake().gravity(scene.gravity));
        for i in 0..100 {
            scene.add_to(&mut world, Vec2::new((1 + i % 10) as f32, (i / 10) as f32) * 5.0 * scene.limit);
        }
        let bodies = scene.add_to(&mut world, Vec2::ZERO);
        ((world, bodies), Vec2::ONE)
    })
}
