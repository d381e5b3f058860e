//! Casts, overlaps and distances on every kind of shape, against plain `f64` geometry.

mod custom;
mod rays;
mod shapes;

use fulcrum2d::*;
use glam::DVec2;

use crate::outlines::{solid, star};
use crate::support::*;

const KINDS: usize = 10;
const TOLERANCE: f64 = 1e-3;

/// The solid inside some rings, grown by a radius. A line is a ring that retraces itself.
struct Figure {
    rings: Vec<Vec<DVec2>>,
    radius: f64,
}

impl Figure {
    fn new(rings: &[Vec<Vec2>], radius: f32, position: Vec2, angle: f32) -> Self {
        let place = |point: &Vec2| position.as_dvec2() + DVec2::from_angle(angle.into()).rotate(point.as_dvec2());
        Self { rings: rings.iter().map(|ring| ring.iter().map(place).collect()).collect(), radius: radius.into() }
    }

    fn point(point: Vec2) -> Self {
        Self::new(&[vec![Vec2::ZERO]], 0.0, point, 0.0)
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.rings.iter().flat_map(|ring| (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()])))
    }

    fn distance(&self, point: DVec2) -> f64 {
        signed_distance(&self.rings, point) - self.radius
    }

    /// The distance between two figures; some negative number if they overlap.
    fn gap(&self, other: &Self) -> f64 {
        if self.edges().any(|(a, b)| other.edges().any(|edge| crossing(a, b - a, edge).is_some())) {
            return -1.0;
        }
        let least = |a: &Self, b: &Self| a.edges().map(|(p, _)| b.distance(p) - a.radius).fold(f64::MAX, f64::min);
        least(self, other).min(least(other, self))
    }

    /// The fraction of a move at which it first comes within `skin` of a figure that it starts clear of.
    fn arrival(&self, travel: DVec2, other: &Self, skin: f64) -> f64 {
        let radius = self.radius + other.radius + skin;
        let first = |from: &Self, travel: DVec2, to: &Self| {
            let pairs = from.edges().flat_map(|(point, _)| to.edges().map(move |edge| (point, edge)));
            let fractions = pairs.flat_map(|(point, (a, b))| {
                let side = (b - a).normalize_or_zero().perp() * radius;
                let (arm, square) = (a - point, travel.length_squared());
                let round =
                    (arm.dot(travel) - (radius * radius * square - arm.perp_dot(travel).powi(2)).sqrt()) / square;
                let flat = |side: DVec2| crossing(point, travel, (a + side, b + side));
                [flat(side), flat(-side), (0.0..=1.0).contains(&round).then_some(round)]
            });
            fractions.flatten().fold(f64::INFINITY, f64::min)
        };
        first(self, travel, other).min(first(other, -travel, self))
    }
}

/// The fraction of a move at which a point crosses an edge.
fn crossing(point: DVec2, travel: DVec2, (a, b): (DVec2, DVec2)) -> Option<f64> {
    let [fraction, along] = [b - a, travel].map(|way| (a - point).perp_dot(way) / travel.perp_dot(b - a));
    ((0.0..=1.0).contains(&fraction) && (0.0..=1.0).contains(&along)).then_some(fraction)
}

/// A random shape of one kind that reaches less than two units, and its figure at a pose.
fn specimen(dice: &mut Dice, kind: usize, position: Vec2, angle: f32) -> (Shape, Figure) {
    let (radius, ends) = (dice.between(0.1, 0.4), vec![dice.point(1.0), dice.point(1.0)]);
    let (size, jagged) = (dice.point(0.7) + 1.0, star(dice, Vec2::ZERO, 0.9, 1.8, 11));
    let (rectangle, outer) = (Shape::rectangle(size.x, size.y).unwrap(), corners(size.x, size.y).to_vec());
    let (shape, rings, radius) = match kind {
        0 => (Shape::circle(radius), vec![vec![Vec2::ZERO]], radius),
        1 => (Ok(rectangle), vec![outer], 0.0),
        2 => (rectangle.rounded(radius), vec![outer], radius),
        3 => (Shape::capsule(ends[0], ends[1], radius), vec![ends], radius),
        4 => (Shape::segment(ends[0], ends[1]), vec![ends], 0.0),
        5 | 6 => {
            let ring = star(dice, Vec2::ZERO, size.x, size.x, [5, 13][kind - 5]);
            (Shape::convex(ring.clone()), vec![ring], 0.0)
        }
        7 => {
            let rings = vec![jagged, star(dice, Vec2::ZERO, 0.4, 0.8, 6)];
            (Ok(solid(&rings)), rings, 0.0)
        }
        _ => {
            let closed = kind == 9;
            let line: Vec<_> = jagged.iter().chain(closed.then_some(&jagged[0])).copied().collect();
            let retraced = line.iter().chain(line.iter().rev()).copied().collect();
            (Shape::polyline(jagged, PolylineDef::default().closed(closed)), vec![retraced], 0.0)
        }
    };
    (shape.unwrap(), Figure::new(&rings, radius, position, angle))
}

fn only_collider(world: &World, body: BodyId) -> ColliderId {
    world.body(body).unwrap().colliders().next().unwrap().id()
}

/// Calls `check` with worlds of one shape, of every kind, and the name of the case.
fn on_every_kind(check: impl Fn(&World, &Figure, &mut Dice, &str)) {
    for seed in 0..3 * KINDS {
        let (mut world, mut dice, kind) = (World::default(), Dice::new(seed as u64), seed % KINDS);
        let (place, angle) = (dice.point(0.5), dice.angle());
        let (shape, figure) = specimen(&mut dice, kind, place, angle);
        add(&mut world, [fixed(place), kinematic(place), dynamic(place)][seed / KINDS].clone().angle(angle), shape);
        check(&world, &figure, &mut dice, &format!("kind {kind}, seed {seed}"));
    }
}

#[test]
fn rays_see_a_body_as_soon_as_it_is_created_or_teleported() {
    let mut dice = Dice::new(1);
    for def in [fixed([0.0, 0.0]), kinematic([0.0, 0.0]), dynamic([0.0, 0.0]), dynamic([0.0, 0.0]).awake(false)] {
        let (mut world, mut place) = (weightless(), Vec2::ZERO);
        let body = add(&mut world, def, block(1.0, 1.0));
        let look = |world: &World, at: Vec2| world.cast_ray(at + Vec2::Y, [0.0, -1.0], QueryFilter::default()).unwrap();
        for round in 0..6 {
            let hit = look(&world, place);
            let right = hit.is_some_and(|hit| hit.body == body && (hit.fraction - 0.5).abs() <= 1e-4);
            assert!(right, "round {round}, at {place}: {hit:?}");
            run(&mut world, round % 2);
            let old = place;
            place += Vec2::from_angle(dice.angle()) * dice.between(3.0, 50.0);
            world.body_mut(body).unwrap().teleport(place, 0.0).unwrap();
            assert_eq!(look(&world, old), None, "round {round}: still seen at {old}");
        }
    }
}

#[test]
fn rays_hit_the_first_surface_of_every_kind_of_shape() {
    on_every_kind(|world, figure, dice, case| {
        for _ in 0..60 {
            let origin = dice.point(3.0);
            let travel = (dice.point(1.0) - origin) * dice.between(0.3, 2.0);
            if figure.distance(origin.as_dvec2()) < 0.01 {
                continue;
            }
            let truth = Figure::point(origin).arrival(travel.as_dvec2(), figure, 0.0);
            let hit = world.cast_ray(origin, travel, QueryFilter::default()).unwrap();
            let case = format!("{case}, from {origin} by {travel}: {hit:?}, but the true fraction is {truth}");
            assert_eq!(hit.is_some(), truth <= 1.0, "{case}");
            let Some(hit) = hit else { continue };
            let point = origin.as_dvec2() + travel.as_dvec2() * truth;
            assert!((f64::from(hit.fraction) - truth).abs() <= TOLERANCE, "{case}");
            assert!(hit.point.as_dvec2().distance(point) <= TOLERANCE, "{case}");
            // Only the true normal leads away from the surface at full rate.
            let rate = figure.distance(point + hit.normal.as_dvec2() * 1e-6) / 1e-6;
            assert!((rate - 1.0).abs() <= TOLERANCE && hit.normal.dot(travel) < 0.0, "{case}; rate {rate}");
        }
    });
}

#[test]
fn a_ray_lists_all_that_it_enters_nearest_first() {
    for seed in 0..20 {
        let (mut world, mut dice, mut truth) = (World::default(), Dice::new(seed), Vec::new());
        let (origin, travel) = (Vec2::new(-20.0, 0.0), Vec2::new(40.0, dice.between(-1.0, 1.0)));
        for kind in 0..KINDS {
            let (place, angle) = (dice.point(1.0) * Vec2::new(15.0, 1.0), dice.angle());
            let (shape, figure) = specimen(&mut dice, kind, place, angle);
            let body = add(&mut world, fixed(place).angle(angle), shape);
            truth.push((Figure::point(origin).arrival(travel.as_dvec2(), &figure, 0.0), body));
        }
        truth.retain(|&(fraction, _)| fraction <= 1.0);
        truth.sort_by(|a, b| a.0.total_cmp(&b.0));
        let hits = world.cast_ray_all(origin, travel, QueryFilter::default()).unwrap();
        assert_eq!(hits.len(), truth.len(), "seed {seed}: {hits:?}, not {truth:?}");
        for (hit, (fraction, body)) in hits.iter().zip(truth) {
            let error = 40.0 * (f64::from(hit.fraction) - fraction).abs();
            assert!(hit.body == body && error <= TOLERANCE, "seed {seed}: {hit:?}, not {body:?} at {fraction}");
        }
        assert_eq!(
            world.cast_ray(origin, travel, QueryFilter::default()).unwrap().as_ref(),
            hits.first(),
            "seed {seed}"
        );
    }
}

#[test]
fn rays_pass_through_the_back_of_a_one_sided_polyline() {
    let mut world = World::default();
    let line = Shape::polyline([[-2.0, 0.0], [0.0, 0.0], [2.0, 0.0]], PolylineDef::default().one_sided(true));
    add(&mut world, fixed([0.0, 0.0]), line.unwrap());
    for (x, side) in [-1.99, 0.0, 1.99].into_iter().flat_map(|x| [(x, 1.0), (x, -1.0)]) {
        let hit = world.cast_ray([x, side], [0.0, -2.0 * side], QueryFilter::default()).unwrap();
        assert_eq!(hit.map(|hit| hit.fraction), (side > 0.0).then_some(0.5), "from ({x}, {side})");
    }
}

#[test]
fn every_kind_of_shape_is_cast_against_every_other() {
    on_every_kind(|world, figure, dice, case| {
        for kind in 0..KINDS {
            let (start, angle) = (Vec2::from_angle(dice.angle()) * 5.0, dice.angle());
            let (shape, mover) = specimen(dice, kind, start, angle);
            let travel = (dice.point(2.0) - start) * dice.between(0.5, 1.5);
            let [early, truth] = [TOLERANCE, 0.0].map(|skin| mover.arrival(travel.as_dvec2(), figure, skin));
            let hit = world.cast_shape(&shape, start, angle, travel, QueryFilter::default()).unwrap();
            let case = format!("kind {kind} at {case}: {hit:?}, but the true fraction is {truth}");
            let fraction = hit.map_or(f64::INFINITY, |hit| hit.fraction.into());
            assert!((early..=truth + TOLERANCE / f64::from(travel.length())).contains(&fraction), "{case}");
            let Some(hit) = hit else { continue };
            let point = hit.point.as_dvec2();
            let off = [figure.distance(point), mover.distance(point - travel.as_dvec2() * fraction)];
            assert!(off.iter().all(|off| off.abs() <= 2.0 * TOLERANCE), "{case}; off the surfaces by {off:?}");
            assert!(hit.normal.is_normalized() && hit.normal.dot(travel) < 0.0, "{case}");
        }
    });
}

#[test]
fn points_find_the_inside_and_the_nearest_surface_of_every_kind_of_shape() {
    on_every_kind(|world, figure, dice, case| {
        for i in 0..100 {
            let (point, range) = (dice.point([1.0, 3.0][i % 2]), dice.between(0.01, 3.0));
            let truth = figure.distance(point.as_dvec2());
            let inside = world.overlap_point(point, QueryFilter::default()).unwrap().len();
            let nearest = world.closest_point(point, range, QueryFilter::default()).unwrap();
            let case = format!("{case}: {point} is {truth} away; in {inside}, and within {range} is {nearest:?}");
            assert!(inside == usize::from(truth < 0.0) || truth.abs() < TOLERANCE, "{case}");
            assert_eq!(nearest.is_some(), truth <= range.into(), "{case}");
            let Some(nearest) = nearest else { continue };
            for distance in [nearest.distance, nearest.point.distance(point)] {
                assert!((f64::from(distance) - truth.max(0.0)).abs() <= TOLERANCE, "{case}");
            }
            assert!(figure.distance(nearest.point.as_dvec2()) <= TOLERANCE, "{case}");
        }
    });
}

#[test]
fn boxes_and_shapes_overlap_exactly_what_they_touch() {
    on_every_kind(|world, figure, dice, case| {
        for kind in (0..2 * KINDS).map(|i| i % KINDS) {
            let (place, angle) = (dice.point(2.5), dice.angle());
            let (shape, probe) = specimen(dice, kind, place, angle);
            let gap = probe.gap(figure);
            let found = world.overlap_shape(&shape, place, angle, QueryFilter::default()).unwrap().len();
            assert!(
                found == usize::from(gap < 0.0) || gap.abs() < TOLERANCE,
                "kind {kind} on {case}: {found} at {gap}"
            );

            let (place, half) = (dice.point(1.5), dice.point(0.25) + 0.26);
            let gap = Figure::new(&[corners(2.0 * half.x, 2.0 * half.y).to_vec()], 0.0, place, 0.0).gap(figure);
            let found = world.overlap_box(Aabb::new(place - half, place + half), QueryFilter::default()).unwrap().len();
            assert!(
                found == usize::from(gap < 0.0) || gap.abs() < TOLERANCE,
                "box at {place} on {case}: {found} at {gap}"
            );
        }
    });
}

#[test]
fn every_query_obeys_its_filter() {
    // Nested discs, so that from outside each is nearer than the next.
    let defs: [ColliderDef; 4] = [
        ball(4.0).sensor(true),
        ball(3.0).filter(Filter::default().category(2)),
        ball(2.0).filter(Filter::default().category(4).mask(8)),
        ball(1.0),
    ];
    let mut world = World::default();
    let bodies = defs.map(|def| add(&mut world, fixed([0.0, 0.0]), def));
    let (any, probe) = (QueryFilter::default(), Shape::circle(0.1).unwrap());
    let cases: [(QueryFilter, &[usize]); 8] = [
        (any, &[1, 2, 3]),
        (any.sensors(true), &[0, 1, 2, 3]),
        (any.mask(4), &[2]),
        (any.mask(1).sensors(true), &[0, 3]),
        (any.mask(16), &[]),
        (any.category(1), &[1, 3]),
        (any.category(8), &[1, 2, 3]),
        (any.exclude(bodies[1]), &[2, 3]),
    ];
    for (filter, seen) in cases {
        let seen: Vec<_> = seen.iter().map(|&i| only_collider(&world, bodies[i])).collect();
        let (from, travel) = ([-9.0, 0.0], [9.0, 0.0]);
        let lists = [
            world.cast_ray_all(from, travel, filter).unwrap().iter().map(|hit| hit.collider).collect(),
            world.overlap_point([0.0, 0.0], filter).unwrap(),
            world.overlap_box(Aabb::new([0.0, 0.0], [0.1, 0.1]), filter).unwrap(),
            world.overlap_shape(&probe, [0.0, 0.0], 0.0, filter).unwrap(),
        ];
        assert_eq!(lists, [(); 4].map(|()| seen.clone()), "{filter:?}");
        let firsts = [
            world.cast_ray(from, travel, filter).unwrap().map(|hit| hit.collider),
            world.cast_shape(&probe, from, 0.0, travel, filter).unwrap().map(|hit| hit.collider),
            world.closest_point(from, f32::INFINITY, filter).unwrap().map(|nearest| nearest.collider),
        ];
        assert_eq!(firsts, [seen.first().copied(); 3], "{filter:?}");
    }
}
