//! Writes a scene for b2dJson. It is taken from the running world, in which hierarchy, scale,
//! mirrors and launches have already become plain bodies and joints.

mod fixture;
mod image;
mod joint;
mod welding;

use std::collections::BTreeMap;

use fulcrum_scene::{BodyType, EntityRef, Folder, Properties, Property, Scene, SceneError, SceneFile, Settings};
use fulcrum2d::{BodyId, World};
use glam::Vec2;
use serde_json::{Value, json};

/// A scene in another tool's format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// The file's contents.
    pub text: String,
    /// One for each kind of thing that the format cannot carry.
    pub warnings: Vec<String>,
}

/// Writes a scene as R.U.B.E.'s JSON, which b2dJson loads into Box2D: in meters, and with outlines
/// cut into convex pieces of at most eight vertices. `folder` holds the scene's images.
///
/// # Errors
/// If the scene cannot be played.
pub fn write_rube(file: &SceneFile, folder: &Folder) -> Result<Exported, SceneError> {
    let scene = Scene::start(file, &Settings::default())?;
    let world = scene.world().expect("a scene that has started has a world");
    let mut writer = Writer {
        scene: &scene,
        world,
        scale: 1.0 / scene.units_per_meter(),
        bodies: Vec::new(),
        indices: BTreeMap::new(),
        losses: BTreeMap::new(),
    };
    scene.entities().for_each(|entity| writer.entity(entity));
    let joints = writer.joints();
    let images: Vec<_> = scene.entities().filter_map(|entity| writer.image(entity, folder)).collect();
    let settings = scene.world_settings();
    let mut root = json!({
        "gravity": writer.length_vector(world.gravity()),
        "allowSleep": settings.sleep,
        "stepsPerSecond": settings.rate,
        "velocityIterations": 8,
        "positionIterations": 3,
        "autoClearForces": true,
        "warmStarting": true,
        "continuousPhysics": true,
        "subStepping": false,
        "joint": joints,
        "image": images,
    });
    writer.properties(&mut root, &settings.properties, "world");
    root["body"] = writer.bodies.into();
    root.sort_all_objects();

    let warning = |(what, (first, count)): (&str, (String, usize))| {
        let more = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
        format!("R.U.B.E. cannot carry {what}; left out of `{first}`{more}")
    };
    Ok(Exported { text: format!("{root:#}\n"), warnings: writer.losses.into_iter().map(warning).collect() })
}

struct Writer<'a> {
    scene: &'a Scene,
    world: &'a World,
    /// Meters to a unit.
    scale: f32,
    bodies: Vec<Value>,
    indices: BTreeMap<BodyId, usize>,
    /// What was left out, with the first entity that had it and the number of times.
    losses: BTreeMap<&'static str, (String, usize)>,
}

impl Writer<'_> {
    /// Notes each of these things that `owner` has.
    fn lose<const N: usize>(&mut self, owner: &str, things: [(bool, &'static str); N]) {
        for (_, what) in things.into_iter().filter(|&(has, _)| has) {
            self.losses.entry(what).or_insert_with(|| (owner.into(), 0)).1 += 1;
        }
    }

    fn length_vector(&self, length: Vec2) -> Value {
        vector(length * self.scale)
    }

    fn entity(&mut self, entity: EntityRef) {
        let def = entity.def();
        let has_image = def.sprite.as_ref().is_some_and(|sprite| sprite.image.is_some());
        self.lose(
            &entity.name(),
            [
                (def.script.is_some(), "scripts"),
                (def.character.is_some(), "a character's walking"),
                (def.explosion.is_some(), "explosions"),
                (def.text.is_some(), "text"),
                (def.camera.is_some(), "cameras"),
                (def.color.is_some() || (def.sprite.is_some() && !has_image), "colors and plain sprites"),
                (def.body.is_some() && !entity.is_in_physics(), "bodies outside the physics root"),
                (entity.collider_ids().len() < def.colliders.len(), "colliders that are disabled or on no body"),
                (
                    !def.properties.is_empty() && entity.body().is_none() && !has_image,
                    "the properties of an entity that is no body",
                ),
            ],
        );
        self.body(entity);
        self.fixtures(entity);
    }

    fn body(&mut self, entity: EntityRef) {
        let Some(live) = entity.body() else { return };
        let def = entity.def().body.clone().unwrap_or_default();
        let name = entity.name();
        self.lose(
            &name,
            [
                (def.pivot.is_some(), "pivots"),
                (def.fixed_x || def.fixed_y, "locks on x and y"),
                (def.max_speed.is_some(), "a top speed"),
                (def.tail_drag.is_some(), "tail drag"),
            ],
        );
        let mut properties = entity.def().properties.clone();
        let flagged = properties.get("bullet").and_then(Property::as_bool).inspect(|_| _ = properties.remove("bullet"));
        // b2dJson loads it as the origin's.
        let origin_velocity = live.velocity() + live.spin() * (live.position() - live.center_of_mass()).perp();
        let mut body = json!({
            "name": name,
            "type": def.body_type as u8,
            "position": self.length_vector(live.position()),
            "angle": radians(entity.angle()),
            "linearVelocity": self.length_vector(origin_velocity),
            "angularVelocity": live.spin(),
            "linearDamping": def.linear_damping,
            "angularDamping": def.angular_damping,
            "gravityScale": def.gravity_scale,
            "fixedRotation": def.fixed_rotation,
            "allowSleep": def.can_sleep,
            "awake": def.awake || live.is_awake(),
            "active": live.is_enabled(),
            // Box2D lets other bodies pass through dynamic ones, which a projectile must not.
            "bullet": flagged.unwrap_or(def.continuous && (def.launch.is_some() || def.tail_drag.is_some())),
            "fixture": [],
        });
        if def.body_type == BodyType::Dynamic {
            let center = live.local_center_of_mass() * self.scale;
            let inertia = f64::from(live.inertia()) * f64::from(self.scale).powi(2);
            body["massData-mass"] = live.mass().into();
            body["massData-center"] = vector(center);
            // Box2D asserts that a given inertia is more than zero about the center.
            if inertia > 0.0 {
                let about_origin = inertia + f64::from(live.mass()) * center.as_dvec2().length_squared();
                body["massData-I"] = (about_origin as f32).into();
            }
        }
        self.properties(&mut body, &properties, &name);
        self.indices.insert(live.id(), self.bodies.len());
        self.bodies.push(body);
    }

    fn properties(&mut self, object: &mut Value, properties: &Properties, owner: &str) {
        let mut list = Vec::new();
        for (name, value) in properties.iter() {
            match (name, value, property(value)) {
                ("path", Property::String(path), _) => object["path"] = path.as_str().into(),
                (_, _, Some((kind, value))) => list.push(json!({"name": name, kind: value})),
                _ => self.lose(owner, [(true, "properties that are maps, long lists or numbers past 32 bits")]),
            }
        }
        if !list.is_empty() {
            object["customProperties"] = list.into();
        }
    }
}

/// A property's type and value, if the format has a type for it.
fn property(value: &Property) -> Option<(&'static str, Value)> {
    let float = |value: &Property| Some(value.as_number()? as f32).filter(|number| number.is_finite());
    let byte = |value: &Property| if let &Property::Integer(n) = value { u8::try_from(n).ok() } else { None };
    Some(match value {
        &Property::Bool(value) => ("bool", value.into()),
        &Property::Integer(value) => ("int", i32::try_from(value).ok()?.into()),
        Property::Float(_) => ("float", float(value)?.into()),
        Property::String(text) => ("string", text.as_str().into()),
        Property::List(items) => match &items[..] {
            [x, y] => ("vec2", vector(Vec2::new(float(x)?, float(y)?))),
            [_, _, _, _] => ("color", items.iter().map(byte).collect::<Option<Vec<_>>>()?.into()),
            _ => return None,
        },
        _ => return None,
    })
}

fn radians(degrees: f32) -> f32 {
    f64::from(degrees).to_radians() as f32
}

fn vector(vector: Vec2) -> Value {
    json!({"x": vector.x, "y": vector.y})
}

fn vertices(points: &[Vec2]) -> Value {
    let (x, y): (Vec<f32>, Vec<f32>) = points.iter().map(|point| (point.x, point.y)).unzip();
    json!({"x": x, "y": y})
}

/// Adds the keys of one object to another.
fn merge(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}
