// How the names of the C interface become those of JavaScript, and where the two differ.

/** @param {string} name */
export const camel = (name) =>
  name.replace(/^./, (first) => first.toLowerCase()).replace(/_(.)/g, (_, next) => String(next).toUpperCase());

/** The engine's user data is a number that snapshots keep. `userData` is any value, and stays in JavaScript. */
const RENAMED = new Map([
  ['body_type', 'type'],
  ['user_data', 'tag'],
]);

/**
 * The name of a field or a property.
 * @param {string} name
 */
export const property = (name) => RENAMED.get(name) ?? camel(name.replace(/^(is|has)_/, ''));

/** Calls that JavaScript does not get, with the reasons. */
export const LEFT_OUT = new Map([
  ['f2d_world_simd_levels', 'the module has one level'],
  ['f2d_world_set_threads', 'threads would need shared memory, and so special headers'],
  ['f2d_world_lend_threads', 'the same'],
  ['f2d_helper_run', 'the same'],
  ['f2d_world_timings', 'the module has no clock'],
  ['f2d_collider_user_data', 'it is among the settings'],
  ['f2d_joint_user_data', 'the same'],
  ['f2d_outline_create', 'it is `Outline.from`, with the default rule'],
  ['f2d_world_def', 'each of its fields is a property'],
]);

/** Types that only those calls use. */
export const UNUSED = ['Task', 'Timing'];

/** Fields that keep their defaults, or that an object's own properties replace. */
export const HIDDEN = /^(WorldDef\.(threads|simd)|\w+\.(body_)?user_data_[ab])$/;

/** Calls whose members are written in `src`, since they do more than pass their arguments on. */
export const BY_HAND = new RegExp(
  '^f2d_(' +
    [
      '.*_(destroy|exists|set_def)',
      'world_(create|clone|step|step_with|create_body|create_joint|explode|cut_all|snapshot|snapshot_into|restore)',
      'world_(poses|interpolated_poses|velocities|set_poses|set_velocities|characters)',
      'body_(create_collider|cut)',
      'collider_(set_)?shape',
      'character_walk(_speed)?',
      'shape_polyline',
      'outline_with_fill_rule',
    ].join('|') +
    ')$',
);

/** What errors call some of those. */
export const LABELS = new Map([
  ['f2d_world_create', 'new World'],
  ['f2d_world_step_with', 'world.step'],
  ['f2d_world_snapshot_into', 'world.snapshot'],
  ['f2d_world_poses', 'world.readPoses'],
  ['f2d_world_interpolated_poses', 'world.readPoses'],
  ['f2d_world_velocities', 'world.readVelocities'],
  ['f2d_world_set_poses', 'world.writePoses'],
  ['f2d_world_set_velocities', 'world.writeVelocities'],
  ['f2d_collider_set_def', 'collider'],
  ['f2d_joint_set_def', 'joint'],
  ['f2d_character_set_def', 'character'],
  ['f2d_outline_with_fill_rule', 'Outline.from'],
]);

/** Calls with no arguments that do enough work to be methods, and not properties. */
export const METHODS = /_(state_hash|to_bytes|parts)$/;

/** Objects whose settings are properties, each with the fields that are not, and those that cannot be changed. */
export const SETTINGS = new Map([
  ['collider', { skipped: [], fixed: [] }],
  ['character', { skipped: [], fixed: [] }],
  ['joint', { skipped: ['anchor', 'anchor_b', 'axis', 'is_local'], fixed: ['kind', 'body_a', 'body_b'] }],
]);

/** Fields whose defaults are of no use, and which must be given. */
export const REQUIRED = new Map([
  ['Aabb', ['min', 'max']],
  ['Attraction', ['acceleration']],
  ['Breakable', ['impulse']],
  ['ExplosionDef', ['center', 'radius', 'impulse']],
  ['JointDef', ['body_a', 'body_b']],
  ['Limits', ['lower', 'upper']],
  ['MassProperties', ['mass']],
  ['Motor', ['speed', 'max_effort']],
  ['Placement', ['position']],
  ['Spring', ['hertz']],
  ['TailDrag', ['tail', 'coefficient']],
  ['Wind', ['velocity']],
]);

/** Docs that differ from C's. */
export const DOCS = new Map([
  ['BodyDef.body_type', 'Default: dynamic.'],
  ['user_data', 'A number of your own, which snapshots keep and Rust and C know as the user data.'],
  ['QueryFilter.accepts', 'It is asked about each collider that the rest lets through. Explosions and cuts take none.'],
]);
