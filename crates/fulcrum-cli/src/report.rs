//! The state of a simulation, as JSON and as a summary.

use std::io::{self, Write};
use std::time::Duration;

use fulcrum_scene::{Actor, BodyKind, Simulation};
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
    id: &'a str,
    name: &'a str,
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
    a: Option<&'a str>,
    b: Option<&'a str>,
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

impl<'a> Report<'a> {
    pub fn new(simulation: &'a Simulation) -> Self {
        Self {
            steps: simulation.steps(),
            hash: format!("{:016x}", simulation.world().state_hash()),
            bodies: simulation.actors().filter_map(BodyReport::new).collect(),
            events: None,
        }
    }

    /// The same, with the events of the last step.
    pub fn with_events(simulation: &'a Simulation) -> Self {
        let id = |body| simulation.actor_of(body).map(Actor::id);
        let pair = |kind, a: BodyId, b: BodyId| Event { kind, a: id(a), b: id(b), impact: None, load: None };
        let impact = |kind, a, b, hit: &Hit| Event { impact: Some(Impact::new(hit, a)), ..pair(kind, a, b) };
        let from = simulation.world().events();
        let mut events = Vec::new();
        events.extend(from.contacts_begun().iter().map(|e| pair("contact_begin", e.body_a, e.body_b)));
        events.extend(from.hits().iter().map(|hit| impact("hit", hit.body_a, hit.body_b, hit)));
        events.extend(from.stuck().iter().map(|e| impact("stuck", e.body, e.target, &e.hit)));
        events.extend(from.joints_broken().iter().map(|e| Event {
            load: Some(Load { force: e.force.into(), torque: e.torque }),
            ..pair("joint_broken", e.body_a, e.body_b)
        }));
        events.extend(from.contacts_ended().iter().map(|e| pair("contact_end", e.body_a, e.body_b)));
        events.extend(from.sensors_entered().iter().map(|e| pair("sensor_enter", e.body_a, e.body_b)));
        events.extend(from.sensors_exited().iter().map(|e| pair("sensor_exit", e.body_a, e.body_b)));
        Self { events: Some(events), ..Self::new(simulation) }
    }

    /// `simulated` is in seconds, and `spent` is how long the steps took.
    pub fn write_summary(&self, out: &mut dyn Write, simulated: f64, spent: Duration) -> io::Result<()> {
        let moving: Vec<_> = self.bodies.iter().filter(|body| body.kind != BodyKind::Static.as_str()).collect();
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
            writeln!(out, "{x:10.3} {y:10.3} {:8.1} {speed:>9}  {}", body.angle, printable(body.name))?;
        }
        if moving.len() > LISTED {
            writeln!(out, "and {} more; --json lists them all", moving.len() - LISTED)?;
        }
        Ok(())
    }
}

impl<'a> BodyReport<'a> {
    fn new(actor: Actor<'a>) -> Option<Self> {
        let body = actor.body()?;
        Some(Self {
            id: actor.id(),
            name: actor.name(),
            kind: actor.kind().as_str(),
            position: body.position().into(),
            angle: half_turn_degrees(body.angle()),
            velocity: body.velocity().into(),
            spin: f64::from(body.spin()).to_degrees() as f32,
            mass: body.mass(),
            center_of_mass: body.center_of_mass().into(),
            inertia: body.inertia(),
            asleep: actor.kind() != BodyKind::Static && !body.is_awake(),
        })
    }
}

/// An angle from -π to π, as degrees in (-180, 180].
fn half_turn_degrees(radians: f32) -> f32 {
    let degrees = f64::from(radians).to_degrees() as f32;
    // A half turn is not an f32, and its nearest neighbors lie on both sides of the cut.
    if degrees.abs() >= 180f32.next_down() { 180.0 } else { degrees }
}
