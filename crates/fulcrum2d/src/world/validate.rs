//! The self-check: what the step keeps up bit by bit is compared with a count from scratch.
//!
//! The solver's `unsafe` sharing of bodies rests on the checks of seats and colors.

use std::collections::BTreeSet;

use crate::body::State;
use crate::island::{is_anchored, is_overflow};
use crate::math::NONE;
use crate::pair::Place;
use crate::wide::LANES;
use crate::{
    BodyDef, BodyId, BodyType, ColliderDef, Distance, Filter, JointDef, JointKind, Outline, Result, Revolute, Shape,
    Vec2, Weld, World,
};

impl World {
    /// Panics if the world's structures disagree. Call it between steps.
    fn validate(&mut self) {
        // A step ends by moving the proxies, and leaves the search for pairs to the next.
        self.find_pairs();
        self.check_seats();
        self.check_colors();
        self.check_places();
        self.check_pairs();
    }

    fn dynamic_among(&self, bodies: [u32; 2]) -> impl Iterator<Item = u32> + '_ {
        bodies.into_iter().filter(|&body| self.bodies.nodes[body].is_dynamic())
    }

    fn check_seats(&self) {
        let mut seated = BTreeSet::new();
        for (index, batch) in self.islands.batches.iter().enumerate() {
            for (seat, &body) in (LANES as u32..).zip(&batch.members) {
                assert!(seated.insert(body), "body {body} has two seats");
                assert_eq!((self.batch_of(body), self.bodies.seats[body]), (index as u32, seat), "body {body}");
                assert_eq!(batch.substeps, self.substeps_of(body), "the substeps of body {body}");
            }
        }
        let (awake, others): (BTreeSet<_>, _) =
            self.bodies.indices().partition(|&body| self.bodies.nodes[body].state == State::Awake);
        assert_eq!(seated, awake, "the seated bodies are not the awake ones");
        assert!(others.iter().all(|&body| self.bodies.seats[body] == 0), "a body that is not awake has a seat");
        for island in self.islands.list.indices() {
            assert_eq!(self.members_of(island).count(), self.islands.list[island].len as usize, "island {island}");
            assert!(self.members_of(island).all(|body| self.bodies.nodes[body].island == island), "island {island}");
        }
    }

    /// Checks that a constraint's dynamic bodies are in one island, of this batch.
    fn check_link(&self, bodies: [u32; 2], batch: u32) {
        let islands: BTreeSet<_> = self.dynamic_among(bodies).map(|body| self.bodies.nodes[body].island).collect();
        assert_eq!(islands.len(), 1, "the linked bodies {bodies:?} are not in one island");
        assert!(self.dynamic_among(bodies).all(|body| self.batch_of(body) == batch), "the batch of {bodies:?}");
    }

    fn check_colors(&self) {
        let (mut by_contacts, mut by_joints) = (BTreeSet::new(), BTreeSet::new());
        for (index, batch) in (0..).zip(&self.islands.batches) {
            for (color, set) in batch.contacts.iter().enumerate() {
                assert_eq!(set.watches.len(), set.contacts.len());
                for bodies in (0..set.watches.len() as u32).map(|lane| set.watches.get(lane).bodies) {
                    self.check_link(bodies, index);
                    assert_eq!(is_anchored(color), !self.bodies.nodes[bodies[0]].is_dynamic(), "color {color}");
                    for body in self.dynamic_among(bodies).filter(|_| !is_overflow(color)) {
                        assert!(by_contacts.insert((color, body)), "body {body} has two contacts of color {color}");
                    }
                }
            }
            for set in &batch.joints {
                for bodies in (0..set.lanes.len() as u32).map(|lane| set.lanes.get(lane).bodies) {
                    self.check_link(bodies, index);
                    for body in self.dynamic_among(bodies) {
                        assert!(by_joints.insert((set.color, body)), "body {body} has two joints of one color");
                    }
                }
            }
        }
        self.pairs.dormant.iter().for_each(|(watch, _)| self.check_link(watch.bodies, NONE));
    }

    fn check_places(&self) {
        let (pairs, batches) = (&self.pairs, &self.islands.batches);
        let mut placed = 0;
        for pair in pairs.list.indices() {
            let place = pairs.list[pair].place;
            let found = match place {
                Place::Idle => continue,
                Place::Apart(at) => pairs.apart.get(at).pair,
                Place::Family(at) => pairs.watched_families.get(at).pair,
                Place::Sensing(at) => pairs.sensing[at as usize].pair,
                Place::Dormant(at) => pairs.dormant[at as usize].0.pair,
                Place::Solving { batch, color, index } => {
                    batches[batch as usize].contacts[usize::from(color)].watches.get(index).pair
                }
            };
            assert_eq!(found, pair, "another pair is at {place:?}");
            placed += 1;
        }
        let solving: usize = batches.iter().flat_map(|batch| &batch.contacts).map(|set| set.watches.len()).sum();
        let waiting = pairs.apart.len() + pairs.watched_families.len() + pairs.sensing.len() + pairs.dormant.len();
        assert_eq!(placed, solving + waiting, "a record belongs to no pair");
    }

    fn check_pairs(&self) {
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
