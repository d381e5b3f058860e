//! Random cuts, judged by a model in `f64` that has only convex cells, and clips them by half planes.

use fulcrum2d::{ColliderDef, QueryFilter, Shatter};

use super::*;

type Cell = Vec<DVec2>;

/// What a convex cell has on the left of a line.
fn left_of(cell: &Cell, from: DVec2, to: DVec2) -> Cell {
    let (height, mut kept) = (|point: DVec2| (to - from).perp_dot(point - from), Vec::new());
    for (i, &a) in cell.iter().enumerate() {
        let b = cell[(i + 1) % cell.len()];
        kept.extend((height(a) > 0.0).then_some(a));
        kept.extend(((height(a) > 0.0) != (height(b) > 0.0)).then(|| a.lerp(b, height(a) / (height(a) - height(b)))));
    }
    kept
}

fn without(cells: Vec<Cell>, tool: &Cell) -> Vec<Cell> {
    let mut outside = Vec::new();
    for mut cell in cells {
        for (i, &from) in tool.iter().enumerate() {
            let to = tool[(i + 1) % tool.len()];
            outside.push(left_of(&cell, to, from));
            cell = left_of(&cell, from, to);
        }
    }
    outside.into_iter().filter(|cell| cell.len() > 2).collect()
}

fn convex(dice: &mut Dice, center: Vec2, size: f32) -> Vec<Vec2> {
    Shape::convex_hull((0..7).map(|_| center + dice.point(size))).unwrap().points()
}

fn widened(ring: &[Vec2]) -> Cell {
    ring.iter().map(|point| point.as_dvec2()).collect()
}

/// Colliders of one body that do not overlap, and the cells that they cover.
fn solid(dice: &mut Dice, kind: u64, size: f32) -> (Vec<Shape>, Vec<Cell>) {
    let arc = |center: DVec2, from: f64, steps: usize| {
        (0..steps).map(move |i| {
            center + DVec2::from_angle(from + i as f64 * std::f64::consts::TAU / 2000.0) * f64::from(size)
        })
    };
    match kind % 5 {
        0 => {
            let ring = convex(dice, Vec2::ZERO, size);
            (vec![Shape::convex(ring.clone()).unwrap()], vec![widened(&ring)])
        }
        1 => (vec![Shape::circle(size).unwrap()], vec![arc(DVec2::ZERO, 0.0, 2000).collect()]),
        2 => {
            let (end, quarter) = (DVec2::X * f64::from(0.5 * size), std::f64::consts::FRAC_PI_2);
            let ring = arc(end, -quarter, 1001).chain(arc(-end, quarter, 1001)).collect();
            (vec![Shape::capsule(-end.as_vec2(), end.as_vec2(), size).unwrap()], vec![ring])
        }
        3 => {
            let count = 20 + dice.below(400);
            let spoke = |i: usize| Vec2::from_angle(i as f32 * std::f32::consts::TAU / count as f32);
            let star: Vec<Vec2> = (0..count).map(|i| spoke(i) * size * dice.between(0.8, 1.0)).collect();
            let cells = (0..count).map(|i| widened(&[Vec2::ZERO, star[i], star[(i + 1) % count]])).collect();
            let hole = convex(dice, Vec2::ZERO, 0.3 * size);
            (
                vec![Shape::outline(&Outline::new([star, hole.clone()]).unwrap()).unwrap()],
                without(cells, &widened(&hole)),
            )
        }
        _ => {
            let tile = |i: usize| {
                Shape::rectangle(0.5 * size, 0.5 * size)
                    .unwrap()
                    .placed(Vec2::new((i % 4) as f32 - 1.5, (i / 4) as f32 - 1.0) * 0.5 * size, 0.0)
            };
            let tiles: Vec<Shape> = (0..12).map(|i| tile(i).unwrap()).collect();
            let cells = tiles.iter().map(|tile| widened(&tile.points())).collect();
            (tiles, cells)
        }
    }
}

/// The area, the momentum, the angular momentum about the origin, and the kinetic energy.
fn totals(world: &World) -> (f64, DVec2, f64, f64) {
    world.bodies().fold((0.0, DVec2::ZERO, 0.0, 0.0), |(area, momentum, angular, energy), body| {
        let (mass, inertia, spin) = (f64::from(body.mass()), f64::from(body.inertia()), f64::from(body.spin()));
        let (center, velocity) = (body.center_of_mass().as_dvec2(), body.velocity().as_dvec2());
        (
            area + f64::from(area_of(world, body.id())),
            momentum + velocity * mass,
            angular + inertia * spin + mass * center.perp_dot(velocity),
            energy + 0.5 * (mass * velocity.length_squared() + inertia * spin * spin),
        )
    })
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("FULCRUM_CUT_SEEDS").map_or(100, |count| count.parse().unwrap())
}

#[test]
fn carving_and_filling_leave_the_area_that_clipping_does() {
    for seed in seeds() {
        let (mut dice, mut world) = (Dice::new(seed), weightless());
        let size = [0.3, 1.0, 30.0][seed as usize % 3];
        // A round body is cut as a polygon of its area, so only a straight one can be followed cut by cut.
        let (shapes, mut cells) = solid(&mut dice, [0, 3, 4][seed as usize / 3 % 3], size);
        let body = world.create_body(if seed % 2 == 0 { fixed(Vec2::ZERO) } else { dynamic(Vec2::ZERO) }).unwrap();
        shapes.into_iter().for_each(|shape| _ = world.create_collider(body, shape).unwrap());
        let (whole, mut lost) = (totals(&world).0, 0.0);
        for round in 0..12 {
            let center = dice.point(size);
            let tool = convex(&mut dice, center, 0.35 * size);
            let (shape, fills) = (Shape::convex(tool.clone()).unwrap(), world.body_count() == 1 && round % 3 == 2);
            cells = without(cells, &widened(&tool));
            let remains = if fills {
                cells.push(widened(&tool));
                Vec::from_iter(world.cut(body, &Cut::fill(shape, Vec2::ZERO).dust(0.0)).unwrap())
            } else {
                world
                    .cut_all(
                        &Cut::carve(shape, Vec2::ZERO).dust(0.0).fall_below(0.01 * size * size),
                        QueryFilter::default(),
                    )
                    .unwrap()
            };
            lost += remains.iter().map(|remains| f64::from(remains.lost_area)).sum::<f64>();
            let (actual, expected) = (totals(&world).0, cells.iter().map(|cell| ring_area(cell)).sum::<f64>());
            let traced: f64 = world.bodies().flat_map(rings_of).map(|ring| ring_area(&ring)).sum();
            for found in [actual, traced, whole - lost] {
                assert!((found - expected).abs() < 1e-4 * whole, "seed {seed}, cut {round}: {found} for {expected}");
            }
        }
    }
}

#[test]
fn slicing_and_shattering_keep_area_and_momentum_and_add_no_energy() {
    let mut pieces = 0;
    for seed in seeds() {
        let (mut dice, mut world) = (Dice::new(seed), weightless());
        let (size, place) = ([0.3, 1.0, 30.0][seed as usize % 3], dice.point(5.0));
        let (shapes, cells) = solid(&mut dice, seed, size);
        let body = world
            .create_body(
                dynamic(place).angle(dice.angle()).velocity(dice.point(9.0)).spin(dice.between(-9.0, 9.0) / size),
            )
            .unwrap();
        for shape in shapes {
            world.create_collider(body, ColliderDef::new(shape).density(dice.between(0.5, 5.0))).unwrap();
        }
        let (expected, (_, momentum, angular, energy)) =
            (cells.iter().map(|cell| ring_area(cell)).sum::<f64>(), totals(&world));
        let mass = f64::from(world.body(body).unwrap().mass());
        // Either may happen to be near zero, so each is measured against what that energy could give it.
        let most = (2.0 * energy * mass).sqrt();
        for round in 0..5 {
            let [a, b, c] = [2.0, 0.5, 2.0].map(|reach| place + dice.point(reach * size));
            let cut = match dice.below(4) {
                0 => Cut::shatter(b, Shatter::default().seed(seed).shards(2 + dice.below(12) as u32)),
                1 => Cut::shatter(b, Shatter::default().seed(seed).radius(0.4 * size)),
                2 => Cut::slice([a, b, c]),
                _ => Cut::slice([b + (a - b) * 50.0, b - (a - b) * 50.0]),
            };
            world.cut_all(&cut.dust(0.0), QueryFilter::default()).unwrap();
            let now = totals(&world);
            assert!((now.0 - expected).abs() < 1e-4 * expected, "seed {seed}, cut {round}: {} for {expected}", now.0);
            assert!(now.1.distance(momentum) < 1e-3 * most, "seed {seed}, cut {round}: {} for {momentum}", now.1);
            assert!(
                (now.2 - angular).abs() < 1e-3 * most * f64::from(size),
                "seed {seed}, cut {round}: {} for {angular}",
                now.2
            );
            assert!(now.3 < energy * 1.00002, "seed {seed}, cut {round}: {} from {energy}", now.3);
        }
        pieces += world.body_count();
        let before = totals(&world).3;
        run(&mut world, 20);
        assert!(
            totals(&world).3 < before * 1.001,
            "seed {seed}: the pieces went from {before} to {}",
            totals(&world).3
        );
    }
    assert!(pieces > 8 * seeds().count());
}

#[test]
fn a_fill_keeps_the_momentum() {
    for seed in 0..30 {
        let (mut dice, mut world) = (Dice::new(seed), weightless());
        let body = add(
            &mut world,
            dynamic(dice.point(1.0)).velocity(dice.point(5.0)).spin(dice.between(-5.0, 5.0)),
            block(2.0, 1.0),
        );
        let (before, at) = (totals(&world), position(&world, body) + Vec2::new(1.0, dice.between(-0.5, 0.5)));
        assert!(cut(&mut world, body, Cut::fill(Shape::circle(0.5).unwrap(), at)).lost_area < -0.3);
        let after = totals(&world);
        assert!(
            after.1.distance(before.1) < 1e-4 && (after.2 - before.2).abs() < 1e-3 && after.3 < before.3,
            "seed {seed}"
        );
    }
}

#[test]
fn nothing_leaks_through_the_walls_of_a_cave() {
    for seed in 0..seeds().end / 8 {
        let (mut dice, mut world) = (Dice::new(seed), World::default());
        let rock = add(&mut world, fixed([0.0, 0.0]), block(24.0, 24.0));
        cut(&mut world, rock, crater([0.0, 0.0], 2.0));
        let shots: Vec<_> = (0..24)
            .map(|i| {
                let def =
                    dynamic([0.3 * (i % 6) as f32 - 0.75, 0.3 * (i / 6) as f32 - 0.45]).velocity(dice.point(80.0));
                add(
                    &mut world,
                    def,
                    if i % 2 == 0 { ball(0.05) } else { block(0.12, 0.08) }.restitution(0.3 * (i % 4) as f32),
                )
            })
            .collect();
        for round in 0..60 {
            let at = position(&world, shots[dice.below(24)]).clamp_length_max(8.0) + dice.point(0.5);
            let tool = if round % 2 == 0 {
                Shape::circle(dice.between(0.2, 1.0))
            } else {
                Shape::convex(convex(&mut dice, Vec2::ZERO, 1.0))
            };
            world.cut(rock, &Cut::carve(tool.unwrap(), at)).unwrap();
            world.body_mut(shots[dice.below(24)]).unwrap().set_velocity(dice.point(150.0)).unwrap();
            let rings = rings_of(world.body(rock).unwrap());
            for _ in 0..3 {
                run(&mut world, 1);
                for &shot in &shots {
                    let at = position(&world, shot);
                    assert!(
                        at.abs().max_element() < 12.0 && signed_distance(&rings, at.as_dvec2()) > 0.0,
                        "seed {seed}, round {round}: {at}"
                    );
                }
            }
        }
    }
}
