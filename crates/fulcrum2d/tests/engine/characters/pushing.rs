//! Pushing, lifting and standing on dynamic bodies, in proportion to mass.

use super::*;

fn standing(seed: u64, mass: f32) -> (Level, Dice) {
    let (mut level, dice) = Level::new(seed, [0.0, 0.0]);
    level.floor();
    level.equip(mass, CharacterDef::default());
    (level, dice)
}

#[test]
fn a_jump_is_shared_with_what_is_on_its_head() {
    for (seed, mass) in (0..40).map(|seed| (seed, [0.01, 1.0, 19.0, 76.0, 300.0][seed as usize / 8])) {
        let (mut level, _) = standing(seed, 76.0);
        let hat = level.load([0.0, level.height() + 0.054], [0.4, 0.1], mass);
        level.world.body_mut(hat).unwrap().set_fixed_rotation(true);
        level.run(0.5);
        level.jump(6.0);
        let (mut highest, expected) = (0f32, 1.8 * (76.0 / (76.0 + mass)).powi(2));
        for _ in 0..120 {
            level.run(DT);
            highest = highest.max(level.feet().y - 0.004);
            assert_near(level.at(hat).y - level.feet().y, level.height() + 0.05, 0.1);
        }
        // It must first open the gap that it keeps, which the hat has settled through.
        assert_near(highest, expected, 0.02 * expected + 0.007);
    }
}

#[test]
fn a_feather_in_the_air_is_no_ceiling_but_one_under_a_ceiling_is() {
    for seed in 0..28 {
        let ((mut level, mut dice), roofed) = (standing(seed, 76.0), seed % 2 == 0);
        let (top, gap) = (level.height() + 0.004, dice.between(0.1, 0.9));
        let feather = level.load([0.0, top + gap + 0.05], [0.4, 0.1], 0.01);
        level.world.body_mut(feather).unwrap().set_gravity_scale(0.0).unwrap();
        level.place(BodyType::Static, [0.0, top + if roofed { 1.11 } else { 99.0 }], level.block(9.0, 0.02));
        level.run(0.1);
        level.jump(6.0);
        let mut highest = 0f32;
        for _ in 0..90 {
            level.run(DT);
            highest = highest.max(level.feet().y - 0.004);
            assert!(!roofed || level.at(feather).y < top + 1.06);
        }
        assert_near(highest, if roofed { 1.0 } else { 1.8 }, 0.02);
    }
}

#[test]
fn it_pushes_a_row_of_light_boxes_at_its_full_speed() {
    for seed in 0..60 {
        let (mut level, mut dice) = standing(seed, 76.0);
        let (gravity, speed) = ([10.0, 30.0][dice.below(2)], if seed < 12 { 3.0 } else { dice.between(0.5, 7.0) });
        level.world.set_gravity(level.to_world([0.0, -gravity])).unwrap();
        let (way, size) = ([1.0, -1.0][dice.below(2)], dice.between(0.7, 1.2));
        for i in 0..1 + seed % 3 {
            let mass = if seed < 12 { 0.01 } else { 10f32.powf(dice.between(-2.0, 1.3)) };
            level.load([way * (1.1 + (size + 0.01) * i as f32), 0.5 * size], [size, size], mass);
        }
        level.walk(way * speed);
        level.run(1.0 + 0.5 / speed);
        for step in 0..120 {
            let before = level.feet().x;
            level.run_grounded(DT);
            let went = (level.feet().x - before) * way / DT;
            assert!((went - speed).abs() < 0.02 * speed, "step {step}: {went} for {speed}");
        }
    }
}

#[test]
fn it_moves_a_load_as_fast_as_its_force_allows() {
    for (seed, mass) in (0..20).map(|seed| (seed, [100.0, 200.0, 380.0, 420.0, 4000.0][seed as usize / 4])) {
        let (mut level, _) = standing(seed, 76.0);
        level.equip(76.0, CharacterDef::default().push_force(2000.0 * level.unit));
        let load = level.load([level.radius + 1.004, 0.5], [2.0, 1.0], mass);
        level.walk(30.0);
        level.run_grounded(1.0);
        assert_near(level.speed_of(load).x, (2000.0 / mass - 5.0).max(0.0), 0.05 + 40.0 / mass);
    }
}

#[test]
fn a_light_pallet_under_a_heavy_load_is_pushed_with_it() {
    let (mut level, _) = standing(0, 76.0);
    let pallet = level.load([1.5, 0.25], [2.0, 0.5], 2.0);
    level.load([1.8, 0.75], [1.0, 0.5], 150.0);
    level.walk(1.0);
    level.run_grounded(3.0);
    assert_near(level.speed_of(pallet).x, 1.0, 0.02);
}

#[test]
fn a_crate_that_it_holds_against_a_wall_is_still() {
    for seed in 0..60 {
        let (mut level, mut dice) = standing(seed, 70.0);
        let (mass, size) =
            if seed == 0 { (10.0, 1.0) } else { (10f32.powf(dice.between(-2.0, 2.0)), dice.between(0.7, 1.2)) };
        let count = 1 + seed % 2;
        let loads: Vec<_> =
            (0..count).map(|i| level.load([1.1 + 1.3 * i as f32, 0.5 * size], [size, size], mass)).collect();
        level.place(BodyType::Static, [4.05, 2.0], level.block(0.1, 4.0));
        level.walk(if seed == 0 { 6.0 } else { dice.between(2.0, 9.0) });
        level.run_grounded(4.0);
        let poses = |level: &Level| {
            Vec::from_iter(loads.iter().map(|&it| (level.at(it), level.world.body(it).unwrap().angle())))
        };
        let (before, stood) = (poses(&level), level.feet());
        for _ in 0..30 {
            level.run_grounded(DT);
            for (now, then) in poses(&level).into_iter().zip(&before) {
                assert!(now.0.distance(then.0) < 3e-4 && (now.1 - then.1).abs() < 3e-4, "{now:?} was {then:?}");
                assert_near(now.0.y, 0.5 * size, 0.003);
            }
        }
        assert!(level.feet().distance(stood) < 3e-4);
        assert_near(stood.x + level.radius + size * count as f32, 4.0, 0.015);
    }
}

#[test]
fn what_flies_at_it_as_it_walks_bounces_off() {
    for seed in 0..28 {
        let (mut level, mut dice) = standing(seed, 70.0);
        let (speed, def) = (10f32.powf(dice.between(0.0, 2.3)), ball(0.1 * level.unit).restitution(1.0).friction(0.0));
        let shot = level.place(BodyType::Dynamic, [1.5, 0.5], def);
        level.world.body_mut(shot).unwrap().set_gravity_scale(0.0).unwrap();
        level.drive(shot, [-speed, 0.0]);
        level.walk(2.0);
        level.run_grounded(1.0);
        assert_near(level.feet().x, 2.0, 0.04);
        assert!(level.speed_of(shot).x > 0.99 * speed, "{} for {speed}", level.speed_of(shot));
    }
}

#[test]
fn it_bends_a_spring_as_its_mass_says() {
    for (seed, mass) in (0..16).map(|seed| (seed, [5.0, 20.0, 80.0, 300.0][seed as usize / 4])) {
        let (mut level, _) = Level::new(seed, [0.0, 0.3]);
        level.equip(mass, CharacterDef::default());
        let (frame, tray) = (
            level.place(BodyType::Static, [9.0, 0.0], level.block(1.0, 1.0)),
            level.load([0.0, -0.1], [2.0, 0.2], 10.0),
        );
        let spring = JointDef::new(frame, tray, Prismatic::default().spring(4.0, 1.0)).axis(level.to_world([0.0, 1.0]));
        level.world.create_joint(spring).unwrap();
        level.run(8.0);
        let sag = (10.0 + mass) * 10.0 / (10.0 * (4.0 * std::f32::consts::TAU).powi(2));
        assert_near(level.feet().y - 0.004, -sag, 0.03 * sag + 0.001);
    }
}

#[test]
fn it_falls_with_a_plank_that_nothing_holds() {
    for mass in [0.01, 1.0, 70.0, 5000.0] {
        let (mut level, _) = Level::new(0, [0.0, 0.004]);
        level.equip(70.0, CharacterDef::default());
        level.load([0.0, -0.1], [2.0, 0.2], mass);
        level.run(1.0);
        assert_near(level.feet().y, -5.0, 0.2);
    }
}

#[test]
fn events_tell_once_of_what_it_stands_on_and_pushes() {
    let (mut level, _) = Level::new(0, [0.0, 0.7]);
    level.floor();
    let (raft, cargo) = (level.load([0.0, 0.1], [20.0, 0.2], 900.0), level.load([1.5, 0.7], [1.0, 1.0], 0.5));
    let (hero, mut told) = (level.hero, Vec::new());
    for step in 0..200 {
        level.walk(if step < 40 { 0.0 } else { 2.0 });
        level.run(DT);
        let events = level.world.events();
        told.extend(
            [events.contacts_begun(), events.contacts_ended()]
                .concat()
                .iter()
                .filter_map(|it| Some(it.other(hero)?.body)),
        );
    }
    assert_eq!(told, [raft, cargo]);
}

#[test]
fn light_balls_underfoot_do_not_catapult_it() {
    for seed in 0..200 {
        let (mut level, mut dice) = standing(seed, 76.0);
        let (gravity, speed) = ([10.0, 30.0][dice.below(2)], dice.between(2.0, 7.0));
        level.world.set_gravity(level.to_world([0.0, -gravity])).unwrap();
        for i in 0..8u8 {
            let radius = dice.between(0.1, 0.4);
            let ball = ColliderDef::new(Shape::circle(radius * level.unit).unwrap()).restitution(0.5);
            level.place(BodyType::Dynamic, [1.0 + 0.85 * f32::from(i), radius], ball.density(3.0 / level.unit.powi(2)));
        }
        level.walk(speed);
        for _ in 0..150 {
            if level.hero().is_grounded() && dice.below(30) == 0 {
                level.jump(0.3 * gravity);
            }
            level.run(DT);
            // Rolling a ball forward, it may gain as much as on a slide of its own height.
            let gain = level.speed_of(level.hero).x - speed;
            assert!(gain < (2.0 * gravity * 1.8).sqrt(), "it gained {gain} m/s");
        }
    }
}

#[test]
fn it_cannot_push_the_cart_that_it_stands_in() {
    for seed in 0..28 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.2]);
        level.equip(76.0, CharacterDef::default());
        level.place(BodyType::Static, [0.0, -0.5], level.block(80.0, 1.0).friction(0.0));
        let cart = level.load([0.0, 0.1], [3.0, 0.2], dice.between(20.0, 300.0));
        let rail =
            Shape::rectangle(0.1 * level.unit, level.unit).unwrap().placed(Vec2::new(1.0, 0.5) * level.unit, 0.0);
        level.world.create_collider(cart, ColliderDef::new(rail.unwrap()).density(0.0)).unwrap();
        level.walk(dice.between(1.0, 6.0));
        level.run(2.0);
        assert!(level.speed_of(cart).length() < 0.05, "the cart goes at {}", level.speed_of(cart));
        assert!(level.hero().wall().is_some());
    }
}
