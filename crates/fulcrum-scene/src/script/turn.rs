//! Who is called in a step, and in what order.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::behavior::{Attached, Hook, Impact};
use super::host::Budget;
use super::library::{Loaded, ScriptMessage};
use super::memory::Progress;
use crate::{Aftermath, Diagnostic, Entity, Event, EventKind, Party, Scene, Script};

/// The entities that have scripts, oldest first, as of one revision of the scene.
#[derive(Clone)]
pub(super) struct Roster {
    revision: u64,
    scripts: Arc<[(Entity, Loaded)]>,
}

/// The game logic of one step: starts, then the events of the step before, then updates.
pub(crate) fn take_turns(scene: &mut Scene) {
    let Some(Roster { scripts, .. }) = roster(scene) else { return };
    let mut entities = scene.with::<Attached>();
    entities.extend(scripts.iter().map(|&(entity, _)| entity));
    let cuts: Vec<Aftermath> = scene.cuts().collect();
    entities.retain(|&entity| is_active(scene, entity) || cuts.iter().any(|cut| cut.entity == entity));
    if entities.is_empty() {
        return;
    }
    entities.sort_unstable();
    entities.dedup();

    let mut notices = Vec::new();
    scene.events().for_each(|event| address(event, &entities, &mut notices));
    notices.extend(cuts.iter().map(|cut| (cut.entity, Hook::Cut(cut))));
    let update = if scene.is_frozen() { Hook::Paused } else { Hook::Update }(scene.step_duration());
    let mut turn = Turn { budgets: vec![Budget::FULL; scripts.len()], scripts: &scripts, overruns: BTreeMap::new() };
    entities.iter().for_each(|&entity| turn.call(scene, entity, Hook::Start));
    for (entity, hook) in notices {
        // A coin that two players touch in one step is gone for the second.
        let is_moot = match hook {
            Hook::Hit(Impact { other, .. })
            | Hook::Stick(Impact { other, .. })
            | Hook::SensorEnter(other)
            | Hook::ContactBegin(other) => scene.entity(other).is_none(),
            _ => false,
        };
        if !is_moot {
            turn.call(scene, entity, hook);
        }
    }
    entities.iter().for_each(|&entity| turn.call(scene, entity, update));
}

fn is_active(scene: &Scene, entity: Entity) -> bool {
    scene.is_playing() && scene.entity(entity).is_some_and(|entity| entity.is_active())
}

/// The entity of a body that has been destroyed is disabled, and hears of nothing but that.
fn hears(scene: &Scene, entity: Entity, hook: Hook) -> bool {
    is_active(scene, entity) || matches!(hook, Hook::Cut(cut) if cut.is_destroyed && scene.entity(entity).is_some())
}

fn roster(scene: &mut Scene) -> Option<Roster> {
    let revision = scene.revision();
    if let Some(roster) = scene.library_mut().roster.clone().filter(|roster| roster.revision == revision) {
        return Some(roster);
    }
    let (mut memory, mut library) = (std::mem::take(scene.memory_mut()?), std::mem::take(scene.library_mut()));
    memory.retain(|entity| scene.entity(entity).is_some());
    let known = std::mem::take(&mut memory.progress);
    let mut scripts = Vec::new();
    for (entity, script) in scene.entities().filter_map(|entity| Some((entity.handle(), entity.def().script.as_ref()?)))
    {
        let (Script::File(text) | Script::Source(text)) = script;
        let fresh = Progress { script: crc32fast::hash(text.as_bytes()), ..Progress::default() };
        let progress = known.get(&entity.to_bits()).filter(|known| known.script == fresh.script);
        memory.progress.insert(entity.to_bits(), *progress.unwrap_or(&fresh));
        scripts.push((entity, library.load(script)));
    }
    scripts.sort_unstable_by_key(|&(entity, _)| entity);
    let roster = Roster { revision, scripts: scripts.into() };
    library.roster = Some(roster.clone());
    (*scene.memory_mut()?, *scene.library_mut()) = (memory, library);
    Some(roster)
}

/// Adds the hooks that an event calls: on each side, those of the collider's entity and the body's.
fn address(event: Event, listeners: &[Entity], notices: &mut Vec<(Entity, Hook)>) {
    for (is_b, this, other) in [(false, event.a, event.b), (true, event.b, event.a)] {
        let impact = |hit: fulcrum2d::Hit, is_b: bool, other: Party| Impact {
            other: other.body,
            part: other.entity,
            point: hit.point,
            normal: if is_b { hit.normal } else { -hit.normal },
            speed: hit.approach_speed,
            impulse: hit.normal_impulse,
        };
        let hook = match (event.kind, other) {
            (EventKind::Hit(hit), Some(other)) => Hook::Hit(impact(hit, is_b, other)),
            (EventKind::Stuck(stuck), Some(other)) => {
                Hook::Stick(impact(stuck.hit, is_b == (stuck.body == stuck.hit.body_a), other))
            }
            (EventKind::SensorEnter, Some(other)) => Hook::SensorEnter(other.body),
            (EventKind::SensorExit, Some(other)) => Hook::SensorExit(other.body),
            (EventKind::JointBroken(_), other) => Hook::JointBreak(other.map(|other| other.body)),
            (EventKind::ContactBegin, Some(other)) => Hook::ContactBegin(other.body),
            (EventKind::ContactEnd, Some(other)) => Hook::ContactEnd(other.body),
            (EventKind::Sleep, _) => Hook::Sleep,
            _ => continue,
        };
        let Some(Party { entity, body }) = this else { continue };
        let hearers = [Some(entity), (body != entity).then_some(body)].into_iter().flatten();
        notices.extend(hearers.filter(|hearer| listeners.binary_search(hearer).is_ok()).map(|hearer| (hearer, hook)));
    }
}

struct Turn<'a> {
    scripts: &'a [(Entity, Loaded)],
    budgets: Vec<Budget>,
    /// For each script's checksum, how many entities have run out of operations in this step.
    overruns: BTreeMap<u32, u32>,
}

impl Turn<'_> {
    fn call(&mut self, scene: &mut Scene, entity: Entity, hook: Hook) {
        let step = scene.total_steps() + 1;
        if hears(scene, entity, hook)
            && let Err(error) = self.call_script(scene, entity, hook)
        {
            scene.library_mut().report(error.about(entity, step));
        }
        if hears(scene, entity, hook)
            && let Err((name, cause)) = Attached::call(scene, entity, hook)
        {
            scene
                .library_mut()
                .report(ScriptMessage::new(true, Diagnostic::new(name, cause), None).about(entity, step));
        }
    }

    fn call_script(&mut self, scene: &mut Scene, entity: Entity, hook: Hook) -> Result<(), ScriptMessage> {
        /// After so many entities have overrun with one script, the rest get this share of a budget,
        /// so that an endless loop in a thousand copies does not take a thousand times as long.
        const PATIENCE: (u32, i64) = (3, Budget::FULL.operations / 1000);

        let Ok(index) = self.scripts.binary_search_by_key(&entity, |&(entity, _)| entity) else { return Ok(()) };
        let (loaded, budget) = (&self.scripts[index].1, &mut self.budgets[index]);
        let checksum = loaded.as_ref().map_or(u32::MAX, |program| program.checksum);
        let is_due = |progress: &mut Progress| {
            progress.failed != Some(checksum) && progress.started != matches!(hook, Hook::Start)
        };
        if !progress(scene, entity).is_some_and(is_due) {
            return Ok(());
        }
        if self.overruns.get(&checksum).is_some_and(|&count| count >= PATIENCE.0) {
            budget.operations = budget.operations.min(PATIENCE.1);
        }
        let result = match loaded {
            Ok(program) => program.call(scene, entity, hook, budget),
            Err(error) => Err(ScriptMessage::clone(error)),
        };
        if result.is_err() && budget.operations < 0 {
            *self.overruns.entry(checksum).or_default() += 1;
        }
        if let Some(progress) = progress(scene, entity) {
            progress.started |= result.is_ok();
            progress.failed = result.is_err().then_some(checksum);
        }
        result
    }
}

fn progress(scene: &mut Scene, entity: Entity) -> Option<&mut Progress> {
    scene.memory_mut()?.progress.get_mut(&entity.to_bits())
}
