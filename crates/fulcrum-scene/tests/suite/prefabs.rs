//! Instances of other scene files.

use fastrand::Rng;
use fulcrum_scene::{Collider, EntityDef, Folder, Geometry, Scene, SceneFile, Settings};

use crate::support::{between, file, position, steps};

const CART: &str = "{fulcrum: 1, entities: [
    {id: cart, body: {type: dynamic}, colliders: [{box: {size: [2, 0.5]}, friction: 0.2}], properties: {load: 1, crew: 2},
     sprite: {image: ../art/cart.png},
     children: [{id: wheel, transform: {position: [0.5, -0.5]}, body: {type: dynamic}, colliders: [circle: {radius: 0.3}],
                 joints: [revolute: {id: axle, to: cart}]},
                {name: lamp, prefab: lamp.scene.yaml}]}]}";
const LAMP: &str = "{fulcrum: 1, entities: [{sprite: {image: glow.png}, tags: [light]}]}";

fn folder(cart: &str) -> Folder {
    Folder::in_memory([("parts/cart.scene.yaml", cart), ("parts/lamp.scene.yaml", LAMP)])
}

fn expanded(mut file: SceneFile, folder: &Folder) -> SceneFile {
    assert_eq!(file.expand_prefabs(folder).unwrap(), []);
    file
}

#[test]
fn each_instance_has_its_own_joints_and_its_own_changes() {
    let level = file(&[
        "{prefab: parts/cart.scene.yaml, transform: {position: [10, 0]}}",
        "{id: b, prefab: parts/cart.scene.yaml, properties: {load: 5}, children: [name: flag],
          overrides: {colliders: {0: {friction: 0.9}}, children: {lamp: null, wheel: {body: {spin: 90}}}}}",
    ]);
    let whole = expanded(level, &folder(CART));
    let [a, b] = &whole.entities[..] else { panic!() };
    assert_eq!([a, b].map(|cart| cart.colliders[0].friction), [0.2, 0.9]);
    assert_eq!(Vec::from_iter(b.children.iter().map(|child| child.name.as_deref().unwrap())), ["wheel", "flag"]);
    assert_eq!((b.properties.iter().count(), b.children[0].body.as_ref().unwrap().spin), (2, 90.0));
    let images = [a, &a.children[1]].map(|part| part.sprite.as_ref().unwrap().image.as_deref().unwrap());
    assert_eq!(images, ["art/cart.png", "parts/glow.png"]);

    let mut scene = Scene::start(&whole, &Settings::default()).unwrap();
    steps(&mut scene, 30);
    assert!(scene.find_joint("b.axle").is_some() && scene.find_joint("cart_1.axle").is_some());
    for cart in ["cart_1", "b"] {
        assert!(position(&scene, cart).distance(position(&scene, &format!("{cart}.wheel"))) < 0.72);
    }
}

#[test]
fn a_save_keeps_every_edit_and_follows_the_prefab_in_all_else() {
    let heavier = CART.replace("friction: 0.2", "friction: 0.2, density: 7");
    for seed in 0..100 {
        let (mut rng, plain) = (Rng::with_seed(seed), "{prefab: parts/cart.scene.yaml}");
        let mut whole = expanded(file(&[plain, plain]), &folder(CART));
        for _ in 0..rng.usize(..6) {
            let cart = &mut whole.entities[rng.usize(..2)];
            match rng.u8(..9) {
                0 => cart.transform.angle = between(&mut rng, -90.0, 90.0),
                1 => cart.colliders[0].friction = rng.f32(),
                2 => cart.colliders.push(Collider::new(Geometry::circle(1.0))),
                3 => cart.sprite = None,
                4 => cart.children.push(EntityDef::default().name("extra")),
                5 => cart.children.retain(|child| child.name.as_deref() != Some("lamp")),
                6 => cart.children[0].transform.position = [rng.f32(), 0.0],
                7 => cart.properties = Default::default(),
                _ => cart.enabled ^= true,
            }
        }
        let mut saved = whole.clone();
        saved.collapse_prefabs(&folder(CART));
        assert!(!saved.to_yaml().unwrap().contains("box"), "{seed}");
        assert_eq!(expanded(saved.clone(), &folder(CART)), whole, "{seed}");
        whole.entities.iter_mut().for_each(|cart| cart.colliders[0].density = 7.0);
        assert_eq!(expanded(saved, &folder(&heavier)), whole, "{seed}");
    }
}

#[test]
fn a_cycle_a_missing_file_and_a_stray_override_are_named() {
    let holding = |name: &str| format!("{{fulcrum: 1, entities: [prefab: {name}]}}");
    let files = [("a.yaml", holding("in/b.yaml")), ("in/b.yaml", holding("../A.yaml")), ("lamp.yaml", LAMP.into())];
    let folder = Folder::in_memory(files);
    for (entity, cause) in [
        ("{prefab: a.yaml}", "a.yaml -> in/b.yaml -> a.yaml"),
        ("{prefab: c.yaml}", "c.yaml: no such file"),
        ("{prefab: lamp.yaml, overrides: {sprite: {imag: x}}}", "did you mean `image`"),
    ] {
        let mut level = file(&[entity]);
        let error = level.expand_prefabs(&folder).unwrap_err().to_string();
        assert!(error.contains(cause) && level == file(&[entity]), "{error}");
    }
    let warnings =
        file(&["{prefab: lamp.yaml, overrides: {children: {bulb: {enabled: false}}}}"]).expand_prefabs(&folder);
    assert!(warnings.unwrap()[0].message.contains("`children/bulb`"));
    assert!(Scene::start(&file(&["{prefab: lamp.yaml}"]), &Settings::default()).is_err());
}

#[test]
fn prefabs_that_multiply_are_refused() {
    let level =
        |n: u32| format!("{{fulcrum: 1, entities: [{}]}}", vec![format!("prefab: {}.yaml", n + 1); 2].join(","));
    let folder = Folder::in_memory((0..40).map(|n| (format!("{n}.yaml"), level(n))));
    assert!(file(&["{prefab: 0.yaml}"]).expand_prefabs(&folder).unwrap_err().to_string().contains("at most 16"));
}
