//! Pictures: what they show, and how they are framed and stored.

mod framing;
mod hierarchy;
mod painting;
mod sprites;
mod text;

use fulcrum_render::{DrawList, Painter, Picture, Resolution, View};
use fulcrum_scene::{Folder, Scene, SceneFile, Settings, Source};
use fulcrum2d::DebugFlags;

/// Ten pixels to the meter, with the origin at pixel (50, 50).
const CAMERA: &str = "{camera: {height: 10}}";
const BLACK: [u8; 3] = [0; 3];
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn scene(entities: &[&str]) -> Scene {
    let text = format!("{{fulcrum: 1, world: {{background: black}}, entities: [{}]}}", entities.join(","));
    let file = SceneFile::parse(&Source::from_bytes("scene", text.as_bytes()).unwrap()).unwrap();
    Scene::start(&file, &Settings::default()).unwrap()
}

/// 100 pixels each way, through the scene's camera.
fn picture(list: &DrawList, scene: &Scene) -> Picture {
    Picture::paint(list, &View::of_camera(scene).unwrap(), Resolution::new(100, 100).unwrap())
}

fn paint(scene: &Scene, overlay: DebugFlags) -> Picture {
    let mut painter = Painter::new(Folder::default());
    painter.set_overlay(overlay);
    picture(&painter.draw(scene), scene)
}

fn pixels(entities: &[&str]) -> Vec<[u8; 3]> {
    paint(&scene(entities), DebugFlags::NONE).pixels().collect()
}

/// The least and the greatest column and row of the pixels whose color passes `test`.
#[track_caller]
fn extent(picture: &Picture, test: impl Fn([u8; 3]) -> bool) -> [usize; 4] {
    let found: Vec<usize> = picture.pixels().enumerate().filter(|&(_, color)| test(color)).map(|(i, _)| i).collect();
    let columns = || found.iter().map(|i| i % 100);
    [columns().min().unwrap(), found[0] / 100, columns().max().unwrap(), found[found.len() - 1] / 100]
}

fn is_red([r, g, _]: [u8; 3]) -> bool {
    r > 127 && g < 50
}
