//! Dialogs inside the window.

use egui::{Align, Button, Context, Frame, Id, Key, Layout, Modal, RichText, Ui};

use crate::theme;

/// Shows a dialog over everything else. Also returns whether Escape dismissed it.
pub fn modal<R>(ctx: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> (R, bool) {
    let modal = Modal::new(Id::unique(("prompt", title))).frame(Frame::window(&ctx.global_style()));
    let shown = modal.show(ctx, |ui| {
        ui.set_width(width.min(ctx.content_rect().width() - 64.0));
        ui.label(RichText::new(title).heading().color(theme::STRONG));
        ui.add_space(8.0);
        contents(ui)
    });
    (shown.inner, ctx.input_mut(|input| input.consume_key(Default::default(), Key::Escape)))
}

/// The row at a dialog's foot, filled from the right.
pub fn buttons<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(12.0);
    ui.spacing_mut().button_padding = [14.0, 5.0].into();
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), contents).inner).inner
}

pub fn default_button(text: &str) -> Button<'_> {
    Button::new(RichText::new(text).color(theme::STRONG)).fill(theme::ACCENT_FILL)
}

/// Returns the index of the choice once one is made. Enter takes the first and Escape the last,
/// so neither of those may lose work.
pub fn ask(ctx: &Context, title: &str, text: &str, choices: &[&str]) -> Option<usize> {
    let (choice, dismissed) = modal(ctx, title, 420.0, |ui| {
        ui.label(text);
        let mut chosen = None;
        buttons(ui, |ui| {
            for (index, &choice) in choices.iter().enumerate() {
                let button = if index == 0 { default_button(choice) } else { Button::new(choice) };
                if ui.add(button).clicked() {
                    chosen = Some(index);
                }
            }
        });
        let entered =
            || !ui.is_sizing_pass() && ui.input_mut(|input| input.consume_key(Default::default(), Key::Enter));
        chosen.or_else(|| entered().then_some(0))
    });
    choice.or(dismissed.then_some(choices.len() - 1))
}
