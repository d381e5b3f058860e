//! Outlines as bodies: their mass, and how they collide.

use std::f32::consts::TAU;

use fulcrum2d::{BodyId, ColliderDef, Error, Outline, QueryFilter, Shape, Vec2, World};
use glam::DVec2;

use crate::support::*;

type Ring = Vec<Vec2>;

pub fn solid(rings: &[Ring]) -> Shape {
    Shape::outline(&Outline::new(rings.to_vec()).unwrap()).unwrap()
}

/// A counter-clockwise ring whose radius varies between `inner` and `outer`.
pub fn star(dice: &mut Dice, center: Vec2, inner: f32, outer: f32, count: usize) -> Ring {
    (0..count).map(|i| center + Vec2::from_angle(TAU * i as f32 / count as f32) * dice.between(inner, outer)).collect()
}

/// The middle of some points' bounds, and the longer side.
fn extent(points: &[Vec2]) -> (Vec2, f32) {
    let (low, high) = points.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &p| (low.min(p), high.max(p)));
    (low.midpoint(high), (high - low).max_element())
}

fn resized(ring: &[Vec2], across: f32) -> Ring {
    let (middle, size) = extent(ring);
    ring.iter().map(|&point| (point - middle) * (across / size)).collect()
}

/// The coastlines of the Hokkaido example, the main island first.
fn coastlines() -> Vec<Ring> {
    let scene = include_str!("../../../../examples/hokkaido.scene.yaml");
    let ring = |text: &str| -> Ring {
        let numbers = text.split_once("]]").unwrap().0.split(['[', ']', ',', ' ', '\r', '\n']);
        let numbers: Vec<f32> = numbers.filter(|word| !word.is_empty()).map(|word| word.parse().unwrap()).collect();
        numbers.chunks(2).map(Vec2::from_slice).collect()
    };
    let mut rings: Vec<Ring> = scene.split("points:").skip(1).map(ring).collect();
    rings.sort_by_key(|ring| std::cmp::Reverse(ring.len()));
    assert!(rings[0].len() > 600, "the main island has only {} vertices", rings[0].len());
    rings
}

/// A body's ring, with its edges sorted into level bands so that many points can be judged quickly.
struct Land {
    body: BodyId,
    ring: Vec<DVec2>,
    bands: Vec<Vec<(DVec2, DVec2)>>,
}

impl Land {
    fn band(y: f64) -> usize {
        (y * 50.0 + 512.0).clamp(0.0, 1023.0) as usize
    }

    fn new(body: BodyId, ring: &[Vec2]) -> Self {
        let ring: Vec<_> = ring.iter().map(|point| point.as_dvec2()).collect();
        let mut bands = vec![Vec::new(); 1024];
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            bands[Self::band(a.y.min(b.y))..=Self::band(a.y.max(b.y))].iter_mut().for_each(|band| band.push((a, b)));
        }
        Self { body, ring, bands }
    }

    /// How far inside the deepest of some points in the world lies; zero if all are outside.
    fn depth(&self, world: &World, points: &[DVec2]) -> f64 {
        let body = world.body(self.body).unwrap();
        let (origin, back) = (body.position().as_dvec2(), DVec2::from_angle((-body.angle()).into()));
        let inside = |p: &DVec2| {
            let crosses = |(a, b): &&(DVec2, DVec2)| {
                (a.y > p.y) != (b.y > p.y) && p.x < a.x + (b.x - a.x) * (p.y - a.y) / (b.y - a.y)
            };
            self.bands[Self::band(p.y)].iter().filter(crosses).count() % 2 == 1
        };
        let local = points.iter().map(|&point| back.rotate(point - origin));
        local.filter(inside).map(|p| -signed_distance(std::slice::from_ref(&self.ring), p)).fold(0.0, f64::max)
    }
}

/// Adds an island with its lowest point at `height`.
fn hang(world: &mut World, ring: &[Vec2], angle: f32, height: f32, restitution: f32) -> BodyId {
    let lowest = ring.iter().map(|&point| Vec2::from_angle(angle).rotate(point).y).fold(f32::MAX, f32::min);
    let collider = ColliderDef::new(solid(&[ring.to_vec()])).restitution(restitution);
    add(world, dynamic([0.0, height - lowest]).angle(angle), collider)
}

#[track_caller]
fn assert_mass(world: &World, body: BodyId, (area, center): (f64, DVec2), size: f32, case: &str) {
    let body = world.body(body).unwrap();
    assert!((f64::from(body.mass()) / area - 1.0).abs() <= 1e-4, "{case}: mass {}, not {area}", body.mass());
    let error = body.local_center_of_mass().as_dvec2().distance(center);
    assert!(error <= 1e-4 * f64::from(size), "{case}: the center is off by {error}");
}

#[test]
fn an_untidy_ring_weighs_the_same_from_any_start_and_winding() {
    let points = [[0, 0], [2, 0], [4, 0], [4, 1], [1, 1], [1, 1], [1, 3], [0, 3], [0, 0]];
    let mut ring = points.map(|[x, y]| Vec2::new(x as f32, y as f32)).to_vec();
    let (mut world, mut dice) = (weightless(), Dice::new(1));
    for _ in 0..2 {
        ring.reverse();
        for _ in 0..ring.len() {
            ring.rotate_left(1);
            let origin = dice.point(20.0);
            let body = add(&mut world, dynamic(origin).angle(dice.angle()), solid(&[ring.clone()]));
            let body = world.body(body).unwrap();
            let center = body.local_center_of_mass();
            let errors = [body.mass() - 6.0, center.x - 1.5, center.y - 1.0, body.inertia() - 12.5];
            assert!(errors.iter().all(|error| error.abs() <= 1e-4), "{ring:?}: off by {errors:?}");
            assert_eq!(body.position(), origin, "{ring:?}");
        }
    }
}

#[test]
fn random_outlines_with_holes_have_the_right_mass_and_inside() {
    for seed in 0..60 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        let size = [0.1, 1.0, 30.0][dice.below(3)];
        let (middle, count) = (dice.point(5.0 * size), 12 + dice.below(80));
        let mut rings = vec![star(&mut dice, middle, size, 2.0 * size, count)];
        for k in 0..=dice.below(3) {
            let (center, count) = (middle + Vec2::from_angle(2.1 * k as f32) * 0.5 * size, 3 + dice.below(12));
            rings.push(star(&mut dice, center, 0.2 * size, 0.4 * size, count).into_iter().rev().collect());
        }
        let (mut area, mut first, mut second) = (0.0, DVec2::ZERO, 0.0);
        for (a, b) in rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))) {
            let (a, b) = (a.as_dvec2(), b.as_dvec2());
            area += a.perp_dot(b) / 2.0;
            first += a.perp_dot(b) * (a + b) / 6.0;
            second += a.perp_dot(b) * (a.dot(a) + a.dot(b) + b.dot(b)) / 12.0;
        }
        rings.iter_mut().filter(|_| dice.below(2) == 0).for_each(|ring| ring.reverse());

        let body = add(&mut world, dynamic(dice.point(10.0 * size)).angle(dice.angle()), solid(&rings));
        assert_mass(&world, body, (area, first / area), size, &format!("seed {seed}"));
        let ratio = f64::from(world.body(body).unwrap().inertia()) / (second - first.length_squared() / area);
        assert!((ratio - 1.0).abs() <= 1e-4, "seed {seed}: the inertia is {ratio} of the true one");

        let rings: Vec<_> = rings.iter().map(|ring| placed(&world, body, ring)).collect();
        let (middle, tolerance) = (placed(&world, body, &[middle])[0].as_vec2(), 1e-4 * f64::from(size));
        for i in 0..100 {
            let point = middle + dice.point([size, 2.2 * size][i % 2]);
            let truth = signed_distance(&rings, point.as_dvec2());
            let inside = !world.overlap_point(point, QueryFilter::default()).unwrap().is_empty();
            let found = world.closest_point(point, f32::INFINITY, QueryFilter::default()).unwrap().unwrap().distance;
            let case = format!("seed {seed}: {point} is {truth} away");
            assert!(inside == (truth < 0.0) || truth.abs() < tolerance, "{case}, but inside is {inside}");
            assert!((f64::from(found) - truth.max(0.0)).abs() <= tolerance, "{case}, not {found}");
        }
    }
}

/// Lets an island come to rest, then rains pebbles on it.
fn settle_and_pelt(ring: &[Vec2]) {
    for seed in 0..2 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        ground(&mut world);
        let island = Land::new(hang(&mut world, ring, seed as f32 * dice.angle(), 1.0, 0.0), ring);
        let awake = |world: &World| world.body(island.body).unwrap().is_awake();
        run(&mut world, 900);
        assert!(!awake(&world), "seed {seed}: awake after 15 s alone, at {}", velocity(&world, island.body));

        let (x, mut pebbles) = (position(&world, island.body).x, Vec::new());
        for step in 0.. {
            if step < 300 {
                let place = [x + dice.between(-5.0, 5.0), dice.between(15.0, 20.0)];
                pebbles.push(add(&mut world, dynamic(place), ball(0.05)));
            }
            run(&mut world, 1);
            let centers: Vec<_> = pebbles.iter().map(|&pebble| position(&world, pebble).as_dvec2()).collect();
            let depth = island.depth(&world, &centers);
            assert!(depth == 0.0, "seed {seed}, step {step}: a pebble's center is {depth} inside");
            if step > 600 && !awake(&world) {
                break;
            }
            assert!(step < 3600, "seed {seed}: awake after a minute, at {}", velocity(&world, island.body));
        }
    }
}

#[test]
fn pebbles_never_get_inside_an_island_and_it_sleeps() {
    settle_and_pelt(&resized(&coastlines()[0], 10.0));
}

#[test]
fn twenty_islands_settle_in_a_bin() {
    let ring = resized(&coastlines()[0], 3.0);
    let shape = solid(std::slice::from_ref(&ring));
    for seed in 0..12 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        ground(&mut world);
        for x in [-7.0, 7.0] {
            add(&mut world, fixed([x, 20.0]), block(1.0, 40.0));
        }
        let island = |i: usize| {
            let place = Vec2::new((i % 3) as f32 - 1.0, (i / 3) as f32 + 0.6) * 4.3 + dice.point(0.05);
            Land::new(add(&mut world, dynamic(place).angle(dice.angle()), shape.clone()), &ring)
        };
        let islands: Vec<_> = (0..20).map(island).collect();
        run(&mut world, 1200);
        let fastest = world.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max);
        assert!(all_asleep(&world), "seed {seed}: awake after 20 s, at up to {fastest} m/s");
        for (i, island) in islands.iter().enumerate() {
            let coast = placed(&world, island.body, &ring);
            let in_bin = coast.iter().map(|point| (point.x.abs() - 6.5).max(-point.y)).fold(0.0, f64::max);
            assert!(in_bin <= 0.02, "seed {seed}: island {i} is {in_bin} deep in the bin");
            for (j, other) in islands.iter().enumerate().filter(|&(j, _)| j != i) {
                let depth = other.depth(&world, &coast);
                assert!(depth <= 0.02, "seed {seed}: island {i} is {depth} deep in island {j}");
            }
        }
    }
}

#[test]
fn a_blunt_cape_that_is_buried_in_another_outline_comes_all_the_way_out() {
    let bay = [[-2.0, -2.0], [2.0, -2.0], [2.0, 1.0], [1.5, 1.0], [1.5, 0.0], [-2.0, 0.0]].map(Vec2::from);
    let mut dice = Dice::new(3);
    for case in 0..40 {
        let size = dice.between(0.03, 0.2);
        // The cape is a piece by itself, on a neck.
        let half =
            [[0.5, 0.0], [1.0, 0.5], [1.0, 1.5], [0.3, 2.0], [3.0, 3.0], [3.0, 4.0]].map(|it| Vec2::from(it) * size);
        let cape: Ring = half.into_iter().chain(half.into_iter().rev().map(|it| Vec2::new(-it.x, it.y))).collect();
        let mut world = weightless();
        let shore = Land::new(add(&mut world, fixed([0.0, 0.0]), solid(&[bay.to_vec()])), &bay);
        let place = Vec2::new(dice.between(-1.0, 0.5), -size * dice.between(0.3, 1.4));
        let body = add(&mut world, dynamic(place).angle(dice.between(-0.1, 0.1)), solid(std::slice::from_ref(&cape)));
        run(&mut world, 120);
        let depth = shore.depth(&world, &placed(&world, body, &cape));
        assert!(depth < 0.005, "case {case}: a cape of {size} is {depth} deep");
    }
}

#[test]
fn a_buried_ball_leaves_gently_by_the_nearest_boundary() {
    const PUSH_OUT_LIMIT: f32 = 3.0;
    let ring = resized(&coastlines()[0], 10.0);
    let (shape, mut dice) = (solid(std::slice::from_ref(&ring)), Dice::new(7));
    for case in 0..20 {
        let mut world = weightless();
        let island = add(&mut world, fixed(dice.point(1.0)).angle(dice.angle()), shape.clone());
        let coast = [placed(&world, island, &ring)];
        let distance = |point: Vec2| signed_distance(&coast, point.as_dvec2()) as f32;
        let start = std::iter::repeat_with(|| dice.point(5.0)).find(|&point| distance(point) < -0.1).unwrap();
        let (body, mut last) = (add(&mut world, dynamic(start), ball(0.05)), start);
        let mut way_out = None;
        for step in 0..180 {
            run(&mut world, 1);
            let now = position(&world, body);
            let speed = (now.distance(last) / DT).max(velocity(&world, body).length());
            assert!(speed <= PUSH_OUT_LIMIT + 1e-3, "case {case}, step {step}: {speed} m/s");
            way_out = way_out.or_else(|| (distance(now) >= 0.0).then(|| now.distance(start)));
            last = now;
        }
        // It may come out in an inlet that is narrower than itself, and can then only sit in the middle.
        let clearer =
            (0..64).any(|i| distance(last + Vec2::from_angle(i as f32 * 0.1) * (0.05 - distance(last))) >= 0.045);
        assert!(
            distance(last) >= 0.045 || (distance(last) > 0.0 && !clearer),
            "case {case}: it ends {} from the coast",
            distance(last)
        );
        // It is seen outside up to a step late, and its rim may meet a nearer cape than its center would.
        let (way_out, nearest) = (way_out.unwrap(), -distance(start));
        assert!(way_out <= nearest + PUSH_OUT_LIMIT * DT + 0.05, "case {case}: went {way_out}, not {nearest}");
    }
}

/// Bounces an island from 3 m, then drops islets on it from 15 m.
fn bounce_and_bombard(ring: &[Vec2], islets: &[Ring], seed: u64) {
    let (mut world, mut dice) = (World::default(), Dice::new(seed));
    ground(&mut world);
    let island = Land::new(hang(&mut world, ring, seed as f32 * dice.angle(), 3.0, 0.5), ring);
    let energy = |world: &World| {
        let body = world.body(island.body).unwrap();
        let turning = 0.5 * body.inertia() / body.mass() * body.spin().powi(2);
        10.0 * body.center_of_mass().y + 0.5 * body.velocity().length_squared() + turning
    };
    let (mut ceiling, mut landed, mut bounced) = (energy(&world), false, false);
    for step in 0..900 {
        run(&mut world, 1);
        let now = energy(&world);
        assert!(now <= ceiling * (1.0 + 1e-4), "seed {seed}, step {step}: {ceiling} J/kg became {now}");
        landed |= !world.events().hits().is_empty();
        if step < 240 && placed(&world, island.body, ring).iter().all(|point| point.y > 0.05) {
            (ceiling, bounced) = (ceiling.min(now), bounced || landed);
        }
    }
    assert!(bounced, "seed {seed}: it never rose 0.05 m clear of the ground; landed: {landed}");

    let (x, mut dropped) = (position(&world, island.body).x, Vec::new());
    for islet in islets {
        let def = dynamic([x + dice.between(-3.0, 3.0), 15.0]).angle(dice.angle());
        dropped.push(add(&mut world, def, solid(std::slice::from_ref(islet))));
        run(&mut world, 30);
    }
    run(&mut world, 600);
    for (body, islet) in dropped.into_iter().zip(islets) {
        let (size, coast) = (f64::from(extent(islet).1), placed(&world, body, islet));
        let depth = island.depth(&world, &coast);
        let buried = coast.iter().all(|&point| island.depth(&world, &[point]) > 0.0);
        // A sliver can be thinner than the give of a resting contact, and so lie just under the surface.
        let sliver = f64::from(world.body(body).unwrap().mass()) / size < 0.0002;
        assert!(
            if buried { sliver && depth <= 0.001 } else { depth <= 0.02 },
            "seed {seed}: an islet {size} across ends {depth} inside"
        );
    }
}

#[test]
fn an_island_bounces_without_gaining_energy_and_keeps_islets_out() {
    let rings = coastlines();
    let sizes = [0.0014, 0.004, 0.01, 0.03, 0.06, 0.1, 0.2, 0.35, 0.5];
    let islets: Vec<_> = rings[1..].iter().cycle().zip(sizes).map(|(ring, size)| resized(ring, size)).collect();
    (0..3).for_each(|seed| bounce_and_bombard(&resized(&rings[0], 10.0), &islets, seed));
}

#[test]
fn an_islet_below_the_least_size_is_refused_by_name() {
    let mut world = World::default();
    let body = world.create_body(dynamic([0.0, 0.0])).unwrap();
    let before = world.state_hash();
    let error = world.create_collider(body, solid(&[resized(&coastlines()[1], 0.0005)])).unwrap_err();
    assert!(matches!(error, Error::TooSmall { .. }) && error.to_string().contains("least size"), "{error}");
    assert_eq!(world.state_hash(), before);
}

fn corpus_file(name: &str) -> String {
    let corpus = std::env::var_os("FULCRUM_CORPUS").expect("FULCRUM_CORPUS is not set");
    std::fs::read_to_string(std::path::Path::new(&corpus).join("outlines").join(name)).unwrap()
}

fn rings_in(json: &serde_json::Value) -> Vec<Ring> {
    match json {
        serde_json::Value::Array(points) if json[0][0].is_number() => {
            vec![points.iter().map(|point| [0, 1].map(|i| point[i].as_f64().unwrap() as f32).into()).collect()]
        }
        serde_json::Value::Array(items) => items.iter().flat_map(rings_in).collect(),
        serde_json::Value::Object(fields) => fields.values().flat_map(rings_in).collect(),
        _ => Vec::new(),
    }
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn real_coastlines_as_bodies_have_their_known_mass_and_center() {
    for line in corpus_file("EXPECTED.tsv").lines().skip(1) {
        let fields: Vec<_> = line.split('\t').collect();
        let [area, x, y] = [3, 4, 5].map(|i| fields[i].parse::<f64>().unwrap());
        let (mut world, rings) = (World::default(), rings_in(&corpus_file(fields[0]).parse().unwrap()));
        let body = add(&mut world, dynamic([0.0, 0.0]), solid(&rings));
        assert_mass(&world, body, (area, DVec2::new(x, y)), extent(&rings.concat()).1, fields[0]);
    }
}

/// The real coastline of Hokkaido, 10 m across, and its nine islets at the same scale.
fn real_hokkaido() -> (Ring, Vec<Ring>) {
    let mut rings = rings_in(&corpus_file("hokkaido-10m.geojson").parse().unwrap());
    rings.sort_by_key(|ring| std::cmp::Reverse(ring.len()));
    let scale = 10.0 / extent(&rings[0]).1;
    let mut rings: Vec<_> = rings.iter().map(|ring| resized(ring, extent(ring).1 * scale)).collect();
    // The files close each ring with its first point.
    rings.iter_mut().for_each(|ring| _ = ring.pop());
    let island = rings.remove(0);
    assert_eq!((island.len(), rings.len()), (625, 9));
    (island, rings)
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn pebbles_never_get_inside_a_real_island_and_it_sleeps() {
    settle_and_pelt(&real_hokkaido().0);
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn a_real_island_bounces_without_gaining_energy_and_keeps_its_islets_out() {
    let (island, islets) = real_hokkaido();
    (0..3).for_each(|seed| bounce_and_bombard(&island, &islets, seed));
}
