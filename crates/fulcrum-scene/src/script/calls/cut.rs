//! Calls that break things.

use fulcrum2d::{Cut, Explosion, Shape, Shatter};
use glam::{Mat2, Vec2};
use rhai::{Array, Dynamic};

use super::Call;
use super::args::{Args, CHANGE, Result, give, vector_of};
use super::options::Options;
use crate::script::host;
use crate::script::value::{cast, number, to_json};
use crate::{Collider, Form};

pub(super) const CALLS: &[Call] = &[
    ("carve(shape, point)", carve),
    ("carve(shape, point, options)", carve),
    ("entity.carve(shape, point)", carve),
    ("entity.carve(shape, point, options)", carve),
    ("entity.fill(shape, point)", fill),
    ("entity.fill(shape, point, options)", fill),
    ("slice(points)", slice),
    ("slice(points, options)", slice),
    ("entity.slice(points)", slice),
    ("entity.slice(points, options)", slice),
    ("shatter(point)", shatter),
    ("shatter(point, options)", shatter),
    ("entity.shatter(point)", shatter),
    ("entity.shatter(point, options)", shatter),
    ("explode(center, radius, impulse)", explode),
    ("explode(center, radius, impulse, options)", explode),
];

/// What a cut costs before anything comes of it, in operations.
const CUT: usize = 1000;

/// The place of the first argument that is not the entity.
fn first(args: &Args) -> usize {
    usize::from(args.names[0] == "entity")
}

/// A radius, or a collider as the scene file has it.
fn shape(args: &Args, index: usize) -> Result<Shape> {
    if let Some(radius) = number(args.values[index]) {
        return Ok(Shape::circle(radius as f32)?);
    }
    let keys =
        args.read(index, "a radius, or a map such as #{box: #{size: [2, 1]}}", |it| it.is_map().then(|| it.clone()))?;
    let collider: Collider = serde_json::from_value(to_json(&keys, 0, &mut |_| Err("an entity is no shape".into()))?)?;
    let shape = Form::new(&collider, Mat2::IDENTITY)?.shape()?;
    host::spend(CHANGE * shape.edge_count());
    Ok(shape)
}

fn carve(args: &mut Args) -> Result<Dynamic> {
    let at = first(args);
    let cut = Cut::carve(shape(args, at)?, args.point(at + 1)?);
    make(args, cut, &options(args, at + 2, &["fall_below"])?)
}

fn fill(args: &mut Args) -> Result<Dynamic> {
    make(args, Cut::fill(shape(args, 1)?, args.point(2)?), &options(args, 3, &[])?)
}

fn slice(args: &mut Args) -> Result<Dynamic> {
    let at = first(args);
    let points = |value: &Dynamic| cast::<Array>(value)?.iter().map(|it| Some(vector_of(it)?.as_vec2())).collect();
    let stroke: Vec<Vec2> = args.read(at, "an array of points", points)?;
    host::spend(CHANGE * stroke.len());
    make(args, Cut::slice(stroke), &options(args, at + 1, &["fall_below"])?)
}

fn shatter(args: &mut Args) -> Result<Dynamic> {
    let at = first(args);
    let (options, mut shatter) =
        (options(args, at + 1, &["fall_below", "radius", "seed", "shards"])?, Shatter::default());
    shatter.shards = options.integer("shards")?.map_or(shatter.shards, |count| count.clamp(0, u32::MAX.into()) as u32);
    shatter.seed = options.integer("seed")?.map_or(shatter.seed, i64::cast_unsigned);
    shatter.radius = options.float("radius")?;
    make(args, Cut::shatter(args.point(at)?, shatter), &options)
}

/// The options of every cut, and some more. Only one that is on no entity picks what it cuts.
fn options(args: &Args, index: usize, more: &[&str]) -> Result<Options> {
    Options::new(args, index, &[&["dust", "mask"][..2 - first(args)], more].concat())
}

/// Makes a cut in the call's entity, or else in all that it reaches, and gives the pieces.
fn make(args: &mut Args, mut cut: Cut, options: &Options) -> Result<Dynamic> {
    if let Some(dust) = options.float("dust")? {
        cut = cut.dust(dust);
    }
    if let Some(area) = options.float("fall_below")? {
        cut = cut.fall_below(area);
    }
    let (entity, filter) =
        ((first(args) == 1).then(|| args.this()).transpose()?.map(|it| it.handle()), options.filter(args)?);
    args.host.make_room(1)?;
    let scene = args.scene_mut()?;
    let cuts = match entity {
        Some(entity) => Vec::from_iter(scene.cut(entity, &cut)?),
        None => scene.cut_all(&cut, filter)?,
    };
    let pieces: Vec<_> = cuts.iter().flat_map(|cut| cut.pieces.iter().copied()).collect();
    host::spend(CUT * (1 + cuts.len()) + 5 * CHANGE * pieces.len());
    give(pieces)
}

fn explode(args: &mut Args) -> Result<Dynamic> {
    let options = Options::new(args, 3, &["blocked", "by_width", "mask", "max_speed"])?;
    let blast = Explosion::new(args.point(0)?, args.float(1)?, args.float(2)?).filter(options.filter(args)?);
    let blast = blast.by_width(options.flag("by_width")?).blocked(options.flag("blocked")?);
    host::spend(CUT);
    args.world_mut()?.explode(options.float("max_speed")?.map_or(blast, |speed| blast.max_speed(speed)))?;
    args.host.scene.show_cuts();
    give(())
}
