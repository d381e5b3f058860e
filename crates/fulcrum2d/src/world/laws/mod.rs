//! The laws of contacts and joints, stated once, and a check of every solver against that statement.
//!
//! Four solvers apply the laws, each in the form that makes it fast: the passes, the direct solve, bounces and sweeps.
//! The statement here is in `f64`, and shares no code with them. A constraint is given only as a function `C` of the
//! poses, and its Jacobian is found by central differences.

mod contacts;
mod joints;

use glam::{DVec2, DVec3, Vec2, Vec3};

use crate::{BodyDef, BodyId, BodyType, ColliderDef, World, WorldDef};

/// A step that is so short that the poses hardly change, in seconds.
const INSTANT: f32 = 7e-4;

/// By body: x, y and the angular part of a pose, a velocity or a row.
type Vectors = Vec<DVec3>;

/// One row. Its impulse is `−weight · (speed − aim)`, within its bounds.
struct Row {
    jacobian: Vectors,
    aim: f64,
    weight: f64,
    bounds: [f64; 2],
    /// The share of the contact's normal impulse by which the bounds are widened.
    friction: f64,
    /// Whether it is a point of a contact.
    presses: bool,
}

impl Row {
    fn aiming(self, aim: f64) -> Self {
        Self { aim, ..self }
    }

    fn within(self, low: f64, high: f64) -> Self {
        Self { bounds: [low, high], ..self }
    }
}

/// Some bodies at one instant.
struct Mechanism {
    bodies: Vec<BodyId>,
    poses: Vectors,
    velocities: Vectors,
    inverse_masses: Vectors,
}

impl Mechanism {
    fn of(world: &World, bodies: &[BodyId]) -> Self {
        let each = |read: fn(crate::Body<'_>) -> Vec3| -> Vectors {
            bodies.iter().map(|&body| read(world.body(body).unwrap()).as_dvec3()).collect()
        };
        Self {
            bodies: bodies.into(),
            poses: each(|body| body.center_of_mass().extend(body.angle())),
            velocities: each(|body| body.velocity().extend(body.spin())),
            inverse_masses: each(|body| match body.body_type() {
                BodyType::Dynamic => Vec2::splat(body.mass()).extend(body.inertia()).recip(),
                _ => Vec3::ZERO,
            }),
        }
    }

    /// Where a point that is now at `point`, and is fixed to a body, will be at other poses.
    fn point(&self, body: usize, point: Vec2) -> impl Fn(&[DVec3]) -> DVec2 + Copy + use<> {
        let (arm, angle) = (point.as_dvec2() - self.poses[body].truncate(), self.poses[body].z);
        move |poses| poses[body].truncate() + DVec2::from_angle(poses[body].z - angle).rotate(arm)
    }

    /// The row that keeps a function of the poses as it is.
    fn row(&self, constraint: impl Fn(&[DVec3]) -> f64) -> Row {
        let slope = |body: usize, axis: usize| {
            let [ahead, behind] = [1e-6, -1e-6].map(|step| {
                let mut poses = self.poses.clone();
                poses[body][axis] += step;
                constraint(&poses)
            });
            (ahead - behind) / 2e-6
        };
        let jacobian = (0..self.poses.len()).map(|body| [0, 1, 2].map(|axis| slope(body, axis)).into()).collect();
        Row { jacobian, aim: 0.0, weight: f64::INFINITY, bounds: [f64::MIN, f64::MAX], friction: 0.0, presses: false }
    }

    fn effective_mass(&self, row: &Row) -> f64 {
        1.0 / row.jacobian.iter().zip(&self.inverse_masses).map(|(&j, &w)| j.dot(j * w)).sum::<f64>()
    }

    /// The velocities once every row obeys its law, by Gauss-Seidel run to convergence. A frictionless impact then gives
    /// its impulses again, times the `restitution`: Poisson's law.
    fn solve(&self, rows: &[Row], restitution: f64) -> Vectors {
        let (mut velocities, mut impulses) = (self.velocities.clone(), vec![0.0; rows.len()]);
        for _ in 0..3000 {
            for (i, row) in rows.iter().enumerate() {
                let speed: f64 = row.jacobian.iter().zip(&velocities).map(|(j, &v)| j.dot(v)).sum();
                let pressure: f64 = rows.iter().zip(&impulses).filter(|(row, _)| row.presses).map(|it| it.1).sum();
                let (old, grip) = (impulses[i], row.friction * pressure);
                let change = (row.aim - speed - old / row.weight) / (1.0 / self.effective_mass(row) + 1.0 / row.weight);
                impulses[i] = f64::clamp(old + change, row.bounds[0] - grip, row.bounds[1] + grip);
                for ((velocity, j), w) in velocities.iter_mut().zip(&row.jacobian).zip(&self.inverse_masses) {
                    *velocity += *j * *w * (impulses[i] - old);
                }
            }
        }
        velocities.iter().zip(&self.velocities).map(|(&new, &old)| new + (new - old) * restitution).collect()
    }

    /// Takes two steps with loads that would change each body's velocity by so much in an [`INSTANT`]. The first step lets
    /// the solver find which rows are at their bounds, and the second is to be judged.
    fn bear(&mut self, world: &mut World, changes: &[Vec3]) {
        for _ in 0..2 {
            self.velocities = Self::of(world, &self.bodies).velocities;
            for (i, &change) in changes.iter().enumerate().filter(|&(i, _)| self.inverse_masses[i].x > 0.0) {
                let (load, mut body) =
                    (change / self.inverse_masses[i].as_vec3() / INSTANT, world.body_mut(self.bodies[i]).unwrap());
                body.apply_force(load.truncate()).and_then(|()| body.apply_torque(load.z)).unwrap();
                self.velocities[i] += change.as_dvec3();
            }
            world.step(INSTANT).unwrap();
        }
    }

    /// How far the world's velocities are from those expected, as a share of those that the bodies would have had with no
    /// constraints, or of the change if that is more. All are measured by the root of their kinetic energy.
    fn error(&self, world: &World, expected: &[DVec3]) -> f64 {
        let distance = |from: &[DVec3], to: &[DVec3]| {
            let each = from.iter().zip(to).zip(&self.inverse_masses).filter(|(_, w)| w.x > 0.0);
            each.map(|((&a, &b), &w)| (a - b).dot((a - b) / w)).sum::<f64>().sqrt()
        };
        let scale =
            distance(&self.velocities, expected).max(distance(&self.velocities, &vec![DVec3::ZERO; expected.len()]));
        distance(&Self::of(world, &self.bodies).velocities, expected) / scale
    }
}

/// The solver that a scene is built to reach. The first two are given steady loads, and the others an impact.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Path {
    Passes,
    /// A weld to one more body makes a machine that is solved directly.
    Direct,
    Bounce,
    /// A bullet strikes at the very end of a step.
    Sweep,
}

/// Numbers that are spread evenly, from a Weyl sequence.
struct Spread(u64);

impl Spread {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        low + (high - low) * (self.0.wrapping_mul(self.0 >> 32 | 1) >> 40) as f32 / (1 << 24) as f32
    }

    fn point(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.between(-reach, reach), self.between(-reach, reach))
    }
}

/// Its meter is small, so that the speeds which the solvers neglect are small beside those that are judged.
fn weightless(substeps: u32) -> World {
    World::new(WorldDef::default().units_per_meter(0.1).gravity([0.0, 0.0]).substeps(substeps).sleep(false)).unwrap()
}

fn add(world: &mut World, body: BodyDef, collider: ColliderDef) -> BodyId {
    let body = world.create_body(body).unwrap();
    world.create_collider(body, collider).unwrap();
    body
}

/// Runs a check with several seeds for each case, and reports all that are off by more than a share.
fn judge<C: Copy + std::fmt::Debug>(
    cases: impl IntoIterator<Item = C>,
    share: f64,
    error: impl Fn(C, &mut Spread) -> f64,
) {
    let trials = cases.into_iter().flat_map(|case| (0..8).map(move |seed| (case, seed)));
    let errors = trials.map(|(case, seed)| (case, seed, error(case, &mut Spread(seed << 40))));
    let faults: Vec<_> = errors.filter(|it| it.2 > share || it.2.is_nan()).map(|it| format!("{it:?}")).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
