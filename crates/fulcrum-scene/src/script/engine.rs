//! Sets Rhai up: what the language includes, and what it may use.

use std::sync::LazyLock;

use glam::DVec2;
use rhai::packages::{
    ArithmeticPackage, BasicArrayPackage, BasicFnPackage, BasicIteratorPackage, BasicMapPackage, BasicStringPackage,
    LogicPackage, MoreStringPackage, Package,
};
use rhai::{Array, Dynamic, Engine, EvalAltResult, EvalContext, Map, Module};

use super::value::{JointRef, StateRef, too_deep};
use super::{calls, compare, host, limit};
use crate::Entity;

/// The one engine. It holds nothing of any scene.
pub(super) fn shared() -> &'static Engine {
    static ENGINE: LazyLock<Engine> = LazyLock::new(build);
    &ENGINE
}

fn build() -> Engine {
    // Of Rhai's packages, this leaves out the core, which can sleep, and math, whose results differ
    // from one machine to the next.
    let mut language = Module::new();
    let packages = [
        ArithmeticPackage::init,
        LogicPackage::init,
        BasicStringPackage::init,
        MoreStringPackage::init,
        BasicIteratorPackage::init,
        BasicFnPackage::init,
        BasicArrayPackage::init,
        BasicMapPackage::init,
    ];
    packages.into_iter().for_each(|add| add(&mut language));
    // Otherwise each call is looked for by hashing every function of those packages.
    language.register_lazy_functions();

    let mut engine = Engine::new_raw();
    engine.register_global_module(language.into());
    engine.register_global_module(calls::module().into());
    compare::install(&mut engine);
    engine
        .register_type_with_name::<Entity>("entity")
        .register_type_with_name::<DVec2>("vector")
        .register_type_with_name::<JointRef>("joint")
        .register_type_with_name::<StateRef>("state");

    // `**` is the system's `pow`, and `curry` would hide values from the limits.
    for symbol in ["eval", "import", "export", "curry", "**", "**="] {
        engine.disable_symbol(symbol);
    }
    engine
        .set_fail_on_invalid_map_property(true)
        .set_max_call_levels(limit::CALL_DEPTH + 2)
        .set_max_expr_depths(limit::EXPRESSION_DEPTH, limit::EXPRESSION_DEPTH)
        .set_max_variables(limit::VARIABLES)
        .set_max_string_size(limit::STRING_BYTES)
        .set_max_array_size(limit::ITEMS)
        .set_max_map_size(limit::ITEMS);
    engine.on_progress(|_| {
        host::spend(1);
        host::must_end().then_some(Dynamic::UNIT)
    });
    #[expect(deprecated, reason = "Rhai marks it so only because it may change")]
    engine.on_var(read_variable);

    engine.on_debug(|text, _, position| host::with(|host| host.print(text, position)));
    engine
}

/// Called for each use of a variable. It holds the script to its limits, and lets functions see
/// the script's constants, which in Rhai they do not.
fn read_variable(name: &str, index: usize, context: EvalContext) -> Result<Option<Dynamic>, Box<EvalAltResult>> {
    /// How many reads pass between two weighings.
    const INTERVAL: u32 = 64;
    host::check_budget()?;
    // Just short of Rhai's own limit, whose error has no line.
    if context.call_level() > limit::CALL_DEPTH {
        return Err(too_many_calls().into());
    }
    host::with(|host| {
        // To Rhai, copying a large array is one operation, and nesting has no limit short of the
        // stack's. So now and then the variables are weighed, and the script pays by their size.
        host.reads += 1;
        if host.reads % INTERVAL == 0 {
            let weight: Option<usize> = context.scope().iter_raw().map(|(_, _, value)| weigh(value, 0)).sum();
            host::spend(weight.ok_or_else(too_deep)? / 4);
        }
        let program = host.running.as_ref().filter(|_| index == 0 && !context.scope().contains(name));
        let constant = program.and_then(|(_, program)| program.constant(name));
        Ok(constant.map(|constant| {
            host::spend(constant.bytes() / 256);
            constant.to_dynamic()
        }))
    })
}

pub(super) fn too_many_calls() -> String {
    format!("functions may call each other {} deep", limit::CALL_DEPTH)
}

/// How many values this one holds, or `None` if they nest too deep.
fn weigh(value: &Dynamic, depth: usize) -> Option<usize> {
    let inner = |item| Some(1 + weigh(item, Some(depth + 1).filter(|&depth| depth <= limit::NESTING)?)?);
    match (value.read_lock::<Array>(), value.read_lock::<Map>()) {
        (Some(items), _) => items.iter().map(inner).sum(),
        (_, Some(map)) => map.values().map(inner).sum(),
        _ => Some(value.as_immutable_string_ref().map_or(0, |text| text.len() / 64)),
    }
}
