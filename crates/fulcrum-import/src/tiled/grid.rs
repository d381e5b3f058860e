//! Where cells and objects are, in each of Tiled's orientations. All is in pixels, with y down.

use glam::{DAffine2, DMat2, DVec2};

use super::Result;
use super::cells::Cell;
use super::element::Element;
use super::shape::Shape;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Orthogonal,
    Isometric,
    /// Every other row is shifted, or every other column. The cells are hexagons with two sides of
    /// length `side` along the shift's normal, or diamonds.
    Staggered {
        columns: bool,
        even: bool,
        side: Option<f64>,
    },
}

pub(super) struct Grid {
    pub layout: Layout,
    /// The size of the box around a cell.
    pub cell: DVec2,
    /// The map's width and height, in cells.
    pub count: DVec2,
    /// The direction in which cells are drawn, along each axis.
    order: DVec2,
}

impl Grid {
    pub fn of(map: &Element) -> Result<Self> {
        let (columns, even) = (map.word("staggeraxis") == "x", map.word("staggerindex") == "even");
        let layout = match map.word("orientation").as_str() {
            "orthogonal" | "" => Layout::Orthogonal,
            "isometric" => Layout::Isometric,
            "staggered" => Layout::Staggered { columns, even, side: None },
            "hexagonal" => Layout::Staggered { columns, even, side: Some(map.number("hexsidelength", 0.0)?) },
            other => {
                let known = "orthogonal, isometric, staggered and hexagonal maps are";
                return Err(map.error(format!("the orientation `{other}` is not read; {known}")));
            }
        };
        let order = if layout == Layout::Orthogonal { map.word("renderorder") } else { String::new() };
        Ok(Self {
            layout,
            cell: DVec2::new(map.positive("tilewidth")?.into(), map.positive("tileheight")?.into()),
            count: map.pair("width", "height")?,
            order: DVec2::from(["left", "up"].map(|way| if order.contains(way) { -1.0 } else { 1.0 })),
        })
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.layout, Layout::Staggered { side: Some(_), .. })
    }

    /// The bottom left of the box around a cell, which is where its tile stands.
    pub fn foot(&self, cell: Cell) -> DVec2 {
        let (x, y) = (f64::from(cell.x), f64::from(cell.y));
        let top_left = match self.layout {
            Layout::Orthogonal => DVec2::new(x, y) * self.cell,
            Layout::Isometric => DVec2::new(x - y - 1.0 + self.count.y, x + y) * self.cell / 2.0,
            Layout::Staggered { columns, even, side } => {
                // Tiled works in whole pixels. Along each axis a cell is a slope, a flat side if it has one there, and a slope.
                let flat = side.unwrap_or(0.0) * if columns { DVec2::X } else { DVec2::Y };
                let slope = ((self.cell - flat) / 2.0).trunc();
                let shift = |index: i32| f64::from((index & 1 == 0) == even);
                let steps = if columns { [x, 2.0 * y + shift(cell.x)] } else { [2.0 * x + shift(cell.y), y] };
                return DVec2::from(steps) * (slope + flat) + (2.0 * slope + flat).with_x(0.0);
            }
        };
        top_left + self.cell.with_x(0.0)
    }

    /// Puts cells in the order in which they are drawn.
    pub fn sort(&self, cells: &mut [Cell]) {
        cells.sort_by(|&a, &b| {
            let [a, b] = [self.foot(a) * self.order, self.foot(b) * self.order];
            a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x))
        });
    }

    /// The outline of a cell, from the top left of the box around it.
    pub fn cell_shape(&self) -> Shape {
        let flat = match self.layout {
            Layout::Orthogonal => return Shape::Box(self.cell),
            Layout::Staggered { columns, side: Some(side), .. } => {
                side / 2.0 * if columns { DVec2::X } else { DVec2::Y }
            }
            _ => DVec2::ZERO,
        };
        let half = self.cell / 2.0;
        let quarter = |sign: DVec2| [half.with_y(flat.y), half.with_x(flat.x)].map(|corner| half + sign * corner);
        let [[a, b], [d, c], [e, f], [h, g]] =
            [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(|sign| quarter(sign.into()));
        Shape::Polygon(vec![a, b, c, d, e, f, g, h])
    }

    /// Takes the coordinates of objects to the picture.
    pub fn projection(&self) -> DAffine2 {
        match self.layout {
            Layout::Isometric => isometric(self.cell, DVec2::X * self.count.y * self.cell.x / 2.0),
            _ => DAffine2::IDENTITY,
        }
    }
}

/// Takes lengths along the sides of a diamond, each as long as the diamond is high, to the picture.
pub(super) fn isometric(diamond: DVec2, top: DVec2) -> DAffine2 {
    let side = diamond / diamond.y / 2.0;
    DAffine2::from_mat2_translation(DMat2::from_cols(side, side.with_x(-side.x)), top)
}
