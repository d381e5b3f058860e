//! Random calls. Handles are never forgotten, so many are stale.

use crate::*;

/// The category of all that these calls make, and the only one that it meets.
pub(super) const CATEGORY: u64 = 1;

const EXTREMES: [f32; 14] =
    [0.0, 1e-40, 1e-20, 1e-9, 1e-3, 1e3, 1e6, 9e8, 1e9, 1e18, 1e30, f32::MAX, f32::INFINITY, f32::NAN];

pub(super) struct Monkey {
    pub rng: fastrand::Rng,
    wildness: f32,
    bodies: Vec<BodyId>,
    colliders: Vec<ColliderId>,
    joints: Vec<JointId>,
}

impl Monkey {
    pub fn new(seed: u64, wildness: f32) -> Self {
        let rng = fastrand::Rng::with_seed(seed);
        Self { rng, wildness, bodies: Vec::new(), colliders: Vec::new(), joints: Vec::new() }
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.u32(..items.len() as u32) as usize]
    }

    fn number(&mut self, low: f32, high: f32) -> f32 {
        if self.rng.f32() < self.wildness {
            return self.one_of(&EXTREMES) * if low < 0.0 && self.rng.bool() { -1.0 } else { 1.0 };
        }
        low + (high - low) * self.rng.f32()
    }

    pub fn vector(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.number(-reach, reach), self.number(-reach, reach))
    }

    fn point(&mut self) -> Vec2 {
        Vec2::new(self.number(-5.0, 5.0), self.number(0.0, 5.0))
    }

    pub fn step_length(&mut self) -> f32 {
        if self.rng.f32() < self.wildness { self.one_of(&[0.0, 1e-7, 1e-3, 0.5, 10.0]) } else { 1.0 / 60.0 }
    }

    fn body_type(&mut self) -> BodyType {
        [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic][self.rng.u32(..8).min(2) as usize]
    }

    fn collider(&mut self) -> Result<ColliderDef> {
        let size = self.number(0.2, 0.7);
        let corner =
            [[0.0, 0.0], [2.0, 0.0], [2.0, 0.6], [0.6, 0.6], [0.6, 2.0], [0.0, 2.0]].map(|at| Vec2::from(at) * size);
        let mut shape = match self.rng.u32(..8) {
            0 | 1 => Shape::circle(size)?,
            2 => Shape::capsule([-size, 0.0], [size, 0.0], self.number(0.1, 0.3))?,
            3 => Shape::outline(&Outline::new([corner])?)?,
            4 => Shape::polyline(corner, PolylineDef::default().one_sided(self.rng.bool()))?,
            _ => Shape::rectangle(2.0 * size, self.number(0.2, 1.0))?,
        };
        if self.one_in(5) {
            shape = shape.rounded(self.number(0.0, 0.1))?.placed(self.vector(0.5), self.number(-3.0, 3.0))?;
        }
        let filter = Filter::default().category(CATEGORY).mask(CATEGORY).group(-i32::from(self.one_in(6)));
        let def = ColliderDef::new(shape).filter(filter).density(self.number(0.5, 3.0)).friction(self.number(0.0, 1.0));
        Ok(match self.rng.u32(..20) {
            11 | 12 => def.area(self.area()),
            13 => def.tire(Tire::new(self.vector(1.0)).grip(self.number(0.0, 2.0))),
            14 => def.breakable(Breakable::new(self.number(0.0, 9.0)).shatter(Shatter::default().shards(3))),
            0 | 1 => def.restitution(self.number(0.0, 1.0).min(10.0)),
            2 | 7 => def.sensor(true).sees_sensors(self.rng.bool()),
            8 => def.enabled(false),
            9 => def.friction_mixing(Mixing::Product).restitution_mixing(Mixing::Mean),
            10 => def.segment_materials([SegmentMaterial::default().restitution(self.number(0.0, 1.0)); 5]),
            3 => def.one_way(self.vector(1.0)),
            4 => def.sticky(Sticky::default().release_impulse(self.number(0.0, 9.0))),
            5 => def.hooked(true).conveyor_speed(self.number(-2.0, 2.0)),
            6 => def.rolling_resistance(self.number(0.0, 0.5)),
            _ => def,
        })
    }

    fn area(&mut self) -> Area {
        match self.rng.u32(..5) {
            0 => Wind::new(self.vector(9.0)).density(self.number(0.0, 1.0)).into(),
            1 => Attraction::new(self.number(-9.0, 9.0), self.number(0.5, 2.0)).falloff(self.number(0.0, 2.0)).into(),
            2 => Area::default().gravity(self.vector(9.0)).linear_damping(self.number(0.0, 2.0)),
            3 => Floor::new(self.number(0.0, 1.0)).into(),
            _ => Water::new(self.number(0.5, 9.0)).drag(self.number(0.0, 3.0)).flow(self.vector(2.0)).into(),
        }
    }

    fn cut(&mut self, world: &mut World, body: BodyId) -> Result<()> {
        let at = world.body(body)?.position() + self.vector(0.6);
        let cut = match self.rng.u32(..5) {
            0 => Cut::fill(self.collider()?.shape, at),
            1 => Cut::slice([at + self.vector(3.0), at, at + self.vector(3.0)]),
            2 => Cut::shatter(at, Shatter::default().shards(3).seed(self.rng.u64(..)).radius(self.number(0.2, 2.0))),
            _ => Cut::carve(self.collider()?.shape, Placement::new(at, self.number(-3.0, 3.0))),
        };
        let cut = cut.dust(self.number(0.0, 0.1)).fall_below(self.number(0.0, 1.0));
        let remains = match self.one_in(4) {
            true => world.cut_all(&cut, QueryFilter::default().mask(CATEGORY))?,
            false => Vec::from_iter(world.cut(body, &cut)?),
        };
        self.bodies.extend(remains.iter().flat_map(|remains| &remains.pieces).map(|piece| piece.body));
        Ok(())
    }

    fn joint_kind(&mut self) -> JointKind {
        let [low, high, speed] = [self.number(-2.0, 0.0), self.number(0.0, 2.0), self.number(-3.0, 3.0)];
        let [effort, hertz, damping] = [self.number(0.0, 50.0), self.number(1.0, 9.0), self.number(0.0, 1.0)];
        match self.rng.u32(..14) {
            0 => Revolute::default().into(),
            1 => Revolute::default().limits(low, high).motor(speed, effort).into(),
            2 => Prismatic::default().limits(low, high).spring(hertz, damping).into(),
            3 => PinSlot::default().motor(speed, effort).into(),
            4 => Wheel::default().spring(hertz, damping).motor(speed, effort).into(),
            5 => Distance::rope(10.0 + high).into(),
            6 => Distance::default().spring(hertz, damping).into(),
            7 => MotorJoint::new(effort, effort).offset(self.vector(1.0)).into(),
            8 => Friction::new(effort, effort).into(),
            9 => Drag::new(self.point()).into(),
            10 => Pulley::new(self.point(), self.point()).ratio(0.5 + high).into(),
            11 => Ignore::default().into(),
            _ => Weld::default().into(),
        }
    }

    /// Makes one call that can change the world.
    pub fn call(&mut self, world: &mut World) -> Result<()> {
        if let Some(&newest) = self.bodies.last()
            && world.body(newest).is_ok_and(|body| body.colliders().next().is_none())
        {
            let def = self.collider()?;
            self.colliders.push(world.create_collider(newest, def)?);
            return Ok(());
        }
        let live: Vec<_> = self.bodies.iter().copied().filter(|&body| world.body(body).is_ok()).collect();
        if live.len() < 24 {
            let def = BodyDef::new(self.body_type()).position(self.point()).awake(self.rng.bool());
            self.bodies.push(world.create_body(def)?);
            return Ok(());
        }
        let bodies = if self.one_in(8) { self.bodies.clone() } else { live };
        let (body, other) = (self.one_of(&bodies), self.one_of(&bodies));
        match self.rng.u32(..22) {
            0 => world.remove_body(body),
            12 | 13 => self.cut(world, body),
            1..=3 => self.call_collider(world, body),
            4..=7 => self.call_joint(world, body, other),
            8..=10 => self.call_character(world, body),
            11 => self.query(world),
            _ => self.call_body(world.body_mut(body)?),
        }
    }

    fn call_body(&mut self, mut body: BodyMut<'_>) -> Result<()> {
        match self.rng.u32(..29) {
            0 | 1 => body.set_body_type(self.body_type()),
            2..=4 => body.set_enabled(!self.one_in(4)),
            5 | 6 => body.teleport(self.point(), self.number(-3.0, 3.0))?,
            7 => body.set_substeps(self.rng.bool().then_some(8))?,
            8 => body.set_fixed_rotation(self.rng.bool()),
            9 => body.set_velocity(self.vector(20.0))?,
            10 => body.set_spin(self.number(-9.0, 9.0))?,
            11 => body.turn_about(self.point(), self.number(-0.05, 0.05))?,
            12 => body.spin_about(self.point(), self.number(-1.0, 1.0))?,
            13 => body.move_to(body.get().position() + self.vector(0.2), self.number(-3.0, 3.0))?,
            14 => body.apply_force_at(self.vector(90.0), self.point())?,
            15 => body.apply_impulse(self.vector(5.0))?,
            16 => body.set_gravity_scale(self.number(-0.2, 2.0))?,
            17 => body.set_mass(Some(MassProperties::new(
                self.number(0.5, 9.0),
                self.vector(0.3),
                self.number(0.1, 2.0),
            )))?,
            18 => body.set_tail_drag(Some(TailDrag::new(self.vector(1.0), self.number(0.0, 1.0))))?,
            19 => body.set_linear_damping(self.number(0.0, 2.0))?,
            20 => body.set_continuous(self.rng.bool()),
            21 => body.launch(self.point(), self.number(1.0, 80.0))?,
            22 | 23 => body.set_fixed_x(self.rng.bool()),
            24 => body.set_fixed_y(self.rng.bool()),
            25 => body.set_max_speed(self.rng.bool().then_some(self.number(0.5, 9.0)))?,
            26 => body.without_waking().apply_impulse(self.vector(5.0))?,
            _ => body.sleep(),
        }
        Ok(())
    }

    fn call_collider(&mut self, world: &mut World, body: BodyId) -> Result<()> {
        let (def, old) = (self.collider()?, self.one_of(&self.colliders.clone()));
        match self.rng.u32(..4) {
            0 => world.create_collider(body, def).map(|new| self.colliders.push(new)),
            1 => world.remove_collider(old),
            2 => world.edit_collider(old, |def| def.enabled(self.rng.bool())),
            _ => world.edit_collider(old, |_| def),
        }
    }

    fn call_joint(&mut self, world: &mut World, body: BodyId, other: BodyId) -> Result<()> {
        let (kind, joints) = (self.joint_kind(), self.joints.clone());
        let def = match self.rng.u32(..if joints.is_empty() { 3 } else { 10 }) {
            0 | 1 => JointDef::new(body, other, kind).collide_connected(self.rng.bool()),
            2 => JointDef::new(body, other, kind).anchor(self.point()).break_force(self.number(0.0, 200.0)),
            3 => {
                let [a, b] = [self.one_of(&joints), self.one_of(&joints)];
                let gear = Gear::new(a, b, self.number(0.5, 2.0));
                JointDef::new(world.joint(a)?.body_b(), world.joint(b)?.body_b(), gear)
            }
            4 => return world.edit_joint(self.one_of(&joints), |def| def.kind(kind)),
            5 => return world.edit_joint(self.one_of(&joints), |def| def.collide_connected(self.rng.bool())),
            6 | 7 => return world.edit_joint(self.one_of(&joints), |def| def.enabled(self.rng.bool())),
            _ => return world.remove_joint(self.one_of(&joints)),
        };
        world.create_joint(def).map(|joint| self.joints.push(joint))
    }

    fn call_character(&mut self, world: &mut World, body: BodyId) -> Result<()> {
        let characters: Vec<_> = world.characters().map(Character::body).collect();
        if characters.len() < 3 || self.one_in(4) {
            let def = CharacterDef::default().step_height(self.number(0.0, 0.5)).push_force(self.number(0.0, 90.0));
            return world.create_character(body, def.max_slope(self.number(0.0, 1.5)).knock_back(self.rng.bool()));
        }
        let body = self.one_of(&characters);
        let mut character = world.character_mut(body)?;
        match self.rng.u32(..10) {
            0..=2 => character.walk(self.number(-5.0, 5.0))?,
            3 | 4 => character.jump(self.number(0.0, 9.0))?,
            5 => character.fly(self.vector(3.0))?,
            6 => character.set_up(Vec2::Y + self.vector(0.5))?,
            7 => character.drop_through(),
            8 => character.set_velocity(self.vector(9.0))?,
            _ => world.remove_character(body)?,
        }
        Ok(())
    }

    fn query(&mut self, world: &mut World) -> Result<()> {
        let (filter, point, way) = (QueryFilter::default().mask(CATEGORY), self.point(), self.vector(9.0));
        let shape = Shape::circle(self.number(0.1, 1.0))?;
        let hits = [world.cast_ray(point, way, filter)?, world.cast_shape(&shape, point, 0.0, way, filter)?];
        assert!(hits.iter().flatten().all(|hit| (0.0..=1.0).contains(&hit.fraction)), "{hits:?}");
        let inside = world.overlap_point(point, filter)?;
        assert!(inside.is_empty() || world.closest_point(point, 1.0, filter)?.is_some());
        let blast = Explosion::new(point, self.number(1.0, 4.0), self.number(-5.0, 5.0)).filter(filter);
        world.explode(blast.by_width(self.rng.bool()).blocked(self.rng.bool()))
    }
}
