//! What the tables declare, as data for the generators. Types are spelled as in Rust.

use serde::Serialize;

use crate::{calls, status, types};

/// A field, a parameter or a variant.
#[derive(Serialize)]
pub struct Member {
    pub name: &'static str,
    #[serde(rename = "type")]
    pub type_name: &'static str,
    pub doc: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Enum,
    /// A struct that goes both ways.
    Value,
    /// A struct that only the engine makes.
    Report,
    /// A struct that begins with its size, and may grow.
    Def,
}

#[derive(Serialize)]
pub struct Type {
    pub name: &'static str,
    pub kind: Kind,
    pub doc: &'static str,
    pub members: &'static [Member],
}

#[derive(Serialize)]
pub struct Function {
    pub name: &'static str,
    pub doc: &'static str,
    /// What it is about: its name begins with this.
    pub owner: &'static str,
    /// The type of its first parameter, if that is one of those.
    pub receiver: Option<&'static str>,
    pub changes_world: bool,
    pub parameters: &'static [Member],
    pub result: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Catalog {
    pub types: Vec<&'static Type>,
    pub functions: Vec<&'static Function>,
}

pub fn catalog() -> Catalog {
    let types = status::TYPES.iter().chain(types::ALL.iter().copied().flatten());
    Catalog { types: types.collect(), functions: calls::ALL.iter().copied().flatten().collect() }
}
