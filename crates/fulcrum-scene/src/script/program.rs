//! A compiled script.

use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{AST, CallFnOptions, Dynamic, EvalAltResult, ParseErrorType, Position, Scope};

use super::behavior::Hook;
use super::host::{self, Budget};
use super::library::ScriptMessage;
use super::stack::with_room;
use super::value::{Stored, with_plain_types};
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

    /// The lines on which a word, and the word after it, pass a test. Rhai keeps no such positions.
    fn lines_with(&self, test: impl Fn(&str, &str) -> bool) -> Vec<Position> {
        let passes = |line: &str| {
            let code = line.split("//").next().unwrap_or(line);
            let words = || code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
            words().zip(words().skip(1).chain([""])).any(|(word, next)| test(word, next))
        };
        let lines = (1..=u16::MAX).zip(self.text.lines()).filter(|(_, line)| passes(line));
        lines.map(|(number, _)| Position::new(number, 1)).collect()
    }

    /// Where a name follows a keyword, as in `fn update`.
    fn definition(&self, keyword: &str, name: &str) -> Position {
        self.lines_with(|word, next| (word, next) == (keyword, name)).first().copied().unwrap_or(Position::NONE)
    }

    /// An error at the line where it arose. Past some limits Rhai gives none, and `start` stands in.
    fn failure(&self, mut error: EvalAltResult, start: Position) -> ScriptMessage {
        let mut position = error.take_position();
        while let EvalAltResult::ErrorInFunctionCall(_, _, inner, _) = error {
            error = *inner;
            position = error.take_position().or_else(position);
        }
        if let EvalAltResult::ErrorTerminated(..) = error
            && let [only] = self.lines_with(|word, _| ["loop", "while", "until", "for"].contains(&word))[..]
        {
            position = position.or_else(only);
        }
        let doubt = if position.is_none() && !start.is_none() { " (in this hook, or what it calls)" } else { "" };
        self.message(true, &format!("{}{doubt}", explain(&error)), position.or_else(start))
    }
}

fn explain(error: &EvalAltResult) -> String {
    match error {
        EvalAltResult::ErrorTerminated(..) => host::overrun(),
        EvalAltResult::ErrorRuntime(reason, _) if !reason.is_unit() => reason.to_string(),
        EvalAltResult::ErrorStackOverflow(_) => engine::too_many_calls(),
        EvalAltResult::ErrorDataTooLarge(..) => {
            let (items, text) = (limit::ITEMS, limit::STRING_BYTES >> 10);
            format!("a value may hold {items} items and {text} KiB of text")
        }
        EvalAltResult::ErrorUnboundThis(_) => "there is no `this` here; call the function as `this.name()`".into(),
        EvalAltResult::ErrorFunctionNotFound(call, _) => {
            let (name, parameters) = call.split_once(' ').unwrap_or((call, ""));
            let hint = if parameters.contains("()") && parameters != "()" { NOTHING.into() } else { calls::hint(name) };
            format!("there is no function `{}`{hint}", with_plain_types(call))
        }
        EvalAltResult::ErrorDotExpr(text, _) => {
            with_plain_types(&explain_property(text).unwrap_or_else(|| error.to_string()))
        }
        _ => with_plain_types(&error.to_string()),
    }
}

const NOTHING: &str = "; a value here is (), as when `find` finds nothing or a state was never set";

/// Rewords Rhai's message on a property, which quotes first that and last the type that lacks it.
fn explain_property(text: &str) -> Option<String> {
    let mut quoted = text.split('\'').skip(1).step_by(2);
    let (name, kind, is_set) = (quoted.next()?, quoted.next()?, text.contains("setter"));
    let hint = match (kind, calls::hint(name)) {
        ("()", _) => NOTHING.into(),
        ("entity", hint) if hint.is_empty() => format!("; values of your own go in `state.{name}`"),
        (_, hint) => hint,
    };
    Some(format!("`{name}` cannot be {} on this {kind}{hint}", if is_set { "set" } else { "read" }))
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
        let ast = with_room(|| engine.compile(&*listing.text)).map_err(|error| {
            let hint = match *error.0 {
                ParseErrorType::AssignmentToInvalidLHS(_) => "; if it starts with a call, give that a name with `let`",
                _ if error.0.to_string().contains("'**") => "; use `pow(x, y)`",
                _ => "",
            };
            refuse(&with_plain_types(&format!("{}{hint}", error.0)), error.1)
        })?;

        let mut hooks = [None; Hook::NAMES.len()];
        for (index, name) in Hook::NAMES.into_iter().enumerate() {
            let most = usize::from(![Hook::Start, Hook::Sleep].map(Hook::index).contains(&index));
            let counts = || ast.iter_functions().filter(|found| found.name == name).map(|found| found.params.len());
            hooks[index] = counts().filter(|&count| count <= most).max().map(|count| count == 1);
            // A script from before a hook was added may use its name for a function of its own.
            if hooks[index].is_none() && counts().next().is_some() && index <= Hook::Sleep.index() {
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
