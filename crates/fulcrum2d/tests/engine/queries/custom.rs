//! Predicates, exclusions, lists that are reused, vast boxes, and queries of one collider.

use super::*;

/// Twelve discs along the x axis, two apart, whose user data count from zero.
fn row() -> (World, Vec<BodyId>) {
    let mut world = World::default();
    let bodies = (0..12).map(|i| add(&mut world, fixed([2.0 * i as f32, 0.0]), ball(0.5).user_data(i))).collect();
    (world, bodies)
}

#[test]
fn a_filter_keeps_every_body_that_it_excludes_and_refuses_too_many() {
    let (mut world, bodies) = row();
    let mut filter = QueryFilter::default();
    for (count, &body) in bodies.iter().enumerate() {
        let hit = world.cast_ray([-2.0, 0.0], [40.0, 0.0], filter).map(|hit| hit.unwrap().body);
        assert_eq!(hit.ok(), (count <= 8).then_some(body));
        assert_eq!(world.overlap_point([0.0, 0.0], filter).is_ok(), count <= 8);
        assert_eq!(world.closest_point([0.0, 0.0], 1.0, filter).is_ok(), count <= 8);
        assert_eq!(world.explode(Explosion::new([0.0, 0.0], 1.0, 1.0).filter(filter)).is_ok(), count <= 8);
        filter = filter.exclude(body).exclude(bodies[0]);
    }
}

#[test]
fn every_query_obeys_a_predicate_and_allocates_nothing() {
    let (world, bodies) = row();
    let (is_odd, probe) = (|collider: Collider| collider.user_data() % 2 == 1, Shape::circle(0.1).unwrap());
    let (query, wide) = (world.query(QueryFilter::default()).matching(&is_odd), Shape::rectangle(99.0, 1.0).unwrap());
    let odd: Vec<_> = bodies.iter().copied().skip(1).step_by(2).collect();
    let (mut hits, mut found) = (Vec::with_capacity(12), Vec::with_capacity(12));
    let owners =
        |found: &[ColliderId]| found.iter().map(|&it| world.collider(it).unwrap().body()).eq(odd.iter().copied());
    let counted = allocation_counter::measure(|| {
        assert_eq!(query.cast_ray([-2.0, 0.0], [40.0, 0.0]).unwrap().unwrap().body, odd[0]);
        assert_eq!(query.cast_shape(&probe, [-2.0, 0.55], 0.0, [40.0, 0.0]).unwrap().unwrap().body, odd[0]);
        assert_eq!(query.closest_point([0.0, 0.0], 9.0).unwrap().unwrap().body, odd[0]);
        query.cast_ray_all([-2.0, 0.0], [40.0, 0.0], &mut hits).unwrap();
        assert!(hits.iter().map(|hit| hit.body).eq(odd.iter().copied()));
        query.cast_shape_all(&probe, [38.0, 0.55], 0.0, [-40.0, 0.0], &mut hits).unwrap();
        assert!(hits.iter().rev().map(|hit| hit.body).eq(odd.iter().copied()));
        query.overlap_box(Aabb::new([-9.0, -1.0], [99.0, 1.0]), &mut found).unwrap();
        assert!(owners(&found));
        query.overlap_shape(&wide, [0.0, 0.0], 0.0, &mut found).unwrap();
        assert!(owners(&found));
        for (x, count) in [(0.0, 0), (2.0, 1)] {
            query.overlap_point([x, 0.0], &mut found).unwrap();
            assert_eq!(found.len(), count);
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_box_of_any_size_finds_what_is_in_it() {
    on_every_kind(|world, figure, dice, case| {
        let found =
            |a: [f32; 2], b: [f32; 2]| world.overlap_box(Aabb::new(a, b), QueryFilter::default()).unwrap().len();
        let top = figure.edges().map(|(point, _)| point.y + figure.radius).fold(f64::MIN, f64::max) as f32;
        for far in [10.0, 4e8, 6e8, 1e9, 1e20, f32::MAX] {
            assert_eq!(found([-far, -far], [far, far]), 1, "{case}, {far}");
            assert_eq!(found([-far, top - 0.002], [far, far]), 1, "{case}, {far}");
            assert_eq!(found([-far, top - 0.002], [far, top - 0.002]), 1, "{case}, {far}");
            assert_eq!(found([-far, top + 0.002], [far, far]), 0, "{case}, {far}");
        }
        let point = dice.point(1.0);
        assert_eq!(found(point.into(), point.into()), usize::from(figure.distance(point.as_dvec2()) < 0.0), "{case}");
    });
    let nowhere = Aabb { min: Vec2::NAN, max: Vec2::ONE };
    assert!(World::default().overlap_box(nowhere, QueryFilter::default()).is_err());
}

#[test]
fn one_collider_answers_as_the_world_does() {
    on_every_kind(|world, _, dice, case| {
        let (collider, all, probe) =
            (world.colliders().next().unwrap(), QueryFilter::default(), Shape::circle(0.2).unwrap());
        for _ in 0..40 {
            let (at, way) = (dice.point(2.0), dice.point(4.0));
            assert_eq!(collider.cast_ray(at, way), world.cast_ray(at, way, all), "{case}");
            assert_eq!(
                collider.cast_shape(&probe, at, 0.0, way),
                world.cast_shape(&probe, at, 0.0, way, all),
                "{case}"
            );
            assert_eq!(collider.closest_point(at).ok(), world.closest_point(at, 99.0, all).unwrap(), "{case}");
            assert_eq!(collider.contains_point(at), Ok(!world.overlap_point(at, all).unwrap().is_empty()), "{case}");
            let overlaps = !world.overlap_shape(&probe, at, 0.0, all).unwrap().is_empty();
            assert_eq!(collider.overlaps_shape(&probe, at, 0.0), Ok(overlaps), "{case}");
        }
    });
}
