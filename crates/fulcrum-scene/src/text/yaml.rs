//! Reads YAML and JSON into typed values, and words the errors for people.

use std::borrow::Cow;
use std::thread;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::{Parser, ScalarStyle};
use serde_saphyr::{Budget, Error, MessageFormatter, NonFiniteFloatPolicy, Options, UserMessageFormatter};

use super::{Diagnostic, KeyPath, Source};

/// Far above real use: 100,000 entities make about three million nodes.
const MAX_NODES: usize = 50_000_000;
/// The anchors in a file, and the values in all of them together, with their own aliases written out.
const MAX_ANCHORS: usize = 100_000;
const MAX_ANCHORED: usize = 1_000_000;
/// Each level of entities takes two: a list and a map.
pub(super) const MAX_DEPTH: usize = 256;
/// Unoptimized, the parser takes about 30 KiB of stack for each level.
const STACK_BYTES: usize = MAX_DEPTH * (128 << 10);

/// What the readers of single values say that they expect. An error that has one of these is given its key.
pub(crate) mod expected {
    pub const FLAG: &str = "true or false";
    pub const NUMBER: &str = "a number";
    pub const INTEGER: &str = "a whole number";
    pub const COUNT: &str = "a whole number of zero or more";
    pub(super) const ALL: [&str; 4] = [FLAG, NUMBER, INTEGER, COUNT];
}

impl Source {
    /// Reads the text as one YAML or JSON document. JSON may have comments.
    #[doc(hidden)]
    pub fn parse<T: DeserializeOwned + Send>(&self) -> Result<T, Diagnostic> {
        // On a thread of its own, so that how deep a file may nest does not depend on the caller's stack.
        thread::scope(|scope| {
            match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || self.parse_here()) {
                Ok(parser) => parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => self.parse_here(),
            }
        })
    }

    fn parse_here<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        self.check_ending()?;
        let text = json_without_comments(self.text());
        let read = |strict_booleans| serde_saphyr::from_str_with_options(&text, options(strict_booleans));
        // Only in a file that needs `yes` and `no` to be truth values are they so in properties too.
        let read_again = |error: Error| match error.original_error() {
            Error::SerdeInvalidType { expected, .. } if expected == expected::FLAG => read(false),
            Error::InvalidBooleanStrict { .. } => read(false),
            _ => Err(error),
        };
        read(true).or_else(read_again).map_err(|error| self.explain(&error, &text))
    }

    /// YAML reads a key with nothing after it as null, so a file that was cut off
    /// there would pass for a whole one.
    fn check_ending(&self) -> Result<(), Diagnostic> {
        let text = self.text().trim_end();
        let last_line = text.rsplit('\n').next().unwrap_or(text).trim_start();
        let dangles = last_line == "-" || (last_line.ends_with(':') && !last_line.contains('#'));
        if dangles && !ends_in_block_of_text(self.text()) {
            let message = "the file ends where a value should follow; is it cut short?";
            return Err(self.diagnostic_at(text.len(), message));
        }
        Ok(())
    }

    fn explain(&self, error: &Error, text: &str) -> Diagnostic {
        let position = position(error);
        let error = error.original_error();
        let keys = KeyPath::keys_at(text, position);
        let within = |key: Option<&String>| key.map_or(String::new(), |key| format!(" in `{key}`"));
        let expected = |what: &str| format!("expected {what}{}", within(keys.first()));
        let mut message = match error {
            Error::SerdeUnknownField { field, expected, .. } => {
                format!("unknown key `{field}`{}", suggest(field, expected))
            }
            Error::SerdeUnknownVariant { variant, expected, .. } => {
                format!("unknown type `{variant}`{}", suggest(variant, expected))
            }
            Error::SerdeMissingField { field, .. } => format!("the key `{field}` is missing"),
            Error::DuplicateMappingKey { key: Some(key), .. } => {
                format!("the key `{key}` appears twice")
            }
            Error::SerdeInvalidType { expected: what, .. } if expected::ALL.contains(&what.as_str()) => {
                format!("expected {what}{}", within(keys.last()))
            }
            Error::Unexpected { expected: what, .. } => expected(match *what {
                "mapping start" => "keys with values",
                "sequence start" => "a list",
                "string scalar" => "a single value",
                other => other,
            }),
            Error::SerdeInvalidLength { len, expected: what, .. } => {
                let count = what.rsplit(' ').next().unwrap_or(what);
                format!("expected a list of {count}{}, not of {len}", within(keys.last()))
            }
            Error::SerdeInvalidType { unexpected, .. } if unexpected == "unit variant" => {
                "expected a colon and keys after the type, as in `revolute: {}`".into()
            }
            Error::ExpectedMappingEndAfterEnumVariantValue { .. } => {
                "this key belongs inside the type before it; indent it further".into()
            }
            Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => {
                format!("values nest more than {MAX_DEPTH} levels deep")
            }
            Error::Budget { breach: BudgetBreach::Anchors { .. }, .. } => {
                format!("a file may have at most {MAX_ANCHORS} anchors")
            }
            Error::Budget { breach: BudgetBreach::RecordedAnchorEvents { .. }, .. } => {
                format!("anchors may hold at most {MAX_ANCHORED} values in all, with their aliases written out")
            }
            Error::Budget { breach: BudgetBreach::Nodes { .. } | BudgetBreach::Events { .. }, .. } => {
                format!("a file may have at most {MAX_NODES} values")
            }
            Error::MultipleDocuments { .. } => "the file has more than one YAML document".into(),
            Error::ExternalMessage { msg, .. } => format!("invalid syntax: {msg}"),
            Error::Eof { .. } => "the file ends too early; is it cut short?".into(),
            _ => UserMessageFormatter.format_message(error).into_owned(),
        };
        // Pasted from a web page, it looks like a space and YAML takes it for a letter.
        if self.text().lines().nth(position.0.saturating_sub(1)).is_some_and(|line| line.contains('\u{a0}')) {
            message += " (the line has a no-break space, U+00A0; type a plain one)";
        }
        self.diagnostic(message).at(position.0, position.1)
    }
}

/// Blanks out the comments of text that is JSON but for them. No line moves.
fn json_without_comments(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['{', '/']) && (text.contains("//") || text.contains("/*")) {
        let mut blanked = text.to_owned();
        if json_strip_comments::strip(&mut blanked).is_ok() && serde_json::from_str::<IgnoredAny>(&blanked).is_ok() {
            return blanked.into();
        }
    }
    text.into()
}

fn position(error: &Error) -> (usize, usize) {
    error.original_error().location().map_or((1, 1), |at| (at.line() as usize, at.column() as usize))
}

fn ends_in_block_of_text(text: &str) -> bool {
    let events = Parser::new_from_str(text).map_while(Result::ok);
    let last_style = events.filter_map(|(event, _)| event.scalar().map(|(_, style)| style)).last();
    matches!(last_style, Some(ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. }))
}

fn options(strict_booleans: bool) -> Options {
    let mut budget = Budget::default();
    budget.max_depth = MAX_DEPTH;
    budget.max_nodes = MAX_NODES;
    budget.max_events = 2 * MAX_NODES;
    budget.max_aliases = MAX_NODES;
    budget.max_anchors = MAX_ANCHORS;
    budget.max_recorded_anchor_events = MAX_ANCHORED;
    budget.max_merge_keys = MAX_NODES;
    budget.max_total_scalar_bytes = usize::MAX;
    // One material shared by every collider is a fair use of an anchor.
    budget.enforce_alias_anchor_ratio = false;
    let mut options = Options::default();
    options.budget = Some(budget);
    options.alias_limits.max_total_replayed_events = MAX_NODES / 5;
    options.strict_booleans = strict_booleans;
    options.non_finite_float_policy = NonFiniteFloatPolicy::PassThrough;
    options.with_snippet = false;
    options
}

/// The end of a message about an unknown `word`: the nearest known one, and all of
/// them when none is close.
pub(crate) fn suggest(word: &str, known: &[&str]) -> String {
    let word = word.to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        // Edit distance suits slips of the hand, and Jaro-Winkler suits abbreviations.
        strsim::normalized_damerau_levenshtein(&word, &other) + strsim::jaro_winkler(&word, &other)
    };
    // A word of absurd length is not worth the quadratic comparison.
    let candidates = if word.len() <= 256 { known } else { &[] };
    let scored = candidates.iter().rev().map(|other| (likeness(other), other));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        None => String::new(),
        Some((score, nearest)) if score > 1.2 || known.len() > 24 => {
            format!("; did you mean `{nearest}`?")
        }
        Some((_, nearest)) => format!("; the nearest is `{nearest}`, out of {}", known.join(", ")),
    }
}
