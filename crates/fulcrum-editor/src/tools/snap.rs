//! The grid, and rounding to it.

use glam::Vec2;

use super::Pointer;
use crate::space::tidy;

/// Lines of a grid that follows the zoom are at least this far apart, in points.
const LEAST_SPACING: f32 = 13.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub snaps: bool,
    /// The side of a cell. Without one, it follows the zoom.
    pub step: Option<f32>,
}

impl Default for Grid {
    fn default() -> Self {
        Self { snaps: true, step: None }
    }
}

impl Grid {
    /// The side of a cell at a zoom, and how many cells lie between stronger lines.
    pub fn cells(&self, pixel: f32) -> (f32, u32) {
        if let Some(step) = self.step.filter(|step| step.is_normal()) {
            return (step.abs(), 4);
        }
        let least = f64::from(LEAST_SPACING * pixel);
        let decade = 10f64.powf(least.log10().floor());
        let steps = [(1.0, 10), (2.5, 4), (5.0, 2), (10.0, 10)].into_iter().map(|(step, run)| (step * decade, run));
        steps.map(|(step, run)| (step as f32, run)).find(|&(step, _)| step >= least as f32).unwrap_or((1.0, 10))
    }

    pub fn snap(&self, pointer: &Pointer) -> Snap {
        let is_on = self.snaps != pointer.command;
        // Even a free hand needs no digits finer than a pixel.
        let step = if is_on { self.cells(pointer.pixel).0 } else { 10f32.powf(pointer.pixel.log10().floor()) };
        Snap { is_on, step }
    }
}

/// How the pointer's values are rounded at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Snap {
    is_on: bool,
    step: f32,
}

fn round(value: f32, step: f32) -> f32 {
    tidy((value / step).round() * step)
}

impl Snap {
    pub fn length(self, length: f32) -> f32 {
        round(length, self.step)
    }

    /// A length that is at least one step.
    pub fn size(self, size: f32) -> f32 {
        self.length(size).max(self.step)
    }

    pub fn point(self, point: Vec2) -> Vec2 {
        point.map(|value| self.length(value))
    }

    /// How far to move something from `origin`, when the pointer has gone by `shift`. A shape that
    /// was drawn on the grid may have its origin in the middle of a cell, and keeps it there.
    pub fn shift(self, origin: Vec2, shift: Vec2) -> Vec2 {
        Vec2::from_array([0, 1].map(|axis| {
            let halves = 2.0 * origin[axis] / self.step;
            if !self.is_on || shift[axis] == 0.0 || (halves - halves.round()).abs() < 1e-3 {
                self.length(shift[axis])
            } else {
                self.length(origin[axis] + shift[axis]) - origin[axis]
            }
        }))
    }

    pub fn degrees(self, degrees: f32) -> f32 {
        round(degrees, if self.is_on { 15.0 } else { 0.1 })
    }

    /// A factor of scale, which is never zero.
    pub fn factor(self, factor: f32) -> f32 {
        let step = if self.is_on { 0.1 } else { 0.01 };
        round(factor.abs(), step).max(step).copysign(factor)
    }
}
