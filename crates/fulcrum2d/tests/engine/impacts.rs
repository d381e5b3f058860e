//! Fast and forced bodies hit what is in their way, and nothing else.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use fulcrum2d::{BodyId, BodyType, ColliderDef, ContactDraft, Explosion, Outline, Shape, Vec2, World};

use crate::support::*;

const SPEEDS: [f32; 3] = [50.0, 300.0, 1000.0];

/// A ball or a box, 0.1 across.
fn shot(round: bool) -> ColliderDef {
    if round { ball(0.05) } else { block(0.1, 0.1) }
}

/// A distance that is covered at some moment of the first two steps.
fn run_up(dice: &mut Dice, speed: f32) -> f32 {
    0.2 + speed * DT * dice.between(0.0, 1.5)
}

fn assert_wall_stops_shots(wall_type: BodyType) {
    for (round, speed) in [true, false].into_iter().flat_map(|round| SPEEDS.map(|speed| (round, speed))) {
        for seed in 0..200 {
            let (mut world, mut dice) = (weightless(), Dice::new(seed));
            let tilt = dice.angle();
            let def = fulcrum2d::BodyDef::new(wall_type).angle(tilt);
            let wall = add(&mut world, def, block(0.05, 40.0).density(500.0));
            let aim = Vec2::from_angle(tilt).perp() * dice.between(-2.0, 2.0);
            let heading = Vec2::from_angle(tilt + dice.between(-0.2, 0.2));
            let def = dynamic(aim - heading * run_up(&mut dice, speed)).angle(dice.angle()).velocity(heading * speed);
            let body = add(&mut world, def, shot(round));
            for step in 0..6 {
                run(&mut world, 1);
                let at = world.body(wall).unwrap().local_point(position(&world, body));
                assert!(at.x < 0.0, "passed to {at} in step {step}: round {round}, {speed} m/s, seed {seed}");
                if at.y.abs() > 10.0 {
                    break; // It may soon slide off the wall's end.
                }
            }
        }
    }
}

#[test]
fn no_shot_passes_a_thin_static_wall() {
    assert_wall_stops_shots(BodyType::Static);
}

#[test]
fn no_shot_passes_a_thin_kinematic_wall() {
    assert_wall_stops_shots(BodyType::Kinematic);
}

#[test]
fn no_shot_passes_a_thin_dynamic_wall() {
    assert_wall_stops_shots(BodyType::Dynamic);
}

#[test]
fn shots_that_meet_head_on_hit_and_keep_their_momentum() {
    for (round, speed) in [true, false].into_iter().flat_map(|round| SPEEDS.map(|speed| (round, speed))) {
        for seed in 0..200 {
            let (mut world, mut dice) = (weightless(), Dice::new(seed));
            let case = format!("round {round}, {speed} m/s, seed {seed}");
            let heading = Vec2::from_angle(dice.angle());
            let start = heading * run_up(&mut dice, speed) + heading.perp() * dice.between(-0.0249, 0.0249);
            let [a, b] = [1.0, -1.0].map(|side| {
                let def = dynamic(start * side).angle(dice.angle()).velocity(heading * -side * speed);
                add(&mut world, def, shot(round))
            });
            let mut hits = 0;
            for _ in 0..5 {
                run(&mut world, 1);
                hits += world.events().hits().len();
                let depth = if round {
                    0.1 - position(&world, a).as_dvec2().distance(position(&world, b).as_dvec2())
                } else {
                    overlap(&placed(&world, a, &corners(0.1, 0.1)), &placed(&world, b, &corners(0.1, 0.1)))
                };
                assert!(depth <= 0.01, "overlap of {depth}: {case}");
            }
            assert!(hits > 0, "no hit: {case}");
            let error = (velocity(&world, a) + velocity(&world, b)).length() / speed;
            assert!(error <= 0.001, "momentum is off by {error} of one shot's: {case}");
        }
    }
}

#[test]
fn a_spinning_bar_always_bats_a_ball() {
    for seed in 0..200 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (awake, spin) = (seed % 2 == 0, [30.0, -30.0][dice.below(2)]);
        let (phase, bearing) = (dice.angle(), dice.between(0.06, PI - 0.06));
        let case = format!("bearing {bearing}, spin {spin}, awake {awake}, seed {seed}");
        add(&mut world, kinematic([0.0, 0.0]).angle(phase).spin(spin), block(4.0, 0.05).friction(0.0));
        let def = dynamic(Vec2::from_angle(phase + bearing) * 1.5).awake(awake);
        let body = add(&mut world, def, ball(0.05).friction(0.0).restitution(1.0));
        // Half a turn takes less than seven steps.
        let hit = (0..7).any(|_| {
            run(&mut world, 1);
            !world.events().hits().is_empty()
        });
        assert!(hit, "missed: {case}");
        let speed = velocity(&world, body).length();
        assert!((speed - 90.0).abs() <= 4.5, "left at {speed}: {case}");
    }
}

#[test]
fn a_near_miss_changes_nothing() {
    for seed in 0..150 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let bearing = dice.angle();
        let (heading, up) = (Vec2::from_angle(bearing), Vec2::from_angle(bearing).perp());
        // Each obstacle reaches up to the line through the origin.
        let lean = dice.between(-0.6, 0.6);
        match seed % 3 {
            0 => {
                let def = fixed(-up * lean.cos() * 0.5f32.sqrt()).angle(bearing + FRAC_PI_4 + lean);
                add(&mut world, def, block(1.0, 1.0))
            }
            1 => add(&mut world, dynamic(-up * 0.05), ball(0.05)),
            _ => add(&mut world, dynamic(-up * 0.5), ball(0.5)),
        };
        let def = dynamic(up * 0.08 - heading * (1.0 + run_up(&mut dice, 300.0))).velocity(heading * 300.0);
        let body = add(&mut world, def, ball(0.05));
        for _ in 0..4 {
            run(&mut world, 1);
            let events = world.events();
            assert!(events.hits().is_empty() && events.contacts_begun().is_empty(), "{events:?}: seed {seed}");
            assert_eq!(velocity(&world, body), heading * 300.0, "seed {seed}");
        }
    }
}

/// A thin wall whose near face is at x = 0, and a unit box on the ground before it.
fn pusher_at_wall(seed: u64, mass: f32) -> (World, BodyId) {
    let mut world = World::default();
    ground(&mut world);
    add(&mut world, fixed([0.025, 200.0]), block(0.05, 400.0));
    let def = dynamic([Dice::new(seed).between(-3.0, -1.2), 0.5]);
    let pusher = add(&mut world, def, block(1.0, 1.0).density(mass));
    (world, pusher)
}

#[test]
fn a_box_that_is_driven_at_a_wall_stays_out_of_it() {
    for seed in 0..5 {
        let (mut world, pusher) = pusher_at_wall(seed, 1.0);
        for step in 0..600 {
            world.body_mut(pusher).unwrap().set_velocity([50.0, 0.0]).unwrap();
            run(&mut world, 1);
            let depth = placed(&world, pusher, &corners(1.0, 1.0)).iter().map(|p| p.x).fold(f64::MIN, f64::max);
            assert!(depth <= 0.01, "{depth} deep in step {step}: seed {seed}");
        }
    }
}

#[test]
fn a_trapped_box_is_not_forced_through_a_wall() {
    for (mass, seed) in [1.0, 100.0].into_iter().flat_map(|mass| (0..10).map(move |seed| (mass, seed))) {
        let (mut world, pusher) = pusher_at_wall(seed, mass);
        let def = dynamic([Dice::new(seed + 100).between(-0.5, -0.15), 0.15]);
        let trapped = add(&mut world, def, block(0.3, 0.3));
        for step in 0..720 {
            if step < 600 {
                world.body_mut(pusher).unwrap().set_velocity([50.0, 0.0]).unwrap();
            }
            run(&mut world, 1);
            let [a, b] = [pusher, trapped].map(|body| position(&world, body));
            assert!(a.x < 0.0 && b.x < 0.0, "pusher at {a} and box at {b} in step {step}: {mass} kg, seed {seed}");
        }
        let depth = overlap(&placed(&world, pusher, &corners(1.0, 1.0)), &placed(&world, trapped, &corners(0.3, 0.3)));
        assert!(depth <= 0.005, "still overlapping by {depth}: {mass} kg, seed {seed}");
    }
}

/// The heights of a dropped ball's first few rebounds.
fn peaks(radius: f32, height: f32, restitution: f32, count: usize) -> Vec<f32> {
    let mut world = World::default();
    ground(&mut world);
    let body = add(&mut world, dynamic([0.0, height + radius]), ball(radius).restitution(restitution));
    let (mut peaks, mut rising) = (Vec::new(), false);
    for _ in 0..200 * (count + 1) {
        run(&mut world, 1);
        if std::mem::replace(&mut rising, velocity(&world, body).y > 0.0) && !rising {
            peaks.push(position(&world, body).y - radius);
        }
    }
    assert!(peaks.len() >= count, "only {peaks:?}: from {height} with restitution {restitution}");
    peaks.truncate(count);
    peaks
}

#[test]
fn a_ball_rebounds_by_the_square_of_its_restitution() {
    for seed in 0..10 {
        let mut dice = Dice::new(seed);
        let (radius, height) = (dice.between(0.05, 1.0), if seed == 0 { 3.0 } else { dice.between(2.5, 3.5) });
        for e in [0.3, 0.5, 0.8] {
            let peak = peaks(radius, height, e, 1)[0];
            assert!((peak - e * e * height).abs() <= 0.03, "rose {peak} from {height}: e {e}, seed {seed}");
        }
    }
}

#[test]
fn an_elastic_ball_keeps_its_height() {
    for radius in [0.05, 0.5, 1.3] {
        let peaks = peaks(radius, 10.0, 1.0, 20);
        assert!(peaks.iter().all(|peak| (9.8..=10.05).contains(peak)), "peaks of {peaks:?}: radius {radius}");
    }
}

#[test]
fn a_bounce_passes_down_a_row_of_touching_balls() {
    for seed in 0..30 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (radius, speed, along) = (dice.between(0.1, 0.6), dice.between(2.0, 30.0), Vec2::from_angle(dice.angle()));
        let gap = if seed % 3 == 0 { 0.0 } else { dice.between(0.0, 0.5) };
        let elastic = ball(radius).restitution(1.0);
        add(&mut world, dynamic(-along * gap).velocity(along * speed), elastic.clone());
        let row = [2.0, 4.0, 6.0, 8.0].map(|at| add(&mut world, dynamic(along * at * radius), elastic.clone()));
        run(&mut world, 30);
        let share = velocity(&world, row[3]).dot(along) / speed;
        assert!((0.95..=1.001).contains(&share), "the last took {share} of {speed} m/s: gap {gap}, seed {seed}");
    }
}

#[test]
fn a_fast_ball_enters_and_leaves_a_thin_sensor_once() {
    for seed in 0..100 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let tilt = dice.angle();
        add(&mut world, fixed([0.0, 0.0]).angle(tilt), block(0.05, 4.0).sensor(true));
        let heading = Vec2::from_angle(tilt + dice.between(-0.5, 0.5));
        add(&mut world, dynamic(-heading * run_up(&mut dice, 120.0)).velocity(heading * 120.0), ball(0.05));
        let (mut entered, mut exited) = (0, 0);
        for _ in 0..6 {
            run(&mut world, 1);
            entered += world.events().sensors_entered().len();
            exited += world.events().sensors_exited().len();
        }
        assert_eq!((entered, exited), (1, 1), "entries and exits: seed {seed}");
    }
}

/// A shape that reaches less than 0.75 from its origin.
fn any_shape(dice: &mut Dice) -> Shape {
    let (a, b) = (dice.between(0.1, 0.5), dice.between(0.05, 0.2));
    match dice.below(5) {
        0 => Shape::circle(a),
        1 => Shape::rectangle(2.0 * a, b),
        2 => Shape::capsule([-a, 0.0], [a, 0.0], b),
        3 => {
            let sides = 3 + dice.below(6);
            Shape::convex((0..sides).map(|i| Vec2::from_angle(TAU * i as f32 / sides as f32) * a))
        }
        _ => {
            let corner = [[-a, -a], [a, -a], [a, 0.0], [0.0, 0.0], [0.0, a], [-a, a]];
            Shape::outline(&Outline::new([corner]).unwrap())
        }
    }
    .unwrap()
}

#[test]
fn nothing_leaves_a_thin_box_with_a_spinning_bar() {
    for seed in 0..6 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        for side in [-10.0, 10.0] {
            add(&mut world, fixed([side, 0.0]), block(0.05, 20.05));
            add(&mut world, fixed([0.0, side]), block(20.05, 0.05));
        }
        add(&mut world, kinematic([0.0, 0.0]).spin(dice.between(5.0, 30.0)), block(12.0, 0.05));
        let bodies: Vec<_> = (0..50)
            .map(|i| {
                let def = dynamic([-8.1 + 1.8 * (i % 10) as f32, [-7.0, -4.0, 2.0, 5.0, 8.0][i / 10]])
                    .angle(dice.angle())
                    .velocity(Vec2::from_angle(dice.angle()) * dice.between(0.0, 500.0))
                    .spin(dice.between(-50.0, 50.0));
                add(&mut world, def, ColliderDef::new(any_shape(&mut dice)).restitution(dice.between(0.0, 0.8)))
            })
            .collect();
        for step in 0..180 {
            run(&mut world, 1);
            for (i, &body) in bodies.iter().enumerate() {
                let at = world.body(body).unwrap().center_of_mass();
                assert!(at.x.abs() < 10.0 && at.y.abs() < 10.0, "body {i} is at {at} in step {step}: seed {seed}");
            }
        }
    }
}

#[test]
fn a_body_may_opt_out_of_continuous_collision() {
    for continuous in [true, false] {
        let mut world = weightless();
        add(&mut world, fixed([0.0, 0.0]), block(0.05, 4.0));
        let body = add(&mut world, dynamic([-2.5, 0.0]).velocity([300.0, 0.0]).continuous(continuous), ball(0.05));
        run(&mut world, 3);
        let x = position(&world, body).x;
        assert_eq!(x < 0.0, continuous, "ended at {x}: continuous {continuous}");
    }
}

#[test]
fn a_body_that_is_knocked_to_high_speed_stops_at_a_wall() {
    for seed in 0..100 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (speed, wall) = (dice.between(100.0, 1000.0), dice.between(0.5, 2.0));
        add(&mut world, fixed([wall, 0.0]), block(0.05, 4000.0));
        let struck = add(&mut world, dynamic([0.0, 0.0]).awake(seed % 2 == 0), shot(seed % 4 < 2));
        let def = dynamic([-run_up(&mut dice, speed), 0.0]).velocity([speed, 0.0]);
        let striker = add(&mut world, def, ball(0.05).density(dice.between(1.0, 20.0)).restitution(1.0));
        let mut knocked = false;
        for step in 0..6 {
            run(&mut world, 1);
            knocked |= position(&world, struck) != Vec2::ZERO;
            let [a, b] = [struck, striker].map(|body| position(&world, body).x);
            assert!(a < wall && b < wall, "at {a} and {b}, with the wall at {wall}, in step {step}: seed {seed}");
        }
        assert!(knocked, "never struck: seed {seed}");
    }
}

#[test]
fn a_one_way_platform_lets_a_body_up_and_catches_it() {
    for seed in 0..20 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        add(&mut world, fixed([0.0, -0.025]), block(20.0, 0.05).one_way([0.0, 1.0]));
        let speed = dice.between(8.0, 15.0);
        let collider = if seed % 2 == 0 { ball(0.25) } else { block(0.5, 0.5) };
        let jumper = add(&mut world, dynamic([-3.0, -2.0]).velocity([0.0, speed]), collider.clone());
        let diver = add(&mut world, dynamic([3.0, 2.0]).velocity([0.0, -30.0 * speed]), collider);
        run(&mut world, 240);
        let heights = [jumper, diver].map(|body| position(&world, body).y);
        assert!(heights.iter().all(|y| (y - 0.25).abs() <= 0.01), "ended at {heights:?}: seed {seed}");
    }
}

/// Throws a ball at a wall, and gives the share of its velocity that it has afterward.
fn share_kept(speed: f32, hooked: bool, hook: fn(&mut ContactDraft)) -> f32 {
    let mut world = weightless();
    add(&mut world, fixed([0.0, 0.0]), block(0.05, 4.0).hooked(hooked));
    let body = add(&mut world, dynamic([-1.0, 0.0]).velocity([speed, 0.0]), ball(0.1));
    (0..30).for_each(|_| world.step_with(DT, hook).unwrap());
    velocity(&world, body).x / speed
}

#[test]
fn the_hook_vetoes_or_changes_the_contacts_of_hooked_colliders() {
    for speed in [4.0, 50.0, 700.0] {
        for (case, share, expected) in [
            ("vetoed", share_kept(speed, true, |draft| draft.enabled = false), 1.0),
            ("made elastic", share_kept(speed, true, |draft| draft.restitution = 1.0), -1.0),
            ("out of range", share_kept(speed, true, |draft| draft.restitution = f32::NAN), 0.0),
            ("left alone", share_kept(speed, true, |_| {}), 0.0),
            ("not hooked", share_kept(speed, false, |draft| draft.enabled = false), 0.0),
        ] {
            assert!((share - expected).abs() <= 0.01, "kept {share} of {speed} m/s, not {expected}: {case}");
        }
    }
}

#[test]
fn an_explosion_pushes_outward_and_fades_with_distance() {
    for seed in 0..10 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (center, impulse) = (dice.point(10.0), dice.between(-20.0, 20.0));
        let offsets = [1.0, 2.5, 4.0, 7.0].map(|distance| Vec2::from_angle(dice.angle()) * distance);
        let bodies = offsets.map(|offset| add(&mut world, dynamic(center + offset).awake(false), ball(0.5)));
        world.explode(Explosion::new(center, 5.0, impulse)).unwrap();
        run(&mut world, 1);
        for (body, offset) in bodies.into_iter().zip(offsets) {
            let fade = (1.0 - (offset.length() - 0.5) / 5.0).max(0.0);
            let (actual, expected) = (velocity(&world, body), offset.normalize() * impulse * fade / (PI * 0.25));
            assert!(actual.distance(expected) <= 0.01, "{actual}, not {expected}, at {offset}: seed {seed}");
        }
    }
}

/// A stack that lands uses up its impacts, and its plate then stops dead under pebbles that were falling with it.
#[test]
fn a_body_that_has_clumped_still_stops_all_that_follow_it() {
    for (seed, count) in (0..40).zip((1..=4u8).cycle()) {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        ground(&mut world);
        let (fall, start) = (Vec2::new(0.0, -dice.between(150.0, 200.0)), dice.between(0.1, 0.3));
        let plate = add(&mut world, dynamic([0.0, start + 0.25]).velocity(fall), block(8.0, 0.5));
        add(&mut world, dynamic([0.0, start + 1.05]).velocity(fall), block(1.0, 1.0).density(60.0));
        let pebble = |i: u8| {
            let place = [f32::from(i) * 0.5 + 1.5, start + dice.between(1.2, 2.2)];
            add(&mut world, dynamic(place).velocity(fall * 0.7), ball(0.05))
        };
        let pebbles: Vec<_> = (0..count).map(pebble).collect();
        run(&mut world, 1);
        for pebble in pebbles {
            let height = position(&world, pebble).y - position(&world, plate).y - 0.25;
            assert!(height > -0.05, "seed {seed}: one of {count} pebbles is at {height}");
        }
    }
}
