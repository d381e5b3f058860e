//! What mechanics itself demands.

use fulcrum2d::{Body, BodyId, BodyType, Vec2, World, WorldDef};
use glam::DVec2;

use crate::scene::{Scene, any_count, spread};
use crate::support::*;
use crate::{Verdict, require};

fn any_scene(dice: &mut Dice, room: BodyType, fastest: f32) -> Scene {
    let (count, speed) = (any_count(dice), spread(dice, 1.0, fastest));
    Scene::random(dice, room, count, speed)
}

/// `drive` is called before each step, with the room and the time.
fn stays_inside(scene: &Scene, steps: usize, drive: impl Fn(&mut World, BodyId, f32)) -> Verdict {
    let (mut world, bodies) = scene.build(WorldDef::default());
    for step in 0..steps {
        drive(&mut world, bodies[0], step as f32 * DT);
        run(&mut world, 1);
        let room = world.body(bodies[0]).unwrap();
        let back = DVec2::from_angle(-f64::from(room.angle()));
        for (i, &body) in bodies.iter().enumerate().skip(1) {
            let center = world.body(body).unwrap().center_of_mass().as_dvec2();
            let inside = back.rotate(center - room.position().as_dvec2()).abs().max_element() < scene.limit.into();
            require!(inside, "item {i} is out in step {step}: {}", scene.describe());
        }
    }
    Ok(())
}

pub fn nothing_leaves_a_still_room(seed: u64) -> Verdict {
    stays_inside(&any_scene(&mut Dice::new(seed), BodyType::Static, 200.0), 120, |_, _, _| {})
}

/// The room sets off at once, turns, or is shaken.
pub fn nothing_leaves_a_driven_room(seed: u64) -> Verdict {
    let dice = &mut Dice::new(seed);
    let mut scene = any_scene(dice, BodyType::Kinematic, 30.0);
    let (velocity, rate) = (Vec2::from_angle(dice.angle()) * spread(dice, 1.0, 30.0), dice.between(5.0, 30.0));
    match seed % 3 {
        0 => scene.items[0].velocity = velocity,
        1 => scene.items[0].spin = (velocity.x / scene.half).clamp(-10.0, 10.0),
        _ => {}
    }
    stays_inside(&scene, 120, |world, room, time| {
        if seed % 3 == 2 {
            world.body_mut(room).unwrap().set_velocity(velocity * 0.5 * (rate * time).cos()).unwrap();
        }
    })
}

/// The room flies with its cargo, or is thrown around it.
pub fn nothing_leaves_a_dynamic_room(seed: u64) -> Verdict {
    let dice = &mut Dice::new(seed);
    let mut scene = any_scene(dice, BodyType::Dynamic, 30.0);
    let velocity = Vec2::from_angle(dice.angle()) * spread(dice, 1.0, 300.0);
    scene.items[0].spin = dice.between(-3.0, 3.0) / scene.half.max(1.0);
    match seed % 2 {
        0 => scene = scene.carried(velocity),
        _ => scene.items[0].velocity = velocity,
    }
    stays_inside(&scene, 60, |_, _, _| {})
}

fn sum<T: std::iter::Sum>(world: &World, of: impl Fn(Body<'_>, f64) -> T) -> T {
    world.bodies().map(|body| of(body, body.mass().into())).sum()
}

pub fn energy_does_not_rise(seed: u64) -> Verdict {
    let mut scene = any_scene(&mut Dice::new(seed), BodyType::Static, 50.0);
    scene.gravity *= (seed % 3).min(1) as f32;
    let (mut world, _) = scene.build(WorldDef::default());
    let energy = |world: &World| -> f64 {
        sum(world, |body, mass| {
            let height = f64::from(body.center_of_mass().y + scene.half);
            // A velocity is that of the middle of the last substep.
            let velocity = body.velocity() + scene.gravity * (0.5 * DT / world.substeps() as f32);
            let turning = f64::from(body.inertia()) * f64::from(body.spin()).powi(2);
            0.5 * (mass * velocity.as_dvec2().length_squared() + turning) - mass * f64::from(scene.gravity.y) * height
        })
    };
    let start = energy(&world);
    let mut least = start;
    for step in 0..180 {
        run(&mut world, 1);
        let now = energy(&world);
        let rise = 100.0 * (now - least) / start;
        require!(rise <= 2.0, "it has risen by {rise:.1}% in step {step}: {}", scene.describe());
        least = least.min(now);
    }
    Ok(())
}

/// A free room drifts. Its center of mass keeps to its line, which also shows that no body in it waits.
pub fn momentum_is_kept(seed: u64) -> Verdict {
    let dice = &mut Dice::new(seed);
    let mut scene = any_scene(dice, BodyType::Dynamic, 30.0).carried(dice.point(15.0));
    scene.gravity = Vec2::ZERO;
    let (mut world, _) = scene.build(WorldDef::default().sleep(false));
    let mass: f64 = sum(&world, |_, mass| mass);
    let center = |world: &World| sum::<DVec2>(world, |body, mass| body.center_of_mass().as_dvec2() * mass) / mass;
    let velocity = |world: &World| sum::<DVec2>(world, |body, mass| body.velocity().as_dvec2() * mass) / mass;
    let start = (center(&world), velocity(&world));
    run(&mut world, 60);
    let (drift, change) = (center(&world).distance(start.0 + start.1), velocity(&world).distance(start.1));
    require!(drift < 1e-3 && change < 1e-3, "off by {drift:.4} m and {change:.4} m/s: {}", scene.describe());
    Ok(())
}

/// On a lift that is faster than anything in it, each body keeps up in every step.
pub fn no_body_loses_time(seed: u64) -> Verdict {
    let dice = &mut Dice::new(seed);
    let lift = Vec2::from_angle(dice.angle()) * 100.0;
    let scene = any_scene(dice, BodyType::Kinematic, 10.0).carried(lift);
    let (mut world, bodies) = scene.build(WorldDef::default());
    let centers =
        |world: &World| -> Vec<_> { bodies.iter().map(|&it| world.body(it).unwrap().center_of_mass()).collect() };
    for step in 0..90 {
        let before = centers(&world);
        run(&mut world, 1);
        for (i, (from, to)) in before.into_iter().zip(centers(&world)).enumerate() {
            let share = (to - from).dot(lift) / (lift.length_squared() * DT);
            require!(share > 0.5, "item {i} went {share:.2} of its way in step {step}: {}", scene.describe());
        }
    }
    Ok(())
}

pub fn piles_sleep(seed: u64) -> Verdict {
    let mut scene = any_scene(&mut Dice::new(seed), BodyType::Static, 10.0);
    for item in &mut scene.items {
        (item.friction, item.restitution) = (item.friction.max(0.3), item.restitution.min(0.8));
    }
    // A hinged body that hangs free swings for ever.
    scene.joints.retain(|(_, kind)| matches!(kind, fulcrum2d::JointKind::Weld(_)));
    let (mut world, _) = scene.build(WorldDef::default());
    let sleeps = (0..60).any(|_| {
        run(&mut world, 60);
        all_asleep(&world)
    });
    require!(sleeps, "awake after a minute: {}", scene.describe());
    Ok(())
}
