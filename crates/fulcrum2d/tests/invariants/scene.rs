//! Random scenes as plain data, so that the judge knows their geometry and can transform them.

use std::f32::consts::TAU;

use fulcrum2d::{
    BodyDef, BodyId, BodyType, ColliderDef, JointDef, JointKind, Outline, PolylineDef, Revolute, Shape, Vec2, Weld,
    World, WorldDef,
};

use crate::support::*;

/// The points within `radius` of a ring, or of a line that is closed.
#[derive(Clone)]
pub struct Part {
    pub ring: Vec<Vec2>,
    pub radius: f32,
    pub hollow: bool,
}

impl Part {
    fn new(ring: impl IntoIterator<Item = Vec2>, radius: f32) -> Self {
        Self { ring: ring.into_iter().collect(), radius, hollow: false }
    }

    fn rectangle(size: [f32; 2], center: [f32; 2]) -> Self {
        Self::new(corners(size[0], size[1]).map(|corner| corner + Vec2::from(center)), 0.0)
    }

    fn shape(&self) -> Shape {
        match self.ring[..] {
            _ if self.hollow => Shape::polyline(self.ring.clone(), PolylineDef::default().closed(true)),
            [center] => Shape::circle(self.radius).unwrap().placed(center, 0.0),
            [a, b] => Shape::capsule(a, b, self.radius),
            // Of these, only an L has six corners.
            [_, _, _, _, _, _] => Shape::outline(&Outline::new([self.ring.clone()]).unwrap()),
            _ => Shape::convex(self.ring.clone()),
        }
        .unwrap()
    }
}

#[derive(Clone)]
pub struct Item {
    pub kind: BodyType,
    pub position: Vec2,
    pub angle: f32,
    pub velocity: Vec2,
    pub spin: f32,
    pub parts: Vec<Part>,
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
}

/// The first item is a square room about the origin, and the rest are in it.
#[derive(Clone)]
pub struct Scene {
    pub gravity: Vec2,
    /// From the room's center to the inside of a wall, and to its middle.
    pub half: f32,
    pub limit: f32,
    /// No item reaches farther from its origin.
    pub size: f32,
    /// The slowest impact that bounces.
    pub threshold: f32,
    pub items: Vec<Item>,
    pub joints: Vec<([usize; 2], JointKind)>,
}

/// Evenly spread in the logarithm.
pub fn spread(dice: &mut Dice, low: f32, high: f32) -> f32 {
    low * (high / low).powf(dice.between(0.0, 1.0))
}

/// Mostly few bodies, and now and then enough for several batches, or for zones.
pub fn any_count(dice: &mut Dice) -> usize {
    (if dice.below(40) == 0 { spread(dice, 200.0, 1500.0) } else { spread(dice, 1.0, 200.0) }) as usize
}

/// Parts that reach no farther than `r`.
fn any_parts(dice: &mut Dice, kind: usize, r: f32) -> Vec<Part> {
    let a = 0.7 * r;
    match kind {
        0 => vec![Part::new([Vec2::ZERO], r)],
        1 => vec![Part::rectangle([2.0 * a, 2.0 * a * dice.between(0.5, 1.0)], [0.0, 0.0])],
        2 => vec![Part::new([Vec2::X * -0.6 * r, Vec2::X * 0.6 * r], 0.4 * r)],
        3 => vec![Part::rectangle([1.9 * r, 0.2 * r], [0.0, 0.0])],
        4 => {
            let sides = [3, 5, 7][dice.below(3)];
            vec![Part::new((0..sides).map(|i| Vec2::from_angle(TAU * i as f32 / sides as f32) * r), 0.0)]
        }
        5 => vec![Part::new([[-a, -a], [a, -a], [a, 0.0], [0.0, 0.0], [0.0, a], [-a, a]].map(Vec2::from), 0.0)],
        _ => vec![Part::rectangle([2.0 * a, a], [0.0, -0.5 * a]), Part::rectangle([a, a], [0.0, 0.5 * a])],
    }
}

/// Four slabs, a ring of tiles, or a line. Returns the walls' thickness too.
fn any_walls(dice: &mut Dice, half: f32, size: f32, solid: bool) -> (Vec<Part>, f32) {
    let (style, thick) = (dice.below(if solid { 2 } else { 3 }), size * dice.between(0.3, 1.0));
    if style == 2 {
        return (vec![Part { hollow: true, ..Part::rectangle([2.0 * half; 2], [0.0, 0.0]) }], 0.0);
    }
    let (tiles, out) = (if style == 0 { 1 } else { 2 + dice.below(8) }, half + 0.5 * thick);
    let length = 2.0 * (half + thick) / tiles as f32;
    let wall = |i: usize| {
        let along = (i as f32 + 0.5) * length - half - thick;
        [-out, out].map(|out| [([length, thick], [along, out]), ([thick, length], [out, along])])
    };
    ((0..tiles).flat_map(wall).flatten().map(|(size, center)| Part::rectangle(size, center)).collect(), thick)
}

impl Scene {
    /// So many items, apart from each other, at up to some speed.
    pub fn random(dice: &mut Dice, room: BodyType, count: usize, speed: f32) -> Self {
        let (size, side) = (spread(dice, 0.05, 0.8), (count as f32).sqrt().ceil() as usize);
        let pitch = size * dice.between(2.1, 3.5);
        let half = 0.5 * pitch * side as f32 + size * dice.between(0.0, 3.0);
        let (walls, thick) = any_walls(dice, half, size, room == BodyType::Dynamic);
        let (bounce, grip) = ([0.0, 0.1, 0.3, 0.6, 0.9, 1.0][dice.below(6)], [0.0, 0.3, 0.6, 1.0][dice.below(4)]);
        let (contrast, jointed) = ([1.0, 2.0, 5.0][dice.below(3)], dice.below(4) == 0);
        let (one_kind, one_bounce) = ((dice.below(3) == 0).then(|| dice.below(7)), dice.below(2) == 0);

        let cargo = count as f32 * size * size;
        let mut items = vec![Item {
            kind: room,
            position: Vec2::ZERO,
            angle: 0.0,
            velocity: Vec2::ZERO,
            spin: 0.0,
            parts: walls,
            density: spread(dice, 1.0, 30.0) * (cargo / (8.0 * half * thick.max(0.1 * size))).max(1.0),
            friction: 0.5,
            restitution: 0.0,
        }];
        let mut joints = Vec::new();
        for i in 0..count {
            let (kind, r) = (one_kind.unwrap_or_else(|| dice.below(7)), size * dice.between(0.5, 1.0));
            let mut item = Item {
                kind: BodyType::Dynamic,
                position: (Vec2::new((i % side) as f32, (i / side) as f32) - 0.5 * (side - 1) as f32) * pitch,
                angle: dice.angle(),
                velocity: dice.point(0.7 * speed),
                spin: dice.between(-0.3, 0.3) * (speed / size).min(100.0),
                parts: any_parts(dice, kind, r),
                density: spread(dice, 1.0, contrast),
                friction: grip * dice.between(0.5, 1.0),
                restitution: bounce * if one_bounce { 1.0 } else { dice.between(-0.3, 1.0).max(0.0) },
            };
            // Neighbors are joined in twos, and begin by moving as one.
            if jointed && i % side % 2 == 1 && dice.below(2) == 0 {
                (items[i].spin, item.spin, item.velocity) = (0.0, 0.0, items[i].velocity);
                let hinge = Revolute::default();
                let kinds = [Weld::default().into(), hinge.into(), hinge.limits(-0.5, 0.5).into()];
                joints.push(([i, i + 1], kinds[dice.below(3)]));
            }
            items.push(item);
        }
        Self { gravity: Vec2::new(0.0, -10.0), half, limit: half + 0.5 * thick, size, threshold: 0.5, items, joints }
    }

    /// Gives everything some more velocity.
    pub fn carried(mut self, velocity: Vec2) -> Self {
        self.items.iter_mut().for_each(|item| item.velocity += velocity);
        self
    }

    /// A body's user data is its item's index.
    pub fn add_to(&self, world: &mut World, offset: Vec2) -> Vec<BodyId> {
        let create = |(item, index): (&Item, u64)| {
            let def = BodyDef::new(item.kind).position(item.position + offset).angle(item.angle).user_data(index);
            let body = world.create_body(def).unwrap();
            for part in &item.parts {
                let def = ColliderDef::new(part.shape()).density(item.density).friction(item.friction);
                let def = def.restitution(item.restitution).restitution_threshold(self.threshold);
                world.create_collider(body, def.rolling_resistance(0.2 * item.friction)).unwrap();
            }
            if item.kind != BodyType::Static {
                world.body_mut(body).unwrap().set_velocity(item.velocity).unwrap();
                world.body_mut(body).unwrap().set_spin(item.spin).unwrap();
            }
            body
        };
        let bodies: Vec<_> = self.items.iter().zip(0..).map(create).collect();
        for &([a, b], kind) in &self.joints {
            let anchor = self.items[a].position.midpoint(self.items[b].position) + offset;
            world.create_joint(JointDef::new(bodies[a], bodies[b], kind).anchor(anchor)).unwrap();
        }
        bodies
    }

    pub fn build(&self, def: WorldDef) -> (World, Vec<BodyId>) {
        let mut world = world_with(def.gravity(self.gravity));
        let bodies = self.add_to(&mut world, Vec2::ZERO);
        (world, bodies)
    }

    pub fn describe(&self) -> String {
        let most = self.items.iter().map(|item| item.restitution).fold(0.0, f32::max);
        let speed = self.items.iter().map(|item| item.velocity.length()).fold(0.0, f32::max);
        let (count, walls, joints) = (self.items.len() - 1, self.items[0].parts.len(), self.joints.len());
        format!("{count} items of {:.2} m at {speed:.0} m/s, e to {most:.2}, {walls} walls, {joints} joints", self.size)
    }
}
