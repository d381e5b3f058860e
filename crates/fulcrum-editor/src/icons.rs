//! Small pictures on buttons. They are drawn, since no font is sure to have them.

use egui::{Button, Color32, Painter, Pos2, Rect, Response, Shape, Stroke, Ui, vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Icon {
    Play,
    Pause,
    Stop,
    StepForward,
    StepBack,
    Remove,
    Reset,
    Equal,
}

impl Icon {
    /// Paints it in a square of about 12 points.
    pub fn paint(self, painter: &Painter, center: Pos2, color: Color32) {
        let at = |x: f32, y: f32| center + vec2(x, y);
        let bar = |from: f32, to: f32| {
            painter.rect_filled(Rect::from_two_pos(at(from, -5.0), at(to, 5.0)), 1.0, color);
        };
        let arrow = |base: f32, tip: f32| {
            let corners = vec![at(base, -5.5), at(tip, 0.0), at(base, 5.5)];
            painter.add(Shape::convex_polygon(corners, color, Stroke::NONE));
        };
        let line = |points: &[[f32; 2]]| {
            painter.line(points.iter().map(|&[x, y]| at(x, y)).collect(), Stroke::new(1.3, color));
        };
        match self {
            Self::Play => arrow(-4.0, 6.0),
            Self::Stop => bar(-5.0, 5.0),
            Self::Pause => {
                bar(-4.5, -1.5);
                bar(1.5, 4.5);
            }
            Self::StepForward | Self::StepBack => {
                let side = if self == Self::StepForward { 1.0 } else { -1.0 };
                arrow(-5.0 * side, 3.0 * side);
                bar(3.0 * side, 5.0 * side);
            }
            Self::Remove => {
                line(&[[-3.5, -3.5], [3.5, 3.5]]);
                line(&[[-3.5, 3.5], [3.5, -3.5]]);
            }
            Self::Equal => [-2.0, 2.0].into_iter().for_each(|y| line(&[[-4.0, y], [4.0, y]])),
            Self::Reset => {
                line(&[[-4.0, -1.5], [2.0, -1.5], [4.0, -0.3], [4.0, 2.8], [2.0, 4.0], [-1.0, 4.0]]);
                line(&[[-1.0, -4.5], [-4.0, -1.5], [-1.0, 1.5]]);
            }
        }
    }

    /// A toolbar's button. `name` is what tests and screen readers call it.
    pub fn button(self, ui: &mut Ui, name: &str) -> Response {
        self.on(ui, Button::new("").min_size(vec2(30.0, 24.0)), name)
    }

    /// A button that has no frame until it is pointed at, with `name` as its tooltip.
    pub fn quiet_button(self, ui: &mut Ui, name: &str) -> Response {
        let button = Button::new("").frame_when_inactive(false).min_size(vec2(20.0, 20.0));
        self.on(ui, button, name).on_hover_text(name)
    }

    fn on(self, ui: &mut Ui, button: Button, name: &str) -> Response {
        let response = ui.add(button).accessible_name(name);
        self.paint(ui.painter(), response.rect.center(), ui.style().interact(&response).text_color());
        response
    }
}
