//! Loaded piles, chains and nets, from a few bodies to a thousand and from no load to a vast one.
//!
//! `cargo test -p fulcrum2d --test engine sweeps -- --nocapture` prints the errors.

use fulcrum2d::{Vec2, World};

use super::rigs::*;
use crate::support::*;

const RATIOS: [f32; 9] = [1.0, 3.0, 10.0, 30.0, 50.0, 100.0, 300.0, 1e3, 1e4];

/// Prints the error, in millimeters, for each size and ratio, and checks it against a bound.
fn sweep(name: &str, sizes: &[usize], error: impl Fn(usize, f32) -> (usize, f32), bound: impl Fn(usize, f32) -> f32) {
    let mut faults = Vec::new();
    for &size in sizes {
        let results = RATIOS.map(|ratio| error(size, ratio));
        println!(
            "| {name} of {} | {} |",
            results[0].0,
            results.map(|(_, error)| format!("{:.1}", 1e3 * error)).join(" | ")
        );
        faults.extend(results.into_iter().zip(RATIOS).filter(|&((_, error), ratio)| error > bound(size, ratio)));
    }
    assert!(faults.is_empty(), "((bodies, error), ratio): {faults:?}");
}

/// How far a crate has sunk into a pyramid, once that is asleep.
fn sinking(base: usize, ratio: f32) -> (usize, f32) {
    let mut world = World::default();
    ground(&mut world);
    let load = loaded_pyramid(&mut world, base, ratio, 0.0);
    run(&mut world, 400);
    assert!(all_asleep(&world), "a base of {base} under {ratio} is awake");
    (world.body_count() - 1, position(&world, load).distance(Vec2::Y * (base as f32 + 0.5)))
}

#[test]
fn a_load_sinks_no_further_into_a_pile_than_the_pile_sinks_by_itself() {
    // A pile that bears no load is left to the passes, and sinks with the square of its height.
    let own = |base: usize| 0.02 + 1e-4 * (base * base) as f32;
    let bound = |base: usize, ratio: f32| if ratio >= 100.0 && base <= 31 { 0.05 } else { own(base) + 0.02 };
    sweep("Pile", &[1, 4, 7, 8, 14, 22, 31, 44], sinking, bound);
}

#[test]
fn a_chain_does_not_stretch() {
    let error = |links: usize, ratio: f32| {
        let mut world = World::default();
        let joints = chain(&mut world, Vec2::ZERO, Vec2::X, links, ratio);
        let step = |_| {
            run(&mut world, 1);
            stretch(&world, &joints)
        };
        (links, (0..if links < 100 { 600 } else { 200 }).map(step).fold(0.0, f32::max) * 0.5)
    };
    // In the mean, a joint opens by no more than 2% of a link.
    sweep("Chain", &[2, 5, 12, 13, 30, 100, 500, 1000], error, |_, _| 0.01);
}

#[test]
fn a_net_does_not_drop_its_weight() {
    let error = |side: usize, ratio: f32| {
        let mut world = World::default();
        let weight = net(&mut world, side, ratio);
        let start = position(&world, weight).y;
        let step = |_| {
            run(&mut world, 1);
            start - position(&world, weight).y
        };
        (side * side, (0..120).map(step).fold(0.0, f32::max))
    };
    sweep("Net", &[2, 3, 6, 10, 14, 20, 32], error, |_, _| 0.01);
}

#[test]
fn a_net_holds_a_weight_that_swings() {
    for side in [10, 14, 20] {
        let mut world = World::default();
        let weight = net(&mut world, side, 1e4);
        let start = position(&world, weight).y;
        world.body_mut(weight).unwrap().set_velocity([3.0, -3.0]).unwrap();
        for step in 0..200 {
            run(&mut world, 1);
            let drop = start - position(&world, weight).y;
            assert!(drop < 0.05 * 0.5 * side as f32, "it has dropped by {drop} in step {step}: {side} to a side");
        }
    }
}

#[test]
fn a_crate_that_is_dropped_on_a_pyramid_stops_on_it() {
    for (base, ratio, drop) in [(4, 100.0, 5.0), (7, 300.0, 1.0), (9, 1e3, 3.0), (14, 1e4, 0.5), (20, 300.0, 2.0)] {
        let mut world = World::default();
        ground(&mut world);
        let load = loaded_pyramid(&mut world, base, ratio, drop);
        run(&mut world, 300);
        let miss = position(&world, load).distance(Vec2::Y * (base as f32 + 0.5));
        assert!(miss < 0.05 && all_asleep(&world), "it is off by {miss}: base {base}, ratio {ratio}, from {drop}");
    }
}

#[test]
fn a_load_is_borne_in_an_island_that_was_once_larger() {
    let mut world = sleepless();
    ground(&mut world);
    add(&mut world, dynamic([0.0, 0.5]), block(1.0, 1.0));
    let row: Vec<_> = (1..=300u16)
        .map(|i| add(&mut world, dynamic([-0.5025 * f32::from(i + 1) + 0.25, 0.25]), block(0.5, 0.5)))
        .collect();
    let load = add(&mut world, dynamic([0.0, 40.0]), block(1.0, 1.0).density(1000.0));
    run(&mut world, 30);
    world.remove_body(row[0]).unwrap();
    run(&mut world, 300);
    assert_near(position(&world, load).y, 1.5, 0.005);
}

#[test]
fn a_pile_stays_still_when_its_load_is_taken_off() {
    for (base, ratio) in [(1, 1e5), (4, 1e4), (9, 300.0), (14, 1e4)] {
        let mut world = sleepless();
        ground(&mut world);
        let load = loaded_pyramid(&mut world, base, ratio, 0.0);
        run(&mut world, 60);
        world.remove_body(load).unwrap();
        for step in 0..60 {
            run(&mut world, 1);
            assert!(top_speed(&world) < 0.5, "{} m/s in step {step}: base {base}, ratio {ratio}", top_speed(&world));
        }
    }
}
