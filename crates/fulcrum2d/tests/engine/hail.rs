//! One body, or one clump, that meets very many in a step, and puts off what they do to its path.

use fulcrum2d::{BodyId, ColliderDef, JointDef, Revolute, Sticky, Vec2, World, WorldDef};
use glam::DVec2;

use crate::snapshots::restored;
use crate::support::*;

/// Both sides of where a body is busy and a clump is large, and far past them.
const COUNTS: [u16; 8] = [8, 14, 15, 16, 17, 18, 60, 250];

/// The center of mass and its velocity.
fn course(world: &World) -> [DVec2; 2] {
    let mass: f64 = world.bodies().map(|body| f64::from(body.mass())).sum();
    let weighed =
        world.bodies().map(|it| [it.center_of_mass(), it.velocity()].map(|v| v.as_dvec2() * f64::from(it.mass())));
    weighed.fold([DVec2::ZERO; 2], |[a, b], [p, v]| [a + p / mass, b + v / mass])
}

/// Takes a step, in which the center of mass must keep to its line.
#[track_caller]
fn step_on_course(world: &mut World, case: &str) {
    let [center, velocity] = course(world);
    run(world, 1);
    let [end, kept] = course(world);
    let (drift, change) = (end.distance(center + velocity * f64::from(DT)), kept.distance(velocity));
    assert!(drift < 2e-4 && change < 1e-3, "{case}: off by {drift} m and {change} m/s");
}

fn cases() -> impl Iterator<Item = (u16, Dice, String)> {
    let seeds = (0..48).zip(COUNTS.into_iter().cycle());
    seeds.map(|(seed, count)| (count, Dice::new(seed), format!("seed {seed}, {count} bodies")))
}

/// A ram, and then the boxes ahead of it along the x axis, which end at the origin.
fn ram_and_row(world: &mut World, dice: &mut Dice, count: u16) -> Vec<BodyId> {
    let (pitch, restitution) = (dice.between(0.1005, 0.104), [0.0, 0.3][dice.below(2)]);
    let (start, speed) = (-pitch * f32::from(count), dice.between(100.0, 300.0));
    let ram = block(0.2, 0.2).density(dice.between(5.0, 200.0));
    let mut row = vec![add(world, dynamic([start - 0.3, 0.0]).velocity([speed, 0.0]).fixed_rotation(true), ram)];
    for i in (0..count).map(f32::from) {
        let crate_ = block(0.1, 0.1).density(dice.between(0.5, 2.0)).restitution(restitution);
        row.push(add(world, dynamic([start + pitch * i, 0.0]).fixed_rotation(true), crate_));
    }
    row
}

#[track_caller]
fn assert_in_order(world: &World, row: &[BodyId], case: &str) {
    let places: Vec<f32> = row.iter().map(|&body| position(world, body).x).collect();
    assert!(places.is_sorted(), "{case}: one has passed another: {places:?}");
}

#[test]
fn a_ram_and_the_row_that_it_sweeps_up_keep_their_course() {
    for (count, mut dice, case) in cases() {
        let mut world = weightless();
        let row = ram_and_row(&mut world, &mut dice, count);
        step_on_course(&mut world, &case);
        assert_in_order(&world, &row, &case);
    }
}

#[test]
fn a_row_that_is_rammed_at_a_thin_wall_stops_there() {
    for (count, mut dice, case) in cases() {
        let (mut world, wall) = (weightless(), dice.between(0.05, 0.4));
        add(&mut world, fixed([wall, 0.0]), block(0.05, 4.0));
        let row = ram_and_row(&mut world, &mut dice, count);
        run(&mut world, 1);
        assert_in_order(&world, &row, &case);
        assert!(position(&world, row[usize::from(count)]).x < wall - 0.05, "{case}");
    }
}

/// A level plate at the origin, and specks that reach it at any time in one step. In all they have `share` of its mass.
fn hail(world: &mut World, dice: &mut Dice, count: u16, share: f32, speck: ColliderDef) -> (BodyId, Vec<BodyId>) {
    let half = 0.1 * f32::from(count);
    let specks: Vec<_> = (0..count)
        .map(|i| {
            let place = [0.2 * f32::from(i) + 0.1 - half, dice.between(0.2, 1.6)];
            add(world, dynamic(place).velocity([0.0, -100.0]), speck.clone())
        })
        .collect();
    let (mass, width) = (world.body(specks[0]).unwrap().mass() * f32::from(count) / share, 2.0 * half + 2.0);
    (add(world, dynamic([0.0, 0.0]), block(width, 0.1).density(mass / (width * 0.1))), specks)
}

fn any_speck(dice: &mut Dice) -> ColliderDef {
    match dice.below(3) {
        0 => ball(0.05),
        1 => ball(0.05).restitution(dice.between(0.1, 1.0)),
        _ => ball(0.05).sticky(Sticky::default()),
    }
}

#[track_caller]
fn assert_above(world: &World, plate: BodyId, specks: &[BodyId], case: &str) {
    for &speck in specks {
        let height = world.body(plate).unwrap().local_point(position(world, speck)).y;
        assert!(height > 0.05, "{case}: a speck is at {height}");
    }
}

#[test]
fn hail_stays_above_a_plate_and_keeps_its_course() {
    for (count, mut dice, case) in cases() {
        let (mut world, speck) = (weightless(), ball(0.05).restitution(dice.between(-1.0, 1.0).max(0.0)));
        let share = f32::from(count) * dice.between(0.0005, 0.045);
        let (plate, specks) = hail(&mut world, &mut dice, count, share, speck);
        step_on_course(&mut world, &case);
        assert_above(&world, plate, &specks, &case);
    }
}

/// The plate is judged against an exact one, which shares its momentum with each speck in turn and then leaves it behind.
#[test]
fn a_plate_in_hail_goes_as_its_momentum_says() {
    for (count, mut dice, case) in cases() {
        let (mut world, share) = (weightless(), f32::from(count) * dice.between(0.001, 0.01));
        let (plate, specks) = hail(&mut world, &mut dice, count, share, ball(0.05));
        world.body_mut(plate).unwrap().set_fixed_rotation(true);
        let mut gaps: Vec<f32> = specks.iter().map(|&speck| position(&world, speck).y - 0.1).collect();
        gaps.sort_by(f32::total_cmp);
        // Seen from the hail, the plate rises at 100 m/s and slows with each.
        let (mut left, mut risen, mut speed) = (DT, 0.0, 100.0);
        for gap in gaps {
            let time = (gap - risen) / speed;
            if time < left {
                (left, risen, speed) = (left - time, gap, speed / (1.0 + share / f32::from(count)));
            }
        }
        let fall = 100.0 * DT - risen - left * speed;
        run(&mut world, 1);
        let found = -position(&world, plate).y;
        assert!((found - fall).abs() < 0.1 * fall, "{case}: it fell {found}, and not {fall}");
    }
}

#[test]
fn hail_does_not_drive_a_plate_through_a_thin_floor() {
    for (count, mut dice, case) in cases() {
        let (mut world, speck) = (weightless(), any_speck(&mut dice));
        let (share, floor) = (f32::from(count) * dice.between(0.005, 0.045), -dice.between(0.08, 0.3));
        let (plate, specks) = hail(&mut world, &mut dice, count, share, speck);
        add(&mut world, fixed([0.0, floor]), block(100.0, 0.05));
        for _ in 0..3 {
            run(&mut world, 1);
            assert!(position(&world, plate).y > floor + 0.025, "{case}");
            assert_above(&world, plate, &specks, &case);
        }
    }
}

#[test]
fn hail_and_rams_go_alike_on_threads_and_after_a_snapshot() {
    for (count, mut dice, case) in cases().filter(|(count, ..)| *count > 20) {
        let seed = dice.below(1000) as u64;
        let [mut one, mut three] = [1, 3].map(|threads| {
            let (mut world, dice) = (world_with(WorldDef::default().threads(threads)), &mut Dice::new(seed));
            let speck = any_speck(dice);
            hail(&mut world, dice, count, 0.5, speck);
            world.shift_origin(Vec2::new(0.0, 20.0)).unwrap();
            ram_and_row(&mut world, dice, count);
            run(&mut world, 1);
            world
        });
        let mut copy = restored(&one.snapshot());
        [&mut one, &mut three, &mut copy].into_iter().for_each(|world| run(world, 3));
        assert_eq!([three.state_hash(), copy.state_hash()], [one.state_hash(); 2], "{case}");
    }
}

#[test]
fn arrows_that_strike_a_plate_together_all_stick_where_they_struck() {
    for (count, mut dice, case) in cases() {
        let (mut world, share) = (weightless(), dice.between(0.01, 0.2));
        let (plate, arrows) = hail(&mut world, &mut dice, count, share, ball(0.05).sticky(Sticky::default()));
        run(&mut world, 3);
        assert_eq!(world.joints().count(), arrows.len(), "{case}");
        for arrow in arrows {
            assert_near(world.body(plate).unwrap().local_point(position(&world, arrow)).y, 0.1, 0.01);
        }
    }
}

/// How fast the fastest of some bodies moves over another.
fn slip(world: &World, target: BodyId, riders: &[BodyId]) -> f32 {
    let over =
        |&it: &BodyId| world.body(target).unwrap().velocity_at(position(world, it)).distance(velocity(world, it));
    riders.iter().map(over).fold(0.0, f32::max)
}

#[test]
fn arrows_that_strike_a_plate_together_share_their_momentum_with_it() {
    for (count, mut dice, case) in cases() {
        let (mut world, share) = (weightless(), dice.between(0.01, 3.0));
        let (plate, arrows) = hail(&mut world, &mut dice, count, share, ball(0.05).sticky(Sticky::default()));
        let [_, before] = course(&world);
        run(&mut world, 1);
        let change = course(&world)[1].distance(before);
        assert!(change < 1e-3, "{case}: off by {change} m/s");
        let stuck: Vec<_> = world.events().stuck().iter().map(|it| it.body).collect();
        assert!(stuck.len() > 1 && stuck.iter().all(|it| arrows.contains(it)), "{case}");
        assert!(slip(&world, plate, &stuck) < 1e-3, "{case}");
    }
}

#[test]
fn arrows_that_strike_a_wheel_together_share_their_angular_momentum_with_it() {
    for seed in 0..40 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (axle, wheel) = (world.create_body(fixed([0.0, 0.0])).unwrap(), dynamic([0.0, 0.0]));
        let wheel = add(&mut world, wheel, ball(2.0).density(dice.between(0.002, 0.05)));
        world.create_joint(JointDef::new(axle, wheel, Revolute::default())).unwrap();
        let count = 2 + dice.below(10);
        for i in 0..count {
            // They all strike in the last fifth of the step, so that the wheel has little time to turn.
            let out = Vec2::from_angle(0.5 * i as f32);
            let velocity = 20.0 * (0.7 * out.perp() - out);
            let start = 2.05 * out - velocity * DT * dice.between(0.8, 0.9);
            add(&mut world, dynamic(start).velocity(velocity), ball(0.05).sticky(Sticky::default()));
        }
        let swirl = |world: &World| -> f32 {
            world.bodies().map(|it| it.inertia() * it.spin() + it.mass() * it.position().perp_dot(it.velocity())).sum()
        };
        let before = swirl(&world);
        run(&mut world, 1);
        assert_eq!(world.events().stuck().len(), count, "seed {seed}");
        assert!((swirl(&world) - before).abs() < 0.002 * before, "seed {seed}: {before} became {}", swirl(&world));
        assert!(velocity(&world, wheel).length() < 1e-4, "seed {seed}");
    }
}

#[test]
fn a_cloud_of_burrs_keeps_its_momentum_and_its_welds_closed() {
    let mut stuck_twice = 0;
    for seed in 0..200 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let sticky = Sticky::default().to_sticky(true);
        let sticky = if seed % 2 == 0 { sticky } else { sticky.release_impulse(dice.between(0.01, 0.2)) };
        for i in 0..3 + dice.below(30) {
            let place = 0.15 * Vec2::new((i % 6) as f32, (i / 6) as f32) + dice.point(0.02);
            let burr = ball(0.05).density(dice.between(0.5, 5.0)).sticky(sticky);
            add(&mut world, dynamic(place).velocity(dice.point(10.0) - 60.0 * place), burr);
        }
        let [_, before] = course(&world);
        run(&mut world, 1);
        let change = course(&world)[1].distance(before);
        assert!(change < 1e-3, "seed {seed}: off by {change} m/s");
        let all = world.events().stuck();
        for stuck in all.iter().filter(|stuck| world.joint(stuck.joint).is_ok()) {
            stuck_twice += all.iter().filter(|other| other.body == stuck.body).count() - 1;
            let apart = position(&world, stuck.body).distance(position(&world, stuck.target));
            assert!((apart - 0.1).abs() < 0.01, "seed {seed}: two are {apart} m apart");
            assert!(slip(&world, stuck.target, &[stuck.body]) < 1e-3, "seed {seed}");
        }
    }
    assert!(stuck_twice > 0, "none was knocked loose and stuck again");
}
