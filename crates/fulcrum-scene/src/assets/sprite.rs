//! Where a sprite's image lies, for whatever draws it or traces it.

use glam::{Affine2, Vec2};

use crate::{Image, Sprite};

impl Sprite {
    /// Left, top, width and height of the part of `image` that it shows while no animation plays, in pixels.
    /// `None` if its region lies outside the image.
    pub fn region_in(&self, image: &Image) -> Option<[u32; 4]> {
        self.cell_in(image, self.cell)
    }

    /// The same for any cell of its sheet.
    #[doc(hidden)]
    pub fn cell_in(&self, image: &Image, cell: u32) -> Option<[u32; 4]> {
        let [left, top, width, height] = self.region.unwrap_or([0, 0, u32::MAX, u32::MAX]);
        let width = width.min(image.width().saturating_sub(left));
        let height = height.min(image.height().saturating_sub(top));
        let [columns, rows] = self.sheet;
        let (width, height) = (width.checked_div(columns)?, height.checked_div(rows)?);
        let (column, row) = (cell % columns, cell / columns);
        (width > 0 && height > 0 && row < rows).then(|| [left + column * width, top + row * height, width, height])
    }

    /// Takes the square from -0.5 to 0.5 to the sprite's place in its entity's frame, flips included.
    /// `image` and `units_per_meter` give the size of a sprite that has none.
    pub fn frame(&self, image: Option<&Image>, units_per_meter: f32) -> Affine2 {
        let region = image.and_then(|image| self.region_in(image));
        let aspect = region.map_or(1.0, |[_, _, width, height]| width as f32 / height as f32);
        let size = self.size.map_or(Vec2::new(aspect, 1.0) * units_per_meter, Vec2::from);
        let flip = Vec2::from([self.flip_x, self.flip_y].map(|flipped| if flipped { -1.0 } else { 1.0 }));
        Affine2::from_angle_translation(self.angle.to_radians(), self.offset.into())
            * Affine2::from_scale_angle_translation(size * flip, 0.0, (0.5 - Vec2::from(self.anchor)) * size)
    }
}
