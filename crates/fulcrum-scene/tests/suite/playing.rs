//! Play, stop, frames and snapshots.

use fastrand::Rng;
use fulcrum_scene::{Entity, EntityDef, Event, EventKind, Scene, SceneSnapshot};
use fulcrum2d::QueryFilter;

use crate::support::*;

#[derive(Clone, Debug, PartialEq)]
struct Shots(Vec<Entity>);

/// A game that spawns and removes, as the step's number says.
fn game(scene: &mut Scene) {
    let mut rng = Rng::with_seed(scene.steps());
    let (root, template) = (find(scene, "root"), find(scene, "shot"));
    if scene.steps().is_multiple_of(7) {
        let place =
            |def: &mut EntityDef| (def.enabled, def.transform.position) = (true, [between(&mut rng, -3.0, 3.0), 4.0]);
        let shot = scene.spawn_copy(template, Some(root), usize::MAX, place).unwrap();
        if let Some(shots) = scene.get_mut::<Shots>(root) {
            shots.0.push(shot);
        }
    }
    if let Some(&oldest) = scene.entity(root).unwrap().children().get(7).filter(|_| scene.steps() % 11 == 10) {
        scene.despawn(oldest).unwrap();
    }
}

fn record(scene: &mut Scene, steps: u32) -> Vec<(u64, Vec<Event>)> {
    let step = |_| {
        game(scene);
        scene.step().unwrap();
        (hash(scene), scene.events().collect())
    };
    (0..steps).map(step).collect()
}

#[test]
fn stop_gives_back_the_scene_and_the_next_play_repeats_the_first() {
    for seed in 0..3 {
        let mut scene = busy(seed);
        let root = find(&scene, "root");
        scene.insert(root, Shots(Vec::new())).unwrap();
        let before = scene.to_file();
        let runs = [0, 1].map(|_| {
            scene.play().unwrap();
            let run = (record(&mut scene, 200), scene.remove::<Shots>(root).unwrap().unwrap());
            scene.stop();
            assert_eq!(scene.to_file(), before);
            assert_eq!(scene.get::<Shots>(root).as_deref(), Some(&Shots(Vec::new())));
            run
        });
        assert!(runs[0] == runs[1]);
        let added = scene.spawn(&EntityDef::default(), None).unwrap();
        assert!(runs[0].1.0.iter().all(|&shot| shot != added && scene.entity(shot).is_none()));
    }
}

#[test]
fn stopping_can_keep_the_poses_and_says_how_to_undo_that() {
    let mut scene = busy(2);
    let before = scene.to_file();
    scene.play().unwrap();
    steps(&mut scene, 100);
    let poses: Vec<_> = scene.entities().map(|entity| entity.world_transform()).collect();
    let replaced = scene.stop_keeping_poses();
    assert!(!scene.is_playing() && replaced.len() > 16);
    assert!(scene.entities().zip(poses).all(|(entity, pose)| entity.world_transform().abs_diff_eq(pose, 1e-4)));
    replaced.into_iter().for_each(|(entity, transform)| scene.set_transform(entity, transform).unwrap());
    // The hinge, which broke, now names the anchor and the angle that it had.
    assert_eq!(view(&scene, "flap").def().joints[0].to_anchor, Some([4.0, 2.0]));
    edit(&mut scene, "flap", |def| (def.joints[0].to_anchor, def.joints[0].reference_angle) = (None, None));
    assert_eq!(scene.to_file(), before);
}

#[test]
fn any_frame_rate_gives_the_same_steps_and_draws_the_frames_own_moment() {
    let mut rng = Rng::with_seed(5);
    let ragged: Vec<f32> =
        (0..250).map(|_| between(&mut rng, 0.0, 0.04)).flat_map(|time| [time, 0.04 - time]).collect();
    let mut hashes = Vec::new();
    for frames in [vec![1.0 / 30.0; 300], vec![1.0 / 60.0; 600], vec![1.0 / 144.0; 1440], ragged] {
        let mut scene = busy(5);
        let (sky, root) = (find(&scene, "sky"), find(&scene, "root"));
        scene.play().unwrap();
        let mut time = 0.0;
        for frame in frames {
            let update = |scene: &mut Scene| {
                let end = (scene.steps() + 1) as f32 / 60.0;
                scene.set_pose(sky, [2.0 * end, 0.0], 0.0).unwrap();
                scene.set_pose(root, [0.0, -end], 0.0).unwrap();
                game(scene);
            };
            scene.advance_with(frame, update).unwrap();
            time += f64::from(frame);
            let now = time as f32;
            assert_at(view(&scene, "plow").drawn_transform().translation, [now - 6.0, 0.6 - now], 1e-3);
            assert_at(view(&scene, "sky").drawn_transform().translation, [2.0 * now, 0.0], 1e-3);
        }
        assert_eq!(scene.steps(), 600);
        hashes.push(hash(&scene));
    }
    assert!(hashes.iter().all(|&hash| hash == hashes[0]));
}

#[test]
fn a_body_that_leaves_the_range_is_reported() {
    let mut scene =
        playing(&["{id: rocket, transform: {position: [9.9e8, 0]}, body: {type: dynamic, velocity: [9e8, 0]}}"]);
    scene.step().unwrap();
    let events: Vec<_> = scene.events().map(|event| (event.kind, event.a.map(|party| party.body))).collect();
    assert_eq!(events, [(EventKind::Runaway, scene.find("rocket"))]);
}

#[test]
fn a_long_frame_is_cut_short_and_a_pause_takes_only_single_steps() {
    let mut scene = playing(&[FLOOR]);
    assert_eq!([3600.0, 1.0 / 60.0, 0.0].map(|seconds| scene.advance(seconds).unwrap()), [8, 1, 0]);
    assert!(scene.advance(f32::NAN).is_err() && scene.advance(-1.0).is_err());
    scene.set_paused(true);
    scene.advance(1.0).unwrap();
    scene.step().unwrap();
    assert_eq!((scene.steps(), scene.is_paused()), (10, true));
    scene.stop();
    assert!(scene.step().is_err());
}

#[test]
fn a_snapshot_in_mid_collision_repeats_the_future_in_memory_and_as_bytes() {
    for seed in 0..3 {
        let mut scene = busy(seed);
        scene.play().unwrap();
        record(&mut scene, 40 + 7 * seed as u32);
        while scene.events().count() < 2 {
            record(&mut scene, 1);
        }
        let snapshot = scene.snapshot().unwrap();
        let now = |scene: &Scene| {
            let ray = scene.world().unwrap().cast_ray([0.0, 30.0], [0.0, -40.0], QueryFilter::default()).unwrap();
            (scene.to_file(), scene.events().collect::<Vec<_>>(), ray.unwrap().point)
        };
        let (then, future, end) = (now(&scene), record(&mut scene, 600), scene.to_file());

        let bytes = snapshot.to_bytes().unwrap();
        let loaded = SceneSnapshot::from_bytes(&bytes).unwrap();
        assert!(loaded.to_bytes().unwrap() == bytes);
        let mut fresh = Scene::new();
        for (scene, snapshot) in [(&mut scene, &snapshot), (&mut fresh, &loaded)] {
            scene.restore(snapshot).unwrap();
            assert_eq!(now(scene), then);
            assert!(record(scene, 600) == future, "{seed}");
            assert_eq!(scene.to_file(), end);
        }
        fresh.stop();
        assert!(fresh.is_empty());
    }
}

#[test]
fn a_restore_rolls_back_users_components_unless_it_is_from_bytes() {
    let mut scene = playing(&[FLOOR]);
    let floor = find(&scene, "floor");
    scene.insert(floor, 1u32).unwrap();
    let snapshot = scene.snapshot().unwrap();
    let loaded = SceneSnapshot::from_bytes(&snapshot.to_bytes().unwrap()).unwrap();
    for (snapshot, kept) in [(&snapshot, 1), (&loaded, 2)] {
        let late = scene.spawn(&EntityDef::default(), None).unwrap();
        [floor, late].into_iter().for_each(|entity| scene.insert(entity, 2u32).unwrap());
        scene.restore(snapshot).unwrap();
        assert_eq!((scene.with::<u32>(), *scene.get::<u32>(floor).unwrap()), (vec![floor], kept));
    }
}

#[test]
fn damaged_bytes_are_refused_and_forged_ones_cause_no_panic() {
    let mut scene = busy(0);
    scene.play().unwrap();
    record(&mut scene, 30);
    let bytes = scene.snapshot().unwrap().to_bytes().unwrap();
    let end_of = |start: usize| start + u64::from_le_bytes(bytes[start - 8..start].try_into().unwrap()) as usize;
    let digits: Vec<usize> = (24..end_of(24)).filter(|&at| bytes[at].is_ascii_digit()).collect();
    let state = end_of(24) + 12..end_of(end_of(24) + 12);
    let (mut rng, mut refused) = (Rng::with_seed(0), 0);
    for _ in 0..150 {
        let (mut damaged, at) = (bytes.clone(), rng.usize(..bytes.len()));
        damaged[at] ^= 1 << rng.u32(..8);
        assert!(SceneSnapshot::from_bytes(&damaged).is_err() && SceneSnapshot::from_bytes(&bytes[..at]).is_err());

        let mut forged = bytes[..bytes.len() - 4].to_vec();
        match rng.bool() {
            true => forged[digits[rng.usize(..digits.len())]] = rng.digit(10) as u8,
            false => forged[rng.usize(state.clone())] = rng.u8(..),
        }
        forged.extend(crc32fast::hash(&forged).to_le_bytes());
        let Ok(snapshot) = SceneSnapshot::from_bytes(&forged) else {
            refused += 1;
            continue;
        };
        scene.restore(&snapshot).unwrap();
        steps(&mut scene, 2);
        scene.to_file();
        scene.despawn(find(&scene, "pile")).ok();
    }
    assert!((1..150).contains(&refused));
}

#[test]
fn a_snapshot_that_could_not_be_read_back_is_not_written() {
    let mut scene = playing(&[FLOOR]);
    edit(&mut scene, "floor", |def| drop(def.properties.insert("best", f64::INFINITY)));
    assert!(scene.snapshot().unwrap().to_bytes().is_err());
}

#[test]
fn a_character_walks_up_a_step_jumps_and_knows_its_ground() {
    let mut scene = playing(&[
        FLOOR,
        "{id: ledge, transform: {position: [12, 0.1]}, colliders: [box: {size: [20, 0.2]}]}",
        "{transform: {scale: [-1, 1]}, children: [
           {id: hero, transform: {position: [0, 1]}, character: {}, colliders: [capsule: {radius: 0.3, length: 1}]}]}",
    ]);
    let hero = find(&scene, "hero");
    steps(&mut scene, 30);
    assert_eq!(view(&scene, "hero").ground(), scene.find("floor"));
    scene.character_mut(hero).unwrap().walk(3.0).unwrap();
    steps(&mut scene, 90);
    assert_eq!(view(&scene, "hero").ground(), scene.find("ledge"));
    assert_at(view(&scene, "hero").transform().position.into(), [-4.5, 1.0], 0.2);

    // Turning its picture round must not trip it.
    edit(&mut scene, "hero", |def| def.transform.scale[0] = -1.0);
    assert!(view(&scene, "hero").character().unwrap().is_grounded());
    scene.character_mut(hero).unwrap().jump(5.0).unwrap();
    steps(&mut scene, 30);
    assert!(view(&scene, "hero").ground().is_none() && position(&scene, "hero").y > 2.0);

    let error = scene.edit(hero, |def| def.character.as_mut().unwrap().max_slope = 90.0).unwrap_err();
    assert_eq!(error.key(), "character/max_slope");
    edit(&mut scene, "hero", |def| def.character = None);
    assert!(scene.character_mut(hero).is_none());
}
