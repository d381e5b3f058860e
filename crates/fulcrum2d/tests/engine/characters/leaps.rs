//! A character's velocity, and what it knows of its surroundings.

use super::*;

#[test]
fn a_jump_leaves_any_slope_that_it_runs_up() {
    for seed in 0..42 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.5]);
        let (degrees, speed) = if seed == 0 { (40.0, 6.0) } else { (dice.between(0.0, 44.0), dice.between(1.0, 12.0)) };
        let (rise, way) = (f32::tan(f32::to_radians(degrees)), [1.0, -1.0][dice.below(2)]);
        level.terrain(
            [Terrain::Outline, Terrain::Polyline][dice.below(2)],
            way,
            &[[-4.0, -4.0 * rise], [40.0, 40.0 * rise]],
        );
        level.run(1.0);
        level.walk(way * speed);
        level.run_grounded(0.2);
        level.jump(5.0);
        let aloft = (0..90).take_while(|_| (level.run(DT), !level.hero().is_grounded()).1).count();
        assert!((28..=60).contains(&aloft), "{aloft} steps at {degrees}° and {speed} m/s");
    }
}

#[test]
fn it_keeps_the_speed_of_a_conveyor_that_it_jumps_or_falls_from() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        let (speed, jumps) = (dice.between(1.0, 4.0) * [1.0, -1.0][dice.below(2)], seed % 2 == 0);
        let belt = level.block(if jumps { 50.0 } else { 0.4 }, 1.0).conveyor_speed(speed * level.unit);
        level.place(BodyType::Static, [0.0, -0.5], belt);
        level.run(0.8);
        let start = level.feet().x;
        if jumps {
            assert_near(level.to_level(level.hero().velocity()).x, speed, 1e-3);
            level.jump(5.0);
        }
        level.run(50.0 * DT);
        assert!(!level.hero().is_grounded());
        assert_near(level.feet().x - start, speed * 50.0 * DT, if jumps { 1e-3 } else { 0.3 * speed.abs() });
    }
}

#[test]
fn it_goes_on_at_the_velocity_that_it_had_as_a_dynamic_body() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        let (hero, thrown) = (level.hero, dice.point(9.0));
        level.run(0.5);
        level.world.body_mut(hero).unwrap().set_body_type(BodyType::Dynamic);
        assert_near(level.speed_of(hero).y, -5.0, 0.1);
        level.drive(hero, thrown.into());
        level.run(DT);
        level.world.body_mut(hero).unwrap().set_body_type(BodyType::Kinematic);
        level.run(0.5 - DT);
        assert!(level.to_level(level.hero().velocity()).distance(thrown - Vec2::Y * 5.0) < 1e-3);
    }
}

#[test]
fn a_velocity_that_is_set_is_read_back_and_lasts_until_it_recovers() {
    for seed in 0..40 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        let (cart, walk) =
            (level.place(BodyType::Kinematic, [0.0, -0.5], level.block(80.0, 1.0)), dice.between(-3.0, 3.0));
        level.drive(cart, [2.0, 0.0]);
        level.walk(walk);
        level.run(0.2);
        let wish = Vec2::new(dice.between(-9.0, 9.0), [0.0, 5.0][seed as usize % 2]);
        let (velocity, start) = (level.to_world(wish), level.feet());
        level.steer().set_velocity(velocity).unwrap();
        assert!(level.to_level(level.hero().velocity()).distance(wish) < 1e-3);
        if wish.y > 0.0 {
            level.run(0.5);
            assert!((level.feet() - start).distance(Vec2::new(0.5 * wish.x, 1.25)) < 2e-3);
        } else {
            level.run_grounded(1.0);
            let extra = wish.x - 2.0 - walk;
            assert_near(level.feet().x - start.x, 2.0 + walk + extra * extra.abs() / 40.0, 0.01 * extra.abs() + 0.001);
        }
        level.run(2.0);
        assert!(level.to_level(level.hero().velocity()).distance(Vec2::X * (2.0 + walk)) < 1e-3);
    }
}

#[test]
fn it_knows_its_wall_its_ceiling_and_its_crate_at_rest() {
    for seed in 0..20 {
        let (mut level, _) = Level::new(seed, [0.0, 0.004]);
        let floor = level.floor();
        level.run(0.1);
        assert!(matches!((level.hero().contacts(), level.hero().wall(), level.hero().ceiling()), ([_], None, None)));
        let wall = level.place(BodyType::Static, [-level.radius - 0.504, 2.0], level.block(1.0, 4.0));
        let ceiling = level.place(BodyType::Static, [0.0, level.height() + 0.108], level.block(0.2, 0.2));
        let load = level.load([level.radius + 0.504, 0.5], [1.0, 1.0], 1.0);
        level.run(2.0);
        let hero = level.hero();
        assert!(all_asleep(&level.world) && hero.hits().is_empty());
        assert!(hero.contacts().iter().map(|it| it.body).eq([floor, wall, ceiling, load]));
        assert_eq!([hero.wall().unwrap().body, hero.ceiling().unwrap().body], [wall, ceiling]);
        assert!(hero.wall().unwrap().normal.distance(level.to_world([1.0, 0.0]) / level.unit) < 1e-3);
    }
}

#[test]
fn a_stair_that_it_climbs_is_no_wall() {
    on_terrain(&ledge(0.25), |level, speed| {
        level.walk(speed);
        while level.feet().x.abs() < 3.0 {
            level.run_grounded(DT);
            assert!(level.hero().wall().is_none() || level.feet().y < SKIN, "at {}", level.feet());
        }
    });
}

#[test]
fn letting_go_of_the_stick_does_not_speed_up_a_wall_jump() {
    for (seed, held) in (0..12).zip([6.0, 2.0, 0.0].into_iter().cycle()) {
        let (mut level, _) = Level::new(seed, [0.0, 0.0]);
        level.walk(held);
        let leap = level.to_world([-4.0, 9.0]);
        level.steer().set_velocity(leap).unwrap();
        for (stick, expected) in [(held, -4.0), (0.5 * held, -4.0), (0.0, -4.0), (-3.0, -7.0), (3.0, -1.0)] {
            level.walk(stick);
            level.run(0.1);
            assert_near(level.speed_of(level.hero).x, expected, 1e-3);
        }
    }
}
