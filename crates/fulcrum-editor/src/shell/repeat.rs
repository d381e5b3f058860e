//! The dialog that makes a row of copies.

use egui::{Context, DragValue, Grid};
use glam::Vec2;

use crate::files::{default_button, prompt};

const MAX_COPIES: u32 = 1000;

pub struct Repeat {
    pub count: u32,
    /// From each copy to the next, in the scene's frame.
    pub step: Vec2,
}

impl Repeat {
    /// Once it is closed, returns whether to go on.
    pub fn show(&mut self, ctx: &Context) -> Option<bool> {
        let speed = 0.02 * self.step.length().max(0.1);
        let (answer, dismissed) = prompt::modal(ctx, "Repeat the selection", 260.0, |ui| {
            Grid::new("repeat").spacing([16.0, 6.0]).show(ui, |ui| {
                let count = DragValue::new(&mut self.count).range(1..=MAX_COPIES).speed(0.1);
                let [x, y] =
                    self.step.as_mut().each_mut().map(|part| DragValue::new(part).range(-1e9..=1e9).speed(speed));
                for (name, field) in [("Copies", count), ("Step x", x), ("Step y", y)] {
                    ui.label(name);
                    ui.add(field).accessible_name(format!("Repeat {}", name.to_lowercase()));
                    ui.end_row();
                }
            });
            prompt::buttons(ui, |ui| {
                let accepted =
                    ui.add(default_button("Repeat")).clicked() || ui.input(|input| input.key_pressed(egui::Key::Enter));
                (ui.button("Cancel").clicked() || accepted).then_some(accepted)
            })
        });
        answer.or(dismissed.then_some(false))
    }
}
