//! Free-form properties, whose widgets follow from their values.

use egui::{Button, TextEdit, Ui};

use super::form::{Form, page};
use super::hints::NO_UNIT;

use super::widgets::{self, Fold, Look, row};
use crate::icons::Icon;
use fulcrum_scene::catalog::{Kind, Map, Unit, Value};

impl Form<'_> {
    pub fn properties(&mut self, ui: &mut Ui, map: &mut Map) {
        let mut removed = None;
        for index in page(ui, &self.name(), map.len()) {
            if map.get_index_mut(index).is_some_and(|(key, value)| self.property(ui, key, value)) {
                removed = Some(index);
            }
        }
        removed.map(|index| map.shift_remove_index(index));

        let id = ui.make_persistent_id("new name");
        let mut key: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut key).hint_text("New name").desired_width(ui.available_width() - 70.0);
            ui.add(field).accessible_name(format!("{} new name", self.name()));
            let is_free = !key.trim().is_empty() && !map.contains_key(key.trim());
            if let Some(value) = ui.add_enabled_ui(is_free, |ui| self.new_value(ui)).inner {
                map.insert(std::mem::take(&mut key).trim().into(), value);
            }
        });
        ui.data_mut(|data| data.insert_temp(id, key));
    }

    /// Returns whether it is to be removed.
    fn property(&mut self, ui: &mut Ui, key: &str, value: &mut Value) -> bool {
        self.within(ui, key, key, |form, ui| {
            let name = form.name();
            let fold =
                Fold { title: key, name: &name, tip: "", starts_open: false, is_removable: true, is_card: false };
            let kind = match value {
                Value::Map(map) => return fold.show(ui, |ui| form.properties(ui, map)),
                Value::List(items) => return fold.show(ui, |ui| form.property_list(ui, items)),
                Value::Flag(_) => Kind::Flag,
                Value::Integer(_) => Kind::Integer(i64::MIN.into()..=i64::MAX.into()),
                Value::Text(_) => Kind::Text,
                Value::Number(_) | Value::Null => Kind::Number,
            };
            let look =
                Look { name: &name, symbol: "", speed: NO_UNIT.speed, halves: [""; 2], unit: Unit::Plain, meter: 1.0 };
            row(ui, key, "", Some((Icon::Remove, &format!("Remove {}", name.to_lowercase()))), |ui| {
                widgets::inline(ui, &kind, value, look, &mut form.edit);
            })
        })
    }

    fn property_list(&mut self, ui: &mut Ui, items: &mut Vec<Value>) {
        let shown = page(ui, &self.name(), items.len());
        let removed = shown.filter(|&index| self.property(ui, &(index + 1).to_string(), &mut items[index])).max();
        removed.map(|index| items.remove(index));
        items.extend(self.new_value(ui));
    }

    fn new_value(&self, ui: &mut Ui) -> Option<Value> {
        let choices = [
            ("Number", Value::Number(0.0)),
            ("Whole number", Value::Integer(0)),
            ("Text", Value::Text(String::new())),
            ("Switch", Value::Flag(false)),
            ("List", Value::List(Vec::new())),
            ("Group", Value::Map(Map::new())),
        ];
        let mut chosen = None;
        let menu = ui.menu_button("Add", |ui| {
            for (label, value) in choices {
                if ui.add(Button::new(label)).clicked() {
                    chosen = Some(value);
                }
            }
        });
        menu.response.accessible_name(format!("Add to {}", self.name().to_lowercase()));
        chosen
    }
}
