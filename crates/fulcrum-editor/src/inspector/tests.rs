use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fulcrum_scene::{BodyType, Geometry, JointKind, SceneFile, Source};

use super::hints::Hints;
use super::*;
use fulcrum_scene::catalog::{Kind, Table};

#[derive(Default)]
struct State {
    entity: EntityDef,
    problem: Option<Problem>,
    edits: Vec<Edit>,
}

type Panel = Harness<'static, State>;

fn panel(yaml: &str) -> Panel {
    let text = format!("{{fulcrum: 1, entities: [{yaml}]}}");
    let entity = SceneFile::parse(&Source::from_bytes("test", text.as_bytes()).unwrap()).unwrap().entities.remove(0);
    let show = |ui: &mut Ui, state: &mut State| {
        let mass = Some(Mass { mass: 2.5, center: Vec2::new(0.25, 0.0), inertia: 0.4 });
        let facts =
            Facts { mass, problems: state.problem.as_slice(), ids: &|| vec!["post".into()], ..Facts::default() };
        let edit = super::entity(ui, &mut state.entity, &facts);
        state.edits.extend((edit.change.is_some() || edit.action.is_some()).then_some(edit));
    };
    Harness::builder().with_size([340.0, 2400.0]).build_ui_state(show, State { entity, ..State::default() })
}

fn click(panel: &mut Panel, label: &str) {
    panel.get_by_label(label).click();
    panel.run();
}

fn type_into(panel: &mut Panel, label: &str, text: &str) {
    click(panel, label);
    panel.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
    panel.event(egui::Event::Text(text.into()));
    panel.run();
    panel.key_press(egui::Key::Enter);
    panel.run();
}

fn labels(panel: &Panel) -> Vec<&str> {
    panel.state().edits.iter().filter_map(|edit| edit.change.as_deref()).collect()
}

#[test]
fn a_body_and_a_collider_are_added_edited_and_removed() {
    let mut panel = panel("{sprite: {size: [3, 2]}}");
    for label in ["Add component", "Body", "Add component"] {
        click(&mut panel, label);
    }
    panel.get_by_label_contains("Collider").click();
    panel.run();
    click(&mut panel, "Box collider");
    click(&mut panel, "Body fixed rotation");
    type_into(&mut panel, "Collider 1 friction", "0,9");
    type_into(&mut panel, "Collider 1 restitution threshold", "2");

    let entity = &panel.state().entity;
    let (body, collider) = (entity.body.as_ref().unwrap(), &entity.colliders[0]);
    assert!(body.body_type == BodyType::Dynamic && body.fixed_rotation);
    assert!(matches!(&collider.geometry, Geometry::Box(shape) if shape.size == [3.0, 2.0]));
    assert_eq!((collider.friction, collider.restitution_threshold), (0.9, Some(2.0)));
    assert_eq!(
        labels(&panel)[..4],
        ["Add body", "Add box collider", "Set body fixed rotation", "Set collider 1 friction"]
    );
    panel.get_by_label("2.5 kg");

    click(&mut panel, "Reset collider 1 restitution threshold");
    assert_eq!(panel.state().entity.colliders[0].restitution_threshold, None);
    click(&mut panel, "Remove collider 1");
    click(&mut panel, "Remove body");
    assert!(panel.state().entity.body.is_none() && panel.state().entity.colliders.is_empty());
}

#[test]
fn a_drag_is_ongoing_until_the_button_is_let_go() {
    let mut panel = panel("{}");
    let start = panel.get_by_label("Transform position x").rect().center();
    panel.hover_at(start);
    panel.drag_at(start);
    for distance in [20.0, 40.0] {
        panel.hover_at(start + egui::vec2(distance, 0.0));
        panel.run();
    }
    assert!(panel.state().entity.transform.position[0] > 0.3);
    assert_eq!(labels(&panel), ["Set transform position"; 2]);
    assert!(panel.state().edits.iter().all(|edit| edit.is_ongoing));
}

#[test]
fn an_edit_leaves_all_else_as_it_was() {
    let points: Vec<[u32; 2]> = (0..500).map(|i| [i, i * i]).collect();
    let mut panel = panel(&format!(
        "{{properties: {{z: 1, a: [0.1, x], big: 18446744073709551615}}, children: [name: 子], \
          transform: {{angle: 1.2345678}}, joints: [wheel: {{spring: null}}], \
          colliders: [{{polygon: {{points: {points:?}}}, filter: {{mask: 9007199254740993}}}}]}}"
    ));
    let mut expected = panel.state().entity.clone();
    click(&mut panel, "Transform angle");
    type_into(&mut panel, "Collider 1 density", "3");
    type_into(&mut panel, "Entity name", "Sign");
    click(&mut panel, "Joint 1 to");
    click(&mut panel, "post");
    expected.colliders[0].density = 3.0;
    expected.name = Some("Sign".into());
    expected.joints[0].to = Some("post".into());
    // As text, since equality ignores the order of properties.
    assert_eq!(format!("{:?}", panel.state().entity), format!("{expected:?}"));
}

#[test]
fn a_part_that_is_there_by_default_can_be_removed() {
    let mut panel = panel("{joints: [wheel: {}]}");
    click(&mut panel, "Remove joint 1 spring");
    assert!(matches!(&panel.state().entity.joints[0].kind, JointKind::Wheel(wheel) if wheel.spring.is_none()));
}

#[test]
fn an_invalid_value_is_named_under_its_row() {
    let mut panel = panel("{colliders: [{circle: {radius: 1}, density: -1}]}");
    let path = ["colliders", "0", "density"].map(String::from).into();
    panel.state_mut().problem = Some(Problem { path, cause: "too light".into() });
    panel.run();
    let top = |label| panel.get_by_label(label).rect().top();
    assert!(top("Collider 1 density") < top("too light") && top("too light") < top("Collider 1 friction"));
}

#[test]
fn a_sprite_with_an_image_offers_to_trace_it() {
    let mut panel = panel("{sprite: {image: hero.png}}");
    click(&mut panel, "Trace into a collider");
    assert_eq!(panel.state().edits[0].action, Some(Action::TraceSprite));
}

/// For each key at any depth, a value of the table with only that key switched on.
fn each_key_set(table: &Table, base: &Value, meter: f64) -> Vec<Value> {
    let mut values = Vec::new();
    for field in table.variants.iter().chain(&table.fields) {
        let first = field.first_value(meter);
        let mut choices = match &field.kind {
            Kind::Table(inner) if inner.variants.is_empty() => {
                [each_key_set(inner, &first, meter), vec![first]].concat()
            }
            Kind::Table(inner) => each_key_set(inner, &first, meter),
            Kind::List(item) => match (&**item, field.first_item(item, meter)) {
                (Kind::Table(inner), first) => each_key_set(inner, &first, meter),
                (_, first) => vec![first],
            },
            _ => vec![first],
        };
        if let Kind::List(_) = field.kind {
            choices = choices.into_iter().map(|item| Value::List(vec![item])).collect();
        }
        for choice in choices {
            let Value::Map(mut map) = base.clone() else { panic!("{} is in no table", field.key) };
            if let Some(variant) =
                table.variants.first().filter(|_| table.fields.iter().any(|own| own.key == field.key))
            {
                map.insert(variant.key.into(), variant.first_value(meter));
            }
            map.insert(field.key.into(), choice);
            values.push(Value::Map(map));
        }
    }
    values
}

#[test]
fn every_key_starts_with_a_value_that_reads_and_can_be_shown() {
    let empty = Value::Map(Map::new());
    for world in each_key_set(&TABLES.world, &empty, 32.0) {
        world.to::<WorldSettings>().unwrap_or_else(|error| panic!("{world:?}: {error}"));
    }
    let entities = each_key_set(&TABLES.entity, &empty, 32.0);
    assert!(entities.len() > 200);
    let mut panel = panel("{}");
    for value in entities {
        let entity: EntityDef = value.to().unwrap_or_else(|error| panic!("{value:?}: {error}"));
        panel.state_mut().entity = entity.clone();
        panel.step();
        assert_eq!(panel.state().entity, entity);
    }
    assert_eq!(labels(&panel), [""; 0]);
}

#[test]
fn a_scene_gives_the_mass_and_the_problems() {
    let text = "{fulcrum: 1, world: {rate: 0}, entities: [
        {body: {type: dynamic}, transform: {scale: [2, 1]}, colliders: [{box: {size: [1, 3]}, offset: [0.5, 0]}]},
        {colliders: [{circle: {radius: 1}, friction: -1}]}]}";
    let file = SceneFile::parse(&Source::from_bytes("test", text.as_bytes()).unwrap()).unwrap();
    let mut document = crate::document::Document::open(&file, false).unwrap();
    let entities: Vec<_> = document.scene().entities().map(|entity| entity.handle()).collect();
    let mut inspector = Inspector::default();
    let show = |ui: &mut Ui, shown: &mut Option<_>| {
        document.select(*shown);
        inspector.show(ui, &Sight { document: &document, colors: None, script_faults: &[], blows: &[] });
    };
    let mut panel = Harness::builder().with_size([340.0, 1200.0]).build_ui_state(show, Some(entities[0]));
    panel.get_by_label("6 kg");
    panel.get_by_label("0.5, 0 m");
    for (shown, above, below) in
        [(Some(entities[1]), "Collider 1 friction", "Collider 1 restitution"), (None, "World rate", "World substeps")]
    {
        *panel.state_mut() = shown;
        panel.run();
        let message = panel.get_by_label_contains("must be").rect().top();
        assert!(panel.get_by_label(above).rect().top() < message && message < panel.get_by_label(below).rect().top());
    }
}
