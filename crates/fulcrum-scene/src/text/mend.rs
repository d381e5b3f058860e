//! Rewrites what people and their tools write into what the YAML parser takes. No line moves.

use std::borrow::Cow;

use serde::de::IgnoredAny;
use serde_saphyr::granit_parser::ScalarStyle;

use super::path::{Step, walk_events};

/// Blanks out the comments of text that is JSON but for them.
pub(super) fn json_without_comments(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['{', '/']) && (text.contains("//") || text.contains("/*")) {
        let mut blanked = text.to_owned();
        if json_strip_comments::strip(&mut blanked).is_ok() && serde_json::from_str::<IgnoredAny>(&blanked).is_ok() {
            return blanked.into();
        }
    }
    text.into()
}

/// Turns the quotes around numbers and truth values into spaces. Text such as an id of `"007"` is
/// read the same without them.
pub(super) fn unquoted_numbers(text: &str) -> Option<String> {
    rewrite(text, |_, value, is_quoted| {
        let is_number = value.parse().is_ok_and(f64::is_finite);
        (is_quoted && (is_number || matches!(value, "true" | "false"))).then(|| format!(" {value} "))
    })
}

/// Writes numbers such as `4.0` and `1e3` as integers, wherever their key is `key`.
pub(super) fn plain_integers(text: &str, key: &str) -> Option<String> {
    rewrite(text, |innermost, value, _| {
        // Past 2⁵³ a fraction no longer says which integer it means.
        let number = value.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && number.abs() < 9e15)?;
        (innermost == key && value.contains(['.', 'e', 'E'])).then(|| format!("{:1$}", number as i64, value.len()))
    })
}

/// Offers each scalar to `change`, with its innermost key and whether it is in quotes. Properties
/// are passed over, since there the way that a value is written gives its type. `None` if nothing changed.
fn rewrite(text: &str, change: impl Fn(&str, &str, bool) -> Option<String>) -> Option<String> {
    let (mut changed, mut copied) = (String::new(), 0);
    walk_events(text, |path, event, span| {
        let keys = || path.iter().filter_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None });
        if let Some((value, style)) = event.scalar()
            && let is_quoted = matches!(style, ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. })
            && let Some(range) =
                span.byte_range().filter(|range| range.len() == value.len() + 2 * usize::from(is_quoted))
            && keys().all(|key| key != "properties")
            && let Some(new) = change(keys().next_back().unwrap_or_default(), value, is_quoted)
        {
            changed += &text[copied..range.start];
            changed += &new;
            copied = range.end;
        }
        true
    });
    (copied > 0).then(|| changed + &text[copied..])
}
