//! The built-in examples, played with their input files.

use std::path::Path;

use fulcrum_scene::{EntityRef, EventKind, Example, Image, Recording, Scene, SceneFile, Settings, Source};
use fulcrum2d::DebugFlags;
use glam::Vec2;

use crate::support::{assert_at, position, prints, steps, view};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

fn start(example: Example) -> Scene {
    let source = Source::from_bytes(example.file_name(), example.text().as_bytes()).unwrap();
    let mut scene = Scene::start(&SceneFile::parse(&source).unwrap(), &Settings::default()).unwrap();
    scene.set_folder(example.folder());
    scene
}

fn replay(name: &str, mut after_step: impl FnMut(&Scene)) -> Scene {
    let mut scene = start(Example::named(name).unwrap());
    let input = Recording::parse(&Source::read(format!("{FOLDER}/{name}.input.yaml")).unwrap()).unwrap();
    for step in 1..=input.steps() {
        scene.set_controls(input.at(step));
        scene.step().unwrap();
        prints(&mut scene);
        after_step(&scene);
    }
    scene
}

fn named<'a>(scene: &'a Scene, name: &str) -> Vec<EntityRef<'a>> {
    scene.entities().filter(|entity| entity.is_active() && entity.name() == name).collect()
}

fn text<'a>(scene: &'a Scene, id: &str) -> &'a str {
    &view(scene, id).def().text.as_ref().unwrap().string
}

#[test]
fn every_scene_in_the_folder_is_built_in_with_all_that_it_needs() {
    let files = Path::new(FOLDER).read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut on_disk = Vec::from_iter(files.filter(|name| name.ends_with(".scene.yaml")));
    let mut built_in = Vec::from_iter(Example::all().map(Example::file_name));
    on_disk.sort();
    built_in.sort();
    assert_eq!(on_disk, built_in);

    for example in Example::all() {
        let mut scene = start(example);
        assert_eq!(scene.check_scripts(), []);
        for image in scene.entities().filter_map(|entity| entity.def().sprite.as_ref()?.image.as_ref()) {
            Image::decode(image, &example.folder().read(image).unwrap()).unwrap();
        }
        steps(&mut scene, 90);
        prints(&mut scene);
    }
}

#[test]
fn the_plank_turns_about_its_peg_and_tips_its_load_off() {
    let scene = replay("pivot", |scene| {
        let plank = view(scene, "plank");
        assert_at(plank.pose().transform_point2(Vec2::new(0.0, 4.5)), position(scene, "peg"), 1e-3);
        match scene.steps() {
            120 => assert!(plank.angle() == 0.0 && plank.body().unwrap().contacts().count() >= 3),
            121 => assert!(plank.angle() > 0.6),
            180..=300 => assert!((plank.angle() - 40.0).abs() < 0.01),
            _ => {}
        }
    });
    assert!((view(&scene, "plank").angle() + 20.0).abs() < 0.01);
    assert!(text(&scene, "count").split(' ').next().unwrap().parse::<u32>().unwrap() >= 5);
}

#[test]
fn arrows_turn_into_their_flight_and_stay_in_both_targets() {
    let mut stuck = Vec::new();
    let [mut swing, mut lag, mut dip] = [0.0_f32; 3];
    let scene = replay("arrows", |scene| {
        let within = |arrow, target| {
            let [arrow, target] = [arrow, target].map(|entity| scene.entity(entity).unwrap().pose());
            (target.inverse() * arrow).translation
        };
        for event in scene.events().filter(|event| matches!(event.kind, EventKind::Stuck(_))) {
            let (arrow, target) = (event.a.unwrap().body, event.b.unwrap().body);
            stuck.push((arrow, target, within(arrow, target)));
        }
        stuck.iter().for_each(|&(arrow, target, place)| assert_at(within(arrow, target), place, 0.02));
        for arrow in named(scene, "arrow").into_iter().filter(|arrow| arrow.body().unwrap().joints().count() == 0) {
            let off = arrow.pose().x_axis.angle_to(arrow.body().unwrap().velocity());
            lag = lag.max(off.to_degrees().abs());
            dip = dip.min(arrow.angle());
        }
        swing = swing.max(view(scene, "swinging_target").angle().abs());
    });
    // Each leaves pointing upward. Without drag it would stay so, and end some 14° off its path.
    assert!(dip < 0.0 && lag < 8.0, "{dip} {lag}");
    let targets = Vec::from_iter(stuck.iter().map(|&(_, target, _)| scene.entity(target).unwrap().name()));
    assert_eq!(targets, ["fixed_target", "swinging_target", "fixed_target", "swinging_target"]);
    assert!(swing > 10.0 && named(&scene, "arrow").len() == 4);
    assert!(text(&scene, "score").strip_prefix("Score ").unwrap().parse::<u32>().unwrap() >= 70);
}

#[test]
fn hokkaido_shows_its_center_of_mass_and_leaps_at_a_click() {
    let scene = replay("hokkaido", |scene| {
        let island = view(scene, "hokkaido").body().unwrap();
        match scene.steps() {
            300 => assert!(island.velocity().length() < 0.5),
            301 => assert!(island.velocity().y > 5.0 && island.spin().abs() > 0.3),
            _ => {}
        }
    });
    assert_eq!(scene.world_settings().debug, DebugFlags::CENTERS);
}

#[test]
fn the_robot_walks_and_collects_while_the_world_scrolls_and_the_text_stays() {
    let mut highest = 0.0_f32;
    let scene = replay("layers", |scene| {
        let robot = view(scene, "robot");
        highest = highest.max(robot.pose().translation.y);
        assert!(robot.world_transform().translation.x.abs() < 3.1);
        assert_eq!(scene.world_settings().debug.contains(DebugFlags::SHAPES), scene.steps() < 240);
    });
    assert!(position(&scene, "robot").x > 250.0 && highest > 60.0, "{} {highest}", position(&scene, "robot"));
    let shift = |id| view(&scene, id).world_transform().translation.x;
    assert!(
        shift("world") < -15.0 && (shift("far_hills") / shift("world") - 0.15).abs() < 0.01 && shift("score") == 0.0
    );
    let left = named(&scene, "coin").len();
    assert!(left <= 2 && text(&scene, "score") == format!("Coins {} of 5", 5 - left), "{left}");
}

#[test]
fn the_components_fall_and_the_keys_push_the_player() {
    let mut highest = 0.0_f32;
    let scene = replay("components", |scene| {
        highest = highest.max(position(scene, "player").y);
        assert!(scene.steps() > 120 || (position(scene, "player").x + 4.0).abs() < 1e-3);
    });
    assert!(position(&scene, "player").x > 0.0 && highest > 2.0);
    assert!((position(&scene, "crate").y - 0.6).abs() < 0.02 && position(&scene, "ice").y < 2.0);
}

#[test]
fn the_bow_keeps_no_more_than_forty_arrows() {
    let mut scene = start(Example::named("arrows").unwrap());
    let clicks =
        Vec::from_iter((1..=50).map(|step| format!("{{step: {step}, press: [mouse_left], release: [mouse_left]}}")));
    let text = format!("{{fulcrum_input: 1, events: [{}]}}", clicks.join(", "));
    let input = Recording::parse(&Source::from_bytes("clicks", text.as_bytes()).unwrap()).unwrap();
    for step in 1..=50 {
        scene.set_controls(input.at(step));
        scene.step().unwrap();
    }
    assert_eq!(named(&scene, "arrow").len(), 40);
}

#[test]
fn grenades_dig_the_island_away_and_sink_a_robot() {
    let mut dug = 0.0;
    let scene = replay("artillery", |scene| dug += scene.cuts().map(|cut| cut.lost_area).sum::<f32>());
    assert!(dug > 10.0 && named(&scene, "foe").len() < 3, "{dug}: {}", text(&scene, "score"));
}

#[test]
fn the_towers_stand_until_they_are_shot_and_then_break() {
    let mut broken = std::collections::BTreeSet::new();
    let scene = replay("slingshot", |scene| {
        broken.extend(scene.cuts().map(|cut| scene.entity(cut.entity).unwrap().name().into_owned()));
        assert!(scene.steps() > 80 || broken.is_empty() && named(scene, "imp").len() == 4);
    });
    assert!(broken.contains("glass") && broken.contains("wood") && named(&scene, "imp").len() < 4, "{broken:?}");
}

#[test]
fn the_wind_takes_the_boat_and_its_cargo_across() {
    let scene = replay("harbor", |scene| {
        assert!(view(scene, "boat").angle().abs() < 20.0 && position(scene, "boat").y.abs() < 0.8);
        assert!(scene.steps() > 130 || position(scene, "boat").x < -6.0);
    });
    assert!(text(&scene, "score").starts_with("Crates landed 4"), "{}", text(&scene, "score"));
}

#[test]
fn the_robot_runs_through_both_levels_and_keeps_its_coins() {
    let mut counts = Vec::new();
    let mut scene = replay("platformer", |scene| counts.push((scene.level().is_some(), named(scene, "coin").len())));
    let taken = |is_cave| {
        let left = || counts.iter().filter(|count| count.0 == is_cave).map(|count| count.1);
        left().max().unwrap() - left().min().unwrap()
    };
    let notice = &named(&scene, "notice")[0].def().text.as_ref().unwrap().string;
    assert_eq!(*notice, format!("You made it, with {} coins!", taken(false) + taken(true)));
    assert!(taken(false) > 4 && taken(true) > 4 && scene.take_sounds().len() > 20);

    let mut queue = fulcrum_scene::InputQueue::new();
    queue.press(fulcrum_scene::Key::named("r").unwrap());
    for _ in 0..3 {
        scene.set_controls(queue.take());
        scene.step().unwrap();
    }
    assert_eq!(
        (scene.level(), &*named(&scene, "score")[0].def().text.as_ref().unwrap().string),
        (Some("platformer.scene.yaml"), "Coins 0")
    );
}
