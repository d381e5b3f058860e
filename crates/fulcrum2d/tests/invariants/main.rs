//! Laws that must hold in any scene, tried on random ones and judged in `f64`.
//!
//! Each test tries a few seeds. `FULCRUM_SEEDS` gives another count, or a range such as `17..18`, and
//! `.ci/invariants` tries a thousand.

#[path = "../engine/characters/crowds.rs"]
mod crowds;
mod likeness;
mod physical;
mod reports;
#[path = "../engine/structures/rigs.rs"]
mod rigs;
mod scene;
mod structural;
#[path = "../engine/support.rs"]
mod support;

/// Why a seed failed.
type Verdict = Result<(), String>;

macro_rules! require {
    ($holds:expr, $($why:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($why)*));
        }
    };
}
use require;

/// Unless others are asked for, the `rare` seeds are tried too. Each has a case that few do.
fn judge(name: &str, invariant: fn(u64) -> Verdict, rare: &[u64]) {
    let (seeds, rare) = std::env::var("FULCRUM_SEEDS").map_or(("12".into(), rare), |seeds| (seeds, &[][..]));
    let (from, to) = seeds.split_once("..").unwrap_or(("0", &seeds));
    let seeds = (from.parse::<u64>().unwrap()..to.parse().unwrap()).chain(rare.iter().copied());
    let failures: Vec<_> =
        seeds.clone().filter_map(|seed| invariant(seed).err().map(|why| format!("seed {seed}: {why}"))).collect();
    println!("{name}: {} of {} seeds fail", failures.len(), seeds.count());
    assert!(failures.is_empty(), "{}", failures[..failures.len().min(20)].join("\n"));
}

macro_rules! invariants {
    ($($module:ident::$name:ident $([$($rare:literal),*])?,)*) => {$(
        #[test]
        fn $name() {
            judge(stringify!($name), $module::$name, &[$($($rare),*)?]);
        }
    )*};
}

invariants! {
    physical::nothing_leaves_a_still_room [137],
    physical::nothing_leaves_a_driven_room,
    physical::nothing_leaves_a_dynamic_room [2261, 3797, 11905],
    physical::energy_does_not_rise,
    physical::momentum_is_kept [523],
    physical::no_body_loses_time,
    physical::piles_sleep [719, 1342],
    structural::a_tree_of_joints_gains_no_energy,
    structural::joints_keep_angular_momentum,
    structural::towers_stand,
    structural::heavy_loads_add_no_energy_and_crush_nothing_through_a_wall [485],
    reports::events_pair_up,
    reports::hits_are_where_they_say,
    likeness::a_mirrored_scene_goes_alike,
    likeness::a_scaled_scene_goes_alike,
    likeness::a_scene_on_a_lift_goes_alike,
    likeness::a_scene_among_copies_goes_alike,
}

/// The same for trials that panic when they fail.
macro_rules! trials {
    ($($name:ident,)*) => {$(
        #[test]
        fn $name() {
            fn why(payload: Box<dyn std::any::Any + Send>) -> String {
                payload.downcast().map_or("it panicked".into(), |why| *why)
            }
            judge(stringify!($name), |seed| std::panic::catch_unwind(|| crowds::$name(seed)).map_err(why), &[]);
        }
    )*};
}

trials! {
    hopping_on_a_crate_on_a_lift_sinks_nothing,
    a_tower_of_characters_rides_a_lift_and_walks_up_a_ramp,
    a_jump_under_another_goes_as_the_masses_and_the_ceiling_say,
    four_that_jostle_in_a_moving_box_stay_in_it,
    light_loads_neither_slow_a_character_nor_buzz_at_a_wall,
    a_jump_leaves_a_slope_and_keeps_the_speed_of_a_conveyor,
}
