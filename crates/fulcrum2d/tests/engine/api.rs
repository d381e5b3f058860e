//! Handles that outlive their objects, and values that make no sense.

use fulcrum2d::{
    Aabb, BodyDef, BodyId, ColliderId, Error, Explosion, Gear, JointDef, JointId, MassProperties, Outline, PolylineDef,
    QueryFilter, Result, Revolute, Shape, Sticky, TailDrag, Vec2, World, WorldDef,
};

use crate::support::*;

const BAD_VALUES: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

/// A world in motion, with one thing of each kind.
struct Rig {
    world: World,
    floor: BodyId,
    body: BodyId,
    collider: ColliderId,
    joint: JointId,
}

impl Rig {
    fn new() -> Self {
        let mut world = World::default();
        let floor = ground(&mut world);
        let (body, collider, joint) = hang(&mut world, floor);
        add(&mut world, dynamic([-5.0, 0.5]).velocity([4.0, 0.0]), block(1.0, 1.0));
        run(&mut world, 5);
        Self { world, floor, body, collider, joint }
    }

    /// Checks that it is, and goes on, like one to which nothing was done.
    #[track_caller]
    fn assert_same_as(mut self, mut twin: Self) {
        for _ in 0..10 {
            assert_eq!(self.world.state_hash(), twin.world.state_hash());
            run(&mut self.world, 1);
            run(&mut twin.world, 1);
            assert_eq!(self.world.events(), twin.world.events());
        }
    }
}

fn hang(world: &mut World, floor: BodyId) -> (BodyId, ColliderId, JointId) {
    let body = world.create_body(dynamic([2.0, 5.0])).unwrap();
    let collider = world.create_collider(body, ball(0.5)).unwrap();
    (body, collider, world.create_joint(JointDef::new(floor, body, Revolute::default()).anchor([0.0, 5.0])).unwrap())
}

#[track_caller]
fn assert_names<T>(result: Result<T>, cause: &str) {
    let Err(error) = result else { panic!("a bad {cause} was accepted") };
    assert!(error.to_string().contains(cause), "`{error}` does not name `{cause}`");
}

#[test]
fn a_body_removed_on_its_first_touch_ends_its_contact_and_leaves_its_sensor() {
    for height in [0.6, 1.3, 2.9] {
        let mut world = World::default();
        ground(&mut world);
        let zone = add(&mut world, fixed([0.0, 1.0]), block(4.0, 2.0).sensor(true));
        let body = world.create_body(dynamic([0.0, height])).unwrap();
        let collider = world.create_collider(body, block(1.0, 1.0)).unwrap();
        assert!((0..120).any(|_| {
            run(&mut world, 1);
            !world.events().contacts_begun().is_empty()
        }));

        world.remove_body(body).unwrap();
        let heir = add(&mut world, dynamic([20.0, 50.0]), block(1.0, 1.0));
        let (mut ended, mut exited) = (Vec::new(), Vec::new());
        for _ in 0..10 {
            run(&mut world, 1);
            ended.extend(world.events().contacts_ended().iter().map(|touch| (touch.b, touch.body_b)));
            exited.extend(world.events().sensors_exited().iter().map(|touch| (touch.body_a, touch.b, touch.body_b)));
        }
        assert_eq!(ended, [(collider, body)]);
        assert_eq!(exited, [(zone, collider, body)]);

        world.remove_body(heir).unwrap();
        for _ in 0..300 {
            let heir = add(&mut world, dynamic([20.0, 50.0]), ball(0.5));
            assert!(heir != body && world.body(body).is_err() && world.collider(collider).is_err());
            world.remove_body(heir).unwrap();
        }
    }
}

#[test]
fn a_step_of_no_length_moves_nothing() {
    let mut rig = Rig::new();
    for _ in 0..3 {
        rig.world.step(0.0).unwrap();
        assert!(rig.world.events().moved().is_empty());
    }
    rig.assert_same_as(Rig::new());
}

#[test]
fn every_call_refuses_a_stale_handle() {
    let with_slots_reused = || {
        let mut rig = Rig::new();
        rig.world.remove_body(rig.body).unwrap();
        hang(&mut rig.world, rig.floor);
        rig
    };
    let mut rig = with_slots_reused();
    let Rig { ref mut world, floor, body, collider, joint } = rig;
    let (live, heir) = world.joints().map(|joint| (joint.id(), joint.body_b())).next().unwrap();
    let of_body = [
        world.body(body).err(),
        world.body_mut(body).err(),
        world.remove_body(body).err(),
        world.create_collider(body, ball(1.0)).err(),
        world.create_joint(JointDef::new(floor, body, Revolute::default())).err(),
        world.create_joint(JointDef::new(body, floor, Revolute::default())).err(),
        world.edit_joint(live, |_| JointDef::new(floor, body, Revolute::default())).err(),
    ];
    assert_eq!(of_body, [const { Some(Error::StaleBody) }; 7]);
    let of_collider = [
        world.collider(collider).err(),
        world.remove_collider(collider).err(),
        world.edit_collider(collider, |def| def.density(9.0)).err(),
    ];
    assert_eq!(of_collider, [const { Some(Error::StaleCollider) }; 3]);
    let of_joint = [
        world.joint(joint).err(),
        world.remove_joint(joint).err(),
        world.edit_joint(joint, |def| def.break_force(0.0)).err(),
        world.tune_joint(joint, |hinge: Revolute| hinge.motor(1.0, 9.0)).err(),
        world.create_joint(JointDef::new(floor, heir, Gear::new(joint, live, 1.0))).err(),
    ];
    assert_eq!(of_joint, [const { Some(Error::StaleJoint) }; 5]);
    rig.assert_same_as(with_slots_reused());
}

#[test]
fn a_body_refuses_values_that_are_not_finite() {
    for bad in BAD_VALUES {
        let mut rig = Rig::new();
        let (mass, drag) = (MassProperties::new(bad, Vec2::ZERO, 1.0), TailDrag::new([bad, 0.0], 1.0));
        let defs = [
            (dynamic([bad, 0.0]), "position"),
            (BodyDef::default().angle(bad), "angle"),
            (BodyDef::default().velocity([0.0, bad]), "velocity"),
            (BodyDef::default().spin(bad), "spin"),
            (BodyDef::default().linear_damping(bad), "linear damping"),
            (BodyDef::default().angular_damping(bad), "angular damping"),
            (BodyDef::default().gravity_scale(bad), "gravity scale"),
            (BodyDef::default().mass(mass), "mass"),
            (BodyDef::default().tail_drag(drag), "tail"),
            (BodyDef::default().substeps(0), "substeps"),
        ];
        defs.into_iter().for_each(|(def, cause)| assert_names(rig.world.create_body(def), cause));

        let mut body = rig.world.body_mut(rig.body).unwrap();
        assert_names(body.teleport([bad, 0.0], 1.0), "position");
        assert_names(body.teleport([1.0, 0.0], bad), "angle");
        assert_names(body.set_velocity([bad, 0.0]), "velocity");
        assert_names(body.set_spin(bad), "spin");
        assert_names(body.launch([bad, 0.0], 1.0), "target");
        assert_names(body.launch([9.0, 0.0], bad), "speed");
        assert_names(body.apply_force([bad, 0.0]), "force");
        assert_names(body.apply_force_at([1.0, 0.0], [bad, 0.0]), "point");
        assert_names(body.apply_torque(bad), "torque");
        assert_names(body.apply_impulse([0.0, bad]), "impulse");
        assert_names(body.apply_impulse_at([1.0, 0.0], [0.0, bad]), "point");
        assert_names(body.apply_angular_impulse(bad), "angular impulse");
        assert_names(body.set_mass(Some(mass)), "mass");
        assert_names(body.set_mass(Some(MassProperties::new(1.0, Vec2::ZERO, bad))), "inertia");
        assert_names(body.set_linear_damping(bad), "linear damping");
        assert_names(body.set_angular_damping(bad), "angular damping");
        assert_names(body.set_gravity_scale(bad), "gravity scale");
        assert_names(body.set_tail_drag(Some(drag)), "tail");
        assert_names(body.set_substeps(Some(257)), "substeps");

        let mut floor = rig.world.body_mut(rig.floor).unwrap();
        assert_names(floor.turn_about([bad, 0.0], 1.0), "pivot");
        assert_names(floor.turn_about([0.0, 0.0], bad), "angle");
        assert_names(floor.spin_about([bad, 0.0], 1.0), "pivot");
        assert_names(floor.spin_about([0.0, 0.0], bad), "rate");
        assert_names(floor.move_to([bad, 0.0], 1.0), "position");
        assert_names(floor.move_to([0.0, 0.0], bad), "angle");
        rig.assert_same_as(Rig::new());
    }
}

#[test]
fn colliders_and_joints_refuse_values_that_are_not_finite() {
    for bad in BAD_VALUES {
        let mut rig = Rig::new();
        let colliders = [
            (ball(1.0).density(bad), "density"),
            (ball(1.0).density(-1.0), "density"),
            (ball(1.0).friction(bad), "friction"),
            (ball(1.0).restitution(bad), "restitution"),
            (ball(1.0).restitution_threshold(bad), "threshold"),
            (ball(1.0).rolling_resistance(bad), "rolling resistance"),
            (ball(1.0).conveyor_speed(bad), "conveyor speed"),
            (ball(1.0).one_way([bad, 1.0]), "one-way"),
            (ball(1.0).sticky(Sticky::default().impulse(bad)), "impulse"),
            (ball(1e-4), "least size"),
        ];
        for (def, cause) in colliders {
            assert_names(rig.world.create_collider(rig.body, def.clone()), cause);
            assert_names(rig.world.edit_collider(rig.collider, |_| def), cause);
        }
        let hinge = || JointDef::new(rig.floor, rig.body, Revolute::default());
        let joints = [
            (hinge().anchor([bad, 0.0]), "anchor"),
            (hinge().axis([bad, 0.0]), "axis"),
            (hinge().reference_angle(bad), "reference angle"),
            (hinge().break_force(bad), "break force"),
            (hinge().break_torque(bad), "break torque"),
            (hinge().kind(Revolute::default().limits(bad, 1.0)), "limit"),
            (JointDef::new(rig.body, rig.body, Revolute::default()), "two different bodies"),
        ];
        for (def, cause) in joints {
            assert_names(rig.world.create_joint(def.clone()), cause);
            assert_names(rig.world.edit_joint(rig.joint, |_| def), cause);
        }
        assert_names(rig.world.tune_joint(rig.joint, |hinge: Revolute| hinge.motor(bad, 1.0)), "speed");
        rig.assert_same_as(Rig::new());
    }
}

#[test]
fn the_world_and_its_queries_refuse_values_that_are_not_finite() {
    for bad in BAD_VALUES {
        assert_names(World::new(WorldDef::default().gravity([bad, 0.0])), "gravity");
        assert_names(World::new(WorldDef::default().units_per_meter(bad)), "units per meter");
        assert_names(World::new(WorldDef::default().hit_speed(bad)), "hit speed");

        let mut rig = Rig::new();
        let world = &mut rig.world;
        assert_names(world.step(bad), "step length");
        assert_names(world.step(-DT), "step length");
        assert_names(world.set_gravity([0.0, bad]), "gravity");
        assert_names(world.shift_origin([bad, 0.0]), "origin");
        assert_names(world.explode(Explosion::new([bad, 0.0], 9.0, 1.0)), "center");
        assert_names(world.explode(Explosion::new([0.0, 0.0], bad, 1.0)), "radius");
        assert_names(world.explode(Explosion::new([0.0, 0.0], 9.0, bad)), "impulse");

        let (all, disc, point) = (QueryFilter::default(), Shape::circle(1.0).unwrap(), Vec2::new(bad, 0.0));
        let mut bounds = Aabb::new(Vec2::ZERO, Vec2::ONE);
        bounds.max = point;
        assert_names(world.cast_ray(point, Vec2::X, all), "origin");
        assert_names(world.cast_ray_all(Vec2::X, point, all), "translation");
        assert_names(world.cast_shape(&disc, Vec2::X, bad, Vec2::X, all), "angle");
        assert_names(world.overlap_point(point, all), "point");
        assert_names(world.overlap_box(bounds, all), "corner");
        assert_names(world.overlap_shape(&disc, point, 0.0, all), "position");
        assert_names(world.closest_point(point, 1.0, all), "point");
        rig.assert_same_as(Rig::new());
    }
}

#[test]
fn shapes_that_are_empty_or_not_finite_are_refused() {
    for bad in BAD_VALUES {
        assert_names(Shape::circle(bad), "radius");
        assert_names(Shape::rectangle(1.0, bad), "height");
        assert_names(Shape::capsule([0.0, 0.0], [bad, 0.0], 1.0), "point");
        assert_names(Shape::segment([0.0, 0.0], [bad, 0.0]), "point");
        assert_names(Shape::convex([[0.0, 0.0], [1.0, 0.0], [bad, 1.0]]), "point");
        assert_names(Shape::polyline([[0.0, 0.0], [bad, 1.0]], PolylineDef::default()), "point");
        assert_names(Shape::circle(1.0).unwrap().rounded(bad), "radius");
        assert_names(Shape::circle(1.0).unwrap().placed([bad, 0.0], 0.0), "offset");
        assert!(Outline::new([[[0.0, 0.0], [1.0, 0.0], [bad, 1.0]]]).is_err());
    }
    assert_names(Shape::circle(0.0), "radius");
    assert_names(Shape::rectangle(0.0, 1.0), "width");
    assert_names(Shape::segment([1.0, 1.0], [1.0, 1.0]), "no length");
    assert_names(Shape::convex([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), "no area");
    assert_names(Shape::convex([[0.0, 0.0], [4.0, 0.0], [1.0, 1.0], [0.0, 4.0]]), "not convex");
}
