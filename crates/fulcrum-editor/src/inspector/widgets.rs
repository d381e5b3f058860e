//! The layout of a form, and the widgets for values that fit on one line.

use std::cell::Cell;

use egui::collapsing_header::{CollapsingState, paint_default_icon};
use egui::color_picker::{Alpha, color_edit_button_srgba};
use egui::{Align, Button, Checkbox, ComboBox, DragValue, Frame, Label, Layout, Margin, Rect, Response, RichText};
use egui::{Sense, TextEdit, Ui, UiBuilder, vec2};
use fulcrum_scene::Color;

use super::hints::capitalized;
use super::{Edit, typed};
use crate::icons::Icon;
use crate::theme;
use fulcrum_scene::catalog::{Kind, Unit, Value};

/// The room at the end of each row, for a button that resets or removes.
const TAIL: f32 = 22.0;
const GAP: f32 = 4.0;
/// A label of more characters than this is set smaller, so that it fits.
const LONG_LABEL: usize = 18;

/// A label, then widgets that fill the room given to them, then perhaps a button with this icon
/// and name. Returns whether that was clicked.
pub fn row(ui: &mut Ui, label: &str, tip: &str, tail: Option<(Icon, &str)>, widgets: impl FnOnce(&mut Ui)) -> bool {
    let line = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y)).1;
    let (rest, tail_rect) = line.split_left_right_at_x(line.right() - TAIL);
    // Measured from the right, so that the widgets of indented rows line up with the others.
    let width = (0.56 * (ui.clip_rect().width() - 2.0 * TAIL)).clamp(110.0, 260.0).min(0.75 * rest.width());
    let (label_rect, widget_rect) = rest.split_left_right_at_x(rest.right() - width);
    let mut part =
        |salt: &str, rect: Rect, layout| ui.new_child(UiBuilder::new().id_salt(salt).max_rect(rect).layout(layout));

    let text = RichText::new(label).color(theme::WEAK);
    let text = Label::new(if label.chars().count() > LONG_LABEL { text.size(11.5) } else { text })
        .truncate()
        .show_tooltip_when_elided(false);
    part("label", label_rect, Layout::left_to_right(Align::Center)).add(text).on_hover_ui(|ui| {
        ui.strong(label);
        tooltip(ui, tip);
    });
    let mut inside = part("widgets", widget_rect, Layout::left_to_right(Align::Center));
    inside.spacing_mut().item_spacing.x = GAP;
    inside.spacing_mut().button_padding.x = GAP;
    widgets(&mut inside);
    let mut end = part("tail", tail_rect, Layout::right_to_left(Align::Center));
    end.spacing_mut().button_padding.x = 0.0;
    tail.is_some_and(|(icon, name)| icon.quiet_button(&mut end, name).clicked())
}

pub fn tooltip(ui: &mut Ui, description: &str) {
    if !description.is_empty() {
        ui.label(description.replace('`', ""));
    }
}

/// A heading that folds what is under it.
pub struct Fold<'a> {
    pub title: &'a str,
    /// What tests and screen readers call it.
    pub name: &'a str,
    pub tip: &'a str,
    pub starts_open: bool,
    pub is_removable: bool,
    /// Whether it is a component, on a card of its own.
    pub is_card: bool,
}

impl Fold<'_> {
    /// Returns whether its remove button was clicked.
    pub fn show(&self, ui: &mut Ui, body: impl FnOnce(&mut Ui)) -> bool {
        let card = Frame::new().fill(theme::CARD).corner_radius(6).inner_margin(Margin {
            left: 8,
            right: 4,
            top: 3,
            bottom: 4,
        });
        let frame = if self.is_card { card } else { Frame::NONE };
        let shown = frame.show(ui, |ui| {
            let id = ui.make_persistent_id(self.name);
            let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, self.starts_open);
            let removed = self.heading(ui, &mut state);
            state.store(ui.ctx());
            if state.is_open() {
                let indent = Margin { left: if self.is_card { 0 } else { 10 }, ..Margin::ZERO };
                Frame::new().inner_margin(indent).show(ui, body);
            }
            removed
        });
        shown.inner
    }

    fn heading(&self, ui: &mut Ui, state: &mut CollapsingState) -> bool {
        let line = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y)).1;
        let (rect, tail) = line.split_left_right_at_x(line.right() - TAIL);
        let response = ui.interact(rect, state.id().with("heading"), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::DisclosureTriangle, true, self.name));
        if response.clicked() {
            state.toggle(ui);
        }
        let arrow = Rect::from_center_size(rect.left_center() + vec2(5.0, 0.0), vec2(10.0, 10.0));
        paint_default_icon(ui, f32::from(state.is_open()), &response.clone().with_new_rect(arrow));
        let color = if self.is_card { theme::STRONG } else { theme::WEAK };
        let font = egui::TextStyle::Body.resolve(ui.style());
        let at = rect.left_center() + vec2(15.0, 0.0);
        ui.painter_at(rect).text(at, egui::Align2::LEFT_CENTER, self.title, font, color);
        if !self.tip.is_empty() {
            response.on_hover_ui(|ui| tooltip(ui, self.tip));
        }
        let mut end = ui.new_child(UiBuilder::new().max_rect(tail).layout(Layout::right_to_left(Align::Center)));
        end.spacing_mut().button_padding.x = 0.0;
        self.is_removable
            && Icon::Remove.quiet_button(&mut end, &format!("Remove {}", self.name.to_lowercase())).clicked()
    }
}

/// How the widgets of one row look.
#[derive(Clone, Copy)]
pub struct Look<'a> {
    /// What tests and screen readers call the row.
    pub name: &'a str,
    pub symbol: &'a str,
    pub speed: f64,
    /// What the two halves of a pair are called.
    pub halves: [&'a str; 2],
    pub unit: Unit,
    /// The scene's units per meter.
    pub meter: f64,
}

/// Whether [`inline`] can show a value of this kind.
pub fn fits_a_row(kind: &Kind) -> bool {
    match kind {
        Kind::Tuple(item, _) => !matches!(**item, Kind::Tuple(..)),
        Kind::List(_) | Kind::Table(_) | Kind::Free => false,
        _ => true,
    }
}

/// Fills the room in `ui` with widgets that edit `value`, and notes in `edit` how any typing goes.
pub fn inline(ui: &mut Ui, kind: &Kind, value: &mut Value, look: Look, edit: &mut Edit) {
    sized(ui, ui.available_width(), kind, value, look, edit);
}

/// What a value was before the typing began, and what is wrong with the text. Each letter changes the value, so that the
/// scene follows.
type Typing = (Value, Option<String>);

fn sized(ui: &mut Ui, width: f32, kind: &Kind, value: &mut Value, look: Look, edit: &mut Edit) {
    let id = ui.next_auto_id().with("before typing");
    let (before, fault): Typing = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| (value.clone(), None));
    let fault = Cell::new(fault);
    let parse = |text: &str| {
        let number = typed::evaluate(text, look.unit, look.meter);
        fault.set(number.clone().err());
        number.ok().or(before.number())
    };
    let size = vec2(width, ui.spacing().interact_size.y);
    ui.spacing_mut().interact_size.x = width;
    let response = match (kind, &mut *value) {
        (Kind::Tuple(item, _), Value::List(items)) => {
            let count = items.len();
            let width = (width + GAP) / count as f32 - GAP;

            for (index, part) in items.iter_mut().enumerate() {
                let half = if count == 2 { look.halves[index].into() } else { (index + 1).to_string() };
                sized(ui, width, item, part, Look { name: &format!("{} {half}", look.name), ..look }, edit);
            }
            return;
        }
        (Kind::Flag, Value::Flag(flag)) => ui.add(Checkbox::without_text(flag)),
        (Kind::Integer(range), Value::Integer(bits)) if *range.end() == u64::MAX.into() => mask(ui, width, bits),
        (Kind::Integer(range), Value::Integer(integer)) => {
            let mut number = *integer as f64;
            let drag = DragValue::new(&mut number)
                .speed(0.1)
                .max_decimals(0)
                .clamp_existing_to_range(false)
                .custom_parser(parse);
            let response = ui.add_sized(size, drag.range(*range.start() as f64..=*range.end() as f64));
            if response.changed() {
                *integer = number.round() as i128;
            }
            response
        }
        (Kind::Text, Value::Text(text)) => ui.add(TextEdit::singleline(text).desired_width(width).min_size(size)),
        (Kind::Color, _) => {
            let mut color = theme::color(value.to().unwrap_or(Color::hex(0xffffff)));
            let response = color_edit_button_srgba(ui, &mut color, Alpha::OnlyBlend);
            if response.changed() {
                let [r, g, b, a] = color.to_srgba_unmultiplied();
                *value = Value::of(&Color { r, g, b, a });
            }
            response
        }
        (Kind::Word(words), Value::Text(chosen)) => menu(ui, width, &capitalized(chosen), |ui| {
            for &word in *words {
                ui.selectable_value(chosen, word.into(), capitalized(word));
            }
        }),
        (Kind::Words(words), Value::List(chosen)) => any_of(ui, width, words, chosen),
        _ => number(ui, size, value, look, parse),
    };
    let response = response.accessible_name(look.name);
    // A field that has just been entered ends the step of the one before.
    edit.is_ongoing |= response.has_focus() && !response.gained_focus();
    let is_typed = !matches!(kind, Kind::Flag | Kind::Color | Kind::Word(_) | Kind::Words(_));
    let complaint = fault.take();
    if is_typed
        && response.lost_focus()
        && (complaint.is_some() || ui.input(|input| input.key_pressed(egui::Key::Escape)))
    {
        (*value, edit.is_canceled, edit.complaint) = (before, true, complaint);
    } else if is_typed && response.has_focus() {
        return ui.data_mut(|data| _ = data.insert_temp(id, (before, complaint)));
    }
    ui.data_mut(|data| data.remove::<Typing>(id));
}

fn number(
    ui: &mut Ui,
    size: egui::Vec2,
    value: &mut Value,
    look: Look,
    parse: impl Fn(&str) -> Option<f64>,
) -> Response {
    let mut number = value.number().unwrap_or(0.0);
    let space = if look.symbol.starts_with(['°', '/']) || look.symbol.is_empty() { "" } else { " " };
    let (shown, unit) = (short(number), format!("{space}{}", look.symbol));
    let font = ui.style().drag_value_text_style.resolve(ui.style());
    let width = ui.painter().layout_no_wrap(format!("{shown}{unit}"), font, theme::TEXT).size().x;
    // Where both do not fit, the digits matter more than the unit.
    let unit = if width + 2.0 * GAP <= size.x { unit } else { String::new() };
    let drag = DragValue::new(&mut number).speed(look.speed).suffix(unit).clip_text(true);
    let drag = drag.custom_formatter(|number, _| short(number)).custom_parser(parse);
    let response = ui.add_sized(size, drag);
    // Leaving a field hands back the rounded text that it showed, which is no edit.
    if response.changed() && (response.has_focus() || shown.parse() != Ok(number)) {
        *value = Value::Number(number);
    }
    response
}

/// A number to about five digits.
pub fn short(number: f64) -> String {
    if number != 0.0 && !(1e-4..1e9).contains(&number.abs()) {
        return format!("{number:.1e}");
    }
    let decimals = (4.0 - number.abs().log10().floor()).clamp(0.0, if number.abs() < 0.01 { 6.0 } else { 4.0 });
    let text = format!("{:.*}", decimals as usize, number + 0.0);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// Sixty-four bits, which a drag value's `f64` cannot hold.
fn mask(ui: &mut Ui, width: f32, bits: &mut i128) -> Response {
    let id = ui.next_auto_id().with("typed");
    let shown = if *bits == u64::MAX.into() { "all".into() } else { format!("{bits:#x}") };
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or(shown);
    let response = ui.add(TextEdit::singleline(&mut text).desired_width(width));
    let typed = match text.trim() {
        "all" => Ok(u64::MAX),
        text => text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16)),
    };
    if let (true, Ok(typed)) = (response.changed(), typed) {
        *bits = typed.into();
    }
    let has_focus = response.has_focus();
    ui.data_mut(|data| {
        if has_focus {
            data.insert_temp(id, text);
        } else {
            data.remove::<String>(id)
        }
    });
    response
}

pub fn menu(ui: &mut Ui, width: f32, text: &str, items: impl FnOnce(&mut Ui)) -> Response {
    ComboBox::from_id_salt(ui.next_auto_id()).width(width).truncate().selected_text(text).show_ui(ui, items).response
}

fn any_of(ui: &mut Ui, width: f32, words: &[&str], chosen: &mut Vec<Value>) -> Response {
    let summary = chosen.iter().filter_map(Value::text).collect::<Vec<_>>().join(", ");
    menu(ui, width, &capitalized(if summary.is_empty() { "none" } else { &summary }), |ui| {
        // "All" is only a short way to write the others.
        let words = words.iter().copied().filter(|&word| word != "all");
        let is_on = |word: &str| chosen.iter().any(|given| [Some(word), Some("all")].contains(&given.text()));
        let mut states: Vec<(&str, bool)> = words.map(|word| (word, is_on(word))).collect();
        let toggled =
            states.iter_mut().fold(false, |any, (word, on)| any | ui.checkbox(on, capitalized(word)).changed());
        if toggled {
            *chosen = states.into_iter().filter(|&(_, on)| on).map(|(word, _)| Value::Text(word.into())).collect();
        }
    })
}

/// A button as wide as the room that is left.
pub fn wide_button(ui: &mut Ui, text: &str, name: &str) -> Response {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    ui.add_sized(size, Button::new(text).truncate()).accessible_name(name)
}
