//! Comparisons that hold at infinity.
//!
//! Rhai takes two numbers for equal if they differ by a rounding. It finds that out by dividing by the larger, so with an
//! infinite one, every comparison is false. Its operators cannot be overridden for numbers without slowing all
//! arithmetic, so the six are declared anew.

use std::cmp::Ordering;
use std::sync::LazyLock;

use rhai::{Dynamic, Engine, EvalAltResult, Module};

use super::value::number;

/// Each with its precedence in Rhai, and whether it holds for numbers that are less, equal, greater, or not numbers.
const OPERATORS: [(&str, u8, [bool; 4]); 6] = [
    ("==", 90, [false, true, false, false]),
    ("!=", 90, [true, false, true, true]),
    ("<", 130, [true, false, false, false]),
    ("<=", 130, [true, true, false, false]),
    (">", 130, [false, false, true, false]),
    (">=", 130, [false, true, true, false]),
];

/// Equal within one part in 2⁵² of the larger or, beside zero, of one.
fn order(a: f64, b: f64) -> Option<Ordering> {
    let scale = if a * b == 0.0 { 1.0 } else { a.abs().max(b.abs()) };
    if (a - b).abs() / scale <= f64::EPSILON { Some(Ordering::Equal) } else { a.partial_cmp(&b) }
}

pub(super) fn install(engine: &mut Engine) {
    /// It has Rhai's own operators, for values that are not numbers.
    static PLAIN: LazyLock<Engine> = LazyLock::new(Engine::new_raw);
    let mut module = Module::new();
    for (symbol, precedence, outcomes) in OPERATORS {
        engine.disable_symbol(symbol).register_custom_operator(symbol, precedence).expect("the symbol is free");
        let holds = move |order: Option<Ordering>| outcomes[order.map_or(3, |order| (order as i8 + 1) as usize)];
        module.set_native_fn(symbol, move |a: i64, b: i64| Ok(holds(Some(a.cmp(&b)))));
        module.set_native_fn(symbol, move |a: f64, b: f64| Ok(holds(order(a, b))));
        module.set_native_fn(symbol, move |a: Dynamic, b: Dynamic| -> Result<bool, Box<EvalAltResult>> {
            match (number(&a), number(&b)) {
                (Some(a), Some(b)) => Ok(holds(order(a, b))),
                _ => PLAIN.eval_binary_op(symbol, a, b),
            }
        });
    }
    engine.register_global_module(module.into());
}
