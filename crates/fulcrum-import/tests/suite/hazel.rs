use fulcrum_import::{Imported, Options, read_scene};
use fulcrum_scene::{BodyKind, Color, Diagnostic, Geometry, SceneFile};

use crate::{assert_warns, source};

const CRATE: &str = "\
Scene: Untitled
Entities:
  - Entity: 18446744073709551615
    TagComponent:
      Tag: 007
    TransformComponent:
      Translation: [1, 2, 0]
      Rotation: [0, 0, -1.57079637]
      Scale: [4, -2, 1]
    SpriteRendererComponent:
      Color: [1, 0.2, 0, 1]
    Rigidbody2DComponent:
      BodyType: Dynamic
      FixedRotation: true
    CircleCollider2DComponent:
      Offset: [0.5, 0.25]
      Radius: 0.25
      Density: 2
      Friction: 0.1
      Restitution: 0.75
      RestitutionThreshold: 1.5
    BoxCollider2DComponent:
      Offset: [0, 0]
      Size: [0.5, 0.25]
      Density: 1
      Friction: 0.5
      Restitution: 0
      RestitutionThreshold: 0.5
";

fn read(text: &str) -> Result<Imported<SceneFile>, Diagnostic> {
    read_scene(&source(text), &Options::default())
}

fn entities(entities: &str) -> Imported<SceneFile> {
    read(&format!("Scene: Untitled\nEntities: [{entities}]")).unwrap()
}

#[test]
fn sizes_are_scaled_and_offsets_are_not() {
    let imported = read(CRATE).unwrap();
    assert_eq!(imported.warnings, []);
    assert_eq!(imported.value.world.gravity, Some([0.0, -9.8]));
    let entity = &imported.value.entities[0];
    assert_eq!(entity.id.as_deref(), Some("18446744073709551615"));
    assert_eq!(entity.name.as_deref(), Some("007"));
    assert_eq!((entity.transform.position, entity.transform.angle), ([1.0, 2.0], -90.0));
    let body = entity.body.as_ref().unwrap();
    assert_eq!((body.kind, body.fixed_rotation), (BodyKind::Dynamic, true));
    let [square, disc] = &entity.colliders[..] else { panic!("{:?}", entity.colliders) };
    assert_eq!(square.geometry, Geometry::rectangle([4.0, 1.0]));
    assert_eq!((&disc.geometry, disc.offset), (&Geometry::circle(1.0), [0.5, 0.25]));
    let material = (disc.density, disc.friction, disc.restitution, disc.restitution_threshold);
    assert_eq!(material, (2.0, 0.1, 0.75, Some(1.5)));
    let sprite = entity.sprite.as_ref().unwrap();
    assert_eq!((sprite.size, sprite.color), (Some([4.0, 2.0]), Some(Color::hex(0xff3300))));
}

#[test]
fn the_spellings_of_forks_read_alike() {
    let fork = CRATE.replace("Rigidbody", "RigidBody").replace("Restitution", "Restitiution");
    let imported = read(&fork.replace("Dynamic", "dynamic").replace('\n', "\r\n")).unwrap();
    assert_eq!(imported.value, read(CRATE).unwrap().value);
    assert_eq!(imported.warnings, []);
}

#[test]
fn repeated_ids_are_renumbered_around_those_in_use() {
    let imported = entities("Entity: 7, Entity: 7, Entity: 1, {}");
    let ids: Vec<_> = imported.value.entities.iter().map(|e| e.id.as_deref().unwrap()).collect();
    assert_eq!(ids, ["7", "2", "1", "3"]);
    assert_warns(&imported, "2 in all");
}

#[test]
fn whatever_is_dropped_or_guessed_is_named() {
    for (components, warning) in [
        ("BoxCollider2DComponent: {}", "no rigid body"),
        ("Rigidbody2DComponent: {BodyType: Rubber}", "`Rubber` was made static"),
        ("Rigidbody2DComponent: {BodyType: Static}", "lacks `FixedRotation`"),
        ("Rigidbody2DComponent: {}, CircleCollider2DComponent: {Radius: 0}", "less than 1 mm"),
        ("ScriptComponent: {ClassName: Game.Hero}", "script `Game.Hero`"),
        ("TextComponent: {TextString: Hello}", "text `Hello`"),
        (r"SpriteRendererComponent: {TexturePath: art\a.png}", r"texture `art\a.png`"),
        ("TransformComponent: {Rotation: [1, 0, 0]}", "rotation about X and Y"),
        ("AudioComponent: {}", "unknown key `AudioComponent`"),
    ] {
        let imported = entities(&format!("{{Entity: 1, {components}}}"));
        assert_warns(&imported, warning);
        assert_eq!(imported.value.entities[0].colliders, []);
    }
}

#[test]
fn the_first_primary_camera_gives_the_view_of_the_plane() {
    let imported = entities(
        "{CameraComponent: {Primary: false}},
         {TransformComponent: {Translation: [0, 0, 3]}, CameraComponent: {Camera: {ProjectionType: 0, PerspectiveFOV: 1.57079637}}},
         {CameraComponent: {Primary: true}}",
    );
    let heights: Vec<_> = imported.value.entities.iter().map(|e| e.camera.as_ref()?.height).collect();
    assert_eq!(heights, [None, Some(6.0), None]);
}

#[test]
fn nearer_sprites_are_drawn_later() {
    let at = |z| format!("{{TransformComponent: {{Translation: [0, 0, {z}]}}, SpriteRendererComponent: {{}}}}");
    let scene = entities(&[0.5, -0.1, 0.0].map(at).join(",")).value;
    let orders: Vec<_> = scene.entities.iter().map(|e| e.sprite.as_ref().unwrap().order).collect();
    assert_eq!(orders, [1, -1, 0]);
}

#[test]
fn a_scene_may_have_no_entities() {
    for text in ["Scene: Untitled", "Scene: Untitled\nEntities:\n  []"] {
        assert_eq!(read(text).unwrap().value.entities, []);
    }
}

#[test]
fn faults_have_their_line() {
    for (text, start) in [
        (CRATE.replace("[1, 2, 0]", "[1, 2]"), "file:7:7: expected a list of 3 numbers in `Translation`"),
        (CRATE.replace("Density: 2", "Density: -2"), "file:18:7: expected a number of zero or more"),
        (CRATE.replace("Scene:", "Scen:"), "file:1:1: the key `Scene`"),
        (CRATE[..CRATE.find("2, 0]").unwrap()].into(), "file:7:"),
        (CRATE[..CRATE.find(" Dynamic").unwrap()].into(), "file:13:"),
        ("Project: {StartScene: A.hazel}".into(), "file:1:1: this is a Hazel project"),
    ] {
        let error = read(&text).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
}
