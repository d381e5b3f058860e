//! Making a pair of every two colliders that may meet, and whose proxies have come to overlap.

use crate::base::team::Team;
use crate::broad_phase::Candidates;
use crate::graph::Edit;

pub(crate) fn find_pairs(edit: &mut Edit<'_>, candidates: &mut Candidates, team: &mut Team) {
    let (model, links) = (&*edit.model, edit.graph.links());
    let is_new = |colliders| model.may_meet(colliders) && links.between(colliders).is_none();
    edit.broad.find_pairs(model.settings.level, team, is_new, candidates);
    candidates.drain().for_each(|colliders| _ = edit.create_pair(colliders));
}
