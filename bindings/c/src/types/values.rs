//! The engine's enums, and its plain structs.

use fulcrum2d::{
    Aabb, Accuracy, Area, Attraction, BodyType, Breakable, DebugRole, FillRule, Filter, Floor, MassProperties, Mixing,
    Placement, SegmentMaterial, ShapeKind, Shatter, SimdLevel, Sticky, TailDrag, Tire, Vec2, Velocity, Water, Wind,
};

enums! {
    ENUMS;
    /// What moves a body.
    BodyType {
        /// Nothing, unless it is driven.
        Static,
        /// Its own velocity. It never yields.
        Kinematic,
        /// Gravity, forces, contacts and joints.
        Dynamic,
    }
    /// How a body was solved in the last step.
    Accuracy {
        /// By the usual passes.
        Soft,
        /// Directly, but not with all of its structure.
        Partial,
        /// Directly.
        Exact,
    }
    /// How the values of two colliders make that of their contact. Of two rules, the later in this list holds.
    Mixing { GeometricMean, Mean, Min, Product, Max, }
    /// What a shape is, whichever call made it.
    ShapeKind { Circle, Capsule, Segment, Polygon, Outline, Polyline, }
    /// What is solid where rings nest or cross, as in SVG.
    FillRule { EvenOdd, NonZero, }
    /// A set of vector instructions. Every one gives the same bits.
    SimdLevel { Auto, Scalar, Sse2, Avx2, Neon, Wasm, }
    /// What a drawn thing stands for.
    DebugRole { Static, Kinematic, Awake, Asleep, Sensor, Joint, Bounds, Center, Contact, }
}

/// What to draw for debugging.
#[derive(Default)]
pub struct DebugFlags {
    pub shapes: bool,
    pub joints: bool,
    pub bounds: bool,
    pub centers: bool,
    pub contacts: bool,
}

values! {
    TYPES;
    /// A point or a vector.
    Vec2 = Vec2::ZERO => { x: f32, y: f32, }
    /// An upright box.
    Aabb = Aabb::new(Vec2::ZERO, Vec2::ZERO) => { min: Vec2, max: Vec2, }
    /// Where something is.
    Placement = Placement::new(Vec2::ZERO, 0.0) => {
        position: Vec2,
        /// In radians, from x toward y.
        angle: f32,
    }
    /// How something moves.
    Velocity = Velocity::new(Vec2::ZERO, 0.0) => {
        /// Of its center of mass, in units/s.
        linear: Vec2,
        /// In rad/s.
        spin: f32,
    }
    /// What something weighs.
    MassProperties = MassProperties::new(0.0, Vec2::ZERO, 0.0) => {
        /// In kg.
        mass: f32,
        /// The center of mass, in its own frame.
        center: Vec2,
        /// About that center, in kg·units².
        inertia: f32,
    }
    /// Drag on a tail, which turns a body into its flight.
    TailDrag = TailDrag::new(Vec2::ZERO, 0.0) => {
        /// In the body's frame.
        tail: Vec2,
        /// Per meter. An arrow has about 0.5.
        coefficient: f32,
    }
    /// Two colliders meet if each one's category has a bit in the other's mask, unless they share a group.
    Filter = Filter::default() => {
        /// Bits that say what it is. Default: 1.
        category: u64,
        /// The categories that it meets. Default: all.
        mask: u64,
        /// Colliders of one positive group always meet, and of one negative group never.
        group: i32,
    }
    /// When a collider welds to what it hits, and when it lets go.
    Sticky = Sticky::default() => {
        /// The least impulse that sticks, in kg·units/s.
        impulse: f32,
        /// The categories that it sticks to. Default: all.
        mask: u64,
        /// Whether it sticks to other sticky colliders.
        to_sticky: bool,
        /// The impulse, within one step, that knocks it loose.
        release_impulse: Option<f32>,
    }
    /// The surface of one segment of a polyline. What is not set is the collider's.
    SegmentMaterial = SegmentMaterial::default() => {
        friction: Option<f32>,
        restitution: Option<f32>,
        rolling_resistance: Option<f32>,
        conveyor_speed: Option<f32>,
    }
    /// A fluid that bears up the part of a body that is in it.
    Water = Water::new(2.0) => {
        /// In kg/units². What is less dense floats. Default: 2.
        density: f32,
        /// The rate at which it slows what floats, in 1/s. Default: 2.
        drag: f32,
        /// The coefficient of the drag that grows with the square of the speed. Default: 1.
        form_drag: f32,
        /// Its current, in units/s.
        flow: Vec2,
    }
    /// Air that pushes a body by the width that faces it.
    Wind = Wind::new(Vec2::ZERO) => {
        /// In units/s.
        velocity: Vec2,
        /// In kg/units². Default: 0.1.
        density: f32,
    }
    /// A pull toward the center of a collider.
    Attraction = Attraction::new(0.0, 1.0) => {
        /// In units/s². A negative one repels.
        acceleration: f32,
        /// The distance at which it has that acceleration. Default: 1.
        at_distance: f32,
        /// The power by which it falls off, from -2 to 4. Default: 2.
        falloff: f32,
    }
    /// The ground of a view from above.
    Floor = Floor::new(0.5) => {
        /// Default: 0.5.
        friction: f32,
    }
    /// What a collider does to the dynamic bodies inside it, in place of being solid. Its directions are in its body's frame.
    Area = Area::default() => {
        water: Option<Water>,
        wind: Option<Wind>,
        attract: Option<Attraction>,
        /// What replaces the world's gravity, in units/s².
        gravity: Option<Vec2>,
        /// In 1/s.
        linear_damping: f32,
        /// In 1/s.
        angular_damping: f32,
        floor: Option<Floor>,
    }
    /// Makes a collider roll one way on a floor, and grip the other.
    Tire = Tire::new(Vec2::X) => {
        /// The way that it rolls, in its body's frame. Default: along x.
        forward: Vec2,
        /// What the floor's friction is multiplied by across that way. Default: 1.
        grip: f32,
        /// The same along it. Default: 0.02.
        brake: f32,
        /// The mass that it bears, in kg. Default: its share of its body's.
        load: Option<f32>,
    }
    /// The way that something breaks.
    Shatter = Shatter::default() => {
        /// From 1 to 256. Default: 8.
        shards: u32,
        /// The same seed gives the same pattern.
        seed: u64,
        /// How far from the blow it breaks. Default: all of it does.
        radius: Option<f32>,
    }
    /// Makes a collider shatter when it is hit hard.
    Breakable = Breakable::new(0.0) => {
        /// The most that it bears, in kg·units/s.
        impulse: f32,
        shatter: Shatter,
        /// Shards with less area than a square of this side are dropped. Default: 2 cm.
        dust: Option<f32>,
    }
    /// What to draw for debugging.
    DebugFlags = DebugFlags::default() => {
        shapes: bool,
        joints: bool,
        /// The padded bounds of the broad phase.
        bounds: bool,
        /// Centers of mass.
        centers: bool,
        /// Contact points and normals.
        contacts: bool,
    }
}
