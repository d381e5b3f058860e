//! A character among other bodies, and as a body itself.

use super::*;

#[test]
fn pushes_light_bodies_but_not_heavy_ones() {
    for (density, pushed) in [(0.01, true), (1.0, true), (100.0, false)] {
        let (mut level, _) = Level::new(0, [0.0, 0.0]);
        level.floor();
        let load = level.place(BodyType::Dynamic, [2.0, 0.5], block(1.0, 1.0).density(density));
        level.run(1.0);
        assert!(all_asleep(&level.world));
        level.walk(2.0);
        level.run_grounded(3.0);
        assert_near(level.at(load).x, if pushed { 6.6 } else { 2.0 }, if pushed { 0.25 } else { 0.01 });
        assert_near(level.at(load).x - level.feet().x, 0.8, 0.02);
        assert_near(level.world.body(load).unwrap().angle(), 0.0, 0.01);
    }
}

#[test]
fn does_not_crush_a_body_through_a_wall() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        level.floor();
        level.place(BodyType::Static, [4.01, 2.0], level.block(0.02, 4.0));
        let size = dice.between(0.4, 1.0);
        let load = level.place(BodyType::Dynamic, [2.0, 0.5 * size], level.block(size, size).density(0.3));
        level.walk(dice.between(2.0, 9.0));
        for _ in 0..240 {
            level.run(DT);
            assert!(level.at(load).x < 4.01 - 0.5 * size && level.at(load).y > 0.5 * size - 0.01, "{}", level.at(load));
        }
        assert!(level.at(load).x > 3.0);
    }
}

#[test]
fn dynamic_bodies_bounce_off_it_and_ride_on_it() {
    let (mut level, _) = Level::new(3, [0.0, 0.0]);
    level.floor();
    let shot = level.place(BodyType::Dynamic, [-5.0, 0.7], ball(0.05 * level.unit).restitution(0.5));
    level.drive(shot, [200.0, 0.0]);
    level.run(0.1);
    assert_near(level.to_level(velocity(&level.world, shot)).x, -100.0, 1.0);
    assert_near(level.feet().x, 0.0, 1e-4);

    let hat = level.place(BodyType::Dynamic, [0.0, 2.0], level.block(0.3, 0.1));
    level.run(1.5);
    level.walk(0.5);
    level.run_grounded(2.0);
    assert_near(level.at(hat).x, 1.0, 0.05);
    assert!(level.at(hat).y > 1.0);
}

#[test]
fn its_weight_tips_a_seesaw_and_lets_a_crate_sleep() {
    let (mut level, _) = Level::new(0, [1.5, 0.55]);
    let (floor, plank) = (level.floor(), level.place(BodyType::Dynamic, [0.0, 0.5], block(4.0, 0.1)));
    level
        .world
        .create_joint(JointDef::new(floor, plank, Revolute::default()).anchor([0.0, 0.5]).collide_connected(true))
        .unwrap();
    level.run_grounded(3.0);
    assert_near(level.world.body(plank).unwrap().angle(), -0.228, 0.01);
    assert!(all_asleep(&level.world));

    let (mut level, _) = Level::new(0, [0.1, 2.0]);
    level.floor();
    let support = level.place(BodyType::Dynamic, [0.0, 0.25], block(0.5, 0.5).density(0.01));
    level.run(3.0);
    assert_eq!(level.hero().ground().unwrap().body, support);
    assert_near(level.feet().y, 0.5, 0.01);
    assert!(all_asleep(&level.world));
    level.world.remove_body(support).unwrap();
    level.run(1.0);
    assert_near(level.feet().y, 0.0, SKIN);
}

#[test]
fn a_moving_wall_shoves_it_but_not_through_another() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        level.floor();
        level.place(BodyType::Static, [5.01, 2.0], level.block(0.02, 4.0));
        let (wall, speed) =
            (level.place(BodyType::Kinematic, [-1.0, 2.0], level.block(0.1, 4.0)), dice.between(1.0, 30.0));
        level.drive(wall, [speed, 0.0]);
        level.run_grounded(4.0 / speed);
        assert_near(level.feet().x - level.at(wall).x, 0.05 + level.radius, SKIN);
        assert_eq!(level.hero().hits()[0].body, wall);
        level.drive(wall, [1.0, 0.0]);
        let mut squeezed = false;
        for _ in 0..240 {
            level.run(DT);
            squeezed |= level.hero().is_squeezed();
            assert!(level.feet().x < 5.0 - level.radius && level.feet().y > 0.0, "it is at {}", level.feet());
        }
        assert!(squeezed && !level.hero().is_squeezed());
    }
}

#[test]
fn gets_out_of_the_ground() {
    for seed in 0..28 {
        let mut dice = Dice::new(seed);
        let (mut level, _) = Level::new(seed, [dice.between(-1.0, 1.0), dice.between(-2.5, 0.0)]);
        if seed % 2 == 0 {
            level.terrain(Terrain::Outline, 1.0, &[[-9.0, 0.0], [8.0, 0.0], [8.0, 1.0], [9.0, 1.0]]);
        } else {
            for (x, y) in (-10..10).flat_map(|x| (0..12).map(move |y| (x as f32, y as f32))) {
                level.place(BodyType::Static, [0.5 * x, -0.25 - 0.5 * y], level.block(0.5, 0.5));
            }
        }
        level.run(1.0);
        assert_near(level.feet().y, 0.0, SKIN);
        assert!(level.hero().is_grounded() && !level.hero().is_squeezed());
    }
}

#[test]
fn sensors_see_it_and_filters_and_hooks_let_it_by() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    level.floor();
    let gate = level.place(BodyType::Static, [3.0, 1.0], block(0.02, 2.0).sensor(true));
    level.place(BodyType::Static, [5.0, 1.0], block(1.0, 2.0).filter(Filter::default().mask(2)));
    level.place(BodyType::Static, [7.0, 1.0], block(1.0, 2.0).hooked(true));
    level.walk(100.0);
    let mut seen = Vec::new();
    for _ in 0..6 {
        level.world.step_with(DT, |contact| contact.enabled = false).unwrap();
        let events = level.world.events();
        seen.extend(
            [events.sensors_entered(), events.sensors_exited()].concat().iter().map(|at| (at.body_a, at.body_b)),
        );
        assert_eq!(events.moved(), [level.hero]);
    }
    assert_eq!(seen, [(gate, level.hero); 2]);
    assert_near(level.feet().x, 10.0, 1e-3);
    assert!(level.world.overlap_point([10.0, 1.0], QueryFilter::default()).unwrap().len() == 1);
}

#[test]
fn characters_stop_each_other() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    level.floor();
    let other = add(&mut level.world, kinematic([4.0, 0.9]), block(0.6, 1.8));
    level.world.create_character(other, CharacterDef::default()).unwrap();
    level.world.character_mut(other).unwrap().walk(-3.0).unwrap();
    level.walk(3.0);
    level.run_grounded(2.0);
    assert_near(level.feet().x, 1.7, 0.06);
    assert_near(level.at(other).x - level.feet().x, 0.6, SKIN);
}

#[test]
fn flies_along_walls_without_falling() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    level.place(BodyType::Static, [1.5, 0.0], block(1.0, 40.0));
    level.steer().fly([2.0, 3.0]).unwrap();
    level.run(2.0);
    assert!(level.feet().distance(Vec2::new(0.7, 6.0)) < SKIN);
    level.jump(0.0);
    level.run(1.0);
    assert_near(level.feet().y, 1.0, 0.01);
}

#[test]
fn walks_around_a_planet() {
    let (mut level, _) = Level::new(0, [0.0, 5.0]);
    level.place(BodyType::Static, [0.0, 0.0], ball(5.0));
    level.walk(5.0);
    for _ in 0..180 {
        let up = level.feet();
        level.steer().set_up(up).unwrap();
        level.run_grounded(DT);
        assert_near(level.feet().length(), 5.0, 0.01);
    }
    assert!(level.feet().y < -4.5);
    assert_near(level.world.body(level.hero).unwrap().world_vector(Vec2::Y).dot(level.hero().up()), 1.0, 1e-5);
}

#[test]
fn is_idle_while_its_body_is_dynamic_and_goes_with_it() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    let (floor, hero) = (level.floor(), level.hero);
    level.world.body_mut(hero).unwrap().set_body_type(BodyType::Dynamic);
    level.walk(3.0);
    level.run(0.5);
    assert!(level.feet().x.abs() < 0.01 && !level.hero().is_grounded());
    level.world.body_mut(hero).unwrap().set_body_type(BodyType::Kinematic);
    level.run(1.0);
    level.world.remove_character(hero).unwrap();
    level.run(1.0);
    assert_near(level.feet().x, 3.0, 0.02);

    let (world, def) = (&mut level.world, CharacterDef::default());
    assert_eq!(world.character(hero).unwrap_err(), Error::NotACharacter);
    assert!(matches!(world.create_character(floor, def), Err(Error::Unsupported(_))));
    for bad in [
        def.up([0.0, 0.0]),
        def.max_slope(1.6),
        def.step_height(-1.0),
        def.snap_distance(f32::NAN),
        def.push_force(-1.0),
    ] {
        assert!(matches!(world.create_character(hero, bad), Err(Error::InvalidValue { .. })), "{bad:?}");
    }
    world.create_character(hero, def).unwrap();
    let mut steer = world.character_mut(hero).unwrap();
    assert!(
        [steer.walk(f32::NAN), steer.jump(2e9), steer.fly([0.0, f32::INFINITY]), steer.set_up([0.0, 0.0])]
            .iter()
            .all(Result::is_err)
    );
    world.remove_body(hero).unwrap();
    assert_eq!((world.characters().count(), world.character(hero).unwrap_err()), (0, Error::StaleBody));
}

#[test]
fn a_snapshot_holds_it_in_memory_and_as_bytes() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    let cart = level.place(BodyType::Kinematic, [0.0, -0.1], block(6.0, 0.2));
    level.place(BodyType::Dynamic, [1.5, 0.5], block(1.0, 1.0));
    level.drive(cart, [1.0, 0.5]);
    level.walk(2.0);
    for _ in 0..8 {
        let snapshot = level.world.snapshot();
        let read = Snapshot::from_bytes(&snapshot.to_bytes()).unwrap();
        assert!(read.is_exact());
        let [first, second] = [snapshot, read].map(|snapshot| {
            level.world.restore(&snapshot);
            level.run(0.3);
            (level.world.state_hash(), level.hero().ground(), level.hero().hits().to_vec())
        });
        assert_eq!(first, second);
    }
}

#[test]
fn it_presses_no_light_tile_into_the_crate_under_it() {
    for density in [0.001, 0.003, 0.01] {
        let (mut level, _) = Level::new(0, [0.0, 1.105]);
        level.floor();
        level.place(BodyType::Dynamic, [0.0, 0.5], block(1.0, 1.0).density(5.0 * density));
        let tile = level.place(BodyType::Dynamic, [0.0, 1.05], block(0.8, 0.1).density(10.0 * density));
        run(&mut level.world, 120);
        assert!(position(&level.world, tile).y > 1.03, "{} at a density of {density}", position(&level.world, tile));
    }
}
