//! Contacts: their events, filters and materials, and how they are shown.

use fulcrum2d::{
    BodyDef, BodyId, ColliderDef, DebugDraw, DebugFlags, DebugRole, Events, Filter, JointDef, Revolute, Shape, Vec2,
    World,
};

use crate::support::*;

fn grounded(def: BodyDef, collider: impl Into<ColliderDef>) -> (World, BodyId, BodyId) {
    let mut world = World::default();
    let floor = ground(&mut world);
    let body = add(&mut world, def, collider);
    (world, floor, body)
}

/// Steps, and gathers one kind of event.
fn gather<T: Clone>(world: &mut World, steps: usize, kind: fn(&Events) -> &[T]) -> Vec<T> {
    let step = |_| {
        run(world, 1);
        kind(world.events()).to_vec()
    };
    (0..steps).flat_map(step).collect()
}

#[test]
fn a_contact_begins_once_on_landing_and_ends_once_on_leaving() {
    let (mut world, floor, body) = grounded(dynamic([0.0, 2.0]), block(1.0, 1.0));
    let begun = gather(&mut world, 180, |events| events.contacts_begun());
    assert_eq!(begun.iter().map(|touch| (touch.body_a, touch.body_b)).collect::<Vec<_>>(), [(floor, body)]);
    assert!(all_asleep(&world));
    world.body_mut(body).unwrap().set_velocity([0.0, 8.0]).unwrap();
    assert_eq!(gather(&mut world, 30, |events| events.contacts_ended()), begun);
}

#[test]
fn a_hit_tells_where_and_how_hard() {
    for (speed, restitution) in [(3.0, 0.0), (10.0, 0.0), (10.0, 0.5), (200.0, 0.0)] {
        let mut world = weightless();
        let floor = ground(&mut world);
        let def = dynamic([2.0, 1.53]).velocity([0.2 * speed, -speed]).fixed_rotation(true);
        let body = add(&mut world, def, ball(0.5).restitution(restitution));
        let mass = world.body(body).unwrap().mass();
        let hits = gather(&mut world, 40, |events| events.hits());
        let [hit] = hits[..] else { panic!("at {speed} m/s: {hits:?}") };
        assert_eq!((hit.body_a, hit.body_b), (floor, body));
        assert!(hit.point.distance(Vec2::new(2.206, 0.0)) < 0.02 && hit.normal.distance(Vec2::Y) < 1e-4, "{hit:?}");
        assert_near(hit.approach_speed, speed, 0.01 * speed);
        assert_near(hit.normal_impulse / (mass * speed), 1.0 + restitution, 0.02);
        // Friction stops the sliding, by a push along `normal.perp()`, which is to the left.
        assert_near(hit.tangent_impulse / (mass * speed), 0.2, 0.01);
    }
}

#[test]
fn a_gentle_landing_is_not_a_hit() {
    let (mut world, _, body) = grounded(dynamic([0.0, 0.51]), ball(0.5));
    assert_eq!(gather(&mut world, 60, |events| events.hits()), []);
    assert_eq!(world.body(body).unwrap().contacts().count(), 1);
}

#[test]
fn a_sensor_sees_a_body_come_and_go_without_slowing_it() {
    for speed in [3.0, 20.0, 400.0] {
        let mut world = weightless();
        let zone = add(&mut world, fixed([0.0, 0.0]), block(1.0, 1.0).sensor(true));
        let body = add(&mut world, dynamic([-2.0, 0.0]).velocity([speed, 0.0]), ball(0.25));
        let mut seen = Vec::new();
        for _ in 0..90 {
            run(&mut world, 1);
            let events = world.events();
            seen.extend(events.sensors_entered().iter().map(|touch| ("enter", touch.body_a, touch.body_b)));
            seen.extend(events.sensors_exited().iter().map(|touch| ("exit", touch.body_a, touch.body_b)));
            assert!(events.contacts_begun().is_empty());
        }
        assert_eq!(seen, [("enter", zone, body), ("exit", zone, body)]);
        assert_eq!(velocity(&world, body), Vec2::new(speed, 0.0));
    }
}

#[test]
fn only_bodies_in_motion_are_reported_as_moved() {
    let (mut world, _, body) = grounded(dynamic([0.0, 0.5]), block(1.0, 1.0));
    let lift = add(&mut world, kinematic([5.0, 5.0]).velocity([0.0, 1.0]), block(1.0, 1.0));
    add(&mut world, kinematic([-5.0, 5.0]), block(1.0, 1.0));
    run(&mut world, 1);
    assert_eq!(world.events().moved(), [body, lift]);
    run(&mut world, 120);
    assert_eq!(world.events().moved(), [lift]);
}

#[test]
fn the_contacts_of_a_resting_box_carry_its_weight() {
    let (mut world, floor, body) = grounded(dynamic([3.0, 0.5]), block(2.0, 1.0));
    // First while it is awake, then asleep.
    for steps in [20, 120] {
        run(&mut world, steps);
        for (own, other, normal) in [(body, floor, Vec2::NEG_Y), (floor, body, Vec2::Y)] {
            let contacts: Vec<_> = world.body(own).unwrap().contacts().collect();
            let [contact] = contacts[..] else { panic!("{contacts:?}") };
            assert_eq!((contact.body_a, contact.body_b, contact.points().len()), (own, other, 2));
            assert!(contact.normal.distance(normal) < 1e-3);
            for point in contact.points() {
                assert_near((point.point.x - 3.0).abs(), 1.0, 0.01);
                assert_near(point.separation, 0.0, 0.005);
                assert_near(point.normal_force, 10.0, 0.2);
            }
        }
    }
}

#[test]
fn filters_decide_what_collides() {
    let all = Filter::default();
    let cases = [
        (all.category(2), all.mask(2), true),
        (all.category(2), all.mask(!2), false),
        (all.mask(1), all.category(1 << 63), false),
        (all.group(-1), all.group(-1), false),
        (all.group(-1), all.group(-2), true),
        (all.group(1).mask(0), all.group(1), true),
    ];
    for (of_shelf, of_ball, meet) in cases {
        let mut world = World::default();
        add(&mut world, fixed([0.0, -0.5]), block(4.0, 1.0).filter(of_shelf));
        let body = add(&mut world, dynamic([0.0, 1.0]), ball(0.5).filter(of_ball));
        run(&mut world, 60);
        assert_eq!(position(&world, body).y > 0.0, meet, "{of_shelf:?} and {of_ball:?}");
    }
}

#[test]
fn a_change_of_filter_drops_a_sleeping_body() {
    let (mut world, _, body) = grounded(dynamic([0.0, 0.5]), ball(0.5));
    run(&mut world, 120);
    let collider = world.body(body).unwrap().colliders().next().unwrap().id();
    world.edit_collider(collider, |def| def.filter(Filter::default().mask(0))).unwrap();
    assert_eq!(gather(&mut world, 60, |events| events.contacts_ended()).len(), 1);
    assert_near(position(&world, body).y, -4.5, 0.05);
}

#[test]
fn a_conveyor_brings_a_box_up_to_its_speed() {
    for speed in [2.0, -3.0] {
        let mut world = World::default();
        add(&mut world, fixed([0.0, -0.5]), block(40.0, 1.0).conveyor_speed(speed));
        let body = add(&mut world, dynamic([0.0, 0.25]), block(1.0, 0.5));
        run(&mut world, 12);
        assert_near(velocity(&world, body).x, speed.signum(), 0.05);
        run(&mut world, 60);
        assert_near(velocity(&world, body).x, speed, 0.01);
    }
}

#[test]
fn rolling_resistance_slows_a_disc_steadily() {
    for (resistance, radius) in [(0.0, 0.5), (0.06, 0.5), (0.15, 0.2)] {
        let def = dynamic([0.0, radius]).velocity([3.0, 0.0]).spin(-3.0 / radius);
        let (mut world, _, body) = grounded(def, ball(radius).rolling_resistance(resistance));
        run(&mut world, 120);
        // A torque of k·r·m·g on an inertia of 1.5·m·r² about the contact.
        assert_near(velocity(&world, body).x, 3.0 - 2.0 * resistance * 10.0 / 1.5, 0.04);
    }
}

#[test]
fn a_rounded_box_rests_on_its_rounding() {
    let shape = Shape::rectangle(2.0, 1.0).unwrap().rounded(0.25).unwrap();
    let (mut world, _, body) = grounded(dynamic([0.0, 1.5]).angle(0.2), shape);
    run(&mut world, 300);
    assert_near(position(&world, body).y, 0.75, 0.005);
    assert_near(world.body(body).unwrap().mass(), 3.5 + std::f32::consts::PI / 16.0, 1e-3);
}

#[test]
fn a_polygon_of_forty_vertices_rests_on_a_side_in_either_winding() {
    let half = std::f32::consts::PI / 40.0;
    for winding in [1.0, -1.0] {
        let points = (0..40).map(|i| Vec2::from_angle(winding * half * (2 * i + 1) as f32));
        let (mut world, _, body) = grounded(dynamic([0.0, 1.2]), Shape::convex(points).unwrap());
        run(&mut world, 300);
        assert!(all_asleep(&world));
        assert_near(position(&world, body).y, half.cos(), 0.005);
        assert_near(world.body(body).unwrap().mass(), 20.0 * (2.0 * half).sin(), 1e-3);
    }
}

#[test]
fn one_dynamic_body_holds_hundreds_of_contacts() {
    let (mut world, _, tray) = grounded(dynamic([0.0, 0.5]), block(100.0, 1.0));
    let load: Vec<_> =
        (0..300).map(|i| add(&mut world, dynamic([0.3 * i as f32 - 45.0, 1.15]), block(0.2, 0.2))).collect();
    run(&mut world, 180);
    assert!(all_asleep(&world));
    assert_eq!(world.body(tray).unwrap().contacts().count(), 301);
    load.iter().for_each(|&body| assert_near(position(&world, body).y, 1.1, 0.01));
}

/// Keeps the role of each thing drawn, once.
#[derive(Default)]
struct Roles(Vec<DebugRole>);

impl Roles {
    fn note(&mut self, role: DebugRole) {
        if !self.0.contains(&role) {
            self.0.push(role);
        }
    }
}

impl DebugDraw for Roles {
    fn polygon(&mut self, _: &[Vec2], _: f32, role: DebugRole) {
        self.note(role);
    }

    fn circle(&mut self, _: Vec2, _: f32, role: DebugRole) {
        self.note(role);
    }

    fn line(&mut self, _: Vec2, _: Vec2, role: DebugRole) {
        self.note(role);
    }

    fn point(&mut self, _: Vec2, role: DebugRole) {
        self.note(role);
    }
}

#[test]
fn each_debug_flag_draws_its_own_things() {
    use DebugRole::*;
    let (mut world, floor, _) = grounded(dynamic([0.0, 0.5]), block(1.0, 1.0));
    let wheel = add(&mut world, dynamic([5.0, 5.0]).spin(3.0), ball(0.5));
    world.create_joint(JointDef::new(floor, wheel, Revolute::default())).unwrap();
    add(&mut world, kinematic([-5.0, 5.0]), ball(0.5));
    add(&mut world, fixed([-9.0, 5.0]), ball(0.5).sensor(true));
    run(&mut world, 120);
    let cases: [(DebugFlags, &[DebugRole]); 7] = [
        (DebugFlags::NONE, &[]),
        (DebugFlags::SHAPES, &[Static, Asleep, Awake, Kinematic, Sensor]),
        (DebugFlags::JOINTS, &[Joint]),
        (DebugFlags::BOUNDS, &[Bounds]),
        (DebugFlags::CENTERS, &[Center]),
        (DebugFlags::CONTACTS, &[Contact]),
        (DebugFlags::JOINTS | DebugFlags::CENTERS, &[Joint, Center]),
    ];
    for (flags, expected) in cases {
        let mut roles = Roles::default();
        world.debug_draw(flags, &mut roles);
        assert_eq!(roles.0, expected, "{flags:?}");
    }
}

#[test]
fn timings_name_each_stage() {
    let (mut world, ..) = grounded(dynamic([0.0, 0.5]), block(1.0, 1.0));
    run(&mut world, 1);
    let (names, times): (Vec<_>, Vec<_>) = world.timings().stages().unzip();
    assert_eq!(names, ["pairs", "contacts", "solve", "impacts", "characters", "bounds", "islands"]);
    assert_eq!(world.timings().total(), times.iter().sum());
}
