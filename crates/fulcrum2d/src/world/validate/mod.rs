//! The model test: long random runs of the whole API, with the self-check after each step.
//!
//! To run other seeds, set `FULCRUM_SEEDS` to a range such as `100..200`.

mod calls;

use std::collections::BTreeSet;

use calls::{CATEGORY, Monkey};
use glam::Vec2;

use crate::base::arena::BodyId;
use crate::base::error::{Error, Result};
use crate::base::math::Aabb;
use crate::base::team::Team;
use crate::broad_phase::{Candidates, Layer};
use crate::geometry::shape::Shape;
use crate::model::body::{BodyDef, BodyType, State};
use crate::model::collider::{ColliderDef, Filter};
use crate::model::joint::{Distance, JointDef};
use crate::stages::pairs::find_pairs;
use crate::world::{Collider, Snapshot, World};

impl World {
    /// Panics if the world's structures disagree. It leaves the world changed, so call it on a copy.
    fn validate(&mut self) {
        // A step ends by moving the proxies, and leaves the search for pairs to the next.
        find_pairs(&mut self.edit(), &mut Candidates::default(), &mut Team::default());
        assert_eq!(self.check(), Ok(()));
        self.check_broad_phase();
        self.check_links_are_within_islands();
        self.check_welds();
        for body in self.bodies() {
            let finite = body.position().is_finite() && body.velocity().is_finite() && body.spin().is_finite();
            assert!(finite && body.rotation().is_normalized(), "{:?} is not finite", body.id());
        }
    }

    /// Compares the trees and the pairs with a search of every two colliders.
    fn check_broad_phase(&self) {
        let colliders: Vec<_> =
            self.model.colliders.indices().filter(|&collider| self.model.is_in_play(collider)).collect();
        for &a in &colliders {
            let (body, proxy) = (self.model.colliders[a].body, self.broad.bounds(a));
            let layer = match self.model.bodies.status[body].state {
                State::Awake => Layer::Awake,
                State::Asleep => Layer::Asleep,
                _ if self.model.bodies.data[body].drive.is_some() => Layer::Driven,
                _ => Layer::Static,
            };
            assert_eq!(self.broad.layer(a), layer, "collider {a}");
            let bounds = Collider { world: self, index: a }.bounds();
            let size = bounds.reach_from(Vec2::ZERO) + self.model.bodies.origins[body].position.length();
            let holds = proxy.grown(1e-5 * size + self.model.settings.slop).contains(bounds);
            assert!(holds, "collider {a} of {layer:?} is at {bounds:?}, outside {proxy:?}");

            let mut found = Vec::new();
            self.broad.overlap(self.model.settings.level, Layer::ALL, proxy, &mut |b| found.push(b));
            found.sort_unstable();
            let near: Vec<_> = colliders.iter().copied().filter(|&b| proxy.overlaps(self.broad.bounds(b))).collect();
            assert_eq!(found, near, "the neighbors of collider {a}");
            for b in near.into_iter().filter(|&b| self.model.may_meet([a, b])) {
                assert!(self.graph.links().between([a, b]).is_some(), "colliders {a} and {b} have no pair");
            }
        }
    }

    fn check_welds(&self) {
        for body in self.model.bodies.indices() {
            let holds = |&joint: &u32| self.model.joints[joint].stuck && self.model.joints[joint].bodies[1] == body;
            assert_eq!(self.model.stuck_by(body), self.model.bodies.joints_of(body).filter(holds).min());
        }
    }

    /// Islands split late, so each must hold the whole of every set that contacts and joints connect.
    fn check_links_are_within_islands(&self) {
        let pairs = self
            .graph
            .links()
            .pairs()
            .indices()
            .map(|pair| &self.graph.links().pairs()[pair])
            .filter(|pair| pair.is_contact());
        let joints = self.model.joints.indices().map(|joint| &self.model.joints[joint]);
        let joints = joints.filter(|joint| !joint.idle).map(|joint| joint.bodies);
        for bodies in pairs.map(|pair| pair.bodies).chain(joints) {
            let [a, b] = bodies.map(|body| self.graph.links().nodes()[body]);
            let together = a.island == b.island;
            assert!(together || !a.is_dynamic() || !b.is_dynamic(), "the linked bodies {bodies:?} are apart");
        }
    }
}

/// Adds a sliding box and a pendulum that meet nothing that random calls make, but share lanes with it. Their floor is far from
/// the ground, or the two would have seams.
fn add_bystanders(world: &mut World) -> Result<[BodyId; 2]> {
    let mut add = |def: BodyDef, width: f32| {
        let (body, filter) = (world.create_body(def.can_sleep(false))?, Filter::default().category(1 << 63));
        world.create_collider(body, ColliderDef::new(Shape::rectangle(width, 1.0)?).filter(filter.mask(1 << 63)))?;
        Ok::<_, Error>(body)
    };
    let floor = add(BodyDef::default().position([0.0, 49.5]), 100.0)?;
    let slider = add(BodyDef::new(BodyType::Dynamic).position([0.0, 50.5]).velocity([5.0, 0.0]), 1.0)?;
    let bob = add(BodyDef::new(BodyType::Dynamic).position([-9.0, 45.0]), 1.0)?;
    world.create_joint(JointDef::new(floor, bob, Distance::default()))?;
    Ok([slider, bob])
}

/// What the runs did, so that a test of nothing cannot pass.
#[derive(Debug, Default)]
struct Tally {
    contacts: usize,
    refusals: usize,
    runaways: usize,
}

/// One run. `wildness` is the share of values that are extreme or invalid.
fn run(seed: u64, wildness: f32, tally: &mut Tally) -> Result<()> {
    println!("seed {seed}");
    let [mut world, mut quiet, mut twin] = [(); 3].map(|()| World::default());
    let bystanders = add_bystanders(&mut world)?;
    add_bystanders(&mut quiet)?;
    let ground = world.create_body(BodyDef::default().position([0.0, -1.0]))?;
    world.create_collider(
        ground,
        ColliderDef::new(Shape::rectangle(100.0, 2.0)?).filter(Filter::default().category(CATEGORY)),
    )?;
    let mut monkey = Monkey::new(seed, wildness);
    for step in 0..400 {
        for _ in 0..monkey.rng.u32(..5) {
            let before = world.state_hash();
            if let Err(error) = monkey.call(&mut world) {
                assert_eq!(world.state_hash(), before, "step {step}: a call failed with `{error}`, yet changed things");
                tally.refusals += 1;
            }
        }
        if monkey.rng.u32(..100) == 0 {
            let origin = monkey.vector(2.0);
            world.shift_origin(origin).map_or(Ok(()), |()| quiet.shift_origin(origin))?;
        }
        let snapshot = match monkey.rng.u32(..8) {
            0 => Snapshot::from_bytes(&world.snapshot().to_bytes())
                .unwrap_or_else(|error| panic!("step {step}: {error}")),
            _ => world.snapshot(),
        };
        assert!(snapshot.is_exact(), "step {step}: {snapshot:?}");
        let (replayed, dt) = (monkey.rng.u32(..4) == 0, monkey.step_length());
        let enabled: BTreeSet<_> = world.bodies().filter(|body| body.is_enabled()).map(|body| body.id()).collect();
        world.step(dt)?;
        quiet.step(dt)?;
        if replayed {
            twin.restore(&snapshot);
            twin.step(dt)?;
            assert_eq!(twin.state_hash(), world.state_hash(), "step {step} went otherwise from a snapshot");
        }
        twin.restore(&world.snapshot());
        twin.validate();

        let is_broken = |body| world.events().cuts().iter().any(|remains| remains.body == body && remains.is_removed);
        let disabled = enabled
            .iter()
            .copied()
            .filter(|&body| world.body(body).map_or(!is_broken(body), |body| !body.is_enabled()));
        let runaways =
            world.events().runaways().iter().copied().filter(|body| enabled.contains(body) && !is_broken(*body));
        assert_eq!(disabled.collect::<Vec<_>>(), runaways.collect::<Vec<_>>(), "step {step}");
        for body in bystanders {
            assert_eq!(world.body(body)?.position(), quiet.body(body)?.position(), "step {step} harmed a bystander");
        }
        tally.contacts += world.events().contacts_begun().len();
        tally.runaways += world.events().runaways().len();
    }
    Ok(())
}

fn run_all(wildness: f32) -> Result<Tally> {
    let seeds = std::env::var("FULCRUM_SEEDS").unwrap_or_else(|_| "0..6".into());
    let bounds = seeds.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    let mut tally = Tally::default();
    bounds.expect("FULCRUM_SEEDS is not a range").try_for_each(|seed| run(seed, wildness, &mut tally))?;
    assert!(tally.contacts > 30 && tally.refusals > 10, "{tally:?}");
    Ok(tally)
}

#[test]
fn random_calls_leave_the_world_consistent() -> Result<()> {
    run_all(0.0).map(drop)
}

#[test]
fn random_calls_with_extreme_values_leave_the_world_consistent() -> Result<()> {
    assert_ne!(run_all(0.06)?.runaways, 0);
    Ok(())
}

/// In this run, a sweep that pauses finds other impacts first in trees of another shape.
#[test]
fn a_wild_spin_goes_alike_from_bytes() -> Result<()> {
    run(222, 0.06, &mut Tally::default())
}
#[test]
fn a_box_without_end_finds_each_collider_once_and_no_empty_lane() {
    let mut world = World::default();
    for i in 0..70u8 {
        let body = world.create_body(BodyDef::default().position([i.into(), 0.0])).unwrap();
        world.create_collider(body, Shape::circle(0.4).unwrap()).unwrap();
    }
    let (everywhere, mut found) = (Aabb { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY }, Vec::new());
    world.broad.overlap(world.model.settings.level, Layer::ALL, everywhere, &mut |collider| found.push(collider));
    world.broad.cast(world.model.settings.level, Layer::ALL, everywhere, Vec2::ONE, &mut |collider| {
        found.push(collider);
        1.0
    });
    found.sort_unstable();
    assert_eq!(found, (0..140).map(|i| i / 2).collect::<Vec<_>>());
}
