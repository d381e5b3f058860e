//! Characters: walking, climbing, riding, pushing and getting free.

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

#[test]
fn walks_over_seams_at_full_speed() {
    on_terrain(&[[-2.0, 0.0], [12.0, 0.0]], |level, speed| {
        level.world.create_character(level.hero, CharacterDef::default().step_height(0.0)).unwrap();
        level.run(DT);
        level.walk(speed);
        for _ in 0..60 {
            let before = level.feet();
            level.run_grounded(DT);
            assert_near((level.feet().x - before.x) / DT, speed, 0.002);
            assert_near(level.to_level(velocity(&level.world, level.hero)).x, speed, 0.002);
            assert_near(level.feet().y, 0.0, SKIN);
            assert_eq!(level.hero().hits(), []);
        }
    });
}

#[test]
fn climbs_low_ledges_and_gentle_ramps() {
    [ledge(0.25), ledge(0.3), ledge(0.02), ramp(30.0), ramp(45.0)].iter().for_each(|points| crosses(points));
}

#[test]
fn keeps_to_the_ground_over_stairs_and_crests() {
    let mut stairs = vec![[-2.0, 0.0]];
    for (i, [from, to]) in [0, 1, 2, 3, 4, 4, 4, 3, 2, 1, 0].map(|i| i as f32 * 0.2).array_windows().enumerate() {
        stairs.extend([*from, *to].map(|y| [1.0 + 0.3 * i as f32, y]));
    }
    stairs.push([12.0, 0.0]);
    stairs.dedup();
    crosses(&stairs);
    crosses(&[[-2.0, 0.0], [1.0, 0.0], [2.5, 1.2], [4.0, 0.0], [5.0, 0.0], [5.0, -0.25], [12.0, -0.25]]);
}

#[test]
fn stops_at_high_ledges_and_steep_ramps() {
    for points in [ledge(0.5), ledge(0.32), ramp(60.0), ramp(48.0)] {
        on_terrain(&points, |level, speed| {
            level.walk(speed);
            level.run_grounded(2.0 / speed.abs() + 0.5);
            assert_near(level.feet().y, 0.0, SKIN);
            assert!((1.99 - level.radius..2.0).contains(&level.feet().x.abs()), "it stopped at {}", level.feet());
            let [hit] = level.hero().hits() else { panic!("{:?}", level.hero().hits()) };
            assert!(level.to_level(hit.normal).x * speed < 0.0);
        });
    }
}

#[test]
fn jumping_does_not_scale_a_steep_slope() {
    on_terrain(&ramp(60.0), |level, speed| {
        level.walk(speed);
        for _ in 0..400 {
            if level.hero().is_grounded() {
                assert_near(level.feet().y, 0.0, SKIN);
                level.jump(4.0);
            }
            level.run(DT);
            assert!(level.feet().y < 0.81, "it rose to {}", level.feet());
        }
    });
}

#[test]
fn stands_still_on_a_gentle_slope_and_slides_off_a_steep_one() {
    on_terrain(&[[-4.0, -3.0], [4.0, 1.62]], |level, _| {
        level.run(1.0);
        let start = level.feet();
        assert_near(start.x, 0.0, 1e-3);
        level.run_grounded(10.0);
        assert_eq!(level.feet(), start);
        assert_eq!(level.world.events().moved(), []);
    });
    on_terrain(&[[-8.0, -4.0], [-2.0, -4.0], [1.0, 1.2]], |level, _| {
        level.run(1.5);
        assert!(level.hero().is_grounded());
        assert_near(level.feet().y, -4.0, SKIN);
    });
}

#[test]
fn stands_when_wedged_between_steep_slopes() {
    on_terrain(&[[-1.0, 0.0], [0.1, -3.0], [1.2, 0.0]], |level, _| {
        level.run(1.5);
        level.run_grounded(0.5);
        assert_eq!(level.hero().vertical_speed(), 0.0);
    });
}

#[test]
fn falls_off_a_cliff_and_reports_the_landing() {
    on_terrain(&ledge(-5.0), |level, speed| {
        level.walk(speed.clamp(-4.0, 4.0));
        while level.feet().y > -4.99 {
            let before = level.feet().y;
            level.run(DT);
            assert!(
                before - level.feet().y < (20.0 * -level.feet().y.min(0.0)).sqrt() * DT + 0.05,
                "it was pulled down"
            );
        }
        level.run(if level.hero().is_grounded() { 0.0 } else { DT });
        let (ground, hit) = (level.hero().ground().unwrap(), level.hero().hits()[0]);
        assert_near(hit.approach_speed / level.unit, 10.0, 0.5);
        assert_near(level.to_level(ground.point).y, -5.0, 1e-3);
        assert!(ground.normal.distance(level.hero().up()) < 1e-3);
    });
}

#[test]
fn speed_does_not_pull_it_down_a_deeper_drop() {
    on_terrain(&ledge(-0.8), |level, speed| {
        level.walk(30.0 * speed.signum());
        level.run(0.15);
        assert!(!level.hero().is_grounded() && level.feet().y > -0.3, "it is at {}", level.feet());
    });
}

#[test]
fn a_ceiling_ends_a_jump() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    level.floor();
    let ceiling = level.place(BodyType::Static, [0.0, 2.25], block(4.0, 0.02));
    level.jump(300.0);
    level.run(DT);
    assert_near(level.feet().y, 0.44, SKIN);
    assert_eq!((level.hero().hits()[0].body, level.hero().vertical_speed()), (ceiling, 0.0));
}

#[test]
fn rides_a_one_way_lift_up_and_down() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        let lift = level.place(BodyType::Kinematic, [0.0, -0.1], level.block(3.0, 0.2).one_way([0.0, 1.0]));
        let (speed, across) = if seed == 0 { (2.0, 0.0) } else { (dice.between(0.5, 12.0), dice.between(-4.0, 4.0)) };
        for way in [1.0, -1.0, 0.0, -1.0, 1.0] {
            level.drive(lift, [across * way, speed * way]);
            for _ in 0..20 + dice.below(60) {
                level.run_grounded(DT);
                assert!((level.feet() - level.at(lift)).distance(Vec2::new(0.0, 0.1)) < SKIN);
            }
        }
    }
}

#[test]
fn a_lift_picks_it_up_from_the_floor_and_sets_it_down() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        let (floor, speed) = (level.floor(), dice.between(1.0, 15.0));
        let lift = level.place(BodyType::Kinematic, [0.0, -1.0], level.block(3.0, 0.04).one_way([0.0, 1.0]));
        for (way, ground) in [(1.0, lift), (-1.0, floor)] {
            level.drive(lift, [0.0, speed * way]);
            level.run_grounded(3.0 / speed);
            assert_eq!(level.hero().ground().unwrap().body, ground);
            assert_near(level.feet().y, (level.at(lift).y + 0.02).max(0.0), SKIN);
        }
    }
}

#[test]
fn rides_a_plank_that_is_turned_about_a_point() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [3.0, 0.0]);
        let plank = level.block(8.0, 0.2);
        let plank = if seed % 2 == 0 { plank } else { plank.one_way([0.0, 1.0]) };
        let plank = level.place([BodyType::Static, BodyType::Kinematic][dice.below(2)], [1.0, -0.1], plank);
        let (pivot, rate) = (level.to_world(dice.point(1.0)), dice.between(0.2, 1.5));
        level.run(DT);
        for (way, swing) in [(1.0, 0.6), (-1.0, 1.2), (1.0, 0.6)] {
            for _ in 0..(swing / rate / DT) as usize {
                level.world.body_mut(plank).unwrap().turn_about(pivot, way * rate * DT).unwrap();
                level.run_grounded(DT);
                // The hero's lowest point, across the plank, is on a round foot or at a corner.
                let (plank, hero) = (level.world.body(plank).unwrap(), level.world.body(level.hero).unwrap());
                let height =
                    |x: f32, y: f32| plank.local_point(hero.world_point(Vec2::new(x, y) * level.unit)).y / level.unit;
                let r = level.radius;
                let lowest =
                    if matches!(seed % 7, 3 | 6) { height(r, 0.0).min(height(-r, 0.0)) } else { height(0.0, r) - r };
                assert_near(lowest, 0.1, SKIN * 1.3);
            }
        }
        assert_near(
            level.world.body(plank).unwrap().local_point(level.to_world(level.feet())).x / level.unit,
            2.0,
            0.05,
        );
    }
}

#[test]
fn jumps_through_a_one_way_platform_and_drops_back() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        level.floor();
        let thickness = dice.between(0.02, 0.5);
        for i in -4..4 {
            let tile = level.block(0.5, thickness).one_way([0.0, 1.0]);
            level.place(BodyType::Static, [i as f32 * 0.5 + 0.25, 2.0 - 0.5 * thickness], tile);
        }
        for (speed, lands) in [(6.0, 0.0), (8.0, 2.0)] {
            level.run(0.1);
            level.jump(speed);
            level.run(speed / 10.0);
            assert_near(level.feet().y, speed * speed / 20.0, 0.01);
            level.run(1.0);
            assert_near(level.feet().y, lands, SKIN);
        }
        for _ in 0..2 {
            level.steer().drop_through();
            level.run(1.0);
            assert_near(level.feet().y, 0.0, SKIN);
            assert_near(level.feet().x, 0.0, 1e-3);
        }
    }
}

#[test]
fn drops_through_a_moving_lift() {
    for speed in [-4.0, 4.0] {
        let (mut level, _) = Level::new(0, [0.0, 0.0]);
        let lift = level.place(BodyType::Kinematic, [0.0, -0.1], block(3.0, 0.2).one_way([0.0, 1.0]));
        level.run(DT);
        level.drive(lift, [0.0, speed]);
        level.run_grounded(0.5);
        level.steer().drop_through();
        level.run(1.0);
        assert_near(level.feet().y - level.at(lift).y, -4.9, 0.1);
    }
}

#[test]
fn keeps_the_speed_of_its_platform_through_a_jump() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    let cart = level.place(BodyType::Kinematic, [0.0, -0.1], block(1.0, 0.2));
    level.run(DT);
    level.drive(cart, [7.0, 0.0]);
    level.run(0.2);
    level.jump(5.0);
    level.run(1.5);
    assert_near(level.feet().x, level.at(cart).x, 0.13);
    assert!(level.hero().is_grounded());
}

#[test]
fn a_conveyor_carries_it() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    level.place(BodyType::Static, [0.0, -0.5], block(20.0, 1.0).conveyor_speed(2.0));
    level.run(1.0);
    assert_near(level.feet().x, 2.0, 0.01);
}

#[test]
fn pushes_light_bodies_but_not_heavy_ones() {
    for (density, pushed) in [(0.01, true), (1.0, true), (100.0, false)] {
        let (mut level, _) = Level::new(0, [0.0, 0.0]);
        level.floor();
        let load = level.place(BodyType::Dynamic, [2.0, 0.5], block(1.0, 1.0).density(density));
        level.run(1.0);
        assert!(all_asleep(&level.world));
        level.walk(2.0);
        level.run_grounded(3.0);
        assert_near(level.at(load).x, if pushed { 6.6 } else { 2.0 }, if pushed { 0.25 } else { 0.01 });
        assert_near(level.at(load).x - level.feet().x, 0.8, 0.02);
        assert_near(level.world.body(load).unwrap().angle(), 0.0, 0.01);
    }
}

#[test]
fn does_not_crush_a_body_through_a_wall() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        level.floor();
        level.place(BodyType::Static, [4.01, 2.0], level.block(0.02, 4.0));
        let size = dice.between(0.4, 1.0);
        let load = level.place(BodyType::Dynamic, [2.0, 0.5 * size], level.block(size, size).density(0.3));
        level.walk(dice.between(2.0, 9.0));
        for _ in 0..240 {
            level.run(DT);
            assert!(level.at(load).x < 4.01 - 0.5 * size && level.at(load).y > 0.5 * size - 0.01, "{}", level.at(load));
        }
        assert!(level.at(load).x > 3.0);
    }
}

#[test]
fn dynamic_bodies_bounce_off_it_and_ride_on_it() {
    let (mut level, _) = Level::new(3, [0.0, 0.0]);
    level.floor();
    let shot = level.place(BodyType::Dynamic, [-5.0, 0.7], ball(0.05 * level.unit).restitution(0.5));
    level.drive(shot, [200.0, 0.0]);
    level.run(0.1);
    assert_near(level.to_level(velocity(&level.world, shot)).x, -100.0, 1.0);
    assert_near(level.feet().x, 0.0, 1e-4);

    let hat = level.place(BodyType::Dynamic, [0.0, 2.0], level.block(0.3, 0.1));
    level.run(1.5);
    level.walk(0.5);
    level.run_grounded(2.0);
    assert_near(level.at(hat).x, 1.0, 0.05);
    assert!(level.at(hat).y > 1.0);
}

#[test]
fn its_weight_tips_a_seesaw_and_lets_a_crate_sleep() {
    let (mut level, _) = Level::new(0, [1.5, 0.55]);
    let (floor, plank) = (level.floor(), level.place(BodyType::Dynamic, [0.0, 0.5], block(4.0, 0.1)));
    level
        .world
        .create_joint(JointDef::new(floor, plank, Revolute::default()).anchor([0.0, 0.5]).collide_connected(true))
        .unwrap();
    level.run_grounded(3.0);
    assert_near(level.world.body(plank).unwrap().angle(), -0.228, 0.01);
    assert!(all_asleep(&level.world));

    let (mut level, _) = Level::new(0, [0.1, 2.0]);
    level.floor();
    let support = level.place(BodyType::Dynamic, [0.0, 0.25], block(0.5, 0.5).density(0.01));
    level.run(3.0);
    assert_eq!(level.hero().ground().unwrap().body, support);
    assert_near(level.feet().y, 0.5, 0.01);
    assert!(all_asleep(&level.world));
    level.world.remove_body(support).unwrap();
    level.run(1.0);
    assert_near(level.feet().y, 0.0, SKIN);
}

#[test]
fn a_moving_wall_shoves_it_but_not_through_another() {
    for seed in 0..20 {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        level.floor();
        level.place(BodyType::Static, [5.01, 2.0], level.block(0.02, 4.0));
        let (wall, speed) =
            (level.place(BodyType::Kinematic, [-1.0, 2.0], level.block(0.1, 4.0)), dice.between(1.0, 30.0));
        level.drive(wall, [speed, 0.0]);
        level.run_grounded(4.0 / speed);
        assert_near(level.feet().x - level.at(wall).x, 0.05 + level.radius, SKIN);
        assert_eq!(level.hero().hits()[0].body, wall);
        level.drive(wall, [1.0, 0.0]);
        let mut squeezed = false;
        for _ in 0..240 {
            level.run(DT);
            squeezed |= level.hero().is_squeezed();
            assert!(level.feet().x < 5.0 - level.radius && level.feet().y > 0.0, "it is at {}", level.feet());
        }
        assert!(squeezed && !level.hero().is_squeezed());
    }
}

#[test]
fn gets_out_of_the_ground() {
    for seed in 0..28 {
        let mut dice = Dice::new(seed);
        let (mut level, _) = Level::new(seed, [dice.between(-1.0, 1.0), dice.between(-2.5, 0.0)]);
        if seed % 2 == 0 {
            level.terrain(Terrain::Outline, 1.0, &[[-9.0, 0.0], [8.0, 0.0], [8.0, 1.0], [9.0, 1.0]]);
        } else {
            for (x, y) in (-10..10).flat_map(|x| (0..12).map(move |y| (x as f32, y as f32))) {
                level.place(BodyType::Static, [0.5 * x, -0.25 - 0.5 * y], level.block(0.5, 0.5));
            }
        }
        level.run(1.0);
        assert_near(level.feet().y, 0.0, SKIN);
        assert!(level.hero().is_grounded() && !level.hero().is_squeezed());
    }
}

#[test]
fn sensors_see_it_and_filters_and_hooks_let_it_by() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    level.floor();
    let gate = level.place(BodyType::Static, [3.0, 1.0], block(0.02, 2.0).sensor(true));
    level.place(BodyType::Static, [5.0, 1.0], block(1.0, 2.0).filter(Filter::default().mask(2)));
    level.place(BodyType::Static, [7.0, 1.0], block(1.0, 2.0).hooked(true));
    level.walk(100.0);
    let mut seen = Vec::new();
    for _ in 0..6 {
        level.world.step_with(DT, |contact| contact.enabled = false).unwrap();
        let events = level.world.events();
        seen.extend(
            [events.sensors_entered(), events.sensors_exited()].concat().iter().map(|at| (at.body_a, at.body_b)),
        );
        assert_eq!(events.moved(), [level.hero]);
    }
    assert_eq!(seen, [(gate, level.hero); 2]);
    assert_near(level.feet().x, 10.0, 1e-3);
    assert!(level.world.overlap_point([10.0, 1.0], QueryFilter::default()).unwrap().len() == 1);
}

#[test]
fn characters_stop_each_other() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    level.floor();
    let other = add(&mut level.world, kinematic([4.0, 0.9]), block(0.6, 1.8));
    level.world.create_character(other, CharacterDef::default()).unwrap();
    level.world.character_mut(other).unwrap().walk(-3.0).unwrap();
    level.walk(3.0);
    level.run_grounded(2.0);
    assert_near(level.feet().x, 1.7, 0.06);
    assert_near(level.at(other).x - level.feet().x, 0.6, SKIN);
}

#[test]
fn flies_along_walls_without_falling() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    level.place(BodyType::Static, [1.5, 0.0], block(1.0, 40.0));
    level.steer().fly([2.0, 3.0]).unwrap();
    level.run(2.0);
    assert!(level.feet().distance(Vec2::new(0.7, 6.0)) < SKIN);
    level.jump(0.0);
    level.run(1.0);
    assert_near(level.feet().y, 1.0, 0.01);
}

#[test]
fn walks_around_a_planet() {
    let (mut level, _) = Level::new(0, [0.0, 5.0]);
    level.place(BodyType::Static, [0.0, 0.0], ball(5.0));
    level.walk(5.0);
    for _ in 0..180 {
        let up = level.feet();
        level.steer().set_up(up).unwrap();
        level.run_grounded(DT);
        assert_near(level.feet().length(), 5.0, 0.01);
    }
    assert!(level.feet().y < -4.5);
    assert_near(level.world.body(level.hero).unwrap().world_vector(Vec2::Y).dot(level.hero().up()), 1.0, 1e-5);
}

#[test]
fn is_idle_while_its_body_is_dynamic_and_goes_with_it() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    let (floor, hero) = (level.floor(), level.hero);
    level.world.body_mut(hero).unwrap().set_body_type(BodyType::Dynamic);
    level.walk(3.0);
    level.run(0.5);
    assert!(level.feet().x.abs() < 0.01 && !level.hero().is_grounded());
    level.world.body_mut(hero).unwrap().set_body_type(BodyType::Kinematic);
    level.run(1.0);
    level.world.remove_character(hero).unwrap();
    level.run(1.0);
    assert_near(level.feet().x, 3.0, 0.02);

    let (world, def) = (&mut level.world, CharacterDef::default());
    assert_eq!(world.character(hero).unwrap_err(), Error::NotACharacter);
    assert!(matches!(world.create_character(floor, def), Err(Error::Unsupported(_))));
    for bad in [
        def.up([0.0, 0.0]),
        def.max_slope(1.6),
        def.step_height(-1.0),
        def.snap_distance(f32::NAN),
        def.push_force(-1.0),
    ] {
        assert!(matches!(world.create_character(hero, bad), Err(Error::InvalidValue { .. })), "{bad:?}");
    }
    world.create_character(hero, def).unwrap();
    let mut steer = world.character_mut(hero).unwrap();
    assert!(
        [steer.walk(f32::NAN), steer.jump(2e9), steer.fly([0.0, f32::INFINITY]), steer.set_up([0.0, 0.0])]
            .iter()
            .all(Result::is_err)
    );
    world.remove_body(hero).unwrap();
    assert_eq!((world.characters().count(), world.character(hero).unwrap_err()), (0, Error::StaleBody));
}

#[test]
fn a_snapshot_holds_it_in_memory_and_as_bytes() {
    let (mut level, _) = Level::new(0, [0.0, 0.0]);
    let cart = level.place(BodyType::Kinematic, [0.0, -0.1], block(6.0, 0.2));
    level.place(BodyType::Dynamic, [1.5, 0.5], block(1.0, 1.0));
    level.drive(cart, [1.0, 0.5]);
    level.walk(2.0);
    for _ in 0..8 {
        let snapshot = level.world.snapshot();
        let read = Snapshot::from_bytes(&snapshot.to_bytes()).unwrap();
        assert!(read.is_exact());
        let [first, second] = [snapshot, read].map(|snapshot| {
            level.world.restore(&snapshot);
            level.run(0.3);
            (level.world.state_hash(), level.hero().ground(), level.hero().hits().to_vec())
        });
        assert_eq!(first, second);
    }
}
