//! Images, which become entities with sprites.

use fulcrum_scene::{Color, EntityDef, Folder, Image, Sprite};
use glam::Vec2;

use super::json::{Item, Object, Result};
use super::properties;

struct Placed {
    entity: EntityDef,
    body: Option<usize>,
    order: f32,
}

/// Adds each image as a child of its body, or else after all the bodies.
pub(super) fn read_all(world: &mut Object, entities: &mut Vec<EntityDef>, folder: &Folder) -> Result<()> {
    let images = world.each("image", |object| image(object, entities.len(), folder))?;
    let mut images: Vec<_> = images.into_iter().flatten().collect();
    images.sort_by(|a, b| a.order.total_cmp(&b.order).then(a.body.is_some().cmp(&b.body.is_some())));
    // Colliders are drawn at order 0: over the backdrop, and under the first image that is on a body.
    let backdrop = images.iter().take_while(|image| image.body.is_none()).count() as i32;
    for (mut image, rank) in images.into_iter().zip(-backdrop..) {
        if let Some(sprite) = &mut image.entity.sprite {
            sprite.order = if rank < 0 { rank } else { rank + 1 };
        }
        match image.body {
            Some(body) => entities[body].children.push(image.entity),
            None => entities.push(image.entity),
        }
    }
    Ok(())
}

fn image(object: &mut Object, bodies: usize, folder: &Folder) -> Result<Option<Placed>> {
    object.ignore(&["glVertexPointer", "glTexCoordPointer", "glDrawElements"]);
    let Some(file) = object.text("file")? else { return object.drop_with("dropped an image that names no file") };
    let body = usize::try_from(object.optional("body", Item::integer)?.unwrap_or(-1)).ok();
    if body.is_some_and(|body| body >= bodies) {
        return object.drop_with(format_args!("dropped the image `{file}`, whose body the file does not have"));
    }
    let (height, stretch) = (object.number("scale")?, object.optional("aspectScale", Item::number)?.unwrap_or(1.0));
    // The ready-made quad gives the width without the image, which may be missing.
    let width = match object.points("corners")?[..] {
        [left, right, _, _] => Vec2::from(left).distance(right.into()),
        _ => (height * stretch * aspect(folder, &file)).abs(),
    };
    if height == 0.0 || width == 0.0 {
        return object.drop_with(format_args!("dropped the image `{file}`, which has no area"));
    }

    let mut sprite = Sprite::default();
    sprite.image = Some(file.replace('\\', "/"));
    sprite.size = Some([width, height.abs()]);
    sprite.flip_x = object.flag("flip", false)? ^ (height * stretch < 0.0);
    sprite.flip_y = height < 0.0;
    sprite.smooth = object.optional("filter", Item::integer)? != Some(0);
    let mut tint = [1.0; 4];
    for (part, item) in tint.iter_mut().zip(object.list("colorTint")?) {
        *part = item.integer()? as f32 / 255.0;
    }
    tint[3] *= object.number("opacity")?;
    sprite.color = Some(Color::from_fractions(tint)).filter(|&color| color != Color::hex(0xff_ffff));

    let mut entity = EntityDef::default();
    entity.name = object.text("name")?;
    entity.transform.position = object.vector("center")?;
    entity.transform.angle = object.degrees("angle")?;
    entity.properties = properties(object)?;
    entity.sprite = Some(sprite);
    Ok(Some(Placed { entity, body, order: object.number("renderOrder")? }))
}

/// An image's width over its height. One that cannot be read is square, as its placeholder is.
pub(super) fn aspect(folder: &Folder, file: &str) -> f32 {
    let size = folder.read(file).ok().and_then(|bytes| Image::measure(&bytes));
    size.map_or(1.0, |[width, height]| width as f32 / height as f32)
}
