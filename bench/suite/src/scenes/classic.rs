//! Six scenes that follow the benchmarks published with Box2D, by Erin Catto.

use fulcrum2d::Vec2;

use crate::script::Motion::{Dynamic, Kinematic, Static};
use crate::script::{Action, Body, Geometry, Hinge, Region, Role, Script};

/// Radians per second.
const DRUM_SPEED: f32 = 25f32.to_radians();

/// Unit boxes, with the lower left corner at `corner`.
pub(super) fn pyramid(script: &mut Script, corner: Vec2, base: u16) {
    for row in 0..base {
        for column in 0..base - row {
            let (x, y) = (f32::from(column), f32::from(row));
            let position = corner + Vec2::new(x + 0.5 * y, y) + 0.5;
            script.create(Body::new(Dynamic, position, [Geometry::square(1.0)]));
        }
    }
}

/// The points of a grid around the origin, row by row from the bottom.
fn lattice(columns: u16, rows: u16, spacing: f32) -> impl Iterator<Item = Vec2> {
    let centered = move |i: u16, count: u16| (f32::from(i) - 0.5 * f32::from(count - 1)) * spacing;
    (0..rows)
        .flat_map(move |row| (0..columns).map(move |column| Vec2::new(centered(column, columns), centered(row, rows))))
}

fn above_ground(half_width: f64) -> Region {
    let x = -half_width..half_width;
    Region::Above { floor: 0.0, x }
}

pub fn large_pyramid() -> Script {
    let mut script = Script::new(above_ground(100.0));
    script.sleep = false;
    let ground = Geometry::rectangle([200.0, 2.0], Vec2::ZERO);
    script.create(Body::new(Static, [0.0, -1.0], [ground]));
    pyramid(&mut script, Vec2::new(-50.0, 0.0), 100);
    script.run_for(500)
}

pub fn many_pyramids() -> Script {
    let mut script = Script::new(above_ground(111.0));
    script.sleep = false;
    for row in 0..20u8 {
        let y = 11.0 * f32::from(row);
        let (a, b) = (Vec2::X * -111.0, Vec2::X * 111.0);
        script.create(Body::new(Static, [0.0, y], [Geometry::Segment { a, b }]));
        for column in 0..20u8 {
            let corner = Vec2::new(11.0 * f32::from(column) - 109.5, y);
            pyramid(&mut script, corner, 10);
        }
    }
    script.run_for(200)
}

pub fn joint_grid() -> Script {
    const SIDE: usize = 100;
    let mut script = Script::new(Region::Anywhere);
    script.sleep = false;
    for (i, position) in lattice(SIDE as u16, SIDE as u16, 1.0).enumerate() {
        let (row, column) = (i / SIDE, i % SIDE);
        let held = row == SIDE - 1 && column.abs_diff(SIDE / 2) <= 3;
        let motion = if held { Static } else { Dynamic };
        let ball = script
            .create(Body { role: Role::Ghost, ..Body::new(motion, position, [Geometry::Circle { radius: 0.4 }]) });
        let below = (row > 0).then(|| ball - SIDE);
        let left = (column > 0).then(|| ball - 1);
        for neighbor in below.into_iter().chain(left) {
            let other = &script.bodies[neighbor];
            if motion == Dynamic || other.motion == Dynamic {
                let hinge = script.hinge([neighbor, ball], position.midpoint(other.position));
                script.act(Action::Join(hinge));
            }
        }
    }
    script.run_for(500)
}

pub fn tumbler() -> Script {
    let mut script = Script::new(Region::Disc(14.5));
    let ground = script.create(Body::new(Static, Vec2::ZERO, []));
    let walls = [-10.0, 10.0].into_iter().flat_map(|offset| {
        let upright = Geometry::rectangle([1.0, 20.0], [offset, 0.0]);
        [upright, Geometry::rectangle([20.0, 1.0], [0.0, offset])]
    });
    let drum = script.create(Body { density: 50.0, ..Body::new(Dynamic, Vec2::ZERO, walls) });
    script.act(Action::Join(Hinge { motor: Some([DRUM_SPEED, 1e8]), ..script.hinge([ground, drum], Vec2::ZERO) }));
    for position in lattice(45, 45, 0.4) {
        script.create(Body::new(Dynamic, position, [Geometry::square(0.25)]));
    }
    script.run_for(750)
}

pub fn smash() -> Script {
    let mut script = Script::new(Region::Anywhere);
    script.gravity = Vec2::ZERO;
    // The wall's near face is at x = -24.
    script.create(Body {
        density: 8.0,
        velocity: Vec2::X * 40.0,
        ..Body::new(Dynamic, [-74.0, 0.0], [Geometry::square(8.0)])
    });
    for position in lattice(120, 80, 0.4) {
        script.create(Body { awake: false, ..Body::new(Dynamic, position, [Geometry::square(0.4)]) });
    }
    script.run_for(300)
}

pub fn washer() -> Script {
    let mut script = Script::new(Region::Disc(18.0));
    let quad = |i: u8, inner: f32, outer: f32| {
        let [from, to] = [i, (i + 1) % 36].map(|i| (10.0 * f32::from(i)).to_radians());
        let [from, to] = [from, to].map(Vec2::from_angle);
        Geometry::Convex(vec![from * inner, from * outer, to * outer, to * inner])
    };
    let ring = (0..36).map(|i| quad(i, 16.0, 18.0));
    let paddles = (0..4).map(|i| quad(9 * i, 14.0, 16.0));
    script.create(Body { spin: DRUM_SPEED, ..Body::new(Kinematic, Vec2::ZERO, ring.chain(paddles)) });
    for position in lattice(90, 90, 0.21) {
        script.create(Body::new(Dynamic, position, [Geometry::square(0.2)]));
    }
    script.run_for(500)
}
