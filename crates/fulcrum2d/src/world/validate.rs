//! Random calls, with the self-check after each step.

use crate::{
    BodyDef, BodyId, BodyType, ColliderDef, Distance, Filter, JointDef, JointKind, Outline, Result, Revolute, Shape,
    Vec2, Weld, World,
};

impl World {
    /// Panics if the world's structures disagree. Call it between steps.
    fn validate(&mut self) {
        // A step ends by moving the proxies, and leaves the search for pairs to the next.
        self.find_pairs();
        assert_eq!(self.check(), Ok(()));
        self.check_no_pair_is_missing();
    }

    fn check_no_pair_is_missing(&self) {
        let colliders: Vec<_> = self.colliders.indices().filter(|&collider| self.is_in_play(collider)).collect();
        for (i, &a) in colliders.iter().enumerate() {
            for &b in &colliders[..i] {
                let due = self.broad.bounds(a).overlaps(self.broad.bounds(b)) && self.may_meet([a, b]);
                assert!(!due || self.pairs.between([a, b]).is_some(), "colliders {a} and {b} have no pair");
            }
        }
    }
}

fn any_point(rng: &mut fastrand::Rng) -> Vec2 {
    Vec2::new(10.0 * rng.f32() - 5.0, 5.0 * rng.f32())
}

fn any_type(rng: &mut fastrand::Rng) -> BodyType {
    [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic][rng.u32(..10).min(2) as usize]
}

fn any_collider(rng: &mut fastrand::Rng) -> Result<ColliderDef> {
    let size = 0.2 + 0.5 * rng.f32();
    let corner = [[0.0, 0.0], [1.0, 0.0], [1.0, 0.3], [0.3, 0.3], [0.3, 1.0], [0.0, 1.0]];
    let shape = match rng.u32(..4) {
        0 => Shape::circle(size)?,
        1 => Shape::capsule([-size, 0.0], [size, 0.0], 0.2)?,
        2 => Shape::outline(&Outline::new([corner])?)?,
        _ => Shape::rectangle(2.0 * size, 0.6)?,
    };
    let filter = Filter::default().group(-i32::from(rng.u32(..6) == 0));
    let restitution = if rng.u32(..6) == 0 { 0.5 } else { 0.0 };
    Ok(ColliderDef::new(shape).filter(filter).restitution(restitution).sensor(rng.u32(..10) == 0))
}

fn any_call(world: &mut World, bodies: &mut Vec<BodyId>, rng: &mut fastrand::Rng) -> Result<()> {
    if bodies.len() < 30 {
        let body = world.create_body(BodyDef::new(any_type(rng)).position(any_point(rng)).awake(rng.bool()))?;
        bodies.push(body);
        return world.create_collider(body, any_collider(rng)?).map(drop);
    }
    rng.shuffle(bodies);
    let (body, other) = (bodies[0], bodies[1]);
    let collider = world.body(body)?.colliders().next().map(|collider| collider.id());
    let joint = world.body(body)?.joints().next().map(|joint| joint.id());
    let body_type = world.body(body)?.body_type();
    match (rng.u32(..14), collider, joint) {
        (0, ..) => world.remove_body(bodies.swap_remove(0))?,
        (1, ..) => world.body_mut(body)?.set_body_type(any_type(rng)),
        (2, ..) => world.body_mut(body)?.set_enabled(rng.u32(..3) > 0),
        (3, ..) => world.body_mut(body)?.teleport(any_point(rng), rng.f32())?,
        (4, ..) => world.body_mut(body)?.set_substeps(rng.bool().then_some(8))?,
        (5, ..) => world.body_mut(body)?.set_fixed_rotation(rng.bool()),
        (6, ..) => _ = world.create_collider(body, any_collider(rng)?)?,
        (7, Some(collider), _) => world.remove_collider(collider)?,
        (8, Some(collider), _) => {
            let def = any_collider(rng)?;
            world.edit_collider(collider, |_| def)?;
        }
        (9, ..) => {
            let kinds: [JointKind; 3] =
                [Revolute::default().into(), Weld::default().into(), Distance::rope(12.0).into()];
            let def = JointDef::new(body, other, kinds[rng.u32(..3) as usize]).collide_connected(rng.bool());
            world.create_joint(def)?;
        }
        (10, _, Some(joint)) => world.remove_joint(joint)?,
        (11, ..) if body_type == BodyType::Dynamic => world.body_mut(body)?.set_velocity(any_point(rng) * 4.0)?,
        (11, ..) => world.body_mut(body)?.turn_about(any_point(rng), 0.02)?,
        _ => world.body_mut(body)?.sleep(),
    }
    Ok(())
}

#[test]
fn random_calls_leave_the_world_consistent() -> Result<()> {
    for seed in 0..8 {
        println!("seed {seed}");
        let (mut world, mut bodies, mut rng) = (World::default(), Vec::new(), fastrand::Rng::with_seed(seed));
        let ground = world.create_body(BodyDef::default().position([0.0, -1.0]))?;
        world.create_collider(ground, Shape::rectangle(100.0, 2.0)?)?;
        let mut contacts = 0;
        for _ in 0..300 {
            for _ in 0..rng.u32(..4) {
                any_call(&mut world, &mut bodies, &mut rng)?;
            }
            world.step(1.0 / 60.0)?;
            world.validate();
            contacts += world.events().contacts_begun().len();
        }
        assert!(contacts > 30, "only {contacts} contacts were made");
    }
    Ok(())
}
