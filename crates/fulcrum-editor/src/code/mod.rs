//! Editing a script's text, with its lines numbered and its errors in their places.

mod pad;

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align2, Label, Margin, Rect, Response, RichText, ScrollArea, TextBuffer, TextEdit, TextStyle, Ui, pos2};
use fulcrum_scene::{Diagnostic, EntityDef, Scene, SceneFile, Script, ScriptMessage};

use crate::theme;
pub use pad::Pad;

/// What a new script file holds.
pub const TEMPLATE: &str =
    "// Runs once, before the first step.\nfn start() {\n}\n\n// Runs before each step.\nfn update(dt) {\n}\n";

/// The room for line numbers, in points.
const GUTTER: i8 = 34;

/// Those of a run's errors that arose in `script`.
pub fn faults_of(script: &Script, scene: &Scene, messages: &[ScriptMessage]) -> Vec<Diagnostic> {
    let is_its = |message: &&ScriptMessage| {
        message
            .entity
            .and_then(|entity| scene.entity(entity))
            .is_some_and(|entity| entity.def().script.as_ref() == Some(script))
    };
    messages.iter().filter(is_its).map(|message| message.diagnostic.clone()).collect()
}

/// Why `text` does not compile. It is compiled again only when it has changed.
fn compile_error(ui: &Ui, text: &str) -> Option<Diagnostic> {
    type Checked = Arc<(String, Option<Diagnostic>)>;
    let id = ui.make_persistent_id("checked");
    let checked =
        ui.data(|data| data.get_temp::<Checked>(id)).filter(|checked| checked.0 == text).unwrap_or_else(|| {
            let mut file = SceneFile::default();
            file.entities.push(EntityDef::default().script(Script::Source(text.into())));
            let error =
                Scene::from_file(&file).ok().and_then(|scene| scene.check_scripts().into_iter().find(|it| it.is_error));
            Arc::new((text.into(), error.map(|error| error.diagnostic)))
        });
    ui.data_mut(|data| _ = data.insert_temp(id, checked.clone()));
    checked.1.clone()
}

/// A field for a script, as wide as `ui`. `faults` are the errors that it had when it ran.
pub fn editor(ui: &mut Ui, name: &str, text: &mut String, faults: &[Diagnostic]) -> Response {
    let (response, fault) = field(ui, name, text, faults);
    fault.map(|fault| ui.add(Label::new(fault).wrap()));
    response
}

/// The field alone, and its first error, which may be out of view there.
fn field(ui: &mut Ui, name: &str, text: &mut String, faults: &[Diagnostic]) -> (Response, Option<RichText>) {
    let (error, font) = (compile_error(ui, text), TextStyle::Monospace.resolve(ui.style()));
    let faults = if error.is_some() { error.as_slice() } else { faults };
    // Lines are not wrapped, so that each is one row.
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
        ui.painter().layout_job(LayoutJob::simple(text.as_str().into(), font.clone(), theme::TEXT, f32::INFINITY))
    };
    let field = TextEdit::multiline(text).code_editor().desired_rows(6).desired_width(f32::INFINITY);
    let field = field.margin(Margin { left: GUTTER + 6, ..Margin::same(4) }).layouter(&mut layouter);
    let shown = ScrollArea::horizontal().id_salt(name).show(ui, |ui| {
        let output = field.show(ui);
        let (rect, painter) = (output.response.response.rect, ui.painter());
        for (index, row) in output.galley.rows.iter().enumerate() {
            let words = row.rect().translate(output.galley_pos.to_vec2());
            let line = Rect::from_x_y_ranges(rect.x_range(), words.y_range());
            if !ui.is_rect_visible(line) {
                continue;
            }
            let fault = faults.iter().find(|fault| fault.position.is_some_and(|(line, _)| line == index + 1));
            let color = if fault.is_some() { theme::ERROR } else { theme::WEAK.gamma_multiply(0.7) };
            painter.text(
                pos2(rect.left() + f32::from(GUTTER) - 4.0, line.top()),
                Align2::RIGHT_TOP,
                index + 1,
                font.clone(),
                color,
            );
            if let Some(fault) = fault {
                painter.rect_filled(line, 0.0, theme::ERROR.gamma_multiply(0.14));
                let message = fault.message.lines().next().unwrap_or_default();
                painter.text(pos2(words.right() + 16.0, line.top()), Align2::LEFT_TOP, message, font.clone(), color);
            }
        }
        output.response.response
    });
    let told = faults.first().map(|fault| {
        let place = fault.position.map(|(line, _)| format!("Line {line}: ")).unwrap_or_default();
        RichText::new(format!("{place}{}", fault.message)).color(theme::ERROR)
    });
    (shown.inner.accessible_name(name), told)
}
