//! The forms over a live scene.

use std::sync::atomic::{AtomicU64, Ordering};

use egui::{ScrollArea, Ui};
use fulcrum_scene::catalog::{Table, Value};
use fulcrum_scene::{BodyType, Collider, Color, Diagnostic, Entity, EntityDef, EntityRef, Folder, Image, Scene};
use fulcrum_scene::{SceneError, ScriptMessage, WorldSettings};

use super::{Edit, Facts, Mass, Problem, notes, present};
use crate::code;
use crate::document::{Document, Selection};
use crate::playback::Blow;

/// How many of the selected entities are compared, to mark the values that differ.
const MAX_COMPARED: usize = 64;

/// What the inspector shows.
pub struct Sight<'a> {
    pub document: &'a Document,
    /// What the entity and its text are drawn in.
    pub colors: Option<[Color; 2]>,
    pub script_faults: &'a [ScriptMessage],
    /// The recent hits of the entity's body, the latest first.
    pub blows: &'a [&'a Blow],
}

/// The data as the user left it.
#[derive(Clone, Debug, PartialEq)]
pub enum Changed {
    Entity(Entity, Box<EntityDef>),
    World(Box<WorldSettings>),
}

/// Keep one: it remembers what is slow to work out.
pub struct Inspector {
    /// Keeps its folds and scrolling apart from those of the document before.
    salt: u64,

    /// The entity and the scene's revision that the rest is for.
    known: Option<(Entity, u64)>,
    mass: Option<Mass>,
    problems: Vec<Problem>,
    selection: Selection,
    selected: Vec<Value>,
    /// Data that the scene did not take. It is shown for as long as it is being typed or dragged,
    /// since the way to a valid value may lead through invalid ones.
    refused: Option<(Changed, Problem)>,
}

impl Default for Inspector {
    fn default() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let (known, mass, problems, selection, selected, refused) = Default::default();
        Self { salt: COUNT.fetch_add(1, Ordering::Relaxed), known, mass, problems, selection, selected, refused }
    }
}

impl Inspector {
    /// Shows the entity that was selected last, with its live values during play, or else the world's settings.
    pub fn show(&mut self, ui: &mut Ui, sight: &Sight) -> (Edit, Option<Changed>) {
        let (scene, entity, refused) =
            (sight.document.scene(), sight.document.selection().primary(), self.refused.take());
        let area = ScrollArea::vertical().id_salt((self.salt, entity)).auto_shrink(false);
        let shown = area.show(ui, |ui| {
            // An id of its own, so that the cards above it do not take the focus from a field as they come and go.
            let form = egui::UiBuilder::new().scope_id(egui::Id::unique((self.salt, entity)));
            notes::state(ui, scene, entity);
            let Some(entity) = entity.and_then(|entity| scene.entity(entity)) else {
                return ui.scope_builder(form, |ui| world(ui, scene, refused.as_ref())).inner;
            };
            if let Some(body) = entity.owner().filter(|_| scene.is_playing() && entity.body_type() == BodyType::Dynamic)
            {
                notes::hits(ui, scene, body, sight.blows);
            }
            let action = notes::prefab(ui, entity, scene.is_playing());
            let (edit, changed) = ui.scope_builder(form, |ui| self.entity(ui, sight, entity, refused.as_ref())).inner;
            (Edit { action: action.or(edit.action), ..edit }, changed)
        });
        let (edit, changed) = shown.inner;
        self.refused = refused.filter(|_| edit.is_ongoing && changed.is_none());
        (edit, changed)
    }

    /// Says that a change was not made, because of the value at `key`.
    pub fn refuse(&mut self, changed: Changed, key: &str, cause: &str) {
        let above = usize::from(matches!(changed, Changed::World(_)));
        self.refused = Some((changed, problem_at(key, cause, above)));
    }

    fn entity(
        &mut self,
        ui: &mut Ui,
        sight: &Sight,
        entity: EntityRef,
        refused: Option<&(Changed, Problem)>,
    ) -> (Edit, Option<Changed>) {
        let (document, scene, handle) = (sight.document, sight.document.scene(), entity.handle());
        if self.known.replace((handle, scene.revision())) != self.known || !self.selection.is(document.selection()) {
            self.mass = Mass::of(entity).filter(|_| entity.body_type() == BodyType::Dynamic);
            self.problems = entity.problems().iter().map(|error| problem(error, 0)).collect();
            self.selection = document.selection().clone();
            let others = document.selected().take(MAX_COMPARED).chain([entity]).filter(|_| self.selection.len() > 1);
            self.selected = others.map(|other| Table::values_of(&other.to_def())).collect();
        }
        let (mut def, problems) = match refused {
            Some((Changed::Entity(of, def), problem)) if *of == handle => {
                (EntityDef::clone(def), std::slice::from_ref(problem))
            }
            _ => (entity.to_def(), &self.problems[..]),
        };
        let others = || scene.entities().filter(|other| other.handle() != handle);
        let mut above = std::iter::successors(Some(entity), |entity| scene.entity(entity.parent()?)).skip(1);
        let facts = Facts {
            units_per_meter: entity.units_per_meter(),
            mass: self.mass,
            problems,
            script_faults: &def
                .script
                .as_ref()
                .map(|script| code::faults_of(script, scene, sight.script_faults))
                .unwrap_or_default(),
            layers: &scene.world_settings().layers,
            is_in_hud: above.any(|above| above.def().camera.is_some()),
            selected: &self.selected,
            present: &|| {
                Value::of(&present::spelled_out(scene, entity, document.image_of(entity).as_deref(), sight.colors))
            },
            ids: &|| others().filter_map(|other| Some(other.id()?.into())).collect(),
        };
        let edit = super::entity(ui, &mut def, &facts);
        let changed = edit.change.is_some().then(|| Changed::Entity(handle, Box::new(def)));
        (edit, changed)
    }
}

fn world(ui: &mut Ui, scene: &Scene, refused: Option<&(Changed, Problem)>) -> (Edit, Option<Changed>) {
    let (mut settings, problem) = match refused {
        Some((Changed::World(settings), problem)) => (WorldSettings::clone(settings), Some(problem.clone())),
        _ => (scene.world_settings().clone(), scene.world_problem().map(|error| problem(&error, 1))),
    };
    let facts = Facts { units_per_meter: scene.units_per_meter(), problems: problem.as_slice(), ..Facts::default() };
    let edit = super::world(ui, &mut settings, &facts);
    let changed = edit.change.is_some().then(|| Changed::World(Box::new(settings)));
    (edit, changed)
}

/// `above` is how many of the error's keys lie above the form.
fn problem(error: &SceneError, above: usize) -> Problem {
    problem_at(&error.key(), error.cause(), above)
}

fn problem_at(key: &str, cause: &str, above: usize) -> Problem {
    let path = key.split_terminator('/').skip(above).map(String::from).collect();
    Problem { path, cause: cause.into() }
}

/// A collider around the opaque pixels of an entity's sprite.
pub fn trace(scene: &Scene, entity: Entity, folder: &Folder) -> Result<Collider, Diagnostic> {
    let sprite =
        scene.entity(entity).and_then(|entity| Some((entity.def().sprite.as_ref()?, entity.units_per_meter())));
    let named = sprite.and_then(|(sprite, meter)| Some((sprite, sprite.image.as_ref()?, meter)));
    let (sprite, name, meter) = named.ok_or_else(|| Diagnostic::new("the sprite", "it has no image"))?;
    let image = Image::decode(&folder.label(name), &folder.read(name)?)?;
    fulcrum_import::trace_sprite(sprite, &image, meter, None)
}
