//! The definitions, to and from the engine's.

use fulcrum2d::{
    self as engine, Area, BodyId, BodyType, Breakable, ColliderId, Filter, MassProperties, Mixing, Placement,
    SegmentMaterial, Shatter, SimdLevel, Sticky, TailDrag, Tire, Vec2,
};

use super::Shape;
use super::reports::Candidate;
use crate::registry::Key;
use crate::status::{Fault, Result, Status};
use crate::wire::Callback;

/// Calls the setter of each field's name on one of the engine's definitions: always, or after `?` if the field is set.
macro_rules! chain {
    ($start:expr, $from:ident: $($always:ident),*; $($optional:ident?),*) => {{
        let def = $start$(.$always($from.$always))*;
        $(let def = match $from.$optional {
            Some(value) => def.$optional(value),
            None => def,
        };)*
        def
    }};
}
pub(super) use chain;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CutKind {
    Carve,
    Fill,
    Slice,
    Shatter,
}

enums! {
    ENUMS;
    /// What a cut does.
    CutKind {
        /// Takes away what a shape covers.
        Carve,
        /// Adds it.
        Fill,
        /// Parts a body along a stroke.
        Slice,
        /// Breaks it into shards, which are smallest at a point.
        Shatter,
    }
}

defs! {
    TYPES;
    /// The settings of a world.
    WorldDef, f2d_init_world_def {
        /// In units/s². Default: 10 m/s² toward negative y.
        gravity: Option<Vec2> = None,
        /// From 1 to 256. Default: 4.
        substeps: u32 = 4,
        /// Whether bodies at rest may sleep. Default: true.
        sleep: bool = true,
        /// The engine's tolerances follow this. Default: 1.
        units_per_meter: f32 = 1.0,
        /// The least approach speed that is reported as a hit, in units/s. Default: 1 m/s.
        hit_speed: Option<f32> = None,
        /// How many work on a step, the caller included. No result depends on it. Default: 1.
        threads: u32 = 1,
        simd: SimdLevel = SimdLevel::Auto,
    }
    /// A body, without its colliders.
    BodyDef, f2d_init_body_def {
        /// Default: static.
        body_type: BodyType = BodyType::Static,
        /// Of its origin.
        position: Vec2 = Vec2::ZERO,
        /// In radians, from x toward y.
        angle: f32 = 0.0,
        /// Of its center of mass, in units/s.
        velocity: Vec2 = Vec2::ZERO,
        /// In rad/s.
        spin: f32 = 0.0,
        /// In 1/s.
        linear_damping: f32 = 0.0,
        /// In 1/s.
        angular_damping: f32 = 0.0,
        /// Default: 1.
        gravity_scale: f32 = 1.0,
        fixed_rotation: bool = false,
        /// Keeps its center of mass from moving along x.
        fixed_x: bool = false,
        fixed_y: bool = false,
        /// In units/s.
        max_speed: Option<f32> = None,
        /// Default: true.
        awake: bool = true,
        /// Default: true.
        can_sleep: bool = true,
        /// Default: true.
        enabled: bool = true,
        /// Whether it is swept along its whole path, and so never tunnels. Default: true.
        continuous: bool = true,
        /// The least number of substeps for it and all that it touches.
        substeps: Option<u32> = None,
        /// What replaces the mass of its colliders.
        mass: Option<MassProperties> = None,
        tail_drag: Option<TailDrag> = None,
        /// Yours to use. It has room for a pointer.
        user_data: u64 = 0,
    }
    /// A collider, without its shape.
    ColliderDef, f2d_init_collider_def {
        /// In kg/units². Default: 1.
        density: f32 = 1.0,
        /// Pairs take the geometric mean. Default: 0.5.
        friction: f32 = 0.5,
        /// The share of speed that a bounce keeps. Pairs take the larger.
        restitution: f32 = 0.0,
        /// Slower impacts do not bounce, in units/s. Default: 0.5 m/s.
        restitution_threshold: Option<f32> = None,
        /// Slows round shapes that roll.
        rolling_resistance: f32 = 0.0,
        /// The speed of its surface around it, from y toward x, in units/s.
        conveyor_speed: f32 = 0.0,
        friction_mixing: Option<Mixing> = None,
        restitution_mixing: Option<Mixing> = None,
        /// For a polyline: one for each segment, or none.
        segment_materials: Vec<SegmentMaterial> = Vec::new(),
        /// Default: true.
        enabled: bool = true,
        /// A sensor reports overlaps and pushes nothing.
        sensor: bool = false,
        /// Whether it reports other sensors too.
        sees_sensors: bool = false,
        /// Whether a step's hook is asked about its contacts.
        hooked: bool = false,
        filter: Filter = Filter::default(),
        /// Makes it solid only from the side that this points to, in its body's frame.
        one_way: Option<Vec2> = None,
        /// Makes it weld to what it hits.
        sticky: Option<Sticky> = None,
        /// Makes it water, wind or a field.
        area: Option<Area> = None,
        tire: Option<Tire> = None,
        breakable: Option<Breakable> = None,
        /// Yours to use. It has room for a pointer.
        user_data: u64 = 0,
    }
    /// How a character walks.
    CharacterDef, f2d_init_character_def {
        /// Default: against gravity.
        up: Option<Vec2> = None,
        /// The steepest that it stands on, in radians. Default: 45°.
        max_slope: f32 = std::f32::consts::FRAC_PI_4,
        /// The highest ledge that it walks onto. Default: 0.3 m.
        step_height: Option<f32> = None,
        /// The deepest drop that it walks down. Default: its step height.
        snap_distance: Option<f32> = None,
        /// The most that it pushes with, in kg·units/s². Default: its mass times 30 m/s².
        push_force: Option<f32> = None,
        /// Whether forces, impulses and blows change its velocity.
        knock_back: bool = false,
        /// How fast it loses such a velocity on the ground, in units/s². Default: 20 m/s².
        recovery: Option<f32> = None,
    }
    /// Which colliders a query sees.
    QueryFilter, f2d_init_query_filter {
        /// The query's own, which a collider's mask must accept. Default: 0, which ignores their masks.
        category: u64 = 0,
        /// The categories that it sees. Default: all.
        mask: u64 = u64::MAX,
        /// Whether it sees sensors and areas.
        sensors: bool = false,
        /// Up to eight bodies that it passes over.
        exclude: Vec<BodyId> = Vec::new(),
        /// It is asked about each collider that the rest lets through, and may read the world. Explosions and cuts take none.
        accepts: Callback<Candidate> = Callback::default(),
    }
    /// A radial blast.
    ExplosionDef, f2d_init_explosion_def {
        center: Vec2 = Vec2::ZERO,
        /// The distance at which it has faded to nothing.
        radius: f32 = 0.0,
        /// What a body at its center gets, in kg·units/s. A negative one pulls inward.
        impulse: f32 = 0.0,
        /// Makes the impulse one for each unit of the width that faces the blast.
        by_width: bool = false,
        /// Lets static and kinematic bodies give shelter.
        blocked: bool = false,
        /// The most speed that it gives a body, in units/s.
        max_speed: Option<f32> = None,
    }
    /// A change to the solid of a body. Its points are the world's.
    CutDef, f2d_init_cut_def {
        /// Default: carve.
        kind: CutKind = CutKind::Carve,
        /// What carves or fills.
        shape: Option<Shape> = None,
        /// Of that shape, or of the blow that shatters.
        position: Vec2 = Vec2::ZERO,
        /// Of that shape, in radians.
        angle: f32 = 0.0,
        /// The 2 to 4,096 points of a slice.
        stroke: Vec<Vec2> = Vec::new(),
        shatter: Shatter = Shatter::default(),
        /// Pieces with less area than a square of this side are dropped. Default: 2 cm.
        dust: Option<f32> = None,
        /// What comes loose of a static or kinematic body falls if it has no more area. Default: 0, but for a shatter any.
        fall_below: Option<f32> = None,
        /// Cuts only this collider.
        collider: Option<ColliderId> = None,
    }
}

impl WorldDef {
    pub fn to_engine(&self) -> engine::WorldDef {
        let def = engine::WorldDef::default().threads(self.threads as usize);
        chain!(def, self: substeps, sleep, units_per_meter, simd; gravity?, hit_speed?)
    }

    pub fn of(world: &engine::World) -> Self {
        Self {
            gravity: Some(world.gravity()),
            substeps: world.substeps(),
            sleep: world.allows_sleep(),
            units_per_meter: world.units_per_meter(),
            hit_speed: Some(world.hit_speed()),
            threads: world.threads() as u32,
            simd: world.simd(),
        }
    }
}

impl BodyDef {
    pub fn to_engine(&self) -> engine::BodyDef {
        chain!(engine::BodyDef::new(self.body_type), self:
            position, angle, velocity, spin, linear_damping, angular_damping, gravity_scale, fixed_rotation, fixed_x, fixed_y,
            awake, can_sleep, enabled, continuous, user_data; max_speed?, substeps?, mass?, tail_drag?)
    }

    pub fn of(body: engine::Body) -> Self {
        Self {
            body_type: body.body_type(),
            position: body.position(),
            angle: body.angle(),
            velocity: body.velocity(),
            spin: body.spin(),
            linear_damping: body.linear_damping(),
            angular_damping: body.angular_damping(),
            gravity_scale: body.gravity_scale(),
            fixed_rotation: body.has_fixed_rotation(),
            fixed_x: body.has_fixed_x(),
            fixed_y: body.has_fixed_y(),
            max_speed: body.max_speed(),
            awake: body.def() == body.def().awake(true),
            can_sleep: body.can_sleep(),
            enabled: body.is_enabled(),
            continuous: body.is_continuous(),
            substeps: body.least_substeps(),
            mass: body.mass_override(),
            tail_drag: body.tail_drag(),
            user_data: body.user_data(),
        }
    }
}

impl ColliderDef {
    pub fn to_engine(&self, shape: engine::Shape) -> engine::ColliderDef {
        let def = chain!(engine::ColliderDef::new(shape), self:
            density, friction, restitution, rolling_resistance, conveyor_speed, enabled, sensor, sees_sensors, hooked, filter,
            user_data; restitution_threshold?, friction_mixing?, restitution_mixing?, one_way?, sticky?, area?, tire?, breakable?);
        if self.segment_materials.is_empty() {
            def
        } else {
            def.segment_materials(self.segment_materials.iter().copied())
        }
    }

    pub fn of(collider: engine::Collider) -> Self {
        Self {
            density: collider.density(),
            friction: collider.friction(),
            restitution: collider.restitution(),
            restitution_threshold: Some(collider.restitution_threshold()),
            rolling_resistance: collider.rolling_resistance(),
            conveyor_speed: collider.conveyor_speed(),
            friction_mixing: collider.friction_mixing(),
            restitution_mixing: collider.restitution_mixing(),
            segment_materials: collider.segment_materials().to_vec(),
            enabled: collider.is_enabled(),
            sensor: collider.def() == collider.def().sensor(true),
            sees_sensors: collider.sees_sensors(),
            hooked: collider.is_hooked(),
            filter: collider.filter(),
            one_way: collider.one_way(),
            sticky: collider.sticky(),
            area: collider.area(),
            tire: collider.tire(),
            breakable: collider.breakable(),
            user_data: collider.user_data(),
        }
    }
}

impl CharacterDef {
    pub fn to_engine(&self) -> engine::CharacterDef {
        chain!(engine::CharacterDef::default(), self: max_slope, knock_back; up?, step_height?, snap_distance?, push_force?, recovery?)
    }

    pub fn of(character: engine::Character) -> Self {
        let def = character.def();
        Self {
            up: Some(character.up()),
            max_slope: character.max_slope(),
            step_height: Some(character.step_height()),
            snap_distance: Some(character.snap_distance()),
            // The default follows its mass, and must go on doing so if this is given back.
            push_force: (def != def.without_push_force()).then(|| character.push_force()),
            knock_back: character.has_knock_back(),
            recovery: Some(character.recovery()),
        }
    }
}

impl QueryFilter {
    fn plain(&self) -> engine::QueryFilter {
        let filter = chain!(engine::QueryFilter::default(), self: category, mask, sensors;);
        self.exclude.iter().fold(filter, |filter, &body| filter.exclude(body))
    }

    /// For a call that changes the world, and so cannot call back.
    pub fn to_engine(&self) -> Result<engine::QueryFilter> {
        match self.accepts.is_set() {
            true => Err(Fault::new(Status::Unsupported, "the filter of an explosion or a cut cannot have `accepts`")),
            false => Ok(self.plain()),
        }
    }

    /// Runs a query of the world that has a key.
    pub fn ask<T>(
        &self,
        world: &engine::World,
        key: Key,
        run: impl FnOnce(engine::Query) -> engine::Result<T>,
    ) -> Result<T> {
        let accepts = |collider: engine::Collider| self.accepts.ask(key, &Candidate(collider.id())).is_accepted != 0;
        let query = world.query(self.plain());
        Ok(run(if self.accepts.is_set() { query.matching(&accepts) } else { query })?)
    }
}

impl ExplosionDef {
    pub fn to_engine(&self) -> engine::Explosion {
        chain!(engine::Explosion::new(self.center, self.radius, self.impulse), self: by_width, blocked; max_speed?)
    }
}

impl CutDef {
    pub fn to_engine(&self) -> Result<engine::Cut> {
        let missing = || Fault::new(Status::InvalidValue, "a cut that carves or fills needs a `shape`");
        let (shape, at) =
            (self.shape.as_deref().cloned().ok_or_else(missing), Placement::new(self.position, self.angle));
        let cut = match self.kind {
            CutKind::Carve => engine::Cut::carve(shape?, at),
            CutKind::Fill => engine::Cut::fill(shape?, at),
            CutKind::Slice => engine::Cut::slice(self.stroke.iter().copied()),
            CutKind::Shatter => engine::Cut::shatter(self.position, self.shatter),
        };
        Ok(chain!(cut, self: ; dust?, fall_below?, collider?))
    }
}
