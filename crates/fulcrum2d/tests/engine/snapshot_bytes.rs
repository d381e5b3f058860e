//! Snapshots as bytes: whole with or without their cache, and harmless when they are wrong.

use std::fmt::Write;

use fulcrum2d::{JointDef, Revolute, Shape, Snapshot, SnapshotError, World, WorldDef};

use crate::carnival;
use crate::snapshots::{in_full_swing, restored, survey};
use crate::support::*;

// Offsets in the header, as the manual gives them.
const VERSION: usize = 8;
const CACHE_TAG: usize = 12;
const PORTABLE_LEN: usize = 16;
const HEADER: usize = 32;

fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn cache_start(bytes: &[u8]) -> usize {
    HEADER + u64::from_le_bytes(bytes[PORTABLE_LEN..][..8].try_into().unwrap()) as usize
}

/// The world as another release would read it.
pub fn without_cache(world: &World) -> World {
    let mut bytes = world.snapshot().to_bytes();
    bytes[CACHE_TAG] ^= 1;
    let snapshot = Snapshot::from_bytes(&resealed(bytes)).unwrap();
    assert!(!snapshot.is_exact());
    restored(&snapshot)
}

/// All that the API shows of the settings, bodies, colliders, joints and characters.
fn inventory(world: &World) -> String {
    let mut text = format!("{} {}\n", world.gravity(), world.units_per_meter());
    for body in world.bodies() {
        let motion = (body.position(), body.rotation(), body.velocity(), body.spin());
        let mass = (body.mass(), body.inertia(), body.center_of_mass());
        let drag = (body.linear_damping(), body.angular_damping(), body.gravity_scale(), body.tail_drag());
        let flags = (body.is_enabled(), body.can_sleep(), body.has_fixed_rotation(), body.is_continuous());
        writeln!(text, "{:?}", (body.id(), body.body_type(), motion, mass, drag, flags, body.user_data())).unwrap();
        for collider in body.colliders() {
            let mut overlaps: Vec<_> = collider.overlaps().collect();
            overlaps.sort();
            writeln!(text, "{:?}", (collider.id(), collider.def(), overlaps)).unwrap();
        }
        for joint in body.joints() {
            writeln!(text, "{:?}", (joint.id(), joint.def(), joint.angle())).unwrap();
        }
    }
    for walker in world.characters() {
        let speeds = (walker.walk_speed(), walker.vertical_speed());
        writeln!(text, "{:?}", (walker.body(), walker.def(), speeds, walker.ground(), walker.hits())).unwrap();
    }
    text
}

#[test]
fn the_cache_is_used_at_whatever_moment_it_was_saved() {
    for seed in 0..4 {
        let (mut world, mut dice) = (carnival::build(seed, 20), Dice::new(seed));
        for step in 0..250 {
            let bytes = world.snapshot().to_bytes();
            let read = Snapshot::from_bytes(&bytes).unwrap();
            assert!(read.is_exact(), "seed {seed}, step {step}: {read:?}");
            assert!(read.to_bytes() == bytes, "seed {seed}, step {step}: saving again gives other bytes");
            carnival::play(&mut world, &mut dice);
        }
    }
}

#[test]
fn without_the_cache_every_body_collider_and_joint_is_there() {
    for seed in 0..8 {
        let mut world = in_full_swing(seed);
        let mut rebuilt = without_cache(&world);
        inventory(&rebuilt).lines().zip(inventory(&world).lines()).for_each(|(a, b)| assert_eq!(a, b, "seed {seed}"));
        assert_eq!(rebuilt.body_count(), world.body_count());
        assert_eq!(survey(&rebuilt), survey(&world));

        // What is driven owes nothing to the cache, and so goes exactly the same way.
        run(&mut world, 60);
        run(&mut rebuilt, 60);
        for body in world.bodies().filter(|body| body.mass() == 0.0 && world.character(body.id()).is_err()) {
            assert_eq!(position(&rebuilt, body.id()), body.position());
        }
        assert!(Snapshot::from_bytes(&rebuilt.snapshot().to_bytes()).unwrap().is_exact());
    }
}

#[test]
fn without_the_cache_stacks_stand_sleepers_sleep_and_nothing_is_announced_twice() {
    let mut world = World::default();
    (-9..9).for_each(|i| _ = add(&mut world, fixed([i as f32, -0.5]), block(1.0, 1.0)));
    add(&mut world, fixed([0.0, 0.5]), block(20.0, 0.5).sensor(true));
    let [asleep, awake] = [(-3.0, true), (3.0, false)].map(|(x, can_sleep)| {
        [0.5, 1.5, 2.5].map(|y| add(&mut world, dynamic([x, y]).can_sleep(can_sleep), block(1.0, 1.0)))
    });
    run(&mut world, 120);

    let mut rebuilt = without_cache(&world);
    for _ in 0..60 {
        run(&mut rebuilt, 1);
        let events = rebuilt.events();
        assert_eq!([events.contacts_begun(), events.contacts_ended(), events.sensors_entered()], [[]; 3]);
        assert!(asleep.iter().all(|&body| !rebuilt.body(body).unwrap().is_awake()));
    }
    for body in asleep.into_iter().chain(awake) {
        assert_near(position(&rebuilt, body).distance(position(&world, body)), 0.0, 0.005);
    }
    rebuilt.remove_body(asleep[0]).unwrap();
    run(&mut rebuilt, 90);
    assert_near(position(&rebuilt, asleep[2]).y, 1.5, 0.02);
}

#[test]
fn a_shape_that_colliders_share_is_saved_once() {
    let coast = (0..2000).map(|i| [i as f32, (i % 7) as f32]);
    let coast = Shape::polyline(coast, Default::default()).unwrap();
    let [one, ten] = [1, 10].map(|count| {
        let mut world = World::default();
        (0..count).for_each(|i| _ = add(&mut world, fixed([0.0, 20.0 * i as f32]), coast.clone()));
        world.snapshot().to_bytes().len()
    });
    assert!(ten < one + one / 10, "{one} bytes became {ten}");
}

#[test]
fn cut_changed_and_foreign_bytes_are_refused() {
    let bytes = carnival::build(0, 2).snapshot().to_bytes();
    let refusal = |bytes: &[u8]| Snapshot::from_bytes(bytes).unwrap_err();
    assert_eq!([refusal(b""), refusal(b"bodies: []")], [SnapshotError::NotASnapshot, SnapshotError::NotASnapshot]);
    for len in 1..bytes.len() {
        assert!(matches!(refusal(&bytes[..len]), SnapshotError::WrongLength { .. }), "cut to {len}");
    }
    let message = format!("the snapshot is {} bytes long, but should be {}", bytes.len() + 1, bytes.len());
    assert_eq!(refusal(&[&bytes[..], b"\n"].concat()).to_string(), message);
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        let error = refusal(&changed);
        assert!(at < HEADER || error == SnapshotError::Damaged, "byte {at}: {error}");
    }
    let mut later = bytes;
    later[VERSION] = 3;
    assert_eq!(
        refusal(&resealed(later)).to_string(),
        "the snapshot is in format 3, and this release reads up to format 2"
    );
}

/// A snapshot's sections, each with its tag and length.
fn sections(bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut rest = &bytes[HEADER..cache_start(bytes)];
    let next = || {
        let length = u64::from_le_bytes(rest.get(4..12)?.try_into().unwrap()) as usize;
        rest.split_off(..12 + length).map(<[u8]>::to_vec)
    };
    std::iter::from_fn(next).collect()
}

fn section(tag: &[u8; 4], content: &[u8]) -> Vec<u8> {
    [tag, &(content.len() as u64).to_le_bytes()[..], content].concat()
}

/// Reads a snapshot whose sections have been changed.
fn read_with(bytes: &[u8], change: impl FnOnce(&mut Vec<Vec<u8>>)) -> Result<Snapshot, SnapshotError> {
    let mut all = sections(bytes);
    change(&mut all);
    let mut changed = [&bytes[..HEADER], &all.concat(), &bytes[cache_start(bytes)..]].concat();
    changed[PORTABLE_LEN..][..8].copy_from_slice(&(all.concat().len() as u64).to_le_bytes());
    Snapshot::from_bytes(&resealed(changed))
}

#[test]
fn a_later_release_can_add_sections_anywhere() {
    let bytes = in_full_swing(0).snapshot().to_bytes();
    for at in 0..=sections(&bytes).len() {
        for content in [&b""[..], b"BODY and more"] {
            let read = read_with(&bytes, |all| all.insert(at, section(b"note", content))).unwrap();
            assert!(read.to_bytes() == bytes, "with a section at {at}");
            let refusal = read_with(&bytes, |all| all.insert(at, section(b"SOFT", content))).unwrap_err();
            let message = "the snapshot needs its section `SOFT`, which only a later release can read";
            assert_eq!(refusal.to_string(), message);
        }
    }
    assert!(read_with(&bytes, |all| all.reverse()).unwrap().to_bytes() == bytes);
}

#[test]
fn a_section_that_is_missing_repeated_or_of_the_wrong_length_is_named() {
    let bytes = in_full_swing(1).snapshot().to_bytes();
    for (at, whole) in sections(&bytes).into_iter().enumerate() {
        let (tag, content): (&[u8; 4], _) = (whole[..4].try_into().unwrap(), &whole[12..]);
        let place = format!("the snapshot is invalid at the section `{}`: ", tag.escape_ascii());
        for (read, cause) in [
            (read_with(&bytes, |all| drop(all.remove(at))), "it is missing"),
            (read_with(&bytes, |all| all.push(whole.clone())), "it comes twice"),
            (read_with(&bytes, |all| all[at] = section(tag, &[content, &[0]].concat())), "it is longer"),
            (read_with(&bytes, |all| all[at] = section(tag, &content[..content.len() - 1])), ""),
        ] {
            // Those that came after format 1 may be left out.
            if at >= 7 && cause == "it is missing" {
                assert!(read.is_ok());
                continue;
            }
            let message = read.unwrap_err().to_string();
            assert!(message.starts_with(&format!("{place}{cause}")), "{message}");
        }
    }
    let endless = read_with(&bytes, |all| all.push([&b"note"[..], &u64::MAX.to_le_bytes()].concat()));
    assert!(endless.unwrap_err().to_string().ends_with("a section goes on past its end"));
}

#[test]
fn format_1_holds_the_same_world() {
    for seed in 0..4 {
        let bytes = read_with(&in_full_swing(seed).snapshot().to_bytes(), |all| all.truncate(7)).unwrap().to_bytes();
        let mut first = bytes.clone();
        first[VERSION] = 1;
        let read =
            read_with(&first, |all| *all = all[..7].iter().map(|section| section[12..].to_vec()).collect()).unwrap();
        assert!(read.to_bytes() == bytes, "seed {seed}");
    }
}

#[test]
fn a_value_that_no_world_can_hold_is_refused_with_its_place() {
    let mut world = World::default();
    ground(&mut world);
    add(&mut world, dynamic([0.0, 3.0]), ball(1.0).friction(0.625));
    let mut bytes = world.snapshot().to_bytes();
    let at = bytes.windows(4).position(|window| window == 0.625f32.to_le_bytes()).unwrap();
    bytes[at..at + 4].copy_from_slice(&(-1f32).to_le_bytes());
    assert_eq!(
        Snapshot::from_bytes(&resealed(bytes)).unwrap_err().to_string(),
        "the snapshot is invalid at collider 1: friction must be zero or more, but is -1"
    );
}

fn mutate(section: &mut [u8], dice: &mut Dice) {
    let at = dice.below(section.len() - 10);
    let numbers = [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e9, -1e18, 1e-30, 0.0, -1.0];
    match dice.below(7) {
        0 => section[at] ^= 1 << dice.below(8),
        1 => section[at] = section[at].wrapping_add([1, u8::MAX][dice.below(2)]),
        2 => section[at] = dice.below(6) as u8,
        3 => section[at] = dice.below(256) as u8,
        4 => section[at..at + 4].copy_from_slice(&numbers[dice.below(numbers.len())].to_le_bytes()),
        5 => section[at..at + 5].copy_from_slice(&[0xff, 0xff, 0xff, 0xff, 0x0f]),
        _ => section.swap(at, dice.below(section.len())),
    }
}

/// Set `FULCRUM_MUTATIONS` for a longer run.
#[test]
fn no_bytes_with_a_right_checksum_cause_a_panic_or_a_large_allocation() {
    let rounds = std::env::var("FULCRUM_MUTATIONS").map_or(3000, |count| count.parse().unwrap());
    let originals = [0, 1, 3, 5].map(|seed| in_full_swing(seed).snapshot().to_bytes());
    let (mut refused, mut rebuilt, mut exact) = (0, 0, 0);
    for round in 0..rounds {
        let mut dice = Dice::new(round);
        let mut bytes = originals[dice.below(originals.len())].clone();
        let middle = cache_start(&bytes);
        let section = if dice.below(3) == 0 { HEADER..middle } else { middle..bytes.len() };
        (0..=dice.below(3)).for_each(|_| mutate(&mut bytes[section.clone()], &mut dice));
        let (bytes, mut read) = (resealed(bytes), None);
        let memory = allocation_counter::measure(|| read = Snapshot::from_bytes(&bytes).ok()).bytes_max;
        assert!(memory < 2_000_000, "round {round} took {memory} bytes");
        let Some(snapshot) = read else {
            refused += 1;
            continue;
        };
        *if snapshot.is_exact() { &mut exact } else { &mut rebuilt } += 1;
        let used = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let mut world = World::default();
            world.restore(&snapshot);
            survey(&world);
            (0..4).for_each(|_| carnival::play(&mut world, &mut dice));
            world.snapshot().to_bytes();
            let mut bodies: Vec<_> = world.bodies().map(|body| body.id()).collect();
            while !bodies.is_empty() {
                world.remove_body(bodies.swap_remove(dice.below(bodies.len()))).unwrap();
            }
            run(&mut world, 1);
        }));
        assert!(used.is_ok(), "round {round} panicked");
    }
    assert!([refused, rebuilt, exact].iter().all(|&count| count > rounds / 20), "{refused}, {rebuilt}, {exact}");
}

/// Bytes do not hold the unused lanes beside a joint, so those must not touch its impulses.
#[test]
fn a_joint_goes_on_the_same_at_any_substep_count() {
    for substeps in 1..=16 {
        let mut world = world_with(WorldDef::default().substeps(substeps));
        let (post, bob) = (ground(&mut world), add(&mut world, dynamic([2.0, 5.0]), ball(0.3)));
        world.create_joint(JointDef::new(post, bob, Revolute::default()).anchor([0.0, 5.0])).unwrap();
        for step in 0..30 {
            let mut read = World::default();
            read.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
            run(&mut world, 1);
            run(&mut read, 1);
            assert_eq!(read.state_hash(), world.state_hash(), "{substeps} substeps, step {step}");
        }
    }
}
