//! Box2D, through its C interface.
//!
//! Every call here is sound on the same terms: definitions start from Box2D's
//! defaults and outlive the call, and identifiers name live objects, since a
//! script never names a body after removing it.

use std::ffi::{CStr, c_char};

use anyhow::{Result, bail, ensure};
use boxdd_sys::ffi::*;
use fulcrum2d::Vec2;

use super::{Adapter, BodyState};
use crate::script::{Body, Geometry, Hinge, Motion, Role, Script, TIME_STEP};

const SOLID: u64 = 1;
const SENSOR: u64 = 2;
const UNTURNED: b2Rot = b2Rot { c: 1.0, s: 0.0 };

pub struct Box2d {
    world: b2WorldId,
    substeps: u8,
    has_sensors: bool,
}

/// Box2D would write to standard output, in the middle of the report.
unsafe extern "C" fn log(message: *const c_char) {
    // SAFETY: Box2D passes a string that ends in NUL.
    let message = unsafe { CStr::from_ptr(message) };
    eprintln!("Box2D: {}", message.to_string_lossy());
}

fn vector(v: Vec2) -> b2Vec2 {
    b2Vec2 { x: v.x, y: v.y }
}

/// What Box2D makes of up to 8 points, unless it refuses them.
fn hull(points: &[Vec2]) -> Option<b2Hull> {
    let points: Vec<b2Vec2> = points.iter().copied().map(vector).collect();
    // SAFETY: The pointer and the count describe `points`.
    let hull = unsafe { b2ComputeHull(points.as_ptr(), points.len() as i32) };
    // SAFETY: The hull is Box2D's own.
    (hull.count >= 3 && unsafe { b2ValidateHull(&hull) }).then_some(hull)
}

/// The area that Box2D gives a convex piece, unless it refuses the piece.
pub fn accepted_area(piece: &[Vec2]) -> Option<f32> {
    let hull = hull(piece)?;
    // SAFETY: The hull is valid.
    Some(unsafe { b2ComputePolygonMass(&b2MakePolygon(&hull, 0.0), 1.0) }.mass)
}

fn attach_polygon(body: b2BodyId, def: &b2ShapeDef, points: &[Vec2]) -> Result<()> {
    let Some(mut hull) = hull(points) else {
        bail!("Box2D refuses the polygon {points:?}");
    };
    ensure!(points.len() <= hull.points.len(), "too many vertices");
    // Put back the nearly straight corners that Box2D drops, so that every engine
    // is judged on the shape that it was given.
    hull.count = points.len() as i32;
    for (slot, &point) in hull.points.iter_mut().zip(points) {
        *slot = vector(point);
    }
    // SAFETY: See the module's terms. The count fits the hull's array.
    unsafe { b2CreatePolygonShape(body, def, &b2MakePolygon(&hull, 0.0)) };
    Ok(())
}

fn attach(body: b2BodyId, def: &b2ShapeDef, geometry: &Geometry) -> Result<()> {
    match *geometry {
        Geometry::Circle { radius } => {
            let center = vector(Vec2::ZERO);
            // SAFETY: See the module's terms.
            unsafe { b2CreateCircleShape(body, def, &b2Circle { center, radius }) };
        }
        Geometry::Capsule { a, b, radius } => {
            let capsule = b2Capsule { center1: vector(a), center2: vector(b), radius };
            // SAFETY: See the module's terms.
            unsafe { b2CreateCapsuleShape(body, def, &capsule) };
        }
        Geometry::Segment { a, b } => {
            let (point1, point2) = (vector(a), vector(b));
            // SAFETY: See the module's terms.
            unsafe { b2CreateSegmentShape(body, def, &b2Segment { point1, point2 }) };
        }
        // SAFETY: See the module's terms.
        Geometry::Rectangle { size, center } => unsafe {
            let polygon = b2MakeOffsetBox(size.x / 2.0, size.y / 2.0, vector(center), UNTURNED);
            b2CreatePolygonShape(body, def, &polygon);
        },
        Geometry::Convex(ref points) => attach_polygon(body, def, points)?,
        Geometry::Chain(ref points) => {
            let points: Vec<b2Vec2> = points.iter().copied().map(vector).collect();
            let (count, materials) = (points.len() as i32, &raw const def.material);
            // SAFETY: See the module's terms. The pointers and counts describe `points` and one material.
            unsafe {
                let chain =
                    b2ChainDef { points: points.as_ptr(), count, materials, isLoop: true, ..b2DefaultChainDef() };
                b2CreateChain(body, &chain);
            }
        }
        Geometry::Concave(ref concave) => {
            for piece in &concave.pieces {
                attach_polygon(body, def, piece)?;
            }
        }
    }
    Ok(())
}

impl Adapter for Box2d {
    type Handle = b2BodyId;

    fn new(script: &Script, threads: usize) -> Result<Self> {
        // SAFETY: See the module's terms.
        let world = unsafe {
            b2SetLogFcn(Some(log));
            b2CreateWorld(&b2WorldDef {
                gravity: vector(script.gravity),
                enableSleep: script.sleep,
                workerCount: threads as i32,
                ..b2DefaultWorldDef()
            })
        };
        let has_sensors = script.bodies.iter().any(|body| body.role == Role::Sensor);
        Ok(Self { world, substeps: script.substeps, has_sensors })
    }

    fn create(&mut self, body: &Body) -> Result<b2BodyId> {
        let (s, c) = body.angle.sin_cos();
        // SAFETY: See the module's terms.
        let (id, mut def) = unsafe {
            let def = b2BodyDef {
                type_: match body.motion {
                    Motion::Static => b2BodyType_b2_staticBody,
                    Motion::Kinematic => b2BodyType_b2_kinematicBody,
                    Motion::Dynamic => b2BodyType_b2_dynamicBody,
                },
                position: vector(body.position),
                rotation: b2Rot { c, s },
                linearVelocity: vector(body.velocity),
                angularVelocity: body.spin,
                isAwake: body.awake,
                isBullet: body.bullet,
                motionLocks: b2MotionLocks { linearX: false, linearY: false, angularZ: !body.turns },
                ..b2DefaultBodyDef()
            };
            (b2CreateBody(self.world, &def), b2DefaultShapeDef())
        };
        def.density = body.density;
        def.material.friction = body.friction;
        def.material.restitution = body.restitution;
        def.isSensor = body.role == Role::Sensor;
        def.enableSensorEvents = def.isSensor || self.has_sensors && body.motion == Motion::Dynamic;
        def.filter.categoryBits = if def.isSensor { SENSOR } else { SOLID };
        def.filter.groupIndex = -i32::from(body.role == Role::Chassis);
        if body.role == Role::Ghost {
            def.filter.maskBits = 0;
        }
        for geometry in &body.colliders {
            attach(id, &def, geometry)?;
        }
        Ok(id)
    }

    fn remove(&mut self, body: b2BodyId) -> Result<()> {
        // SAFETY: See the module's terms.
        unsafe { b2DestroyBody(body) };
        Ok(())
    }

    fn join(&mut self, bodies: [b2BodyId; 2], hinge: &Hinge) -> Result<()> {
        // SAFETY: See the module's terms.
        let mut def = unsafe { b2DefaultRevoluteJointDef() };
        [def.base.bodyIdA, def.base.bodyIdB] = bodies;
        [def.base.localFrameA.p, def.base.localFrameB.p] = hinge.anchors.map(vector);
        def.enableLimit = hinge.limits.is_some();
        [def.lowerAngle, def.upperAngle] = hinge.limits.unwrap_or_default();
        def.enableMotor = hinge.motor.is_some();
        [def.motorSpeed, def.maxMotorTorque] = hinge.motor.unwrap_or_default();
        // SAFETY: See the module's terms.
        unsafe { b2CreateRevoluteJoint(self.world, &def) };
        Ok(())
    }

    fn set_velocity(&mut self, body: b2BodyId, velocity: Vec2) -> Result<()> {
        // SAFETY: See the module's terms.
        unsafe { b2Body_SetLinearVelocity(body, vector(velocity)) };
        Ok(())
    }

    fn position(&self, body: b2BodyId) -> Result<Vec2> {
        // SAFETY: See the module's terms.
        let position = unsafe { b2Body_GetPosition(body) };
        Ok(Vec2::new(position.x, position.y))
    }

    fn cast_ray(&self, origin: Vec2, translation: Vec2) -> Result<bool> {
        // SAFETY: See the module's terms.
        let result = unsafe {
            let mut filter = b2DefaultQueryFilter();
            filter.maskBits = SOLID;
            b2World_CastRayClosest(self.world, vector(origin), vector(translation), filter)
        };
        Ok(result.hit)
    }

    fn step(&mut self) -> Result<usize> {
        // SAFETY: See the module's terms.
        let events = unsafe {
            b2World_Step(self.world, TIME_STEP, self.substeps.into());
            b2World_GetSensorEvents(self.world)
        };
        Ok(events.beginCount as usize)
    }

    fn state(&self, body: b2BodyId) -> Result<BodyState> {
        // SAFETY: See the module's terms.
        let (pose, awake) = unsafe { (b2Body_GetTransform(body), b2Body_IsAwake(body)) };
        Ok(BodyState { position: Vec2::new(pose.p.x, pose.p.y), angle: pose.q.s.atan2(pose.q.c), awake })
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: The world is live, and nothing uses it afterward.
        unsafe { b2DestroyWorld(self.world) };
    }
}
