//! Being knocked back by impulses, forces, explosions, bodies and ropes.

use super::*;

const MASS: f32 = 70.0;

fn knockable(seed: u64, feet: [f32; 2]) -> (Level, Dice) {
    let (mut level, dice) = Level::new(seed, feet);
    level.equip(MASS, CharacterDef::default().knock_back(true));
    (level, dice)
}

impl Level {
    /// Ties its feet to a point of the world.
    fn tie(&mut self, to: [f32; 2], kind: Distance) -> JointId {
        let post = self.world.create_body(fixed(self.to_world(to))).unwrap();
        self.world.create_joint(JointDef::new(post, self.hero, kind)).unwrap()
    }
}

#[test]
fn an_impulse_knocks_it_back_only_if_that_is_switched_on() {
    for (seed, on) in (0..24).map(|seed| (seed, seed % 3 > 0)) {
        let (mut level, mut dice) = Level::new(seed, [0.0, 0.0]);
        level.floor();
        level.equip(MASS, CharacterDef::default().knock_back(on));
        level.run(0.1);
        let change = Vec2::new(dice.between(-8.0, 8.0), [-3.0, 0.0, 4.0][dice.below(3)]);
        let impulse = level.to_world(change * MASS);
        level.world.body_mut(level.hero).unwrap().apply_impulse(impulse).unwrap();
        level.run(2.0);
        let distance = change.x * (change.y.max(0.0) / 5.0 + change.x.abs() / 40.0);
        assert_near(level.feet().x, if on { distance } else { 0.0 }, 0.02 * change.x.abs());
        assert!(level.hero().is_grounded() && level.hero().velocity() == Vec2::ZERO);
    }
}

#[test]
fn a_force_moves_it_once_that_beats_its_footing_or_its_weight() {
    for (push, speed) in
        [([15.0, 0.0], [0.0, 0.0]), ([26.0, 0.0], [6.0, 0.0]), ([0.0, 9.0], [0.0, 0.0]), ([2.0, 13.0], [2.0, 3.0])]
    {
        let (mut level, _) = knockable(0, [0.0, 0.004]);
        level.floor();
        for _ in 0..60 {
            level.world.body_mut(level.hero).unwrap().apply_force(Vec2::from(push) * MASS).unwrap();
            level.run(DT);
        }
        assert!(level.hero().velocity().distance(speed.into()) < 0.01, "{} for {push:?}", level.hero().velocity());
    }
}

#[test]
fn an_explosion_throws_it_as_it_would_a_body_of_its_mass() {
    for seed in 0..20 {
        let (mut level, mut dice) = knockable(seed, [0.0, 0.0]);
        let blast =
            Explosion::new(level.to_world(Vec2::from_angle(dice.angle()) * 2.5), 5.0 * level.unit, 900.0 * level.unit);
        let mut twin = level.world.clone();
        twin.body_mut(level.hero).unwrap().set_body_type(BodyType::Dynamic);
        level.world.explode(blast).and(twin.explode(blast)).unwrap();
        let [own, theirs] = [level.hero().velocity(), velocity(&twin, level.hero)].map(|it| level.to_level(it));
        assert!(own.length() > 5.0 && own.distance(theirs) < 1e-3, "{own} against {theirs}");
    }
}

#[test]
fn a_body_that_hits_it_shares_its_momentum() {
    for seed in 0..60 {
        let (mut level, mut dice) = knockable(seed, [0.0, 0.0]);
        level.equip(MASS, CharacterDef::default().knock_back(true).recovery(0.0));
        level.floor();
        let (mass, speed) = (10f32.powf(dice.between(-1.0, 3.5)), 10f32.powf(dice.between(0.3, 1.8)));
        let restitution = [0.0, 0.6][dice.below(2)];
        let density = mass / (std::f32::consts::PI * (0.2 * level.unit).powi(2));
        let shot = level.place(
            BodyType::Dynamic,
            [-1.5, 0.5],
            ball(0.2 * level.unit).density(density).restitution(restitution),
        );
        level.world.body_mut(shot).unwrap().set_gravity_scale(0.0).unwrap();
        level.drive(shot, [speed, 0.0]);
        level.run_grounded(1.2 / speed + 4.0 * DT);
        let change = (1.0 + restitution) * speed / (mass + MASS);
        assert_near(level.to_level(level.hero().velocity()).x, change * mass, 0.02 * speed);
        assert_near(level.speed_of(shot).x, speed - change * MASS, 0.02 * speed);
    }
}

#[test]
fn a_wrecking_ball_carries_it_to_a_wall_and_stops_there() {
    for seed in 0..20 {
        let (mut level, mut dice) = knockable(seed, [0.0, 0.0]);
        level.floor();
        level.place(BodyType::Static, [3.01, 2.0], level.block(0.02, 4.0));
        let ram = level.load([-1.5, 0.7], [1.0, 1.0], 3000.0);
        level.world.body_mut(ram).unwrap().set_gravity_scale(0.0).unwrap();
        level.world.body_mut(ram).unwrap().set_fixed_rotation(true);
        level.drive(ram, [dice.between(4.0, 20.0), 0.0]);
        level.run_grounded(2.0);
        assert_near(level.feet().x + level.radius, 3.0, 0.01);
        assert_near(level.feet().x - level.radius - level.at(ram).x, 0.5, 0.02);
        assert!(level.speed_of(ram).length() < 0.05);
    }
}

#[test]
fn it_swings_on_a_rope_or_a_rod_and_loses_no_height() {
    for seed in 0..20 {
        let (mut level, mut dice) = knockable(seed, [0.0, 0.0]);
        let (length, angle) = (dice.between(2.0, 8.0), dice.between(0.3, 1.4));
        let pivot = Vec2::new(angle.sin(), angle.cos()) * length;
        let rope =
            level.tie(pivot.into(), [Distance::rope(length * level.unit), Distance::default()][seed as usize % 2]);
        let (mut highest, mut tension) = (f32::MIN, 0f32);
        for step in 0..900 {
            level.run(DT);
            assert_near(level.feet().distance(pivot), length, 0.002);
            highest = if step < 600 { highest } else { highest.max(level.feet().y) };
            tension = tension.max(level.world.joint(rope).unwrap().force().length() / level.unit);
        }
        assert_near(highest, 0.0, 0.01);
        assert_near(tension / (MASS * 10.0), 3.0 - 2.0 * angle.cos(), 0.03);

        // Let go, it flies on.
        level.run(0.4);
        level.world.remove_joint(rope).unwrap();
        let before = level.to_level(level.hero().velocity());
        level.run(0.5);
        assert!(level.to_level(level.hero().velocity()).distance(before - Vec2::Y * 5.0) < 1e-3);
    }
}

#[test]
fn a_rope_holds_it_back_hoists_it_and_breaks() {
    for seed in 0..20 {
        let (mut level, _) = knockable(seed, [0.0, 0.0]);
        level.floor();
        let (rope, unit) = (level.tie([0.0, 4.004], Distance::rope(5.0 * level.unit)), level.unit);
        level.walk(4.0);
        level.run_grounded(2.0);
        level.walk(0.0);
        level.run_grounded(0.5);
        assert_near(level.feet().x, 3.0, 0.01);

        level.world.tune_joint(rope, |rope: Distance| rope.motor(-unit, 1e4 * unit)).unwrap();
        level.run(3.0);
        assert_near(level.feet().distance(Vec2::new(0.0, 4.004)), 2.0, 0.1);
        level.world.edit_joint(rope, |def| def.break_force(300.0 * unit)).unwrap();
        let broken = (0..120).flat_map(|_| (level.run(DT), level.world.events().joints_broken().to_vec()).1);
        assert!(matches!(broken.collect::<Vec<_>>()[..], [it] if it.joint == rope && it.force.length() > 300.0 * unit));
    }
}

#[test]
fn it_hangs_from_a_spring_or_a_chain_and_tows_a_sled() {
    let (mut level, _) = knockable(0, [0.0, 0.0]);
    level.tie([0.0, 2.0], Distance::default().spring(1.0, 1.0));
    level.run(4.0);
    assert_near(level.feet().y, -10.0 / std::f32::consts::TAU.powi(2), 0.002);

    for mass in [0.05, 1.0, 20.0] {
        let (mut level, _) = knockable(0, [4.0, 0.0]);
        let mut last = level.world.create_body(fixed([0.0, 0.0])).unwrap();
        for i in 0..=8 {
            let link = if i < 8 { level.load([0.25 + 0.5 * i as f32, 0.0], [0.5, 0.05], mass) } else { level.hero };
            level
                .world
                .create_joint(JointDef::new(last, link, Revolute::default()).anchor([0.5 * i as f32, 0.0]))
                .unwrap();
            level.world.create_joint(JointDef::new(level.hero, link, Ignore::default())).ok();
            last = link;
        }
        let mut farthest = 0f32;
        for _ in 0..240 {
            level.run(DT);
            farthest = farthest.min(level.feet().x);
            assert!(
                level.feet().length() < 4.01 && level.world.joints().all(|joint| joint.linear_error() < 0.03),
                "{mass} kg"
            );
        }
        assert!(farthest < -3.9);
    }

    for (mass, moves) in [(10.0, true), (1e5, false)] {
        let (mut level, _) = knockable(0, [0.0, 0.004]);
        level.floor();
        let sled = level.load([-2.0, 0.1], [1.0, 0.2], mass);
        level
            .world
            .create_joint(JointDef::new(sled, level.hero, Distance::rope(3.0)).anchors([-2.0, 0.1], [0.0, 0.1]))
            .unwrap();
        level.walk(2.0);
        level.run_grounded(3.0);
        assert_near(level.feet().x - level.at(sled).x, 3.0, 0.02);
        assert_near(level.feet().x, if moves { 6.0 } else { 1.0 }, 0.15);
    }
}

#[test]
fn its_body_takes_a_velocity_only_if_knocks_are_switched_on() {
    for (seed, on, in_bulk) in (0..16).map(|seed| (seed, seed & 4 > 0, seed & 8 > 0)) {
        let (mut level, _) = Level::new(seed, [0.0, 0.0]);
        level.equip(MASS, CharacterDef::default().knock_back(on));
        if in_bulk {
            let velocity = Velocity::new(level.to_world([5.0, 3.0]), 0.0);
            level.world.set_velocities(&[level.hero], &[velocity]).unwrap();
        } else {
            level.drive(level.hero, [5.0, 3.0]);
        }
        level.run(0.2);
        assert_near(level.feet().x, if on { 1.0 } else { 0.0 }, 1e-3);
    }
}
