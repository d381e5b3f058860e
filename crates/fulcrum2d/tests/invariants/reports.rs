//! Events agree with each other and with the geometry.

use std::collections::BTreeSet;

use fulcrum2d::{BodyType, ColliderId, Placement, Vec2, World, WorldDef};
use glam::DVec2;

use crate::scene::{Part, Scene, any_count, spread};
use crate::support::*;
use crate::{Verdict, require};

pub fn events_pair_up(seed: u64) -> Verdict {
    let dice = &mut Dice::new(seed);
    let (count, speed) = (any_count(dice), spread(dice, 1.0, 100.0));
    let scene = Scene::random(dice, BodyType::Static, count, speed);
    let (mut world, bodies) = scene.build(WorldDef::default());
    let (mut touching, key) = (BTreeSet::new(), |a: ColliderId, b: ColliderId| (a.min(b), a.max(b)));
    for step in 0..=90 {
        if step == 90 {
            bodies.iter().for_each(|&body| world.remove_body(body).unwrap());
        }
        run(&mut world, 1);
        let events = world.events();
        for touch in events.contacts_begun() {
            require!(touching.insert(key(touch.a, touch.b)), "a contact begins twice in step {step}");
        }
        for hit in events.hits() {
            require!(touching.contains(&key(hit.a, hit.b)), "a hit has no contact in step {step}");
        }
        for touch in events.contacts_ended() {
            require!(touching.remove(&key(touch.a, touch.b)), "a contact ends unbegun in step {step}");
        }
    }
    require!(touching.is_empty(), "{} contacts never end", touching.len());
    Ok(())
}

/// From a point to the surface of a collider's body, which is at some pose.
fn distance(scene: &Scene, world: &World, collider: ColliderId, pose: Placement, point: Vec2) -> f64 {
    let collider = world.collider(collider).unwrap();
    let item = &scene.items[world.body(collider.body()).unwrap().user_data() as usize];
    let local = DVec2::from_angle(-f64::from(pose.angle)).rotate(point.as_dvec2() - pose.position.as_dvec2());
    let from = |part: &Part| {
        signed_distance(&[part.ring.iter().map(|point| point.as_dvec2()).collect()], local) - f64::from(part.radius)
    };
    item.parts.iter().map(|part| from(part).abs()).fold(f64::MAX, f64::min)
}

/// The first hit of a few bodies in flight lies on both surfaces at the poses that it gives, and those are the
/// poses that the bodies have at its time.
pub fn hits_are_where_they_say(seed: u64) -> Verdict {
    let dice = &mut Dice::new(seed);
    let (count, speed) = (1 + dice.below(6), spread(dice, 2.0, 200.0));
    let mut scene = Scene::random(dice, BodyType::Static, count, speed);
    scene.gravity = Vec2::ZERO;
    let (mut world, bodies) = scene.build(WorldDef::default().hit_speed(0.0));
    let starts: Vec<_> = bodies.iter().map(|&body| world.body(body).unwrap().center_of_mass()).collect();
    for step in 0..600 {
        run(&mut world, 1);
        let Some(hit) = world.events().hits().iter().min_by(|a, b| a.time.total_cmp(&b.time)) else { continue };
        let tolerance = 0.005 + 0.05 * scene.size;
        for (collider, body, pose) in [(hit.a, hit.body_a, hit.pose_a), (hit.b, hit.body_b, hit.pose_b)] {
            let off = distance(&scene, &world, collider, pose, hit.point);
            require!(off < tolerance.into(), "the point is {off:.3} m off a surface: {}", scene.describe());
            let body = world.body(body).unwrap();
            let local = body.local_point(body.center_of_mass());
            let index = body.user_data() as usize;
            let expected = starts[index] + scene.items[index].velocity * (step as f32 * DT + hit.time);
            let off = expected.distance(pose.position + Vec2::from_angle(pose.angle).rotate(local));
            require!(off < tolerance, "a pose is {off:.3} m off its path: {}", scene.describe());
        }
        break;
    }
    Ok(())
}
