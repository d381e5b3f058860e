//! The engine, tested through its public API and with its default settings.

mod basics;
mod support;
