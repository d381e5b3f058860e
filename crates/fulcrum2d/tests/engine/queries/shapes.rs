//! Shapes with no world: reading them back, deriving others from them, and measuring between two.

use std::f32::consts::PI;

use super::*;

fn figure_of(shape: &Shape, at: Placement) -> Figure {
    let mut rings = shape.rings();
    if let Some(def) = shape.polyline_def() {
        let line: Vec<_> = rings[0].iter().chain(def.closed.then_some(&rings[0][0])).copied().collect();
        rings[0] = line.iter().chain(line.iter().rev()).copied().collect();
    }
    Figure::new(&rings, shape.radius(), at.position, at.angle)
}

fn shape_of(dice: &mut Dice, kind: usize) -> Shape {
    specimen(dice, kind % KINDS, Vec2::ZERO, 0.0).0
}

#[test]
fn a_shape_reads_back_as_what_it_was_made_from() {
    use ShapeKind::*;
    let kinds = [Circle, Polygon, Polygon, Capsule, Segment, Polygon, Polygon, Outline, Polyline, Polyline];
    for seed in 0..5 * KINDS {
        let mut dice = Dice::new(seed as u64);
        let (shape, figure) = specimen(&mut dice, seed % KINDS, Vec2::ZERO, 0.0);
        assert_eq!(shape.kind(), kinds[seed % KINDS]);
        assert_eq!(shape.polyline_def().map(|def| def.closed), (seed % KINDS >= 8).then_some(seed % KINDS == 9));
        assert!(shape.edge(shape.edge_count()).is_none() && (0..shape.edge_count()).all(|i| shape.edge(i).is_some()));
        assert!(shape == shape.clone() && shape != shape.clone().rounded(0.1).unwrap());
        let read = figure_of(&shape, Placement::default());
        for point in (0..50).map(|_| dice.point(2.5).as_dvec2()) {
            assert!((read.distance(point) - figure.distance(point)).abs() < 1e-6, "seed {seed}");
        }
    }
}

#[test]
fn an_outline_of_a_shape_is_within_its_tolerance() {
    for seed in 0..4 * KINDS {
        let mut dice = Dice::new(seed as u64);
        let shape = shape_of(&mut dice, seed).rounded(if seed < 2 * KINDS { 0.0 } else { 0.1 }).unwrap();
        let Ok(outline) = shape.to_outline(0.002) else {
            assert_eq!(shape.mass_properties(1.0).mass, 0.0);
            continue;
        };
        let [exact, traced] =
            [&shape, &Shape::outline(&outline).unwrap()].map(|it| figure_of(it, Placement::default()));
        for point in (0..200).map(|_| dice.point(2.5).as_dvec2()) {
            let error = traced.distance(point).max(0.0) - exact.distance(point).max(0.0);
            assert!((-1e-5..0.0021).contains(&error), "seed {seed}: {error}");
        }
    }
}

#[test]
fn a_scaled_shape_holds_the_scaled_points() {
    for seed in 0..8 * KINDS {
        let mut dice = Dice::new(seed as u64);
        let (shape, size) = (shape_of(&mut dice, seed), dice.between(0.3, 3.0));
        let signs = Vec2::new([1.0, -1.0][dice.below(2)], [1.0, -1.0][dice.below(2)]);
        let factors =
            signs * Vec2::new(size, if (seed / KINDS).is_multiple_of(2) { size } else { dice.between(0.3, 3.0) });
        let scaled = shape.clone().scaled(factors).unwrap();
        let [before, after] = [&shape, &scaled].map(|it| figure_of(it, Placement::default()));
        for point in (0..200).map(|_| dice.point(2.0)).filter(|point| before.distance(point.as_dvec2()).abs() > 0.01) {
            assert_eq!(
                before.distance(point.as_dvec2()) < 0.0,
                after.distance((point * factors).as_dvec2()) < 0.0,
                "{seed}"
            );
        }
        let area = shape.mass_properties(1.0).mass * factors.element_product().abs();
        assert_near(scaled.mass_properties(1.0).mass, area, 0.005 * area);
        assert!(shape.clone().scaled([1.0, 0.0]).is_err() && shape.scaled([f32::NAN, 1.0]).is_err());
    }
}

#[test]
fn a_mirrored_one_sided_line_is_solid_on_the_mirrored_side() {
    let ground = Shape::polyline([[-1.0, 0.0], [1.0, 0.0]], PolylineDef::default().one_sided(true)).unwrap();
    for factors in [[1.0, 2.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]] {
        let mut world = World::default();
        add(&mut world, fixed([0.0, 0.0]), ground.clone().scaled(factors).unwrap());
        let hits = |y: f32| world.cast_ray([0.0, y], [0.0, -2.0 * y], QueryFilter::default()).unwrap().is_some();
        assert!(hits(factors[1]) && !hits(-factors[1]));
    }
}

#[test]
fn an_ellipse_is_near_the_true_curve_and_comes_to_rest_on_its_flat_side() {
    for (a, b) in [(1.0, 0.5), (0.2, 0.6), (1.0, 0.999), (30.0, 1.0), (0.5, 0.5)] {
        let shape = Shape::ellipse(a, b).unwrap();
        let figure = figure_of(&shape, Placement::default());
        for point in (0..500).map(|i| Vec2::from_angle(i as f32 * 0.0131) * Vec2::new(a, b)) {
            assert!(figure.distance(point.as_dvec2()).abs() < 0.003 * f64::from(a.max(b)), "{a} by {b}");
        }
        assert_near(shape.mass_properties(1.0).mass, PI * a * b, 0.004 * PI * a * b);
    }
    for angle in [0.3, 0.9, 1.4, 2.0] {
        let mut world = World::default();
        ground(&mut world);
        let egg =
            add(&mut world, dynamic([0.0, 1.2]).angle(angle).angular_damping(2.0), Shape::ellipse(1.0, 0.5).unwrap());
        run(&mut world, 900);
        assert_near(position(&world, egg).y, 0.5, 0.005);
        assert!(all_asleep(&world));
    }
}

#[test]
fn the_hull_of_a_cloud_holds_it_and_has_only_its_points() {
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        let cloud: Vec<_> =
            (0..3 + seed * seed).map(|_| Vec2::from_angle(dice.angle()) * dice.between(0.0, 1.0)).collect();
        let hull = Shape::convex_hull(cloud.clone()).unwrap();
        assert!(hull.kind() == ShapeKind::Polygon && hull.points().iter().all(|point| cloud.contains(point)));
        let figure = figure_of(&hull, Placement::default());
        assert!(cloud.iter().all(|point| figure.distance(point.as_dvec2()) < 1e-6));
    }
    for cloud in [&[][..], &[[1.0, 1.0]], &[[0.0, 0.0], [2.0, 2.0], [1.0, 1.0]]] {
        assert_eq!(Shape::convex_hull(cloud.iter().copied()), Err(Error::NoArea));
    }
}

#[test]
fn the_separation_of_any_two_shapes_is_their_distance_or_a_way_out() {
    let mut counts = [0; 2];
    for seed in 0..12 * KINDS * KINDS {
        let mut dice = Dice::new(seed as u64);
        let [a, b] = [seed, seed / KINDS].map(|kind| shape_of(&mut dice, kind));
        let [at_a, at_b] = [0.5, 2.5].map(|reach| Placement::new(dice.point(reach), dice.angle()));
        let found = separation(&a, at_a, &b, at_b).unwrap();
        let moved = |by: Vec2| figure_of(&a, at_a).gap(&figure_of(&b, Placement::new(at_b.position + by, at_b.angle)));
        let gap = moved(Vec2::ZERO);
        counts[usize::from(gap > 0.0)] += 1;
        assert!(found.normal.is_normalized());
        if gap > 0.0 {
            assert!((f64::from(found.distance) - gap).abs() < 1e-5, "seed {seed}: {found:?}, {gap}");
        } else {
            let out = |extra: f32| moved(found.normal * (extra - found.distance));
            assert!(found.distance <= 0.0 && out(1e-4) > -1e-4 && out(-1e-3) < 1e-3, "seed {seed}: {found:?}");
            if seed % KINDS < 6 && seed / KINDS % KINDS < 6 && found.distance < -2e-3 {
                assert!(
                    (0..63).all(|i| moved(Vec2::from_angle(i as f32 * 0.1) * (-found.distance - 1e-3)) < 0.0),
                    "{seed}"
                );
            }
        }
        let [on_a, on_b] = [(&a, at_a, found.point_a), (&b, at_b, found.point_b)]
            .map(|(shape, at, point)| figure_of(shape, at).distance(point.as_dvec2()).abs());
        assert!(on_a < TOLERANCE && on_b < TOLERANCE, "seed {seed}: {on_a}, {on_b}, {found:?}");
    }
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

#[test]
fn the_time_of_impact_of_any_two_shapes_is_when_they_first_touch() {
    let mut impacts = 0;
    for seed in 0..3 * KINDS * KINDS {
        let mut dice = Dice::new(seed as u64);
        let [a, b] = [seed, seed / KINDS].map(|kind| shape_of(&mut dice, kind));
        let (from, spin) = (Vec2::from_angle(dice.angle()) * 6.0, [0.0, 1.0, 4.0][seed / KINDS / KINDS]);
        let paths = [[Vec2::ZERO, dice.point(1.0)], [from, dice.point(5.0) - from]]
            .map(|ends| ends.map(|end| Placement::new(end, spin * dice.angle())));
        let figures = |time: f32| {
            let at = |[from, to]: [Placement; 2]| {
                Placement::new(from.position.lerp(to.position, time), from.angle + (to.angle - from.angle) * time)
            };
            [figure_of(&a, at(paths[0])), figure_of(&b, at(paths[1]))]
        };
        let found = time_of_impact(&a, paths[0], &b, paths[1]).unwrap();
        let until = found.map_or(1.0, |impact| impact.fraction);
        assert!((0..100).map(|i| figures(until * i as f32 / 100.0)).all(|[a, b]| a.gap(&b) > 0.0), "seed {seed}");
        if let Some(impact) = found {
            impacts += 1;
            assert!(figures(until).iter().all(|it| it.distance(impact.point.as_dvec2()).abs() < TOLERANCE), "{seed}");
        }
    }
    assert!((120..280).contains(&impacts), "{impacts}");
}
