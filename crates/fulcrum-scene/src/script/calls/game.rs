//! Calls for a whole game: levels, tags, sounds and animations.

use rhai::Dynamic;

use super::Call;
use super::args::{Args, Result, give};
use super::options::Options;
use crate::script::host;
use crate::script::memory::GAME;
use crate::script::value::StateRef;

pub(super) const CALLS: &[Call] = &[
    ("restart()", |a| give(a.scene_mut()?.restart()?)),
    ("load_scene(name)", |a| a.text(0).and_then(|name| give(a.scene_mut()?.load_scene(&name)?))),
    ("pause()", |a| a.scene_mut().map(|scene| scene.set_frozen(true)).and_then(give)),
    ("resume()", |a| a.scene_mut().map(|scene| scene.set_frozen(false)).and_then(give)),
    ("is_paused()", |a| give(a.scene()?.is_frozen())),
    ("quit()", |a| a.scene_mut().map(crate::Scene::quit).and_then(give)),
    ("entity.game", |_| give(StateRef(GAME))),
    ("find_tagged(tag)", find_tagged),
    ("entity.has_tag(tag)", |a| {
        let (entity, tag) = (a.scene()?.entity(a.handle(0)?), a.text(1)?);
        give(entity.is_some_and(|entity| entity.def().tags.iter().any(|own| *own == *tag)))
    }),
    ("entity.play_sound(name)", play_sound),
    ("entity.play_sound(name, options)", play_sound),
    ("entity.stop_sound(name)", |a| {
        let (entity, name) = (a.this()?.handle(), a.text(1)?);
        give(a.scene_mut()?.stop_sound(entity, &name)?)
    }),
    ("entity.animation", |a| give(a.this()?.def().sprite.as_ref().and_then(|sprite| sprite.animation.clone()))),
    ("entity.animation = name", animate),
    ("entity.is_animating", |a| give(a.this()?.is_animating())),
];

fn find_tagged(args: &mut Args) -> Result<Dynamic> {
    let (scene, tag) = (args.scene()?, args.text(0)?);
    host::spend(scene.len() / 4);
    let tagged =
        scene.entities().filter(|entity| entity.is_active() && entity.def().tags.iter().any(|own| *own == *tag));
    give(Vec::from_iter(tagged.map(|entity| entity.handle())))
}

fn play_sound(args: &mut Args) -> Result<Dynamic> {
    let (entity, name, options) = (args.this()?.handle(), args.text(1)?, Options::new(args, 2, &["volume", "pitch"])?);
    let (volume, pitch) = (options.float("volume")?.unwrap_or(1.0), options.float("pitch")?.unwrap_or(1.0));
    give(args.scene_mut()?.play_sound(entity, &name, volume, pitch)?)
}

fn animate(args: &mut Args) -> Result<Dynamic> {
    let name = if args.values[1].is_unit() { None } else { Some(String::from(args.text(1)?)) };
    if args.this()?.def().sprite.as_ref().ok_or("the entity has no sprite")?.animation == name {
        return give(());
    }
    args.edit(|def| def.sprite.iter_mut().for_each(|sprite| sprite.animation.clone_from(&name)))
}
