//! The state of a scene, as JSON and as a summary.

use std::borrow::Cow;
use std::io::{self, Write};
use std::time::Duration;

use fulcrum_scene::{BodyType, EntityRef, EventKind, Party, Scene};
use fulcrum2d::{BodyId, Hit, Placement};
use serde::Serialize;

use crate::messages::printable;

/// The summary lists no more moving bodies than this.
const LISTED: usize = 12;

#[derive(Serialize)]
pub struct Report<'a> {
    steps: u64,
    hash: String,
    bodies: Vec<BodyReport<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    events: Option<Vec<Event<'a>>>,
}

#[derive(Serialize)]
struct BodyReport<'a> {
    id: Cow<'a, str>,
    name: Cow<'a, str>,
    #[serde(rename = "type")]
    kind: &'static str,
    position: [f32; 2],
    angle: f32,
    velocity: [f32; 2],
    spin: f32,
    mass: f32,
    center_of_mass: [f32; 2],
    inertia: f32,
    asleep: bool,
}

#[derive(Serialize)]
struct Event<'a> {
    kind: &'static str,
    a: Option<Cow<'a, str>>,
    b: Option<Cow<'a, str>>,
    /// The entities that list the colliders, where those lie below the bodies' own.
    #[serde(skip_serializing_if = "Option::is_none")]
    part_a: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    part_b: Option<Cow<'a, str>>,
    #[serde(flatten)]
    impact: Option<Impact>,
    #[serde(flatten)]
    load: Option<Load>,
}

#[derive(Serialize)]
struct Impact {
    point: [f32; 2],
    normal: [f32; 2],
    approach_speed: f32,
    normal_impulse: f32,
    tangent_impulse: f32,
    time: f32,
    pose_a: Pose,
    pose_b: Pose,
}

#[derive(Serialize)]
struct Pose {
    position: [f32; 2],
    angle: f32,
}

/// What a joint bore as it broke.
#[derive(Serialize)]
struct Load {
    force: [f32; 2],
    torque: f32,
}

impl Impact {
    /// The hit, told with `a` as its first body. Swapping the bodies reverses both the impulse
    /// and the axes that measure it, so its two parts stay as they are.
    fn new(hit: &Hit, a: BodyId) -> Self {
        let (normal, poses) = if a == hit.body_a {
            (hit.normal, [hit.pose_a, hit.pose_b])
        } else {
            (-hit.normal, [hit.pose_b, hit.pose_a])
        };
        let [pose_a, pose_b] =
            poses.map(|pose: Placement| Pose { position: pose.position.into(), angle: half_turn_degrees(pose.angle) });
        Self {
            point: hit.point.into(),
            normal: normal.into(),
            approach_speed: hit.approach_speed,
            normal_impulse: hit.normal_impulse,
            tangent_impulse: hit.tangent_impulse,
            time: hit.time,
            pose_a,
            pose_b,
        }
    }
}

impl<'a> Event<'a> {
    fn new(scene: &'a Scene, event: fulcrum_scene::Event) -> Option<Self> {
        let label = |entity| scene.entity(entity).map(EntityRef::label);
        let body = |party: Option<Party>| label(party?.body);
        let part = |party: Option<Party>| label(party.filter(|party| party.entity != party.body)?.entity);
        let (kind, impact, load) = match event.kind {
            EventKind::ContactBegin => ("contact_begin", None, None),
            EventKind::Hit(hit) => ("hit", Some(Impact::new(&hit, hit.body_a)), None),
            EventKind::Stuck(stuck) => ("stuck", Some(Impact::new(&stuck.hit, stuck.body)), None),
            EventKind::JointBroken(joint) => {
                ("joint_broken", None, Some(Load { force: joint.force.into(), torque: joint.torque }))
            }
            EventKind::ContactEnd => ("contact_end", None, None),
            EventKind::SensorEnter => ("sensor_enter", None, None),
            EventKind::SensorExit => ("sensor_exit", None, None),
            EventKind::Runaway => ("runaway", None, None),
            EventKind::Cut => ("cut", None, None),
            // Each body has `asleep`, which tells of that.
            _ => return None,
        };
        let (a, b) = (event.a, event.b);
        Some(Self { kind, a: body(a), b: body(b), part_a: part(a), part_b: part(b), impact, load })
    }
}

impl<'a> Report<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            steps: scene.total_steps(),
            hash: format!("{:016x}", scene.world().map_or(0, |world| world.state_hash())),
            bodies: scene.entities().filter_map(BodyReport::new).collect(),
            events: None,
        }
    }

    /// The same, with the events of the last step.
    pub fn with_events(scene: &'a Scene) -> Self {
        Self { events: Some(scene.events().filter_map(|event| Event::new(scene, event)).collect()), ..Self::new(scene) }
    }

    /// `simulated` is in seconds, and `spent` is how long the steps took.
    pub fn write_summary(&self, out: &mut dyn Write, simulated: f64, spent: Duration) -> io::Result<()> {
        let moving: Vec<_> = self.bodies.iter().filter(|body| body.kind != BodyType::Static.as_str()).collect();
        let asleep = moving.iter().filter(|body| body.asleep).count();
        let fixed = self.bodies.len() - moving.len();
        writeln!(out, "steps   {} ({simulated:.2} s), simulated in {spent:.1?}", self.steps)?;
        writeln!(out, "bodies  {} awake, {asleep} asleep, {fixed} static", moving.len() - asleep)?;
        writeln!(out, "hash    {}", self.hash)?;
        if !moving.is_empty() {
            writeln!(out, "\n{:>10} {:>10} {:>8} {:>9}  body", "x", "y", "angle", "speed")?;
        }
        for body in moving.iter().take(LISTED) {
            let [x, y] = body.position;
            let speed = match body.asleep {
                true => "asleep".into(),
                false => format!("{:.3}", body.velocity[0].hypot(body.velocity[1])),
            };
            writeln!(out, "{x:10.3} {y:10.3} {:8.1} {speed:>9}  {}", body.angle, printable(&body.name))?;
        }
        if moving.len() > LISTED {
            writeln!(out, "and {} more; --json lists them all", moving.len() - LISTED)?;
        }
        Ok(())
    }
}

impl<'a> BodyReport<'a> {
    fn new(entity: EntityRef<'a>) -> Option<Self> {
        let body = entity.body()?;
        Some(Self {
            id: entity.label(),
            name: entity.name(),
            kind: entity.body_type().as_str(),
            position: body.position().into(),
            angle: half_turn_degrees(body.angle()),
            velocity: body.velocity().into(),
            spin: f64::from(body.spin()).to_degrees() as f32,
            mass: body.mass(),
            center_of_mass: body.center_of_mass().into(),
            inertia: body.inertia(),
            asleep: entity.body_type() != BodyType::Static && !body.is_awake(),
        })
    }
}

/// An angle from -π to π, as degrees in (-180, 180].
fn half_turn_degrees(radians: f32) -> f32 {
    let degrees = f64::from(radians).to_degrees() as f32;
    // A half turn is not an f32, and its nearest neighbors lie on both sides of the cut.
    if degrees.abs() >= 180f32.next_down() { 180.0 } else { degrees }
}
