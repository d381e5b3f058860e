use std::collections::BTreeSet;

use fulcrum_render::{GifWriter, Resolution};
use fulcrum2d::DebugFlags;

use crate::{BLUE, CAMERA, RED, paint, pixels, scene};

#[test]
fn y_is_up_and_holes_are_empty() {
    let frame = "{color: red, colliders: [polygon: {points: [[0, 0], [4, 0], [4, 4], [0, 4]], holes: [[[1, 1], [3, 1], [3, 3], [1, 3]]]}]}";
    let pixels = pixels(&[CAMERA, frame]);
    assert_eq!(pixels[45 * 100 + 55], RED);
    assert_eq!(pixels[35 * 100 + 75], [0; 3]);
    assert_eq!(pixels[55 * 100 + 55], [0; 3]);
}

#[test]
fn the_view_turns_with_its_camera() {
    let camera = "{transform: {position: [1, 0], angle: 90}, camera: {height: 10}}";
    let above = "{transform: {position: [1, 3]}, sprite: {color: red}}";
    assert_eq!(pixels(&[camera, above])[50 * 100 + 80], RED);
}

#[test]
fn sprites_are_drawn_by_order_and_disabled_ones_not_at_all() {
    let sprites =
        [CAMERA, "{sprite: {color: blue, order: 1}}", "{sprite: {color: red}}", "{enabled: false, sprite: {order: 2}}"];
    assert_eq!(pixels(&sprites)[50 * 100 + 50], BLUE);
}

#[test]
fn edges_are_anti_aliased() {
    let pixels = pixels(&[CAMERA, "{sprite: {shape: circle, size: [7, 7], color: red}}"]);
    let shades: BTreeSet<u8> = pixels.iter().filter(|pixel| pixel[1] == 0).map(|pixel| pixel[0]).collect();
    assert!(shades.len() > 10, "{shades:?}");
}

#[test]
fn the_overlay_marks_the_center_of_mass() {
    let scene =
        scene(&[CAMERA, "{color: red, body: {type: dynamic}, colliders: [{box: {size: [3, 3]}, offset: [2, 0]}]}"]);
    let center = |flags| paint(&scene, flags).pixels().nth(50 * 100 + 70).unwrap();
    assert_eq!(center(DebugFlags::NONE), RED);
    assert_ne!(center(DebugFlags::CENTERS), RED);
}

#[test]
fn a_gif_plays_back_its_pictures_and_keeps_time() {
    let mut scene =
        scene(&[CAMERA, "{body: {type: kinematic, velocity: [9, 4], spin: 200}, sprite: {size: [3, 2], color: red}}"]);
    let mut writer = GifWriter::new(Vec::new(), Resolution::new(100, 100).unwrap()).unwrap();
    let mut pictures = Vec::new();
    for _ in 0..9 {
        let picture = paint(&scene, DebugFlags::NONE);
        // The same picture twice makes one frame.
        for _ in 0..2 {
            writer.show(&picture).unwrap();
            writer.hold(1.0 / 60.0);
        }
        pictures.push(picture);
        scene.step().unwrap();
    }
    let file = writer.finish().unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&file[..]).unwrap();
    let mut screen = vec![[1, 2, 3]; 100 * 100];
    let mut hundredths = 0;
    for picture in pictures {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        for (i, rgba) in frame.buffer.chunks(4).enumerate().filter(|(_, rgba)| rgba[3] > 0) {
            screen[(top + i / width) * 100 + left + i % width] = [rgba[0], rgba[1], rgba[2]];
        }
        assert!(picture.pixels().eq(screen.iter().copied()));
        hundredths += frame.delay;
    }
    assert!(decoder.read_next_frame().unwrap().is_none());
    assert_eq!(hundredths, 30);
}

#[test]
fn a_pulley_is_drawn_as_its_rope() {
    let weight = "body: {type: dynamic}, color: transparent, colliders: [circle: {radius: 0.5}]";
    let pixels = pixels(&[
        CAMERA,
        &format!("{{id: a, transform: {{position: [-2.05, 0]}}, {weight}}}"),
        &format!("{{{weight}, joints: [pulley: {{to: a, ground: [0, 3.05], to_ground: [-2.05, 3.05]}}]}}"),
    ]);
    assert!(pixels[35 * 100 + 29][0] > 100 && pixels[19 * 100 + 40][0] > 100);
    assert!(pixels[45 * 100 + 40][0] < 30);
}

#[test]
fn what_holds_nothing_or_is_switched_off_is_not_drawn() {
    let picture = |keys: &str| {
        pixels(&[CAMERA, "{id: nail, transform: {position: [3, 3]}}", &format!("{{body: {{type: dynamic}}, {keys}}}")])
    };
    let bare = picture("");
    assert!(picture("joints: [distance: {to: nail}]") != bare && picture("colliders: [circle: {radius: 1}]") != bare);
    for keys in [
        "joints: [distance: {to: nail, enabled: false}]",
        "joints: [ignore: {to: nail}]",
        "colliders: [{circle: {radius: 1}, enabled: false}]",
    ] {
        assert!(picture(keys) == bare, "{keys}");
    }
}
