//! Sprites with images.

use fulcrum_scene::{Color, EntityRef, Folder, SpriteShape};
use glam::{Affine2, Vec2};
use serde_json::{Value, json};

use super::{Writer, radians, vector, vertices};
use crate::rube::image::aspect;

impl Writer<'_> {
    pub(super) fn image(&mut self, entity: EntityRef, folder: &Folder) -> Option<Value> {
        let sprite = entity.def().sprite.as_ref()?;
        let file = sprite.image.as_ref()?;
        let name = entity.name();
        let is_cut = sprite.region.is_some() || sprite.shape != SpriteShape::Box;
        self.lose(
            &name,
            [
                (is_cut, "sprites that show part of an image"),
                (!entity.is_active(), "disabled images"),
                (sprite.tiling != [1.0; 2], "an image's tiling"),
                (sprite.color_key.is_some(), "an image's color key"),
            ],
        );
        if is_cut || !entity.is_active() {
            return None;
        }

        let aspect = aspect(folder, file);
        let size = sprite.size.map_or(Vec2::new(aspect, 1.0) * entity.units_per_meter(), Vec2::from);
        let (body, mount) = self.mount(entity);
        let frame = mount
            * Affine2::from_mat2(entity.stretch())
            * Affine2::from_angle_translation(radians(sprite.angle), sprite.offset.into());
        let center = frame.transform_point2((0.5 - Vec2::from(sprite.anchor)) * size);
        let sign = |flipped| if flipped { -1.0 } else { 1.0 };
        let across = frame.matrix2.x_axis * size.x * sign(sprite.flip_x);
        let up = frame.matrix2.y_axis * size.y * sign(sprite.flip_y);
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| center + across * x + up * y);
        let Color { r, g, b, a } = sprite.color.unwrap_or(Color::hex(0xff_ffff));

        let mut image = json!({
            "file": file,
            "body": body.map_or(-1, |body| body as i64),
            "center": vector(center),
            "angle": libm::atan2f(-up.x, up.y),
            "scale": up.length(),
            "aspectScale": across.length() / (up.length() * aspect),
            "flip": across.perp_dot(up) < 0.0,
            "filter": u8::from(sprite.smooth),
            "colorTint": [r, g, b, 255],
            "opacity": f32::from(a) / 255.0,
            "renderOrder": sprite.order,
            "corners": vertices(&corners),
            "glVertexPointer": corners.iter().flat_map(Vec2::to_array).collect::<Vec<_>>(),
            "glTexCoordPointer": [0, 0, 1, 0, 1, 1, 0, 1],
            "glDrawElements": [0, 1, 2, 2, 3, 0],
        });
        if let Some(name) = entity.def().name.as_deref().or(entity.id()) {
            image["name"] = name.into();
        }
        if entity.body().is_none() {
            self.properties(&mut image, &entity.def().properties, &name);
        }
        Some(image)
    }
}
