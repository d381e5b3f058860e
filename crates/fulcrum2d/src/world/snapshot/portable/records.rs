//! The records of the portable part, which `docs/snapshots.md` specifies.
//!
//! The order of these fields and variants is the format, and no record may gain a field. New state is a
//! new field of [`World`], and so a new [section](super::sections). An enum may gain a variant at its end.

use serde::{Deserialize, Serialize};

pub(super) type Point = [f32; 2];

/// Each field is a section.
#[derive(Default)]
pub(crate) struct World {
    pub(super) settings: Settings,
    pub(super) geometries: Vec<Geometry>,
    /// From slot 1.
    pub(super) bodies: Vec<Slot<Body>>,
    pub(super) colliders: Vec<Slot<Collider>>,
    pub(super) joints: Vec<Slot<Joint>>,
    /// In rising order of their bodies.
    pub(super) characters: Vec<Character>,
    /// The colliders that events have said to meet.
    pub(super) meeting: Vec<[u32; 2]>,
    /// Each of these lists goes by slot, in rising order.
    pub(super) max_speeds: Vec<(u32, f32)>,
    pub(super) collider_extras: Vec<(u32, ColliderExtras)>,
    pub(super) joints_off: Vec<u32>,
    /// One for each character, or none.
    pub(super) character_extras: Vec<CharacterExtras>,
    /// These go by slot too.
    pub(super) areas: Vec<(u32, Area)>,
    pub(super) tires: Vec<(u32, Tire)>,
    pub(super) breakables: Vec<(u32, Breakable)>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Settings {
    pub units_per_meter: f32,
    pub gravity: Point,
    pub substeps: u32,
    pub sleep: bool,
    pub hit_speed: f32,
    pub last_step: f32,
}

/// The fixed width and the box keep a run of vacant slots from taking far more memory than bytes.
#[derive(Serialize, Deserialize)]
pub(super) struct Slot<T> {
    #[serde(with = "postcard::fixint::le")]
    pub generation: u32,
    pub content: Option<Box<T>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Geometry {
    /// Each a point and a normal.
    pub corners: Vec<[Point; 2]>,
    pub compound: Option<Compound>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Compound {
    pub boundary: Boundary,
    pub part_sizes: Vec<u8>,
    pub rims: Vec<([f32; 2], Option<[Point; 2]>)>,
    pub thickness: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Boundary {
    Rings(Vec<Vec<Point>>),
    Line { one_sided: bool },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum BodyType {
    Static,
    Kinematic,
    Dynamic,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Body {
    pub body_type: BodyType,
    pub enabled: bool,
    pub awake: bool,
    pub can_sleep: bool,
    pub fixed_rotation: bool,
    pub continuous: bool,
    pub position: Point,
    pub rotation: Point,
    pub center: Point,
    pub local_center: Point,
    pub velocity: Point,
    pub spin: f32,
    pub force: Point,
    pub torque: f32,
    pub gravity_scale: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub substeps: Option<u32>,
    /// The mass, its center and the inertia.
    pub mass: Option<(f32, Point, f32)>,
    pub tail_drag: Option<(Point, f32)>,
    pub drive: Option<Drive>,
    pub user_data: u64,
    pub colliders: Vec<u32>,
    pub joints: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Drive {
    pub steady: Steady,
    pub once: Option<Once>,
    pub angle: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Steady {
    Free(Point, f32),
    Pivot(Point, f32),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Once {
    Turn(Point, f32),
    Reach(Point, f32),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Collider {
    pub geometry: u32,
    pub radius: f32,
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    pub restitution_threshold: f32,
    pub rolling_resistance: f32,
    pub conveyor_speed: f32,
    pub category: u64,
    pub mask: u64,
    pub group: i32,
    pub sensor: bool,
    pub hooked: bool,
    pub one_way: Option<Point>,
    pub sticky: Option<Sticky>,
    pub user_data: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ColliderExtras {
    pub off: bool,
    pub sees_sensors: bool,
    /// For friction and for restitution.
    pub mixing: [Option<Mixing>; 2],
    /// Each a friction, a restitution, a rolling resistance and a conveyor speed.
    pub segments: Option<Vec<[Option<f32>; 4]>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Mixing {
    GeometricMean,
    Mean,
    Min,
    Product,
    Max,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Sticky {
    pub impulse: f32,
    pub mask: u64,
    pub to_sticky: bool,
    pub release_impulse: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Area {
    /// Its density, drag, form drag, and the two components of its flow.
    pub water: Option<[f32; 5]>,
    /// Its velocity and its density.
    pub wind: Option<(Point, f32)>,
    /// Its acceleration, distance and falloff.
    pub attract: Option<[f32; 3]>,
    pub gravity: Option<Point>,
    /// Linear and angular.
    pub damping: [f32; 2],
    /// Its friction.
    pub floor: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Tire {
    pub forward: Point,
    pub grip: f32,
    pub brake: f32,
    pub load: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Breakable {
    pub impulse: f32,
    pub shards: u32,
    pub seed: u64,
    pub radius: Option<f32>,
    pub dust: Option<f32>,
}

/// One whose first body is 0 is the lock of its second.
#[derive(Serialize, Deserialize)]
pub(super) struct Joint {
    pub bodies: [u32; 2],
    pub kind: JointKind,
    pub anchors: [Point; 2],
    pub axis: Point,
    pub reference_angle: f32,
    pub angle: f32,
    pub collide_connected: bool,
    pub stuck: bool,
    pub break_force: f32,
    pub break_torque: f32,
    pub user_data: u64,
}

/// Limits, a motor's speed and greatest effort, or a spring's frequency and damping ratio.
pub(super) type Feature = Option<[f32; 2]>;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Freedom {
    pub limits: Feature,
    pub motor: Feature,
    pub spring: Feature,
    pub rest: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum JointKind {
    Revolute(Freedom),
    Prismatic(Freedom),
    PinSlot(Freedom),
    Wheel(Freedom),
    /// `rest` is its length.
    Distance(Freedom),
    Weld {
        spring: Feature,
        linear_spring: Feature,
    },
    Motor {
        offset: Point,
        angle: f32,
        max_force: f32,
        max_torque: f32,
        response: f32,
    },
    Friction {
        max_force: f32,
        max_torque: f32,
    },
    Drag {
        target: Point,
        max_force: Option<f32>,
        spring: Feature,
    },
    Pulley {
        grounds: [Point; 2],
        ratio: f32,
        length: f32,
    },
    Gear {
        joints: [u64; 2],
        ratio: f32,
        constant: f32,
    },
    Ignore,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Character {
    pub body: u32,
    pub up: Point,
    pub max_slope: f32,
    pub step_height: f32,
    pub snap_distance: f32,
    pub push_force: Option<f32>,
    /// Asked for to its right, upward, and kept to its right from the ground that it left.
    pub speeds: [f32; 3],
    pub carried: Point,
    pub flying: bool,
    pub dropping: bool,
    pub squeezed: bool,
    pub ground: Option<CharacterContact>,
    pub hits: Vec<CharacterContact>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct CharacterContact {
    pub collider: u64,
    pub body: u64,
    pub point: Point,
    pub normal: Point,
    pub approach_speed: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct CharacterExtras {
    pub knock_back: bool,
    pub recovery: f32,
    pub shoved: Point,
    pub recoil: Point,
    pub resistance: f32,
    pub load: f32,
    pub touches: Vec<CharacterContact>,
}
