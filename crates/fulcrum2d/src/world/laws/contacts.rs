//! What a contact does.

use glam::{Vec2, Vec3};

use super::{INSTANT, Mechanism, Path, Row, Spread, add, judge, weightless};
use crate::{Accuracy, BodyDef, BodyType, ColliderDef, JointDef, Shape, Weld};

/// The statement: no point closes and none pulls, and friction stops the slip as far as Coulomb's bound allows.
pub(super) fn contact_rows(
    mechanism: &Mechanism,
    [a, b]: [usize; 2],
    normal: Vec2,
    points: &[Vec2],
    friction: f32,
) -> Vec<Row> {
    let row = |point: Vec2, direction: Vec2| {
        let (first, second) = (mechanism.point(a, point), mechanism.point(b, point));
        mechanism.row(|poses| (second(poses) - first(poses)).dot(direction.as_dvec2()))
    };
    let normals = points.iter().map(|&point| Row { presses: true, ..row(point, normal).within(0.0, f64::MAX) });
    normals.chain([Row { friction: friction.into(), ..row(points[0], normal.perp()).within(0.0, 0.0) }]).collect()
}

/// How far a solver is from the statement for a box that meets a slab, `flat` or on a corner.
fn error((path, flat, friction, restitution, anchored): (Path, bool, f32, f32, bool), spread: &mut Spread) -> f64 {
    let (mut world, size) = (weightless(64), Vec2::new(1.5, 1.0));
    let material = |size: Vec2| ColliderDef::new(Shape::rectangle(size.x, size.y).unwrap()).friction(friction);
    let slab = BodyDef::new(if anchored { BodyType::Static } else { BodyType::Dynamic }).position([1.0, -1.0]);
    let mut bodies = vec![add(&mut world, slab, material(Vec2::new(6.0, 2.0)).density(20.0))];

    let is_steady = matches!(path, Path::Passes | Path::Direct);
    let (dt, speed, flight) = match path {
        Path::Passes | Path::Direct => (INSTANT, 1.0, 0.0),
        Path::Bounce => (0.1 * INSTANT, 3.0, 0.0),
        Path::Sweep => (0.1, 200.0, 0.999),
    };
    let (angle, velocity) =
        (if flat { 0.0 } else { spread.between(0.3, 1.2) }, Vec2::new(spread.between(-1.0, 1.0), -1.0) * speed);
    let corners = [-1.0, 1.0].map(|side| Vec2::from_angle(angle).rotate(size * Vec2::new(0.5 * side, -0.5)));
    let (center, back) = (Vec2::new(0.0, -corners[0].y), velocity * -dt * flight);
    let def = BodyDef::new(BodyType::Dynamic).position(center + back).angle(angle).velocity(if is_steady {
        Vec2::ZERO
    } else {
        velocity
    });
    bodies.push(add(&mut world, def.clone(), material(size).density(100.0).restitution(restitution)));
    let mut mechanism = Mechanism::of(&world, &bodies);
    if path == Path::Direct {
        // Two welded bodies with one center are one body, with the sum of their masses.
        let twin = add(&mut world, def, material(size * 0.5).density(1e2));
        world.create_joint(JointDef::new(bodies[1], twin, Weld::default())).unwrap();
        let [own, added] = [1, 0].map(|i| Mechanism::of(&world, &[twin, bodies[1]]).inverse_masses[i].recip());
        mechanism.inverse_masses[1] = (own + added).recip();
    }
    mechanism.poses[1] -= back.extend(0.0).as_dvec3();
    let points = corners.map(|corner| center + corner);
    let rows = contact_rows(&mechanism, [0, 1], Vec2::Y, &points[..if flat { 2 } else { 1 }], friction);
    if is_steady {
        mechanism.bear(&mut world, &[Vec3::ZERO, velocity.extend(0.0)]);
    } else {
        world.step(dt).unwrap();
    }
    assert_eq!(world.body(bodies[1]).unwrap().accuracy() != Accuracy::Soft, path == Path::Direct);
    mechanism.error(&world, &mechanism.solve(&rows, restitution.into()))
}

fn cases(paths: &[Path], materials: &[[f32; 2]]) -> Vec<(Path, bool, f32, f32, bool)> {
    let each = paths.iter().flat_map(|&path| materials.iter().map(move |&[friction, bounce]| (path, friction, bounce)));
    let poses = [[true, true], [true, false], [false, true], [false, false]];
    each.flat_map(|(path, friction, bounce)| poses.map(|[flat, anchored]| (path, flat, friction, bounce, anchored)))
        .collect()
}

#[test]
fn every_solver_obeys_coulombs_law() {
    // A machine's contact with a free body is left to the passes, so only the ground reaches the direct solve.
    let steady = cases(&[Path::Passes, Path::Direct], &[[0.0, 0.0], [0.2, 0.0], [1.5, 0.0]]);
    judge(steady.into_iter().filter(|case| case.0 == Path::Passes || case.4), 0.02, error);
    judge(cases(&[Path::Bounce, Path::Sweep], &[[0.0, 0.0], [0.2, 0.0]]), 0.02, error);
    // An impact takes three sweeps over friction and the normals, which converge slowly where friction nearly tips a box.
    judge(cases(&[Path::Bounce, Path::Sweep], &[[1.5, 0.0]]), 0.1, error);
}

#[test]
fn bounces_and_sweeps_obey_poissons_law() {
    judge(cases(&[Path::Bounce, Path::Sweep], &[[0.0, 0.3], [0.0, 1.0]]), 0.02, error);
}
