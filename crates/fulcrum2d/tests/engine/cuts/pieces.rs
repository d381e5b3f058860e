//! What pieces take with them.

use fulcrum2d::{
    BodyType, ColliderDef, Filter, Gear, JointDef, MassProperties, QueryFilter, Revolute, ShapeKind, Shatter, Sticky,
};

use super::*;

fn down(x: f32) -> Cut {
    Cut::slice([[x, -50.0], [x, 50.0]])
}

#[test]
fn a_piece_has_its_parents_material_and_the_velocity_that_it_had_there() {
    let mut world = weightless();
    let def = dynamic([0.0, 0.0]).velocity([1.0, 2.0]).spin(3.0).linear_damping(0.1).gravity_scale(0.5).user_data(7);
    let material =
        block(4.0, 1.0).density(3.0).friction(0.9).restitution(0.2).filter(Filter::default().category(4)).user_data(8);
    let plank = add(&mut world, def, material);
    let source = world.body(plank).unwrap().colliders().next().unwrap();
    let (source, material) = (source.id(), source.def());
    let remains = cut(&mut world, plank, down(1.0));
    let [piece] = &remains.pieces[..] else { panic!("{remains:?}") };
    assert_eq!(
        (remains.body, remains.user_data, &remains.colliders, &piece.sources),
        (plank, 7, &vec![source], &vec![source])
    );
    assert_eq!(
        (piece.offset, position(&world, piece.body), position(&world, plank)),
        (Vec2::X * 1.5, Vec2::X * 1.5, Vec2::ZERO)
    );
    for (body, mass, velocity) in [(plank, 9.0, [1.0, 0.5]), (piece.body, 3.0, [1.0, 6.5])] {
        let body = world.body(body).unwrap();
        assert_eq!((body.mass(), body.velocity(), body.spin()), (mass, velocity.into(), 3.0));
        assert_eq!((body.linear_damping(), body.gravity_scale(), body.user_data()), (0.1, 0.5, 7));
        let collider = body.colliders().next().unwrap();
        assert_eq!(
            (collider.shape().kind(), collider.def()),
            (ShapeKind::Polygon, material.clone().shape(collider.shape().clone()))
        );
    }
}

#[test]
fn a_mass_that_was_given_is_shared() {
    for density in [0.0, 2.0] {
        let mut world = weightless();
        let plank = add(
            &mut world,
            dynamic([0.0, 0.0]).mass(MassProperties::new(100.0, [0.0, 0.0], 9.0)),
            block(4.0, 1.0).density(density),
        );
        let piece = cut(&mut world, plank, down(1.0)).pieces[0].body;
        assert_eq!([plank, piece].map(|body| world.body(body).unwrap().mass()), [75.0, 25.0]);
    }
}

#[test]
fn a_stroke_cuts_only_where_it_parts_something() {
    let ring = || Shape::outline(&Outline::new([corners(4.0, 4.0), corners(2.0, 2.0)]).unwrap()).unwrap();
    for (stroke, pieces) in [
        (vec![[0.0, 3.0], [0.0, 0.0]], 0),
        (vec![[0.0, 3.0], [0.0, -1.5]], 0),
        (vec![[0.0, 3.0], [0.0, -3.0]], 1),
        (vec![[-0.5, 3.0], [0.0, 1.5], [0.5, 3.0]], 1),
        (vec![[0.0, 3.0], [0.0, 0.0], [3.0, 0.0], [3.0, -1.5], [0.5, -1.5]], 1),
        (vec![[-0.5, 3.0], [0.0, 1.5], [0.5, 3.0], [3.0, 3.0], [3.0, 0.0], [0.0, 0.0]], 1),
        (vec![[-3.0, 1.0], [3.0, 1.0]], 1),
        (vec![[-3.0, 2.0], [3.0, 2.0]], 0),
        (vec![[-3.0, -3.0], [3.0, 3.0], [-3.0, 3.0], [3.0, -3.0]], 3),
    ] {
        let mut world = weightless();
        let body = add(&mut world, dynamic([0.0, 0.0]), ring());
        let remains = world.cut(body, &Cut::slice(stroke.clone())).unwrap();
        assert_eq!(remains.map_or(0, |remains| remains.pieces.len()), pieces, "{stroke:?}");
        assert_near(world.bodies().map(|body| body.mass()).sum(), 12.0, 1e-5);
        // No crack is left in anything.
        for rings in world.bodies().map(rings_of) {
            let edges: Vec<_> =
                rings.iter().flat_map(|ring| (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()]))).collect();
            assert!(edges.iter().all(|&(a, b)| !edges.contains(&(b, a))), "{stroke:?}");
        }
    }
}

#[test]
fn colliders_that_touch_hold_together_and_fittings_go_with_the_nearest_piece() {
    // The legs abut the top, or overlap it. The third cut goes along the joint of one that abuts.
    for overlap in [0.0, 0.1] {
        for (stroke, mut counts) in [
            ([[0.5, -5.0], [0.5, 5.0]], vec![2, 3]),
            ([[-5.0, -1.5], [5.0, -1.5]], vec![1, 1, 4]),
            ([[0.0, -0.25], [5.0, -0.25]], if overlap > 0.0 { vec![1, 4] } else { vec![1, 3] }),
            ([[1.75, -5.0], [1.75, 5.0]], vec![3, 3]),
        ] {
            let mut world = weightless();
            let table = add(&mut world, dynamic([0.0, 0.0]), block(4.0, 0.5));
            for x in [-1.75, 1.75] {
                world
                    .create_collider(
                        table,
                        Shape::rectangle(0.3, 2.0).unwrap().placed([x, overlap - 1.25], 0.0).unwrap(),
                    )
                    .unwrap();
            }
            let lamp = Shape::circle(0.1).unwrap().placed([1.9, 0.5], 0.0).unwrap();
            world.create_collider(table, ColliderDef::new(lamp).sensor(true).density(0.0)).unwrap();
            let remains = cut(&mut world, table, Cut::slice(stroke));
            let mut found: Vec<_> = world.bodies().map(|body| body.colliders().count()).collect();
            [&mut found, &mut counts].into_iter().for_each(|list| list.sort_unstable());
            assert_eq!(found, counts, "{stroke:?}, {overlap}");
            assert!(remains.pieces.iter().all(|piece| piece.sources.len() == piece.colliders.len()
                && piece.colliders.len() == world.body(piece.body).unwrap().colliders().count()));
            let lamp = world.colliders().find(|collider| collider.is_sensor()).unwrap();
            assert!(lamp.bounds().center().distance(Vec2::new(1.9, 0.5)) < 1e-5);
        }
    }
}

#[test]
fn joints_follow_their_anchors_and_break_where_those_are_carved_away() {
    let mut world = World::default();
    let (post, beam) =
        (world.create_body(fixed([0.0, 0.0])).unwrap(), add(&mut world, dynamic([0.0, 5.0]), block(6.0, 0.4)));
    let hinge = |world: &mut World, body, x| {
        world.create_joint(JointDef::new(post, body, Revolute::default()).anchor([x, 5.0])).unwrap()
    };
    let [left, middle, right] = [-2.5, 0.0, 2.5].map(|x| hinge(&mut world, beam, x));
    let wheel = add(&mut world, dynamic([9.0, 5.0]), ball(0.5));
    let axle = hinge(&mut world, wheel, 9.0);
    let gear = world.create_joint(JointDef::new(beam, wheel, Gear::new(right, axle, 1.0))).unwrap();
    run(&mut world, 10);
    let end = cut(&mut world, beam, down(1.5)).pieces[0].body;
    assert_eq!([left, middle, right].map(|joint| world.joint(joint).unwrap().body_b()), [beam, beam, end]);
    assert_eq!(world.joint(gear).unwrap().body_a(), end);
    cut(&mut world, beam, crater([0.0, 5.05], 0.1));
    run(&mut world, 1);
    assert_eq!(world.events().joints_broken().iter().map(|broken| broken.joint).collect::<Vec<_>>(), [middle]);
    // Its cut end would jam against the other piece.
    cut(&mut world, beam, slot([1.5, 5.0], 0.6, 1.0));
    run(&mut world, 50);
    for (joint, x) in [(left, -2.5), (right, 2.5)] {
        assert!(world.joint(joint).unwrap().anchors().iter().all(|anchor| anchor.distance(Vec2::new(x, 5.0)) < 0.005));
    }
    assert!(world.body(beam).unwrap().angle().abs() > 0.3);
    assert_near(world.joint(right).unwrap().angle(), -world.joint(axle).unwrap().angle(), 0.01);
    assert!(cut(&mut world, end, crater([2.5, 5.0], 3.0)).is_removed);
    assert!(world.body(end).is_err() && world.joint(right).is_err() && world.joint(gear).is_err());
}

#[test]
fn an_arrow_stays_in_the_piece_that_holds_its_tip() {
    for is_carved in [false, true] {
        let mut world = weightless();
        // The arrow's center ends nearer to the hood than to where it sticks.
        let outline = [[0.0, -1.0], [3.0, -1.0], [3.0, 1.0], [-2.0, 1.0], [-2.0, 0.2], [0.0, 0.2]];
        let target = add(&mut world, fixed([0.0, 0.0]), Shape::outline(&Outline::new([outline]).unwrap()).unwrap());
        let arrow =
            add(&mut world, dynamic([-4.0, 0.0]).velocity([30.0, 0.0]), block(2.0, 0.05).sticky(Sticky::default()));
        run(&mut world, 20);
        let weld = world.body(arrow).unwrap().joints().next().unwrap().id();
        let piece =
            cut(&mut world, target, Cut::slice([[-0.1, 0.1], [0.5, 0.15], [0.5, -2.0]]).fall_below(9.0)).pieces[0].body;
        assert_eq!((world.joint(weld).unwrap().body_a(), world.joint(weld).unwrap().is_stuck()), (piece, true));
        if is_carved {
            cut(&mut world, piece, crater([0.0, 0.0], 0.1));
        }
        world.body_mut(piece).unwrap().set_velocity([0.0, -5.0]).unwrap();
        run(&mut world, 30);
        assert_eq!((world.joint(weld).is_err(), position(&world, arrow).y > -0.5), (is_carved, is_carved));
    }
}

#[test]
fn dust_is_dropped_and_what_is_larger_is_kept() {
    // Corners of some area, and then strips of some width.
    let corner = |area: f32| {
        Cut::slice(
            [[2.0, -1.0 - (2.0 * area).sqrt()], [-1.0 - (2.0 * area).sqrt(), 2.0]].map(|at| Vec2::from(at) + 0.5),
        )
    };
    for (cut_, kept) in [
        (corner(0.0003), false),
        (corner(0.0005), true),
        (corner(0.009).dust(0.1), false),
        (corner(0.011).dust(0.1), true),
        (down(1.0 - 0.0008), false),
        (down(1.0 - 0.0012), true),
    ] {
        let mut world = weightless();
        let body = add(&mut world, dynamic([0.0, 0.0]), block(2.0, 2.0));
        let remains = cut(&mut world, body, cut_.clone());
        assert_eq!((remains.pieces.len(), remains.lost_area > 1e-5), (usize::from(kept), !kept), "{cut_:?}");
        assert_near(world.bodies().map(|body| body.mass()).sum::<f32>() + remains.lost_area, 4.0, 1e-5);
    }
}

#[test]
fn the_pieces_of_a_platform_go_on_with_it_or_fly_off_it() {
    for falls in [false, true] {
        let mut world = weightless();
        let arm = add(&mut world, fixed([3.0, 0.0]), block(4.0, 0.5));
        world.body_mut(arm).unwrap().spin_about([0.0, 0.0], 1.0).unwrap();
        let piece = cut(&mut world, arm, down(4.0).fall_below(if falls { 1.0 } else { 0.0 })).pieces[0].body;
        assert_eq!(world.body(piece).unwrap().body_type(), if falls { BodyType::Dynamic } else { BodyType::Static });
        run(&mut world, 60);
        let expected = if falls { Vec2::new(4.5, 4.5) } else { Vec2::from_angle(1.0) * 4.5 };
        assert!(world.body(piece).unwrap().bounds().unwrap().center().distance(expected) < 0.02, "{falls}");
    }
}

#[test]
fn a_seed_decides_the_shards_which_are_smallest_at_the_blow() {
    let shatter = |seed: u64, radius: Option<f32>| {
        let mut world = weightless();
        let pane = add(&mut world, fixed([0.0, 0.0]), block(8.0, 4.0));
        let how = radius.into_iter().fold(Shatter::default().shards(24).seed(seed), Shatter::radius);
        let remains = cut(&mut world, pane, Cut::shatter([-2.0, 0.0], how));
        assert_eq!((remains.is_removed, world.body(pane).is_err()), (radius.is_none(), radius.is_none()));
        assert_eq!(remains.pieces.len(), 24);
        remains
            .pieces
            .iter()
            .map(|piece| (piece.offset.distance(Vec2::X * -2.0), world.body(piece.body).unwrap().mass()))
            .collect::<Vec<_>>()
    };
    assert!(shatter(1, None) == shatter(1, None) && shatter(1, None) != shatter(2, None));
    let all: Vec<_> = (0..20).flat_map(|seed| shatter(seed, None)).collect();
    let mean = |near: bool| {
        let masses: Vec<f32> = all.iter().filter(|it| (it.0 < 1.5) == near).map(|it| it.1).collect();
        masses.iter().sum::<f32>() / masses.len() as f32
    };
    assert!(mean(true) < 0.6 * mean(false));
    assert!((0..20).flat_map(|seed| shatter(seed, Some(1.0))).all(|(distance, _)| distance < 1.1));
}

#[test]
fn one_stroke_cuts_all_that_passes_a_filter() {
    let mut world = weightless();
    for i in 0..6 {
        add(
            &mut world,
            dynamic([2.0 * i as f32, 0.0]),
            ball(0.5).filter(Filter::default().category(1 << (i % 2))).sensor(i == 4),
        );
    }
    let remains =
        world.cut_all(&Cut::slice([[-1.0, 0.1], [12.0, 0.1]]), QueryFilter::default().mask(1).sensors(true)).unwrap();
    assert_eq!(remains.iter().map(|remains| position(&world, remains.body).x).collect::<Vec<_>>(), [0.0, 4.0]);
}
