use std::f32::consts::PI;

use fulcrum_import::trace_sprite;
use fulcrum_scene::{Geometry, Image, Sprite};
use fulcrum2d::Outline;
use glam::Vec2;

/// Pixel art, in which `#` is opaque.
use image::ImageFormat;

use crate::image_file;

fn art(rows: &[&str]) -> Image {
    let pixel = |x: u32, y: u32| [9, 9, 9, if rows[y as usize].as_bytes()[x as usize] == b'#' { 255 } else { 0 }];
    Image::from_fn(rows[0].len() as u32, rows.len() as u32, pixel).unwrap()
}

fn traced(sprite: &Sprite, image: &Image, tolerance: Option<f32>) -> Outline {
    let Geometry::Polygon(polygon) = trace_sprite(sprite, image, 1.0, tolerance).unwrap().geometry else { panic!() };
    let parts = polygon.parts.into_iter().flat_map(|part| part.holes.into_iter().chain([part.points]));
    Outline::new(parts.chain(polygon.holes).chain([polygon.points])).unwrap()
}

fn sized(width: f32, height: f32) -> Sprite {
    let mut sprite = Sprite::default();
    sprite.size = Some([width, height]);
    sprite
}

#[test]
fn pixel_art_is_traced_exactly_with_its_holes_and_parts() {
    let outline = traced(&sized(8.0, 4.0), &art(&["###....#", "#.#.....", "###..##.", ".....##."]), None);
    assert_eq!((outline.area(), outline.parts().len(), outline.rings().len()), (13.0, 3, 4));
    assert_eq!(outline.rings().flatten().count(), 16);
}

#[test]
fn a_soft_edge_is_traced_to_the_tolerance() {
    let ring = Image::from_fn(128, 128, |x, y| {
        let radius = Vec2::new(x as f32 - 63.5, y as f32 - 63.5).length();
        [0, 0, 0, (255.0 * (20.5 - (radius - 40.0).abs())) as u8]
    });
    let counts = [0.2, 1.0].map(|tolerance| {
        let outline = traced(&sized(128.0, 128.0), ring.as_ref().unwrap(), Some(tolerance));
        assert!((outline.area() / (PI * 3200.0) - 1.0).abs() < 0.01);
        let edges = outline.rings().flat_map(|ring| ring.windows(2));
        let stray = edges.map(|edge| ((edge[0].midpoint(edge[1]).length() - 40.0).abs() - 20.0).abs());
        // The edge itself is found to a tenth of a pixel.
        assert!(stray.fold(0.0, f32::max) <= tolerance + 0.1);
        outline.rings().flatten().count()
    });
    assert!(counts[1] < counts[0] && counts[1] < 100, "{counts:?}");
}

#[test]
fn the_outline_follows_region_anchor_flip_and_angle() {
    let mut sprite = sized(4.0, 2.0);
    sprite.region = Some([2, 0, 2, 2]);
    sprite.anchor = [0.0, 0.0];
    sprite.flip_x = true;
    sprite.angle = 90.0;
    sprite.offset = [10.0, 0.0];
    // The top left pixel of the region is flipped to (3, 1.5), and then turned.
    let outline = traced(&sprite, &art(&["###.", "##..", "####"]), None);
    assert!(outline.centroid().abs_diff_eq(Vec2::new(8.5, 3.0), 1e-5) && (outline.area() - 2.0).abs() < 1e-5);
}

#[test]
fn a_tiled_sprite_is_traced_in_every_repeat() {
    let mut sprite = sized(6.0, 1.0);
    sprite.tiling = [3.0, 1.0];
    assert_eq!(traced(&sprite, &art(&["#."]), None).parts().len(), 3);
}

#[test]
fn a_blank_image_is_refused() {
    let error = trace_sprite(&Sprite::default(), &art(&["..", ".."]), 1.0, None).unwrap_err();
    assert!(error.message.contains("transparent"));
}

#[test]
fn every_format_is_read_and_its_color_key_is_left_out_of_the_outline() {
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Gif] {
        let file = image_file(3, 2, format);
        let (image, mut sprite) = (Image::decode("file", &file).unwrap(), sized(3.0, 2.0));
        assert_eq!(image.pixels()[..2], [[255, 0, 255, 255], [255, 0, 0, 255]]);
        assert_eq!(traced(&sprite, &image, None).area(), 6.0);
        sprite.color_key = Some(fulcrum_scene::Color::hex(0xff00ff));
        assert!((traced(&sprite, &image, None).area() - 5.0).abs() < 1e-5);
        assert!(Image::decode("file", &file[..file.len() / 2]).unwrap_err().message.starts_with("cannot read"));
    }
}

#[test]
fn a_photograph_is_turned_as_its_exif_data_asks() {
    let file = image_file(32, 16, ImageFormat::Jpeg);
    // For each orientation from 1, the corner that the stored top left goes to, in reading order.
    for (orientation, corner) in (1..).zip([0, 1, 3, 2, 0, 1, 3, 2]) {
        let entry = [0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0];
        let tagged = [&file[..2], b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01", &entry, &[0; 4], &file[2..]].concat();
        let image = Image::decode("file", &tagged).unwrap();
        let size = if orientation < 5 { [32, 16] } else { [16, 32] };
        assert_eq!(([image.width(), image.height()], Image::measure(&tagged)), (size, Some(size)));
        let blues = [0, size[0] - 1, 512 - size[0], 511].map(|index| image.pixels()[index as usize][2]);
        assert_eq!((0..4).max_by_key(|&index| blues[index]), Some(corner), "{orientation}");
    }
}
