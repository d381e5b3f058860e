//! Forms for an entity's components and for the world's settings.
//!
//! They are made from the scene file's schema, and edit plain data in place. What to make of a
//! change, an undo step or a live edit, is up to the caller.

mod components;
mod form;
mod hints;
mod notes;
mod panel;
mod present;
mod properties;

#[cfg(test)]
mod tests;
mod typed;
mod widgets;

use egui::Ui;
use fulcrum_scene::catalog::{Map, Value};
use fulcrum_scene::{Diagnostic, EntityDef, EntityRef, WorldSettings};
use glam::Vec2;
use serde::Serialize;
use serde::de::DeserializeOwned;

use form::Form;
use hints::TABLES;
pub use panel::{Changed, Inspector, Sight, trace};

use widgets::Fold;
pub use widgets::short;

/// What the forms show besides the data that they edit.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub units_per_meter: f32,
    /// Of the entity's body, if it is dynamic.
    pub mass: Option<Mass>,
    pub problems: &'a [Problem],
    /// The errors of its script in this run.
    pub script_faults: &'a [Diagnostic],
    /// The names of the world's collision layers.
    pub layers: &'a [String],
    /// Whether it lies below a camera, where it can be anchored to the screen.
    pub is_in_hud: bool,
    /// The keys of some of the selected entities, if there are several.
    pub selected: &'a [Value],
    /// The data with its automatic keys filled in. Called only when one of those is clicked.
    pub present: &'a dyn Fn() -> Value,
    /// The ids of the entities that a joint may lead to. Called only while that menu is open.
    pub ids: &'a dyn Fn() -> Vec<String>,
}

impl Default for Facts<'_> {
    fn default() -> Self {
        Self {
            units_per_meter: 1.0,
            mass: None,
            problems: &[],
            script_faults: &[],
            layers: &[],
            is_in_hud: false,
            selected: &[],
            present: &Value::default,
            ids: &Vec::new,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mass {
    pub mass: f32,
    /// In the entity's frame.
    pub center: Vec2,
    pub inertia: f32,
}

impl Mass {
    fn of(entity: EntityRef) -> Option<Self> {
        let mass = entity.mass_properties()?;
        Some(Self { mass: mass.mass, center: entity.stretch().inverse() * mass.center, inertia: mass.inertia })
    }
}

/// An invalid value.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// The keys and indices that lead to it from the entity, or from the world's settings.
    pub path: Vec<String>,
    pub cause: String,
}

/// What the user did in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    /// If the data changed, a label for the undo step, such as "Set collider 1 friction".
    pub change: Option<String>,
    /// Whether a drag or typing is still going, so that changes with the same label are one step.
    pub is_ongoing: bool,
    /// Whether the typing was given up, so that its step is to be taken back.
    pub is_canceled: bool,
    /// Why what was typed is not taken.
    pub complaint: Option<String>,
    pub action: Option<Action>,
}

/// A button that the forms cannot serve themselves.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Asks for a file, for the key that these keys and indices lead to.
    Choose(Vec<String>),
    /// Gives all that is selected the value that is shown there.
    Share(Vec<String>),
    NewScript,
    OpenScript,
    OpenPrefab,
    ApplyToPrefab,
    RevertToPrefab,
    Unpack,
    FitSprite,
    FitCollider,

    /// Makes a collider from the sprite's image.
    TraceSprite,
}

/// Shows everything but the entity's children. Give each entity a `ui` with an id of its own.
pub fn entity(ui: &mut Ui, entity: &mut EntityDef, facts: &Facts) -> Edit {
    run(ui, facts, |form, ui| components::show(form, ui, entity))
}

pub fn world(ui: &mut Ui, world: &mut WorldSettings, facts: &Facts) -> Edit {
    run(ui, facts, |form, ui| {
        let tip = "Settings of the whole world.";
        let fold = Fold { title: "World", name: "World", tip, starts_open: true, is_removable: false, is_card: true };
        fold.show(ui, |ui| as_map(world, |map| form.named("world", |form| form.table(ui, &TABLES.world, map))));
    })
}

fn run(ui: &mut Ui, facts: &Facts, show: impl FnOnce(&mut Form, &mut Ui)) -> Edit {
    let mut form = Form::new(facts);
    ui.vertical(|ui| {
        form.show_problems(ui, |problem| problem.path.is_empty());
        show(&mut form, ui);
        form.show_problems(ui, |_| true);
    });
    form.edit.is_ongoing |= ui.input(|input| input.pointer.any_down());
    form.edit
}

/// Lends out a part of the scene as keys with values, and takes back any change.
fn as_map<T: Serialize + DeserializeOwned>(part: &mut T, edit: impl FnOnce(&mut Map)) {
    let Value::Map(before) = Value::of(part) else { return };
    let mut after = before.clone();
    edit(&mut after);
    // The widgets only make values of the right types, so this does not fail.
    if let Some(Ok(changed)) = (after != before).then(|| Value::Map(after).to()) {
        *part = changed;
    }
}
