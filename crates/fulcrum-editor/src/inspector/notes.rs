//! The cards above an entity's form that edit nothing: its prefab, and what a run has made of it.

use egui::{Label, Ui};
use fulcrum_scene::{Entity, EntityRef, Scene};

use super::Action;
use super::widgets::{Fold, row, short};
use crate::playback::Blow;

/// How many values of a state are listed, and how many hits.
const MAX_VALUES: usize = 50;
const MAX_HITS: usize = 4;

fn card(ui: &mut Ui, title: &str, tip: &str, body: impl FnOnce(&mut Ui)) {
    Fold { title, name: title, tip, starts_open: true, is_removable: false, is_card: true }.show(ui, body);
}

fn reading(ui: &mut Ui, index: usize, label: &str, text: &str) {
    ui.push_id(index, |ui| row(ui, label, text, None, |ui| drop(ui.add(Label::new(text).truncate()))));
}

pub fn prefab(ui: &mut Ui, entity: EntityRef, is_playing: bool) -> Option<Action> {
    let (path, mut chosen) = (entity.def().instance_of.as_ref()?, None);
    card(ui, "Prefab", "What you change below is saved as this instance's overrides.", |ui| {
        ui.add(Label::new(path).truncate());
        ui.add_enabled_ui(!is_playing, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (label, tip, action) in [
                    ("Open", "Opens the prefab's own file.", Action::OpenPrefab),
                    (
                        "Apply",
                        "Writes this instance to the prefab, and so changes all the others.",
                        Action::ApplyToPrefab,
                    ),
                    ("Revert", "Drops this instance's overrides.", Action::RevertToPrefab),
                    ("Unpack", "Makes it a plain entity.", Action::Unpack),
                ] {
                    if ui.button(label).accessible_name(format!("{label} the prefab")).on_hover_text(tip).clicked() {
                        chosen = Some(action);
                    }
                }
            })
        });
    });
    chosen
}

/// The state of an entity's script or, without an entity, the game's.
pub fn state(ui: &mut Ui, scene: &Scene, entity: Option<Entity>) {
    let values = scene.state_listing(entity);
    if !values.is_empty() {
        card(ui, if entity.is_some() { "Script state" } else { "Game state" }, "What scripts have kept.", |ui| {
            values
                .iter()
                .take(MAX_VALUES)
                .enumerate()
                .for_each(|(index, (name, value))| reading(ui, index, name, value));
        });
    }
}

/// `blows` are those of the entity's body, the latest first. The card has one height, so that the form stays in place.
pub fn hits(ui: &mut Ui, scene: &Scene, body: Entity, blows: &[&Blow]) {
    let unit = if scene.units_per_meter() == 1.0 { "N·s" } else { "kg·u/s" };
    card(ui, "Hits", "The impulses of the last second, as `on_hit` and `breakable` see them.", |ui| {
        for index in 0..MAX_HITS {
            let line = |blow: &&Blow| {
                let other =
                    blow.bodies.into_iter().flatten().find(|&other| other != body).and_then(|it| scene.entity(it));
                (
                    other.map_or("Removed".into(), |other| other.name().into_owned()),
                    format!("{} {unit}", short(blow.impulse.into())),
                )
            };
            let (name, impulse) = blows.get(index).map(line).unwrap_or_default();
            reading(ui, index, &name, &impulse);
        }
    });
}
