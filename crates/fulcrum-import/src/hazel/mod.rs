//! Scenes of the Hazel engine (`.hazel`).
//!
//! Hazel scales a collider's size but not its offset, and a circle by X alone. So
//! scale is multiplied into each size here, and every entity gets a scale of 1.

mod components;
mod tree;

use std::collections::BTreeSet;

use fulcrum_scene::{Diagnostic, EntityDef, SceneFile, Source};

use components::EntityReader;
use tree::{Fields, Node, Value, at, scalar};

const GRAVITY: [f32; 2] = [0.0, -9.8];

pub(crate) fn read(source: &Source, warnings: &mut Vec<Diagnostic>) -> Result<SceneFile, Diagnostic> {
    let document: Node = source.parse()?;
    let mut root = Fields::new(source, "the file", document.referenced, &document)?;
    if root.optional("Scene").is_none() {
        return Err(not_a_scene(root)?);
    }
    let nodes = match root.optional("Entities") {
        None => &[][..],
        Some(node) => match &node.value {
            Value::List(nodes) => nodes,
            _ => return Err(at(source, node.referenced, "expected a list in `Entities`")),
        },
    };
    root.finish(warnings);

    let mut scene = SceneFile::default();
    scene.world.gravity = Some(GRAVITY);
    let mut depths = Vec::new();
    let mut has_camera = false;
    for node in nodes {
        let fields = Fields::new(source, "Entities", node.referenced, node)?;
        let (entity, depth) = EntityReader::read(fields, has_camera, warnings)?;
        has_camera |= entity.camera.is_some();
        scene.entities.push(entity);
        depths.push(depth);
    }
    order_sprites(&mut scene.entities, &depths);
    if let Some((first, count)) = renumber(&mut scene.entities) {
        let message = format!("entities whose id is missing or repeated were given new ones: {count} in all");
        warnings.push(at(source, nodes[first].referenced, message));
    }
    warnings.sort_by_key(|warning| warning.position);
    Ok(scene)
}

fn not_a_scene(mut root: Fields) -> Result<Diagnostic, Diagnostic> {
    let Some(mut project) = root.child("Project")? else {
        return Ok(root.diagnostic("the key `Scene`, which starts a Hazel scene, is missing"));
    };
    let mut message = String::from("this is a Hazel project, not a scene");
    if let Some(start) = project.optional("StartScene").and_then(scalar) {
        let folder = project.optional("AssetDirectory").and_then(scalar).unwrap_or(".");
        message += &format!("; its first scene is `{folder}/{start}`");
    }
    Ok(project.diagnostic(message))
}

/// Turns Z into a draw order: nearer sprites go on top.
fn order_sprites(entities: &mut [EntityDef], depths: &[f32]) {
    let mut layers = depths.to_vec();
    layers.sort_by(f32::total_cmp);
    layers.dedup();
    let layer = |depth: f32| layers.partition_point(|&other| other < depth) as i32;
    for (entity, &depth) in entities.iter_mut().zip(depths) {
        if let Some(sprite) = &mut entity.sprite {
            sprite.order = layer(depth) - layer(0.0);
        }
    }
}

/// Gives the least free number to each entity whose id is missing or already taken.
/// Returns the first such entity and how many there were.
fn renumber(entities: &mut [EntityDef]) -> Option<(usize, usize)> {
    let mut taken = BTreeSet::new();
    let mut needs_id = |entity: &EntityDef| entity.id.clone().is_none_or(|id| !taken.insert(id));
    let needy: Vec<usize> = (0..entities.len()).filter(|&i| needs_id(&entities[i])).collect();
    let free = (1u64..).map(|number| number.to_string()).filter(|id| !taken.contains(id));
    for (&index, id) in needy.iter().zip(free) {
        entities[index].id = Some(id);
    }
    Some((*needy.first()?, needy.len()))
}
