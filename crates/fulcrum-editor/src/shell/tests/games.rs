//! What making a game takes: prefabs, script files, and arranging many things.

use std::fs;

use super::actions::Action;
use super::*;
use crate::document::Edge;

const TWO: &str = "{name: a, colliders: [{box: {size: [2, 2]}, friction: 0.1}]},
    {name: b, transform: {position: [5, 3], angle: 90}, colliders: [box: {size: [4, 1]}]}";

fn radii(user: &User) -> Vec<f32> {
    let radius = |entity: EntityRef| {
        if let Geometry::Circle(it) = &entity.def().colliders[0].geometry { it.radius } else { 0.0 }
    };
    user.document().scene().entities().map(radius).collect()
}

#[test]
fn a_prefab_is_made_repeated_overridden_and_changed_for_all() {
    let (mut user, folder) =
        User::with_scene("{name: coin, transform: {position: [1, 1]}, colliders: [circle: {radius: 0.5}]}");
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    user.pick(&["coin"]).act(Action::SavePrefab).click("Write").act(Action::Repeat).click("Repeat");
    let places = user.document().scene().entities().map(|it| (it.name().into_owned(), it.transform().position[0]));
    assert_eq!(Vec::from_iter(places), [1.0, 2.0, 3.0, 4.0].map(|x| ("coin".into(), x)));

    user.pick(&["coin"]).fill("Collider 1 radius", "2").save();
    assert_eq!(["prefab: coin.scene.yaml", "radius"].map(|word| read("a.scene.yaml").matches(word).count()), [4, 1]);
    fs::write(folder.path().join("coin.scene.yaml"), read("coin.scene.yaml").replace("0.5", "0.25")).unwrap();
    user.until(|user| radii(user) == [2.0, 0.25, 0.25, 0.25]);
    assert!(!user.document().is_modified());

    user.click("Apply the prefab").click("Write").wait(4);
    assert_eq!(radii(&user), [2.0; 4]);
    user.fill("Collider 1 radius", "3").click("Revert the prefab").save();
    assert!(radii(&user) == [2.0; 4] && !read("a.scene.yaml").contains("radius"));
    user.click("Unpack the prefab").save();
    assert_eq!(read("a.scene.yaml").matches("prefab").count(), 3);
}

#[test]
fn a_scene_that_changes_on_disk_is_reloaded_unless_that_would_lose_work() {
    let (mut user, folder) = User::with_scene("{name: a, colliders: [circle: {radius: 1}]}");
    let write = |radius: &str| {
        let text = format!("{{fulcrum: 1, entities: [{{name: a, colliders: [circle: {{radius: {radius}}}]}}]}}");
        fs::write(folder.path().join("a.scene.yaml"), text).unwrap();
    };
    write("x");
    user.until(|user| !user.console().is_empty());
    write("2");
    user.until(|user| radii(user) == [2.0]);
    user.pick(&["a"]).fill("Collider 1 radius", "3");
    write("4");
    user.until(|user| user.console().iter().any(|line| line.contains("not reloaded")));
    assert_eq!(radii(&user), [3.0]);
}

#[test]
fn a_script_file_is_made_typed_into_and_shows_its_errors_and_its_state() {
    let (mut user, folder) = User::with_scene("{name: Hero, script: {source: '// Hello'}}");
    user.pick(&["Hero"]).click("New script file…").click("Write").wait(4).click("Script text");
    user.press(Modifiers::COMMAND, Key::End).key(Key::Enter).write("fn start() { this.state.lives = 3");
    user.0.get_by_label_contains("Line 2: ");
    user.write("; this.walk(1); }");
    assert!(user.0.query_by_label_contains("Line 2: ").is_none());
    user.key(Key::F5).wait(5).0.get_by_label("lives");
    user.0.get_by_label_contains("Line 2: ");
    assert!(fs::read_to_string(folder.path().join("hero.rhai")).unwrap().ends_with("this.walk(1); }"));
}

#[test]
fn a_change_goes_to_all_that_is_selected() {
    let (mut user, _folder) = User::with_scene(TWO);
    let values = |user: &User| {
        ["a", "b"].map(|name| user.entity(name).def().colliders.clone()).map(|it| (it[0].density, it[0].friction))
    };
    user.pick(&["a", "b"]).fill("Collider 1 density", "4");
    assert_eq!(values(&user), [(4.0, 0.1), (4.0, 0.5)]);
    assert_eq!(values(user.click("Give all this collider 1 friction")), [(4.0, 0.5); 2]);
    assert_eq!(values(user.act(Action::Undo).act(Action::Undo)), [(1.0, 0.1), (1.0, 0.5)]);
}

#[test]
fn things_are_aligned_and_flipped_by_what_is_drawn() {
    let (mut user, _folder) = User::with_scene(TWO);
    user.pick(&["a", "b"]).act(Action::Align(Edge(1, 0.0))).act(Action::Flip(0));
    assert_eq!([user.position("a"), user.position("b")], [Vec2::new(4.5, 0.0), Vec2::new(-0.5, 1.0)]);
    assert_eq!(user.entity("b").transform().angle, -90.0);
}

#[test]
fn what_is_locked_or_hidden_is_passed_over_and_still_plays() {
    for verb in ["Lock a", "Hide a"] {
        let (mut user, _folder) = User::with_scene(TWO);
        assert!(user.click(verb).click_at([0.0, 0.0]).document().selection().is_empty());
        user.pick(&["a"]).key(Key::ArrowUp).key(Key::W).drag([0.0, 0.0], [2.0, 0.0]).key(Key::Q);
        assert_eq!(user.position("a"), Vec2::ZERO);
        assert_eq!(user.key(Key::F5).click_at([0.5, 0.5]).document().selected_names(), ["a"]);
    }
}

#[test]
fn a_sprite_is_resized_by_its_handles_and_fitted() {
    let (mut user, _folder) = User::with_scene(
        "{name: a, sprite: {size: [2, 2], anchor: [0, 0]}}, {sprite: {size: [20, 1], offset: [0, -5]}}",
    );
    let corner = user.pick(&["a"]).on_screen([2.0, 2.0]) + vec2(6.0, -6.0);
    let shift = user.on_screen([2.0, 1.0]) - user.on_screen([0.0, 0.0]);
    user.drag_on_screen(PointerButton::Primary, corner, corner + shift);
    let sprite = |user: &User| user.entity("a").def().sprite.clone().map(|it| (it.size.unwrap(), it.offset)).unwrap();
    assert_eq!((sprite(&user), user.position("a")), (([4.0, 3.0], [0.0; 2]), Vec2::ZERO));
    user.add_box_collider().fill("Collider 1 size x", "1").click("Fit to collider");
    assert_eq!(sprite(&user), ([1.0, 3.0], [1.5, 0.0]));
}

#[test]
fn limits_and_axes_are_dragged_in_mirrored_and_scaled_frames() {
    for scale in [1.0f32, -2.0] {
        let scene = |joint: &str| {
            let entities = format!("{{transform: {{scale: [{scale}, {}]}}, children: [{{id: post, body: {{}}}},
                {{name: a, body: {{type: dynamic}}, joints: [{joint}]}}]}}, {{sprite: {{size: [20, 1], offset: [0, -5]}}}}", scale.abs());
            User::with_scene(&entities)
        };
        let (mut user, _folder) = scene("revolute: {to: post, limits: [-30, 90]}");
        let origin = user.pick(&["a"]).on_screen([0.0; 2]);
        user.drag_on_screen(
            PointerButton::Primary,
            origin - vec2(0.0, 52.0),
            origin + vec2(40.0 * scale.signum(), -40.0),
        );
        assert!(
            matches!(&user.entity("a").def().joints[0].kind, JointKind::Revolute(it) if it.limits == Some([-30.0, 45.0]))
        );

        let (mut user, _folder) = scene("prismatic: {to: post, axis: [0, 1], limits: [-1, 2]}");
        let handle = |user: &User, y: f32| user.on_screen([0.0, y * scale.abs()]) - vec2(14.0, 0.0);
        let (origin, from, to) = (user.pick(&["a"]).on_screen([0.0; 2]), handle(&user, -1.0), handle(&user, -2.0));
        user.drag_on_screen(PointerButton::Primary, from, to);
        user.drag_on_screen(PointerButton::Primary, origin - vec2(0.0, 44.0), origin + vec2(60.0, 0.0));
        let JointKind::Prismatic(slider) = &user.entity("a").def().joints[0].kind else { panic!() };
        assert_eq!((slider.limits, slider.axis), (Some([-2.0, 2.0]), [scale.signum(), 0.0]));
    }
}

#[test]
fn an_added_file_lands_in_view_and_weighs_the_same_in_pixels() {
    let level = "{fulcrum: 1, world: {units_per_meter: 100}, entities: [colliders: [box: {size: [2000, 100]}]]}";
    let ball = "{fulcrum: 1, entities: [{name: ball, transform: {position: [500, 0]}, body: {type: dynamic}, colliders: [box: {size: [1, 1]}]}]}";
    let (mut user, folder) = User::with_files(&[("a.yaml", level), ("b.yaml", ball)]);
    user.0.state_mut().files.request(Request::Add(Some(folder.path().join("b.yaml"))));
    user.wait(4).click("Create").click("Dynamic box");
    assert!(user.position("ball").length() < 50.0);
    for name in ["ball", "Box"] {
        assert!((user.entity(name).mass_properties().unwrap().mass - 1.0).abs() < 1e-3, "{name}");
    }
}
