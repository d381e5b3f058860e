//! What threads share.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use fulcrum2d::{Accuracy, Filter, Helper, JointDef, Outline, Revolute, Shape, Snapshot, Vec2, World, WorldDef};

use crate::support::*;

/// It is small enough for Miri, and there takes every path on which threads share memory.
fn busy_world(threads: usize) -> World {
    let mut world = world_with(WorldDef::default().threads(threads).substeps(2));
    ground(&mut world);
    // A wall under one long lid, which has too many contacts for the colors.
    for i in 0..36u8 {
        add(&mut world, dynamic([f32::from(i % 18) * 0.5, 0.25 + f32::from(i / 18) * 0.5]), block(0.5, 0.5));
    }
    add(&mut world, dynamic([4.25, 1.1]), block(9.0, 0.2).conveyor_speed(1.0));
    // Small islands, in batches of their own: a chain with a heavy end, and a ball in a cup.
    let mut last = world.create_body(kinematic([-20.0, 9.0]).spin(1.0)).unwrap();
    for i in 0..8u8 {
        let place = [f32::from(i) - 19.0, 9.0];
        let link = add(&mut world, dynamic(place), ball(0.2).density(if i == 7 { 100.0 } else { 1.0 }));
        world.create_joint(JointDef::new(last, link, Revolute::default()).anchor(place)).unwrap();
        last = link;
    }
    let cup = Outline::new([[[-1.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.2], [-1.0, 1.0]]]).unwrap();
    add(&mut world, dynamic([20.0, 0.0]), Shape::outline(&cup).unwrap());
    add(&mut world, dynamic([20.0, 1.0]).velocity([0.0, -50.0]), ball(0.1).restitution(0.5).rolling_resistance(0.1));
    world
}

#[test]
fn a_small_busy_world_moves_alike_on_any_threads() {
    let [alone, two, many] = [1, 2, 5].map(|threads| {
        let mut world = busy_world(threads);
        run(&mut world, if cfg!(miri) { 1 } else { 10 });
        assert!(world.bodies().map(|body| body.contacts().count()).sum::<usize>() > 150);
        world.state_hash()
    });
    assert_eq!([two, many], [alone; 2]);
}

/// Reading a snapshot's bytes checks that no two zones share a body, and drops the cache if any do.
#[test]
#[cfg_attr(miri, ignore = "it is far too large")]
fn a_pile_keeps_its_zones_apart_as_it_grows_slides_and_shrinks() {
    let [alone, few, many] = [1, 3, 17].map(|threads| {
        let (mut world, mut boxes, mut hashes) =
            (world_with(WorldDef::default().threads(threads)), Vec::new(), Vec::new());
        ground(&mut world);
        for size in [1300, 5000, 2000, 500] {
            for i in boxes.len()..size {
                let place = [(i % 100) as f32 * 0.2 + (i / 100 % 2) as f32 * 0.1, 0.1 + (i / 100) as f32 * 0.2];
                boxes.push(add(&mut world, dynamic(place).velocity([4.0, 0.0]), block(0.2, 0.2)));
            }
            boxes.drain(size..).for_each(|body| world.remove_body(body).unwrap());
            for _ in 0..2 {
                run(&mut world, 6);
                let read = Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap();
                assert!(read.is_exact(), "with {size} boxes: {read:?}");
                hashes.push(world.state_hash());
            }
        }
        hashes
    });
    assert_eq!([few, many], [alone.clone(), alone]);
}

/// Each pile is large enough to be shared, so threads form gangs. Under Miri that takes far fewer boxes.
#[test]
fn large_piles_move_alike_side_by_side() {
    let (layouts, teams): (&[&[usize]], &[usize]) =
        if cfg!(miri) { (&[&[8, 9]], &[5]) } else { (&[&[52, 53], &[52, 75], &[54, 52, 53]], &[2, 3, 8]) };
    for bases in layouts {
        let hash = |threads: usize| {
            let mut world = world_with(WorldDef::default().threads(threads).substeps(if cfg!(miri) { 1 } else { 4 }));
            ground(&mut world);
            for (&base, x) in bases.iter().zip([-100.0, 0.0, 100.0]) {
                crate::basics::pyramid(&mut world, x, base);
                add(&mut world, dynamic([x, base as f32 + 0.4]).velocity([1.0, -9.0]), ball(0.3).restitution(0.5));
            }
            run(&mut world, if cfg!(miri) { 1 } else { 4 });
            world.state_hash()
        };
        let alone = hash(1);
        teams.iter().for_each(|&threads| assert_eq!(hash(threads), alone, "{bases:?} on {threads} threads"));
    }
}

/// A net's joints change lanes as it is cut into strips, and again as it wakes.
#[test]
#[cfg_attr(miri, ignore = "it is far too large")]
fn the_joints_of_a_net_stay_its_own_in_whatever_order_they_were_made() {
    const SIDE: usize = 36;
    let place = |i: usize| Vec2::new((i % SIDE) as f32, -((i / SIDE) as f32));
    let [alone, two, many] = [1, 2, 7].map(|threads| {
        let (mut world, mut order) =
            (world_with(WorldDef::default().threads(threads)), Vec::from_iter(SIDE..SIDE * SIDE));
        let knot = |i: usize| if i < SIDE { fixed(place(i)) } else { dynamic(place(i)) };
        let knots: Vec<_> = (0..SIDE * SIDE).map(|i| add(&mut world, knot(i), ball(0.2))).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut order);
        let mut joints = Vec::new();
        for (i, other) in order.into_iter().flat_map(|i| [(i, i - SIDE), (i, i - 1)]) {
            if place(i).distance(place(other)) < 1.5 {
                let def = JointDef::new(knots[other], knots[i], Revolute::default());
                joints.push((i / SIDE, world.create_joint(def.anchor(place(i).midpoint(place(other)))).unwrap()));
            }
        }
        // Cutting off the lowest row must let that fall, and nothing else.
        [SIDE - 1, SIDE - 2].map(|cut| {
            run(&mut world, 2);
            joints.iter().filter(|&&(row, _)| row == cut).for_each(|&(_, joint)| world.remove_joint(joint).unwrap());
            run(&mut world, 30);
            for (i, &knot) in knots.iter().enumerate() {
                let fall = place(i).y - position(&world, knot).y;
                assert!(if i / SIDE < cut { fall.abs() < 0.5 } else { fall > 1.0 }, "knot {i} fell by {fall} m");
            }
            assert!(Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap().is_exact());
            world.body_mut(knots[SIDE]).unwrap().sleep();
            world.body_mut(knots[SIDE]).unwrap().wake();
            world.state_hash()
        })
    });
    assert_eq!([two, many], [alone; 2]);
}

/// A pile that has strips, with heavy-ended chains that hang into it, and so are structures of its batch.
fn pile_with_chains(threads: usize) -> World {
    let mut world = world_with(WorldDef::default().threads(threads));
    let floor = ground(&mut world);
    crate::basics::pyramid(&mut world, 0.0, 52);
    let hooks: Vec<_> =
        world.bodies().filter(|body| body.id() != floor).map(|body| (body.id(), body.position())).collect();
    for &(hook, place) in hooks.iter().step_by(70) {
        let mut last = hook;
        for i in 0..14u8 {
            let (place, density) = (place + Vec2::X * 0.3 * f32::from(i), if i == 13 { 30.0 } else { 1.0 });
            let link = add(
                &mut world,
                dynamic(place + Vec2::X * 0.15),
                ball(0.1).density(density).filter(Filter::default().mask(0)),
            );
            world
                .create_joint(
                    JointDef::new(std::mem::replace(&mut last, link), link, Revolute::default()).anchor(place),
                )
                .unwrap();
        }
    }
    world
}

fn hashes_of(mut world: World) -> Vec<u64> {
    let step = |_| {
        run(&mut world, 1);
        world.state_hash()
    };
    (0..8).map(step).collect()
}

#[test]
#[cfg_attr(miri, ignore = "it is far too large")]
fn the_structures_of_one_batch_are_solved_alike_side_by_side() {
    let mut world = pile_with_chains(1);
    run(&mut world, 1);
    assert!(
        world.bodies().filter(|body| body.accuracy() == Accuracy::Exact).count() > 256,
        "their plans must be shared too"
    );
    let [alone, two, many] = [1, 2, 6].map(|threads| hashes_of(pile_with_chains(threads)));
    assert_eq!([two, many], [alone.clone(), alone]);
}

/// Plans are shared from 256 bodies on.
#[test]
#[cfg_attr(miri, ignore = "it is far too large")]
fn chains_go_alike_whether_or_not_their_plans_are_shared() {
    for links in 255..=257u16 {
        let chains = |threads: usize| {
            let mut world = world_with(WorldDef::default().threads(threads));
            let (beam, mut last) = (world.create_body(fixed([0.0, 0.0])).unwrap(), None);
            for i in 0..links {
                let place = Vec2::new(f32::from(i % 20), 30.0 * f32::from(i / 20));
                let is_end = i % 20 == 19 || i + 1 == links;
                let link =
                    add(&mut world, dynamic(place + Vec2::X * 0.5), ball(0.2).density(if is_end { 50.0 } else { 1.0 }));
                world
                    .create_joint(JointDef::new(last.unwrap_or(beam), link, Revolute::default()).anchor(place))
                    .unwrap();
                last = (!is_end).then_some(link);
            }
            run(&mut world, 2);
            assert_eq!(world.bodies().filter(|body| body.accuracy() == Accuracy::Exact).count(), usize::from(links));
            hashes_of(world)
        };
        assert_eq!(chains(2), chains(1), "with {links} links");
    }
}

#[test]
#[cfg_attr(miri, ignore = "it is far too large")]
fn a_host_lends_its_threads_and_gets_them_back() {
    let (sender, receiver) = mpsc::channel::<Helper>();
    let (receiver, helped) = (Mutex::new(receiver), AtomicUsize::new(0));
    let mut world = pile_with_chains(1);
    world.lend_threads(3, move |helper| sender.send(helper).unwrap()).unwrap();
    // The pool ends when the world is dropped, if no helper still has one of its threads.
    let hashes = thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                for helper in std::iter::from_fn(|| receiver.lock().unwrap().recv().ok()) {
                    helper.run();
                    helped.fetch_add(1, Relaxed);
                }
            });
        }
        hashes_of(world)
    });
    assert!(helped.into_inner() >= 3);
    assert_eq!(hashes, hashes_of(pile_with_chains(1)));
}

#[test]
#[cfg_attr(miri, ignore = "it is far too large")]
fn a_step_ends_whatever_a_host_does_with_its_helpers() {
    let (alone, kept) = (hashes_of(pile_with_chains(1)), Arc::new(Mutex::new(Vec::new())));
    let shelf = Arc::clone(&kept);
    let hosts: [Box<dyn Fn(Helper) + Send + Sync>; 3] =
        [Box::new(drop), Box::new(move |helper| shelf.lock().unwrap().push(helper)), Box::new(Helper::run)];
    for host in hosts {
        let mut world = pile_with_chains(2);
        world.lend_threads(1, host).unwrap();
        assert_eq!(hashes_of(world), alone);
    }
    // One that is never run is not asked for again, and outlives its world.
    assert_eq!(kept.lock().unwrap().drain(..).map(Helper::run).count(), 1);

    let mut world = World::default();
    assert!([256, usize::MAX].iter().all(|&helpers| world.lend_threads(helpers, drop).is_err()));
    assert!([0, 255].iter().all(|&helpers| world.lend_threads(helpers, drop).is_ok()));
}

/// They share their thread's working arrays.
#[test]
#[cfg_attr(miri, ignore = "it is far too large")]
fn small_worlds_that_take_turns_go_as_they_would_alone() {
    let heap = |count: u8| {
        let (mut world, mut dice) = (World::default(), Dice::new(count.into()));
        ground(&mut world);
        for i in 0..count {
            let place = [f32::from(i % 5) + dice.between(-0.1, 0.1), 0.6 + f32::from(i / 5)];
            add(
                &mut world,
                dynamic(place),
                if i % 2 == 0 { ball(0.4) } else { block(0.8, 0.8) }.restitution(dice.between(0.0, 0.8)),
            );
        }
        world
    };
    let counts = [70, 3, 62, 63, 20];
    let mut worlds = counts.map(heap);
    (0..90).for_each(|_| worlds.iter_mut().for_each(|world| run(world, 1)));
    for (count, world) in counts.into_iter().zip(worlds) {
        let alone = thread::spawn(move || {
            let mut world = heap(count);
            run(&mut world, 90);
            world.state_hash()
        });
        assert_eq!(world.state_hash(), alone.join().unwrap());
    }
}
