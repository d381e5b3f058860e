//! Acting on what the solver found about contacts and joints.

use crate::base::sort::{indices_of, key_of};
use crate::base::wide::Block;
use crate::geometry::manifold::Geometry;
use crate::graph::{Edit, Solved};
use crate::model::events::Collision;
use crate::solver::{Reports, Strike};

/// Reports the contacts that began, ended or were hit, and breaks the joints that were overloaded. `order` is scratch.
pub(crate) fn digest_reports(edit: &mut Edit<'_>, reports: &mut Reports, order: &mut Vec<u64>) {
    edit.forget_grazes();
    reports.toggled.drain(..).for_each(|(pair, touching)| edit.set_touching(pair, touching));
    reports.strikes.drain(..).for_each(|strike| digest_strike(edit, strike));
    // The bounces of one pair are in order already, so this order is independent of the threads.
    order.extend(reports.bounces.iter().zip(0..).map(|(strike, i)| key_of([strike.pair, i])));
    order.sort_unstable();
    order.drain(..).for_each(|key| digest_strike(edit, reports.bounces[indices_of(key)[1] as usize]));
    reports.broken.drain(..).for_each(|joint| edit.break_joint(joint));
}

fn digest_strike(edit: &mut Edit<'_>, Strike { pair, bodies, time, shifts, speed, normal, tangent }: Strike) {
    let Some(Solved { block, lane, .. }) = edit.graph.solved(pair) else { return };
    let colliders = edit.graph.links().pairs()[pair].colliders;
    let impulse = normal[0] + normal[1];
    if speed <= edit.model.settings.hit_speed || impulse <= 0.0 {
        return;
    }

    let poses = [edit.model.pose_after(bodies[0], shifts[0]), edit.model.pose_after(bodies[1], shifts[1])];
    let Geometry { normal: direction, arms: [_, arms], gaps } = block.manifold.get(lane).at(poses);
    let level = (gaps[0] - gaps[1]).abs() < block.surface.slop[lane];
    let point = poses[1].position
        + if level { arms[0].lerp(arms[1], normal[1] / impulse) } else { arms[usize::from(gaps[1] < gaps[0])] };
    let hit = edit
        .model
        .hit_of(colliders, &Collision { time, poses, point, normal: direction, speed, impulses: [impulse, tangent] });
    edit.events.hits.push(hit);
}
