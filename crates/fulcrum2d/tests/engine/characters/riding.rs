//! Ground that moves, or lets it through.

use super::*;

#[test]
fn rides_a_one_way_lift_up_and_down() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        let lift = level.place(BodyType::Kinematic, [0.0, -0.1], level.block(3.0, 0.2).one_way([0.0, 1.0]));
        let (speed, across) = if seed == 0 { (2.0, 0.0) } else { (dice.between(0.5, 12.0), dice.between(-4.0, 4.0)) };
        for way in [1.0, -1.0, 0.0, -1.0, 1.0] {
            level.drive(lift, [across * way, speed * way]);
            for _ in 0..20 + dice.below(60) {
                level.run_grounded(DT);
                assert!((level.feet() - level.at(lift)).distance(Vec2::new(0.0, 0.1)) < SKIN);
            }
        }
    }
}

#[test]
fn a_lift_picks_it_up_from_the_floor_and_sets_it_down() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        let (floor, speed) = (level.floor(), dice.between(1.0, 15.0));
        let lift = level.place(BodyType::Kinematic, [0.0, -1.0], level.block(3.0, 0.04).one_way([0.0, 1.0]));
        for (way, ground) in [(1.0, lift), (-1.0, floor)] {
            level.drive(lift, [0.0, speed * way]);
            level.run_grounded(3.0 / speed);
            assert_eq!(level.hero().ground().unwrap().body, ground);
            assert_near(level.feet().y, (level.at(lift).y + 0.02).max(0.0), SKIN);
        }
    }
}

#[test]
fn rides_a_plank_that_is_turned_about_a_point() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [3.0, 0.0]);
        let plank = level.block(8.0, 0.2);
        let plank = if seed % 2 == 0 { plank } else { plank.one_way([0.0, 1.0]) };
        let plank = level.place([BodyType::Static, BodyType::Kinematic][dice.below(2)], [1.0, -0.1], plank);
        let (pivot, rate) = (level.to_world(dice.point(1.0)), dice.between(0.2, 1.5));
        level.run(DT);
        for (way, swing) in [(1.0, 0.6), (-1.0, 1.2), (1.0, 0.6)] {
            for _ in 0..(swing / rate / DT) as usize {
                level.world.body_mut(plank).unwrap().turn_about(pivot, way * rate * DT).unwrap();
                level.run_grounded(DT);
                // The hero's lowest point, across the plank, is on a round foot or at a corner.
                let (plank, hero) = (level.world.body(plank).unwrap(), level.world.body(level.hero).unwrap());
                let height =
                    |x: f32, y: f32| plank.local_point(hero.world_point(Vec2::new(x, y) * level.unit)).y / level.unit;
                let r = level.radius;
                let lowest =
                    if matches!(seed % 7, 3 | 6) { height(r, 0.0).min(height(-r, 0.0)) } else { height(0.0, r) - r };
                assert_near(lowest, 0.1, SKIN * 1.3);
            }
        }
        assert_near(
            level.world.body(plank).unwrap().local_point(level.to_world(level.feet())).x / level.unit,
            2.0,
            0.05,
        );
    }
}

#[test]
fn jumps_through_a_one_way_platform_and_drops_back() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        level.floor();
        let thickness = dice.between(0.02, 0.5);
        for i in -4..4 {
            let tile = level.block(0.5, thickness).one_way([0.0, 1.0]);
            level.place(BodyType::Static, [i as f32 * 0.5 + 0.25, 2.0 - 0.5 * thickness], tile);
        }
        for (speed, lands) in [(6.0, 0.0), (8.0, 2.0)] {
            level.run(0.1);
            level.jump(speed);
            level.run(speed / 10.0);
            assert_near(level.feet().y, speed * speed / 20.0, 0.01);
            level.run(1.0);
            assert_near(level.feet().y, lands, SKIN);
        }
        for _ in 0..2 {
            level.steer().drop_through();
            level.run(1.0);
            assert_near(level.feet().y, 0.0, SKIN);
            assert_near(level.feet().x, 0.0, 1e-3);
        }
    }
}

#[test]
fn drops_through_a_moving_lift() {
    for speed in [-4.0, 4.0] {
        let (mut level, _) = Level::new(0, [0.0, 0.0]);
        let lift = level.place(BodyType::Kinematic, [0.0, -0.1], block(3.0, 0.2).one_way([0.0, 1.0]));
        level.run(DT);
        level.drive(lift, [0.0, speed]);
        level.run_grounded(0.5);
        level.steer().drop_through();
        level.run(1.0);
        assert_near(level.feet().y - level.at(lift).y, -4.9, 0.1);
    }
}

#[test]
fn keeps_the_speed_of_its_platform_through_a_jump() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    let cart = level.place(BodyType::Kinematic, [0.0, -0.1], block(1.0, 0.2));
    level.run(DT);
    level.drive(cart, [7.0, 0.0]);
    level.run(0.2);
    level.jump(5.0);
    level.run(1.5);
    assert_near(level.feet().x, level.at(cart).x, 0.13);
    assert!(level.hero().is_grounded());
}

#[test]
fn a_conveyor_carries_it() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    level.place(BodyType::Static, [0.0, -0.5], block(20.0, 1.0).conveyor_speed(2.0));
    level.run(1.0);
    assert_near(level.feet().x, 2.0, 0.01);
}

#[test]
fn hopping_on_a_moving_platform_lands_on_the_same_spot() {
    for seed in 0..42 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.004]);
        let platform = level.place(BodyType::Kinematic, [0.0, -0.1], level.block(4.0, 0.2));
        level.drive(platform, [dice.between(-8.0, 8.0), dice.between(0.0, 3.0) * (seed % 2) as f32]);
        for _ in 0..5 {
            level.run(1.1);
            assert_near(level.feet().x - level.at(platform).x, 0.0, 0.005);
            level.jump(dice.between(2.0, 5.0));
        }
    }
}
