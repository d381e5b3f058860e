//! Tiles, outlines and polylines feel like one smooth surface.

use fulcrum2d::{BodyId, ColliderDef, ColliderId, PolylineDef, Shape, Vec2, World};

use crate::outlines::solid;
use crate::support::*;

const SPEED: f32 = 9.7;

#[derive(Clone, Copy, Debug)]
enum Floor {
    LongBox,
    TilesOnOneBody,
    TilesOnManyBodies,
    Polyline { one_sided: bool },
}

/// Each is one unit tall.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Slider {
    Box,
    LockedBox,
    Ball,
    Capsule,
}

const SLIDERS: [Slider; 4] = [Slider::Box, Slider::LockedBox, Slider::Ball, Slider::Capsule];
const TILES: [Floor; 2] = [Floor::TilesOnOneBody, Floor::TilesOnManyBodies];

/// Lays a surface that runs 200 units from the origin. Returns its colliders in order.
fn lay(world: &mut World, floor: Floor, angle: f32) -> Vec<ColliderId> {
    let shared = world.create_body(fixed([0.0, 0.0]).angle(angle)).unwrap();
    let slab = |width: f32, x: f32| Shape::rectangle(width, 1.0).unwrap().placed([x, -0.5], 0.0).unwrap();
    let tiles = (0..200).map(|i| i as f32 + 0.5);
    let parts: Vec<(BodyId, Shape)> = match floor {
        Floor::LongBox => vec![(shared, slab(200.0, 100.0))],
        Floor::TilesOnOneBody => tiles.map(|x| (shared, slab(1.0, x))).collect(),
        Floor::TilesOnManyBodies => tiles
            .map(|x| (world.create_body(fixed(Vec2::from_angle(angle) * x).angle(angle)).unwrap(), slab(1.0, 0.0)))
            .collect(),
        Floor::Polyline { one_sided } => {
            let def = PolylineDef::default().one_sided(one_sided);
            vec![(shared, Shape::polyline((0..=200).map(|i| [i as f32, 0.0]), def).unwrap())]
        }
    };
    parts.into_iter().map(|(body, shape)| world.create_collider(body, shape).unwrap()).collect()
}

/// Adds a frictionless slider whose underside is at `foot`.
fn launch(world: &mut World, slider: Slider, foot: Vec2, angle: f32, speed: f32) -> BodyId {
    let collider = match slider {
        Slider::Box | Slider::LockedBox => block(1.0, 1.0),
        Slider::Ball => ball(0.5),
        Slider::Capsule => Shape::capsule([-0.5, 0.0], [0.5, 0.0], 0.5).unwrap().into(),
    };
    let along = Vec2::from_angle(angle);
    let def = dynamic(foot + along.perp() * 0.5).angle(angle).velocity(along * speed);
    add(world, def.fixed_rotation(slider == Slider::LockedBox), collider.friction(0.0))
}

/// The velocity along and away from the surface after each step, until near its end.
fn slide(floor: Floor, slider: Slider, degrees: f32, start: Vec2, press: f32) -> Vec<Vec2> {
    let (mut world, angle) = (World::default(), degrees.to_radians());
    let along = Vec2::from_angle(angle);
    lay(&mut world, floor, angle);
    let body = launch(&mut world, slider, along.rotate(start), angle, SPEED);
    let force = along.perp() * (-press * world.body(body).unwrap().mass());
    let mut velocities = Vec::new();
    while position(&world, body).dot(along) < 195.0 && velocities.len() < 1300 {
        world.body_mut(body).unwrap().apply_force(force).unwrap();
        run(&mut world, 1);
        velocities.push(Vec2::new(along.x, -along.y).rotate(velocity(&world, body)));
    }
    let height = position(&world, body).dot(along.perp()) - 0.5;
    assert!(height.abs() <= 0.02, "{slider:?} on {floor:?} at {degrees}° from {start} ends {height} above it");
    velocities
}

/// `press` is an acceleration into the surface, in addition to gravity.
fn assert_smooth(floors: &[Floor], degrees: f32, height: f32, press: f32) {
    let mut dice = Dice::new(degrees.to_bits().into());
    for slider in SLIDERS.repeat(2) {
        let start = Vec2::new(dice.between(2.0, 3.0), height);
        let smooth = slide(Floor::LongBox, slider, degrees, start, press);
        for &floor in floors {
            let case = format!("{slider:?} on {floor:?} at {degrees}° from {start}");
            for (step, (found, wanted)) in slide(floor, slider, degrees, start, press).iter().zip(&smooth).enumerate() {
                let same = (found.x - wanted.x).abs() <= 0.001 * wanted.x;
                assert!(same && found.y <= 0.01, "{case}, step {step}: {found} m/s; on one long box, {wanted}");
            }
        }
    }
}

#[test]
fn sliders_keep_their_speed_across_tile_seams() {
    assert_smooth(&TILES, 0.0, 0.0, 0.0);
}

#[test]
fn sliders_land_on_tiles_without_tripping() {
    assert_smooth(&TILES, 0.0, 1.0, 0.0);
}

#[test]
fn sliders_fall_freely_down_a_tiled_wall() {
    assert_smooth(&TILES, -90.0, 0.0, 0.0);
    assert_smooth(&TILES, -90.0, 0.0, 10.0);
}

#[test]
fn sliders_run_smoothly_down_a_tiled_slope() {
    for degrees in [-7.0, -33.0] {
        assert_smooth(&TILES, degrees, 0.0, 0.0);
    }
}

#[test]
fn polylines_are_smooth_at_their_joins() {
    for (degrees, height) in [(0.0, 0.0), (0.0, 1.0), (-20.0, 0.0)] {
        assert_smooth(&[false, true].map(|one_sided| Floor::Polyline { one_sided }), degrees, height, 0.0);
    }
}

#[test]
fn sliders_do_not_snag_on_the_side_of_a_dynamic_outline() {
    // A comb on its teeth. A ripple keeps the vertices of its back from being cleaned away.
    for ripple in [0.0, 1e-4] {
        let teeth = (0..=60).map(|i| Vec2::new(i as f32, 1.5 * (i % 2) as f32));
        let back = (0..=60).rev().map(|i| Vec2::new(i as f32, 2.0 - ripple * (i % 2) as f32));
        let (comb, mut dice) = (solid(&[teeth.chain(back).collect()]), Dice::new(6));
        for slider in SLIDERS {
            let mut world = sleepless();
            ground(&mut world);
            let comb = add(&mut world, dynamic([0.0, 0.0]), comb.clone());
            run(&mut world, 60);
            let foot = position(&world, comb) + Vec2::new(dice.between(2.0, 3.0), 2.0);
            let body = launch(&mut world, slider, foot, 0.0, SPEED);
            for step in 0..330 {
                run(&mut world, 1);
                let found = velocity(&world, body);
                let smooth = (found.x - SPEED).abs() <= 0.001 * SPEED && (-0.5..=0.01).contains(&found.y);
                assert!(smooth, "{slider:?}, ripple {ripple}, step {step}: {found} m/s");
            }
        }
    }
}

#[test]
fn removing_a_tile_exposes_its_neighbor_in_the_next_step() {
    for (seed, floor) in (0..6).zip(TILES.repeat(3)) {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (tiles, gone) = (lay(&mut world, floor, 0.0), 5 + dice.below(190));
        run(&mut world, 5);
        world.remove_collider(tiles[gone]).unwrap();
        let (edge, depth) = (gone as f32 + 1.0, dice.between(0.05, 0.2));
        let def = dynamic([edge - 0.3, 0.25 - depth]).velocity([SPEED, 0.0]).fixed_rotation(true);
        let body = add(&mut world, def, block(0.5, 0.5).friction(0.0));
        run(&mut world, 1);
        let (past, speed) = (position(&world, body).x + 0.25 - edge, velocity(&world, body).x);
        assert!(past <= 0.01, "{floor:?}, seed {seed}: {past} past the corner, at {speed} m/s");
    }
}

#[test]
fn tiles_replaced_during_a_run_leave_no_seam() {
    for (floor, slider) in TILES.into_iter().flat_map(|floor| SLIDERS.map(|slider| (floor, slider))) {
        let mut world = World::default();
        let tiles = lay(&mut world, floor, 0.0);
        let body = launch(&mut world, slider, Vec2::new(2.3, 0.0), 0.0, SPEED);
        for step in 0..240 {
            match step {
                20 => world.remove_collider(tiles[20]).unwrap(),
                40 => _ = add(&mut world, fixed([20.5, -0.5]), block(1.0, 1.0)),
                _ => {}
            }
            run(&mut world, 1);
            let found = velocity(&world, body);
            let smooth = (found.x - SPEED).abs() <= 0.001 * SPEED && found.y <= 0.01;
            assert!(smooth, "{slider:?} on {floor:?}, step {step}: {found} m/s");
        }
    }
}

#[test]
fn each_tile_keeps_its_own_material() {
    for floor in TILES {
        let mut world = World::default();
        let tiles = lay(&mut world, floor, 0.0);
        world.edit_collider(tiles[10], |def| def.restitution(0.8)).unwrap();
        world.edit_collider(tiles[20], |def| def.friction(0.0)).unwrap();
        let balls = [10.5, 11.5].map(|x| add(&mut world, dynamic([x, 1.2]), ball(0.2)));
        let boxes = [20.2, 21.2].map(|x| add(&mut world, dynamic([x, 0.1]).velocity([0.8, 0.0]), block(0.2, 0.2)));
        run(&mut world, 35);
        let [bouncy, dull] = balls.map(|body| velocity(&world, body).y);
        assert!(bouncy > 2.0 && dull.abs() <= 0.01, "{floor:?}: the balls rise at {bouncy} and {dull} m/s");
        let [icy, rough] = boxes.map(|body| velocity(&world, body).x);
        assert!(
            (icy - 0.8).abs() <= 8e-4 && rough.abs() <= 0.01,
            "{floor:?}: the boxes slide at {icy} and {rough} m/s"
        );
    }
}

#[test]
fn each_tile_reports_its_own_contacts() {
    for (floor, slider) in TILES.into_iter().flat_map(|floor| SLIDERS.map(|slider| (floor, slider))) {
        let mut world = World::default();
        let tiles = lay(&mut world, floor, 0.0);
        launch(&mut world, slider, Vec2::new(2.3, 0.0), 0.0, SPEED);
        let mut counts = [[0; 2]; 200];
        for _ in 0..240 {
            run(&mut world, 1);
            for (kind, touches) in [world.events().contacts_begun(), world.events().contacts_ended()].iter().enumerate()
            {
                for touch in *touches {
                    counts[tiles.iter().position(|&tile| tile == touch.a || tile == touch.b).unwrap()][kind] += 1;
                }
            }
        }
        for (tile, count) in counts.iter().enumerate().take(36).skip(5) {
            assert_eq!(*count, [1, 1], "{slider:?} on {floor:?}: beginnings and ends on tile {tile}");
        }
    }
}

#[test]
fn polylines_collide_to_their_ends_and_on_their_solid_sides() {
    let mut dice = Dice::new(9);
    for (one_sided, side) in [(false, 1.0), (false, -1.0), (true, 1.0), (true, -1.0)] {
        for (x, probe) in [-2.99, -2.5, 0.0, 1.0, 2.99, 3.15].into_iter().flat_map(|x| [(x, "ball"), (x, "box")]) {
            let (mut world, angle, speed) = (weightless(), dice.angle(), dice.between(3.0, 40.0));
            let (along, def) = (Vec2::from_angle(angle), PolylineDef::default().one_sided(one_sided));
            let line = Shape::polyline((-3..=3).map(|i| [i as f32, 0.0]), def).unwrap();
            add(&mut world, fixed([0.0, 0.0]).angle(angle), line);
            let def = dynamic(along.rotate(Vec2::new(x, side))).velocity(along.perp() * (-side * speed));
            let collider = if probe == "ball" { ball(0.1) } else { block(0.2, 0.2) };
            let body = add(&mut world, def.angle(angle).fixed_rotation(true), collider);
            run(&mut world, 60);
            let height = side * position(&world, body).dot(along.perp());
            let stops = x < 3.0 && (!one_sided || side > 0.0);
            let right = if stops { height >= 0.09 } else { (height - (1.0 - speed)).abs() <= 0.01 };
            assert!(right, "{probe} at x = {x}, {speed} m/s, side {side}, one-sided {one_sided}: ends at {height}");
        }
    }
}

#[test]
fn a_closed_polyline_holds_a_bouncing_ball() {
    for seed in 0..8 {
        let (mut world, mut dice, ring) = (weightless(), Dice::new(seed), corners(4.0, 3.0));
        let def = PolylineDef::default().closed(true).one_sided(seed % 2 == 0);
        let wall = ColliderDef::new(Shape::polyline(ring, def).unwrap()).restitution(1.0).friction(0.0);
        let pen = add(&mut world, fixed([0.0, 0.0]).angle(dice.angle()), wall);
        let body = add(&mut world, dynamic([0.0, 0.0]).velocity(Vec2::from_angle(dice.angle()) * 20.0), ball(0.1));
        let pen = [placed(&world, pen, &ring)];
        for step in 0..300 {
            run(&mut world, 1);
            let distance = signed_distance(&pen, position(&world, body).as_dvec2());
            assert!(distance < 0.0, "seed {seed}, step {step}: {distance} outside");
        }
    }
}

#[test]
fn a_box_slides_over_tiles_that_meet_at_a_sharp_tip() {
    for (depth, way) in [0.02, 0.2, 0.5, 1.0].into_iter().flat_map(|depth| [(depth, 1.0), (depth, -1.0)]) {
        let mut world = World::default();
        for i in -20..20i8 {
            let wedge = Shape::convex([[-0.5, 0.5], [0.5, 0.5], [-0.5, 0.5 - depth]]).unwrap();
            let tile = if i % 2 == 0 { wedge.into() } else { block(1.0, 1.0) };
            add(&mut world, fixed([f32::from(i), -0.5]), tile.friction(0.0));
        }
        let body = add(&mut world, dynamic([-15.0 * way, 0.5]).velocity([9.7 * way, 0.0]), block(1.0, 1.0));
        for step in 0..170 {
            run(&mut world, 1);
            let miss = velocity(&world, body) - Vec2::X * 9.7 * way;
            assert!(miss.x.abs() <= 0.0097 && miss.y <= 0.01, "off by {miss} in step {step}: depth {depth}, way {way}");
        }
    }
}
