//! Shapes and outlines, which never change and belong to no world.

use fulcrum2d::{
    self as engine, Aabb, FillRule, Impact, MassProperties, Placement, PolylineDef, Separation, ShapeKind, Vec2,
};

use crate::types::{Outline, Shape};

calls! {
    CALLS;
    shape [] {
        /// A disc about the origin.
        fn f2d_shape_circle(radius: f32) -> Shape { engine::Shape::circle(radius)?.into() }
        /// A centered rectangle, of its full width and height.
        fn f2d_shape_rectangle(width: f32, height: f32) -> Shape { engine::Shape::rectangle(width, height)?.into() }
        /// A centered ellipse.
        fn f2d_shape_ellipse(radius_x: f32, radius_y: f32) -> Shape { engine::Shape::ellipse(radius_x, radius_y)?.into() }
        /// All that is within a radius of the line between two points.
        fn f2d_shape_capsule(a: Vec2, b: Vec2, radius: f32) -> Shape { engine::Shape::capsule(a, b, radius)?.into() }
        /// A line with no thickness and no mass.
        fn f2d_shape_segment(a: Vec2, b: Vec2) -> Shape { engine::Shape::segment(a, b)?.into() }
        /// A convex polygon of any vertex count, in either winding.
        fn f2d_shape_convex(points: Vec<Vec2>) -> Shape { engine::Shape::convex(points)?.into() }
        /// The convex polygon around some points.
        fn f2d_shape_convex_hull(points: Vec<Vec2>) -> Shape { engine::Shape::convex_hull(points)?.into() }
        /// Any solid: concave, with holes, or of separate parts.
        fn f2d_shape_outline(outline: Outline) -> Shape { engine::Shape::outline(&outline)?.into() }
        /// A chain of lines with no mass, smooth at its joins. A one-sided one that runs toward x is solid from the side of y.
        fn f2d_shape_polyline(points: Vec<Vec2>, closed: bool, one_sided: bool) -> Shape {
            engine::Shape::polyline(points, PolylineDef::default().closed(closed).one_sided(one_sided))?.into()
        }
    }
    shape [shape: Shape] {
        /// Frees it. The colliders that were made of it stay as they are.
        fn f2d_shape_destroy() { shape.destroy()? }
        /// A new one that is grown by a radius.
        fn f2d_shape_rounded(radius: f32) -> Shape { engine::Shape::clone(&shape).rounded(radius)?.into() }
        /// A new one that is turned by some radians, and then moved.
        fn f2d_shape_placed(offset: Vec2, angle: f32) -> Shape { engine::Shape::clone(&shape).placed(offset, angle)?.into() }
        /// A new one that is stretched about the origin. A negative factor mirrors it.
        fn f2d_shape_scaled(factors: Vec2) -> Shape { engine::Shape::clone(&shape).scaled(factors)?.into() }
        /// The solid that it covers. Its arcs become edges that stray by at most a tolerance.
        fn f2d_shape_to_outline(tolerance: f32) -> Outline { shape.to_outline(tolerance)?.into() }
        /// What it is.
        fn f2d_shape_kind() -> ShapeKind { shape.kind() }
        /// How far it reaches beyond its points.
        fn f2d_shape_radius() -> f32 { shape.radius() }
        /// Its points, or all of an outline's rings end to end.
        fn f2d_shape_points() -> Vec<Vec2> { shape.points() }
        /// Its points, ring by ring.
        fn f2d_shape_rings() -> Vec<Vec<Vec2>> { shape.rings() }
        /// Whether it is a polyline whose last point joins its first.
        fn f2d_shape_is_closed() -> bool { shape.polyline_def().is_some_and(|def| def.closed) }
        /// Whether it is a polyline that is solid from one side.
        fn f2d_shape_is_one_sided() -> bool { shape.polyline_def().is_some_and(|def| def.one_sided) }
        /// How many edges it has.
        fn f2d_shape_edge_count() -> u32 { shape.edge_count() as u32 }
        /// The two ends of an edge, or none if it has no such edge.
        fn f2d_shape_edge(index: u32) -> Vec<Vec2> { shape.edge(index as usize).map_or(Vec::new(), Vec::from) }
        /// The box around it.
        fn f2d_shape_bounds() -> Aabb { shape.bounds() }
        /// What it weighs at some density, in kg/units².
        fn f2d_shape_mass_properties(density: f32) -> MassProperties { shape.mass_properties(density) }
        /// How it lies to another.
        fn f2d_shape_separation(at: Placement, other: Shape, other_at: Placement) -> Separation {
            engine::separation(&shape, at, &other, other_at)?
        }
        /// Where it first meets another, as each goes from one placement to the next.
        fn f2d_shape_time_of_impact(from: Placement, to: Placement, other: Shape, other_from: Placement, other_to: Placement) -> Option<Impact> {
            engine::time_of_impact(&shape, [from, to], &other, [other_from, other_to])?
        }
    }
    outline [] {
        /// What is inside some rings, by the even-odd rule. They may have either winding, and may cross.
        fn f2d_outline_create(rings: Vec<Vec<Vec2>>) -> Outline { engine::Outline::with_fill_rule(rings, FillRule::EvenOdd)?.into() }
        /// The same by any rule.
        fn f2d_outline_with_fill_rule(rings: Vec<Vec<Vec2>>, rule: FillRule) -> Outline {
            engine::Outline::with_fill_rule(rings, rule)?.into()
        }
        /// What any of some outlines covers.
        fn f2d_outline_union(outlines: Vec<Outline>) -> Outline { engine::Outline::union(outlines.iter().map(|it| &**it))?.into() }
    }
    outline [outline: Outline] {
        /// Frees it.
        fn f2d_outline_destroy() { outline.destroy()? }
        /// What it covers and another does not, unless that is nothing.
        fn f2d_outline_difference(other: Outline) -> Option<Outline> { outline.difference(&other)?.map(Outline::from) }
        /// What both cover, unless that is nothing.
        fn f2d_outline_intersection(other: Outline) -> Option<Outline> { outline.intersection(&other)?.map(Outline::from) }
        /// It grown by a distance, or shrunk if that is negative. Arcs become edges that stray by at most a tolerance.
        fn f2d_outline_offset(distance: f32, tolerance: f32) -> Option<Outline> { outline.offset(distance, tolerance)?.map(Outline::from) }
        /// It without detail that is finer than a tolerance.
        fn f2d_outline_simplified(tolerance: f32) -> Outline { outline.simplified(tolerance)?.into() }
        /// What a line through some points parts it into.
        fn f2d_outline_split(stroke: Vec<Vec2>) -> Vec<Outline> { outline.split(stroke)?.into_iter().map(Outline::from).collect() }
        /// One for each connected part, with its holes.
        fn f2d_outline_parts() -> Vec<Outline> { outline.parts().into_iter().map(Outline::from).collect() }
        /// Part by part: an outer ring, and then its holes.
        fn f2d_outline_rings() -> Vec<Vec<Vec2>> { outline.rings().map(<[Vec2]>::to_vec).collect() }
        /// Convex polygons of at most so many vertices that cover it exactly.
        fn f2d_outline_convex_pieces(max_vertices: u32) -> Vec<Vec<Vec2>> { outline.convex_pieces(max_vertices as usize)? }
        /// In square units.
        fn f2d_outline_area() -> f32 { outline.area() }
        /// The center of its area.
        fn f2d_outline_centroid() -> Vec2 { outline.centroid() }
        /// About that center, at a density of one, in units⁴.
        fn f2d_outline_inertia() -> f32 { outline.inertia() }
    }
}
