//! The ways in which people write one value, and what the catalog says of each key.

use fulcrum_scene::catalog::{Field, Frame, Kind, Table};
use fulcrum_scene::{Recording, SceneFile, Source};

fn source(text: &str) -> Source {
    Source::from_bytes("file", text.as_bytes()).unwrap()
}

fn read(entity: &str) -> Result<SceneFile, String> {
    SceneFile::parse(&source(&format!("fulcrum: 1\nentities:\n  - {entity}\n"))).map_err(|error| error.to_string())
}

#[test]
fn each_spelling_of_a_value_reads_as_the_plain_one() {
    for (entity, plain, others) in [
        ("transform: {angle: @}", "1500", &["'1500'", "\"1.5e3\"", "1500.", "+1500.0", "01500"][..]),
        ("transform: {position: [0, @]}", "0.5", &["'0.5'", ".5", "'.5'", "5e-1"]),
        ("colliders: [polygon: {holes: [[[@, 1]]]}]", "2", &["'2'", "2.0"]),
        ("body: {substeps: @}", "10", &["'10'", "10.0", "1e1", "'10.0'", "0xa"]),
        ("sprite: {order: @, region: [0, 0, 4.0, '4']}", "-3", &["'-3'", "-3.0", "'-3e0'"]),
        ("colliders: [{circle: {radius: 1}, filter: {mask: @}}]", "18446744073709551614", &["'18446744073709551614'"]),
        ("enabled: @", "false", &["'false'", "False", "no", "off", "!!bool no"]),
        ("color: [@, 0, 0]", "1", &["'1'"]),
        // These digits are on one side of a tie between two `f32`s, and their nearest `f64` is the tie itself.
        ("transform: {angle: @}", "'7.038531e-26'", &["7.038531e-26"]),
    ] {
        let expected = read(&entity.replace('@', plain)).unwrap();
        others
            .iter()
            .for_each(|other| assert_eq!(read(&entity.replace('@', other)).as_ref(), Ok(&expected), "{other}"));
    }
    let input = |text| Recording::parse(&source(text)).unwrap();
    assert_eq!(
        input("{fulcrum_input: '1', steps: 9.0, events: [{step: '3', pointer: ['1', 2]}]}"),
        input("{fulcrum_input: 1, steps: 9, events: [{step: 3, pointer: [1, 2]}]}"),
    );
}

#[test]
fn a_number_in_quotes_stays_text_where_text_is_wanted() {
    let entity =
        read("{id: '007', color: '123456', properties: {a: '1'}, body: {mass: '2'}}").unwrap().entities.remove(0);
    assert_eq!(entity.id.as_deref(), Some("007"));
    assert_eq!(entity.color, Some(fulcrum_scene::Color::hex(0x123456)));
    assert_eq!(entity.properties.get("a").and_then(|it| it.as_str()), Some("1"));
}

#[test]
fn what_is_no_such_value_is_refused_at_its_line_and_key() {
    for (entity, line, message) in [
        ("body:\n      mass: heavy", 4, "expected a number in `mass`"),
        ("body:\n      mass: [1]", 4, "expected a number in `mass`"),
        ("body:\n      velocity:\n        - 1\n        - 'inf'", 6, "expected a number in `velocity`"),
        ("body:\n      substeps: 2.5", 4, "expected a whole number of zero or more in `substeps`"),
        ("body:\n      substeps: -1", 4, "expected a whole number of zero or more in `substeps`"),
        ("sprite:\n      order: 1e10", 4, "expected a whole number in `order`"),
        ("body:\n      awake: 1", 4, "expected true or false in `awake`"),
    ] {
        let error = read(entity).unwrap_err();
        assert!(error.starts_with(&format!("file:{line}:")) && error.contains(message), "{error}");
    }
}

fn fields_within<'a>(kind: &'a Kind, found: &mut Vec<&'a Field>) {
    match kind {
        Kind::List(item) => fields_within(item, found),
        Kind::Table(table) => {
            for field in table.variants.iter().chain(&table.fields) {
                found.push(field);
                fields_within(&field.kind, found);
            }
        }
        _ => {}
    }
}

#[test]
fn no_description_contradicts_its_keys_unit_or_frame() {
    let (roots, mut fields) = ([Table::entity(), Table::world()].map(Kind::Table), Vec::new());
    roots.iter().for_each(|root| fields_within(root, &mut fields));
    assert!(fields.len() > 250);
    let units: Vec<_> = fields.iter().map(|field| serde_json::json!(field.unit)).collect();
    for field in fields {
        let first = field.description.split(". ").next().unwrap().trim_end_matches('.');
        let said = first.rsplit_once(", in ").map(|(_, words)| words);
        let frames =
            [("the world", Frame::World), ("the entity's frame", Frame::Entity), ("the other's frame", Frame::Other)];
        if let Some(&(_, frame)) = frames.iter().find(|(words, _)| Some(*words) == said) {
            assert_eq!(field.frame, Some(frame), "{}.{}", field.table, field.key);
        } else if let Some(unit) = said.filter(|words| units.iter().any(|unit| unit == words)) {
            assert_eq!(serde_json::json!(field.unit), unit, "{}.{}", field.table, field.key);
        }
    }
}
