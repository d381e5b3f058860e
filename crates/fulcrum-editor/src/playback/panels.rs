//! The buttons, the timeline and the plots.

use egui::{Align, ComboBox, Layout, RichText, Slider, Ui};
use fulcrum_scene::Scene;

use super::plot::{self, SPAN, Series};
use super::{Command, Playback};
use crate::icons::Icon;
use crate::theme;

const SPEEDS: [f32; 6] = [2.0, 1.0, 0.5, 0.25, 0.1, 0.02];

impl Playback {
    /// Play or pause, stop, step and the speed, side by side.
    pub fn controls(&mut self, ui: &mut Ui, scene: &Scene) -> Option<Command> {
        let is_running = scene.is_playing() && !scene.is_paused();
        let can_go_back =
            self.run.as_ref().is_some_and(|run| scene.is_playing() && run.position() > *run.span().start());
        let buttons = [
            match is_running {
                true => (Icon::Pause, "Pause", "Pause", Command::Pause, true),
                false => (Icon::Play, "Play", "Play", Command::Play, true),
            },
            (Icon::Stop, "Stop", "Stop, and put the scene back as it was", Command::Stop, scene.is_playing()),
            (Icon::StepBack, "Step back", "One step back", Command::StepBack, can_go_back),
            (Icon::StepForward, "Step", "One step on", Command::Step, true),
        ];
        let mut chosen = None;
        for (icon, name, tip, command, is_enabled) in buttons {
            let button = ui.add_enabled_ui(is_enabled, |ui| {
                if matches!(icon, Icon::Play | Icon::Pause) {
                    ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::ACCENT_FILL;
                }
                icon.button(ui, name)
            });
            chosen = chosen.or(button.inner.on_hover_text(tip).clicked().then_some(command));
        }
        let text = |speed: f32| format!("{speed}×");
        let speeds = ComboBox::from_id_salt("speed").width(56.0).selected_text(text(self.speed)).show_ui(ui, |ui| {
            for speed in SPEEDS {
                ui.selectable_value(&mut self.speed, speed, text(speed));
            }
        });
        speeds.response.accessible_name("Speed").on_hover_text("Slow motion");
        chosen
    }

    /// A slider over the run so far, as wide as `ui`.
    pub fn timeline(&self, ui: &mut Ui, scene: &Scene) -> Option<Command> {
        let run = self.run.as_ref().filter(|_| scene.is_playing());
        let (mut step, span) = run.map_or((0, 0..=0), |run| (run.position(), run.span()));
        let seconds = |step: u64| step as f32 * scene.step_duration();
        let size = [ui.available_width(), ui.spacing().interact_size.y].into();
        let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            let reading = format!("{:6.2} / {:.2} s  step {step:<5}", seconds(step), seconds(*span.end()));
            let memory = run.map_or(0, |run| run.memory().div_ceil(1 << 20));
            let color = if run.is_some() { theme::TEXT } else { theme::WEAK };
            ui.label(RichText::new(reading).monospace().color(color))
                .on_hover_text(format!("The timeline takes {memory} of at most {} MiB.", super::MEMORY >> 20));
            ui.spacing_mut().slider_width = ui.available_width().max(40.0);
            let range = *span.start()..=(*span.end()).max(1);
            let slider =
                ui.add_enabled(run.is_some(), Slider::new(&mut step, range).show_value(false).smart_aim(false));
            slider.accessible_name("Timeline").on_disabled_hover_text("Press play, then drag here to rewind.")
        });
        // The slider sees nothing of a click whose press and release come in one frame.
        let (slider, last) = (row.inner, *span.end());
        let click = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_clicked()));
        if let Some(at) = click.filter(|_| slider.enabled() && slider.hovered() && !slider.changed()) {
            let track = slider.rect.x_range().shrink(slider.rect.height() / 2.5);
            return Some(Command::Seek(
                egui::remap_clamp(at.x, track, *span.start() as f32..=last as f32).round() as u64
            ));
        }
        (slider.changed() || slider.is_pointer_button_down_on()).then_some(Command::Seek(step))
    }

    /// Step time by stage and the followed body's speed, filling `ui`.
    pub fn plots(&self, ui: &mut Ui, scene: &Scene) {
        let ticks: Vec<_> = self.run.iter().filter(|_| scene.is_playing()).flat_map(|run| run.latest(SPAN)).collect();
        let mut stages: Vec<Series> = Vec::new();
        for (index, (name, time)) in ticks.iter().flat_map(|tick| tick.timings.stages().enumerate()) {
            if index == stages.len() {
                stages.push(Series { name, values: Vec::new() });
            }
            stages[index].values.push(1e3 * time.as_secs_f32());
        }
        let followed = self.orders.followed;
        let of_followed = ticks.iter().rev().take_while(|tick| followed.is_some() && tick.orders.followed == followed);
        let mut values: Vec<f32> = of_followed.map(|tick| tick.speed).collect();
        values.reverse();
        let title = match followed.and_then(|entity| scene.entity(entity)) {
            Some(entity) => format!("Speed of {}", entity.name()),
            None => "Speed of the selected body".into(),
        };
        let unit = if scene.units_per_meter() == 1.0 { "m/s" } else { "u/s" };
        ui.columns_const(|[left, right]| {
            plot::stacked(left, "Step time", "ms", &stages);
            plot::stacked(right, &title, unit, &[Series { name: "speed", values }]);
        });
    }
}
