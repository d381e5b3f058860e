//! Making a pair of every two colliders that may meet, and whose proxies have come to overlap.

use crate::base::error::{Error, Result};
use crate::base::team::Team;
use crate::broad_phase::Candidates;
use crate::graph::{Edit, Graph};
use crate::model::Model;

fn is_new<'a>(model: &'a Model, graph: &'a Graph) -> impl Fn([u32; 2]) -> bool + Sync + 'a {
    let links = graph.links();
    move |colliders| model.may_meet(colliders) && links.between(colliders).is_none()
}

/// Returns false, and makes none, if there would be too many. The next search then comes upon them again.
pub(crate) fn find_pairs(edit: &mut Edit<'_>, candidates: &mut Candidates, team: &mut Team) -> bool {
    let fits = edit.broad.find_pairs(edit.model.settings.level, team, &is_new(edit.model, edit.graph), candidates);
    candidates.drain().for_each(|colliders| _ = edit.create_pair(colliders));
    fits
}

/// Keeps colliders that are heaped in one place from taking all memory.
///
/// A step that is under way cannot be refused, and counting pairs before each would take a second search. So they are
/// counted only after many colliders have been added, or after a step has had to leave its new pairs out.
#[derive(Default)]
pub(crate) struct CrowdGuard {
    colliders: usize,
    pub has_overflowed: bool,
}

impl CrowdGuard {
    /// Fewer new colliders than this cannot pass the limit among themselves.
    const MANY: usize = 1_000;

    pub fn admit(&mut self, edit: &mut Edit<'_>, candidates: &mut Candidates, team: &mut Team) -> Result<()> {
        if self.has_overflowed {
            // The game may since have slowed down what was about to meet.
            edit.broad.refresh_stale_bounds(edit.model, true, team);
        }
        if self.has_overflowed || edit.broad.len() > self.colliders + Self::MANY {
            if !edit.broad.list_pairs(edit.model.settings.level, team, &is_new(edit.model, edit.graph), candidates) {
                return Err(Error::Crowded { most: edit.broad.pair_limit() });
            }
            candidates.drain().for_each(drop);
        }
        *self = Self { colliders: edit.broad.len(), has_overflowed: false };
        Ok(())
    }
}
