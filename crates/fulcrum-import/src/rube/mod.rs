//! The JSON that the R.U.B.E. editor exports, and that b2dJson reads and writes for Box2D.

mod body;
mod image;
mod joint;
mod json;
mod wake;
mod write;

use std::collections::BTreeMap;

use fulcrum_scene::{Diagnostic, EntityDef, Folder, Properties, Property, SceneFile, Source};

use json::{Document, Item, Object, Result};
pub use write::{Exported, write_rube};

/// Box2D 2.3 bounces no impact that is slower than this, in m/s.
const BOUNCE_SPEED: f32 = 1.0;

pub(crate) fn read(source: &Source, folder: &Folder, warnings: &mut Vec<Diagnostic>) -> Result<SceneFile> {
    let document = Document::new(source);
    let scene = document.root()?.read(|world| read_world(world, folder))?;
    warnings.extend(document.into_warnings());
    Ok(scene)
}

fn read_world(world: &mut Object, folder: &Folder) -> Result<SceneFile> {
    if world.take("metaworld").is_some() {
        return Err(world
            .item
            .error("this is the R.U.B.E. editor's own save; open it there, export it as JSON, and give that file"));
    }
    // These tune Box2D's solver, and mean nothing to this one.
    world.ignore(&["velocityIterations", "positionIterations", "warmStarting", "subStepping"]);
    world.ignore(&["continuousPhysics", "autoClearForces"]);
    if let Some(planes) = world.optional("collisionbitplanes", Item::object)?.as_mut()
        && planes.list("names")?.into_iter().any(|name| name.text().is_ok_and(|name| !name.starts_with("bitplane")))
    {
        planes.item.warn("dropped the names of the filter bits");
    }

    let mut scene = SceneFile::default();
    scene.world.gravity = Some(world.vector("gravity")?);
    scene.world.sleep = world.flag("allowSleep", false)?;
    scene.world.rate = Some(world.amount("stepsPerSecond")?).filter(|&rate| rate > 0.0).unwrap_or(60.0);
    scene.world.properties = properties(world)?;

    let mut bodies = world.list("body")?.into_iter().map(body::read).collect::<Result<Vec<_>>>()?;
    let ids = ids("body", &bodies.iter().map(|body| body.name.as_deref()).collect::<Vec<_>>());
    for (body, id) in bodies.iter_mut().zip(ids) {
        body.name.take_if(|name| *name == id);
        body.id = Some(id);
    }
    use_box2d_bounce_speed(&mut bodies);
    joint::read_all(world, &mut bodies, scene.world.rate)?;
    wake::wake_neighbors(&mut bodies);
    image::read_all(world, &mut bodies, folder)?;
    scene.entities = bodies;
    Ok(scene)
}

/// Pairs take the smaller threshold, so all colliders need it if any of them bounces.
fn use_box2d_bounce_speed(bodies: &mut [EntityDef]) {
    if bodies.iter().flat_map(|body| &body.colliders).any(|collider| collider.restitution > 0.0) {
        for collider in bodies.iter_mut().flat_map(|body| &mut body.colliders) {
            collider.restitution_threshold = Some(BOUNCE_SPEED);
        }
    }
}

/// An id for each thing: its name if no other has it, or else `kind` and its index.
fn ids(kind: &str, names: &[Option<&str>]) -> Vec<String> {
    let mut uses = BTreeMap::<&str, usize>::new();
    names.iter().flatten().for_each(|name| *uses.entry(name).or_default() += 1);
    let id = |(index, name): (usize, &Option<&str>)| match name {
        Some(name) if uses[name] == 1 => (*name).to_owned(),
        _ => {
            let mut id = format!("{kind}-{index}");
            while uses.contains_key(id.as_str()) {
                id.push('_');
            }
            id
        }
    };
    names.iter().enumerate().map(id).collect()
}

/// An object's custom properties, and its `path` in the editor.
fn properties(object: &mut Object) -> Result<Properties> {
    let mut properties = Properties::new();
    if let Some(path) = object.text("path")? {
        properties.insert("path", path);
    }
    object.each("customProperties", |property| {
        let name = property.text("name")?.unwrap_or_default();
        let integers = |item: Item| item.list()?.into_iter().map(Item::integer).collect::<Result<Vec<_>>>();
        let values = [
            property.optional("int", Item::integer)?.map(Property::from),
            property.optional("float", Item::number)?.map(Property::from),
            property.optional("string", Item::text)?.map(Property::from),
            property.optional("bool", Item::flag)?.map(Property::from),
            property.optional("vec2", Item::vector)?.map(|vector| vector.to_vec().into()),
            property.take("color").map(integers).transpose()?.map(Property::from),
        ];
        if values.iter().all(Option::is_none) {
            property.item.warn(format_args!("dropped the property `{name}`, which has no value"));
        }
        for value in values.into_iter().flatten() {
            if properties.insert(&name, value).is_some() {
                property.item.warn(format_args!("the property `{name}` has several values; the last was kept"));
            }
        }
        Ok(())
    })?;
    Ok(properties)
}

/// Radians as degrees, with the fewest decimals that give the same radians back.
fn degrees(radians: f32) -> f32 {
    let exact = f64::from(radians).to_degrees();
    let rounded = [1.0, 1e1, 1e2, 1e3].map(|scale| ((exact * scale).round() / scale) as f32 + 0.0);
    rounded.into_iter().find(|&degrees| f64::from(degrees).to_radians() as f32 == radians).unwrap_or(exact as f32)
}

/// ` of `name``, or nothing.
fn of(name: &Option<String>) -> String {
    name.as_ref().map_or(String::new(), |name| format!(" of `{name}`"))
}
