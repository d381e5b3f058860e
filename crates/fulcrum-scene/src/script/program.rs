//! A compiled script.

use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{AST, CallFnOptions, Dynamic, EvalAltResult, Position, Scope};

use super::behavior::Hook;
use super::host::{self, Budget};
use super::library::ScriptMessage;
use super::value::Stored;
use super::{calls, engine, limit};
use crate::{Diagnostic, Entity, Scene};

/// A script's text, and what messages call it.
#[derive(Clone)]
pub(super) struct Listing {
    pub name: String,
    pub text: Arc<str>,
    /// Whether the text is in the scene file itself.
    pub is_inline: bool,
}

impl Listing {
    fn message(&self, is_error: bool, text: &str, position: Position) -> ScriptMessage {
        let mut diagnostic = Diagnostic::new(&self.name, text);
        if let Some(line) = position.line() {
            diagnostic = diagnostic.at(line, position.position().unwrap_or(1));
        }
        ScriptMessage::new(is_error, diagnostic, self.is_inline.then(|| self.text.clone()))
    }

    /// Where a name follows a keyword, as in `fn update`. Rhai keeps no position for a definition.
    fn definition(&self, keyword: &str, name: &str) -> Position {
        let defines = |line: &str| {
            let code = line.split("//").next().unwrap_or(line);
            let words = || code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
            words().zip(words().skip(1)).any(|pair| pair == (keyword, name))
        };
        let line = self.text.lines().position(defines).and_then(|index| u16::try_from(index + 1).ok());
        line.map_or(Position::NONE, |line| Position::new(line, 1))
    }

    /// An error at the line where it arose, or else at the last call on the way there.
    fn failure(&self, mut error: EvalAltResult, mut position: Position) -> ScriptMessage {
        loop {
            position = error.take_position().or_else(position);
            match error {
                EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => error = *inner,
                _ => return self.message(true, &explain(&error), position),
            }
        }
    }
}

fn explain(error: &EvalAltResult) -> String {
    match error {
        EvalAltResult::ErrorTerminated(reason, _) if reason.is_unit() => {
            format!("the script used up its {} operations for one step; is a loop endless?", limit::OPERATIONS)
        }
        EvalAltResult::ErrorTerminated(reason, _) | EvalAltResult::ErrorRuntime(reason, _) if !reason.is_unit() => {
            reason.to_string()
        }
        EvalAltResult::ErrorStackOverflow(_) => format!("functions may call each other {} deep", limit::CALL_DEPTH),
        EvalAltResult::ErrorDataTooLarge(..) => {
            let (items, text) = (limit::ITEMS, limit::STRING_BYTES >> 10);
            format!("a value may hold {items} items and {text} KiB of text")
        }
        EvalAltResult::ErrorUnboundThis(_) => "there is no `this` here; call the function as `this.name()`".into(),
        EvalAltResult::ErrorFunctionNotFound(call, _) => {
            format!("there is no function `{call}`{}", calls::hint(call.split(' ').next().unwrap_or(call)))
        }
        _ => error.to_string(),
    }
}

pub(super) struct Program {
    pub listing: Listing,
    pub checksum: u32,
    ast: AST,
    constants: BTreeMap<String, Stored>,
    /// For each hook that it has, whether that takes its argument.
    hooks: [Option<bool>; Hook::NAMES.len()],
}

impl Program {
    /// Compiles a script, and works out its constants.
    pub fn new(listing: Listing) -> Result<Self, ScriptMessage> {
        let refuse = |text: &str, position| listing.message(true, text, position);
        if listing.text.len() > limit::SOURCE_BYTES {
            return Err(refuse(&format!("a script may have {} MiB", limit::SOURCE_BYTES >> 20), Position::NONE));
        }
        let engine = engine::shared();
        let ast = engine.compile(&*listing.text).map_err(|error| {
            let hint = if error.0.to_string().contains("'**") { "; use `pow(x, y)`" } else { "" };
            refuse(&format!("{}{hint}", error.0), error.1)
        })?;

        let mut hooks = [None; Hook::NAMES.len()];
        for (index, name) in Hook::NAMES.into_iter().enumerate() {
            let most = usize::from(index != Hook::Start.index());
            let counts = || ast.iter_functions().filter(|found| found.name == name).map(|found| found.params.len());
            hooks[index] = counts().filter(|&count| count <= most).max().map(|count| count == 1);
            if hooks[index].is_none() && counts().next().is_some() {
                let takes = ["no parameters", "one parameter"][most];
                let text = format!("the hook `{name}` takes {takes}; its entity is `this`");
                return Err(refuse(&text, listing.definition("fn", name)));
            }
        }

        let mut scope = Scope::new();
        host::metered(&mut { Budget::FULL }, || engine.run_ast_with_scope(&mut scope, &ast))
            .map_err(|error| listing.failure(*error, Position::NONE))?;
        let mut constants = BTreeMap::new();
        for (name, is_constant, value) in scope.iter() {
            if !is_constant {
                let text = format!("functions cannot see `{name}`; make it a `const`, or keep it in `this.state`");
                return Err(refuse(&text, listing.definition("let", name)));
            }
            let value = Stored::new(&value).map_err(|cause| refuse(&cause, listing.definition("const", name)))?;
            constants.insert(name.into(), value);
        }
        Ok(Self { checksum: crc32fast::hash(listing.text.as_bytes()), listing, ast, constants, hooks })
    }

    pub fn constant(&self, name: &str) -> Option<&Stored> {
        self.constants.get(name)
    }

    pub fn message(&self, is_error: bool, text: &str, position: Position) -> ScriptMessage {
        self.listing.message(is_error, text, position)
    }

    /// Runs a hook, if the script has it.
    pub fn call(
        self: &Arc<Self>,
        scene: &mut Scene,
        entity: Entity,
        hook: Hook,
        budget: &mut Budget,
    ) -> Result<(), ScriptMessage> {
        let Some(takes_argument) = self.hooks[hook.index()] else { return Ok(()) };
        let arguments = Vec::from_iter(takes_argument.then(|| calls::argument(hook)));
        let (name, mut this) = (Hook::NAMES[hook.index()], Dynamic::from(entity));
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut this);
        let run = || engine::shared().call_fn_with_options(options, &mut Scope::new(), &self.ast, name, arguments);
        let result = host::lend(scene, (entity, self.clone()), || host::metered(budget, run));
        result.map(drop::<Dynamic>).map_err(|error| self.listing.failure(*error, self.listing.definition("fn", name)))
    }
}
