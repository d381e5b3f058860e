//! The input of a whole run, and its file.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Controls, KeySet};
use crate::file::KeyType;
use crate::text::{KeyPath, to_yaml};
use crate::{Diagnostic, Source, write_atomically};

const VERSION: u32 = 1;

/// The [`Controls`] of each step of a run. Steps count from 1, so the next one is always
/// [`Scene::total_steps`](crate::Scene::total_steps) plus one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    /// The steps at which the player did something, in order.
    changes: Vec<(u64, Controls)>,
    steps: u64,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(deserialize_with = "KeyType::read")]
    fulcrum_input: u32,
    #[serde(default, deserialize_with = "KeyType::read")]
    steps: Option<u64>,
    #[serde(default)]
    events: Vec<Entry>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(deserialize_with = "KeyType::read")]
    step: u64,
    #[serde(default, skip_serializing_if = "KeySet::is_empty")]
    press: KeySet,
    #[serde(default, skip_serializing_if = "KeySet::is_empty")]
    release: KeySet,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    down: Option<KeySet>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "KeyType::read")]
    pointer: Option<[f32; 2]>,
}

/// What is held after some presses and releases. A key that has both ends as it began.
fn held_after(before: KeySet, press: KeySet, release: KeySet) -> KeySet {
    KeySet((before.0 | (press.0 & !release.0)) & !(release.0 & !press.0))
}

impl Recording {
    /// A recording of no steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many steps it covers.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Sets the input of a step, and makes that the last: after a rollback, the old future is dropped.
    pub fn record(&mut self, step: u64, controls: Controls) {
        self.changes.truncate(self.changes.partition_point(|&(at, _)| at < step));
        self.steps = step;
        if step > 0 && controls != self.at(step) {
            self.changes.push((step, controls));
        }
    }

    /// The input of a step. Past the end, whatever was held stays held.
    pub fn at(&self, step: u64) -> Controls {
        match self.changes[..self.changes.partition_point(|&(at, _)| at <= step)].last() {
            Some(&(at, controls)) if at == step => controls,
            Some((_, controls)) => controls.held(),
            None => Controls::default(),
        }
    }

    /// Reads an input file.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let refuse = |path: KeyPath, message: String| {
            let (line, column) = path.position(source).unwrap_or((1, 1));
            Err(source.diagnostic(message).at(line, column))
        };
        let top = |key| KeyPath::default().key(key);
        if source.find_top_level_key(|key| (key == "fulcrum").then_some(())).is_some() {
            return refuse(top("fulcrum"), "this is a scene; an input file starts with `fulcrum_input: 1`".into());
        }
        let file: File = source.parse()?;
        if file.fulcrum_input != VERSION {
            let version = file.fulcrum_input;
            let message = format!("the file is in format version {version}, and this Fulcrum reads version {VERSION}");
            return refuse(top("fulcrum_input"), message);
        }

        let mut recording = Self::new();
        for (index, entry) in file.events.into_iter().enumerate() {
            let key = |key| top("events").index(index).key(key);
            let (step, last) = (entry.step, recording.steps);
            if step <= last {
                let rule = if last == 0 { "steps count from 1".into() } else { format!("it must come after {last}") };
                return refuse(key("step"), format!("`step` is {step}, but {rule}"));
            }
            let before = recording.at(step);
            let pointer = entry.pointer.unwrap_or(before.pointer);
            if !pointer.into_iter().all(f32::is_finite) {
                return refuse(key("pointer"), "`pointer` must be two finite numbers".into());
            }
            let down = entry.down.unwrap_or(held_after(before.down, entry.press, entry.release));
            recording.record(step, Controls { down, pressed: entry.press, released: entry.release, pointer });
        }
        let (steps, last) = (file.steps.unwrap_or(recording.steps), recording.steps);
        if steps < last {
            return refuse(top("steps"), format!("`steps` is {steps}, but there is an event at step {last}"));
        }
        Ok(Self { steps, ..recording })
    }

    /// The text of an input file, which [`Recording::parse`] reads back as an equal recording.
    pub fn to_yaml(&self) -> Result<String, Diagnostic> {
        let mut last = Controls::default();
        let entry = |&(step, now): &(u64, Controls)| {
            let before = std::mem::replace(&mut last, now);
            let down = Some(now.down).filter(|&down| down != held_after(before.down, now.pressed, now.released));
            let pointer = Some(now.pointer).filter(|&pointer| pointer != before.pointer);
            Entry { step, press: now.pressed, release: now.released, down, pointer }
        };
        let events = self.changes.iter().map(entry).collect();
        to_yaml(&File { fulcrum_input: VERSION, steps: Some(self.steps), events })
            .map_err(|cause| Diagnostic::new("the input", format!("cannot be saved: {cause}")))
    }

    /// Writes an input file. If that fails or is cut short, a file that was there stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        write_atomically(path, self.to_yaml()?)
    }
}
