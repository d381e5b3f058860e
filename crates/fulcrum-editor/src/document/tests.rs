use fulcrum_scene::{BodyType, Joint, JointKind, Source};
use glam::{Affine2, Vec2};

use super::*;

pub fn file(entities: &str) -> SceneFile {
    let text = format!("{{fulcrum: 1, entities: [{entities}]}}");
    SceneFile::parse(&Source::from_bytes("test", text.as_bytes()).unwrap()).unwrap()
}

pub fn open(entities: &str) -> Document {
    Document::open(&file(entities), false).unwrap()
}

/// Ways for tests to get at entities by name.
impl Document {
    fn paste_text(&mut self, text: &str, at: Option<Vec2>) -> Result {
        self.paste(SceneFile::parse(&Source::from_bytes("test", text.as_bytes())?)?, text, at)
    }

    pub fn named(&self, name: &str) -> EntityRef<'_> {
        self.scene.entities().find(|entity| entity.name() == name).unwrap_or_else(|| panic!("nothing is named {name}"))
    }

    pub fn pick(&mut self, names: &[&str]) {
        self.set_selection(names.iter().map(|name| self.named(name).handle()).collect());
    }

    pub fn selected_names(&self) -> Vec<String> {
        self.selection.iter().map(|entity| self.scene.entity(entity).unwrap().name().into_owned()).collect()
    }

    pub fn play_for(&mut self, steps: usize) {
        self.start(Scene::play).unwrap();
        (0..steps).for_each(|_| self.run(Scene::step).unwrap());
    }

    fn change(&mut self, name: &str, change: impl FnOnce(&mut EntityDef)) -> Result {
        let entity = self.named(name).handle();
        self.edit("Change", |editing| editing.change(entity, change))
    }

    fn leads_to(&self, name: &str) -> Vec<String> {
        let other = |joint: &Joint| Some(self.scene.entity(self.scene.find(joint.to.as_ref()?)?)?.name().into_owned());
        self.named(name).def().joints.iter().filter_map(other).collect()
    }
}

const MACHINE: &str = "
    {id: base, colliders: [box: {size: [9, 1]}]},
    {id: left, transform: {position: [-1, 2]}, body: {type: dynamic}, colliders: [circle: {radius: 1}],
     joints: [revolute: {id: left_axle, to: base}]},
    {id: right, transform: {position: [1, 2]}, body: {type: dynamic}, colliders: [circle: {radius: 1}],
     joints: [revolute: {id: right_axle, to: base}, gear: {joints: [left_axle, right_axle]}]},
    {id: rack, transform: {position: [5, 5], angle: 30, scale: [-2, 2]}, children: [
        {id: ball, transform: {position: [1, 0], angle: 10}, body: {type: dynamic}, colliders: [circle: {radius: 0.2}]}]}";

fn gears(document: &Document) -> Vec<[String; 2]> {
    let joints = document.scene.entities().flat_map(|entity| &entity.def().joints);
    joints
        .filter_map(|joint| if let JointKind::Gear(gear) = &joint.kind { Some(gear.joints.clone()) } else { None })
        .collect()
}

fn edit_at_random(document: &mut Document, random: &mut fastrand::Rng) {
    let all: Vec<Entity> = document.scene.entities().map(EntityRef::handle).collect();
    document.set_selection((0..random.usize(1..4)).filter_map(|_| random.choice(&all).copied()).collect());
    let (any, other) = (random.choice(&all).copied(), random.choice(&all).copied());
    let number = random.f32() + 0.5;
    // Some are refused, such as putting an entity below itself, and must then change nothing.
    let before = document.scene.to_file();
    let result = match (random.u8(..15), any) {
        (0, _) | (_, None) => document.create(EntityDef::default(), any).map(drop),
        (1, Some(entity)) => document.rename(entity, &format!("名前 {number}")),
        (2, _) if all.len() < 40 => document.duplicate_selected(),
        (2 | 3, _) => document.delete_selected(),
        (4, _) => document.reparent_selected(any, None),
        (5, Some(entity)) => document.reparent_selected(document.scene.entity(entity).unwrap().parent(), any),
        (6, Some(entity)) => document.set_enabled(&[entity], random.bool()),
        (7, _) => {
            document.copy().and_then(|text| document.paste_text(&text, random.bool().then_some(Vec2::splat(number))))
        }
        (8, _) => document.add(file(MACHINE)),
        (9, _) => document.group_selected(),
        (10, Some(entity)) => {
            let id = Some(["base", "left", "new", "other"][random.usize(..4)].into()).filter(|_| random.u8(..5) > 0);
            document.edit("Set id", |editing| editing.change(entity, |def| def.id = id))
        }
        (11, Some(entity)) => document.edit("Join", |editing| {
            let mut joint = Joint::default();
            joint.to = other.map(|other| editing.id_of(other)).transpose()?;
            editing.change(entity, |def| {
                if def.joints.is_empty() { def.joints.push(joint) } else { drop(def.joints.remove(0)) }
            })
        }),
        (12, Some(entity)) => (0..3).try_for_each(|_| {
            let mut transform = Transform::default();
            (transform.position, transform.angle) = ([random.f32(), number], 360.0 * random.f32());
            transform.scale = [number, if random.bool() { -1.0 } else { 2.0 }];
            document.keep_editing("Drag", |editing| editing.set_transform(entity, transform))
        }),
        (13, _) if document.scene.check().is_ok() => {
            document.play_for(3);
            let _ = document.delete_selected();
            document.stop(true, false).unwrap();
            Ok(())
        }
        _ => {
            let mut world = document.scene.world_settings().clone();
            world.gravity = Some([number, -10.0]);
            document.edit("Set gravity", |editing| editing.set_world(world))
        }
    };
    if result.is_err() {
        assert_eq!(document.scene.to_file(), before, "{result:?}");
    }
}

#[test]
fn any_run_of_edits_undoes_to_the_first_scene_and_redoes_to_the_last() {
    for seed in 0..60 {
        let (mut document, random) = (open(MACHINE), &mut fastrand::Rng::with_seed(seed));
        let first = document.scene.to_file();
        for _ in 0..40 {
            edit_at_random(&mut document, random);
            for _ in 0..random.usize(..12).saturating_sub(8) {
                if random.u8(..3) > 0 { document.undo() } else { document.redo() }
            }
            for joint in document.scene.entities().flat_map(|entity| &entity.def().joints) {
                assert!(joint.to.iter().all(|id| document.scene.find(id).is_some()), "seed {seed}: {joint:?}");
                assert!(
                    references::geared(joint).iter().all(|id| document.scene.find_joint(id).is_some()),
                    "seed {seed}"
                );
            }
        }
        while document.redo_label().is_some() {
            document.redo();
        }
        let last = document.scene.to_file();
        assert_ne!(last, first);
        while document.undo_label().is_some() {
            document.undo();
        }
        assert_eq!(document.scene.to_file(), first, "seed {seed}");
        assert!(!document.is_modified());
        while document.redo_label().is_some() {
            document.redo();
        }
        assert_eq!(document.scene.to_file(), last, "seed {seed}");
    }
}

#[test]
fn a_document_is_modified_exactly_while_it_differs_from_its_save() {
    let mut document = open(MACHINE);
    document.change("base", |_| {}).unwrap();
    assert!(!document.is_modified() && document.undo_label().is_none(), "an edit that changes nothing is no step");
    document.change("base", |def| def.enabled = false).unwrap();
    assert!(document.is_modified());
    document.mark_saved();
    document.undo();
    assert!(document.is_modified());
    document.redo();
    assert!(!document.is_modified());
    document.undo();
    document.change("left", |def| def.enabled = false).unwrap();
    assert!(document.is_modified() && document.redo_label().is_none());
    assert!(Document::open(&file(MACHINE), true).unwrap().is_modified());
}

#[test]
fn history_keeps_the_latest_steps() {
    let mut document = open("{id: a}");
    for x in 1..=history::MAX_STEPS + 5 {
        document.change("a", |def| def.transform.position[0] = x as f32).unwrap();
    }
    (0..2 * history::MAX_STEPS).for_each(|_| document.undo());
    assert_eq!(document.named("a").transform().position[0], 5.0);
}

#[test]
fn copies_are_joined_to_each_other_and_to_what_was_not_copied() {
    for is_pasted in [false, true] {
        let mut document = open(MACHINE);
        document.pick(&["left", "right"]);
        let copy = |document: &mut Document| match is_pasted {
            true => document.paste_text(&document.copy().unwrap(), None).unwrap(),
            false => document.duplicate_selected().unwrap(),
        };
        copy(&mut document);
        assert_eq!(document.selected_names(), ["left", "right"]);
        let ends = |document: &Document| {
            Vec::from_iter(document.selected().filter_map(|it| it.def().joints.first()?.to.clone()))
        };
        assert_eq!(ends(&document), ["base"; 2]);
        assert_eq!(gears(&document)[1], ["left_axle_2", "right_axle_2"]);
        document.pick(&["base", "left"]);
        copy(&mut document);
        assert_eq!(ends(&document), ["base_2"]);
        document.scene.check().unwrap();
    }
}

#[test]
fn joints_and_gears_follow_ids_and_go_with_what_they_need() {
    let mut document = open(MACHINE);
    document.change("base", |def| (def.id, def.name) = (Some("frame".into()), Some("Frame".into()))).unwrap();
    assert_eq!(document.leads_to("left"), ["Frame"]);
    document.change("left", |def| def.joints[0].id = Some("pin".into())).unwrap();
    assert_eq!(gears(&document), [["pin", "right_axle"]]);
    assert_eq!(document.change("Frame", |def| def.id = Some("left".into())).unwrap_err().key, "id");
    assert_eq!(document.change("Frame", |def| def.id = None).unwrap_err().cause, "a joint of `left` needs this id");

    let whole = document.scene.to_file();
    document.pick(&["Frame"]);
    document.delete_selected().unwrap();
    assert!(document.scene.entities().all(|entity| entity.def().joints.is_empty()));
    document.undo();
    assert_eq!((document.scene.to_file(), document.selected_names()), (whole, vec!["Frame".into()]));
}

#[test]
fn pasting_elsewhere_keeps_the_world_pose_and_drops_joints_that_lead_nowhere() {
    let mut source = open(MACHINE);
    source.pick(&["right", "ball"]);
    let mut target = open("{id: root, physics_root: {}, transform: {position: [3, 0], angle: 90}}");
    target.paste_text(&source.copy().unwrap(), None).unwrap();
    assert!(target.named("ball").world_transform().abs_diff_eq(source.named("ball").world_transform(), 1e-4));
    assert!(target.named("ball").is_in_physics() && target.named("right").def().joints.is_empty());
    target.scene.check().unwrap();
}

#[test]
fn a_pasted_pendulum_takes_its_hook_along() {
    let mut document = open("{id: bob, body: {type: dynamic}, joints: [distance: {to_anchor: [0, 2]}]}");
    document.pick(&["bob"]);
    document.paste_text(&document.copy().unwrap(), Some(Vec2::new(5.0, 1.0))).unwrap();
    assert_eq!(document.single().unwrap().joint_anchors(0), Some([Vec2::new(5.0, 1.0), Vec2::new(5.0, 3.0)]));
}

#[test]
fn an_added_file_is_brought_to_the_scenes_units() {
    let mut pixels = file("{id: crate, transform: {position: [100, 50]}, colliders: [box: {size: [50, 50]}]}");
    pixels.world.units_per_meter = 50.0;
    let mut document = open(MACHINE);
    document.add(pixels.clone()).unwrap();
    let expected = Affine2::from_scale_angle_translation(Vec2::splat(0.02), 0.0, Vec2::new(2.0, 1.0));
    assert!(document.named("crate").world_transform().abs_diff_eq(expected, 1e-6));

    let mut empty = Document::default();
    empty.add(pixels.clone()).unwrap();
    assert_eq!(empty.scene.to_file(), pixels);
}

#[test]
fn reparenting_keeps_the_world_pose_and_the_order_asked_for() {
    let mut document = open(MACHINE);
    let before = document.named("left").world_transform();
    document.pick(&["left"]);
    document.reparent_selected(Some(document.named("rack").handle()), Some(document.named("ball").handle())).unwrap();
    assert!(document.named("left").world_transform().abs_diff_eq(before, 1e-5));
    document.pick(&["base"]);
    document.reparent_selected(None, Some(document.named("rack").handle())).unwrap();
    let names: Vec<_> = document.scene.entities().map(EntityRef::name).collect();
    assert_eq!(names, ["right", "base", "rack", "left", "ball"]);
}

#[test]
fn stop_discards_live_edits_and_a_save_during_play_leaves_them_out() {
    let mut document = open(MACHINE);
    let edited = document.scene.to_file();
    document.play_for(10);
    let start = document.scene.snapshot().unwrap();
    document.pick(&["ball"]);
    document.duplicate_selected().unwrap();
    document.reparent_selected(None, None).unwrap();
    document.set_body_kind(BodyType::Kinematic).unwrap();
    assert!(document.change("left", |def| def.colliders[0].density = -1.0).is_err());
    assert!(!document.is_modified() && document.undo_label().is_none());
    assert_eq!(Work::scene(&document), edited);

    let (live, edits) = (document.scene.to_file(), document.take_live_edits());
    document.scene.restore(&start).unwrap();
    edits.iter().for_each(|edit| edit(&mut document.scene).unwrap());
    assert_eq!(document.scene.to_file(), live, "the timeline can make them again");

    document.run(Scene::stop);
    assert_eq!(document.scene.to_file(), edited);
    assert!(document.selection.is_empty());
}

#[test]
fn kept_poses_are_one_step() {
    let mut document = open(MACHINE);
    let (edited, height) = (document.scene.to_file(), document.named("ball").pose().translation.y);
    document.play_for(30);
    document.stop(true, false).unwrap();
    assert!(!document.scene.is_playing() && document.is_modified());
    assert!(document.named("ball").pose().translation.y < height - 1.0);
    document.undo();
    assert_eq!(document.scene.to_file(), edited);
}
