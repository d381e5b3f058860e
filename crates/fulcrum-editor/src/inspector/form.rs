//! Walks a value and its table together, showing a widget for each key.

use egui::{RichText, TextEdit, Ui};

use super::hints::{Hints, capitalized};

use super::widgets::{self, Fold, Look, fits_a_row, row, wide_button};
use super::{Action, Edit, Facts, Problem};
use crate::icons::Icon;
use crate::{code, theme};
use fulcrum_scene::catalog::{Field, Kind, Map, Table, Unit, Value};

/// How many items of a list are shown at a time.
const PAGE: usize = 24;

pub struct Form<'a> {
    pub facts: &'a Facts<'a>,
    pub edit: Edit,
    /// Set while an outline's vertices are held back for being too many.
    pub hides_vertices: bool,
    /// The keys and indices from the entity down to what is being shown.
    path: Vec<String>,
    /// The words that name it for people.
    names: Vec<String>,
    /// Those that have not been shown yet.
    problems: Vec<&'a Problem>,
}

impl<'a> Form<'a> {
    pub fn new(facts: &'a Facts) -> Self {
        Self {
            facts,
            edit: Edit::default(),
            hides_vertices: false,
            path: Vec::new(),
            names: Vec::new(),
            problems: facts.problems.iter().collect(),
        }
    }

    pub fn meter(&self) -> f64 {
        Some(f64::from(self.facts.units_per_meter)).filter(|meter| meter.is_normal()).map_or(1.0, f64::abs)
    }

    /// Such as "Collider 1 size".
    pub fn name(&self) -> String {
        let words: Vec<&str> = self.names.iter().map(String::as_str).filter(|word| !word.is_empty()).collect();
        capitalized(&words.join(" "))
    }

    /// Notes a change here, unless one was noted further down.
    pub fn changed(&mut self, verb: &str) {
        let label = format!("{verb} {}", self.name().to_lowercase());
        self.edit.change.get_or_insert(label);
    }

    /// Runs `show` one level down. A problem that lies there or below, and that nothing deeper
    /// has shown, appears under it.
    pub fn within<R>(&mut self, ui: &mut Ui, key: &str, name: &str, show: impl FnOnce(&mut Self, &mut Ui) -> R) -> R {
        self.path.push(key.into());
        self.names.push(name.into());
        let result = ui.push_id(key, |ui| show(self, ui)).inner;
        if !self.problems.is_empty() {
            let path = self.path.clone();
            self.show_problems(ui, |problem| problem.path.starts_with(&path));
        }
        self.names.pop();
        self.path.pop();
        result
    }

    /// Puts a word before the names of what `show` shows.
    pub fn named(&mut self, name: &str, show: impl FnOnce(&mut Self)) {
        self.names.push(name.into());
        show(self);
        self.names.pop();
    }

    pub fn show_problems(&mut self, ui: &mut Ui, is_here: impl Fn(&Problem) -> bool) {
        for problem in self.problems.extract_if(.., |problem| is_here(problem)) {
            ui.add(egui::Label::new(RichText::new(problem.cause.replace('`', "")).color(theme::ERROR)).wrap());
        }
    }

    /// The keys of a table, with the lesser ones folded away.
    pub fn table(&mut self, ui: &mut Ui, table: &Table, map: &mut Map) {
        let mut minor: Vec<&Field> = table.fields.iter().filter(|field| !field.is_prominent()).collect();
        // A variant's keys are shown among those of the table that it is in.
        let variant = table.variants.iter().find(|variant| map.contains_key(variant.key));
        let inner = variant
            .and_then(|variant| if let Kind::Table(inner) = &variant.kind { Some((variant.key, inner)) } else { None });
        let inner_fields = |prominent| {
            inner
                .iter()
                .flat_map(move |(_, inner)| &inner.fields)
                .filter(move |field| field.is_prominent() == prominent)
        };
        let show_inner = |form: &mut Self, ui: &mut Ui, map: &mut Map, prominent: bool| {
            if let Some((key, Some(Value::Map(values)))) = inner.map(|(key, _)| (key, map.get_mut(key))) {
                form.within(ui, key, "", |form, ui| {
                    inner_fields(prominent).for_each(|field| form.field(ui, field, values))
                });
            }
        };
        if let (Some(variant), None) = (variant, inner) {
            self.field(ui, variant, map);
        }
        show_inner(self, ui, map, true);
        table.fields.iter().filter(|field| field.is_prominent()).for_each(|field| self.field(ui, field, map));

        let is_set = |field: &&Field| inner.and_then(|(key, _)| map.get(key)?.get(field.key)).is_some();
        let set = minor.iter().filter(|field| map.contains_key(field.key)).count()
            + inner_fields(false).filter(is_set).count();
        if !minor.is_empty() || inner_fields(false).next().is_some() {
            let title = if set == 0 { "More".into() } else { format!("More ({set} set)") };
            let name = format!("{} more", self.name());
            let fold =
                Fold { title: &title, name: &name, tip: "", starts_open: false, is_removable: false, is_card: false };
            fold.show(ui, |ui| {
                show_inner(self, ui, map, false);
                minor.drain(..).for_each(|field| self.field(ui, field, map));
            });
        }
    }

    /// One key of `map`, whether it is given there or not.
    pub fn field(&mut self, ui: &mut Ui, field: &Field, map: &mut Map) {
        if self.hides_vertices && field.is_any("points holes parts") {
            return;
        }
        self.within(ui, field.key, field.key, |form, ui| {
            let given = map.get(field.key).cloned();
            let shown = given.clone().or_else(|| field.unset_value(form.meter())).filter(|value| *value != Value::Null);
            let mut value = shown.clone();
            let mut is_reset = false;
            if fits_a_row(&field.kind) && !field.is_any("script.source text.string") {
                is_reset = form.line(ui, field, &mut value, given.is_some());
            } else {
                form.block(ui, field, &mut value);
            }
            if is_reset {
                form.changed("Reset");
                map.shift_remove(field.key);
            } else if value != shown {
                form.changed(if value.is_some() { "Set" } else { "Remove" });
                match value.or(field.default.as_ref().map(|_| Value::Null)) {
                    Some(value) => map.insert(field.key.into(), value),
                    None => map.shift_remove(field.key),
                };
            }
        });
    }

    /// A value that fits a row. Returns whether it is to be reset.
    fn line(&mut self, ui: &mut Ui, field: &Field, value: &mut Option<Value>, is_given: bool) -> bool {
        let name = self.name();
        let reset = format!("Reset {}", name.to_lowercase());
        let can_reset = is_given && !field.is_required && !field.is("script.file");
        let (is_mixed, share) = (self.is_mixed() && !field.is("id"), format!("Give all this {}", name.to_lowercase()));
        let (label, tail) = match is_mixed {
            true => (format!("{} (mixed)", field.label()), Some((Icon::Equal, &*share))),
            false => (field.label(), can_reset.then_some((Icon::Reset, &*reset))),
        };
        let is_clicked = row(ui, &label, field.description, tail, |ui| {
            if field.is("to") {
                return self.other_entity(ui, value);
            }
            match (&field.kind, &mut *value) {
                // Empty text is no text.
                (Kind::Text, _) if field.may_be_null => {
                    let mut text = value.clone().unwrap_or(Value::Text(String::new()));
                    self.inline(ui, field, &field.kind, &mut text);
                    if value.as_ref() != Some(&text) {
                        *value = Some(text).filter(|text| text.text() != Some(""));
                    }
                }
                (kind, Some(value)) => self.inline(ui, field, kind, value),
                (_, None) => {
                    let text = if field.is_automatic { "Automatic" } else { "None" };
                    if wide_button(ui, text, &name).on_hover_text("Click to give a value").clicked() {
                        let present = (self.facts.present)().at(&self.path).cloned();
                        *value = Some(present.unwrap_or_else(|| field.first_value(self.meter())));
                    }
                }
            }
        });
        if is_clicked && is_mixed {
            self.edit.action = Some(Action::Share(self.path.clone()));
        }
        is_clicked && !is_mixed
    }

    /// Whether the selected entities differ here. One that lacks the whole component does not count.
    fn is_mixed(&self) -> bool {
        let Some((key, above)) = self.path.split_last() else { return false };
        let mut values = self.facts.selected.iter().filter_map(|entity| Some(entity.at(above)?.get(key)));
        values.next().is_some_and(|first| values.any(|other| other != first))
    }

    pub fn inline(&mut self, ui: &mut Ui, field: &Field, kind: &Kind, value: &mut Value) {
        if field.is_any("sprite.image script.file sounds.file world.scenes") {
            let button = ui.button("…").accessible_name(format!("Choose {}", self.name().to_lowercase()));
            if button.on_hover_text("Choose a file").clicked() {
                self.edit.action = Some(Action::Choose(self.path.clone()));
            }
        }
        if let Value::Text(chosen) = value
            && field.is_any("filter.layer filter.meets")
        {
            return self.layer(ui, chosen);
        }
        let (unit, meter) = (field.display(), self.meter());
        // A density that is far below 1, as in a world of pixels, is dragged in steps of its own size.
        let slowness = value
            .number()
            .filter(|&it| field.unit == Unit::Density && it > 0.0 && meter > 1.0)
            .map_or(1.0, |it| it.min(1.0));
        let look = Look {
            name: &self.name(),
            symbol: unit.symbols[usize::from(meter != 1.0)],
            speed: if unit.scales { unit.speed * meter } else { unit.speed * slowness },
            unit: field.unit,
            meter,
            halves: match field.key {
                "limits" => ["least", "greatest"],
                "joints" => ["1", "2"],
                _ => ["x", "y"],
            },
        };
        widgets::inline(ui, kind, value, look, &mut self.edit);
    }

    fn layer(&self, ui: &mut Ui, chosen: &mut String) {
        let current = Some(&*chosen).filter(|name| !name.is_empty()).or(self.facts.layers.first()).cloned();
        let menu = widgets::menu(ui, ui.available_width(), current.as_deref().unwrap_or("None"), |ui| {
            self.facts.layers.iter().for_each(|name| drop(ui.selectable_value(chosen, name.clone(), name)));
            if self.facts.layers.is_empty() {
                ui.weak("Select nothing, and name the world's layers.");
            }
        });
        menu.accessible_name(self.name());
    }

    /// The entity at a joint's other end.
    fn other_entity(&mut self, ui: &mut Ui, value: &mut Option<Value>) {
        let current = value.as_ref().and_then(Value::text).unwrap_or("The world").to_owned();
        let menu = widgets::menu(ui, ui.available_width(), &current, |ui| {
            ui.selectable_value(value, None, "The world");
            for id in (self.facts.ids)() {
                ui.selectable_value(value, Some(Value::Text(id.clone())), id);
            }
        });
        menu.accessible_name(self.name());
    }

    /// A value of several rows, or a button that adds it.
    fn block(&mut self, ui: &mut Ui, field: &Field, slot: &mut Option<Value>) {
        let name = self.name();
        match slot {
            None => {
                row(ui, &field.label(), field.description, None, |ui| {
                    if wide_button(ui, "Add", &format!("Add {}", name.to_lowercase())).clicked() {
                        *slot = Some(field.first_value(self.meter()));
                    }
                });
            }
            Some(Value::Text(source)) if field.is("source") => {
                self.edit.is_ongoing |= code::editor(ui, &name, source, self.facts.script_faults).has_focus();
            }
            Some(Value::Text(text)) => {
                let editor = TextEdit::multiline(text).desired_rows(2).desired_width(f32::INFINITY);
                self.edit.is_ongoing |= ui.add(editor).accessible_name(name).has_focus();
            }
            Some(value) => {
                let count =
                    value.items().len().max(if let Kind::Free = field.kind { value.entries().count() } else { 0 });
                let title = if count > 0 { format!("{} ({count})", field.label()) } else { field.label() };
                let (tip, is_removable) = (field.description, field.may_be_null);
                let starts_open = is_removable || matches!(field.kind, Kind::Tuple(..));
                let fold = Fold { title: &title, name: &name, tip, starts_open, is_removable, is_card: false };
                if fold.show(ui, |ui| self.contents(ui, field, &field.kind, value)) {
                    *slot = None;
                }
            }
        }
    }

    /// What is under the heading of a value of several rows.
    pub fn contents(&mut self, ui: &mut Ui, field: &Field, kind: &Kind, value: &mut Value) {
        match (kind, value) {
            (Kind::Table(table), Value::Map(map)) => self.table(ui, table, map),
            (Kind::Free, Value::Map(map)) => self.properties(ui, map),
            (Kind::Tuple(item, _), Value::List(items)) => self.items(ui, field, item, items, false),
            (Kind::List(item), Value::List(items)) => {
                self.items(ui, field, item, items, true);
                if wide_button(ui, "Add", &format!("Add to {}", self.name().to_lowercase())).clicked() {
                    // A new vertex starts beside the last.
                    let last = items.last().filter(|_| fits_a_row(item) && !matches!(**item, Kind::Text)).cloned();
                    let layer =
                        self.facts.layers.first().filter(|_| field.is("filter.meets")).cloned().map(Value::Text);
                    let mut new = last.or(layer).unwrap_or_else(|| field.first_item(item, self.meter()));
                    if field.is_any("layers tags animations") && !items.is_empty() {
                        // Names must differ.
                        let path = Vec::from_iter(new.get("name").map(|_| "name".into()));
                        let name =
                            format!("{}_{}", new.at(&path).and_then(Value::text).unwrap_or_default(), items.len() + 1);
                        new.put(&path, Value::Text(name));
                    }
                    items.push(new);
                }
            }
            _ => {}
        }
    }

    fn items(&mut self, ui: &mut Ui, field: &Field, kind: &Kind, items: &mut Vec<Value>, is_removable: bool) {
        let mut removed = None;
        for index in page(ui, &self.name(), items.len()) {
            let (item, number) = (&mut items[index], (index + 1).to_string());
            let is_removed = self.within(ui, &index.to_string(), &number, |form, ui| {
                let name = form.name();
                if fits_a_row(kind) {
                    let remove = format!("Remove {}", name.to_lowercase());
                    row(ui, &number, "", is_removable.then_some((Icon::Remove, &remove)), |ui| {
                        form.inline(ui, field, kind, item)
                    })
                } else {
                    let fold =
                        Fold { title: &number, name: &name, tip: "", starts_open: true, is_removable, is_card: false };
                    fold.show(ui, |ui| form.contents(ui, field, kind, item))
                }
            });
            removed = removed.or(is_removed.then_some(index));
        }
        removed.map(|index| items.remove(index));
    }
}

/// The indices to show of a list. If it is long, this adds a row that turns its pages.
pub fn page(ui: &mut Ui, name: &str, count: usize) -> std::ops::Range<usize> {
    if count <= PAGE {
        return 0..count;
    }
    let id = ui.make_persistent_id(("page", name));
    let mut first: usize = ui.data(|data| data.get_temp(id)).unwrap_or(1);
    row(ui, name, &format!("Only {PAGE} are shown at a time."), None, |ui| {
        let drag =
            egui::DragValue::new(&mut first).range(1..=count + 1 - PAGE).prefix("from ").suffix(format!(" of {count}"));
        ui.add_sized(ui.available_size(), drag).accessible_name(format!("{name} shown from"));
    });
    ui.data_mut(|data| data.insert_temp(id, first));
    let first = first.min(count + 1 - PAGE);
    first - 1..first - 1 + PAGE
}
