//! Scenes (`.hazel`) and projects (`.hproj`) of the Hazel engine.
//!
//! Hazel scales a collider's size but not its offset, and a circle by X alone. So
//! scale is multiplied into each size here, and every entity gets a scale of 1.

mod assets;
mod components;
mod script;
mod tree;

use std::collections::BTreeSet;

use fulcrum_scene::{Diagnostic, EntityDef, Folder, SceneFile, Source};

use assets::Assets;
use components::EntityReader;
use tree::{Fields, Node, scalar};

const GRAVITY: [f32; 2] = [0.0, -9.8];

pub(crate) fn read(source: &Source, folder: &Folder, warnings: &mut Vec<Diagnostic>) -> Result<SceneFile, Diagnostic> {
    let document: Node = source.parse()?;
    let mut root = Fields::new(source, "the file", document.referenced, &document)?;
    let Some(mut project) = root.child("Project")? else { return scene(root, &Assets::new(folder, None), warnings) };

    let mut path = |key| project.optional(key).and_then(scalar).unwrap_or_default().replace('\\', "/");
    let (directory, start) = (path("AssetDirectory"), path("StartScene"));
    if start.is_empty() {
        return Err(project.diagnostic("the project names no scene in `StartScene`"));
    }
    let assets = Assets::new(folder, Some(&directory));
    let Some(found) = assets.find(&start, &project, warnings) else {
        let path = folder.label(&assets.expected(&start));
        return Err(project.diagnostic(format!("cannot find the project's start scene `{path}`")));
    };
    let source = folder.source(&found)?;
    warnings.extend(source.warning().cloned());
    let document: Node = source.parse()?;
    scene(Fields::new(&source, "the file", document.referenced, &document)?, &assets, warnings)
}

fn scene(mut root: Fields, assets: &Assets, warnings: &mut Vec<Diagnostic>) -> Result<SceneFile, Diagnostic> {
    if root.optional("Scene").is_none() {
        return Err(root.diagnostic("the key `Scene`, which starts a Hazel scene, is missing"));
    }
    let entities = root.list("Entities")?;
    let mut places = Vec::new();
    root.finish(warnings);

    let mut scene = SceneFile::default();
    scene.world.gravity = Some(GRAVITY);
    let mut depths = Vec::new();
    let mut has_camera = false;
    for fields in entities {
        places.push(fields.diagnostic(""));
        let (entity, depth) = EntityReader::read(fields, has_camera, assets, warnings)?;
        has_camera |= entity.camera.is_some();
        scene.entities.push(entity);
        depths.push(depth);
    }
    order_sprites(&mut scene.entities, &depths);
    if let Some((first, count)) = renumber(&mut scene.entities) {
        let mut warning = places.swap_remove(first);
        warning.message = format!("entities whose id is missing or repeated were given new ones: {count} in all");
        warnings.push(warning);
    }
    warnings.sort_by_key(|warning| warning.position);
    Ok(scene)
}

/// Turns Z into a draw order: nearer sprites and text go on top.
fn order_sprites(entities: &mut [EntityDef], depths: &[f32]) {
    let mut layers = depths.to_vec();
    layers.sort_by(f32::total_cmp);
    layers.dedup();
    let layer = |depth: f32| layers.partition_point(|&other| other < depth) as i32;
    for (entity, &depth) in entities.iter_mut().zip(depths) {
        let order = |entity: &mut EntityDef| {
            let sprite = entity.sprite.as_mut().map(|sprite| &mut sprite.order);
            let text = entity.text.as_mut().map(|text| &mut text.order);
            sprite.into_iter().chain(text).for_each(|order| *order = layer(depth) - layer(0.0));
        };
        order(entity);
        entity.children.iter_mut().for_each(order);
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
