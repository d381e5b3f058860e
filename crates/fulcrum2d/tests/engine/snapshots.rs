//! A restored world has the future of the one that was saved.

use fulcrum2d::{
    Aabb, BodyId, Error, Events, JointDef, QueryFilter, Revolute, Snapshot, Sticky, Vec2, World, WorldDef,
};

use crate::carnival;
use crate::support::*;

/// The scene of a seed, some way into its run.
pub fn in_full_swing(seed: u64) -> World {
    let (mut world, mut dice) = (carnival::build(seed, 40), Dice::new(seed));
    (0..20 + 37 * seed).for_each(|_| carnival::play(&mut world, &mut dice));
    world
}

/// The hash and the events now, and after each of some more steps.
fn future(world: &mut World, steps: usize) -> Vec<(u64, Events)> {
    let mut dice = Dice::new(99);
    let mut seen = vec![(world.state_hash(), world.events().clone())];
    for _ in 0..steps {
        carnival::play(world, &mut dice);
        seen.push((world.state_hash(), world.events().clone()));
    }
    seen
}

#[track_caller]
fn assert_same(actual: &[(u64, Events)], expected: &[(u64, Events)], seed: u64) {
    let step = actual.iter().zip(expected).position(|(actual, expected)| actual != expected);
    assert_eq!(step, None, "seed {seed} differs from this step on");
}

/// What some queries find.
pub fn survey(world: &World) -> String {
    let (mut dice, all) = (Dice::new(5), QueryFilter::default());
    let ask = |_| {
        let place = dice.point(8.0) + Vec2::new(0.0, 5.0);
        let ray = world.cast_ray(place, dice.point(30.0), all).unwrap();
        let inside = world.overlap_box(Aabb::new(place, place + 2.0), all).unwrap();
        format!("{ray:?} {inside:?} {:?}\n", world.closest_point(place, 5.0, all).unwrap())
    };
    (0..40).map(ask).collect()
}

pub fn restored(snapshot: &Snapshot) -> World {
    let mut world = world_with(WorldDef::default().threads(2));
    world.restore(snapshot);
    world
}

#[test]
fn a_restored_world_repeats_every_hash_and_event() {
    let (mut snapshot, mut used, mut counts) = (Snapshot::default(), in_full_swing(9), [0; 6]);
    for seed in 0..4 {
        let mut world = in_full_swing(seed);
        world.snapshot_into(&mut snapshot);
        let (found, expected) = (survey(&world), future(&mut world, 600));
        world.restore(&snapshot);
        used.restore(&snapshot.clone());
        let read = Snapshot::from_bytes(&snapshot.to_bytes()).unwrap();
        assert!(read.is_exact(), "{read:?}");
        for world in [&mut world, &mut used, &mut restored(&read)] {
            assert_eq!(survey(world), found);
            assert_same(&future(world, 600), &expected, seed);
        }
        for (_, events) in &expected {
            let lens = [
                events.contacts_ended().len(),
                events.hits().len(),
                events.sensors_entered().len(),
                events.sensors_exited().len(),
                events.stuck().len(),
                events.joints_broken().len(),
            ];
            counts = std::array::from_fn(|i| counts[i] + lens[i]);
        }
    }
    assert!(counts.iter().all(|&count| count > 5), "some kind of event hardly happened: {counts:?}");
}

#[test]
fn handles_mean_what_they_meant_at_the_snapshot() {
    let mut world = World::default();
    let [gone, kept] = [1.0, 2.0].map(|x| add(&mut world, dynamic([x, 0.0]), ball(0.1)));
    world.remove_body(gone).unwrap();
    let snapshot = world.snapshot();
    let later = add(&mut world, dynamic([3.0, 0.0]), ball(0.1));
    world.remove_body(kept).unwrap();

    world.restore(&snapshot);
    assert_eq!(position(&world, BodyId::from_bits(kept.to_bits())).x, 2.0);
    for stale in [gone, later] {
        assert_eq!(world.body(stale).err(), Some(Error::StaleBody));
    }
    assert_eq!(add(&mut world, dynamic([3.0, 0.0]), ball(0.1)), later);
}

#[test]
fn made_up_handles_are_stale() {
    let mut world = World::default();
    let [gone, kept] = [1.0, 2.0].map(|x| add(&mut world, dynamic([x, 0.0]), ball(0.1)));
    world.remove_body(gone).unwrap();
    let made_up = (0..5).flat_map(|high| (0..5).map(move |low| BodyId::from_bits(high << 32 | low)));
    assert_eq!(made_up.filter(|&id| world.body(id).is_ok()).collect::<Vec<_>>(), [kept]);
}

#[test]
fn saving_and_restoring_again_allocate_nothing() {
    let mut world = in_full_swing(3);
    let mut snapshot = world.snapshot();
    let again = allocation_counter::measure(|| {
        world.snapshot_into(&mut snapshot);
        world.restore(&snapshot);
    });
    assert_eq!(again.count_total, 0);
}

#[test]
fn a_snapshot_knows_about_how_large_it_is() {
    let mut pile = sleepless();
    ground(&mut pile);
    crate::basics::pyramid(&mut pile, 0.0, 30);
    run(&mut pile, 10);
    for world in [pile, in_full_swing(2)] {
        let mut snapshot = None;
        let held = allocation_counter::measure(|| snapshot = Some(world.snapshot())).bytes_current;
        assert_near(snapshot.unwrap().memory_size() as f32 / held as f32, 1.0, 0.2);
    }
}

#[test]
fn a_snapshot_can_be_shared_between_threads() {
    let snapshot = in_full_swing(1).snapshot();
    let hash = std::thread::scope(|scope| scope.spawn(|| restored(&snapshot).state_hash()).join().unwrap());
    assert_eq!(hash, restored(&snapshot).state_hash());
}

#[test]
fn a_ring_of_snapshots_follows_every_change_to_static_bodies() {
    for seed in 0..16 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        (0..150).for_each(|i| _ = add(&mut world, fixed([i as f32, -0.5]), block(1.0, 1.0)));
        (0..5).for_each(|i| _ = add(&mut world, dynamic([30.0 * i as f32, 1.0]), ball(0.4)));
        let mut ring = vec![(world.snapshot(), world.snapshot().to_bytes()); 3];
        for _ in 0..60 {
            let id = world.bodies().nth(dice.below(world.body_count())).unwrap().id();
            let (place, collider) =
                world.body(id).map(|body| (body.position(), body.colliders().next().map(|it| it.id()))).unwrap();
            let joint = world.joints().next().map(|joint| joint.id());
            match dice.below(15) {
                0 => world.body_mut(id).unwrap().teleport(dice.point(50.0), dice.angle()).unwrap(),
                1 => world.body_mut(id).unwrap().set_user_data(dice.below(99) as u64),
                2 => world.body_mut(id).unwrap().set_body_type(fulcrum2d::BodyType::Dynamic),
                3 => _ = world.body_mut(id).unwrap().spin_about([0.0, 0.0], 0.1),
                4 => _ = world.create_collider(id, ball(2.0)).unwrap(),
                5 => world.remove_body(id).unwrap(),
                6 => _ = add(&mut world, fixed(dice.point(50.0)), ball(1.0)),
                7 => world.shift_origin(dice.point(1.0)).unwrap(),
                8 => collider.into_iter().for_each(|collider| world.remove_collider(collider).unwrap()),
                // Steps themselves make and break these joints, a little later.
                9 => {
                    _ = add(
                        &mut world,
                        dynamic(place + Vec2::Y * 1.5).velocity([0.0, -20.0]),
                        ball(0.1).sticky(Sticky::default()),
                    )
                }
                10 | 11 => {
                    let bob = add(&mut world, dynamic(place + Vec2::new(0.5, -1.0)), ball(0.1));
                    let hinge = JointDef::new(id, bob, Revolute::default()).anchor(place);
                    world.create_joint(hinge.break_force(dice.below(2) as f32 + 0.1)).unwrap();
                }
                12 => joint.into_iter().for_each(|joint| world.remove_joint(joint).unwrap()),
                13 => world.restore(&Snapshot::from_bytes(&ring[dice.below(3)].1).unwrap()),
                _ => world.body_mut(id).unwrap().set_enabled(false),
            }
            run(&mut world, 1);
            let (snapshot, bytes) = &mut ring[dice.below(3)];
            if dice.below(4) == 0 {
                world.restore(snapshot);
            } else {
                world.snapshot_into(snapshot);
                *bytes = world.snapshot().to_bytes();
            }
            assert!(snapshot.to_bytes() == *bytes && world.snapshot().to_bytes() == *bytes, "seed {seed}");
            assert!(Snapshot::from_bytes(bytes).unwrap().is_exact(), "seed {seed}");
        }
    }
}
