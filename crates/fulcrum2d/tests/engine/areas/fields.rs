//! Attraction, gravity, damping and wind.

use fulcrum2d::{Attraction, CharacterDef, Filter, Wind};

use super::*;

#[test]
fn a_circular_orbit_keeps_its_radius_for_a_minute() {
    for falloff in [-1.0, 0.0, 1.0, 1.37, 2.0, 2.5] {
        for (radius, drift) in [(3.0, Vec2::ZERO), (10.0, Vec2::ZERO), (10.0, Vec2::new(3.0, -2.0)), (60.0, Vec2::ZERO)]
        {
            let mut world = weightless();
            let well = Shape::circle(100.0).unwrap().placed([1.0, 0.0], 0.0).unwrap();
            let well = ColliderDef::new(well).area(Attraction::new(10.0, 5.0).falloff(falloff));
            let planet = add(&mut world, kinematic([-1.0, 0.0]).velocity(drift), well);
            let speed = (10.0 * (5.0f32 / radius).powf(falloff) * radius).sqrt();
            let moon =
                add(&mut world, dynamic([radius, 0.0]).velocity(drift + Vec2::Y * speed).spin(2.0), block(0.4, 0.2));
            for step in 0..3600 {
                run(&mut world, 1);
                let distance = position(&world, moon).distance(position(&world, planet) + Vec2::X);
                assert!(
                    (distance / radius - 1.0).abs() < 0.02,
                    "falloff {falloff}, radius {radius}, step {step}: {distance}"
                );
            }
        }
    }
}

#[test]
fn what_falls_through_the_center_of_a_well_is_not_flung_out() {
    let mut world = weightless();
    everywhere(&mut world, Attraction::new(10.0, 5.0));
    let stone = add(&mut world, dynamic([5.0, 0.0]), ball(0.1));
    let far = (0..1200).map(|_| (run(&mut world, 1), position(&world, stone).length()).1).fold(0.0, f32::max);
    assert!(far < 6.0, "{far}");
}

#[test]
fn things_pile_up_and_sleep_on_a_planet_that_a_character_walks_round() {
    let mut world = weightless();
    let planet = add(&mut world, fixed([0.0, 0.0]), ball(10.0));
    world.create_collider(planet, ball(40.0).area(Attraction::new(10.0, 10.0))).unwrap();
    for i in 0..12 {
        let angle = 3.5 + 0.3 * (i / 3) as f32;
        add(
            &mut world,
            dynamic(Vec2::from_angle(angle) * (10.3 + 0.52 * (i % 3) as f32)).angle(angle),
            block(0.5, 1.0),
        );
    }
    let hero = add(&mut world, kinematic([0.0, 12.0]), ball(0.4));
    world.create_character(hero, CharacterDef::default()).unwrap();
    for _ in 0..300 {
        let up = -world.gravity_at(position(&world, hero)).unwrap();
        let mut hero = world.character_mut(hero).unwrap();
        hero.set_up(up).and_then(|()| hero.walk(3.0)).unwrap();
        run(&mut world, 1);
    }
    assert!(world.character(hero).unwrap().is_grounded() && position(&world, hero).y < 3.0);
    assert_eq!(world.bodies().filter(|body| body.is_awake()).count(), 1);
    assert!(world.gravity_at([0.0, 20.0]).unwrap().distance(Vec2::Y * -2.5) < 1e-4);
    assert_eq!(world.gravity_at([0.0, 41.0]), Ok(Vec2::ZERO));
}

#[test]
fn the_gravity_of_the_smallest_area_holds_and_filters_and_scales_count() {
    let mut world = World::default();
    let only_first = Filter::default().mask(1);
    add(&mut world, fixed([0.0, 0.0]), block(40.0, 40.0).filter(only_first).area(Area::default().gravity([2.0, 0.0])));
    // It is turned, and its gravity with it.
    add(
        &mut world,
        fixed([10.0, 0.0]).angle(std::f32::consts::FRAC_PI_2),
        block(10.0, 10.0).area(Area::default().gravity([3.0, 0.0])),
    );
    let cases = [
        (dynamic([-10.0, 0.0]), 1, [2.0, 0.0]),
        (dynamic([10.0, 0.0]), 1, [0.0, 3.0]),
        (dynamic([-10.0, 5.0]).gravity_scale(-2.0), 1, [-4.0, 0.0]),
        (dynamic([-15.0, 0.0]), 2, [0.0, -10.0]),
        (dynamic([0.0, 20.0]), 1, [1.0, -5.0]),
        (dynamic([50.0, 0.0]), 1, [0.0, -10.0]),
    ];
    let bodies = cases
        .clone()
        .map(|(def, category, _)| add(&mut world, def, block(1.0, 1.0).filter(Filter::default().category(category))));
    run(&mut world, 1);
    for (body, (_, _, gravity)) in bodies.into_iter().zip(cases) {
        assert!(
            (velocity(&world, body) / DT).distance(gravity.into()) < 0.01,
            "{gravity:?}: {}",
            velocity(&world, body) / DT
        );
    }
}

#[test]
fn a_ball_bounces_under_an_areas_gravity_as_under_the_worlds() {
    for company in [false, true] {
        let heights = [false, true].map(|is_local| {
            let mut world = World::default();
            world.set_gravity([0.0, if is_local { 30.0 } else { -10.0 }]).unwrap();
            if is_local {
                everywhere(&mut world, Area::default().gravity([0.0, -10.0]));
            }
            ground(&mut world);
            if company {
                add(&mut world, dynamic([0.0, 0.25]), block(3.0, 0.5).density(20.0));
            }
            let ball = add(&mut world, dynamic([0.0, 2.0]), ball(0.25).restitution(1.0));
            run(&mut world, 600);
            (0..120).map(|_| (run(&mut world, 1), position(&world, ball).y).1).fold(0.0, f32::max)
        });
        assert_near(heights[1], heights[0], 0.01);
    }
}

#[test]
fn damping_slows_things_at_its_rates() {
    let mut world = weightless();
    everywhere(&mut world, Area::default().linear_damping(1.0).angular_damping(2.0));
    let body = add(&mut world, dynamic([0.0, 0.0]).velocity([5.0, 0.0]).spin(5.0), block(1.0, 3.0).density(7.0));
    run(&mut world, 60);
    assert_near(velocity(&world, body).x / (5.0 * (-1.0f32).exp()), 1.0, 0.01);
    assert_near(spin(&world, body) / (5.0 * (-2.0f32).exp()), 1.0, 0.01);
}

#[test]
fn wind_pushes_on_the_width_that_faces_it() {
    let sail = ColliderDef::new(Shape::segment([0.0, -1.0], [0.0, 1.0]).unwrap());
    for (collider, angle, width) in [
        (block(0.2, 2.0), 0.0, 2.0),
        (block(2.0, 0.2), 0.0, 0.2),
        (block(1.0, 1.0), 0.5, 1.357),
        (ball(0.5), 0.0, 1.0),
        (sail, 0.0, 2.0),
    ] {
        // The wind reaches all of it, or only its lower half.
        for (height, share) in [(-10.0, 1.0), (0.0, 0.5)] {
            let mut world = weightless();
            basin(&mut world, Wind::new([10.0, 0.0]).density(0.2));
            let body = add(
                &mut world,
                dynamic([0.0, height]).angle(angle).mass(fulcrum2d::MassProperties::new(100.0, [0.0, 0.0], 100.0)),
                collider.clone(),
            );
            run(&mut world, 1);
            let force = velocity(&world, body) * 100.0 / DT;
            assert!(force.distance(Vec2::X * 10.0 * width * share) < 0.1 * width, "{width}, {share}: {force}");
            assert_eq!(spin(&world, body) > 1e-6, share < 1.0);
        }
    }
    let mut world = weightless();
    everywhere(&mut world, Wind::new([10.0, 0.0]));
    let leaf = add(&mut world, dynamic([0.0, 0.0]), block(0.01, 0.2).density(0.01));
    for _ in 0..60 {
        run(&mut world, 1);
        assert!(velocity(&world, leaf).x <= 10.0);
    }
    assert!(velocity(&world, leaf).x > 9.9);
}
