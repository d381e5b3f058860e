//! Rays at corners, rays that go on from a hit, and the edges that casts name.

use super::*;

/// A world with one room, as a line or as the hole in a solid, and the room's corners and middle in the world.
fn room(seed: u64) -> (World, Vec<Vec2>, Vec2, Dice) {
    let (mut world, mut dice) = (World::default(), Dice::new(seed));
    let scale = [1.0, 0.05, 40.0][seed as usize % 3];
    let ring = match seed % 4 {
        0 => corners(6.0 * scale, 4.0 * scale).to_vec(),
        1 => [[-3.0, -0.3], [5.0, 0.0], [-3.0, 0.3]].map(|point| Vec2::from(point) * scale).to_vec(),
        _ => star(&mut dice, Vec2::ZERO, scale, 4.0 * scale, 17),
    };
    let shape = match seed % 5 {
        0 => solid(&[corners(20.0 * scale, 20.0 * scale).to_vec(), ring.clone()]),
        kind => Shape::polyline(ring.clone(), PolylineDef::default().closed(true).one_sided(kind == 1)).unwrap(),
    };
    let (place, angle) = if seed % 7 < 3 { (Vec2::ZERO, 0.0) } else { (dice.point(50.0 * scale), dice.angle()) };
    let body = add(&mut world, fixed(place).angle(angle), shape);
    let ring = ring.iter().map(|&point| world.body(body).unwrap().world_point(point)).collect();
    (world, ring, place, dice)
}

#[test]
fn no_ray_leaves_a_room_by_a_corner_or_after_any_number_of_reflections() {
    for seed in 0..140 {
        let (world, ring, middle, mut dice) = room(seed);
        let size = ring.iter().map(|corner| corner.distance(middle)).fold(0.0, f32::max);
        for &corner in ring.iter().cycle().take(24) {
            let mut from = middle + dice.point(0.02 * size);
            let mut way = (corner - from).normalize();
            for bounce in 0..12 {
                let hit = world.cast_ray(from, way * 3.0 * size, QueryFilter::default()).unwrap();
                let hit =
                    hit.unwrap_or_else(|| panic!("seed {seed}: it left at bounce {bounce}, from {from} along {way}"));
                assert!(hit.fraction > 0.0, "seed {seed}: it hit the wall that it left");
                let error = hit.point.distance(from + way * 3.0 * size * hit.fraction);
                assert!(error < 2.5e-4 * (size + middle.length()), "seed {seed}: the point is {error} off");
                (from, way) = (hit.point, way.reflect(hit.normal));
            }
        }
    }
}

#[test]
fn a_ray_leaves_a_line_that_it_starts_on_to_either_side() {
    for seed in 0..200 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        let [a, b] = [dice.point(9.0), dice.point(9.0)];
        add(&mut world, fixed([0.0, 0.0]), Shape::segment(a, b).unwrap());
        let (on, out) = (a.lerp(b, dice.between(0.1, 0.9)), (b - a).perp().normalize());
        for side in [1.0, -1.0] {
            let cast = |from: Vec2, way: Vec2| world.cast_ray(from, way * side, QueryFilter::default()).unwrap();
            assert_eq!(cast(on, out), None);
            assert!(cast(on + out * side * 1e-4, -out).is_some());
        }
    }
}

#[test]
fn a_cast_names_the_edge_that_it_hit() {
    on_every_kind(|world, _, dice, case| {
        let (collider, probe, mut hits) = (world.colliders().next().unwrap(), Shape::circle(0.05).unwrap(), 0);
        let (body, shape) = (world.body(collider.body()).unwrap(), collider.shape());
        for _ in 0..300 {
            let from = Vec2::from_angle(dice.angle()) * 4.0;
            let way = (dice.point(1.0) - from) * 2.0;
            for hit in [collider.cast_ray(from, way), collider.cast_shape(&probe, from, 0.0, way)] {
                let Some(hit) = hit.unwrap() else { continue };
                hits += 1;
                assert_eq!(hit.edge.is_none(), shape.kind() == ShapeKind::Circle, "{case}");
                if let Some(edge) = hit.edge {
                    let ends = shape.edge(edge).unwrap();
                    assert_eq!(ends[0], shape.points()[edge], "{case}");
                    let line = Figure::new(&[ends.to_vec()], shape.radius(), body.position(), body.angle());
                    assert!(line.distance(hit.point.as_dvec2()).abs() < TOLERANCE, "{case}: {hit:?}");
                }
            }
        }
        assert!(hits > 10, "{case}");
    });
}

/// The search goes one way while a cast meets few bounds, and another once it meets many.
#[test]
fn casts_of_every_length_find_the_nearest_among_few_colliders_and_among_many() {
    let (all, probe) = (QueryFilter::default(), Shape::circle(0.4).unwrap());
    for (seed, (count, spread)) in (0..).zip([(5, 3.0), (90, 1.0), (110, 10.0), (900, 2.0), (3000, 40.0)]) {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        for i in 0..count {
            let body = [fixed, kinematic, dynamic][i % 3](dice.point(spread)).angle(dice.angle());
            add(&mut world, body, if i % 2 == 0 { ball(0.02) } else { block(0.6, 0.01) });
        }
        let mut hits = 0;
        for case in 0..200 {
            let (at, length) = (dice.point(1.2 * spread), spread * 3.0f32.powf(dice.between(-3.0, 1.0)));
            let way = Vec2::from_angle(dice.angle()) * length;
            let rays = world.colliders().filter_map(|collider| collider.cast_ray(at, way).unwrap());
            let nearest = rays.map(|hit| hit.fraction).reduce(f32::min);
            let found = world.cast_ray(at, way, all).unwrap().map(|hit| hit.fraction);
            assert_eq!(found, nearest, "ray {case} among {count}");
            let discs = world.colliders().filter_map(|collider| collider.cast_shape(&probe, at, 0.0, way).unwrap());
            let nearest = discs.map(|hit| hit.fraction).reduce(f32::min);
            let found = world.cast_shape(&probe, at, 0.0, way, all).unwrap().map(|hit| hit.fraction);
            assert_eq!(found, nearest, "disc {case} among {count}");
            hits += usize::from(found.is_some());
        }
        assert!(hits > 10, "only {hits} hits among {count}");
    }
}
