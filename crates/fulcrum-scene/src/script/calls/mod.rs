//! The functions that scripts can call, as tables: each has its signature as the guide shows it.

mod args;
mod body;
mod cut;
mod entity;
mod game;
mod joint;
mod keys;
mod math;
mod options;
mod query;
mod world;

use std::any::TypeId;
use std::sync::Arc;

use glam::DVec2;
use rhai::plugin::RhaiFunc;
use rhai::{Array, Dynamic, EvalAltResult, FuncRegistration, ImmutableString, Map, Module, NativeCallContext};

use super::behavior::Hook;
use super::host;
use super::value::{JointRef, StateRef, cast};
use crate::Entity;
use args::{Args, Fault, Give};

/// A signature, and what it does. The signature is one of `name(a, b)`, `a.name(b)`, `a.name`,
/// `a.name = b`, `a[b]`, `a[b] = c`, `a + b` and `-a`. A parameter called `entity`, `vector`,
/// `joint` or `state` picks that type; any other takes all values, and is checked when it is read.
type Call = (&'static str, fn(&mut Args) -> Result<Dynamic, Fault>);

fn all() -> impl Iterator<Item = &'static Call> {
    [world::CALLS, query::CALLS, entity::CALLS, body::CALLS, cut::CALLS, game::CALLS, joint::CALLS, math::CALLS]
        .into_iter()
        .flatten()
}

/// Rhai's name for a call, and its parameters.
fn parse(signature: &str) -> (String, Vec<&str>) {
    let words = signature.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let has = |c| signature.contains(c);
    let access = if has('=') { "set" } else { "get" };
    let name = match (has('.'), has('(')) {
        (is_method, true) => words.remove(is_method.into()).into(),
        (true, false) => format!("{access}${}", words.remove(1)),
        _ if has('[') => format!("index${access}$"),
        _ => signature.matches(['+', '-', '*', '/']).collect(),
    };
    (name, words)
}

fn type_of(parameter: &str) -> TypeId {
    match parameter {
        "entity" => TypeId::of::<Entity>(),
        "vector" => TypeId::of::<DVec2>(),
        "joint" => TypeId::of::<JointRef>(),
        "state" => TypeId::of::<StateRef>(),
        _ => TypeId::of::<Dynamic>(),
    }
}

type Native =
    dyn Fn(Option<NativeCallContext>, &mut [&mut Dynamic]) -> Result<Dynamic, Box<EvalAltResult>> + Send + Sync;

fn register(module: &mut Module, name: &str, types: &[TypeId], func: Arc<Native>) {
    // After a call that may change its receiver, Rhai writes that back: `a.position.length()` would
    // set the position. So only setters are said to.
    let function = match name.contains("set$") {
        true => RhaiFunc::Method { func, has_context: true, is_pure: false, is_volatile: true },
        false => RhaiFunc::Pure { func, has_context: true, is_pure: true, is_volatile: true },
    };
    FuncRegistration::new(name).in_global_namespace().set_into_module_raw(module, types, function);
}

pub(super) fn module() -> Module {
    let mut module = Module::new();
    for &(signature, call) in all() {
        let (name, names) = parse(signature);
        let types: Vec<TypeId> = names.iter().copied().map(type_of).collect();
        let run = move |context: Option<NativeCallContext>, values: &mut [&mut Dynamic]| {
            host::check_budget()?;
            host::with(|host| call(&mut Args { host, values, names: &names })).map_err(|Fault(cause)| {
                let position = context.map(|context| context.call_position()).unwrap_or_default();
                EvalAltResult::ErrorRuntime(format!("{signature}: {cause}").into(), position).into()
            })
        };
        register(&mut module, &name, &types, Arc::new(run));
    }
    add_basics::<Entity>(&mut module, |&entity| {
        host::with(|host| host.scene.entity(entity).map_or("a removed entity".into(), |entity| entity.label().into()))
    });
    add_basics::<DVec2>(&mut module, |vector| format!("vec({}, {})", vector.x as f32, vector.y as f32));
    add_basics::<JointRef>(&mut module, |joint| joint.0.to_string());
    add_print(&mut module);
    module
}

/// Lets values of a type be turned into text, and compared with anything.
fn add_basics<T: Clone + PartialEq + Send + Sync + 'static>(module: &mut Module, text: fn(&T) -> String) {
    let (own, any) = (TypeId::of::<T>(), TypeId::of::<Dynamic>());
    for name in ["to_string", "to_debug", "debug"] {
        register(module, name, &[own], Arc::new(move |_, values| Ok(cast(values[0]).as_ref().map(text).give())));
    }
    for (name, wanted) in [("==", true), ("!=", false)] {
        for types in [[own, any], [any, own]] {
            let equal = |values: &[&mut Dynamic]| cast::<T>(values[0]) == cast::<T>(values[1]);
            register(module, name, &types, Arc::new(move |_, values| Ok((equal(values) == wanted).into())));
        }
    }
}

/// Replaces each of Rhai's `print`s with one that knows its line.
fn add_print(module: &mut Module) {
    let print: Arc<Native> = Arc::new(|context, values| {
        if let Some(context) = context {
            let text: ImmutableString = context.call_native_fn("to_string", (values[0].clone(),))?;
            host::with(|host| host.print(&text, context.call_position()));
        }
        Ok("".into())
    });
    macro_rules! types {
        ($($type:ty),*) => { [$(TypeId::of::<$type>()),*] };
    }
    for kind in types![Dynamic, ImmutableString, char, bool, (), i64, f64, Array, Map] {
        register(module, "print", &[kind], print.clone());
    }
}

/// What a script's hook is given.
pub(super) fn argument(hook: Hook) -> Dynamic {
    match hook {
        Hook::Start | Hook::Sleep => Dynamic::UNIT,
        Hook::Update(dt) | Hook::Paused(dt) => dt.give(),
        Hook::Hit(hit) | Hook::Stick(hit) => record([
            ("other", hit.other.give()),
            ("part", hit.part.give()),
            ("point", hit.point.give()),
            ("normal", hit.normal.give()),
            ("speed", hit.speed.give()),
            ("impulse", hit.impulse.give()),
        ]),
        Hook::SensorEnter(other) | Hook::SensorExit(other) | Hook::ContactBegin(other) | Hook::ContactEnd(other) => {
            other.give()
        }
        Hook::JointBreak(other) => other.give(),
        Hook::Cut(cut) => record([
            ("pieces", cut.pieces.clone().give()),
            ("is_destroyed", cut.is_destroyed.give()),
            ("lost_area", cut.lost_area.give()),
            ("other", cut.other.give()),
        ]),
    }
}

fn record(fields: impl IntoIterator<Item = (&'static str, Dynamic)>) -> Dynamic {
    fields.into_iter().map(|(name, value)| (name.into(), value)).collect::<Map>().into()
}

/// The end of a message about a call or a property that was not found: the nearest that exist.
pub(super) fn hint(wanted: &str) -> String {
    let likeness = |signature| {
        let name = parse(signature).0;
        strsim::normalized_damerau_levenshtein(wanted, name.rsplit('$').next().unwrap_or(&name))
    };
    let best = all().map(|call| likeness(call.0)).fold(0.7, f64::max);
    let nearest: Vec<_> = all().filter(|call| likeness(call.0) == best).map(|call| format!("`{}`", call.0)).collect();
    if nearest.is_empty() { String::new() } else { format!("; there is {}", nearest.join(" and ")) }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn guide() -> String {
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/scripts.md")).unwrap()
    }

    /// What is in code style in the first column of the tables under a heading.
    fn listed(heading: &str) -> BTreeSet<String> {
        let guide = guide();
        let section = guide.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
        let cells = section.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next());
        cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(String::from).collect()
    }

    #[test]
    fn the_reference_lists_exactly_the_registered_calls() {
        let (listed, registered) = (listed("Reference"), all().map(|call| call.0.into()).collect::<BTreeSet<String>>());
        assert_eq!(Vec::from_iter(listed.symmetric_difference(&registered)), [""; 0]);
    }

    #[test]
    fn the_guide_lists_exactly_the_hooks_and_every_key() {
        let hooks: BTreeSet<_> = listed("Hooks").iter().map(|hook| parse(hook).0).collect();
        assert_eq!(hooks, Hook::NAMES.map(String::from).into());
        let guide = guide();
        let is_in_a_range =
            |name: &str| name.len() == 1 || name.strip_prefix('f').is_some_and(|n| n.parse::<u8>().is_ok());
        for name in crate::Key::all().map(crate::Key::name).filter(|name| !is_in_a_range(name)) {
            assert!(guide.contains(&format!("`{name}`")), "{name}");
        }
    }

    #[test]
    fn no_call_hides_another() {
        let keys =
            all().map(|call| parse(call.0)).map(|(name, names)| (name, Vec::from_iter(names.into_iter().map(type_of))));
        assert_eq!(keys.collect::<BTreeSet<_>>().len(), all().count());
    }
}
