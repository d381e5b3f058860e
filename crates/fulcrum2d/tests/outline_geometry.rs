//! Outlines as pure geometry, judged by plain `f64` arithmetic.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::path::PathBuf;

use fastrand::Rng;
use fulcrum2d::{FillRule, Outline, OutlineError, Vec2};
use glam::DVec2;

type Ring = Vec<Vec2>;

fn ring(points: &[(f32, f32)]) -> Ring {
    points.iter().map(|&point| point.into()).collect()
}

fn square(x: f32, y: f32, side: f32) -> Ring {
    ring(&[(x, y), (x + side, y), (x + side, y + side), (x, y + side)])
}

/// A counter-clockwise ring whose radius varies between `inner` and `outer`.
fn star(rng: &mut Rng, center: DVec2, inner: f64, outer: f64, count: usize) -> Ring {
    let point = |i: usize| {
        let direction = DVec2::from_angle(TAU * i as f64 / count as f64);
        (center + direction * (inner + (outer - inner) * rng.f64())).as_vec2()
    };
    (0..count).map(point).collect()
}

fn edges(ring: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()]))
}

fn bits(point: Vec2) -> [u32; 2] {
    point.to_array().map(f32::to_bits)
}

fn rings_of(outline: &Outline) -> Vec<Ring> {
    outline.rings().map(<[Vec2]>::to_vec).collect()
}

/// Area, centroid and central inertia of oriented rings, by Green's theorem.
fn moments(rings: &[Ring]) -> (f64, DVec2, f64) {
    let origin = rings[0][0].as_dvec2();
    let (mut area, mut first, mut second) = (0.0, DVec2::ZERO, 0.0);
    for (a, b) in rings.iter().flat_map(|ring| edges(ring)) {
        let (a, b) = (a.as_dvec2() - origin, b.as_dvec2() - origin);
        area += a.perp_dot(b) / 2.0;
        first += a.perp_dot(b) * (a + b) / 6.0;
        second += a.perp_dot(b) * (a.dot(a) + a.dot(b) + b.dot(b)) / 12.0;
    }
    let inertia = second - first.length_squared() / area;
    (area, origin + first / area, inertia)
}

fn winding(rings: &[Ring], point: DVec2) -> i32 {
    let crossing = |(a, b): (Vec2, Vec2)| {
        let (a, b) = (a.as_dvec2() - point, b.as_dvec2() - point);
        let upward = i32::from(b.y > 0.0) - i32::from(a.y > 0.0);
        upward * i32::from(f64::from(upward) * a.perp_dot(b) > 0.0)
    };
    rings.iter().flat_map(|r| edges(r)).map(crossing).sum()
}

/// The width of the narrowest strip that holds a convex piece.
fn width(piece: &[Vec2]) -> f64 {
    let across = |(a, b): (Vec2, Vec2)| {
        let along = (b.as_dvec2() - a.as_dvec2()).normalize();
        let height = |p: &Vec2| along.perp_dot(p.as_dvec2() - a.as_dvec2());
        piece.iter().map(height).fold(0.0, f64::max)
    };
    edges(piece).map(across).fold(f64::MAX, f64::min)
}

/// Positive pieces whose edges cancel down to the rings cover them exactly.
fn assert_exact_cover(outline: &Outline, max_vertices: usize) -> Vec<Ring> {
    let pieces = outline.convex_pieces(max_vertices).unwrap();
    let mut balance = BTreeMap::new();
    let mut add = |(a, b): (Vec2, Vec2)| {
        *balance.entry((bits(a), bits(b))).or_insert(0) += 1;
        *balance.entry((bits(b), bits(a))).or_insert(0) -= 1;
    };
    for piece in &pieces {
        assert!((3..=max_vertices).contains(&piece.len()));
        for (a, b) in edges(piece) {
            let side = |p: Vec2| (b.as_dvec2() - a.as_dvec2()).perp_dot(p.as_dvec2() - a.as_dvec2());
            let left = |&p: &Vec2| p == a || p == b || side(p) > 0.0;
            assert!(piece.iter().all(left), "not convex: {piece:?}");
            add((a, b));
        }
    }
    for (a, b) in outline.rings().flat_map(edges) {
        add((b, a));
    }
    assert!(balance.values().all(|&count| count == 0));
    pieces
}

#[track_caller]
fn assert_close(actual: f32, expected: f64, share: f64) {
    let error = (f64::from(actual) - expected).abs();
    assert!(error <= share * expected.abs(), "{actual} vs {expected}");
}

#[test]
fn untidy_ring_gives_the_same_outline_from_any_start_and_winding() {
    let xs = [0.0, 2.0, 4.0, 4.0, 1.0, 1.0, 1.0, 0.0, 0.0];
    let ys = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 3.0, 3.0, 0.0];
    let mut points: Vec<(f32, f32)> = xs.into_iter().zip(ys).collect();
    let first = Outline::new([points.clone()]).unwrap();
    assert_eq!(rings_of(&first)[0].len(), 6);
    assert_eq!(first.area(), 6.0);
    assert_eq!(first.centroid(), Vec2::new(1.5, 1.0));
    assert_close(first.inertia(), 12.5, 1e-6);
    for _ in 0..2 {
        points.reverse();
        for _ in 0..points.len() {
            points.rotate_left(1);
            assert_eq!(Outline::new([points.clone()]).unwrap(), first);
        }
    }
}

#[test]
fn random_outlines_with_holes_match_the_reference() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let size = 10f64.powi(rng.i32(-3..4));
        let center = DVec2::new(rng.f64(), rng.f64()) * size * 10f64.powi(rng.i32(0..4));
        let count = rng.usize(12..150);
        let mut rings = vec![star(&mut rng, center, size, 3.0 * size, count)];
        for k in 0..rng.u8(0..4) {
            let center = center + DVec2::from_angle(2.1 * f64::from(k)) * 0.5 * size;
            let count = rng.usize(3..20);
            let hole = star(&mut rng, center, 0.1 * size, 0.4 * size, count);
            rings.push(hole.into_iter().rev().collect());
        }
        let (area, centroid, inertia) = moments(&rings);
        for ring in rings.iter_mut().filter(|_| rng.bool()) {
            ring.reverse();
        }

        let outline = Outline::new(rings.clone()).unwrap();
        assert_eq!(outline.rings().len(), rings.len());
        assert_eq!(outline.parts(), std::slice::from_ref(&outline));
        assert_close(outline.area(), area, 1e-6);
        assert_close(outline.inertia(), inertia, 1e-6);
        let error = outline.centroid().as_dvec2().distance(centroid);
        assert!(error < 1e-6 * (size + centroid.length()));
        let input = rings.concat();
        assert!(outline.rings().flatten().all(|p| input.contains(p)));
        assert_exact_cover(&outline, rng.usize(3..12));
    }
}

#[test]
fn tangled_rings_are_filled_by_the_chosen_rule() {
    let mut rng = Rng::with_seed(3);
    for case in 0..300 {
        let shift = [0.0, 100.0][case % 2];
        let tangle = |_| {
            let count = rng.usize(3..14);
            let point = |_| Vec2::new(rng.f32(), rng.f32()) * 10.0 + shift;
            (0..count).map(point).collect()
        };
        let rings: Vec<Ring> = (0..3).map(tangle).collect();
        for rule in [FillRule::EvenOdd, FillRule::NonZero] {
            let outline = Outline::with_fill_rule(rings.clone(), rule).unwrap();
            let pieces = assert_exact_cover(&outline, 8);
            for i in 0..25 {
                let point = DVec2::new(f64::from(i % 5), f64::from(i / 5)) * 2.0;
                let point = point + 1.0 + f64::from(shift);
                let turns = winding(&rings, point);
                let solid = match rule {
                    FillRule::EvenOdd => turns % 2 != 0,
                    _ => turns != 0,
                };
                assert_eq!(winding(&pieces, point), i32::from(solid), "case {case}");
            }
        }
    }
}

#[test]
fn crossings_finer_than_f32_still_give_a_valid_outline() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        let steps = rng.u16(4..200);
        let point = |_| [(); 2].map(|()| 1.0 + f32::from(rng.u16(0..steps)) * f32::EPSILON);
        let tangle: Vec<[f32; 2]> = (0..30).map(point).collect();
        assert_exact_cover(&Outline::new([tangle]).unwrap(), 8);
    }
}

#[test]
fn tiny_island_beside_a_huge_one_keeps_its_bits() {
    let tiny = ring(&[(1e-20, -0.0), (1.3e-4, 1e-5), (2e-5, 1.7e-4)]);
    let rings = [tiny.clone(), square(1e6, 1e6, 3e6)];
    let outline = Outline::new(rings.clone()).unwrap();
    let all_bits = |rings: &[Ring]| rings.concat().into_iter().map(bits).collect::<Vec<_>>();
    assert_eq!(all_bits(&rings_of(&outline)), all_bits(&rings));
    assert_close(outline.parts()[0].area(), moments(&[tiny]).0, 1e-6);
    assert_exact_cover(&outline, 8);
}

#[test]
fn parts_keep_their_holes_and_part_where_they_only_touch() {
    let nested = [6.0, 4.0, 2.0].map(|side| square(-side / 2.0, -side / 2.0, side));
    let outline = Outline::new(nested.into_iter().chain([square(3.0, 3.0, 1.0)])).unwrap();
    let describe = |part: &Outline| (part.rings().len(), part.area());
    let parts: Vec<_> = outline.parts().iter().map(describe).collect();
    assert_eq!(parts, [(2, 20.0), (1, 4.0), (1, 1.0)]);
}

#[test]
fn union_counts_overlaps_once_and_keeps_holes() {
    let frame = Outline::new([square(0.0, 0.0, 4.0), square(1.0, 1.0, 2.0)]).unwrap();
    let patch = Outline::new([square(2.0, 2.0, 3.0)]).unwrap();
    let union = Outline::union([&frame, &patch]).unwrap();
    assert_eq!((union.area(), union.rings().len()), (18.0, 2));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let broken = ring(&[(0.0, 0.0), (1.0, 0.0), (f32::NAN, 1.0)]);
    let error = Outline::new([square(0.0, 0.0, 1.0), broken]).unwrap_err();
    assert_eq!(error, OutlineError::NonFinitePoint { ring: 1, index: 2 });
    let line = ring(&[(0.0, 0.0), (1.0, 1.0), (3.0, 3.0)]);
    let twice = vec![square(0.0, 0.0, 1.0); 2];
    let point = vec![vec![Vec2::ZERO; 3]];
    for rings in [vec![], vec![vec![]], point, vec![line], twice] {
        assert_eq!(Outline::new(rings), Err(OutlineError::NoArea));
    }

    let unit = Outline::new([square(0.0, 0.0, 1.0)]).unwrap();
    let error = unit.convex_pieces(2).unwrap_err();
    assert_eq!(error, OutlineError::InvalidMaxVertices(2));
    for tolerance in [-1.0, f32::INFINITY] {
        let error = unit.simplified(tolerance).unwrap_err();
        assert_eq!(error, OutlineError::InvalidTolerance(tolerance));
    }
    let error = unit.simplified(5.0).unwrap_err();
    assert_eq!(error, OutlineError::ToleranceTooLarge(5.0));
}

/// Returns the simplified outline's share of the original's vertices.
fn assert_simplifies_well(outline: &Outline, tolerance: f32) -> f32 {
    let simple = outline.simplified(tolerance).unwrap();
    assert_close(simple.area(), outline.area().into(), 0.005);
    for piece in assert_exact_cover(&simple, 8) {
        let long_sides = edges(&piece).all(|(a, b)| a.distance(b) > 0.999 * tolerance);
        let share = if piece.len() == 3 && long_sides { 0.5 } else { 0.999 };
        assert!(width(&piece) > share * f64::from(tolerance), "{piece:?}");
    }
    simple.rings().flatten().count() as f32 / outline.rings().flatten().count() as f32
}

#[test]
fn simplifying_keeps_the_area_and_leaves_no_slivers() {
    let mut rng = Rng::with_seed(5);
    for case in 0..40 {
        let roughness = 0.002 * f64::from(case);
        let coast = star(&mut rng, DVec2::ZERO, 5.0, 5.0 + roughness, 2000);
        assert!(assert_simplifies_well(&Outline::new([coast]).unwrap(), 0.05) < 0.5);
    }
}

fn corpus_file(name: &str) -> String {
    let corpus = std::env::var_os("FULCRUM_CORPUS").expect("FULCRUM_CORPUS is not set");
    std::fs::read_to_string(PathBuf::from(corpus).join("outlines").join(name)).unwrap()
}

fn corpus_outline(name: &str) -> Outline {
    fn collect(value: &serde_json::Value, rings: &mut Vec<Vec<[f32; 2]>>) {
        if value[0][0].is_number() {
            rings.push(serde_json::from_value(value.clone()).unwrap());
        } else if let Some(items) = value.as_array() {
            items.iter().for_each(|item| collect(item, rings));
        } else if let Some(fields) = value.as_object() {
            fields.values().for_each(|field| collect(field, rings));
        }
    }
    let json = serde_json::from_str(&corpus_file(name)).unwrap();
    let mut rings = Vec::new();
    collect(&json, &mut rings);
    Outline::new(rings).unwrap()
}

fn size(outline: &Outline) -> f32 {
    let points = || outline.rings().flatten().copied();
    (points().fold(Vec2::MIN, Vec2::max) - points().fold(Vec2::MAX, Vec2::min)).max_element()
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn real_coastlines_have_their_known_area_and_centroid() {
    for line in corpus_file("EXPECTED.tsv").lines().skip(1) {
        let fields: Vec<&str> = line.split('\t').collect();
        let [parts, holes, area, x, y] = [1, 2, 3, 4, 5].map(|i| fields[i].parse::<f64>().unwrap());
        let outline = corpus_outline(fields[0]);
        assert_eq!(outline.parts().len(), parts as usize, "{line}");
        assert_eq!(outline.rings().len(), (parts + holes) as usize, "{line}");
        assert_close(outline.area(), area, 1e-4);
        let error = outline.centroid().as_dvec2().distance(DVec2::new(x, y));
        assert!(error < 1e-4 * f64::from(size(&outline)), "{line}");
        assert_exact_cover(&outline, 8);
        assert_simplifies_well(&outline, area.sqrt() as f32 / 300.0);
    }
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn hokkaido_divides_into_few_pieces_without_fans() {
    let parts = corpus_outline("hokkaido-10m.geojson").parts();
    let island = parts.iter().max_by(|a, b| a.area().total_cmp(&b.area()));
    let island = island.unwrap();
    let pieces = assert_exact_cover(island, 8);
    let mut uses = BTreeMap::new();
    for &point in pieces.iter().flatten() {
        *uses.entry(bits(point)).or_insert(0) += 1;
    }
    let fan = uses.into_values().max().unwrap();
    println!("{} pieces, at most {fan} at a vertex", pieces.len());
    assert!(pieces.len() <= 235 && fan <= 6);
    assert_simplifies_well(island, size(island) / 500.0);
}

#[test]
fn a_scribble_that_crosses_itself_without_end_is_refused() {
    let mut rng = fastrand::Rng::with_seed(1);
    let scribble: Vec<_> = (0..50_000).map(|_| [rng.f32(), rng.f32()]).collect();
    let refusal = Outline::new([scribble.clone()]).unwrap_err().to_string();
    assert_eq!(refusal, "an outline may have at most 100000 crossings of its edges");
    assert!(Outline::new([scribble[..460].to_vec()]).is_ok());
}

/// Two rings that cross themselves, about a point.
fn tangle(rng: &mut fastrand::Rng, center: Vec2) -> Outline {
    Outline::new([(); 2].map(|()| [(); 7].map(|()| center + Vec2::new(rng.f32(), rng.f32()) * 4.0))).unwrap()
}

/// The distance from a point to an outline's boundary, which is negative inside.
fn depth_in(outline: Option<&Outline>, point: Vec2) -> f32 {
    let (mut distance, mut inside) = (f32::MAX, false);
    for ring in outline.into_iter().flat_map(Outline::rings) {
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            distance = distance
                .min(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)).distance(point));
            inside ^= (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y);
        }
    }
    if inside { -distance } else { distance }
}

#[test]
fn differences_intersections_splits_and_offsets_hold_the_points_that_they_should() {
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (a, b) = (tangle(&mut rng, Vec2::ZERO), tangle(&mut rng, Vec2::X * (seed % 6) as f32));
        let (difference, intersection) = (a.difference(&b).unwrap(), a.intersection(&b).unwrap());
        let area = |outline: &Option<Outline>| outline.as_ref().map_or(0.0, Outline::area);
        assert!((area(&difference) + area(&intersection) - a.area()).abs() < 1e-5, "seed {seed}");
        let [from, to] = [-1.0, 5.0].map(|y| Vec2::new(4.0 * rng.f32(), y));
        let pieces = a.split([from, to]).unwrap();
        assert!((pieces.iter().map(Outline::area).sum::<f32>() - a.area()).abs() < 1e-5, "seed {seed}");
        for piece in &pieces {
            let sides: Vec<f32> = piece.rings().flatten().map(|&point| (to - from).perp_dot(point - from)).collect();
            assert!(sides.iter().all(|&side| side < 1e-5) || sides.iter().all(|&side| side > -1e-5), "seed {seed}");
        }
        let offsets = [-0.3, -0.05, 0.05, 1.0].map(|distance| (distance, a.offset(distance, 1e-3).unwrap()));
        for _ in 0..300 {
            let point = Vec2::new(rng.f32(), rng.f32()) * 6.0 - 1.0;
            let [in_a, in_b] = [&a, &b].map(|outline| depth_in(Some(outline), point));
            let booleans = [(&difference, in_a.max(-in_b)), (&intersection, in_a.max(in_b))];
            for (result, expected) in booleans.into_iter().chain(offsets.iter().map(|(by, result)| (result, in_a - by)))
            {
                assert!(
                    expected.abs() < 1.1e-3 || (expected < 0.0) == (depth_in(result.as_ref(), point) < 0.0),
                    "seed {seed}, {point}"
                );
            }
        }
        assert_eq!(
            (a.difference(&a), a.offset(-9.0, 0.01), a.offset(0.0, 0.0)),
            (Ok(None), Ok(None), Ok(Some(a.clone())))
        );
        assert!(
            a.offset(f32::NAN, 0.1).is_err() && a.offset(1.0, -0.1).is_err() && a.split([[f32::NAN, 0.0]]).is_err()
        );
    }
}
