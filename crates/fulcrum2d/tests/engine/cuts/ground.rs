//! Craters in large ground, and what they leave alone.

use fulcrum2d::{BodyType, CharacterDef, ColliderDef, QueryFilter, ShapeKind};

use super::*;

fn grounds() -> [Vec<Shape>; 4] {
    let tile = |i: i32| Shape::rectangle(2.0, 4.0).unwrap().placed([2.0 * i as f32, -2.0], 0.0).unwrap();
    let slab = Shape::rectangle(60.0, 10.0).unwrap().placed([0.0, -5.0], 0.0).unwrap();
    let notched = Outline::new([[[-30.0, 0.0], [-30.0, -9.0], [0.0, -5.0], [30.0, -9.0], [30.0, 0.0]]]).unwrap();
    [vec![slab], vec![Shape::outline(&notched).unwrap()], (-15..=15).map(tile).collect(), vec![hills(60.0, 3000)]]
}

fn build(world: &mut World, shapes: &[Shape], friction: f32) -> BodyId {
    let ground = world.create_body(fixed([0.0, 0.0])).unwrap();
    shapes.iter().for_each(|shape| {
        _ = world.create_collider(ground, ColliderDef::new(shape.clone()).friction(friction)).unwrap()
    });
    ground
}

#[test]
fn a_round_crater_is_round() {
    for radius in [0.1, 1.0, 4.0] {
        let mut world = World::default();
        let ground = add(&mut world, fixed([7.0, -5.0]).angle(0.3), block(100.0, 40.0));
        let remains = cut(&mut world, ground, crater([3.0, -4.0], radius));
        assert_near(remains.lost_area / (std::f32::consts::PI * radius * radius), 1.0, 1e-4);
        assert_eq!((remains.pieces.len(), remains.is_removed, remains.colliders.len()), (0, false, 1));
        let shape = world.collider(remains.colliders[0]).unwrap().shape().clone();
        assert_eq!((shape.kind(), shape.rings().len()), (ShapeKind::Outline, 2));
        for i in 0..100 {
            let hit =
                world.cast_ray([3.0, -4.0], Vec2::from_angle(i as f32) * 9.0, QueryFilter::default()).unwrap().unwrap();
            assert_near(9.0 * hit.fraction, radius, 0.003);
            let [a, b] = shape.edge(hit.edge.unwrap()).unwrap().map(|end| world.body(ground).unwrap().world_point(end));
            assert_near(a.distance(hit.point) + b.distance(hit.point), a.distance(b), 1e-3);
        }
        run(&mut world, 1);
        assert_eq!(world.events().cuts(), [remains]);
    }
}

#[test]
fn sleepers_elsewhere_sleep_on_and_keep_their_contacts() {
    for (kind, shapes) in grounds().iter().enumerate() {
        for sleeps in [true, false] {
            let mut world = World::default();
            let ground = build(&mut world, shapes, 1.0);
            let crates: Vec<_> = (-7..=7)
                .map(|i| add(&mut world, dynamic([3.0 * i as f32 + 0.3, 0.9]), block(0.8, 0.5).friction(1.0)))
                .collect();
            run(&mut world, 300);
            assert!(all_asleep(&world), "ground {kind}");
            world.set_sleep(sleeps);
            run(&mut world, 5);
            let (mut twin, middle) = (world.clone(), position(&world, crates[7]));
            let load = |world: &World, body: BodyId| -> f32 {
                world
                    .body(body)
                    .unwrap()
                    .contacts()
                    .flat_map(|it| it.points().to_vec())
                    .map(|point| point.normal_force)
                    .sum()
            };
            cut(&mut world, ground, crater(middle - Vec2::Y * 0.5, 1.5));
            cut(&mut world, ground, Cut::fill(Shape::circle(0.4).unwrap(), middle + Vec2::new(4.5, -0.3)));
            let others = || crates.iter().copied().filter(|&body| body != crates[7]);
            others().for_each(|body| assert_eq!(load(&world, body), load(&twin, body), "ground {kind}"));
            for _ in 0..60 {
                [&mut world, &mut twin].into_iter().for_each(|world| run(world, 1));
                let events = [world.events().contacts_begun(), world.events().contacts_ended()].concat();
                assert!(events.iter().all(|touch| touch.other(crates[7]).is_some()), "ground {kind}: {events:?}");
                for body in others() {
                    assert_eq!(world.body(body).unwrap().is_awake(), !sleeps, "ground {kind}");
                    assert!(position(&world, body).distance(position(&twin, body)) < 1e-4, "ground {kind}");
                }
            }
            assert!(position(&world, crates[7]).y < middle.y - 1.0, "ground {kind}");
        }
    }
}

#[test]
fn no_seam_can_be_felt_where_the_ground_was_cut() {
    for (kind, shapes) in grounds()[..3].iter().enumerate() {
        for seed in 0..4 {
            let (mut dice, mut world) = (Dice::new(seed), World::default());
            let ground = build(&mut world, shapes, 0.0);
            let sliders = [block(0.5, 0.5), ball(0.25), Shape::capsule([-0.3, 0.0], [0.3, 0.0], 0.25).unwrap().into()];
            let speed = [0.8, 4.0, 9.0, 15.0][seed as usize];
            let sliders: Vec<_> = (0..)
                .zip(sliders)
                .map(|(i, it)| add(&mut world, dynamic([-22.0 + 2.0 * i as f32, 0.25]).velocity([speed, 0.0]), it))
                .collect();
            for step in 0..150 {
                // Caves under the track, and holes in it that are filled level again, both ahead of the sliders and under them.
                let x = position(&world, sliders[step % 3]).x + dice.between(-1.0, 4.0);
                world.cut(ground, &crater([x, dice.between(-2.0, -1.0)], 0.7)).unwrap();
                world.cut(ground, &crater([x, 0.0], 0.2)).unwrap();
                world.cut(ground, &Cut::fill(Shape::rectangle(0.6, 0.25).unwrap(), [x, -0.125])).unwrap();
                run(&mut world, 1);
                for &slider in &sliders {
                    let velocity = velocity(&world, slider);
                    assert!(
                        velocity.distance(Vec2::X * speed) < 0.03,
                        "ground {kind}, seed {seed}, step {step}: {velocity}"
                    );
                }
            }
        }
    }
}

#[test]
fn two_thousand_craters_leave_no_slivers() {
    for seed in 0..2 {
        let (mut dice, mut world) = (Dice::new(seed), World::default());
        let ground = add(&mut world, fixed([0.0, 0.0]), hills(200.0, 2000));
        let (whole, mut lost) = (area_of(&world, ground), 0.0);
        for _ in 0..2000 {
            // On a grid, many are tangent or the same.
            let (at, radius) = match seed {
                0 => (Vec2::new(dice.between(-100.0, 100.0), dice.between(-20.0, 0.0)), dice.between(0.2, 1.4)),
                _ => (
                    Vec2::new(dice.below(200) as f32 - 100.0, -(dice.below(20) as f32)),
                    0.5 * (1 + dice.below(2)) as f32,
                ),
            };
            lost += world.cut(ground, &crater(at, radius)).unwrap().map_or(0.0, |remains| f64::from(remains.lost_area));
        }
        assert_near((area_of(&world, ground) + lost as f32) / whole, 1.0, 1e-4);
        let rings = rings_of(world.body(ground).unwrap());
        let mut edges: Vec<_> =
            rings.iter().flat_map(|ring| (0..ring.len()).map(|i| [ring[i], ring[(i + 1) % ring.len()]])).collect();
        assert!(rings.len() > 100 && edges.len() > 10_000);
        assert!(rings.iter().all(|ring| ring_area(ring).abs() >= 0.02 * 0.02), "seed {seed} leaves dust");
        let mut points: Vec<DVec2> = rings.concat();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        for [a, b] in edges.drain(..) {
            let [from, to] =
                [a.x.min(b.x) - 0.001, a.x.max(b.x) + 0.001].map(|x| points.partition_point(|point| point.x < x));
            for &point in points[from..to].iter().filter(|&&point| point != a && point != b) {
                let nearest = a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0));
                assert!(nearest.distance(point) > 0.00099, "seed {seed}: {point} is by the edge from {a} to {b}");
            }
        }
    }
}

#[test]
fn ground_that_is_cut_loose_falls_only_if_it_is_told_to() {
    for shapes in grounds() {
        for (limit, falls) in [(0.0, false), (0.5, false), (4.0, true), (f32::INFINITY, true)] {
            let mut world = World::default();
            let ground = build(&mut world, &shapes, 0.5);
            let rider = add(&mut world, dynamic([0.0, 0.7]), block(0.4, 0.4));
            run(&mut world, 120);
            let height = position(&world, rider).y;
            // It leaves a lid of about 2 by 1.
            for x in [-1.2, 1.2] {
                assert!(cut(&mut world, ground, slot([x, 0.0], 0.4, 4.0).fall_below(limit)).pieces.is_empty());
            }
            let remains = cut(&mut world, ground, slot([0.0, -2.0], 2.8, 2.0).fall_below(limit));
            assert_eq!(remains.pieces.len(), usize::from(falls));
            assert!(
                remains.pieces.iter().all(|piece| world.body(piece.body).unwrap().body_type() == BodyType::Dynamic)
            );
            run(&mut world, 120);
            assert_eq!((height - position(&world, rider).y).round(), if falls { 2.0 } else { 0.0 });
            remains
                .pieces
                .iter()
                .for_each(|lid| assert_near(world.body(lid.body).unwrap().bounds().unwrap().min.y, -3.0, 0.005));
        }
    }
}

#[test]
fn islands_that_were_apart_before_do_not_fall_for_being_nicked() {
    let mut world = World::default();
    let square = |x: f32, size: f32| corners(size, size).map(|corner| corner + Vec2::X * x);
    let islands = add(
        &mut world,
        fixed([0.0, 0.0]),
        Shape::outline(&Outline::new([square(-2.1, 4.0), square(0.6, 1.0)]).unwrap()).unwrap(),
    );
    assert_eq!(cut(&mut world, islands, crater([0.0, 0.0], 0.3).fall_below(f32::INFINITY)).pieces, []);
}

#[test]
fn a_character_walks_through_a_crater_and_drops_when_it_is_undermined() {
    let mut world = World::default();
    let ground = build(&mut world, &grounds()[0], 0.5);
    let hero = add(&mut world, kinematic([-6.0, 0.5]), Shape::capsule([0.0, -0.2], [0.0, 0.2], 0.3).unwrap());
    world.create_character(hero, CharacterDef::default()).unwrap();
    cut(&mut world, ground, crater([0.0, 4.0], 5.0));
    world.character_mut(hero).unwrap().walk(4.0).unwrap();
    for _ in 0..180 {
        run(&mut world, 1);
        assert!(world.character(hero).unwrap().is_grounded());
    }
    world.character_mut(hero).unwrap().walk(0.0).unwrap();
    let at = position(&world, hero);
    assert!(at.x > 5.0);
    assert_eq!(world.cut_all(&crater(at, 2.0), QueryFilter::default()).unwrap().len(), 1);
    run(&mut world, 60);
    assert_near(position(&world, hero).y, at.y - 1.5, 0.02);
}
