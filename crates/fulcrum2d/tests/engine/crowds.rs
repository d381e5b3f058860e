//! Colliders heaped in one place, whose pairs would fill memory.

use fulcrum2d::*;

use crate::support::*;

fn is_refused(world: &mut World) -> bool {
    let (before, result) = (world.state_hash(), world.step(0.02));
    assert!(result.is_ok() || matches!(result, Err(Error::Crowded { .. })) && world.state_hash() == before);
    result.is_err()
}

fn spread(world: &mut World, bodies: &[BodyId], gap: f32) {
    for (&body, i) in bodies.iter().zip(0_u16..) {
        world.body_mut(body).unwrap().teleport(Vec2::new((i % 50).into(), (i / 50).into()) * gap, 0.0).unwrap();
    }
}

#[test]
fn a_crowd_is_refused_until_it_is_spread_out() {
    for threads in [1, 3] {
        let mut world = world_with(WorldDef::default().threads(threads));
        // 1,447 make 1,046,181 pairs, of the 1,046,304 that they may.
        let bodies: Vec<_> = (0..1448).map(|_| add(&mut world, dynamic([0.0, 0.0]), ball(0.5))).collect();
        assert!(is_refused(&mut world) && is_refused(&mut world));
        spread(&mut world, &bodies, 2.0);
        assert!(!is_refused(&mut world));

        // One that forms later is found within a step, which goes without its pairs.
        spread(&mut world, &bodies, 0.0);
        assert_eq!([(); 3].map(|()| is_refused(&mut world)), [false, true, true]);
        spread(&mut world, &bodies, 0.9);
        assert!(!is_refused(&mut world));
        assert!(world.body(bodies[51]).unwrap().contacts().count() >= 4);
    }
}

#[test]
fn the_limit_counts_only_pairs_that_may_meet() {
    let (mut ghosts, mut sensed) = (World::default(), World::default());
    for _ in 0..3000 {
        add(&mut ghosts, dynamic([0.0, 0.0]), ball(0.5).filter(Filter::default().group(-1)));
    }
    // A million pairs, which is just within it.
    for i in 0..1000_u16 {
        add(&mut sensed, fixed([0.0, 0.0]), block(5000.0, 9.0).sensor(true));
        add(&mut sensed, dynamic([2.0 * f32::from(i), 0.0]), ball(0.5));
    }
    assert!(!is_refused(&mut ghosts) && !is_refused(&mut sensed));
}
