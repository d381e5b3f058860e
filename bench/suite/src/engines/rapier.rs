//! Rapier.

use std::hint::black_box;
use std::sync::mpsc::{Receiver, channel};

use anyhow::{Context, Result, ensure};
use fulcrum2d::Vec2;
use rapier2d::prelude::{
    ActiveEvents, ChannelEventCollector, CoefficientCombineRule, ColliderBuilder, CollisionEvent, Group,
    InteractionGroups, LockedAxes, PhysicsWorld, Pose, QueryFilter, Ray, RevoluteJointBuilder, RigidBodyBuilder,
    RigidBodyHandle, SharedShape, Vector,
};
use rapier2d::rayon;

use super::{Adapter, BodyState};
use crate::script::{Body, Geometry, Hinge, Motion, Role, Script, TIME_STEP};

/// Per second. Rapier's motors are dampers; one this stiff holds its speed.
const MOTOR_GAIN: f32 = 1e6;

pub struct Rapier {
    world: PhysicsWorld,
    sleep: bool,
    collector: ChannelEventCollector,
    events: Receiver<CollisionEvent>,
}

/// Sets the size of Rapier's thread pool for the whole process. The calling thread
/// is one of the workers, which saves Rapier a handover in every step.
pub fn start_threads(threads: usize) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    Ok(pool.use_current_thread().build_global()?)
}

fn vector(v: Vec2) -> Vector {
    Vector::new(v.x, v.y)
}

fn polygon(points: &[Vec2]) -> Result<SharedShape> {
    SharedShape::convex_polyline(points.iter().copied().map(vector).collect())
        .with_context(|| format!("Rapier refuses the polygon {points:?}"))
}

impl Adapter for Rapier {
    type Handle = RigidBodyHandle;

    fn new(script: &Script, threads: usize) -> Result<Self> {
        ensure!(rayon::current_num_threads() == threads, "wrong pool size");
        let mut world = PhysicsWorld::new();
        world.gravity = vector(script.gravity);
        world.integration_parameters.dt = TIME_STEP;
        world.integration_parameters.num_solver_iterations = script.substeps.into();
        let (sender, events) = channel();
        Ok(Self {
            world,
            sleep: script.sleep,
            collector: ChannelEventCollector::new(sender, channel().0, channel().0),
            events,
        })
    }

    fn create(&mut self, body: &Body) -> Result<RigidBodyHandle> {
        let builder = match body.motion {
            Motion::Static => RigidBodyBuilder::fixed(),
            Motion::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            Motion::Dynamic => RigidBodyBuilder::dynamic(),
        };
        let handle = self.world.insert_body(
            builder
                .translation(vector(body.position))
                .rotation(body.angle)
                .linvel(vector(body.velocity))
                .angvel(body.spin)
                .ccd_enabled(body.bullet)
                .locked_axes(if body.turns { LockedAxes::empty() } else { LockedAxes::ROTATION_LOCKED })
                .can_sleep(self.sleep)
                .sleeping(!body.awake),
        );
        for geometry in &body.colliders {
            let collider = match *geometry {
                Geometry::Circle { radius } => ColliderBuilder::ball(radius),
                Geometry::Capsule { a, b, radius } => {
                    ColliderBuilder::capsule_from_endpoints(vector(a), vector(b), radius)
                }
                Geometry::Segment { a, b } => ColliderBuilder::segment(vector(a), vector(b)),
                Geometry::Rectangle { size, center } => {
                    ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0).translation(vector(center))
                }
                Geometry::Convex(ref points) => ColliderBuilder::new(polygon(points)?),
                Geometry::Chain(ref points) => {
                    let edges = (0..points.len() as u32).map(|i| [i, (i + 1) % points.len() as u32]).collect();
                    ColliderBuilder::oriented_polyline(points.iter().copied().map(vector).collect(), Some(edges))
                }
                Geometry::Concave(ref concave) => {
                    let pieces = concave.pieces.iter();
                    let placed = pieces.map(|piece| Ok((Pose::IDENTITY, polygon(piece)?)));
                    ColliderBuilder::compound(placed.collect::<Result<_>>()?)
                }
            };
            let collider = collider.density(body.density).friction(body.friction);
            let collider = collider.restitution(body.restitution).restitution_combine_rule(CoefficientCombineRule::Max);
            let collider = match body.role {
                Role::Solid => collider,
                Role::Chassis => collider.collision_groups(
                    InteractionGroups::all().with_memberships(Group::GROUP_2).with_filter(!Group::GROUP_2),
                ),
                Role::Ghost => collider.collision_groups(InteractionGroups::none()),
                Role::Sensor => collider.sensor(true).active_events(ActiveEvents::COLLISION_EVENTS),
            };
            self.world.insert_collider(collider, Some(handle));
        }
        Ok(handle)
    }

    fn remove(&mut self, body: RigidBodyHandle) -> Result<()> {
        self.world.remove_body(body).context("no such body")?;
        Ok(())
    }

    fn join(&mut self, [a, b]: [RigidBodyHandle; 2], hinge: &Hinge) -> Result<()> {
        let mut joint = RevoluteJointBuilder::new()
            .local_anchor1(vector(hinge.anchors[0]))
            .local_anchor2(vector(hinge.anchors[1]))
            .contacts_enabled(false);
        if let Some(limits) = hinge.limits {
            joint = joint.limits(limits);
        }
        if let Some([speed, max_torque]) = hinge.motor {
            joint = joint.motor_velocity(speed, MOTOR_GAIN);
            joint = joint.motor_max_force(max_torque);
        }
        self.world.insert_impulse_joint(a, b, joint);
        Ok(())
    }

    fn set_velocity(&mut self, body: RigidBodyHandle, velocity: Vec2) -> Result<()> {
        self.world.bodies[body].set_linvel(vector(velocity), true);
        Ok(())
    }

    fn position(&self, body: RigidBodyHandle) -> Result<Vec2> {
        let position = self.world.bodies[body].translation();
        Ok(Vec2::new(position.x, position.y))
    }

    fn cast_ray(&self, origin: Vec2, translation: Vec2) -> Result<bool> {
        let ray = Ray::new(vector(origin), vector(translation));
        let filter = QueryFilter::default().exclude_sensors();
        let hit = self.world.cast_ray_and_get_normal(&ray, 1.0, true, filter);
        Ok(black_box(hit).is_some())
    }

    fn step(&mut self) -> Result<usize> {
        self.world.step_with_events(&(), &self.collector);
        Ok(self.events.try_iter().filter(|e| e.started()).count())
    }

    fn state(&self, body: RigidBodyHandle) -> Result<BodyState> {
        let body = &self.world.bodies[body];
        Ok(BodyState {
            position: body.translation().to_array().into(),
            angle: body.rotation().angle(),
            awake: !body.is_sleeping(),
        })
    }
}
