use fulcrum_render::{Painter, Picture};
use fulcrum_scene::Folder;

use crate::{BLACK, BLUE, CAMERA, RED, extent, is_red, picture, scene};

const GREEN: [u8; 3] = [0, 255, 0];

/// Red and blue above, green and nothing below.
fn quarters() -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 2);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette([RED, BLUE, GREEN, [255; 3]].concat());
    encoder.set_trns([255, 255, 255, 0].as_slice());
    encoder.write_header().unwrap().write_image_data(&[0, 1, 2, 3]).unwrap();
    file
}

fn draw(entities: &str) -> (Picture, Vec<String>) {
    let cut = quarters()[..60].to_vec();
    let mut painter = Painter::new(Folder::in_memory([("art/a.png", quarters()), ("cut.png", cut)]));
    let scene = scene(&[CAMERA, entities]);
    let picture = picture(&painter.draw(&scene), &scene);
    (picture, painter.take_warnings().iter().map(ToString::to_string).collect())
}

/// The colors in the middle of each quarter of a sprite with these keys, in reading order.
fn corners(keys: &str) -> [[u8; 3]; 4] {
    let (picture, warnings) = draw(&format!(r"{{sprite: {{image: '.\Art\A.PNG', size: [6, 6], {keys}}}}}"));
    assert!(warnings.is_empty(), "{warnings:?}");
    [3434, 3465, 6534, 6565].map(|index| picture.pixels().nth(index).unwrap())
}

#[test]
fn an_image_is_upright_and_can_be_flipped_turned_and_tinted() {
    assert_eq!(corners(""), [RED, BLUE, GREEN, BLACK]);
    assert_eq!(corners("flip_x: true"), [BLUE, RED, BLACK, GREEN]);
    assert_eq!(corners("flip_y: true"), [GREEN, BLACK, RED, BLUE]);
    assert_eq!(corners("angle: 90"), [BLUE, BLACK, RED, GREEN]);
    assert_eq!(corners("color: '#ff800080'"), [[128, 0, 0], BLACK, [0, 64, 0], BLACK]);
}

#[test]
fn a_region_repeats_and_takes_nothing_from_its_neighbors() {
    assert_eq!(corners("region: [0, 0, 2, 1], tiling: [1, 3]"), [RED, BLUE, RED, BLUE]);
    let (picture, _) = draw("{sprite: {image: art/a.png, region: [0, 0, 1, 1], size: [4, 2], anchor: [0, 0]}}");
    assert_eq!(extent(&picture, |color| color == RED), [50, 30, 89, 49]);
    let (picture, _) = draw("{sprite: {image: art/a.png, size: [8, 8], tiling: [2, 2], smooth: false}}");
    assert_eq!(extent(&picture, |color| color == RED), [10, 10, 69, 69]);
}

#[test]
fn a_sprite_with_no_size_is_a_meter_high_and_keeps_its_proportions() {
    let (picture, _) = draw("{sprite: {image: art/a.png, region: [0, 0, 2, 1], smooth: false}}");
    assert_eq!(extent(&picture, is_red), [40, 45, 49, 54]);
}

#[test]
fn no_seam_shows_between_tiles_at_any_angle() {
    let tile = |i| {
        format!("{{sprite: {{image: art/a.png, region: [0, 0, 1, 1], size: [3.33, 20], offset: [{}, 0]}}}}", 3.33 * i)
    };
    for angle in [0, 17] {
        let tiles = [-2.0, -1.0, 0.0, 1.0, 2.0].map(tile).join(",");
        let (picture, _) = draw(&format!("{{transform: {{angle: {angle}}}, children: [{tiles}]}}"));
        assert!(picture.pixels().all(|color| color == RED));
    }
}

#[test]
fn an_image_that_cannot_be_shown_gets_one_warning_and_a_placeholder() {
    for (keys, cause) in [
        ("image: gone.png", "gone.png: no such file"),
        ("image: cut.png", "cut.png: cannot read the image"),
        ("image: art/a.png, region: [2, 0, 1, 1]", "outside the image"),
    ] {
        let (picture, warnings) = draw(&format!("{{sprite: {{{keys}}}}}, {{sprite: {{{keys}}}}}"));
        assert!(warnings.len() == 1 && warnings[0].contains(cause), "{warnings:?}");
        assert_eq!(extent(&picture, |[_, _, b]| b > 30), [45, 45, 54, 54]);
    }
}

#[test]
fn a_cut_leaves_the_picture_as_it_was_but_for_the_hole() {
    use fulcrum2d::{Cut, QueryFilter, Shape, Shatter};

    let sprites = ["image: art/a.png, smooth: false", "color: red", "color: red, shape: circle"];
    let parts = ["colliders: [box: {size: [6, 6]}]", "children: [{colliders: [box: {size: [6, 6]}]}]"];
    for (sprite, part) in sprites.into_iter().flat_map(|sprite| parts.map(|part| (sprite, part))) {
        let slab = format!(
            "{{transform: {{angle: 20, scale: [-1, 1.2]}}, body: {{}}, sprite: {{size: [6, 6], {sprite}}}, {part}}}"
        );
        let (mut scene, mut painter) =
            (scene(&[CAMERA, &slab]), Painter::new(Folder::in_memory([("art/a.png", quarters())])));
        scene.stop();
        scene.play().unwrap();
        let mut paint = |scene: &fulcrum_scene::Scene| {
            let mut list = painter.draw(scene);
            // A part with no sprite of its own shows its collider.
            list.items.retain(|item| item.stroke.is_none());
            Vec::from_iter(picture(&list, scene).pixels())
        };
        let before = paint(&scene);
        let hole = Cut::carve(Shape::circle(1.0).unwrap(), [0.0, 1.5]);
        for cut in
            [hole, Cut::slice([[-9.0, -1.0], [9.0, -2.0]]), Cut::shatter([0.0, -1.0], Shatter::default().shards(3))]
        {
            assert!(!scene.cut_all(&cut, QueryFilter::default()).unwrap().is_empty());
            let (after, mut seams) = (paint(&scene), 0);
            for (i, (old, new)) in before.iter().zip(after).enumerate() {
                let from_hole = glam::vec2((i % 100) as f32 - 49.5, (i / 100) as f32 - 34.5).length();
                assert!(from_hole > 9.0 || new.iter().all(|&part| part < 20), "{sprite}, {part}: pixel {i}");
                seams += usize::from(from_hole > 11.0 && (0..3).any(|i| old[i].abs_diff(new[i]) > 140));
            }
            assert!(seams < 150, "{sprite}, {part}: {seams} pixels differ");
        }
    }
}

#[test]
fn a_color_key_clears_its_color_for_its_own_sprite_alone() {
    let keyed = "{sprite: {image: art/a.png, size: [6, 6], smooth: false, color_key: '#ff0000'}}";
    let top_left = |entities: &str| draw(entities).0.pixels().nth(3434).unwrap();
    assert_eq!(corners("smooth: false, color_key: '#ff0000'"), [BLACK, BLUE, GREEN, BLACK]);
    assert_eq!(top_left(&format!("{}, {keyed}", keyed.replace("ff0000", "0000ff"))), RED);
}
