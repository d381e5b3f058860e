//! What each kind of joint does.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec2};

use super::contacts::contact_rows;
use super::{INSTANT, Mechanism, Path, Row, Spread, add, judge, weightless};
use crate::{
    Accuracy, BodyDef, BodyType, ColliderDef, Distance, Drag, Friction, Gear, JointDef, JointKind, Motor, MotorJoint,
    PinSlot, Prismatic, Pulley, Revolute, Shape, Spring, Weld, Wheel,
};

/// A joint between two bodies of a mechanism, made as they stand.
#[derive(Clone, Copy)]
struct Mounted {
    kind: JointKind,
    bodies: [usize; 2],
    anchors: [Vec2; 2],
    axis: Vec2,
}

/// The rows of a spring, a motor and limits along a coordinate, which is now `at` some value.
fn freedom(
    mechanism: &Mechanism,
    coordinate: impl Fn(&[DVec3]) -> f64 + Copy,
    (limits, motor, spring): (Option<[f32; 2]>, Option<Motor>, Option<Spring>),
    [at, rest]: [f32; 2],
) -> Vec<Row> {
    let (row, dt) = (|| mechanism.row(coordinate), f64::from(INSTANT));
    let spring = spring.map(|Spring { hertz, damping_ratio }| {
        let (frequency, damping) = (TAU * f64::from(hertz), 2.0 * f64::from(damping_ratio));
        let weight = damping * frequency * mechanism.effective_mass(&row()) * dt;
        Row { weight, ..row().aiming(frequency * f64::from(rest - at) / damping) }
    });
    let motor = motor.map(|Motor { speed, max_effort }| {
        row().aiming(speed.into()).within(-f64::from(max_effort) * dt, f64::from(max_effort) * dt)
    });
    let stops = limits.into_iter().flat_map(|[lower, upper]| {
        [
            row().aiming(f64::from(lower - at) / dt).within(0.0, f64::MAX),
            row().aiming(f64::from(upper - at) / dt).within(f64::MIN, 0.0),
        ]
    });
    stops.chain(spring).chain(motor).collect()
}

/// The statement. A gear couples the angles of the first two bodies, which are hinged to the ground.
fn joint_rows(mechanism: &Mechanism, Mounted { kind, bodies: [a, b], anchors, axis }: Mounted) -> Vec<Row> {
    let (first, second, tip) =
        (mechanism.point(a, anchors[0]), mechanism.point(b, anchors[1]), mechanism.point(a, anchors[0] + axis));
    let apart = move |poses: &[DVec3]| second(poses) - first(poses);
    let angle = move |poses: &[DVec3]| poses[b].z - poses[a].z;
    let along = move |poses: &[DVec3]| (tip(poses) - first(poses)).dot(apart(poses));
    let across = || mechanism.row(|poses| (tip(poses) - first(poses)).perp_dot(apart(poses)));
    let pin = |aim: DVec2| [0, 1].map(|i| mechanism.row(|poses| apart(poses)[i]).aiming(aim[i]));
    let (length, slid) = (anchors[0].distance(anchors[1]), axis.dot(anchors[1] - anchors[0]));
    let (fixed, free): (Vec<Row>, Vec<Row>) = match kind {
        JointKind::Revolute(k) => {
            (pin(DVec2::ZERO).into(), freedom(mechanism, angle, (k.limits, k.motor, k.spring), [0.0, k.rest]))
        }
        JointKind::Prismatic(k) => (
            vec![across(), mechanism.row(angle)],
            freedom(mechanism, along, (k.limits, k.motor, k.spring), [slid, k.rest]),
        ),
        JointKind::PinSlot(k) => {
            (vec![across()], freedom(mechanism, along, (k.limits, k.motor, k.spring), [slid, k.rest]))
        }
        JointKind::Wheel(k) => {
            let mut free = freedom(mechanism, along, (k.limits, None, k.spring), [slid, k.rest]);
            free.extend(freedom(mechanism, angle, (None, k.motor, None), [0.0; 2]));
            (vec![across()], free)
        }
        JointKind::Distance(k) => {
            let distance = move |poses: &[DVec3]| apart(poses).length();
            let free =
                freedom(mechanism, distance, (k.limits, k.motor, k.spring), [length, k.length.unwrap_or(length)]);
            (free.is_empty().then(|| mechanism.row(distance)).into_iter().collect(), free)
        }
        JointKind::Weld(Weld { spring: None, .. }) => (pin(DVec2::ZERO).into(), vec![mechanism.row(angle)]),
        JointKind::Weld(k) => (pin(DVec2::ZERO).into(), freedom(mechanism, angle, (None, None, k.spring), [0.0; 2])),
        // The next three are tried only with more force than they need.
        JointKind::MotorJoint(k) => {
            let most = f64::from(k.max_torque * INSTANT);
            (
                pin(DVec2::ZERO).into(),
                vec![mechanism.row(angle).aiming((k.response * k.angle).into()).within(-most, most)],
            )
        }
        JointKind::Friction(k) => {
            let most = f64::from(k.max_torque * INSTANT);
            (pin(DVec2::ZERO).into(), vec![mechanism.row(angle).within(-most, most)])
        }
        JointKind::Drag(_) => (pin(DVec2::ZERO).into(), Vec::new()),
        JointKind::Pulley(k) => {
            let [p, q] = k.grounds.map(|ground| ground.as_dvec2());
            let rope = mechanism.row(|poses| first(poses).distance(p) + f64::from(k.ratio) * second(poses).distance(q));
            (vec![rope.within(f64::MIN, 0.0)], Vec::new())
        }
        JointKind::Ignore(_) => (Vec::new(), Vec::new()),
        JointKind::Gear(k) => (vec![mechanism.row(|poses| poses[a].z + f64::from(k.ratio) * poses[b].z)], Vec::new()),
    };
    free.into_iter().chain(fixed).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Feature {
    Plain,
    AtStop,
    StrongMotor,
    WeakMotor,
    Spring,
}

const KINDS: [&str; 11] =
    ["revolute", "prismatic", "pin slot", "wheel", "distance", "weld", "motor", "friction", "drag", "pulley", "gear"];

/// How far a solver is from the statement for one joint. Its first body is static if it is `anchored`.
fn error((path, name, feature, anchored): (Path, &str, Feature, bool), spread: &mut Spread) -> f64 {
    // A rigid drag joint closes its whole error in a substep, so in very short ones it chases rounding.
    let substeps = if (path, name) == (Path::Passes, "drag") { 8 } else { 64 };
    let (mut world, struck) = (weightless(substeps), matches!(path, Path::Bounce | Path::Sweep));
    let places = [Vec2::ZERO, Vec2::new(2.0, 0.0) + spread.point(0.3), Vec2::new(2.0, 2.0)];
    let mut bodies = Vec::new();
    for (i, place) in places.into_iter().enumerate().take(if path == Path::Direct { 3 } else { 2 }) {
        let moves = !(i == 0 && anchored);

        let def = BodyDef::new(if moves { BodyType::Dynamic } else { BodyType::Static }).position(place);
        let def = def.angle(spread.between(-1.0, 1.0));
        let disk = ColliderDef::new(Shape::circle(0.8).unwrap()).density(spread.between(0.5, 1.5)).friction(0.0);
        bodies.push(add(&mut world, def, disk));
    }

    let (point, axis) = (Vec2::X + spread.point(0.3), Vec2::from_angle(spread.between(-3.0, 3.0)));
    let anchors = match name {
        "prismatic" | "pin slot" | "wheel" => [point, point + axis * 0.5],
        "distance" | "pulley" => [places[0] + spread.point(0.4), places[1] + spread.point(0.4)],
        _ => [point; 2],
    };
    let (at, effort) = (anchors[0].distance(anchors[1]), if feature == Feature::WeakMotor { 50.0 } else { 1e8 });
    let limits = (feature == Feature::AtStop).then(|| [[at, at + 1.0], [at - 0.2, at]][usize::from(axis.x > 0.0)]);
    let driven = matches!(feature, Feature::StrongMotor | Feature::WeakMotor);
    let motor = driven.then(|| Motor { speed: spread.between(-2.0, 2.0), max_effort: effort });
    let spring = (feature == Feature::Spring).then_some(Spring { hertz: 3.0, damping_ratio: 0.7 });
    let mut joints = Vec::new();
    let mut join = |world: &mut crate::World, bodies: &[_], joint: Mounted| {
        joints.push(joint);
        let def = JointDef::new(bodies[joint.bodies[0]], bodies[joint.bodies[1]], joint.kind);
        world.create_joint(def.anchors(joint.anchors[0], joint.anchors[1]).axis(joint.axis)).unwrap()
    };
    let rest = at + 0.5;
    let kind = match name {
        "revolute" => Revolute { limits, motor, spring, rest }.into(),
        "prismatic" => Prismatic { limits, motor, spring, rest }.into(),
        "pin slot" => PinSlot { limits, motor, spring, rest }.into(),
        "wheel" => Wheel { limits, motor, spring, rest }.into(),
        "distance" => Distance { length: spring.map(|_| rest), limits, motor, spring }.into(),
        "weld" => Weld { spring, linear_spring: None }.into(),
        "motor" => MotorJoint::new(1e8, effort).angle(0.5).response(2.0).into(),
        "friction" => Friction::new(1e8, effort).into(),
        "drag" => Drag { target: point, max_force: Some(1e8), spring: None }.into(),
        "pulley" => Pulley::new([0.5, 4.0], [1.5, 4.0]).ratio(1.5).into(),
        _ => {
            bodies.push(world.create_body(BodyDef::default()).unwrap());
            let hinges = [0, 1].map(|i| {
                let (kind, ends) = (Revolute::default().into(), [bodies.len() - 1, i]);
                join(&mut world, &bodies, Mounted { kind, bodies: ends, anchors: [places[i] + axis * 0.3; 2], axis })
            });
            Gear::new(hinges[0], hinges[1], -1.5).into()
        }
    };
    join(&mut world, &bodies, Mounted { kind, bodies: [0, 1], anchors, axis });
    if path == Path::Direct {
        let weld = Mounted { kind: Weld::default().into(), bodies: [1, 2], anchors: [Vec2::new(2.0, 1.0); 2], axis };
        join(&mut world, &bodies, weld);
    }

    let (normal, restitution) = (Vec2::from_angle(spread.between(-1.5, 1.5)), if struck { 0.5 } else { 0.0 });
    let (dt, speed, flight) = if path == Path::Sweep { (0.01, 100.0, 0.98) } else { (INSTANT, 2.0, 0.0) };
    if struck {
        let def =
            BodyDef::new(BodyType::Dynamic).position(places[1] + normal * (0.85 + flight)).velocity(normal * -speed);
        let ball = ColliderDef::new(Shape::circle(0.05).unwrap()).density(60.0).restitution(restitution);
        bodies.push(add(&mut world, def, ball));
    }
    let mut mechanism = Mechanism::of(&world, &bodies);
    let mut rows: Vec<_> = joints.into_iter().flat_map(|joint| joint_rows(&mechanism, joint)).collect();
    if struck {
        mechanism.poses[bodies.len() - 1] -= (normal * flight).extend(0.0).as_dvec3();
        rows.extend(contact_rows(&mechanism, [1, bodies.len() - 1], normal, &[places[1] + normal * 0.8], 0.0));
    }
    if struck {
        world.step(dt).unwrap();
    } else {
        let changes: Vec<_> = bodies.iter().map(|_| spread.point(1.0).extend(spread.between(-1.0, 1.0))).collect();
        mechanism.bear(&mut world, &changes);
    }
    let accuracy = world.body(bodies[1]).unwrap().accuracy();
    assert!(path != Path::Direct || accuracy != Accuracy::Soft, "{name} is not solved directly");
    assert!(path != Path::Passes || !anchored || accuracy == Accuracy::Soft, "{name} is not left to the passes");
    mechanism.error(&world, &mechanism.solve(&rows, restitution.into()))
}

fn cases(path: Path, features: &[Feature], kinds: &[&'static str]) -> Vec<(Path, &'static str, Feature, bool)> {
    let each = kinds.iter().flat_map(|&kind| features.iter().map(move |&feature| (kind, feature)));
    let all = each.flat_map(|(kind, feature)| [true, false].map(|anchored| (path, kind, feature, anchored)));
    // A drag joint's target does not move with its first body, and a gear needs both of its bodies to turn.
    all.filter(|&(_, kind, _, anchored)| kind != if anchored { "gear" } else { "drag" }).collect()
}

const FEATURES: [Feature; 5] =
    [Feature::Plain, Feature::AtStop, Feature::StrongMotor, Feature::WeakMotor, Feature::Spring];

#[test]
fn the_passes_obey_each_joints_law() {
    judge(cases(Path::Passes, &FEATURES, &KINDS), 0.02, error);
}

#[test]
fn the_direct_solve_obeys_each_joints_law() {
    judge(cases(Path::Direct, &FEATURES, &KINDS), 0.02, error);
}

/// What has a limited force takes no part in an instant.
#[test]
fn bounces_obey_the_law_of_each_rigid_joint() {
    judge(cases(Path::Bounce, &FEATURES[..2], &[&KINDS[..6], &KINDS[9..]].concat()), 0.02, error);
}

/// A bullet that meets any other joint is left to the solver.
#[test]
fn sweeps_obey_the_law_of_each_plain_joint_to_the_ground() {
    judge(cases(Path::Sweep, &FEATURES[..1], &KINDS[..6]).into_iter().filter(|case| case.3), 0.02, error);
}
