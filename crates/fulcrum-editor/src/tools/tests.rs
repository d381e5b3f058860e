use fulcrum_render::Painter;
use fulcrum_scene::{Geometry, JointKind, Scene};
use glam::{Affine2, vec2};

use super::*;
use crate::document::tests::open;

/// At this zoom the grid's cell is 0.25, and a handle's arm is 1.08 long.
const PIXEL: f32 = 0.015;
const ARM: f32 = 72.0 * PIXEL;

struct Desk {
    document: Document,
    tools: Tools,
    /// Which keys are held.
    keys: Pointer,
}

impl Desk {
    fn new(entities: &str) -> Self {
        Self { document: open(entities), tools: Tools::default(), keys: Pointer::default() }
    }

    fn with(&mut self, tool: Tool) -> &mut Self {
        self.tools.choose(tool, &mut self.document);
        self
    }

    fn send<R>(&mut self, event: fn(&mut Tools, &mut Document, &DrawList, Pointer) -> R, at: impl Into<Vec2>) -> R {
        let list = Painter::default().draw(self.document.scene());
        event(&mut self.tools, &mut self.document, &list, Pointer { at: at.into(), pixel: PIXEL, ..self.keys })
    }

    fn try_drag(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result {
        let (from, to) = (from.into(), to.into());
        self.send(Tools::press, from)?;
        (1..4).try_for_each(|part| self.send(Tools::moved, from.lerp(to, part as f32 / 4.0)))?;
        self.send(Tools::release, to)
    }

    fn drag(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> &mut Self {
        self.try_drag(from, to).unwrap();
        self
    }

    fn click(&mut self, at: [f32; 2]) -> &mut Self {
        self.drag(at, at)
    }

    fn frame(&self, name: &str) -> Affine2 {
        self.document.named(name).world_transform()
    }

    fn geometry(&self, name: &str) -> &Geometry {
        &self.document.named(name).def().colliders[0].geometry
    }

    fn points(&self, name: &str) -> &[[f32; 2]] {
        match self.geometry(name) {
            Geometry::Polygon(polygon) => &polygon.points,
            Geometry::Polyline(polyline) => &polyline.points,
            other => panic!("{other:?} has no points"),
        }
    }
}

const THREE: &str = "
    {id: back, colliders: [box: {size: [4, 4]}]},
    {id: front, transform: {position: [1, 1]}, colliders: [circle: {radius: 0.5}]},
    {id: empty, transform: {position: [6, 0]}}";

#[test]
fn clicks_and_boxes_select() {
    let mut desk = Desk::new(THREE);
    assert_eq!(desk.click([1.1, 1.1]).document.selected_names(), ["front"]);
    desk.keys.alt = true;
    assert_eq!(desk.click([1.1, 1.1]).document.selected_names(), ["back"]);
    desk.keys = Pointer { shift: true, ..Pointer::default() };
    assert_eq!(desk.click([6.0, 0.05]).document.selected_names(), ["back", "empty"]);
    assert_eq!(desk.click([-1.0, 0.0]).document.selected_names(), ["empty"]);
    desk.keys.shift = false;
    assert!(desk.click([9.0, 9.0]).document.selection().is_empty());
    assert_eq!(desk.drag([7.0, 3.0], [0.0, -1.0]).document.selected_names(), ["front", "empty"]);
    assert_eq!(desk.document.undo_label(), None);
}

#[test]
fn a_drag_snaps_is_one_step_and_can_be_given_up() {
    let mut desk = Desk::new(THREE);
    assert_eq!(desk.drag([1.1, 1.1], [3.13, 0.58]).frame("front").translation, vec2(3.0, 0.5));
    desk.keys.command = true;
    assert_eq!(desk.drag([3.0, 0.5], [3.333, 0.5]).frame("front").translation, vec2(3.33, 0.5));
    desk.keys.command = false;
    assert_eq!(desk.drag([3.3, 0.5], [4.0, 0.5]).frame("front").translation, vec2(4.0, 0.5), "back onto the grid");

    desk.send(Tools::press, [4.0, 0.5]).unwrap();
    desk.send(Tools::moved, [9.0, 9.0]).unwrap();
    desk.tools.cancel(&mut desk.document);
    assert_eq!(desk.frame("front").translation, vec2(4.0, 0.5));
    (0..3).for_each(|_| desk.document.undo());
    assert_eq!((desk.frame("front").translation, desk.document.undo_label()), (vec2(1.0, 1.0), None));
}

#[test]
fn handles_follow_the_pointer_under_turned_mirrored_and_stretched_parents() {
    for parent in
        ["angle: 0", "angle: 70", "angle: 30, scale: [-2, 2]", "scale: [1, -1]", "angle: -20, scale: [3, -0.5]"]
    {
        let child = "{id: child, transform: {position: [1, 2], angle: 25}, colliders: [box: {size: [1, 1]}]}";
        let mut desk = Desk::new(&format!("{{transform: {{position: [3, 1], {parent}}}, children: [{child}]}}"));
        desk.tools.grid.snaps = false;
        desk.document.pick(&["child"]);
        let start = desk.frame("child");

        let tip = start.translation + ARM * Vec2::X;
        let moved = desk.with(Tool::Move).drag(tip, tip + vec2(2.0, 0.7)).frame("child");
        assert!(moved.abs_diff_eq(Affine2::from_translation(vec2(2.0, 0.0)) * start, 1e-4), "{parent}");

        let center = moved.translation;
        let turned = desk.with(Tool::Rotate).drag(center + ARM * Vec2::X, center + Vec2::Y).frame("child");
        assert!(turned.x_axis.normalize().abs_diff_eq(start.x_axis.normalize().perp(), 1e-4), "{parent}");
        assert_eq!(turned.translation, center);

        let arm = ARM * turned.y_axis.normalize();
        let scaled = desk.with(Tool::Scale).drag(center + arm, center - 2.0 * arm).frame("child");
        assert!(scaled.abs_diff_eq(turned * Affine2::from_scale(vec2(1.0, -2.0)), 1e-4), "{parent}");
    }
}

#[test]
fn several_entities_turn_and_scale_about_their_middle() {
    let mut desk = Desk::new(
        "{id: a, transform: {position: [-2, 0]}, children: [{id: c}]}, {id: b, transform: {position: [2, 0]}}",
    );
    desk.document.pick(&["a", "b", "c"]);
    desk.with(Tool::Rotate).drag([ARM, 0.0], [0.02, 1.0]);
    let transform = desk.document.named("b").transform();
    assert_eq!((transform.position, transform.angle), ([0.0, 2.0], 90.0));
    desk.with(Tool::Scale).drag([0.6 * ARM; 2], [1.2 * ARM; 2]);
    assert_eq!(desk.frame("c").translation, vec2(0.0, -4.0), "a child goes with its parent, and not twice");
    assert_eq!(desk.document.named("a").transform().scale, [2.0; 2]);
}

#[test]
fn a_crowd_ends_up_where_its_preview_was() {
    let crowd: Vec<_> = (0..1200).map(|i| format!("{{id: e{i}, transform: {{position: [{}, 0]}}}}", i - 600)).collect();
    let mut desk = Desk::new(&crowd.join(","));
    desk.document.set_selection(desk.document.scene().roots().iter().copied().collect());
    let start = desk.frame("e7");
    desk.with(Tool::Rotate).send(Tools::press, [ARM - 0.5, 0.0]).unwrap();
    desk.send(Tools::moved, [-0.5, 3.0]).unwrap();
    let shown = desk.tools.preview().unwrap() * start;
    desk.send(Tools::release, [-0.5, 3.0]).unwrap();
    assert!(desk.frame("e7").abs_diff_eq(shown, 1e-3) && desk.document.named("e7").angle() == 90.0);
    desk.document.undo();
    assert_eq!(desk.frame("e7"), start);
}

#[test]
fn drawn_shapes_lie_on_the_grid_and_play() {
    let mut desk = Desk::new("");
    desk.with(Tool::Draw(Primitive::Box)).drag([2.02, 1.01], [-0.98, 0.03]).click([5.0, 5.0]);
    assert_eq!(
        (desk.geometry("Box"), desk.frame("Box").translation),
        (&Geometry::rectangle([3.0, 1.0]), vec2(0.5, 0.5))
    );
    assert_eq!(desk.geometry("Box 2"), &Geometry::rectangle([1.0; 2]));
    desk.with(Tool::Draw(Primitive::Circle)).drag([0.0, 3.0], [0.55, 3.55]);
    assert_eq!(desk.geometry("Circle"), &Geometry::circle(0.75));
    desk.with(Tool::Draw(Primitive::Capsule)).drag([3.0, 3.0], [5.0, 3.0]);
    assert!(matches!(desk.geometry("Capsule"), Geometry::Capsule(capsule) if capsule.length == 2.0));
    assert_eq!(desk.document.named("Capsule").angle(), -90.0);

    desk.with(Tool::Outline).click([0.0, 6.0]).click([2.0, 6.0]).click([9.0, 9.0]).tools.back();
    desk.click([1.0, 8.0]).click([0.03, 6.0]);
    assert_eq!(desk.points("Outline"), [[-1.0, -1.0], [1.0, -1.0], [0.0, 1.0]]);
    desk.with(Tool::Polyline).click([-9.0, 0.0]).click([0.0, -2.0]).click([9.0, 0.0]).click([9.0, 0.0]);
    assert_eq!((desk.points("Polyline").len(), desk.document.named("Polyline").body_type()), (3, BodyType::Static));
    desk.document.play_for(1);

    desk.with(Tool::Outline).click([0.0, 0.0]).click([1.0, 1.0]).click([2.0, 2.0]);
    assert!(desk.tools.confirm(&mut desk.document).is_err(), "three points in a line enclose nothing");
}

#[test]
fn shapes_are_drawn_in_the_physics_root_or_onto_the_selection() {
    let mut desk = Desk::new("{id: root, physics_root: {pixels_per_meter: 50}, transform: {scale: [0.02, -0.02]}}");
    desk.with(Tool::Draw(Primitive::Box)).drag([0.0, 0.0], [2.0, 1.0]);
    assert_eq!(
        (desk.geometry("Box"), desk.frame("Box").translation),
        (&Geometry::rectangle([100.0, 50.0]), vec2(1.0, 0.5))
    );
    desk.tools.drawing = Drawing::Collider;
    desk.with(Tool::Draw(Primitive::Circle)).click([3.0, 0.5]);
    let collider = &desk.document.named("Box").def().colliders[1];
    assert_eq!((&collider.geometry, collider.offset), (&Geometry::circle(25.0), [100.0, 0.0]));
}

#[test]
fn a_resized_box_keeps_its_opposite_side() {
    let mut desk = Desk::new(THREE);
    desk.click([-1.0, -1.0]).drag([2.09, 0.0], [3.1, 0.4]);
    assert_eq!(
        (desk.geometry("back"), desk.frame("back").translation),
        (&Geometry::rectangle([5.0, 4.0]), vec2(0.5, 0.0))
    );
    desk.click([1.0, 1.0]).drag([1.0, 1.59], [1.0, 2.1]);
    assert_eq!(desk.geometry("front"), &Geometry::circle(1.0));
}

#[test]
fn vertices_are_dragged_added_and_removed() {
    let mut desk =
        Desk::new("{id: a, transform: {position: [10, 0], scale: [-1, 1]}, colliders: [box: {size: [2, 2]}]}");
    desk.with(Tool::Vertices).click([10.0, 0.0]).click([11.0, 1.0]);
    assert_eq!(desk.document.undo_label(), None, "a click on a corner changes nothing");
    desk.drag([11.0, 1.0], [12.0, 2.0]).drag([10.0, -1.02], [10.0, -3.0]);
    assert_eq!(desk.points("a"), [[-1.0, -1.0], [0.0, -3.0], [1.0, -1.0], [1.0, 1.0], [-2.0, 2.0]]);
    for corner in [[9.0, 1.0], [11.0, -1.0]] {
        assert_eq!(desk.send(Tools::secondary_click, corner), Ok(true));
    }
    assert_eq!(desk.points("a"), [[0.0, -3.0], [1.0, -1.0], [-2.0, 2.0]]);
    assert!(desk.send(Tools::secondary_click, [12.0, 2.0]).is_err());
}

#[test]
fn segments_keep_their_materials_as_vertices_come_and_go() {
    let mut desk = Desk::new(
        "{id: a, colliders: [polyline: {points: [[0, 0], [4, 0], [8, 0], [12, 0]], segments: [friction: 1, friction: 2, friction: 3]}]}",
    );
    let frictions = |desk: &Desk| match desk.geometry("a") {
        Geometry::Polyline(line) => Vec::from_iter(line.segments.iter().map(|segment| segment.friction.unwrap())),
        _ => Vec::new(),
    };
    desk.with(Tool::Vertices).click([2.0, 0.0]).drag([6.0, 0.0], [6.0, 2.0]);
    assert_eq!(frictions(&desk), [1.0, 2.0, 2.0, 3.0]);
    for (vertex, left) in [([12.0, 0.0], &[1.0, 2.0, 2.0][..]), ([6.0, 2.0], &[1.0, 2.0]), ([0.0, 0.0], &[2.0])] {
        assert_eq!(desk.send(Tools::secondary_click, vertex), Ok(true));
        assert_eq!(frictions(&desk), left);
    }
}

#[test]
fn an_ellipse_is_resized_along_one_axis() {
    let mut desk = Desk::new("{id: a, colliders: [ellipse: {size: [4, 2]}]}");
    desk.click([0.5, 0.2]).drag([2.09, 0.0], [3.1, 0.0]);
    assert!(matches!(desk.geometry("a"), Geometry::Ellipse(ellipse) if ellipse.size == [6.0, 2.0]));
}

#[test]
fn a_hole_goes_with_its_third_last_vertex() {
    let polygon = "points: [[0, 0], [9, 0], [0, 9]], holes: [[[1, 1], [3, 1], [1, 3]]]";
    let mut desk = Desk::new(&format!("{{id: a, colliders: [polygon: {{{polygon}}}]}}"));
    desk.with(Tool::Vertices).click([5.0, 1.0]).send(Tools::secondary_click, [3.0, 1.0]).unwrap();
    assert!(matches!(desk.geometry("a"), Geometry::Polygon(polygon) if polygon.holes.is_empty()));
}

const CART: &str = "
    {name: Wheel, transform: {position: [1.1, 0]}, body: {type: dynamic}, colliders: [circle: {radius: 0.5}]},
    {name: Body, transform: {position: [0, 0.3], angle: 90}, body: {type: dynamic}, colliders: [box: {size: [1, 4]}]},
    {name: Far, transform: {position: [6, 0]}, body: {type: dynamic}, colliders: [circle: {radius: 1}]},
    {name: Rock, transform: {position: [0, -9]}, colliders: [box: {size: [1, 1]}]}";

#[test]
fn every_kind_of_joint_is_placed_at_rest() {
    // The wheel overlaps the chassis, which must not push it out.
    let apart = CART.replace("[circle: {radius: 0.5}]", "[{circle: {radius: 0.5}, filter: {mask: 0}}]");
    for tool in JointTool::ALL.into_iter().filter(|&tool| tool != JointTool::Gear) {
        let mut desk = Desk::new(&apart);
        desk.tools.joint = tool;
        let other = match desk.with(Tool::Joint).click([1.13, 0.04]).tools.is_busy() {
            true => desk.click([6.5, 0.0]).document.named("Far"),
            false => desk.document.named("Body"),
        };
        let other = other.id().map(String::from);
        let wheel = desk.document.named("Wheel");
        let joint = &wheel.def().joints[0];
        assert!(other.is_some() && joint.to == other && joint.anchor == [0.0; 2], "{tool:?}: {joint:?}");
        if let JointKind::Wheel(wheel) = &joint.kind {
            assert_eq!(wheel.axis, [1.0, 0.0], "up, as the turned chassis has it");
        }
        let before = wheel.joint_anchors(0).unwrap();
        desk.document.play_for(1);
        let after = desk.document.named("Wheel").joint_anchors(0).unwrap();
        assert!((0..2).all(|end| before[end].distance(after[end]) < 0.01), "{tool:?} jumped");
        desk.document.run(Scene::stop);
        desk.document.undo();
        assert_eq!(desk.document.scene().to_file(), open(&apart).scene().to_file(), "{tool:?} is one step");
    }
}

#[test]
fn a_joint_finds_the_body_that_its_click_missed() {
    for (tool, at) in [(JointTool::Wheel, [1.1, -0.45]), (JointTool::Hinge, [1.1, -0.3])] {
        let mut desk = Desk::new(CART);
        desk.tools.joint = tool;
        let wheel = desk.with(Tool::Joint).click(at).document.named("Wheel");
        assert_eq!(wheel.def().joints[0].to.as_deref(), Some("body"), "{tool:?}");
    }
}

#[test]
fn a_rope_hangs_from_the_air_and_its_ends_can_be_dragged() {
    let mut desk = Desk::new(CART);
    desk.tools.joint = JointTool::Rope;
    desk.with(Tool::Joint).drag([6.0, 4.0], [6.0, 0.5]);
    desk.with(Tool::Select).drag([6.0, 4.0], [7.0, 3.0]).drag([6.0, 0.5], [6.5, 0.0]);
    assert_eq!(desk.document.named("Far").joint_anchors(0), Some([vec2(6.5, 0.0), vec2(7.0, 3.0)]));
    desk.tools.joint = JointTool::Hinge;
    assert!(desk.with(Tool::Joint).try_drag([0.0, -9.0], [0.0, -9.0]).is_err(), "nothing there could move");
    assert!(desk.try_drag([20.0, 0.0], [20.0, 0.0]).is_err() && !desk.tools.is_busy());
}

#[test]
fn geared_wheels_turn_as_their_rims_would() {
    let mut desk =
        Desk::new(&CART.replacen("type: dynamic", "type: dynamic, spin: 90", 1).replace("[0, 0.3]", "[0, 30]"));
    desk.tools.joint = JointTool::Gear;
    assert!(desk.with(Tool::Joint).try_drag([1.1, 0.0], [6.0, 0.0]).unwrap_err().cause.contains("needs a hinge"));
    desk.with(Tool::Pivot).click([1.1, 0.0]).click([6.0, 0.0]).with(Tool::Joint).drag([1.1, 0.0], [6.0, 0.0]);
    desk.document.play_for(10);
    let [small, large] = ["Wheel", "Far"].map(|name| desk.document.named(name).body().unwrap().spin());
    assert!(small > 0.1 && (small + 2.0 * large).abs() < 0.01, "{small} and {large}");
}

#[test]
fn a_pivot_turns_a_static_body_about_the_click() {
    let mut desk = Desk::new(CART);
    desk.with(Tool::Pivot).click([0.5, -9.0]).document.play_for(120);
    assert!(desk.frame("Rock").translation.abs_diff_eq(vec2(0.5, -9.5), 1e-3));
}

#[test]
fn during_play_a_drag_pulls_a_body_and_edits_nothing() {
    let mut desk = Desk::new(CART);
    desk.document.play_for(0);
    desk.send(Tools::press, [6.5, 0.0]).unwrap();
    desk.send(Tools::moved, [8.0, 3.0]).unwrap();
    assert_eq!(desk.tools.pull(), Some((desk.document.named("Far").handle(), vec2(8.0, 3.0))));
    desk.send(Tools::release, [8.0, 3.0]).unwrap();
    assert!(desk.tools.pull().is_none() && desk.document.take_live_edits().is_empty());
}

#[test]
fn each_cut_is_one_step_whose_result_plays_and_can_be_undone() {
    let entities = "
        {id: beam, body: {type: dynamic}, colliders: [box: {size: [6, 1]}], joints: [revolute: {anchor: [2.5, 0]}],
         children: [{id: flag, transform: {position: [2, 1]}, sprite: {}}]},
        {id: bob, transform: {position: [0, -9]}, body: {type: dynamic}, colliders: [circle: {radius: 0.5}],
         joints: [distance: {to: beam, to_anchor: [2, 0]}]}";
    for (cut, from, to, bodies, joints) in [
        (CutTool::Carve, [0.0, 0.0], [0.25, 0.0], 2, 2),
        (CutTool::Carve, [0.0, 0.0], [1.0, 0.0], 3, 2),
        (CutTool::Carve, [2.5, 0.0], [3.5, 0.0], 2, 0),
        (CutTool::Carve, [0.0, 0.0], [5.0, 0.0], 1, 0),
        (CutTool::Fill, [3.0, 0.0], [3.0, 0.0], 2, 2),
        (CutTool::Slice, [1.0, -2.0], [1.0, 2.0], 3, 2),
        (CutTool::Shatter, [1.0, 0.0], [1.0, 0.0], 13, 2),
    ] {
        let mut desk = Desk::new(entities);
        let before = desk.document.scene().to_file();
        desk.tools.cut = cut;
        desk.with(Tool::Cut).drag(from, to);
        let after = desk.document.scene().to_file();
        let played = Scene::start(&after, &Default::default()).unwrap();
        let counts = (played.with::<fulcrum_scene::Body>().len(), played.world().unwrap().joints().count());
        assert_eq!((counts, after != before), ((bodies, joints), true), "{cut:?} {to:?}");
        assert!(bodies == 1 || desk.frame("flag").translation.abs_diff_eq(vec2(2.0, 1.0), 1e-5));
        desk.document.undo();
        assert_eq!((desk.document.scene().to_file(), desk.document.undo_label()), (before, None));
        desk.document.redo();
        assert_eq!(desk.document.scene().to_file(), after);
    }
}

#[test]
fn a_cut_that_misses_says_so_and_one_in_play_is_for_the_run_alone() {
    let mut desk = Desk::new(THREE);
    let before = desk.document.scene().to_file();
    assert!(desk.with(Tool::Cut).try_drag([9.0, 9.0], [9.5, 9.0]).unwrap_err().cause.contains("changes nothing"));
    desk.document.start(Scene::play).unwrap();
    let start = desk.document.scene().snapshot().unwrap();
    let cut = desk.click([-1.0, -1.0]).document.scene().to_file();
    let [again] = &desk.document.take_live_edits()[..] else { panic!("the timeline cannot make it again") };
    desk.document.run(|scene| scene.restore(&start).and_then(|()| again(scene))).unwrap();
    assert!(cut != before && desk.document.scene().to_file() == cut);
    desk.document.run(Scene::stop);
    assert_eq!((desk.document.scene().to_file(), desk.document.undo_label()), (before, None));
}
