//! Finds the shapes of a drawing that overlap, and so cannot be bodies of their own.

use glam::Vec2;

use super::Form;

/// The least and the greatest corner of the box around some points.
pub(super) fn corners(points: &[Vec2]) -> [Vec2; 2] {
    points.iter().fold([Vec2::MAX, Vec2::MIN], |[min, max], &point| [min.min(point), max.max(point)])
}

/// For each form, the first of those that it overlaps, directly or through others. That may be itself.
/// Two sets of lines do not count as overlapping.
pub(super) fn clusters<'a>(forms: impl Iterator<Item = &'a Form>) -> Vec<usize> {
    let figures: Vec<Figure> = forms.map(Figure::new).collect();
    let mut leaders: Vec<usize> = (0..figures.len()).collect();
    let mut sweep = leaders.clone();
    sweep.sort_by(|&a, &b| figures[a].corners[0].x.total_cmp(&figures[b].corners[0].x));
    for (place, &a) in sweep.iter().enumerate() {
        for &b in sweep[place + 1..].iter().take_while(|&&b| figures[b].corners[0].x <= figures[a].corners[1].x) {
            let pair = [a, b].map(|index| leader(&mut leaders, index));
            if pair[0] != pair[1] && figures[a].overlaps(&figures[b]) {
                leaders[pair[0].max(pair[1])] = pair[0].min(pair[1]);
            }
        }
    }
    (0..figures.len()).map(|index| leader(&mut leaders, index)).collect()
}

fn leader(leaders: &mut [usize], mut index: usize) -> usize {
    while leaders[index] != index {
        leaders[index] = leaders[leaders[index]];
        index = leaders[index];
    }
    index
}

struct Figure {
    corners: [Vec2; 2],
    edges: Vec<[Vec2; 2]>,
    /// A point of each ring or chain.
    starts: Vec<Vec2>,
    is_solid: bool,
}

impl Figure {
    fn new(form: &Form) -> Self {
        let chains: Vec<(&[Vec2], bool)> = match form {
            Form::Solid(outline) => outline.rings().map(|ring| (ring, true)).collect(),
            Form::Lines(chains) => chains.iter().map(|chain| (&chain.points[..], chain.closed)).collect(),
        };
        let mut edges = Vec::new();
        for &(points, closed) in &chains {
            edges.extend(points.array_windows().chain(closed.then_some(&[points[points.len() - 1], points[0]])));
        }
        let starts = chains.iter().map(|(points, _)| points[0]).collect();
        Self { corners: corners(&form.points()), edges, starts, is_solid: matches!(form, Form::Solid(_)) }
    }

    /// Edges that meet count, so that tiles drawn side by side hold together.
    fn overlaps(&self, other: &Self) -> bool {
        if !(self.is_solid || other.is_solid) || !boxes_meet(self.corners, other.corners) {
            return false;
        }
        let near = |edge: &&[Vec2; 2], to: &Self| boxes_meet(corners(*edge), to.corners);
        let theirs: Vec<_> = other.edges.iter().filter(|edge| near(edge, self)).collect();
        self.holds(other)
            || other.holds(self)
            || self.edges.iter().filter(|edge| near(edge, other)).any(|a| theirs.iter().any(|b| edges_meet(*a, **b)))
    }

    /// Whether a part of `other` starts inside this.
    fn holds(&self, other: &Self) -> bool {
        let is_inside = |point: Vec2| {
            let passes = |&&[a, b]: &&[Vec2; 2]| {
                (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
            };
            boxes_meet(self.corners, [point; 2]) && self.edges.iter().filter(passes).count() % 2 == 1
        };
        self.is_solid && other.starts.iter().copied().any(is_inside)
    }
}

fn boxes_meet(a: [Vec2; 2], b: [Vec2; 2]) -> bool {
    a[0].cmple(b[1]).all() && b[0].cmple(a[1]).all()
}

fn edges_meet(a: [Vec2; 2], b: [Vec2; 2]) -> bool {
    let straddles = |[from, to]: [Vec2; 2], ends: [Vec2; 2]| {
        let [first, second] = ends.map(|end| (to - from).perp_dot(end - from));
        first.min(second) <= 0.0 && first.max(second) >= 0.0
    };
    boxes_meet(corners(&a), corners(&b)) && straddles(a, b) && straddles(b, a)
}
