//! What the editor adds to the picture: the grid, the selection and the tools' marks.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use fulcrum_render::Item;
use fulcrum_scene::Color;
use glam::{Affine2, Vec2};

use crate::canvas::{point, vector};
use crate::space::tidy;
use crate::theme;
use crate::tools::{Glyph, Mark, Tone};

const SELECTED: Color32 = Color32::from_rgb(0xff, 0xff, 0xff);
const HOT: Color32 = Color32::from_rgb(0xff, 0xd8, 0x5e);
const X_AXIS: Color32 = Color32::from_rgb(0xf5, 0x6b, 0x6b);
const Y_AXIS: Color32 = Color32::from_rgb(0x7d, 0xdc, 0x6e);
const JOINT: Color32 = Color32::from_rgb(0x5e, 0xe6, 0xff);
/// Under every mark, so that it shows on light colors too.
const SHADE: Color32 = Color32::from_black_alpha(130);
const CROWD: usize = 500;
/// Grid lines closer than this are left out, in points.
const LEAST_SPACING: f32 = 6.0;
/// The room that a number on the grid's edge needs, in points.
const LABEL_SPACING: f32 = 48.0;

/// Marks an item as one of `count` selected entities. A crowd keeps its thin edges: wide ones would
/// hide it, and take twice the triangles.
pub fn highlight(item: &mut Item, count: usize) {
    let width = if count > CROWD { 0.0 } else { 1.8 };
    let color = Color { r: SELECTED.r(), g: SELECTED.g(), b: SELECTED.b(), a: u8::MAX };
    match &mut item.stroke {
        Some(stroke) => (stroke.color, stroke.width) = (color, stroke.width.max(width)),
        None => item.stroke = item.clone().stroked(color, 1.0).stroke,
    }
}

/// Lines at every `step`, stronger at every `run` of them, with numbers along two edges.
pub fn grid(painter: &Painter, to_screen: Affine2, (mut step, run): (f32, u32), background: Color32) {
    let (rect, zoom) = (painter.clip_rect(), to_screen.x_axis.length());
    while step * zoom < LEAST_SPACING && step.is_normal() {
        step *= run as f32;
    }
    let ink = if background.intensity() < 0.5 { Color32::WHITE } else { Color32::BLACK };
    let [low, high] = [rect.left_bottom(), rect.right_top()].map(|at| to_screen.inverse().transform_point2(vector(at)));
    let label_run = i64::from(run) * ((LABEL_SPACING / (step * zoom * run as f32)).ceil() as i64).clamp(1, 1000);
    for axis in 0..2 {
        let first = (low[axis] / step).ceil() as i64;
        for index in (first..=(high[axis] / step).floor() as i64).take(2000) {
            let value = index as f32 * step;
            let at = painter.round_to_pixel_center(to_screen.transform_point2(Vec2::splat(value))[axis]);
            let color = match index {
                0 => [Y_AXIS, X_AXIS][axis].gamma_multiply(0.35),
                _ if index % i64::from(run) == 0 => ink.gamma_multiply(0.07),
                _ => ink.gamma_multiply(0.028),
            };
            let (place, align) = if axis == 0 {
                painter.vline(at, rect.y_range(), Stroke::new(1.0, color));
                (Pos2::new(at + 3.0, rect.bottom() - 2.0), Align2::LEFT_BOTTOM)
            } else {
                painter.hline(rect.x_range(), at, Stroke::new(1.0, color));
                (Pos2::new(rect.left() + 4.0, at - 1.0), Align2::LEFT_BOTTOM)
            };
            if index % label_run == 0 && (axis == 0 || at < rect.bottom() - 18.0) {
                painter.text(place, align, tidy(value), FontId::proportional(10.5), ink.gamma_multiply(0.4));
            }
        }
    }
}

fn color(tone: Tone) -> Color32 {
    match tone {
        Tone::Faint => theme::WEAK,
        Tone::Selected => SELECTED,
        Tone::Hot => HOT,
        Tone::X => X_AXIS,
        Tone::Y => Y_AXIS,
        Tone::Joint => JOINT,
    }
}

fn line(painter: &Painter, points: Vec<Pos2>, tone: Tone) {
    if tone != Tone::Faint {
        painter.line(points.clone(), Stroke::new(3.2, SHADE));
    }
    painter.line(points, Stroke::new(if tone == Tone::Faint { 1.0 } else { 1.6 }, color(tone)));
}

pub fn mark(painter: &Painter, mark: Mark, to_screen: Affine2) {
    let place = |at: Vec2| point(to_screen.transform_point2(at));
    match mark {
        Mark::Line(points, tone) => {
            line(painter, points.into_iter().map(place).filter(|at| at.is_finite()).collect(), tone)
        }
        Mark::Area(a, b) => {
            let (rect, edge) = (Rect::from_two_pos(place(a), place(b)), Stroke::new(1.0, theme::ACCENT));
            painter.rect(rect, 0.0, theme::ACCENT.gamma_multiply(0.12), edge, StrokeKind::Middle);
        }
        Mark::Glyph(at, sign, tone) if painter.clip_rect().expand(8.0).contains(place(at)) => {
            glyph(painter, place(at), sign, tone);
        }
        Mark::Glyph(..) => {}
        Mark::Arrow(from, to, tone) => {
            let (from, tip) = (place(from), place(to));
            let along = (tip - from).normalized();
            line(painter, vec![from, tip], tone);
            let head = vec![
                tip + 8.0 * along,
                tip - 2.0 * along + 4.5 * along.rot90(),
                tip - 2.0 * along - 4.5 * along.rot90(),
            ];
            painter.add(Shape::convex_polygon(head, color(tone), Stroke::new(1.0, SHADE)));
        }
        Mark::Label(at, text) => {
            let galley = painter.layout_no_wrap(text, FontId::proportional(12.0), theme::TEXT);
            let room = painter.clip_rect().shrink(10.0);
            let corner = (place(at) + vec2(18.0, 16.0)).min(room.max - galley.size()).max(room.min);
            painter.rect_filled(Rect::from_min_size(corner, galley.size()).expand2(vec2(6.0, 3.0)), 4.0, theme::CARD);
            painter.galley(corner, galley, theme::TEXT);
        }
    }
}

fn glyph(painter: &Painter, at: Pos2, glyph: Glyph, tone: Tone) {
    let (color, edge) = (color(tone), Stroke::new(1.0, theme::WELL));
    let size = if tone == Tone::Hot { 4.8 } else { 3.8 };
    match glyph {
        Glyph::Square => {
            painter.rect(
                Rect::from_center_size(at, egui::Vec2::splat(2.0 * size)),
                1.0,
                color,
                edge,
                StrokeKind::Middle,
            );
        }
        Glyph::Dot => drop(painter.circle(at, size, color, edge)),
        Glyph::Ring => {
            painter.circle_stroke(at, size + 2.0, Stroke::new(3.6, SHADE));
            painter.circle_stroke(at, size + 2.0, Stroke::new(1.8, color));
        }
        Glyph::Cross => {
            [vec2(6.0, 0.0), vec2(0.0, 6.0)].into_iter().for_each(|arm| line(painter, vec![at - arm, at + arm], tone))
        }
    }
}

/// Reminds the user that what is changed now will not last.
pub fn play_border(painter: &Painter, is_paused: bool) {
    let stroke = Stroke::new(2.0, if is_paused { theme::WARNING } else { theme::RUNNING });
    painter.rect_stroke(painter.clip_rect(), 0.0, stroke, StrokeKind::Inside);
}
