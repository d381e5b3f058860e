//! Instances of other scene files: filling them in for use, and cutting them down again for a save.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::data::{Map, Value};
use super::overrides::{Overrides, child_keys};
use super::renaming::Renaming;
use super::{EntityDef, SceneFile};
use crate::error::{Result, SceneError, Within};
use crate::tree::{MAX_DEPTH, MAX_ENTITIES};
use crate::{Diagnostic, Folder};

/// How many prefabs may lie one within another.
const MAX_NESTING: usize = 16;

impl SceneFile {
    /// Fills in each entity that has a `prefab` from that file in `folder`, and gives it `instance_of` instead. A scene
    /// needs this before it can play. Returns a warning for each override of something that its prefab lacks.
    pub fn expand_prefabs(&mut self, folder: &Folder) -> Result<Vec<Diagnostic>> {
        Prefabs::new(folder.clone()).expand(self)
    }

    /// The reverse, for a save: each instance keeps only what differs from its prefab. One whose prefab cannot be read
    /// stays as it is.
    pub fn collapse_prefabs(&mut self, folder: &Folder) {
        Prefabs::new(folder.clone()).collapse(self);
    }
}

/// A prefab as one entity, with the prefabs in it filled in.
#[derive(Debug)]
struct Template {
    root: EntityDef,
    count: usize,
    /// Whether it has ids within it, or joints to its root. Each instance then needs an id to tell its own apart.
    needs_id: bool,
}

/// The prefabs of a folder, each as it was when it was first read. An editor keeps one, so that a later change to a
/// prefab is not taken for a change to its instances.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Prefabs {
    folder: Folder,
    templates: BTreeMap<String, Arc<Template>>,
    /// Those that are being read, the outermost first.
    open: Vec<String>,
}

/// One file's turn.
#[derive(Default)]
struct Pass {
    ids: BTreeSet<String>,
    /// The number to try next after each stem.
    numbers: BTreeMap<String, usize>,
    count: usize,
    warnings: Vec<Diagnostic>,
}

impl Pass {
    fn of(file: &SceneFile) -> Self {
        Self { ids: file.all_entities().filter_map(|entity| entity.id.clone()).collect(), ..Self::default() }
    }

    fn name_if_needed(&mut self, instance: &mut EntityDef, path: &str, template: &Template) {
        while template.needs_id && instance.id.is_none() {
            let number = self.numbers.entry(stem(path).into()).or_default();
            *number += 1;
            instance.id = Some(format!("{}_{number}", stem(path))).filter(|id| self.ids.insert(id.clone()));
        }
    }
}

/// A file's name, up to its first dot.
pub(crate) fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.split('.').next().unwrap_or(name)
}

impl Prefabs {
    pub fn new(folder: Folder) -> Self {
        Self { folder, ..Self::default() }
    }

    /// The files that have been read.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.templates.keys().map(String::as_str)
    }

    /// [`SceneFile::expand_prefabs`]. After an error, the file is as it was.
    pub fn expand(&mut self, file: &mut SceneFile) -> Result<Vec<Diagnostic>> {
        let mut pass = Pass::of(file);
        if file.all_entities().any(|entity| entity.prefab.is_some()) {
            let mut entities = file.entities.clone();
            self.expand_all(&mut entities, "entities", 0, &mut pass)?;
            file.entities = entities;
        }
        // Those that were filled in before, as in a recovery copy, are measured against their prefabs as these are now.
        file.all_entities().filter_map(|entity| entity.instance_of.as_ref()).for_each(|path| drop(self.template(path)));
        Ok(pass.warnings)
    }

    fn expand_all(&mut self, entities: &mut [EntityDef], key: &str, depth: usize, pass: &mut Pass) -> Result<()> {
        for (index, entity) in entities.iter_mut().enumerate() {
            self.expand_one(entity, depth, pass).within_item(key, index)?;
        }
        Ok(())
    }

    fn expand_one(&mut self, entity: &mut EntityDef, depth: usize, pass: &mut Pass) -> Result<()> {
        if depth >= MAX_DEPTH {
            return Err(SceneError::new(format_args!("entities nest at most {MAX_DEPTH} levels deep")));
        }
        self.expand_all(&mut entity.children, "children", depth + 1, pass)?;
        let Some(path) = entity.prefab.take() else { return Ok(()) };
        let template = self.template(&path).within("prefab")?;
        pass.count += template.count;
        if pass.count > MAX_ENTITIES {
            return Err(SceneError::new(format_args!("a scene holds at most {MAX_ENTITIES} entities")))
                .within("prefab");
        }
        pass.name_if_needed(entity, &path, &template);
        let children = std::mem::take(&mut entity.children);
        let (mut whole, missed) = instantiate(&template, entity).within("overrides")?;
        let lacks =
            |way| Diagnostic::new(self.folder.label(&path), format!("it has no `{way}`, which an instance overrides"));
        pass.warnings.extend(missed.into_iter().map(lacks));
        // Overrides may have added instances.
        self.expand_all(&mut whole.children, "children", depth + 1, pass)?;
        whole.children.extend(children);
        *entity = EntityDef { instance_of: Some(path), ..whole };
        Ok(())
    }

    fn template(&mut self, path: &str) -> Result<Arc<Template>> {
        if let Some(known) = self.templates.get(path) {
            return Ok(known.clone());
        }
        let name = self.folder.identity(path);
        if let Some(first) = self.open.iter().position(|open| *open == name) {
            let cycle = self.open[first..].join(" -> ");
            return Err(SceneError::new(format_args!("a prefab cannot hold itself: {cycle} -> {name}")));
        }
        if self.open.len() >= MAX_NESTING {
            return Err(SceneError::new(format_args!("prefabs nest at most {MAX_NESTING} deep")));
        }
        self.open.push(name);
        let file = self.read(path);
        self.open.pop();
        let mut entities = file.map_err(|error| SceneError::new(format_args!("in the prefab {error}")))?.entities;
        let mut root = if entities.len() == 1 { entities.remove(0) } else { EntityDef::default().children(entities) };
        root.transform.position = [0.0; 2];
        root.name = root.name.or(root.id.clone()).or(Some(stem(path).into()));
        let (root_id, mut count, mut needs_id) = (root.id.clone(), 0, false);
        root.visit(&mut |entity| {
            let is_named = |joint: &crate::Joint| joint.id.is_some() || (joint.to.is_some() && joint.to == root_id);
            needs_id |= (count > 0 && entity.id.is_some()) || entity.joints.iter().any(is_named);
            (entity.instance_of, entity.editor) = Default::default();
            entity.name = entity.name.take().or(entity.id.clone());
            count += 1;
        });
        Ok(self.templates.entry(path.into()).or_insert(Arc::new(Template { root, count, needs_id })).clone())
    }

    /// Reads a scene of the folder, with its prefabs filled in and its paths starting from the folder.
    pub(crate) fn read(&mut self, path: &str) -> Result<SceneFile, Diagnostic> {
        let (mut file, source) = SceneFile::read_within(&self.folder, path)?;
        self.expand(&mut file).map_err(|error| error.locate(&source))?;
        Ok(file)
    }

    /// [`SceneFile::collapse_prefabs`].
    pub fn collapse(&mut self, file: &mut SceneFile) {
        // The ids within an instance follow from its own, whatever copying has made of them.
        let (mut pass, mut renaming) = (Pass::of(file), Renaming::default());
        for entity in &mut file.entities {
            entity.visit(&mut |entity| {
                if let Some((path, Ok(template))) =
                    entity.instance_of.clone().map(|path| (path.clone(), self.template(&path)))
                {
                    pass.name_if_needed(entity, &path, &template);
                    match_ids(entity, &with_ids(&template, entity.id.as_deref()), &mut renaming);
                }
            });
        }
        renaming.spare_what_is_taken(file);
        for entity in &mut file.entities {
            renaming.apply(entity);
            self.collapse_one(entity);
        }
    }

    fn collapse_one(&mut self, entity: &mut EntityDef) {
        let template = entity.instance_of.as_ref().and_then(|path| self.template(path).ok());
        let known = template.as_ref().map(|template| keys_of(&template.root.children)).unwrap_or_default();
        let inherited =
            keys_of(&entity.children).iter().rposition(|key| known.contains(key)).map_or(0, |last| last + 1);
        entity.children.iter_mut().for_each(|child| self.collapse_one(child));
        let Some(template) = template else { return };

        let (root, children) = (&template.root, entity.children.split_off(inherited));
        let is_own = |(name, value): &(&str, &crate::Property)| root.properties.get(name) != Some(value);
        let mut own = EntityDef::default().id(entity.id.clone()).enabled(entity.enabled).editor(entity.editor.clone());
        own.name = entity.name.clone().filter(|_| entity.name != root.name);
        own.properties = entity.properties.iter().filter(is_own).map(|(name, value)| (name, value.clone())).collect();
        own.transform.position = entity.transform.position;
        if entity.transform.angle != root.transform.angle {
            own.transform.angle = entity.transform.angle;
        }
        if entity.transform.scale != root.transform.scale {
            own.transform.scale = entity.transform.scale;
        }
        let prefab = entity.instance_of.take();
        *entity = match instantiate(&template, &own) {
            Ok((plain, _)) => EntityDef {
                overrides: Overrides::between(&Value::of(&plain), &Value::of(entity)),
                prefab,
                children,
                ..own
            },
            Err(_) => {
                entity.children.extend(children);
                EntityDef { instance_of: prefab, ..std::mem::take(entity) }
            }
        };
    }
}

fn keys_of(children: &[EntityDef]) -> Vec<String> {
    child_keys(children.iter().map(|child| child.name.as_deref()))
}

/// A prefab whose root has an id, and whose other ids begin with that.
fn with_ids(template: &Template, id: Option<&str>) -> EntityDef {
    let (mut root, mut renaming) = (template.root.clone(), Renaming::default());
    if let Some(id) = id {
        let within = |inner: &String| (inner.clone(), format!("{id}.{inner}"));
        root.visit(&mut |entity| {
            renaming.entities.extend(entity.id.as_ref().map(within));
            renaming.joints.extend(entity.joints.iter().filter_map(|joint| joint.id.as_ref().map(within)));
        });
        renaming.entities.extend(root.id.clone().map(|own| (own, id.into())));
        renaming.apply(&mut root);
    }
    EntityDef { id: id.map(Into::into), ..root }
}

/// Notes, for each id in `live`, the one that the same thing has in `plain`.
fn match_ids(live: &EntityDef, plain: &EntityDef, renaming: &mut Renaming) {
    renaming.entities.extend(live.id.clone().zip(plain.id.clone()));
    if live.joints.len() == plain.joints.len() {
        renaming
            .joints
            .extend(live.joints.iter().zip(&plain.joints).filter_map(|(a, b)| a.id.clone().zip(b.id.clone())));
    }
    let known: BTreeMap<String, &EntityDef> = keys_of(&plain.children).into_iter().zip(&plain.children).collect();
    for (key, child) in keys_of(&live.children).iter().zip(&live.children) {
        known.get(key).into_iter().for_each(|plain| match_ids(child, plain, renaming));
    }
}

/// The whole of an instance that lists no children, and the overrides that found nothing.
fn instantiate(template: &Template, instance: &EntityDef) -> Result<(EntityDef, Vec<String>)> {
    let mut whole = Value::of(&with_ids(template, instance.id.as_deref()));
    if let Value::Map(map) = &mut whole {
        for (key, own) in Value::of(instance).entries().filter(|(key, _)| *key != "overrides") {
            match (key.as_str(), map.entry(key.clone()).or_insert(Value::Map(Map::new()))) {
                ("transform" | "properties", Value::Map(old)) => {
                    old.extend(own.entries().map(|(k, v)| (k.clone(), v.clone())))
                }
                (_, old) => old.clone_from(own),
            }
        }
    }
    let missed = instance.overrides.apply(&mut whole);
    let cause =
        |error: serde_json::Error| SceneError::new(error.to_string().split(" at line ").next().unwrap_or_default());
    Ok((whole.to().map_err(cause)?, missed))
}
