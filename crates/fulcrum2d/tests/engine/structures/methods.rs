//! Which bodies are solved directly: those that need it, steadily, and no others, since it takes longer.

use fulcrum2d::{Accuracy, BodyId, JointDef, Revolute, Vec2, Weld, World};

use super::rigs::*;
use crate::support::*;

fn is_direct(world: &World, body: BodyId) -> bool {
    world.body(body).unwrap().accuracy() != Accuracy::Soft
}

/// Whether a body is solved directly, in each of so many steps.
fn methods(world: &mut World, body: BodyId, steps: usize) -> Vec<bool> {
    let step = |_| {
        run(world, 1);
        is_direct(world, body)
    };
    (0..steps).map(step).collect()
}

#[test]
fn a_light_hub_of_hinges_gains_no_speed() {
    for arms in 4..=11u8 {
        let mut world = world_with(fulcrum2d::WorldDef::default().gravity([0.0, 0.0]).sleep(false));
        let hub = add(&mut world, dynamic([0.0, 0.0]).spin(0.01), block(0.3, 0.3));
        for i in 0..arms {
            let at = Vec2::from_angle(std::f32::consts::TAU * f32::from(i) / f32::from(arms)) * 3.0;
            let arm = add(&mut world, dynamic(at), block(0.9, 0.9));
            hinge(&mut world, hub, arm, at * 0.5);
        }
        assert!(methods(&mut world, hub, 300).into_iter().all(|direct| direct), "{arms} arms");
        assert!(top_speed(&world) < 0.01, "{arms} arms");
    }
}

#[test]
fn a_swinging_load_does_not_switch_methods_at_each_swing() {
    for links in [8, 10, 12] {
        let mut world = sleepless();
        let joints = chain(&mut world, Vec2::ZERO, Vec2::X, links, 8.0);
        let end = world.joint(joints[links - 1]).unwrap().body_b();
        let methods = methods(&mut world, end, 600);
        let spells: Vec<_> = methods.chunk_by(|a, b| a == b).filter(|it| it[0]).map(<[bool]>::len).collect();
        assert!(!spells.is_empty() && spells[..spells.len() - 1].iter().all(|&steps| steps >= 20), "{spells:?}");
        assert!(spells[0] >= 20);
    }
}

#[test]
fn a_limb_is_solved_directly_until_a_blow_has_run_through_it() {
    let mut world = weightless();
    let limbs = [0.0, 1.0].map(|x| add(&mut world, dynamic([x, 0.0]), block(0.9, 0.3)));
    hinge(&mut world, limbs[0], limbs[1], [0.5, 0.0]);
    add(&mut world, dynamic([-3.0, 0.0]).velocity([12.0, 0.0]), ball(0.3));
    let steps = methods(&mut world, limbs[1], 60).into_iter().filter(|&direct| direct).count();
    assert!((3..10).contains(&steps), "{steps} steps");
}

#[test]
fn the_larger_bodies_of_a_mixed_heap_are_no_loads() {
    // In a larger heap, heavier ones are none either.
    for (side, ratio) in [(12, 18.0), (60, 60.0)] {
        let mut world = sleepless();
        ground(&mut world);
        let at =
            |i: usize| [(i % (2 * side)) as f32 + 0.5 * (i / (2 * side) % 2) as f32, 0.5 + (i / (2 * side)) as f32];
        let density = |i: usize| if i + side == side * side { ratio } else { 1.0 };
        let heap: Vec<_> =
            (0..side * side).map(|i| add(&mut world, dynamic(at(i)), block(1.0, 1.0).density(density(i)))).collect();
        run(&mut world, 20);
        assert!(!is_direct(&world, heap[side * side - side]), "{side}");
    }
}

#[test]
fn a_short_stack_of_thin_plates_is_no_tower() {
    for (plates, is_tower) in [(4, false), (12, true)] {
        let mut world = sleepless();
        ground(&mut world);
        let stack: Vec<_> =
            (0..plates).map(|i| add(&mut world, dynamic([0.0, 0.03 + 0.06 * i as f32]), block(2.0, 0.06))).collect();
        assert_eq!(methods(&mut world, stack[1], 120)[119], is_tower, "{plates} plates");
    }
}

#[test]
fn a_short_stack_that_is_leaned_on_is_no_tower() {
    for (plates, pressed, is_tower) in [(7u8, 0, true), (7, 3, true), (7, 4, false), (7, 7, false), (8, 8, true)] {
        let mut world = sleepless();
        ground(&mut world);
        add(&mut world, fixed([1.5, 1.0]), block(1.0, 2.0).friction(0.0));
        let plate = |i| add(&mut world, dynamic([0.0, 0.02 + 0.04 * f32::from(i)]), block(2.0, 0.04).friction(0.0));
        let stack: Vec<_> = (0..plates).map(plate).collect();
        assert!(methods(&mut world, stack[1], 60)[59], "{plates} plates, standing free");
        for _ in 0..120 {
            stack[..pressed].iter().for_each(|&plate| world.body_mut(plate).unwrap().apply_force([3.0, 0.0]).unwrap());
            run(&mut world, 1);
        }
        assert_eq!(is_direct(&world, stack[1]), is_tower, "{pressed} of {plates} plates are pressed to a wall");
    }
}

#[test]
fn a_loop_that_is_far_too_short_pulls_with_a_bounded_force() {
    for open in [0.1, 0.3, 1.0] {
        let mut world = sleepless();
        taut_bridge(&mut world, 20, open);
        run(&mut world, 300);
        let mass: f32 = world.bodies().map(|body| body.mass()).sum();
        let pull = world.joints().map(|joint| joint.force().length()).fold(0.0, f32::max);
        assert!(pull < 500.0 * mass, "open by {open}: {pull} N on {mass} kg");
    }
}

#[test]
fn a_machine_heeds_the_further_of_two_close_limits() {
    for spin in [-80.0f32, -30.0, 30.0, 80.0] {
        let mut world = weightless();
        let (post, start) = (world.create_body(fixed([0.0, 0.0])).unwrap(), -0.01 * spin.signum());
        let wheel = [1.0, 0.5].map(|size| add(&mut world, dynamic([0.0, 0.0]).angle(start).spin(spin), ball(size)));
        world.create_joint(JointDef::new(wheel[0], wheel[1], Weld::default())).unwrap();
        let axle = JointDef::new(post, wheel[0], Revolute::default().limits(-0.02, 0.02));
        world.create_joint(axle.reference_angle(0.0)).unwrap();
        run(&mut world, 1);
        // A stop gives by under a hundredth of what the step would have turned.
        let angle = world.body(wheel[0]).unwrap().angle();
        assert!(
            is_direct(&world, wheel[0]) && angle.abs() < 0.02 + 0.01 * spin.abs() * DT,
            "{angle} rad at {spin} rad/s"
        );
    }
}
