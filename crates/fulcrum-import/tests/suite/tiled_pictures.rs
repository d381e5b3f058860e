//! Where Tiled draws a map's images and cells, and which way the map is seen.

use fulcrum_import::{Imported, Input, Options, read_scene};
use fulcrum_scene::{Color, Folder, SceneFile, Sprite};
use image::ImageFormat;

use crate::{assert_warns, image_file};

const SQUARE: &str = r#"tilewidth="16" tileheight="16""#;
const SET: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="4" columns="2">
    <image source="sheet" width="32" height="32"/></tileset>"#;

/// `sheet` is the true size of that image.
fn import(map: &str, content: &str, sheet: [u32; 2]) -> Imported<SceneFile> {
    let folder = Folder::in_memory([("sheet", image_file(sheet[0], sheet[1], ImageFormat::Bmp))]);
    let input = Input::from_bytes("file", format!("<map {map}>{content}</map>").as_bytes(), folder).unwrap();
    read_scene(&input, &Options::default()).unwrap()
}

/// Each digit is a tile, and `/` starts a row.
fn layer(name: &str, picture: &str) -> String {
    let rows: Vec<_> = picture.split('/').collect();
    let csv: Vec<_> = rows.concat().replace('.', "0").chars().map(String::from).collect();
    let (width, height) = (rows[0].len(), rows.len());
    format!(r#"<layer name="{name}" width="{width}" height="{height}"><data>{}</data></layer>"#, csv.join(","))
}

fn sprites(file: &SceneFile) -> Vec<&Sprite> {
    file.all_entities().filter_map(|entity| entity.sprite.as_ref()).collect()
}

#[test]
fn an_image_layer_is_offset_once_and_has_the_size_of_its_image() {
    for keys in
        [r#"y="64" offsetx="0" offsety="64""#, r#"y="64""#, r#"offsety="64""#, r#"y="9" offsetx="0" offsety="64""#]
    {
        let content =
            format!(r#"<imagelayer {keys}><image source="sheet" width="64" height="64" trans="ff00ff"/></imagelayer>"#);
        let imported = import(SQUARE, &content, [32, 48]);
        let sprite = sprites(&imported.value)[0];
        assert_eq!(imported.value.entities[0].transform.position[1] + sprite.offset[1] + 1.5, -4.0, "{keys}");
        assert_eq!((sprite.size, sprite.color_key), (Some([2.0, 3.0]), Some(Color::hex(0xff00ff))));
        assert_warns(&imported, "no longer 64 x 64");
    }
}

#[test]
fn a_sheet_is_cut_as_it_is_now() {
    for (sheet, corners) in [
        ([32, 32], &[[0, 16]][..]),
        ([32, 64], &[[0, 16], [16, 32], [0, 48]]),
        ([63, 47], &[[32, 0], [32, 16]]),
        ([15, 15], &[]),
    ] {
        let file =
            import(SQUARE, &[SET.replace("source", r##"trans="#00FF00" source"##), layer("a", "367")].concat(), sheet)
                .value;
        let regions: Vec<_> = sprites(&file).iter().map(|sprite| sprite.region.unwrap()).collect();
        assert_eq!(regions, Vec::from_iter(corners.iter().map(|&[x, y]| [x, y, 16, 16])));
        assert!(sprites(&file).iter().all(|sprite| sprite.color_key == Some(Color::hex(0x00ff00))));
    }
}

#[test]
fn hexagons_of_odd_sizes_keep_tileds_pitch() {
    for (length, side, pitch) in [(35, 17, 26.0), (34, 17, 25.0), (35, 16, 25.0), (34, 16, 25.0)] {
        let ends = "1...................1";
        for (axis, [width, height]) in [[length, 30], [30, length]].into_iter().enumerate() {
            let (name, picture) = if axis == 0 { ("x", ends.into()) } else { ("y", ends.replace("", "/")) };
            let map = format!(
                r#"orientation="hexagonal" tilewidth="{width}" tileheight="{height}" hexsidelength="{side}" staggeraxis="{name}""#
            );
            let file = import(&map, &[SET, &layer("a", picture.trim_matches('/'))].concat(), [32, 32]).value;
            let [first, last] =
                [0, 1].map(|index| file.entities[0].children[index].transform.position[axis] * height as f32);
            assert!(((last - first).abs() - 20.0 * pitch).abs() < 1e-3, "{map}: {first} {last}");
        }
    }
}

#[test]
fn ground_is_solid_from_the_side_and_not_from_above() {
    let (full, hill) = ("111111/111111/111111/111111", "....../...11./111111/111111");
    let (room, walls) = ("....../.1111./.1111./......", "111111/1....1/1....1/111111");
    let island = "....../.1111./111111/.1111.";
    for (layers, solid) in [
        (&[("Ground", full)][..], &[][..]),
        (&[("Tile Layer 1", full)], &[]),
        (&[("Ground", "111111/11.111/111111/111111"), ("Trees", hill)], &[]),
        (&[("Floor", room), ("Walls", walls)], &["Walls"]),
        (&[("Water", full), ("Terrain", island), ("Houses", room)], &[]),
        (&[("Ground", hill)], &["Ground"]),
        (&[("Ground", "111111/111111")], &["Ground"]),
        (&[("Ground", "111111/111111/111111")], &["Ground"]),
        (&[("Ground", island), ("Houses", "....../.111../....../......")], &["Ground"]),
        (&[("Ground", island), ("Houses", "....../.1111./....../......")], &[]),
        (&[("Ground", island), ("Houses", "1...../.1111./.1111./......")], &["Ground"]),
        (&[("Ground", island), ("Houses", "1...../.1111./11111./......")], &[]),
        (&[("Ground", walls)], &["Ground"]),
        (&[("Sky", full), ("Ground", hill), ("Details", hill)], &["Ground"]),
        (&[("Ground", hill), ("Trees", room)], &["Ground"]),
        (&[("Floor", "....../....../....../111111"), ("Walls", "1....1/1....1/1....1/......")], &["Floor", "Walls"]),
    ] {
        let content: String =
            [SET.into()].into_iter().chain(layers.iter().map(|(name, picture)| layer(name, picture))).collect();
        let imported = import(SQUARE, &content, [32, 32]);
        let found = imported.value.entities.iter().filter(|layer| !layer.colliders.is_empty());
        assert_eq!(Vec::from_iter(found.map(|layer| layer.name.as_deref().unwrap())), solid, "{layers:?}");
        assert_warns(&imported, "--solid LAYER");
    }
    let content = [SET, &layer("Ground", hill), &layer("Walls", room)].concat();
    let imported = import(&format!(r#"orientation="isometric" {SQUARE}"#), &content, [32, 32]);
    assert_eq!(Vec::from_iter(imported.value.entities.iter().map(|layer| layer.colliders.len())), [0, 8]);
    assert_warns(&imported, "took `Ground` for a floor");
}
