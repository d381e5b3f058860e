use std::sync::Arc;

use fulcrum_render::{Painter, View};
use fulcrum_scene::{Color, Folder, Scene};
use fulcrum2d::DebugFlags;
use glam::Vec2;

use crate::{BLUE, CAMERA, RED, extent, is_red, paint, picture, pixels, scene};

fn red_extent(scene: &Scene) -> [usize; 4] {
    extent(&paint(scene, DebugFlags::NONE), is_red)
}

#[test]
fn a_sprite_follows_turned_scaled_and_mirrored_parents() {
    let parent = "{transform: {position: [1, 0], angle: 90, scale: [-2, 1]},
        children: [{transform: {position: [1, 3]}, sprite: {color: red}}]}";
    // Its center is at (-2, -2), and it is one wide and two high.
    assert_eq!(red_extent(&scene(&[CAMERA, parent])), [25, 60, 34, 79]);
}

#[test]
fn the_overlay_stays_on_sprites_under_a_moving_root_between_layers() {
    let mut scene = scene(&[
        "{sprite: {size: [20, 20], color: '#000040'}}",
        "{id: root, physics_root: {}, children: [{children: [
            {body: {type: dynamic, velocity: [30, 0], spin: 200}, sprite: {size: [3, 2], color: red, offset: [1, 0]},
             colliders: [{box: {size: [3, 2]}, offset: [1, 0]}]}]}]}",
        "{camera: {height: 10}, children: [{transform: {position: [-4, 4]}, sprite: {color: blue}}]}",
    ]);
    let root = scene.find("root").unwrap();
    for frame in 0..6 {
        let t = frame as f32;
        let mut transform = scene.entity(root).unwrap().transform();
        (transform.position, transform.angle, transform.scale) = ([-0.4 * t, -0.4 * t], 12.0 * t, [1.0 - 0.07 * t; 2]);
        scene.set_transform(root, transform).unwrap();
        // Frames that end between steps, in each of which the body moves five pixels.
        scene.advance(0.7 / 60.0).unwrap();
        let sprite = red_extent(&scene);
        let both = paint(&scene, DebugFlags::SHAPES | DebugFlags::CENTERS);
        let overlay = extent(&both, |[_, g, _]| g > 60);
        assert!(sprite.iter().zip(overlay).all(|(a, b)| a.abs_diff(b) <= 1), "{sprite:?} {overlay:?}");
        let center = extent(&paint(&scene, DebugFlags::CENTERS), |[_, g, _]| g > 127);
        assert!([0, 1].iter().all(|&i| (center[i] + center[i + 2]).abs_diff(sprite[i] + sprite[i + 2]) <= 2));
        assert_eq!(extent(&both, |color| color == BLUE), [5, 5, 14, 14]);
    }
}

#[test]
fn the_engines_overlay_is_drawn_in_the_roots_frame() {
    let mut scene = scene(&[
        CAMERA,
        "{physics_root: {}, transform: {position: [1, 0], angle: 90, scale: [2, 2]}, children: [
            {transform: {position: [1, 1]}, body: {type: dynamic}, color: transparent,
             colliders: [circle: {radius: 0.3}], joints: [revolute: {}]}]}",
    ]);
    for _ in ["playing", "stopped"] {
        let mut world = scene.world_settings().clone();
        world.debug = DebugFlags::JOINTS;
        scene.set_world_settings(world).unwrap();
        let [left, top, right, bottom] = extent(&paint(&scene, DebugFlags::NONE), |[r, g, _]| r < 100 && g > 200);
        assert_eq!([left + right + 1, top + bottom + 1], [80, 60]);
        scene.stop();
    }
}

#[test]
fn bodies_are_drawn_between_steps() {
    let mut scene = scene(&[CAMERA, "{body: {type: kinematic, velocity: [60, 0]}, sprite: {color: red}}"]);
    scene.advance(1.2 / 60.0).unwrap();
    let first = red_extent(&scene)[0];
    scene.advance(0.5 / 60.0).unwrap();
    assert_eq!(red_extent(&scene)[0], first + 5);
}

#[test]
fn a_camera_keeps_its_children_in_place_as_it_zooms() {
    let camera = "{transform: {position: [70, 3], angle: 30, scale: [4, 4]}, camera: {},
        children: [{transform: {position: [2, 0]}, sprite: {color: red}}]}";
    assert_eq!(red_extent(&scene(&[camera])), [65, 45, 74, 54]);
}

#[test]
fn order_counts_across_the_hierarchy_and_then_the_file() {
    assert_eq!(pixels(&[CAMERA, "{sprite: {color: blue}, children: [sprite: {color: red}]}"])[5050], RED);
    assert_eq!(pixels(&[CAMERA, "{sprite: {color: blue}, children: [sprite: {color: red, order: -1}]}"])[5050], BLUE);
}

#[test]
fn changes_between_frames_are_drawn_and_the_rest_is_not_rebuilt() {
    let mut scene = scene(&[
        CAMERA,
        "{id: a, color: red, body: {}, children: [{id: b, colliders: [box: {size: [2, 2]}]}]}",
        "{id: c, transform: {position: [3, 3]}, color: teal, colliders: [circle: {radius: 1}]}",
    ]);
    let [a, b] = ["a", "b"].map(|id| scene.find(id).unwrap());
    let mut painter = Painter::new(Folder::default());
    let untouched = painter.draw(&scene).items.pop().unwrap().figure;
    let changes: [&dyn Fn(&mut Scene); 8] = [
        &|scene| scene.edit(a, |def| def.color = Some(Color::hex(0xff))).unwrap(),
        &|scene| scene.edit(a, |def| def.transform.scale = [2.0, 1.0]).unwrap(),
        &|scene| scene.set_pose(a, Vec2::NEG_ONE, 20.0).unwrap(),
        &|scene| scene.set_enabled(a, false).unwrap(),
        &|scene| scene.set_enabled(a, true).unwrap(),
        &|scene| _ = scene.spawn_copy(b, None, 0, |_| {}).unwrap(),
        &|scene| drop(scene.despawn(a).unwrap()),
        &Scene::stop,
    ];
    for (index, change) in changes.iter().enumerate() {
        let before = paint(&scene, DebugFlags::NONE);
        change(&mut scene);
        let (list, fresh) = (painter.draw(&scene), paint(&scene, DebugFlags::NONE));
        assert!(picture(&list, &scene).pixels().eq(fresh.pixels()) && fresh.pixels().ne(before.pixels()), "{index}");
        assert!(Arc::ptr_eq(&list.items.last().unwrap().figure, &untouched));
    }
}

#[test]
fn culling_leaves_out_only_what_does_not_show() {
    let row: Vec<_> =
        (-20..20).map(|x| format!("{{transform: {{position: [{x}, 0], angle: 45}}, sprite: {{}}}}")).collect();
    let scene = scene(&[CAMERA, &row.join(",")]);
    let mut painter = Painter::new(Folder::default());
    let culled = painter.draw_within(&scene, &View::of_camera(&scene).unwrap(), 1.0);
    assert_eq!(culled.items.len(), 11);
    assert!(picture(&culled, &scene).pixels().eq(picture(&painter.draw(&scene), &scene).pixels()));
}

#[test]
fn picking_finds_the_frontmost_shape_and_sees_through_holes() {
    let scene = scene(&[
        "{id: disc, sprite: {shape: circle, size: [4, 2]}}",
        "{id: frame, sprite: {size: [2, 2], thickness: 0.5}}",
        "{id: line, colliders: [polyline: {points: [[5, 0], [9, 0], [9, 4]]}]}",
    ]);
    let list = Painter::new(Folder::default()).draw(&scene);
    for (x, y, id) in [
        (0.0, 0.0, "disc"),
        (0.8, 0.0, "frame"),
        (2.05, 0.0, "disc"),
        (1.9, 0.9, ""),
        (7.0, 0.05, "line"),
        (8.0, 1.0, ""),
    ] {
        assert_eq!(list.pick(Vec2::new(x, y), 0.1), scene.find(id), "{x}, {y}");
    }
}
