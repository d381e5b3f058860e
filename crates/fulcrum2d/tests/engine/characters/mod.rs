//! Characters: walking, climbing, riding, pushing and getting free.

mod company;
mod crowds;
mod knocks;
mod leaps;
mod pushing;
mod riding;
mod terrain;

use fulcrum2d::*;

use crate::support::*;

/// How far above its ground a character's feet may be.
const SKIN: f32 = 0.005;

/// A character whose origin is at its feet, in a level that is described in meters with y up, but
/// built at some scale and angle.
struct Level {
    world: World,
    hero: BodyId,
    unit: f32,
    angle: f32,
    radius: f32,
}

#[derive(Clone, Copy, Debug)]
enum Terrain {
    Outline,
    Columns,
    Polyline,
}

impl Level {
    /// Seed 0 is a capsule of 0.6 × 1.8 in a plain world. Others vary size, shape, scale and angle.
    fn new(seed: u64, feet: [f32; 2]) -> (Self, Dice) {
        println!("seed {seed}");
        let mut dice = Dice::new(seed);
        let (unit, angle) = ([1.0, 1.0, 32.0, 0.1][seed as usize % 4], if seed % 5 < 2 { 0.0 } else { dice.angle() });
        let (radius, height) = if seed == 0 { (0.3, 1.8) } else { (dice.between(0.15, 0.45), dice.between(1.0, 1.9)) };
        let (r, h, rotation) = (radius * unit, height * unit, Vec2::from_angle(angle));
        let shape = match seed % 7 {
            3 | 6 => Shape::rectangle(2.0 * r, h).and_then(|shape| shape.placed([0.0, 0.5 * h], 0.0)),
            _ => Shape::capsule([0.0, r], [0.0, h - r], r),
        };
        let mut world = world_with(WorldDef::default().units_per_meter(unit).gravity(rotation.perp() * -10.0 * unit));
        let hero = add(&mut world, kinematic(rotation.rotate(feet.into()) * unit).angle(angle), shape.unwrap());
        world.create_character(hero, CharacterDef::default()).unwrap();
        (Self { world, hero, unit, angle, radius }, dice)
    }

    fn to_world(&self, vector: impl Into<Vec2>) -> Vec2 {
        Vec2::from_angle(self.angle).rotate(vector.into()) * self.unit
    }

    fn to_level(&self, vector: Vec2) -> Vec2 {
        Vec2::from_angle(-self.angle).rotate(vector) / self.unit
    }

    fn place(&mut self, kind: BodyType, at: [f32; 2], collider: ColliderDef) -> BodyId {
        let def = BodyDef::new(kind).position(self.to_world(at)).angle(self.angle);
        add(&mut self.world, def, collider)
    }

    fn block(&self, width: f32, height: f32) -> ColliderDef {
        block(width * self.unit, height * self.unit)
    }

    /// A box of some mass in kg.
    fn load(&mut self, at: [f32; 2], [width, height]: [f32; 2], mass: f32) -> BodyId {
        let density = mass / (width * height * self.unit * self.unit);
        self.place(BodyType::Dynamic, at, self.block(width, height).density(density))
    }

    /// Gives the character a mass in kg, and some settings.
    fn equip(&mut self, mass: f32, def: CharacterDef) {
        let collider = self.world.body(self.hero).unwrap().colliders().next().unwrap();
        let (id, area) = (collider.id(), collider.shape().mass_properties(1.0).mass);
        self.world.edit_collider(id, |def| def.density(mass / area)).unwrap();
        self.world.create_character(self.hero, def).unwrap();
    }

    fn height(&self) -> f32 {
        self.world.body(self.hero).unwrap().colliders().next().unwrap().shape().bounds().max.y / self.unit
    }

    fn speed_of(&self, body: BodyId) -> Vec2 {
        self.to_level(velocity(&self.world, body))
    }

    fn floor(&mut self) -> BodyId {
        self.place(BodyType::Static, [0.0, -0.5], self.block(80.0, 1.0))
    }

    /// Ground under a line of points that runs to the right if `way` is 1, and is mirrored if it is -1.
    fn terrain(&mut self, kind: Terrain, way: f32, points: &[[f32; 2]]) {
        let top: Vec<Vec2> = points.iter().map(|&[x, y]| Vec2::new(x * way, y) * self.unit).collect();
        let base = -9.0 * self.unit;
        let under = |top: &[Vec2]| [top, &[top[top.len() - 1].with_y(base), top[0].with_y(base)]].concat();
        let shapes = match kind {
            Terrain::Outline => vec![Shape::outline(&Outline::new([under(&top)]).unwrap())],
            Terrain::Polyline => vec![Shape::polyline(top.clone(), PolylineDef::default())],
            Terrain::Columns => (top.windows(2).filter(|edge| edge[0].x != edge[1].x))
                .flat_map(|edge| {
                    let count = ((edge[1].x - edge[0].x).abs() / self.unit / 0.4).ceil();
                    (0..count as u16).map(move |i| [i, i + 1].map(|i| edge[0].lerp(edge[1], f32::from(i) / count)))
                })
                .map(|top| Shape::convex(under(&top)))
                .collect(),
        };
        for shape in shapes {
            self.place(BodyType::Static, [0.0, 0.0], shape.unwrap().into());
        }
    }

    fn hero(&self) -> Character<'_> {
        self.world.character(self.hero).unwrap()
    }

    fn steer(&mut self) -> CharacterMut<'_> {
        self.world.character_mut(self.hero).unwrap()
    }

    fn walk(&mut self, speed: f32) {
        let speed = speed * self.unit;
        self.steer().walk(speed).unwrap();
    }

    fn jump(&mut self, speed: f32) {
        let speed = speed * self.unit;
        self.steer().jump(speed).unwrap();
    }

    fn drive(&mut self, body: BodyId, velocity: [f32; 2]) {
        let velocity = self.to_world(velocity);
        self.world.body_mut(body).unwrap().set_velocity(velocity).unwrap();
    }

    fn at(&self, body: BodyId) -> Vec2 {
        self.to_level(position(&self.world, body))
    }

    fn feet(&self) -> Vec2 {
        self.at(self.hero)
    }

    fn run(&mut self, seconds: f32) {
        run(&mut self.world, (seconds / DT).round() as usize);
    }

    #[track_caller]
    fn run_grounded(&mut self, seconds: f32) {
        for _ in 0..(seconds / DT).round() as usize {
            self.run(DT);
            assert!(self.hero().is_grounded(), "it left the ground at {}", self.feet());
        }
    }
}

/// Runs a check on each kind of terrain, in both directions, with varied characters and speeds.
fn on_terrain(points: &[[f32; 2]], check: impl Fn(&mut Level, f32)) {
    for seed in 0..42 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        let kind = [Terrain::Outline, Terrain::Columns, Terrain::Polyline][seed as usize % 3];
        let way = if seed / 3 % 2 == 0 { 1.0 } else { -1.0 };
        level.terrain(kind, way, points);
        check(&mut level, way * if seed == 0 { 3.0 } else { dice.between(0.5, 9.0) });
    }
}

fn ledge(height: f32) -> [[f32; 2]; 4] {
    [[-2.0, 0.0], [2.0, 0.0], [2.0, height], [12.0, height]]
}

fn ramp(degrees: f32) -> [[f32; 2]; 4] {
    [[-2.0, 0.0], [2.0, 0.0], [2.0 + 2.0 / degrees.to_radians().tan(), 2.0], [12.0, 2.0]]
}

fn crosses(points: &[[f32; 2]]) {
    on_terrain(points, |level, speed| {
        level.walk(speed);
        level.run_grounded(9.0 / speed.abs());
        assert!(level.feet().x.abs() > 7.0, "it came only to {}", level.feet());
        assert_near(level.feet().y, points[points.len() - 1][1], SKIN);
    });
}

/// Makes a test of each trial, on so many seeds.
macro_rules! trials {
    ($($name:ident: $seeds:literal,)*) => {$(
        #[test]
        fn $name() {
            (0..$seeds).inspect(|seed| println!("seed {seed}")).for_each(crowds::$name);
        }
    )*};
}

trials! {
    hopping_on_a_crate_on_a_lift_sinks_nothing: 120,
    a_tower_of_characters_rides_a_lift_and_walks_up_a_ramp: 40,
    a_jump_under_another_goes_as_the_masses_and_the_ceiling_say: 40,
    four_that_jostle_in_a_moving_box_stay_in_it: 220,
    light_loads_neither_slow_a_character_nor_buzz_at_a_wall: 40,
    a_jump_leaves_a_slope_and_keeps_the_speed_of_a_conveyor: 40,
}
