//! A scene's compiled scripts, and what they have had to say.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::limit;
use super::program::{Listing, Program};
use super::turn::Roster;
use crate::{Diagnostic, Entity, Folder, Key, SceneFile, Script, Source, Voice};

/// An error that stopped a script, or a line that a script printed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScriptMessage {
    /// Whether it is an error.
    pub is_error: bool,
    /// The entity whose script it is; of several with the same error, the first.
    pub entity: Option<Entity>,
    /// The step in which it arose, counted from 1; or 0, outside any step.
    pub step: u64,
    /// The script, the line and the text. For a behavior, the file is the name of its type.
    pub diagnostic: Diagnostic,
    /// The text of a script that is in the scene file.
    inline: Option<Arc<str>>,
}

impl ScriptMessage {
    pub(super) fn new(is_error: bool, diagnostic: Diagnostic, inline: Option<Arc<str>>) -> Self {
        Self { is_error, entity: None, step: 0, diagnostic, inline }
    }

    pub(super) fn about(self, entity: Entity, step: u64) -> Self {
        Self { entity: Some(entity), step, ..self }
    }

    /// The message, at its line of the scene file `source` if the script is written out in there.
    pub fn locate(&self, source: &Source) -> Diagnostic {
        let in_scene = || {
            let (script, (line, column)) = (self.inline.as_deref()?, self.diagnostic.position?);
            let script: Vec<&str> = script.lines().collect();
            let scene: Vec<&str> = source.text().lines().collect();
            // Going by the text also finds the script of a copy, which has no place in the file.
            let holds = |lines: &[&str]| lines.iter().zip(&script).all(|(outer, inner)| outer.contains(inner));
            let first = scene.windows(script.len().max(1)).position(holds)?;
            let index = (line - 1).min(script.len().checked_sub(1)?);
            let outer = scene[first + index];
            let indent = outer[..outer.rfind(script[index])?].chars().count();
            Some(source.diagnostic(&self.diagnostic.message).at(first + index + 1, indent + column))
        };
        in_scene().unwrap_or_else(|| self.diagnostic.clone())
    }
}

impl fmt::Display for ScriptMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

pub(super) type Loaded = Result<Arc<Program>, Arc<ScriptMessage>>;

/// What a scene keeps for its scripts that no snapshot holds.
#[derive(Default)]
pub(crate) struct Library {
    pub folder: Folder,
    files: BTreeMap<String, Loaded>,
    inline: BTreeMap<String, Loaded>,
    levels: BTreeMap<String, Arc<SceneFile>>,
    pub(super) roster: Option<Roster>,
    /// Those that have been played since they were last taken.
    pub sounds: Vec<Voice>,
    /// The keys that scripts have asked about, in that order.
    pub keys_read: Vec<Key>,
    messages: Vec<ScriptMessage>,
    /// How many prints and how many errors there have been since they were last taken.
    counts: [usize; 2],
}

impl Library {
    /// Has every script read again when it is next needed.
    pub fn forget(&mut self) {
        (self.files, self.inline, self.levels, self.roster, self.sounds) = Default::default();
    }

    /// A scene that is sure to start.
    pub fn level(&mut self, path: &str) -> Result<Arc<SceneFile>, Diagnostic> {
        if !self.levels.contains_key(path) {
            self.levels.insert(path.into(), SceneFile::read_level(&self.folder, path)?.into());
        }
        Ok(self.levels[path].clone())
    }

    pub fn play(&mut self, voice: Voice) {
        self.sounds.drain(..(self.sounds.len() + 1).saturating_sub(limit::SOUNDS));
        self.sounds.push(voice);
    }

    /// Has the next step look for scripts, whatever the scene's revision.
    pub fn recount(&mut self) {
        self.roster = None;
    }

    pub(super) fn load(&mut self, script: &Script) -> Loaded {
        let (known, key) = match script {
            Script::File(path) => (&mut self.files, path),
            Script::Source(text) => (&mut self.inline, text),
        };
        if !known.contains_key(key) {
            known.insert(key.clone(), compile(&self.folder, script));
        }
        known[key].clone()
    }

    /// Reads each script file again, and says whether any has changed.
    pub fn reload(&mut self) -> bool {
        let mut changed = false;
        for (path, old) in std::mem::take(&mut self.files) {
            let new = compile(&self.folder, &Script::File(path.clone()));
            if let Err(error) = &new {
                self.report(ScriptMessage::clone(error));
            }
            changed |= new.as_ref().is_ok_and(|new| !old.as_ref().is_ok_and(|old| old.checksum == new.checksum));
            self.files.insert(path, new.or(old));
        }
        self.roster = None;
        changed
    }

    /// The faults of these entities' scripts, as their files are now; each once.
    pub fn check<'a>(&self, scripts: impl Iterator<Item = (Entity, &'a Script)>) -> Vec<ScriptMessage> {
        let mut fresh = Self { folder: self.folder.clone(), ..Self::default() };
        for (entity, script) in scripts {
            if let Err(error) = fresh.load(script) {
                fresh.report(ScriptMessage::clone(&error).about(entity, 0));
            }
        }
        fresh.messages
    }

    pub(super) fn report(&mut self, mut message: ScriptMessage) {
        let count = &mut self.counts[usize::from(message.is_error)];
        let same = |other: &ScriptMessage| {
            (other.step, &other.diagnostic, &other.inline) == (message.step, &message.diagnostic, &message.inline)
        };
        if *count > limit::MESSAGES || (message.is_error && self.messages.iter().any(same)) {
            return;
        }
        *count += 1;
        if *count > limit::MESSAGES {
            message.diagnostic.message = format!("more than {} messages; the rest are left out", limit::MESSAGES);
        }
        self.messages.push(message);
    }

    pub fn take_messages(&mut self) -> Vec<ScriptMessage> {
        self.counts = [0; 2];
        std::mem::take(&mut self.messages)
    }
}

fn compile(folder: &Folder, script: &Script) -> Loaded {
    let listing = match script {
        Script::Source(text) => Listing { name: "inline script".into(), text: text.as_str().into(), is_inline: true },
        Script::File(path) => {
            let text = read(folder, path).map_err(|error| ScriptMessage::new(true, error, None))?;
            Listing { name: folder.label(path), text, is_inline: false }
        }
    };
    Ok(Arc::new(Program::new(listing)?))
}

fn read(folder: &Folder, path: &str) -> Result<Arc<str>, Diagnostic> {
    let bytes = folder.read(path)?;
    // A script that has yet to be written is no error.
    if bytes.trim_ascii().is_empty() {
        return Ok("".into());
    }
    Ok(Source::from_bytes(folder.label(path), &bytes)?.text().into())
}
