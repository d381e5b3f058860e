//! Checks the keys that make a scene a game, and turns the names of layers into bits.

use crate::error::{Result, SceneError, Within, positive, refuse, vector};
use crate::text::suggest;
use crate::{EntityDef, Filter, Gamepad, Key, Sound, Sprite, Window};

pub(super) fn check_layers(layers: &[String]) -> Result<()> {
    if layers.len() > 64 {
        return refuse("layers", format_args!("may have 64 names, not {}", layers.len()));
    }
    match layers.iter().enumerate().find(|&(index, name)| layers[..index].contains(name)) {
        Some((_, name)) => refuse("layers", format_args!("has `{name}` twice")),
        None => Ok(()),
    }
}

pub(crate) fn layer_bit(name: &str, layers: &[String]) -> Result<u64> {
    layers.iter().take(64).position(|known| known == name).map(|index| 1 << index).ok_or_else(|| {
        let known: Vec<&str> = layers.iter().map(String::as_str).collect();
        SceneError::new(format_args!("the world's `layers` has no `{name}`{}", suggest(name, &known)))
    })
}

pub(super) fn filter_def(filter: &Filter, layers: &[String]) -> Result<fulcrum2d::Filter> {
    let (Filter { mut category, mut mask, group, ref layer, ref meets }, plain) = (filter.clone(), Filter::default());
    if let Some(name) = layer {
        if category != plain.category {
            return refuse("layer", "cannot be combined with `category`");
        }
        category = layer_bit(name, layers).within("layer")?;
    }
    if let Some(names) = meets {
        if mask != plain.mask {
            return refuse("meets", "cannot be combined with `mask`");
        }
        mask = names.iter().try_fold(0, |bits, name| Ok(bits | layer_bit(name, layers)?)).within("meets")?;
    }
    Ok(fulcrum2d::Filter::default().category(category).mask(mask).group(group))
}

pub(super) fn check_window(window: &Window) -> Result<()> {
    if !window.size.iter().all(|side| (64..=8192).contains(side)) {
        return refuse("size", "must be from 64 to 8192 pixels on each side");
    }
    let Gamepad { south, east, west, north, start } = &window.gamepad;
    let buttons = [("south", south), ("east", east), ("west", west), ("north", north), ("start", start)];
    let check = |(button, key): (&str, &String)| Key::parse(key).map(drop).map_err(SceneError::new).within(button);
    buttons.into_iter().try_for_each(check).within("gamepad")
}

pub(super) fn check_instance(def: &EntityDef) -> Result<()> {
    if def.prefab.is_some() {
        return refuse("prefab", "has not been read; call `SceneFile::expand_prefabs` first");
    }
    if def.overrides.is_empty() { Ok(()) } else { refuse("overrides", "needs a `prefab`") }
}

pub(super) fn check_screen_anchor(def: &EntityDef) -> Result<()> {
    def.screen_anchor.map_or(Ok(()), |anchor| vector("screen_anchor", anchor).map(drop))
}

pub(super) fn check_sound(sound: &Sound) -> Result<()> {
    for (key, value, least) in [("volume", sound.volume, 0.0), ("pitch", sound.pitch, 0.1)] {
        if !(least..=10.0).contains(&value) {
            return refuse(key, format_args!("must be from {least} to 10, not {value}"));
        }
    }
    Ok(())
}

pub(super) fn check_sheet(sprite: &Sprite) -> Result<()> {
    let count = u64::from(sprite.sheet[0]) * u64::from(sprite.sheet[1]);
    if count == 0 {
        return refuse("sheet", "must have at least one column and one row");
    }
    let check_cell = |key, cell: u32| match u64::from(cell) < count {
        true => Ok(()),
        false => refuse(key, format_args!("names cell {cell}, and the last of the `sheet` is {}", count - 1)),
    };
    check_cell("cell", sprite.cell)?;
    for (index, animation) in sprite.animations.iter().enumerate() {
        let cells = match animation.cells[..] {
            [] => refuse("cells", "must have at least one"),
            ref cells => cells.iter().try_for_each(|&cell| check_cell("cells", cell)),
        };
        cells.and_then(|()| positive("rate", animation.rate)).within_item("animations", index)?;
    }
    let known: Vec<&str> = sprite.animations.iter().map(|animation| &*animation.name).collect();
    match sprite.animation.as_deref().filter(|name| !known.contains(name)) {
        Some(name) => refuse(
            "animation",
            format_args!("is `{name}`, which is not among its `animations`{}", suggest(name, &known)),
        ),
        None => Ok(()),
    }
}
