//! The thresholds at which the engine changes what it does, each with its unit and its reason.
//!
//! Meters and m/s are multiplied by [`Settings::unit`](super::settings::Settings) where they are used, and a *slop* is 5 mm.
//! A test that is named fails if the threshold is moved far off, or to where its rule does nothing. Caps on iterations,
//! guards against rounding and sizes of storage stay beside their code.

// Contacts

/// Surfaces within this many slops of each other are flush. It covers the rounding in a level's coordinates.
/// Test: `sliders_do_not_snag_on_any_flush_floor`.
pub(crate) const FLUSH_GAP: f32 = 0.1;

/// A corner that turns by less than this, in radians, is flat, so that rounding makes no corner to catch on.
/// Only the pinned hashes depend on it.
pub(crate) const FLAT_CORNER: f32 = 1e-3;

/// A normal within this many radians of a face's own comes from that face, and not from its corner.
/// Test: `a_level_landing_bounces_straight_up`.
pub(crate) const PARALLEL_ANGLE: f32 = 2e-4;

/// The cosine of the largest angle at which a face goes on nearly straight, and may stand in for its neighbor.
/// Test: `a_ball_keeps_its_speed_round_a_loop`.
pub(crate) const STRAIGHT_COSINE: f32 = 0.97;

/// The cosine of the steepest slope at which a one-way collider is solid, so that its ends stop nothing.
/// Test: `a_neighbor_that_lets_a_body_through_hides_no_wall_from_it`.
pub(crate) const ONE_WAY_COSINE: f32 = 0.5;

/// The normal between two corners swings as they slide. When they meet it may be off by this many radians.
/// Test: `a_ball_splits_two_evenly`.
pub(crate) const CORNER_ANGLE: f32 = 0.008;

/// A pair that is apart is watched within a disc, whose radius is more than its slack by the first of these times that, plus
/// the second in margins. It is collided again on leaving, however it does, and by then can most often be dropped.
/// Only the pinned hashes depend on it.
pub(crate) const WATCHED_RANGE: [f32; 2] = [2.0, 6.0];

// Bounces

/// Among few bodies, an inelastic impact faster than this, in m/s, is resolved at its own instant as a bounce is. The
/// passes would blur it, and start the next substep from its impulse.
/// Only the pinned hashes depend on it.
pub(crate) const KNOCK_SPEED: f32 = 1.0;

/// In an island of up to so many bodies, what becomes of each can be seen. A larger one is a *heap*.
/// Test: `a_ball_keeps_its_speed_round_a_loop`.
pub(crate) const FEW_BODIES: u32 = 32;

/// Points within this many slops of touching when one strikes, strike with it, so that a flat landing stays flat.
/// Test: `a_heavy_bouncy_box_does_not_sink_into_a_light_one`.
pub(crate) const SIMULTANEOUS_GAP: f32 = 0.5;

/// Strikes more than this many substeps apart are not at one instant, however near: slow ones have an order.
/// Test: `a_ball_keeps_its_speed_round_a_loop`.
pub(crate) const SIMULTANEOUS_TIME: f32 = 0.1;

/// A contact that gives its bodies this acceleration, in m/s², holds through a bounce, as a crate on the ground does.
/// Test: `a_ball_bounces_off_a_crate_that_stands_on_the_ground`.
pub(crate) const LOADED_ACCELERATION: f32 = 1.0;

/// A group of up to so many contacts and joints is always resolved together, since it costs little.
/// Test: `a_ball_bounces_off_a_crate_that_stands_on_the_ground`.
pub(crate) const SMALL_GROUP: usize = 6;

/// The contacts and joints that an island's larger groups may come to in a substep, which bounds their cost.
/// Test: `a_ball_bounces_off_a_crate_that_stands_on_the_ground`.
pub(crate) const GROUP_BUDGET: usize = 256;

/// With more bounces in company than this in a substep, nobody could tell one of an island's from another. Only joints
/// get larger groups there.
/// No test pins it. The benchmark's `bouncy_pit` depends on it.
pub(crate) const UPROAR_BOUNCES: usize = 24;

/// With less restitution, a bounce gives back under 3% of its height, and in a pile gets only a small group.
/// Only the pinned hashes depend on it.
pub(crate) const LIVELY_RESTITUTION: f32 = 0.17;

// Sweeps

/// A body that crosses this many of its own widths in a step is a bullet, whose path after a hit no contact foresees.
/// Test: `shots_that_meet_head_on_hit_and_keep_their_momentum`.
pub(crate) const BULLET_WIDTHS: f32 = 4.0;

/// The most impacts of one body in a step. A body that is pinched would have no end of them, and clumps instead.
/// Only the pinned hashes depend on it.
pub(crate) const MAX_IMPACTS: u16 = 24;

/// After so many sweeps that did not count as impacts, it costs a body less to find all of its impacts at once.
/// Test: `sweeps_grow_with_the_number_of_bodies`.
pub(crate) const BUSY_SWEEPS: u8 = 16;

/// From this many bodies on, it costs a clump less to take on riders than to change its path for each.
/// Test: `sweeps_grow_with_the_number_of_bodies`.
pub(crate) const LARGE_CLUMP: usize = 16;

/// The share of its mass that a busy body or a large clump takes on before it changes its path, which is off by as much meanwhile.
/// Test: `a_plate_in_hail_goes_as_its_momentum_says`.
pub(crate) const LOAD_SHARE: f32 = 0.125;

/// Past this ratio of masses an impact hardly changes the heavier body's path, so gravel does not hold up a boulder.
/// Test: `a_wrecking_ball_keeps_its_chain_whatever_it_meets`.
pub(crate) const DWARFING_RATIO: f32 = 20.0;

/// Closing by less than this share of the allowed depth in the rest of a step is rounding, not an approach.
/// Only the pinned hashes depend on it.
pub(crate) const CREEP_SHARE: f32 = 0.02;

/// The same share for two bodies in a pile, which is the solver's work as long as they only press.
/// No test pins it. The benchmark's `coastlines` depends on it.
pub(crate) const SETTLING_SHARE: f32 = 0.4;

/// A body that is wedged in an outline may sink by this share of its thickness in a step, since it has no way out.
/// No test pins it. The benchmark's `coastlines` depends on it.
pub(crate) const WEDGED_SHARE: f32 = 0.1;

// Loads

/// A body is heavy beside one that it outweighs this many times. The passes bear less with little give.
/// Test: `a_heap_of_light_boxes_carries_a_slab_and_sleeps`.
pub(crate) const HEAVY_RATIO: f32 = 10.0;

/// In a heap of mixed sizes every large body would be a load. So a ratio of masses up to `r₀` is none, where `r₀` is
/// the first of these times the island's bodies, and at most the second.
/// Test: `the_larger_bodies_of_a_mixed_heap_are_no_loads`.
pub(crate) const ORDINARY_RATIO: [f32; 2] = [0.25, 20.0];

/// A load of `r` times its island's typical mass gets a path of `((r − r₀) / PATH_SPREAD)²` bodies: it spreads as a
/// triangle, until each body at the base bears little.
/// Test: `a_heavy_box_that_is_dropped_on_a_light_one_stops_dead`.
pub(crate) const PATH_SPREAD: f32 = 3.4;

/// The most bodies in the path of a load, which bounds its cost.
/// Test: `a_heap_of_light_boxes_carries_a_slab_and_sleeps`.
pub(crate) const MAX_PATH: usize = 1200;

/// In a heap of more bodies than this, a load counts for less in proportion, since the heap's own weight is more.
/// Test: `the_larger_bodies_of_a_mixed_heap_are_no_loads`.
pub(crate) const LARGE_HEAP: f32 = 1000.0;

/// A push goes on through a contact if the cosine between it and the normal is at least this.
/// Only the pinned hashes depend on it.
pub(crate) const ONWARD_COSINE: f32 = 0.3;

/// A contact that closes by this many slops in a step is about to bear a load, and is part of its path already.
/// Test: `a_heavy_ball_on_pebbles_presses_none_flat`.
pub(crate) const CLOSING_GAP: f32 = 2.0;

/// A contact from outside that gives a body of a structure this acceleration, in m/s², is answered after every pass, or
/// it would move that body unopposed.
/// Test: `a_wrecking_ball_keeps_its_chain_whatever_it_meets`.
pub(crate) const PRESSED_ACCELERATION: f32 = 5.0;

// Machines

/// The most bodies in a machine that is left to the passes. A longer chain stretches visibly.
/// Test: `a_chain_with_a_heavy_end_neither_stretches_nor_gains_energy`.
pub(crate) const MILD_BODIES: usize = 12;

/// Each of a body's joints moves it by some share of what the joint corrects. Where the shares sum to more than this,
/// as at a light hub, a warm-started pass overshoots, and the error grows from substep to substep.
/// Test: `a_light_hub_of_hinges_gains_no_speed`.
pub(crate) const MAX_SHARES: f32 = 1.7;

/// A free loop of at least so many bodies is a belt, which needs clearance and give to run round its wheels.
/// Test: `a_tank_parks_in_peace_and_drives_at_its_wheels_speed`.
pub(crate) const BELT_BODIES: usize = 10;

/// The most bodies of a machine that are solved directly, which bounds its cost. Of a machine with more, the part that
/// is taken shrinks with the cube of the excess.
/// Test: `a_net_holds_a_weight_that_swings`.
pub(crate) const MAX_MACHINE: usize = 4096;

/// The same for its closed loops, each of which fills in the matrix.
/// Test: `welded_blocks_land_as_one_and_sleep`.
pub(crate) const MAX_LOOPS: usize = 1200;

/// A meeting that would open a joint by this many slops in a substep is a blow, which the passes would not carry on.
/// Test: `no_ragdoll_comes_apart_on_landing`.
pub(crate) const BLOW_GAP: f32 = 5.0;

/// The steps for which a mild machine is solved directly after a blow, while that runs through it.
/// Test: `a_limb_is_solved_directly_until_a_blow_has_run_through_it`.
pub(crate) const AFTER_BLOW: u8 = 3;

/// A joint that gives by this many slops under the passes is strained, and its machine is solved directly.
/// Test: `a_chain_does_not_stretch`.
pub(crate) const STRAINED_GAP: f32 = 0.5;

/// The steps for which that lasts, so that a swinging load does not switch methods at each swing. Under 32.
/// Test: `a_swinging_load_does_not_switch_methods_at_each_swing`.
pub(crate) const AFTER_STRAIN: u8 = 30;

/// How many times its geometric stiffness a hinge's bending is damped by. That costs a swing nothing, and has to serve
/// for long waves too.
/// Test: `a_light_bridge_holds_a_heavy_box`.
pub(crate) const BEND_BRACE: f32 = 8.0;

/// The same factor for motion that a swing has too, and is slowed by.
/// Test: `a_rope_of_light_beads_swings_a_heavy_weight`.
pub(crate) const SWING_BRACE: f32 = 1.5;

/// Limits further apart than this, in radians or meters, share one row, since one solve cannot reach both.
/// Test: `a_machine_heeds_the_further_of_two_close_limits`.
pub(crate) const WIDE_LIMITS: f32 = 0.5;

// Towers

/// A tower is solved directly from this much of `δ H / w²`, a ratio that is about a tenth when it buckles.
/// Only the pinned hashes depend on it.
pub(crate) const BUCKLING: f32 = 0.02;

/// So it is once a contact gives by this share of its body's thickness, which can be seen.
/// Test: `planks_overhang_as_far_as_the_harmonic_series_and_no_further`.
pub(crate) const SAG_SHARE: f32 = 0.015;

/// But sag counts only in a tower of so many bodies, since a few do not sum it to much.
/// Test: `a_short_stack_of_thin_plates_is_no_tower`.
pub(crate) const SAG_BODIES: usize = 5;

/// A stack of fewer bodies than this is no tower if half of them lean on others or are leaned on, since those hold it up.
/// Test: `a_short_stack_that_is_leaned_on_is_no_tower`.
pub(crate) const BURIED_BODIES: usize = 8;

/// A tower stays one down to this share of those two, so that it does not switch methods back and forth.
/// Only the pinned hashes depend on it.
pub(crate) const TOWER_HYSTERESIS: f32 = 0.4;

/// It also stays one for so many steps more, as when it is jolted.
/// Test: `columns_of_every_height_stand`.
pub(crate) const TOWER_STEPS: u8 = 8;

/// A tower's bodies bear on no more than so many others, in the mean. In a column it is 2, in a frame of posts and
/// beams under 3, and in a pyramid 4. A walk gains *credit* for each contact fewer, and loses it for each more.
/// Test: `towers_stand`.
pub(crate) const SLENDER_CONTACTS: i32 = 3;

/// A walk ends when it owes so many contacts, and is kept as far as it had as many in hand.
/// Test: `a_game_can_tell_how_each_body_was_solved`.
pub(crate) const TOWER_CREDIT: i32 = 4;

/// The most bodies in a tower, which bounds its cost.
/// Test: `a_game_can_tell_how_each_body_was_solved`.
pub(crate) const MAX_TOWER: usize = 4096;

/// A contact narrower than this share of its bodies' thickness is only a meeting of corners, on which nothing stands.
/// No test pins it. The benchmark's `tumbler` and `small` depend on it.
pub(crate) const FOOTING_SHARE: f32 = 0.5;

/// The cosine of the steepest slope that a tower stands on.
/// Only the pinned hashes depend on it.
pub(crate) const LEVEL_COSINE: f32 = 0.95;

/// Bodies that move past each other faster than this, in m/s, are not standing.
/// Only the pinned hashes depend on it.
pub(crate) const CALM_SPEED: f32 = 0.4;

// The direct solve

/// The overlap that is left as it is, in slops, so that a pile at rest has nothing to correct.
/// Test: `frames_of_posts_and_beams_stand`.
pub(crate) const PLAY_DEPTH: f64 = 0.02;

/// Correcting an overlap takes no more force than gives the structure this acceleration, in m/s², or it would jump.
/// Only the pinned hashes depend on it.
pub(crate) const CORRECTING_ACCELERATION: f64 = 20.0;

/// What is deeper than a slop is corrected at least at this rate, per second, whatever force that takes.
/// Test: `a_heavy_ball_on_pebbles_presses_none_flat`.
pub(crate) const DEEP_RATE: f64 = 10.0;
/// Two bodies of a pile lose their friction over the last slop before they are so many slops deep in each other.
/// Test: `a_heavy_ball_on_pebbles_presses_none_flat`.
pub(crate) const WEDGING_DEPTH: f32 = 2.0;

/// A contact's row weighs this share of its structure's mass, plus its impulse over [`YIELD_SPEED`]. One that bears
/// little must not be as stiff as one that bears much, or rounding in the gaps would decide which bear at all.
/// Only the pinned hashes depend on it.
pub(crate) const LEAST_WEIGHT: f64 = 0.1;

/// The speed at which a contact gives when its load doubles, in m/s. It is the same under any load.
/// Test: `a_heavy_box_slides_on_a_light_one_by_its_friction`.
pub(crate) const YIELD_SPEED: f64 = 0.005;

/// Past the impulse that gives a structure this speed, in m/s, a contact's weight grows with the square of its impulse,
/// so that it does not spring back.
/// Only the pinned hashes depend on it.
pub(crate) const BLOW_SPEED: f64 = 0.1;

/// A point or stop that may close at this speed, in m/s, has a gap, and is never left to pull that shut.
/// No test pins it. The benchmark's `vehicles` and `ragdolls` depend on it.
pub(crate) const APART_SPEED: f64 = 0.2;

/// A joint's rigid row outweighs its structure by the first of these factors, and by the second more for each body,
/// since errors add up along a chain.
/// Test: `a_heavy_box_slides_on_a_light_one_by_its_friction`.
pub(crate) const RIGID_WEIGHT: [f64; 2] = [100.0, 10.0];

/// The joints of a loop are rigid up to the force that gives the structure the first of these, in m/s². Past it they
/// are springs that give a slop under the second, since a loop may be too short for any force to close.
/// Test: `a_rack_and_pinion_breaks_or_goes_with_its_joints`.
pub(crate) const LOOP_ACCELERATIONS: [f64; 2] = [100.0, 160.0];

/// The same for a belt, in m/s², which would jam if it were as taut.
/// Test: `a_tank_parks_in_peace_and_drives_at_its_wheels_speed`.
pub(crate) const BELT_ACCELERATIONS: [f64; 2] = [0.4, 5.0];

/// The most that those springs pull with, in m/s², however far they are open.
/// Test: `a_loop_that_is_far_too_short_pulls_with_a_bounded_force`.
pub(crate) const MAX_LOOP_ACCELERATION: f64 = 400.0;

/// A relax is due if points and stops have done work enough to give the structure the first of these speeds, or if a
/// joint closes at the second, in m/s. Less leaves too little energy to be worth a solve.
/// Test: `a_rope_of_light_beads_swings_a_heavy_weight`.
pub(crate) const RELAX_SPEEDS: [f64; 2] = [0.15, 1.0];

/// A velocity is the mean over a stride, so it lags the pose. What that makes of the energy is kept under a climb of so
/// many slops.
/// Test: `a_rope_of_light_beads_swings_a_heavy_weight`.
pub(crate) const STRIDE_LAG: f32 = 8.0;

/// How far an anchor may swerve from its tangent in one stride, in slops, since rows follow only the tangent.
/// Test: `a_weld_holds_through_a_hard_landing`.
pub(crate) const STRIDE_DRIFT: f32 = 0.5;

/// The longest stride while a joint is too far open, in seconds, so that it closes soon.
/// Only the pinned hashes depend on it.
pub(crate) const OPEN_STRIDE: f32 = 0.01;

/// The square of the angle, in radians, through which a taut link would swing in one stride, were it not braced.
/// Test: `a_chain_with_a_heavy_end_neither_stretches_nor_gains_energy`.
pub(crate) const STRIDE_SWING: f32 = 30.0;

// Sleep

/// A body may sleep once it has rested for this many seconds, which outlasts the turn of a swing.
/// Test: `a_body_comes_back_from_the_top_of_its_run`.
pub(crate) const REST_TIME: f32 = 0.5;

/// A body is not resting while it steadily accelerates by this much, in m/s², as one that begins to topple does.
/// Test: `a_ball_rolls_back_down_a_slight_slope`.
pub(crate) const LEAST_ACCELERATION: f32 = 0.005;

/// An acceleration is steady if it changes at less than this rate, per second. A settling pile's never is for long.
/// Test: `piles_sleep`.
pub(crate) const STEADY_RATE: f32 = 1.2;

/// The steps between attempts to split an island that is only partly at rest, since each takes a full walk.
/// Only the pinned hashes depend on it.
pub(crate) const SPLIT_STEPS: u16 = 45;

// Characters

/// The gap that a character keeps, in slops. It leaves room to slide, and still counts as touching.
/// Test: `a_moving_wall_shoves_it_but_not_through_another`.
pub(crate) const SKIN: f32 = 0.8;

/// A character's default push force over its mass, in m/s²: three times its weight.
/// Test: `does_not_crush_a_body_through_a_wall`.
pub(crate) const PUSH_ACCELERATION: f32 = 30.0;

/// A character weighs on a loose body as at most this many times that body's mass. The passes would not hold a pebble
/// under more. One with joints may be part of something far heavier, and takes the square of this.
/// Test: `it_presses_no_light_tile_into_the_crate_under_it`.
pub(crate) const MAX_CHARACTER_LOAD: f32 = 10.0;

/// A character leans on what will not move with this many times its weight, and [`PUSH_ACCELERATION`] times its mass.
/// That beats any likely friction, yet sinks nothing into a wall.
/// Test: `a_crate_that_it_holds_against_a_wall_is_still`.
pub(crate) const LEANING_WEIGHTS: f32 = 4.0;

/// A body that is far lighter than a character drags it sideways with at most this many times its weight.
/// Test: `light_balls_underfoot_do_not_catapult_it`.
pub(crate) const FOOT_GRIP: f32 = 1.0;

/// A body that comes at a character faster than this, in m/s, hits it and is not pushed by it.
/// Test: `what_flies_at_it_as_it_walks_bounces_off`.
pub(crate) const ONCOMING_SPEED: f32 = 0.1;

/// How soon a character that was knocked back gets its footing by default, in m/s²: as if by a friction of two.
/// Test: `an_impulse_knocks_it_back_only_if_that_is_switched_on`.
pub(crate) const RECOVERY: f32 = 20.0;

// Cuts

/// The size of dust by default, in meters: the margin, under which a body is more error than shape.
/// Test: `dust_is_dropped_and_what_is_larger_is_kept`.
pub(crate) const DUST: f32 = 0.02;

/// A piece that is thinner than this share of the size of dust is dropped too, however long it is.
/// Test: `dust_is_dropped_and_what_is_larger_is_kept`.
pub(crate) const SPLINTER: f64 = 0.05;

/// The edges that stand for an arc, in a cut or in an area, stray from it by about this many slops.
/// Test: `a_round_crater_is_round`.
pub(crate) const ARC_TOLERANCE: f32 = 0.5;

/// How often a step is taken again, for what breaks in it. Each time lets a shot through one more pane.
/// Test: `a_shot_goes_through_a_row_of_panes_in_one_step`.
pub(crate) const MAX_RETAKES: u32 = 4;

// Areas

/// The most that a body's bobbing may turn in a substep, in radians squared. Water that would be stiffer bears it up less, so
/// a leaf lies a third of a millimeter deep. Test: `a_feather_neither_jitters_nor_is_flung`.
pub(crate) const STIFFEST_WATER: f32 = 0.5;

/// What floats rests only once its bobbing is down to this share of its draft, but at a speed between these shares of the usual
/// one: rounding may keep it from being slower. Test: `what_floats_sleeps_at_its_true_depth`.
pub(crate) const AFLOAT_ERROR: f32 = 0.003;
pub(crate) const AFLOAT_REST: [f32; 2] = [0.015, 0.1];
