//! Fulcrum, with its defaults.

use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use fulcrum2d::{
    BodyDef, BodyId, BodyType, ColliderDef, Filter, JointDef, PolylineDef, QueryFilter, Revolute, Shape, Vec2, World,
    WorldDef,
};

use super::{Adapter, BodyState, Sharing};
use crate::script::{Body, Geometry, Hinge, Motion, Role, Script, TIME_STEP};

pub struct Fulcrum {
    world: World,
    continuous: bool,
    /// The threads to rehearse, from the second step on.
    rehearsed: Option<usize>,
}

fn shape(geometry: &Geometry) -> Result<Shape> {
    Ok(match *geometry {
        Geometry::Circle { radius } => Shape::circle(radius)?,
        Geometry::Capsule { a, b, radius } => Shape::capsule(a, b, radius)?,
        Geometry::Segment { a, b } => Shape::segment(a, b)?,
        Geometry::Rectangle { size, center } => Shape::rectangle(size.x, size.y)?.placed(center, 0.0)?,
        Geometry::Convex(ref points) => Shape::convex(points.iter().copied())?,
        Geometry::Chain(ref points) => Shape::polyline(points.iter().copied(), PolylineDef::default().closed(true))?,
        Geometry::Concave(ref concave) => Shape::outline(&concave.outline)?,
    })
}

impl Adapter for Fulcrum {
    type Handle = BodyId;

    fn new(script: &Script, threads: usize) -> Result<Self> {
        let def = WorldDef::default()
            .gravity(script.gravity)
            .substeps(script.substeps.into())
            .sleep(script.sleep)
            .threads(if script.rehearsed { 1 } else { threads });
        let world = World::new(def)?;
        Ok(Self { world, continuous: script.continuous, rehearsed: script.rehearsed.then_some(threads) })
    }

    fn create(&mut self, body: &Body) -> Result<BodyId> {
        let def = BodyDef::new(match body.motion {
            Motion::Static => BodyType::Static,
            Motion::Kinematic => BodyType::Kinematic,
            Motion::Dynamic => BodyType::Dynamic,
        })
        .continuous(self.continuous)
        .fixed_rotation(!body.turns);
        let id = self.world.create_body(
            def.position(body.position).angle(body.angle).velocity(body.velocity).spin(body.spin).awake(body.awake),
        )?;
        for geometry in &body.colliders {
            let def = ColliderDef::new(shape(geometry)?);
            let def = def.density(body.density).friction(body.friction).restitution(body.restitution);
            let def = match body.role {
                Role::Solid => def,
                Role::Chassis => def.filter(Filter::default().group(-1)),
                Role::Ghost => def.filter(Filter::default().mask(0)),
                Role::Sensor => def.sensor(true),
            };
            self.world.create_collider(id, def)?;
        }
        Ok(id)
    }

    fn remove(&mut self, body: BodyId) -> Result<()> {
        self.world.remove_body(body)?;
        Ok(())
    }

    fn join(&mut self, [a, b]: [BodyId; 2], hinge: &Hinge) -> Result<()> {
        let mut revolute = Revolute::default();
        if let Some([lower, upper]) = hinge.limits {
            revolute = revolute.limits(lower, upper);
        }
        if let Some([speed, max_torque]) = hinge.motor {
            revolute = revolute.motor(speed, max_torque);
        }
        let def =
            JointDef::new(a, b, revolute).local_anchors(hinge.anchors[0], hinge.anchors[1]).collide_connected(false);
        self.world.create_joint(def)?;
        Ok(())
    }

    fn set_velocity(&mut self, body: BodyId, velocity: Vec2) -> Result<()> {
        self.world.body_mut(body)?.set_velocity(velocity)?;
        Ok(())
    }

    fn position(&self, body: BodyId) -> Result<Vec2> {
        Ok(self.world.body(body)?.position())
    }

    fn cast_ray(&self, origin: Vec2, translation: Vec2) -> Result<bool> {
        let filter = QueryFilter::default();
        Ok(black_box(self.world.cast_ray(origin, translation, filter)?).is_some())
    }

    fn step(&mut self) -> Result<usize> {
        self.world.step(TIME_STEP)?;
        if let Some(threads) = self.rehearsed.take() {
            self.world.rehearse(threads)?;
        }
        Ok(self.world.events().sensors_entered().len())
    }

    fn state(&self, body: BodyId) -> Result<BodyState> {
        let body = self.world.body(body)?;
        Ok(BodyState { position: body.position(), angle: body.angle(), awake: body.is_awake() })
    }

    fn sharing(&self) -> Sharing {
        let sums = self.world.rehearsal().cloned().unwrap_or_default();
        Sharing { stages: sums.stages, work: sums.work, chain: sums.chain, span: sums.span }
    }

    fn stages(&self) -> Vec<(&'static str, Duration)> {
        self.world.timings().stages().collect()
    }
}
