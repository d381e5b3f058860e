use std::f32::consts::TAU;

use fulcrum_render::{Picture, Resolution};
use fulcrum_scene::{Color, Image};

use super::*;

const SIDE: u16 = 120;
const RED: Color = Color::hex(0xff0000);

fn meshes(canvas: &mut Canvas, items: Vec<Item>) -> Vec<Mesh> {
    let rect = Rect::from_min_size(Pos2::ZERO, [SIDE.into(); 2].into());
    let list = DrawList::new(Color::hex(0), items);
    canvas.meshes(&Context::default(), &list, to_screen(&view(), rect), rect)
}

fn view() -> View {
    View::new(Affine2::from_angle_translation(0.3, Vec2::new(0.2, -0.1)), 6.0)
}

/// The red that a graphics card would leave at a point, over black.
fn red_at(mesh: &Mesh, at: Vec2) -> f32 {
    mesh.triangles().fold(0.0, |below, triangle| {
        let corners = triangle.map(|index| mesh.vertices[index as usize]);
        let [a, b, c] = corners.map(|corner| vector(corner.pos) - at);
        let areas = glam::Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = areas / areas.element_sum();
        let blend = |channel: usize| weights.dot(corners.map(|corner| f32::from(corner.color[channel])).into());
        if weights.cmpge(glam::Vec3::ZERO).all() { blend(0) + below * (1.0 - blend(3) / 255.0) } else { below }
    })
}

fn ring(sides: usize, step: usize, radius: f32) -> Vec<Vec2> {
    (0..sides).map(|i| radius * Vec2::from_angle(TAU * (i * step) as f32 / sides as f32)).collect()
}

#[test]
fn figures_look_as_they_do_in_exported_pictures() {
    let hook = [[-2.0, -2.0], [2.0, -2.0], [2.0, -1.0], [-1.0, -1.0], [-1.0, 2.0], [-2.0, 2.0]].map(Vec2::from);
    let figures = [
        Figure::Area(vec![ring(200, 1, 2.0), ring(4, 1, 1.0)]),
        Figure::Area(vec![hook.into()]),
        Figure::Area(vec![ring(5, 2, 2.5)]),
        Figure::Area(vec![ring(4, 3, 2.0)]),
        Figure::Area(vec![ring(4, 1, 2.0)]),
        Figure::Circle { center: Vec2::X, radius: 1.2 },
    ];
    let mirrored_and_sheared = Affine2::from_cols(Vec2::new(-0.9, 0.1), Vec2::new(0.4, 0.8), Vec2::ZERO);
    for (index, figure) in figures.into_iter().enumerate() {
        for pose in [Affine2::IDENTITY, mirrored_and_sheared] {
            let items = vec![Item::new(figure.clone()).placed(pose).filled(RED)];
            let list = DrawList::new(Color::hex(0), items.clone());
            let picture = Picture::paint(&list, &view(), Resolution::new(SIDE, SIDE).unwrap());
            let mesh = meshes(&mut Canvas::default(), items).remove(0);
            // Every seventh pixel, which visits all columns.
            let errors = (0..SIDE * SIDE).zip(picture.pixels()).step_by(7).map(|(index, [red, ..])| {
                let center = Vec2::new((index % SIDE).into(), (index / SIDE).into()) + 0.5;
                (red_at(&mesh, center) - f32::from(red)).abs()
            });
            // Without smoothing, the error on an edge would reach 128.
            let far_off = errors.filter(|&error| error > 64.0).count();
            assert!(far_off <= 2, "figure {index} differs in {far_off} pixels");
        }
    }
}

#[test]
fn what_is_off_screen_or_not_finite_makes_no_triangles() {
    let square = Arc::new(Figure::Area(vec![ring(4, 1, 1.0)]));
    let items = [
        Item::new(Arc::clone(&square)).placed(Affine2::from_translation(Vec2::new(6.0, 0.0))),
        Item::new(square).placed(Affine2::NAN),
        Item::new(Figure::Area(vec![vec![Vec2::ZERO, Vec2::NAN, Vec2::Y]])),
        Item::new(Figure::Area(vec![vec![]])),
        Item::new(Figure::Line { points: vec![Vec2::ZERO], closed: false }),
    ];
    let items = items.map(|item| item.filled(RED).stroked(RED, 1.0)).into();
    assert!(meshes(&mut Canvas::default(), items).is_empty());
}

#[test]
fn a_detailed_outline_costs_little_from_afar() {
    let item = Item::new(Figure::Area(vec![ring(20_000, 1, 2.0)])).filled(RED);
    assert!(meshes(&mut Canvas::default(), vec![item])[0].vertices.len() < 300);
}

#[test]
fn tiles_of_one_sheet_make_one_mesh_and_shapes_another() {
    let sheet = Arc::new(Image::from_fn(8, 2, |x, _| [x as u8; 4]).unwrap());
    let tile = |column: u32| {
        let mut quad = Quad::new(Arc::clone(&sheet));
        quad.region = [2 * column, 0, 2, 2];
        Item::new(Figure::Quad(quad))
    };
    let disc = |_| Item::new(Figure::Circle { center: Vec2::ZERO, radius: 1.0 }).filled(RED);
    let meshes = meshes(&mut Canvas::default(), (0..4).map(tile).chain((0..50).map(disc)).collect());
    assert_eq!(meshes.len(), 2);
    assert!(meshes.iter().all(Mesh::is_valid));
    let last_tile = &meshes[0].vertices[meshes[0].vertices.len() / 4 * 3..];
    assert!(last_tile.iter().all(|vertex| (0.75..1.0).contains(&vertex.uv.x)));
}

#[test]
fn a_figure_is_cached_only_while_someone_else_holds_it() {
    let mut canvas = Canvas::default();
    let kept = Item::new(Figure::Area(vec![ring(4, 1, 1.0)])).filled(RED);
    meshes(&mut canvas, vec![kept.clone(), Item::new(Figure::Area(vec![ring(3, 1, 1.0)])).filled(RED)]);
    meshes(&mut canvas, Vec::new());
    assert_eq!(canvas.figures.keys().collect::<Vec<_>>(), [&Arc::as_ptr(&kept.figure).addr()]);
}

#[test]
fn small_shapes_in_a_crowd_cover_the_same_ground_with_fewer_triangles() {
    let hook = [[-2.0, -2.0], [2.0, -2.0], [2.0, -1.0], [-1.0, -1.0], [-1.0, 2.0], [-2.0, 2.0]];
    let shapes =
        [(ring(4, 1, 0.5), true), (ring(4, 1, 2.0), false), (hook.map(|at| 0.2 * Vec2::from(at)).into(), false)];
    for (shape, is_speck) in shapes {
        let item = Item::new(Figure::Area(vec![shape])).filled(RED);
        let alone = meshes(&mut Canvas::default(), vec![item.clone()]).remove(0);
        let mut crowd = vec![item.clone().placed(Affine2::from_translation(Vec2::splat(99.0))); CROWD];
        crowd.push(item);
        let crowded = meshes(&mut Canvas::default(), crowd).remove(0);
        assert_eq!(crowded.indices.len() < alone.indices.len(), is_speck);
        for at in (0..SIDE * SIDE).map(|index| Vec2::new((index % SIDE).into(), (index / SIDE).into()) + 0.5) {
            let smooth = red_at(&alone, at);
            assert!((1.0..254.0).contains(&smooth) || (red_at(&crowded, at) - smooth).abs() < 2.0, "at {at}");
        }
    }
}
