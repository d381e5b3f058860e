//! A small chart of the latest steps.

use egui::{Align2, Color32, Mesh, Pos2, Rect, Sense, Stroke, TextStyle, Ui, pos2};

use crate::theme;

/// How many steps fit across a plot.
pub const SPAN: usize = 300;

/// One named value for each step, from the oldest to the newest.
pub struct Series<'a> {
    pub name: &'a str,
    pub values: Vec<f32>,
}

/// Fills the rest of `ui` with the series, stacked, under a legend that gives their values at
/// the newest step or under the pointer.
pub fn stacked(ui: &mut Ui, title: &str, unit: &str, series: &[Series]) {
    let steps = series.first().map_or(0, |series| series.values.len());
    let total = |step: usize| series.iter().map(|series| series.values[step]).sum::<f32>();
    let heading = ui.allocate_space([ui.available_width(), ui.spacing().interact_size.y].into()).1;
    let (rect, response) = ui.allocate_exact_size(ui.available_size().max([40.0, 40.0].into()), Sense::hover());
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4.0, theme::WELL);

    let mut totals: Vec<f32> = (0..steps).map(total).collect();
    totals.sort_by(|a, b| b.total_cmp(a));
    // The few highest steps of a stack may leave the plot, or one stall would flatten all its layers.
    let is_stack = series.len() > 1;
    let top = round_up(totals.get(if is_stack { steps / 20 } else { 0 }).copied().unwrap_or(0.0));
    let opacity = if is_stack { 0.85 } else { 0.3 };
    let x = |step: usize| rect.right() - rect.width() * (steps - 1 - step) as f32 / (SPAN - 1) as f32;
    let y = |value: f32| rect.bottom() - 1.0 - (rect.height() - 2.0) * value / top;
    let mut floor = vec![0.0; steps];
    for (series, color) in series.iter().zip(theme::SERIES.iter().cycle()) {
        let mut band = Mesh::default();
        let mut edge = Vec::new();
        for (step, (floor, value)) in floor.iter_mut().zip(&series.values).enumerate() {
            band.colored_vertex(pos2(x(step), y(*floor)), color.gamma_multiply(opacity));
            *floor += value;
            band.colored_vertex(pos2(x(step), y(*floor)), color.gamma_multiply(opacity));
            edge.push(pos2(x(step), y(*floor)));
        }
        for corner in 2..2 * steps as u32 {
            band.add_triangle(corner - 2, corner - 1, corner);
        }
        painter.add(band);
        if !is_stack {
            painter.line(edge, Stroke::new(1.5, *color));
        }
    }
    let small = TextStyle::Small.resolve(ui.style());
    painter.text(rect.min + [5.0, 3.0].into(), Align2::LEFT_TOP, format!("{top} {unit}"), small, theme::WEAK);

    let pointed = response
        .hover_pos()
        .and_then(|pointer| (0..steps).min_by(|&a, &b| (x(a) - pointer.x).abs().total_cmp(&(x(b) - pointer.x).abs())));
    if let Some(step) = pointed {
        painter.vline(x(step), rect.y_range(), Stroke::new(1.0, theme::WEAK));
    }
    let step = pointed.or(steps.checked_sub(1));
    let reading = step.map_or(title.into(), |step| format!("{title}: {:.2} {unit}", total(step)));
    ui.place(heading, |ui: &mut Ui| ui.horizontal(|ui| ui.label(reading)).response);
    if let Some(step) = step.filter(|_| is_stack) {
        legend(ui, rect, series.iter().map(|series| format!("{} {:.3}", series.name, series.values[step])));
    }
}

/// Lists the entries down the left of `rect`, in as many columns as it takes.
fn legend(ui: &Ui, rect: Rect, entries: impl Iterator<Item = String>) {
    let (width, height) = (104.0, 14.0);
    let rows = ((rect.height() - 22.0) / height).max(1.0) as usize;
    let painter = ui.painter_at(rect);
    for (index, (entry, color)) in entries.zip(theme::SERIES.iter().cycle()).enumerate() {
        let (column, row) = ((index / rows) as f32, (index % rows) as f32);
        let at: Pos2 = rect.min + [9.0 + width * column, 26.0 + height * row].into();
        let cell = Rect::from_min_size(at - egui::vec2(9.0, height / 2.0), [width, height].into());
        painter.rect_filled(cell, 0.0, theme::WELL.lerp_to_gamma(Color32::TRANSPARENT, 0.25));
        painter.circle_filled(at, 3.0, *color);
        let font = TextStyle::Small.resolve(ui.style());
        painter.text(at + [8.0, 0.0].into(), Align2::LEFT_CENTER, entry, font, theme::TEXT);
    }
}

/// The next of 0.01, 0.02, 0.05, 0.1 and so on.
fn round_up(value: f32) -> f32 {
    let marks = (-2..12).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| (digit * 10f64.powi(power)) as f32));
    marks.into_iter().find(|&mark| mark >= value).unwrap_or(f32::MAX)
}
