//! Ways in which an editor loses or changes work unasked.

use std::fs;

use egui_kittest::kittest::NodeT;
use fulcrum_scene::{Scene, Script, Settings};

use super::*;

const BOX: &str =
    "{name: box, body: {type: dynamic}, colliders: [box: {size: [1, 1]}], script: {source: 'fn update() {}'}}";

#[test]
fn edits_in_play_are_kept_or_dropped_as_the_user_says() {
    for (ending, answer) in
        [Key::F8, Key::Q].into_iter().flat_map(|key| ["Keep", "Discard", "Cancel"].map(|it| (key, it)))
    {
        let (mut user, _folder) = User::with_scene(BOX);
        user.pick(&["box"]).key(Key::F5).wait(20).key(Key::F5).fill("Collider 1 friction", "0.9");
        user.click("Script source").write("//").key(Key::Escape);
        user.press(if ending == Key::Q { Modifiers::COMMAND } else { Modifiers::NONE }, ending).wait(3).click(answer);
        assert_eq!(user.document().scene().is_playing(), answer == "Cancel");
        let def = user.entity("box").def();
        let is_edited =
            def.colliders[0].friction == 0.9 && def.script == Some(Script::Source("fn update() {}//".into()));
        assert_eq!(is_edited, answer != "Discard");
        assert_eq!(user.position("box") == Vec2::ZERO, answer != "Cancel");
        assert_eq!(user.0.query_by_label("Save the changes?").is_some(), (ending, answer) == (Key::Q, "Keep"));
    }
}

#[test]
fn play_takes_the_keyboard_from_the_script() {
    let (mut user, _folder) = User::with_scene(BOX);
    user.pick(&["box"]).click("Script source").key(Key::F5).write("wasd").key(Key::F8);
    assert!(!user.document().scene().is_playing() && !user.document().is_modified());
}

#[test]
fn no_number_is_too_large_to_look_at() {
    for far in ["1e9", "-1e20", "1e30", "3e38", "1e-38", ".nan"] {
        for keys in [
            "transform: {position: [X, 3]}",
            "transform: {scale: [X, X], angle: X}",
            "sprite: {size: [X, 1]}, camera: {height: X}",
        ] {
            let keys = keys.replace('X', far);
            let text = format!(
                "{{fulcrum: 1, entities: [{BOX}, {{name: far, {keys}, body: {{type: dynamic}},
                colliders: [circle: {{radius: 1}}], joints: [revolute: {{limits: [0, 9]}}]}}]}}"
            );
            let (mut user, _folder) = User::with_files(&[("a.yaml", &text)]);
            if !user.0.state().shows_gallery {
                user.pick(&["far"])
                    .key(Key::F)
                    .key(Key::Plus)
                    .key(Key::E)
                    .key(Key::F5)
                    .key(Key::Minus)
                    .key(Key::F8)
                    .key(Key::Home);
                assert!(user.on_screen([0.0; 2]).is_finite(), "{keys}");
            }
        }
    }
}

#[test]
fn a_save_keeps_the_comment_at_the_top_and_asks_about_aliases() {
    let heading = "# yaml-language-server: $schema=scene.schema.json\n\n# Level 3\n";
    for (entities, asks) in [("[name: a]", false), ("[&a {name: a}, *a]", true)] {
        let (mut user, folder) =
            User::with_files(&[("a.yaml", &format!("{heading}fulcrum: 1\nentities: {entities}\n"))]);
        user.pick(&["a"]).fill("Transform angle", "5").save();
        if asks {
            user.0.get_by_label("The file has aliases");
            user.click("Overwrite");
        }
        user.fill("Transform angle", "6").save();
        let text = fs::read_to_string(folder.path().join("a.yaml")).unwrap();
        assert!(text.starts_with(&format!("{heading}fulcrum")) && text.contains("angle: 6"), "{text}");
    }
}

#[test]
fn giving_an_automatic_key_changes_neither_the_run_nor_the_picture() {
    let (mut user, _folder) = User::with_scene(
        "{id: b, transform: {position: [6, 1]}, body: {type: dynamic}, sprite: {}, colliders: [circle: {radius: 1}],
          joints: [revolute: {anchor: [1, 1], limits: [-9, 9]}]},
         {name: a, transform: {position: [1, 2], angle: 20, scale: [-2, 2]}, body: {type: dynamic}, text: {string: x},
          colliders: [{box: {size: [1, 3]}, offset: [0.5, 0]}], joints: [distance: {to: b, spring: {hertz: 1}}]}",
    );
    let outcome = |user: &mut User| {
        let mut scene = Scene::start(&user.scene(), &Settings::default()).unwrap();
        let list = fulcrum_render::Painter::default().draw(&scene);
        (0..30).for_each(|_| scene.step().unwrap());
        let places = Vec::from_iter(scene.entities().map(|entity| entity.pose().transform_point2(Vec2::ONE)));
        (places, Vec::from_iter(list.items.iter().map(|item| item.fill)))
    };
    let before = outcome(&mut user);
    for (name, labels) in [
        (
            "a",
            &[
                "Text color",
                "Entity color",
                "Body more",
                "Body mass",
                "Body inertia",
                "Body center of mass",
                "Joint 1 length",
                "Joint 1 to anchor",
            ][..],
        ),
        ("b", &["Sprite size", "Sprite color", "Joint 1 to anchor", "Joint 1 more", "Joint 1 reference angle"]),
    ] {
        user.0.set_size(vec2(1400.0, 2600.0));
        user.pick(&[name]);
        for label in labels {
            let old = user.scene();
            assert_eq!(user.click(label).scene() == old, label.ends_with("more"), "{label}");
            let after = outcome(&mut user);
            assert!(
                after.0.iter().zip(&before.0).all(|(a, b)| a.distance(*b) < 1e-3) && after.1 == before.1,
                "{label}"
            );
        }
    }
}

#[test]
fn a_number_field_works_out_sums_and_takes_back_what_it_cannot_read() {
    let (mut user, _folder) =
        User::with_scene("{name: a, transform: {position: [7, 0]}}, {name: b, transform: {position: [8, 1]}}");
    let xs = |user: &User| ["a", "b"].map(|name| user.position(name).x);
    user.pick(&["a", "b"]).fill("Transform position x", "5 kg");
    assert!(xs(&user) == [7.0, 8.0] && user.notice().contains("`kg` is not a unit"), "{}", user.notice());
    user.wait(40).click("Transform position x").write("12");
    assert_eq!(xs(&user), [12.0; 2]);
    assert!(xs(user.key(Key::Escape)) == [7.0, 8.0] && !user.document().is_modified());
    for (text, x) in [("2*3", 6.0), ("50 cm", 0.5), ("1/3*6", 2.0)] {
        assert_eq!(xs(user.wait(40).fill("Transform position x", text)), [x; 2]);
    }
    // Escape takes back this field, and not the one before.
    user.wait(40).click("Transform position x").write("4").key(Key::Tab).write("9").key(Key::Escape);
    assert_eq!([user.position("a"), user.position("b")], [Vec2::new(4.0, 0.0), Vec2::new(4.0, 1.0)]);
}

#[test]
fn a_group_takes_its_anchors_along_and_a_cut_joint_comes_back() {
    let (mut user, _folder) = User::with_scene(
        "{name: rig, children: [{id: bob, body: {type: dynamic}, colliders: [circle: {radius: 1}], joints: [distance: {to_anchor: [0, 3]}]}]},
         {name: tail, transform: {position: [4, 0]}, body: {type: dynamic}, joints: [distance: {to: bob}]}",
    );
    user.pick(&["rig"]).fill("Transform position x", "2");
    assert_eq!(user.entity("bob").def().joints[0].to_anchor, Some([2.0, 3.0]));
    let text = user.pick(&["rig"]).copy(Event::Cut);
    assert_eq!(user.paste(&text).entity("tail").def().joints[0].to.as_deref(), Some("bob"));
    let text = user.pick(&["tail"]).copy(Event::Copy);
    assert!(User::with_new_scene().paste(&text).notice().contains("`bob` were left out"));
    assert!(user.paste("hello").notice().contains("only a scene's text"));
}

#[test]
fn pasted_entities_still_find_their_files() {
    let (mut from, _folder) =
        User::with_files(&[("a.yaml", "{fulcrum: 1, entities: [{name: a, script: a.rhai}]}"), ("a.rhai", "")]);
    let mut example = User::start(Some(Request::OpenExample("platformer".into())));
    let (mut user, _other) = User::with_scene("");
    for text in [from.pick(&["a"]).copy(Event::Copy), example.pick(&["player"]).copy(Event::Copy)] {
        user.paste(&text);
    }
    let folder = user.document().scene().folder();
    let files = user.scene().files_in(folder);
    assert!(files.len() == 8 && files.iter().all(|name| folder.find(name).is_some()), "{files:?}");
}

#[test]
fn nothing_of_one_document_shows_in_the_next() {
    let text = "{fulcrum: 1, entities: [{name: a, sprite: {image: lost.png}}]}";
    let (mut user, folder) = User::with_files(&[("a.yaml", text), ("b.yaml", "{fulcrum: 1, entities: [name: a]}")]);
    assert_eq!(user.console().len(), 1);
    user.pick(&["a"]).click("Transform");
    assert!(user.0.query_by_label("Transform angle").is_none());
    user.0.state_mut().files.request(Request::Open(Some(folder.path().join("b.yaml"))));
    user.wait(4).pick(&["a"]).0.get_by_label("Transform angle");
    assert_eq!(user.console(), [""; 0]);
}

#[test]
fn a_path_is_warned_of_once_it_is_typed() {
    let (mut user, _folder) = User::with_scene("{name: a, sprite: {}}");
    user.pick(&["a"]).fill("Sprite image", "lost.png").wait(4);
    assert!(matches!(user.console()[..], [line] if line.contains("lost.png")), "{:?}", user.console());
}

#[test]
fn every_invalid_value_is_named_and_a_quick_click_seeks() {
    let (mut user, _folder) =
        User::with_scene("{name: a, colliders: [circle: {radius: -1}, {box: {size: [1, 1]}, friction: -1}]}");
    assert_eq!(
        user.pick(&["a"])
            .0
            .query_all_by_label_contains("must be")
            .filter(|it| it.accesskit_node().role() == Role::Label)
            .count(),
        2
    );
    let (mut user, _folder) = User::with_scene(BOX);
    let pos = user.key(Key::F5).wait(100).key(Key::F5).0.get_by_label("Timeline").rect().center();
    let last = user.document().scene().steps();
    user.0.hover_at(pos);
    user.wait(2);
    for pressed in [true, false] {
        user.0.input_mut().events.push(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    assert!(user.wait(3).document().scene().steps().abs_diff(last / 2) <= 1);
}
