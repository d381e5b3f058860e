//! Explosions that go by width, and those that walls block.

use fulcrum2d::{Explosion, Shape, Vec2};

use crate::support::*;

#[test]
fn by_width_a_body_gets_what_faces_the_blast() {
    let capsule = Shape::capsule([0.0, -0.5], [0.0, 0.5], 0.25).unwrap();
    for (collider, angle, width) in [
        (block(0.05, 0.05), 0.0, 0.05),
        (block(0.2, 2.0), 0.0, 2.0),
        (block(0.2, 2.0), std::f32::consts::FRAC_PI_2, 0.2),
        (block(1.0, 1.0), std::f32::consts::FRAC_PI_4, 2f32.sqrt()),
        (ball(0.5), 1.0, 1.0),
        (capsule.into(), 0.0, 1.5),
    ] {
        let mut world = weightless();
        let body = add(&mut world, dynamic([50.0, 0.0]).angle(angle), collider);
        world.explode(Explosion::new([0.0, 0.0], 1e6, 3.0).by_width(true)).unwrap();
        let body = world.body(body).unwrap();
        assert!(
            (body.velocity() * body.mass()).distance(Vec2::X * 3.0 * width) < 0.06 * width,
            "{width}: {}",
            body.velocity() * body.mass()
        );
        assert!(body.spin().abs() * width < 0.01 * body.velocity().x);
    }
}

#[test]
fn a_top_speed_holds_a_chip_and_leaves_a_crate_alone() {
    let mut world = weightless();
    let [chip, crate_] =
        [(-2.0, 0.05), (2.0, 1.0)].map(|(x, size)| add(&mut world, dynamic([x, 0.0]), block(size, size)));
    world.explode(Explosion::new([0.0, 0.0], 3.0, 14.0).max_speed(30.0)).unwrap();
    assert!(velocity(&world, chip).distance(Vec2::X * -30.0) < 1e-3 && velocity(&world, crate_) == Vec2::X * 7.0);
    assert!(world.explode(Explosion::new([0.0, 0.0], 3.0, 14.0).max_speed(0.0)).is_err());
}

#[test]
fn a_wall_shields_the_share_that_it_hides() {
    for by_width in [false, true] {
        let speed = |wall: Option<(fulcrum2d::BodyDef, f32)>, blocked: bool| {
            let mut world = weightless();
            // The blast and the crate both lie on the ground.
            ground(&mut world);
            let crate_ = add(&mut world, dynamic([10.0, 1.0]), block(1.0, 2.0));
            wall.into_iter()
                .for_each(|(def, height)| _ = add(&mut world, def.position([9.3, 0.5 * height]), block(0.2, height)));
            world.explode(Explosion::new([0.0, 0.0], 100.0, 5.0).by_width(by_width).blocked(blocked)).unwrap();
            velocity(&world, crate_).x
        };
        let (open, wall) = (speed(None, false), |height: f32| Some((fixed(Vec2::ZERO), height)));
        assert_eq!(
            [speed(None, true), speed(wall(3.0), false), speed(Some((dynamic(Vec2::ZERO), 3.0)), true)],
            [open; 3]
        );
        assert_eq!([speed(wall(3.0), true), speed(Some((kinematic(Vec2::ZERO), 3.0)), true)], [0.0; 2]);
        assert_near(speed(wall(1.0), true) / open, 0.5, 0.07);
    }
}
