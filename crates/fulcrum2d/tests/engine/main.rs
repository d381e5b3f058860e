//! The engine, tested through its public API and with its default settings.

mod api;
mod arrows;
mod basics;
mod bodies;
mod bounces;
mod carnival;
mod characters;
mod contacts;
mod containers;
mod determinism;
mod flush;
mod impacts;
mod joints;
mod layers;
mod loads;
mod memory;
mod outlines;
mod platforms;
mod queries;
mod runaways;
mod seams;
mod snapshot_bytes;
mod snapshots;
mod structures;
mod support;
mod threads;
