use std::io::Read;

use base64::Engine;
use fulcrum_import::{Format, Imported, Input, Options, read_scene};
use fulcrum_scene::{
    Body, BodyType, Collider, Color, Diagnostic, EntityDef, Folder, Form, Geometry, Property, Scene, SceneFile,
    Settings,
};
use glam::Vec2;

use crate::{assert_warns, source};

const YARD: &str = include_str!("../fixtures/yard.tmx");
const YARD_JSON: &str = include_str!("../fixtures/yard.tmj");

/// Tile 1 is plain, 2 has a wedge, 3 is marked solid, 4 has a box that nearly fills it,
/// 5 has a corbel and 6 an arch.
const TILESET: &str = r#"<tileset name="set" tilewidth="16" tileheight="16" tilecount="6">
 <image source="..\sheet.png" width="32" height="48"/>
 <tile id="1"><objectgroup><object><polygon points="0,0 16,0 0,8"/></object></objectgroup></tile>
 <tile id="2"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="3"><objectgroup><object x="0.2" y="-0.3" width="15.6" height="16.1"/></objectgroup></tile>
 <tile id="4"><objectgroup><object><polygon points="0,0 16,0 0,16"/></object></objectgroup></tile>
 <tile id="5"><objectgroup><object><polygon points="0,0 16,0 16,12 8,4 0,12"/></object></objectgroup></tile>
</tileset>"#;
const TEMPLATE: &str = r#"{"type": "template", "tileset": {"firstgid": 11, "source": "set.tsx"},
 "object": {"gid": 11, "name": "crate", "width": 32, "height": 16, "properties": [
  {"name": "bodyType", "value": "dynamic"}, {"name": "friction", "type": "float", "value": 0.25}]}}"#;

fn try_import(bytes: impl AsRef<[u8]>, solid: &[&str]) -> Result<Imported<SceneFile>, Diagnostic> {
    let folder = Folder::in_memory([("sheet.png", ""), ("части/set.tsx", TILESET), ("части/crate.tj", TEMPLATE)]);
    let mut options = Options::default();
    options.solid_layers = solid.iter().map(|&name| name.into()).collect();
    read_scene(&Input::from_bytes("file", bytes.as_ref(), folder)?, &options)
}

fn import(text: &str) -> SceneFile {
    try_import(text, &[]).unwrap().value
}

fn map(layers: &str) -> String {
    format!(
        r#"<map width="4" height="4" tilewidth="16" tileheight="16"><tileset firstgid="1" source="Части\SET.tsx"/>{layers}</map>"#
    )
}

fn row(name: &str, gids: &[u32]) -> String {
    let csv = gids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    format!(r#"<layer name="{name}" width="{}" height="1"><data encoding="csv">{csv}</data></layer>"#, gids.len())
}

fn objects(objects: &str) -> SceneFile {
    import(&map(&format!(r#"<objectgroup draworder="index">{objects}</objectgroup>"#)))
}

fn start(file: &SceneFile) -> Scene {
    Scene::start(file, &Settings::default()).unwrap()
}

/// The least and the greatest corner of the box around each collider, in the world.
pub fn boxes(file: &SceneFile) -> Vec<[f32; 4]> {
    let (scene, mut boxes) = (start(file), Vec::new());
    for entity in scene.entities() {
        for (_, _, form) in entity.forms() {
            let (points, radius) = match form {
                Form::Convex { points, radius } => (points.clone(), *radius),
                Form::Polyline { points, .. } => (points.clone(), 0.0),
                Form::Outline(outline) => (outline.rings().flatten().copied().collect(), 0.0),
            };
            let placed = || points.iter().map(|&point| entity.pose().transform_point2(point));
            let (min, max) =
                (placed().reduce(Vec2::min).unwrap() - radius, placed().reduce(Vec2::max).unwrap() + radius);
            boxes.push([min.x, min.y, max.x, max.y].map(|side| (side * 1e4).round() / 1e4));
        }
    }
    boxes
}

#[test]
fn layers_tiles_objects_and_properties_carry_over() {
    let imported = try_import(YARD, &[]).unwrap();
    assert_eq!(imported.warnings, []);
    let file = imported.value;
    assert_eq!(file.world.background, Some(Color::hex(0x203040)));
    assert_eq!(file.world.properties.get("title"), Some(&"Cour d'été".into()));
    assert_eq!(boxes(&file), [[4.0, -3.0, 5.0, -2.5], [1.0, -4.0, 5.0, -3.0], [1.0, -1.0, 2.0, 0.0]]);

    let [level, things, sky] = &file.entities[..] else { panic!("{file:?}") };
    let sprites: Vec<_> = level.children[0].children.iter().map(|tile| tile.sprite.as_ref().unwrap()).collect();
    let parts: Vec<_> = sprites.iter().map(|sprite| (sprite.region.unwrap(), sprite.tiling[0])).collect();
    assert_eq!(parts, [([19, 19, 16, 16], 1.0), ([1, 1, 16, 16], 2.0), ([19, 1, 16, 16], 2.0)]);
    assert_eq!(sprites[0].color, Some(Color { a: 128, ..Color::hex(0xff0000) }));

    let (ball, text) = (&things.children[0], things.children[1].text.as_ref().unwrap());
    assert_eq!((ball.id.as_deref(), ball.name.as_deref()), (Some("object-7"), Some("ball")));
    assert_eq!((ball.body.as_ref().unwrap().body_type, ball.colliders[0].density), (BodyType::Dynamic, 2.0));
    assert_eq!(ball.properties.get("class"), Some(&"toy".into()));
    assert_eq!(ball.properties.get("loot"), Some(&Property::Map([("coins", 3)].into_iter().collect())));
    assert_eq!((&*text.string, text.size, text.offset[0]), ("Hello", Some(1.0), 2.0));
    let sky = sky.sprite.as_ref().unwrap();
    assert_eq!((sky.tiling, sky.size, sky.offset), ([2.0, 1.0], Some([4.5, 2.25]), [2.25, -1.125]));
}

#[test]
fn a_map_reads_alike_however_it_was_saved() {
    let clean = import(YARD);
    let utf16: Vec<u8> = format!("\u{feff}{YARD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<u8> = YARD.chars().map(|letter| letter as u8).collect();
    let texts = [
        YARD_JSON.into(),
        YARD_JSON.replace(":16,", r#":"1.6e1","#).replace("tilelayer", "TileLayer").replace("[0, 0,", r#"["0", 0.0,"#),
        format!("\u{feff}{}", YARD.replace('\n', "\r\n")),
        YARD.replace("csv", "CSV").replace("orthogonal", "Orthogonal").replace("ellipse", "Ellipse"),
        YARD.replace("<map ", "<!DOCTYPE map SYSTEM \"map.dtd\"><map ").replace(r#"type="toy""#, r#"class="toy""#),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin]) {
        assert_eq!(try_import(&bytes, &[]).unwrap().value, clean, "{}", String::from_utf8_lossy(&bytes));
    }
    assert_eq!(SceneFile::parse(source(&clean.to_yaml().unwrap()).source().unwrap()).unwrap(), clean);
}

#[test]
fn json_from_before_tiled_1_2_is_read() {
    let file = import(
        r#"{"height": 1, "layers": [{"data": [1, 2], "height": 1, "width": 2, "type": "tilelayer"}],
        "properties": {"Lives": "3"}, "propertytypes": {"Lives": "int"}, "tileheight": 16, "tilewidth": 16,
        "tilesets": [{"firstgid": 1, "image": "sheet.png", "imagewidth": 32, "imageheight": 16, "tileheight": 16,
        "tilewidth": 16, "tileproperties": {"1": {"friction": "0.125"}},
        "tiles": {"1": {"objectgroup": {"objects": [{"width": 8, "height": 8}]}}}}]}"#,
    );
    assert_eq!(file.world.properties.get("Lives"), Some(&3.into()));
    assert_eq!((boxes(&file), file.entities[0].colliders[0].friction), (vec![[1.0, -0.5, 1.5, 0.0]], 0.125));
}

fn packed(method: &str, bytes: &[u8]) -> String {
    let mut packed = Vec::new();
    match method {
        "gzip" => _ = flate2::read::GzEncoder::new(bytes, Default::default()).read_to_end(&mut packed).unwrap(),
        "zlib" => _ = flate2::read::ZlibEncoder::new(bytes, Default::default()).read_to_end(&mut packed).unwrap(),
        "zstd" => packed = ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest),
        _ => packed = bytes.into(),
    }
    let text = base64::engine::general_purpose::STANDARD.encode(packed);
    map(&format!(
        r#"<layer name="a" width="3" height="1"><data encoding="base64" compression="{method}"> {text} </data></layer>"#
    ))
}

#[test]
fn every_encoding_gives_the_same_tiles_and_no_more_than_the_layer_holds() {
    let gids = [1, 0, 0x8000_0002];
    let clean = import(&map(&row("a", &gids)));
    for method in ["", "gzip", "zlib", "zstd"] {
        assert_eq!(import(&packed(method, gids.map(u32::to_le_bytes).as_flattened())), clean, "{method}");
        let error = try_import(packed(method, &[0; 1 << 16]), &[]).unwrap_err();
        assert_eq!(error.message, "expected 3 tiles (3 by 1), and the data has more");
    }
    let tiles = r#"<tile gid="1"/><tile/><tile gid="2147483650"/>"#;
    assert_eq!(import(&map(&format!(r#"<layer name="a" width="3" height="1"><data>{tiles}</data></layer>"#))), clean);
}

#[test]
fn chunks_may_lie_at_negative_positions_and_merge_across_their_edges() {
    let chunk = |x, y| format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">1,1</chunk>"#);
    let chunks = [chunk(0, -1), chunk(-2, -1), chunk(-2, 0), chunk(0, 0)].concat();
    let file = import(&map(&format!(r#"<layer name="Walls"><data encoding="csv">{chunks}</data></layer>"#)));
    assert_eq!(boxes(&file), [[-2.0, -1.0, 2.0, 1.0]]);
}

#[test]
fn a_tile_and_its_shapes_flip_diagonally_first() {
    for flags in 0..16 {
        let file = import(&map(&row("a", &[flags << 28 | 2])));
        // From the tile's center, with y down.
        let flipped = |mut point: Vec2| {
            if flags & 2 != 0 {
                point = Vec2::new(point.y, point.x);
            }
            point * Vec2::new(if flags & 8 != 0 { -1.0 } else { 1.0 }, if flags & 4 != 0 { 1.0 } else { -1.0 })
        };
        let corners = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.0]].map(Vec2::from);
        let Geometry::Polygon(wedge) = &file.entities[0].colliders[0].geometry else { panic!("{file:?}") };
        assert_eq!(wedge.points, corners.map(|corner| flipped(corner).to_array()), "{flags:04b}");
        let frame = file.entities[0].children[0].sprite.as_ref().unwrap().frame(None, 1.0);
        for corner in corners {
            assert!(frame.transform_point2(corner.with_y(-corner.y)).abs_diff_eq(flipped(corner), 1e-6), "{flags:04b}");
        }
    }
}

#[test]
fn large_tiles_stand_on_the_bottom_left_of_their_cell() {
    let tileset = |keys: &str| {
        let tile = r#"<tile id="5" x="2" y="3" width="32" height="48"><image source="sheet.png"/></tile>"#;
        let set = format!(r#"<tileset firstgid="10" {keys}><tileoffset x="8" y="-24"/>{tile}</tileset>"#);
        let sprite = import(&map(&[set, row("a", &[15])].concat())).entities[0].children[0].sprite.clone().unwrap();
        (sprite.region.unwrap(), sprite.size.unwrap(), sprite.offset)
    };
    assert_eq!(tileset(""), ([2, 3, 32, 48], [2.0, 3.0], [1.0, 2.5]));
    assert_eq!(tileset(r#"tilerendersize="grid""#), ([2, 3, 32, 48], [1.0, 1.0], [0.25, 0.5]));
}

#[test]
fn objects_of_every_shape_turn_clockwise_about_their_position() {
    for (inside, kind, expected) in [
        ("", "box", [0.0, -4.0, 1.0, -2.0]),
        ("<ellipse/>", "polygon", [0.0, -4.0, 1.0, -2.0]),
        ("<capsule/>", "capsule", [0.0, -4.0, 1.0, -2.0]),
        (r#"<polygon points="0,0 32,0 8,8 0,48"/>"#, "polygon", [-2.0, -4.0, 1.0, -2.0]),
        (r#"<polyline points="0,0 16,0 16,0 16,-16"/>"#, "polyline", [1.0, -3.0, 2.0, -2.0]),
    ] {
        let file = objects(&format!(r#"<object x="16" y="32" width="32" height="16" rotation="90">{inside}</object>"#));
        assert_eq!((file.entities[0].children[0].colliders[0].geometry.key(), boxes(&file)), (kind, vec![expected]));
    }
    let point = objects(r#"<object x="16" y="32"><point/></object>"#);
    assert_eq!((point.entities[0].children[0].transform.position, boxes(&point)), ([1.0, -2.0], vec![]));
}

#[test]
fn a_template_gives_what_its_instance_does_not() {
    let own = r#"<properties><property name="friction" type="float" value="1"/></properties>"#;
    let file = objects(&format!(
        r#"<object template="части/crate.tj" x="16"/><object template="части/crate.tj" gid="2147483650" height="32">{own}</object>"#
    ));
    assert_eq!(boxes(&file), [[1.0, 0.0, 3.0, 1.0], [0.0, 1.0, 2.0, 2.0]]);
    let crates = file.entities[0].children.iter().map(|entity| {
        assert_eq!(
            (entity.name.as_deref(), entity.body.as_ref().unwrap().body_type),
            (Some("crate"), BodyType::Dynamic)
        );
        let sprite = entity.sprite.as_ref().unwrap();
        (entity.colliders[0].friction, sprite.image.as_deref().unwrap(), sprite.flip_x)
    });
    assert_eq!(crates.collect::<Vec<_>>(), [(0.25, "sheet.png", false), (1.0, "sheet.png", true)]);
}

#[test]
fn a_tileset_may_align_its_objects_otherwise() {
    for (alignment, center) in [("unspecified", [0.5, 0.5]), ("center", [0.0, 0.0]), ("topright", [-0.5, -0.5])] {
        let text = YARD.replace("margin=", &format!(r#"objectalignment="{alignment}" margin="#));
        let file = import(&text.replace("</map>", r#"<objectgroup><object gid="1"/></objectgroup></map>"#));
        assert_eq!(file.entities[3].children[0].transform.position, center, "{alignment}");
    }
}

#[test]
fn solid_layers_are_chosen_by_flag_then_by_property_then_by_name() {
    // For each layer: how many solid colliders it has, and how many sensors.
    let counts = |layers: &[(&str, u32)], chosen: &[&str]| {
        let layers: String = layers.iter().map(|&(name, gid)| row(name, &[1, 0, gid])).collect();
        let count = |layer: &EntityDef, sensor| layer.colliders.iter().filter(|c| c.sensor == sensor).count();
        let file = try_import(map(&layers), chosen).unwrap().value;
        file.entities.iter().map(|layer| (count(layer, false), count(layer, true))).collect::<Vec<_>>()
    };
    let level = [("Background", 0), ("upperPlatforms", 2), ("Trees", 2), ("Coins", 2), ("Ground", 3)];
    assert_eq!(counts(&level, &[]), [(0, 0), (2, 0), (1, 0), (0, 1), (1, 0)]);
    assert_eq!(counts(&level, &["background", "Ground"]), [(1, 0), (0, 0), (0, 0), (0, 0), (2, 0)]);
    assert_eq!(counts(&[("Ground", 0), ("Collision", 0)], &[]), [(0, 0), (1, 0)]);
    assert_eq!(counts(&[("Tile Layer 1", 0)], &[]), [(1, 0)]);
    assert_eq!(counts(&[("Tile Layer 1", 0)], &["none"]), [(0, 0)]);
    assert_eq!(counts(&[("a", 0), ("b", 0)], &[]), [(0, 0), (0, 0)]);
    let error = try_import(YARD, &["flor"]).unwrap_err();
    assert_eq!(error.message, "no layer is called `flor`; the map has `level`, `floor`, `things`, `sky`");
}

#[test]
fn a_hidden_layer_collides_and_does_not_show() {
    let file = import(&map(&row("Collision", &[1]).replace("name=", r#"visible="0" name="#)));
    assert_eq!(boxes(&file), [[0.0, -1.0, 1.0, 0.0]]);
    assert_eq!(file.entities[0].children[0].sprite.as_ref().unwrap().color.unwrap().a, 0);
}

#[test]
fn a_box_slides_over_a_floor_of_mixed_tiles_without_a_snag() {
    // Whole cells, corbels, arches and boxes that were drawn by hand, in turn.
    let floor: Vec<u32> = [1, 5, 4, 6, 6, 0x8000_0005, 0x4000_0004].into_iter().cycle().take(120).collect();
    let mut file = import(&map(&row("floor", &floor)));
    let (mut slider, mut body) = (EntityDef::default(), Body::new(BodyType::Dynamic));
    let mut collider = Collider::new(Geometry::rectangle([1.0; 2]));
    (body.velocity, collider.friction) = ([9.7, 0.0], 0.0);
    (slider.id, slider.body, slider.colliders) = (Some("box".into()), Some(body), vec![collider]);
    slider.transform.position = [1.0, 0.5];
    file.entities.push(slider);
    let mut scene = start(&file);
    for step in 0..600 {
        scene.step().unwrap();
        let velocity = scene.entity(scene.find("box").unwrap()).unwrap().body().unwrap().velocity();
        assert!(velocity.abs_diff_eq(Vec2::new(9.7, 0.0), 0.01), "step {step}: {velocity}");
    }
}

#[test]
fn other_orientations_place_their_cells() {
    let layer = r#"<layer name="solid" width="2" height="2"><data encoding="csv">0,1,1,0</data></layer>"#;
    for (keys, expected) in [
        (r#""isometric""#, [[2.0, -1.5, 3.0, -0.5], [1.0, -1.5, 2.0, -0.5]]),
        (r#""staggered" staggeraxis="y" staggerindex="odd""#, [[1.0, -1.0, 2.0, 0.0], [0.5, -1.5, 1.5, -0.5]]),
        (
            r#""hexagonal" hexsidelength="8" staggeraxis="x" staggerindex="even""#,
            [[0.75, -1.0, 1.75, 0.0], [0.0, -2.5, 1.0, -1.5]],
        ),
    ] {
        let imported = try_import(map(layer).replace("<map", &format!("<map orientation={keys}")), &[]).unwrap();
        assert_eq!(boxes(&imported.value), expected, "{keys}");
        assert_warns(&imported, "with no gravity");
    }
}

#[test]
fn whatever_is_dropped_or_guessed_is_named() {
    for (from, to, warning) in [
        ("sheet.png", "gone.png", "gone.png: no such file; a placeholder"),
        ("0,0,0,4", "9,0,0,4", "dropped tile 9, which no tileset has"),
        (r#"name="solid""#, r#"name="other""#, "took things in `floor` to be solid"),
        (r#"value="true""#, r#"value="false""#, "nothing marks any ground"),
        ("repeatx", r#"parallaxx="0.5" repeatx"#, "parallax"),
        ("repeatx", r#"mode="multiply" repeatx"#, "blend mode `multiply`"),
        ("<image ", r#"<image trans="pink" "#, "`pink` is no color"),
        ("</tile>", "<animation/></tile>", "animated tiles of `sheet`"),
        ("16,-8", "8,0", "less than 1 mm thick"),
        ("16,-8", "15.8,-8", "onto the tile's edge"),
        ("dynamic", "rubber", "`bodyType` has no value that physics can use"),
        (r#"type="int""#, r#"type="vec2""#, "unknown type `vec2`"),
        ("halign", r#"bold="1" halign"#, "style `bold`"),
        ("</map>", "<lights/></map>", "skipped `lights`"),
    ] {
        let imported = try_import(YARD.replace(from, to), &[]).unwrap();
        assert_warns(&imported, warning);
        start(&imported.value);
    }
}

#[test]
fn faults_have_their_file_and_line() {
    let deep = format!("{}{}", "<group>".repeat(100), "</group>".repeat(100));
    for (text, start, cause) in [
        (YARD.replace("1,1,2,2", "1,1,x,2"), "file:23:5:", "expected a tile id, not `x`"),
        (YARD.replace("1,1,2,2", "1,1,2"), "file:21:", "the data has 7"),
        (YARD.replace("csv", "base64"), "file:21:", "not base64"),
        (YARD.replace(r#"y="8""#, r#"y="8,5""#), "file:40:", "in `y`, not `8,5`"),
        (YARD.replace(r#"width="4""#, r#"width="99999999""#), "file:17:", "limit of 67108864 cells"),
        (YARD.replace("orthogonal", "oblique"), "file:2:", "orientation `oblique` is not read"),
        (YARD[..YARD.find("<group").unwrap()].into(), "file:16:", "cut short"),
        (YARD_JSON.replace(r#""offsety":32"#, r#""offsety":"low""#), "file:4:", "in `offsety`, not `low`"),
        (YARD_JSON[..YARD_JSON.find("things").unwrap()].into(), "file:8:", "cut short"),
        (map("").replace("SET", "gone"), "file:1:", "cannot find the tileset `Части/gone.tsx`"),
        (map("").replace("SET.tsx", "crate.tj"), "file:1:", "is a template, not a tileset"),
        (map(&deep), "file:1:", "limit of 64 levels"),
        (TILESET.into(), "file:1:", "a Tiled tileset, not a map"),
        (TEMPLATE.into(), "file:1:", "a Tiled template, not a map"),
    ] {
        assert_eq!(source(&text).format(), Format::Tiled);
        let error = try_import(text, &[]).unwrap_err().to_string();
        assert!(error.starts_with(start) && error.contains(cause), "{error}");
    }
}
