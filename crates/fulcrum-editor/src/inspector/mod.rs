//! Forms for an entity's components and for the world's settings.
//!
//! They are made from the scene file's schema, and edit plain data in place. What to make of a
//! change, an undo step or a live edit, is up to the caller.

mod components;
mod form;
mod hints;
mod panel;
mod properties;

#[cfg(test)]
mod tests;
mod value;
mod widgets;

use egui::Ui;
use fulcrum_scene::{EntityDef, WorldSettings};
use glam::Vec2;
use serde::Serialize;
use serde::de::DeserializeOwned;

use form::Form;
use hints::TABLES;
pub use panel::{Changed, Inspector, trace};
use value::{Map, Value};
use widgets::Fold;

/// What the forms show besides the data that they edit.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub units_per_meter: f32,
    /// Of the entity's body, if it is dynamic.
    pub mass: Option<Mass>,
    pub problem: Option<&'a Problem>,
    /// The ids of the entities that a joint may lead to. Called only while that menu is open.
    pub ids: &'a dyn Fn() -> Vec<String>,
}

impl Default for Facts<'_> {
    fn default() -> Self {
        Self { units_per_meter: 1.0, mass: None, problem: None, ids: &Vec::new }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mass {
    pub mass: f32,
    /// In the entity's frame.
    pub center: Vec2,
    pub inertia: f32,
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
    pub action: Option<Action>,
}

/// A button that the forms cannot serve themselves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    ChooseImage,
    ChooseScript,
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
        if facts.problem.is_some_and(|problem| problem.path.is_empty()) {
            form.show_problem(ui);
        }
        show(&mut form, ui);
        form.show_problem(ui);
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
