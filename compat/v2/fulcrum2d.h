/* Fulcrum, a 2D rigid-body physics engine. This file is generated from the tables in bindings/c/src.
 *
 * - Every function returns an f2d_Status, and gives its result through its last parameter. One that fails changes
 *   nothing, and f2d_last_error names the cause.
 * - Ids are passed by value. One that is all zero names nothing, and one whose object is gone is an error.
 * - Begin each definition with its f2d_default_ function, also one that is to be filled in. Later versions may add fields.
 * - Each world, shape, outline and snapshot that you are given is yours to destroy.
 * - An array that you are given lasts until the same function is next called on that thread. Yours are only read.
 * - Any thread may use any world. A call that would have to wait for another gets F2D_STATUS_BUSY.
 * - A callback must return: it may not throw or jump out.
 * - Angles are radians. Lengths are meters, unless a world's units_per_meter says otherwise.
 */

#ifndef FULCRUM2D_H
#define FULCRUM2D_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Why the last call on this thread that failed did so. The text lasts until the next one fails. */
const char *f2d_last_error(void);

/** Whether two ids of one type name the same thing. Both must be variables or fields. */
#define F2D_SAME_ID(a, b) (memcmp(&(a), &(b), sizeof(a)) == 0)

/** What became of a call. Unless it is `OK`, nothing has changed, and `f2d_last_error` names the cause. */
typedef uint32_t f2d_Status;
enum {
    /** It was done. */
    F2D_STATUS_OK = 0,
    /** A pointer was null. */
    F2D_STATUS_NULL_POINTER = 1,
    /** An id names nothing, or something that is gone, or something in another world. */
    F2D_STATUS_STALE_ID = 2,
    /** A value was out of range, or a shape has no area. */
    F2D_STATUS_INVALID_VALUE = 3,
    /** It cannot be done to that thing, or on this machine. */
    F2D_STATUS_UNSUPPORTED = 4,
    /** The bytes are no snapshot, or a damaged one. */
    F2D_STATUS_BAD_SNAPSHOT = 5,
    /** The world is being changed: by another thread, or by the call that a callback came from. */
    F2D_STATUS_BUSY = 6,
    /** A fault in Fulcrum. The world that it happened in can only be destroyed. */
    F2D_STATUS_INTERNAL = 7,
};

/** What moves a body. */
typedef uint32_t f2d_BodyType;
enum {
    /** Nothing, unless it is driven. */
    F2D_BODY_TYPE_STATIC = 0,
    /** Its own velocity. It never yields. */
    F2D_BODY_TYPE_KINEMATIC = 1,
    /** Gravity, forces, contacts and joints. */
    F2D_BODY_TYPE_DYNAMIC = 2,
};

/** How a body was solved in the last step. */
typedef uint32_t f2d_Accuracy;
enum {
    /** By the usual passes. */
    F2D_ACCURACY_SOFT = 0,
    /** Directly, but not with all of its structure. */
    F2D_ACCURACY_PARTIAL = 1,
    /** Directly. */
    F2D_ACCURACY_EXACT = 2,
};

/** How the values of two colliders make that of their contact. Of two rules, the later in this list holds. */
typedef uint32_t f2d_Mixing;
enum {
    F2D_MIXING_GEOMETRIC_MEAN = 0,
    F2D_MIXING_MEAN = 1,
    F2D_MIXING_MIN = 2,
    F2D_MIXING_PRODUCT = 3,
    F2D_MIXING_MAX = 4,
};

/** What a shape is, whichever call made it. */
typedef uint32_t f2d_ShapeKind;
enum {
    F2D_SHAPE_KIND_CIRCLE = 0,
    F2D_SHAPE_KIND_CAPSULE = 1,
    F2D_SHAPE_KIND_SEGMENT = 2,
    F2D_SHAPE_KIND_POLYGON = 3,
    F2D_SHAPE_KIND_OUTLINE = 4,
    F2D_SHAPE_KIND_POLYLINE = 5,
};

/** What is solid where rings nest or cross, as in SVG. */
typedef uint32_t f2d_FillRule;
enum {
    F2D_FILL_RULE_EVEN_ODD = 0,
    F2D_FILL_RULE_NON_ZERO = 1,
};

/** A set of vector instructions. Every one gives the same bits. */
typedef uint32_t f2d_SimdLevel;
enum {
    F2D_SIMD_LEVEL_AUTO = 0,
    F2D_SIMD_LEVEL_SCALAR = 1,
    F2D_SIMD_LEVEL_SSE2 = 2,
    F2D_SIMD_LEVEL_AVX2 = 3,
    F2D_SIMD_LEVEL_NEON = 4,
    F2D_SIMD_LEVEL_WASM = 5,
};

/** What a drawn thing stands for. */
typedef uint32_t f2d_DebugRole;
enum {
    F2D_DEBUG_ROLE_STATIC = 0,
    F2D_DEBUG_ROLE_KINEMATIC = 1,
    F2D_DEBUG_ROLE_AWAKE = 2,
    F2D_DEBUG_ROLE_ASLEEP = 3,
    F2D_DEBUG_ROLE_SENSOR = 4,
    F2D_DEBUG_ROLE_JOINT = 5,
    F2D_DEBUG_ROLE_BOUNDS = 6,
    F2D_DEBUG_ROLE_CENTER = 7,
    F2D_DEBUG_ROLE_CONTACT = 8,
};

/** A point or a vector. */
typedef struct f2d_Vec2 {
    float x;
    float y;
} f2d_Vec2;

/** An upright box. */
typedef struct f2d_Aabb {
    f2d_Vec2 min;
    f2d_Vec2 max;
} f2d_Aabb;

/** Where something is. */
typedef struct f2d_Placement {
    f2d_Vec2 position;
    /** In radians, from x toward y. */
    float angle;
} f2d_Placement;

/** How something moves. */
typedef struct f2d_Velocity {
    /** Of its center of mass, in units/s. */
    f2d_Vec2 linear;
    /** In rad/s. */
    float spin;
} f2d_Velocity;

/** What something weighs. */
typedef struct f2d_MassProperties {
    /** In kg. */
    float mass;
    /** The center of mass, in its own frame. */
    f2d_Vec2 center;
    /** About that center, in kg·units². */
    float inertia;
} f2d_MassProperties;

/** Drag on a tail, which turns a body into its flight. */
typedef struct f2d_TailDrag {
    /** In the body's frame. */
    f2d_Vec2 tail;
    /** Per meter. An arrow has about 0.5. */
    float coefficient;
} f2d_TailDrag;

/** Two colliders meet if each one's category has a bit in the other's mask, unless they share a group. */
typedef struct f2d_Filter {
    /** Bits that say what it is. Default: 1. */
    uint64_t category;
    /** The categories that it meets. Default: all. */
    uint64_t mask;
    /** Colliders of one positive group always meet, and of one negative group never. */
    int32_t group;
} f2d_Filter;

typedef struct f2d_OptionalFloat {
    bool is_set;
    float value;
} f2d_OptionalFloat;

/** When a collider welds to what it hits, and when it lets go. */
typedef struct f2d_Sticky {
    /** The least impulse that sticks, in kg·units/s. */
    float impulse;
    /** The categories that it sticks to. Default: all. */
    uint64_t mask;
    /** Whether it sticks to other sticky colliders. */
    bool to_sticky;
    /** The impulse, within one step, that knocks it loose. */
    f2d_OptionalFloat release_impulse;
} f2d_Sticky;

/** The surface of one segment of a polyline. What is not set is the collider's. */
typedef struct f2d_SegmentMaterial {
    f2d_OptionalFloat friction;
    f2d_OptionalFloat restitution;
    f2d_OptionalFloat rolling_resistance;
    f2d_OptionalFloat conveyor_speed;
} f2d_SegmentMaterial;

/** A fluid that bears up the part of a body that is in it. */
typedef struct f2d_Water {
    /** In kg/units². What is less dense floats. Default: 2. */
    float density;
    /** The rate at which it slows what floats, in 1/s. Default: 2. */
    float drag;
    /** The coefficient of the drag that grows with the square of the speed. Default: 1. */
    float form_drag;
    /** Its current, in units/s. */
    f2d_Vec2 flow;
} f2d_Water;

/** Air that pushes a body by the width that faces it. */
typedef struct f2d_Wind {
    /** In units/s. */
    f2d_Vec2 velocity;
    /** In kg/units². Default: 0.1. */
    float density;
} f2d_Wind;

/** A pull toward the center of a collider. */
typedef struct f2d_Attraction {
    /** In units/s². A negative one repels. */
    float acceleration;
    /** The distance at which it has that acceleration. Default: 1. */
    float at_distance;
    /** The power by which it falls off, from -2 to 4. Default: 2. */
    float falloff;
} f2d_Attraction;

/** The ground of a view from above. */
typedef struct f2d_Floor {
    /** Default: 0.5. */
    float friction;
} f2d_Floor;

typedef struct f2d_OptionalWater {
    bool is_set;
    f2d_Water value;
} f2d_OptionalWater;

typedef struct f2d_OptionalWind {
    bool is_set;
    f2d_Wind value;
} f2d_OptionalWind;

typedef struct f2d_OptionalAttraction {
    bool is_set;
    f2d_Attraction value;
} f2d_OptionalAttraction;

typedef struct f2d_OptionalVec2 {
    bool is_set;
    f2d_Vec2 value;
} f2d_OptionalVec2;

typedef struct f2d_OptionalFloor {
    bool is_set;
    f2d_Floor value;
} f2d_OptionalFloor;

/** What a collider does to the dynamic bodies inside it, in place of being solid. Its directions are in its body's
 * frame. */
typedef struct f2d_Area {
    f2d_OptionalWater water;
    f2d_OptionalWind wind;
    f2d_OptionalAttraction attract;
    /** What replaces the world's gravity, in units/s². */
    f2d_OptionalVec2 gravity;
    /** In 1/s. */
    float linear_damping;
    /** In 1/s. */
    float angular_damping;
    f2d_OptionalFloor floor;
} f2d_Area;

/** Makes a collider roll one way on a floor, and grip the other. */
typedef struct f2d_Tire {
    /** The way that it rolls, in its body's frame. Default: along x. */
    f2d_Vec2 forward;
    /** What the floor's friction is multiplied by across that way. Default: 1. */
    float grip;
    /** The same along it. Default: 0.02. */
    float brake;
    /** The mass that it bears, in kg. Default: its share of its body's. */
    f2d_OptionalFloat load;
} f2d_Tire;

/** The way that something breaks. */
typedef struct f2d_Shatter {
    /** From 1 to 256. Default: 8. */
    uint32_t shards;
    /** The same seed gives the same pattern. */
    uint64_t seed;
    /** How far from the blow it breaks. Default: all of it does. */
    f2d_OptionalFloat radius;
} f2d_Shatter;

/** Makes a collider shatter when it is hit hard. */
typedef struct f2d_Breakable {
    /** The most that it bears, in kg·units/s. */
    float impulse;
    f2d_Shatter shatter;
    /** Shards with less area than a square of this side are dropped. Default: 2 cm. */
    f2d_OptionalFloat dust;
} f2d_Breakable;

/** What to draw for debugging. */
typedef struct f2d_DebugFlags {
    bool shapes;
    bool joints;
    /** The padded bounds of the broad phase. */
    bool bounds;
    /** Centers of mass. */
    bool centers;
    /** Contact points and normals. */
    bool contacts;
} f2d_DebugFlags;

typedef struct f2d_WorldId {
    uint32_t index;
    uint32_t generation;
} f2d_WorldId;

/** It has meaning in its world. To name the same thing in a copy of that, change `world`. */
typedef struct f2d_ColliderId {
    f2d_WorldId world;
    uint32_t index;
    uint32_t generation;
} f2d_ColliderId;

/** It has meaning in its world. To name the same thing in a copy of that, change `world`. */
typedef struct f2d_BodyId {
    f2d_WorldId world;
    uint32_t index;
    uint32_t generation;
} f2d_BodyId;

/** Two colliders that began or ceased to meet. For a sensor, `a` is the sensor. Either may have been removed since. */
typedef struct f2d_Touch {
    f2d_ColliderId a;
    f2d_ColliderId b;
    f2d_BodyId body_a;
    f2d_BodyId body_b;
    uint64_t user_data_a;
    uint64_t user_data_b;
    uint64_t body_user_data_a;
    uint64_t body_user_data_b;
} f2d_Touch;

/** Two colliders that met at more than the world's hit speed. */
typedef struct f2d_Hit {
    f2d_ColliderId a;
    f2d_ColliderId b;
    f2d_BodyId body_a;
    f2d_BodyId body_b;
    uint64_t user_data_a;
    uint64_t user_data_b;
    uint64_t body_user_data_a;
    uint64_t body_user_data_b;
    f2d_Vec2 point;
    /** From `a` toward `b`. */
    f2d_Vec2 normal;
    /** In units/s. */
    float approach_speed;
    /** On `b` along the normal, in kg·units/s. */
    float normal_impulse;
    /** The same, a quarter turn on. */
    float tangent_impulse;
    /** Seconds from the start of the step. */
    float time;
    /** Where the first body was then. */
    f2d_Placement pose_a;
    f2d_Placement pose_b;
} f2d_Hit;

/** One point of a contact. */
typedef struct f2d_ContactPoint {
    f2d_Vec2 point;
    /** It is negative where they overlap. */
    float separation;
    /** In kg·units/s². */
    float normal_force;
} f2d_ContactPoint;

typedef struct f2d_ContactPointArray {
    const f2d_ContactPoint *items;
    size_t count;
} f2d_ContactPointArray;

/** A patch where two colliders touch. */
typedef struct f2d_Contact {
    f2d_ColliderId a;
    f2d_ColliderId b;
    f2d_BodyId body_a;
    f2d_BodyId body_b;
    uint64_t user_data_a;
    uint64_t user_data_b;
    uint64_t body_user_data_a;
    uint64_t body_user_data_b;
    /** From `a` toward `b`. */
    f2d_Vec2 normal;
    /** The friction on `b`, a quarter turn on from the normal, in kg·units/s². */
    float tangent_force;
    /** One or two. */
    f2d_ContactPointArray points;
} f2d_Contact;

/** A contact that is about to be solved. A hook may change its last four fields, for this step. */
typedef struct f2d_ContactDraft {
    f2d_ColliderId a;
    f2d_ColliderId b;
    f2d_BodyId body_a;
    f2d_BodyId body_b;
    uint64_t user_data_a;
    uint64_t user_data_b;
    uint64_t body_user_data_a;
    uint64_t body_user_data_b;
    f2d_Vec2 point;
    /** From `a` toward `b`. */
    f2d_Vec2 normal;
    /** In units/s. */
    float approach_speed;
    f2d_Placement pose_a;
    f2d_Placement pose_b;
    f2d_Velocity velocity_a;
    f2d_Velocity velocity_b;
    /** Make it false to let them pass through each other. */
    bool enabled;
    float friction;
    float restitution;
    /** The sum of both surfaces', in units/s. */
    float conveyor_speed;
} f2d_ContactDraft;

/** It has meaning in its world. To name the same thing in a copy of that, change `world`. */
typedef struct f2d_JointId {
    f2d_WorldId world;
    uint32_t index;
    uint32_t generation;
} f2d_JointId;

/** A sticky collider welded two bodies together. */
typedef struct f2d_Stuck {
    /** The new weld. Remove it to part them. */
    f2d_JointId joint;
    /** What stuck, such as the arrow. */
    f2d_BodyId body;
    /** What it stuck to. */
    f2d_BodyId target;
    f2d_Hit hit;
} f2d_Stuck;

/** A joint broke, and is already removed. */
typedef struct f2d_JointBroken {
    f2d_JointId joint;
    f2d_BodyId body_a;
    f2d_BodyId body_b;
    uint64_t user_data;
    /** On the second body, in kg·units/s². */
    f2d_Vec2 force;
    /** In kg·units²/s². */
    float torque;
} f2d_JointBroken;

typedef struct f2d_ColliderIdArray {
    const f2d_ColliderId *items;
    size_t count;
} f2d_ColliderIdArray;

/** A body that came off another. It has that one's angle and settings. */
typedef struct f2d_Piece {
    f2d_BodyId body;
    /** Where its origin lay in the other's frame. */
    f2d_Vec2 offset;
    /** Those that it began with. */
    f2d_ColliderIdArray colliders;
    /** For each of those, the one that it was part of. */
    f2d_ColliderIdArray sources;
} f2d_Piece;

typedef struct f2d_PieceArray {
    const f2d_Piece *items;
    size_t count;
} f2d_PieceArray;

typedef struct f2d_OptionalHit {
    bool is_set;
    f2d_Hit value;
} f2d_OptionalHit;

/** What a cut left of a body. */
typedef struct f2d_Remains {
    /** It goes on as its largest piece, unless it is removed. */
    f2d_BodyId body;
    uint64_t user_data;
    bool is_removed;
    /** Those of its colliders that have another shape now, or are gone. */
    f2d_ColliderIdArray colliders;
    f2d_PieceArray pieces;
    /** Dust included, in square units. It is negative after a fill. */
    float lost_area;
    /** The blow that broke it, if it broke by itself. */
    f2d_OptionalHit hit;
} f2d_Remains;

typedef struct f2d_OptionalUint {
    bool is_set;
    uint32_t value;
} f2d_OptionalUint;

/** What a ray or a moving shape met. */
typedef struct f2d_CastHit {
    f2d_ColliderId collider;
    f2d_BodyId body;
    f2d_Vec2 point;
    /** Of the surface that was met. */
    f2d_Vec2 normal;
    /** The share of the translation that comes before it. */
    float fraction;
    /** The index of the shape's edge there. */
    f2d_OptionalUint edge;
} f2d_CastHit;

/** The point of a collider that is nearest to another. */
typedef struct f2d_ClosestPoint {
    f2d_ColliderId collider;
    f2d_BodyId body;
    f2d_Vec2 point;
    float distance;
} f2d_ClosestPoint;

/** Something that a character touches. */
typedef struct f2d_CharacterContact {
    f2d_ColliderId collider;
    f2d_BodyId body;
    f2d_Vec2 point;
    /** Toward the character. */
    f2d_Vec2 normal;
    /** In units/s. */
    float approach_speed;
} f2d_CharacterContact;

/** How two shapes lie to each other. */
typedef struct f2d_Separation {
    /** It is negative where they overlap. */
    float distance;
    /** From the first toward the second. */
    f2d_Vec2 normal;
    f2d_Vec2 point_a;
    f2d_Vec2 point_b;
} f2d_Separation;

/** Where two moving shapes first meet. */
typedef struct f2d_Impact {
    /** The share of their paths that comes before it. */
    float fraction;
    f2d_Vec2 point;
    /** From the first toward the second. */
    f2d_Vec2 normal;
} f2d_Impact;

/** A collider that a query has come to. */
typedef struct f2d_Candidate {
    f2d_ColliderId collider;
    /** Make it false to have the query pass over it. */
    bool is_accepted;
} f2d_Candidate;

typedef struct f2d_HelperId {
    uint32_t index;
    uint32_t generation;
} f2d_HelperId;

/** Work for a thread of your own: pass its helper to `f2d_helper_run`, once. */
typedef struct f2d_Task {
    f2d_HelperId helper;
} f2d_Task;

/** How long a stage of the last step took. */
typedef struct f2d_Timing {
    const char *stage;
    float seconds;
} f2d_Timing;

typedef struct f2d_Vec2Array {
    const f2d_Vec2 *items;
    size_t count;
} f2d_Vec2Array;

/** All that is within a radius of a point, a line or a closed ring. A point with no radius is a dot of a size that
 * suits the screen. An outline has a figure for each ring, and its holes run the other way. */
typedef struct f2d_DebugFigure {
    f2d_DebugRole role;
    f2d_Vec2Array points;
    float radius;
} f2d_DebugFigure;

/** What a cut does. */
typedef uint32_t f2d_CutKind;
enum {
    /** Takes away what a shape covers. */
    F2D_CUT_KIND_CARVE = 0,
    /** Adds it. */
    F2D_CUT_KIND_FILL = 1,
    /** Parts a body along a stroke. */
    F2D_CUT_KIND_SLICE = 2,
    /** Breaks it into shards, which are smallest at a point. */
    F2D_CUT_KIND_SHATTER = 3,
};

/** The settings of a world. */
typedef struct f2d_WorldDef {
    /** Of this struct, in bytes. */
    uint32_t size;
    /** In units/s². Default: 10 m/s² toward negative y. */
    f2d_OptionalVec2 gravity;
    /** From 1 to 256. Default: 4. */
    uint32_t substeps;
    /** Whether bodies at rest may sleep. Default: true. */
    bool sleep;
    /** The engine's tolerances follow this. Default: 1. */
    float units_per_meter;
    /** The least approach speed that is reported as a hit, in units/s. Default: 1 m/s. */
    f2d_OptionalFloat hit_speed;
    /** How many work on a step, the caller included. No result depends on it. Default: 1. */
    uint32_t threads;
    f2d_SimdLevel simd;
} f2d_WorldDef;

/** Gives every field its default, once `size` is set. */
f2d_Status f2d_init_world_def(f2d_WorldDef *def);

/** One whose fields have their defaults. */
static inline f2d_WorldDef f2d_default_world_def(void) {
    f2d_WorldDef def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    f2d_init_world_def(&def);
    return def;
}

typedef struct f2d_OptionalMassProperties {
    bool is_set;
    f2d_MassProperties value;
} f2d_OptionalMassProperties;

typedef struct f2d_OptionalTailDrag {
    bool is_set;
    f2d_TailDrag value;
} f2d_OptionalTailDrag;

/** A body, without its colliders. */
typedef struct f2d_BodyDef {
    /** Of this struct, in bytes. */
    uint32_t size;
    /** Default: static. */
    f2d_BodyType body_type;
    /** Of its origin. */
    f2d_Vec2 position;
    /** In radians, from x toward y. */
    float angle;
    /** Of its center of mass, in units/s. */
    f2d_Vec2 velocity;
    /** In rad/s. */
    float spin;
    /** In 1/s. */
    float linear_damping;
    /** In 1/s. */
    float angular_damping;
    /** Default: 1. */
    float gravity_scale;
    bool fixed_rotation;
    /** Keeps its center of mass from moving along x. */
    bool fixed_x;
    bool fixed_y;
    /** In units/s. */
    f2d_OptionalFloat max_speed;
    /** Default: true. */
    bool awake;
    /** Default: true. */
    bool can_sleep;
    /** Default: true. */
    bool enabled;
    /** Whether it is swept along its whole path, and so never tunnels. Default: true. */
    bool continuous;
    /** The least number of substeps for it and all that it touches. */
    f2d_OptionalUint substeps;
    /** What replaces the mass of its colliders. */
    f2d_OptionalMassProperties mass;
    f2d_OptionalTailDrag tail_drag;
    /** Yours to use. It has room for a pointer. */
    uint64_t user_data;
} f2d_BodyDef;

/** Gives every field its default, once `size` is set. */
f2d_Status f2d_init_body_def(f2d_BodyDef *def);

/** One whose fields have their defaults. */
static inline f2d_BodyDef f2d_default_body_def(void) {
    f2d_BodyDef def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    f2d_init_body_def(&def);
    return def;
}

typedef struct f2d_OptionalMixing {
    bool is_set;
    f2d_Mixing value;
} f2d_OptionalMixing;

typedef struct f2d_SegmentMaterialArray {
    const f2d_SegmentMaterial *items;
    size_t count;
} f2d_SegmentMaterialArray;

typedef struct f2d_OptionalSticky {
    bool is_set;
    f2d_Sticky value;
} f2d_OptionalSticky;

typedef struct f2d_OptionalArea {
    bool is_set;
    f2d_Area value;
} f2d_OptionalArea;

typedef struct f2d_OptionalTire {
    bool is_set;
    f2d_Tire value;
} f2d_OptionalTire;

typedef struct f2d_OptionalBreakable {
    bool is_set;
    f2d_Breakable value;
} f2d_OptionalBreakable;

/** A collider, without its shape. */
typedef struct f2d_ColliderDef {
    /** Of this struct, in bytes. */
    uint32_t size;
    /** In kg/units². Default: 1. */
    float density;
    /** Pairs take the geometric mean. Default: 0.5. */
    float friction;
    /** The share of speed that a bounce keeps. Pairs take the larger. */
    float restitution;
    /** Slower impacts do not bounce, in units/s. Default: 0.5 m/s. */
    f2d_OptionalFloat restitution_threshold;
    /** Slows round shapes that roll. */
    float rolling_resistance;
    /** The speed of its surface around it, from y toward x, in units/s. */
    float conveyor_speed;
    f2d_OptionalMixing friction_mixing;
    f2d_OptionalMixing restitution_mixing;
    /** For a polyline: one for each segment, or none. */
    f2d_SegmentMaterialArray segment_materials;
    /** Default: true. */
    bool enabled;
    /** A sensor reports overlaps and pushes nothing. */
    bool sensor;
    /** Whether it reports other sensors too. */
    bool sees_sensors;
    /** Whether a step's hook is asked about its contacts. */
    bool hooked;
    f2d_Filter filter;
    /** Makes it solid only from the side that this points to, in its body's frame. */
    f2d_OptionalVec2 one_way;
    /** Makes it weld to what it hits. */
    f2d_OptionalSticky sticky;
    /** Makes it water, wind or a field. */
    f2d_OptionalArea area;
    f2d_OptionalTire tire;
    f2d_OptionalBreakable breakable;
    /** Yours to use. It has room for a pointer. */
    uint64_t user_data;
} f2d_ColliderDef;

/** Gives every field its default, once `size` is set. */
f2d_Status f2d_init_collider_def(f2d_ColliderDef *def);

/** One whose fields have their defaults. */
static inline f2d_ColliderDef f2d_default_collider_def(void) {
    f2d_ColliderDef def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    f2d_init_collider_def(&def);
    return def;
}

/** How a character walks. */
typedef struct f2d_CharacterDef {
    /** Of this struct, in bytes. */
    uint32_t size;
    /** Default: against gravity. */
    f2d_OptionalVec2 up;
    /** The steepest that it stands on, in radians. Default: 45°. */
    float max_slope;
    /** The highest ledge that it walks onto. Default: 0.3 m. */
    f2d_OptionalFloat step_height;
    /** The deepest drop that it walks down. Default: its step height. */
    f2d_OptionalFloat snap_distance;
    /** The most that it pushes with, in kg·units/s². Default: its mass times 30 m/s². */
    f2d_OptionalFloat push_force;
    /** Whether forces, impulses and blows change its velocity. */
    bool knock_back;
    /** How fast it loses such a velocity on the ground, in units/s². Default: 20 m/s². */
    f2d_OptionalFloat recovery;
} f2d_CharacterDef;

/** Gives every field its default, once `size` is set. */
f2d_Status f2d_init_character_def(f2d_CharacterDef *def);

/** One whose fields have their defaults. */
static inline f2d_CharacterDef f2d_default_character_def(void) {
    f2d_CharacterDef def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    f2d_init_character_def(&def);
    return def;
}

typedef struct f2d_BodyIdArray {
    const f2d_BodyId *items;
    size_t count;
} f2d_BodyIdArray;

typedef struct f2d_CandidateCallback {
    void (*call)(f2d_Candidate *, void *context);
    void *context;
} f2d_CandidateCallback;

/** Which colliders a query sees. */
typedef struct f2d_QueryFilter {
    /** Of this struct, in bytes. */
    uint32_t size;
    /** The query's own, which a collider's mask must accept. Default: 0, which ignores their masks. */
    uint64_t category;
    /** The categories that it sees. Default: all. */
    uint64_t mask;
    /** Whether it sees sensors and areas. */
    bool sensors;
    /** Up to eight bodies that it passes over. */
    f2d_BodyIdArray exclude;
    /** It is asked about each collider that the rest lets through, and may read the world. Explosions and cuts take
     * none. */
    f2d_CandidateCallback accepts;
} f2d_QueryFilter;

/** Gives every field its default, once `size` is set. */
f2d_Status f2d_init_query_filter(f2d_QueryFilter *def);

/** One whose fields have their defaults. */
static inline f2d_QueryFilter f2d_default_query_filter(void) {
    f2d_QueryFilter def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    f2d_init_query_filter(&def);
    return def;
}

/** A radial blast. */
typedef struct f2d_ExplosionDef {
    /** Of this struct, in bytes. */
    uint32_t size;
    f2d_Vec2 center;
    /** The distance at which it has faded to nothing. */
    float radius;
    /** What a body at its center gets, in kg·units/s. A negative one pulls inward. */
    float impulse;
    /** Makes the impulse one for each unit of the width that faces the blast. */
    bool by_width;
    /** Lets static and kinematic bodies give shelter. */
    bool blocked;
    /** The most speed that it gives a body, in units/s. */
    f2d_OptionalFloat max_speed;
} f2d_ExplosionDef;

/** Gives every field its default, once `size` is set. */
f2d_Status f2d_init_explosion_def(f2d_ExplosionDef *def);

/** One whose fields have their defaults. */
static inline f2d_ExplosionDef f2d_default_explosion_def(void) {
    f2d_ExplosionDef def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    f2d_init_explosion_def(&def);
    return def;
}

typedef struct f2d_ShapeId {
    uint32_t index;
    uint32_t generation;
} f2d_ShapeId;

typedef struct f2d_OptionalShapeId {
    bool is_set;
    f2d_ShapeId value;
} f2d_OptionalShapeId;

typedef struct f2d_OptionalColliderId {
    bool is_set;
    f2d_ColliderId value;
} f2d_OptionalColliderId;

/** A change to the solid of a body. Its points are the world's. */
typedef struct f2d_CutDef {
    /** Of this struct, in bytes. */
    uint32_t size;
    /** Default: carve. */
    f2d_CutKind kind;
    /** What carves or fills. */
    f2d_OptionalShapeId shape;
    /** Of that shape, or of the blow that shatters. */
    f2d_Vec2 position;
    /** Of that shape, in radians. */
    float angle;
    /** The 2 to 4,096 points of a slice. */
    f2d_Vec2Array stroke;
    f2d_Shatter shatter;
    /** Pieces with less area than a square of this side are dropped. Default: 2 cm. */
    f2d_OptionalFloat dust;
    /** What comes loose of a static or kinematic body falls if it has no more area. Default: 0, but for a shatter
     * any. */
    f2d_OptionalFloat fall_below;
    /** Cuts only this collider. */
    f2d_OptionalColliderId collider;
} f2d_CutDef;

/** Gives every field its default, once `size` is set. */
f2d_Status f2d_init_cut_def(f2d_CutDef *def);

/** One whose fields have their defaults. */
static inline f2d_CutDef f2d_default_cut_def(void) {
    f2d_CutDef def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    f2d_init_cut_def(&def);
    return def;
}

/** What a joint does. */
typedef uint32_t f2d_JointKind;
enum {
    /** A hinge. */
    F2D_JOINT_KIND_REVOLUTE = 0,
    /** A slider that does not turn. */
    F2D_JOINT_KIND_PRISMATIC = 1,
    /** A slider that turns freely. */
    F2D_JOINT_KIND_PIN_SLOT = 2,
    /** The second body on a suspension. Its motor turns it. */
    F2D_JOINT_KIND_WHEEL = 3,
    /** A rod or, with limits, a motor or a spring, something that gives. */
    F2D_JOINT_KIND_DISTANCE = 4,
    /** Holds two bodies as one. */
    F2D_JOINT_KIND_WELD = 5,
    /** Drives the second body to a pose relative to the first. */
    F2D_JOINT_KIND_MOTOR = 6,
    /** Resists all relative motion. */
    F2D_JOINT_KIND_FRICTION = 7,
    /** Pulls the second body's anchor toward a target. The first should be static. */
    F2D_JOINT_KIND_DRAG = 8,
    /** A rope over two fixed points. */
    F2D_JOINT_KIND_PULLEY = 9,
    /** Couples two revolute or prismatic joints. Its bodies are their moving ones. */
    F2D_JOINT_KIND_GEAR = 10,
    /** Holds nothing, and keeps its bodies from colliding. */
    F2D_JOINT_KIND_IGNORE = 11,
};

/** The least and the greatest angle, in radians, or distance. */
typedef struct f2d_Limits {
    float lower;
    float upper;
} f2d_Limits;

/** With a speed of zero, it is a brake. */
typedef struct f2d_Motor {
    /** In rad/s or units/s. */
    float speed;
    /** The most torque or force that it has. */
    float max_effort;
} f2d_Motor;

/** A damped spring, which suits any mass. */
typedef struct f2d_Spring {
    /** Its natural frequency. Zero is no spring. */
    float hertz;
    /** Zero rings for ever, and one settles fastest. */
    float damping_ratio;
} f2d_Spring;

typedef struct f2d_OptionalLimits {
    bool is_set;
    f2d_Limits value;
} f2d_OptionalLimits;

typedef struct f2d_OptionalMotor {
    bool is_set;
    f2d_Motor value;
} f2d_OptionalMotor;

typedef struct f2d_OptionalSpring {
    bool is_set;
    f2d_Spring value;
} f2d_OptionalSpring;

typedef struct f2d_OptionalJointId {
    bool is_set;
    f2d_JointId value;
} f2d_OptionalJointId;

/** A joint of any kind. Each kind reads only the fields that it has a use for. */
typedef struct f2d_JointDef {
    /** Of this struct, in bytes. */
    uint32_t size;
    /** Default: revolute. */
    f2d_JointKind kind;
    f2d_BodyId body_a;
    f2d_BodyId body_b;
    /** Where it holds the first body. Default: the second body's origin, or for a distance joint or a pulley its
     * own. */
    f2d_OptionalVec2 anchor;
    /** Where it holds the second. Default: at `anchor`. */
    f2d_OptionalVec2 anchor_b;
    /** The way that it slides. Default: the first body's y axis for a wheel, and else its x axis. */
    f2d_OptionalVec2 axis;
    /** Whether the anchors are in their bodies' frames and the axis in the first's, and not in the world. */
    bool is_local;
    /** The second body's angle less the first's at which the joint's is zero. Default: what it is now. */
    f2d_OptionalFloat reference_angle;
    /** Whether its bodies collide with each other. */
    bool collide_connected;
    /** Default: true. */
    bool enabled;
    /** It breaks when its mean force over a step passes this, in kg·units/s². */
    f2d_OptionalFloat break_force;
    /** The same for its torque, in kg·units²/s². */
    f2d_OptionalFloat break_torque;
    /** For the first five kinds. A rope is a distance joint whose lower limit is zero. */
    f2d_OptionalLimits limits;
    /** For the same. */
    f2d_OptionalMotor motor;
    /** For the same, a weld's angle and a drag. Default: 4 Hz for a wheel, 5 Hz for a drag, and else none. */
    f2d_OptionalSpring spring;
    /** Lets a weld's anchors part. */
    f2d_OptionalSpring linear_spring;
    /** The angle or travel that the spring pulls toward, or the angle that a motor joint drives to. */
    float rest;
    /** Of a distance joint or a pulley's rope. Default: what it is now. */
    f2d_OptionalFloat length;
    /** Where a drag pulls to, in the world, or where a motor joint drives its second anchor, from its first. */
    f2d_Vec2 target;
    /** Of a motor, friction or drag joint. Default: 0, or for a drag 1,000 m/s² times the mass. */
    f2d_OptionalFloat max_force;
    /** Of a motor or friction joint. */
    float max_torque;
    /** The speed that a motor joint asks for per unit of error, in 1/s. Default: 18. */
    float response;
    /** The world point that a pulley's first body hangs from. */
    f2d_Vec2 ground_a;
    f2d_Vec2 ground_b;
    /** How many times a pulley's second length counts, or a gear's second joint. Default: 1. */
    float ratio;
    /** What a gear couples. */
    f2d_OptionalJointId joint_a;
    f2d_OptionalJointId joint_b;
    /** Yours to use. It has room for a pointer. */
    uint64_t user_data;
} f2d_JointDef;

/** Gives every field its default, once `size` is set. */
f2d_Status f2d_init_joint_def(f2d_JointDef *def);

/** One whose fields have their defaults. */
static inline f2d_JointDef f2d_default_joint_def(void) {
    f2d_JointDef def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    f2d_init_joint_def(&def);
    return def;
}

typedef struct f2d_SimdLevelArray {
    const f2d_SimdLevel *items;
    size_t count;
} f2d_SimdLevelArray;

typedef struct f2d_JointIdArray {
    const f2d_JointId *items;
    size_t count;
} f2d_JointIdArray;

typedef struct f2d_TimingArray {
    const f2d_Timing *items;
    size_t count;
} f2d_TimingArray;

typedef struct f2d_TouchArray {
    const f2d_Touch *items;
    size_t count;
} f2d_TouchArray;

typedef struct f2d_HitArray {
    const f2d_Hit *items;
    size_t count;
} f2d_HitArray;

typedef struct f2d_StuckArray {
    const f2d_Stuck *items;
    size_t count;
} f2d_StuckArray;

typedef struct f2d_JointBrokenArray {
    const f2d_JointBroken *items;
    size_t count;
} f2d_JointBrokenArray;

typedef struct f2d_RemainsArray {
    const f2d_Remains *items;
    size_t count;
} f2d_RemainsArray;

typedef struct f2d_PlacementArray {
    const f2d_Placement *items;
    size_t count;
} f2d_PlacementArray;

typedef struct f2d_VelocityArray {
    const f2d_Velocity *items;
    size_t count;
} f2d_VelocityArray;

typedef struct f2d_DebugFigureArray {
    const f2d_DebugFigure *items;
    size_t count;
} f2d_DebugFigureArray;

typedef struct f2d_ContactDraftCallback {
    void (*call)(f2d_ContactDraft *, void *context);
    void *context;
} f2d_ContactDraftCallback;

typedef struct f2d_TaskCallback {
    void (*call)(f2d_Task *, void *context);
    void *context;
} f2d_TaskCallback;

typedef struct f2d_OptionalCastHit {
    bool is_set;
    f2d_CastHit value;
} f2d_OptionalCastHit;

typedef struct f2d_CastHitArray {
    const f2d_CastHit *items;
    size_t count;
} f2d_CastHitArray;

typedef struct f2d_OptionalClosestPoint {
    bool is_set;
    f2d_ClosestPoint value;
} f2d_OptionalClosestPoint;

typedef struct f2d_SnapshotId {
    uint32_t index;
    uint32_t generation;
} f2d_SnapshotId;

typedef struct f2d_ByteArray {
    const uint8_t *items;
    size_t count;
} f2d_ByteArray;

typedef struct f2d_OptionalAabb {
    bool is_set;
    f2d_Aabb value;
} f2d_OptionalAabb;

typedef struct f2d_ContactArray {
    const f2d_Contact *items;
    size_t count;
} f2d_ContactArray;

typedef struct f2d_OptionalRemains {
    bool is_set;
    f2d_Remains value;
} f2d_OptionalRemains;

typedef struct f2d_OptionalCharacterContact {
    bool is_set;
    f2d_CharacterContact value;
} f2d_OptionalCharacterContact;

typedef struct f2d_CharacterContactArray {
    const f2d_CharacterContact *items;
    size_t count;
} f2d_CharacterContactArray;

typedef struct f2d_OutlineId {
    uint32_t index;
    uint32_t generation;
} f2d_OutlineId;

typedef struct f2d_Vec2ArrayArray {
    const f2d_Vec2Array *items;
    size_t count;
} f2d_Vec2ArrayArray;

typedef struct f2d_OptionalImpact {
    bool is_set;
    f2d_Impact value;
} f2d_OptionalImpact;

typedef struct f2d_OutlineIdArray {
    const f2d_OutlineId *items;
    size_t count;
} f2d_OutlineIdArray;

typedef struct f2d_OptionalOutlineId {
    bool is_set;
    f2d_OutlineId value;
} f2d_OptionalOutlineId;

/* ---- World ---- */

/** Makes an empty world. */
f2d_Status f2d_world_create(const f2d_WorldDef *def, f2d_WorldId *result);

/** The instruction sets that this machine and this build have. */
f2d_Status f2d_world_simd_levels(f2d_SimdLevelArray *result);

/** Frees it and all that is in it. */
f2d_Status f2d_world_destroy(f2d_WorldId world);

/** Makes another that goes on exactly as this one does. */
f2d_Status f2d_world_clone(f2d_WorldId world, f2d_WorldId *result);

/** Its settings now. */
f2d_Status f2d_world_def(f2d_WorldId world, f2d_WorldDef *result);

/** In units/s². */
f2d_Status f2d_world_gravity(f2d_WorldId world, f2d_Vec2 *result);

/** The acceleration at a point, with the gravity and attraction of areas, in units/s². */
f2d_Status f2d_world_gravity_at(f2d_WorldId world, f2d_Vec2 point, f2d_Vec2 *result);

/** The least approach speed that is reported as a hit, in units/s. */
f2d_Status f2d_world_hit_speed(f2d_WorldId world, float *result);

/** How many units of length make a meter. */
f2d_Status f2d_world_units_per_meter(f2d_WorldId world, float *result);

/** The solver's substeps in each step. */
f2d_Status f2d_world_substeps(f2d_WorldId world, uint32_t *result);

/** Whether bodies at rest may sleep. */
f2d_Status f2d_world_allows_sleep(f2d_WorldId world, bool *result);

/** How many bodies there are. */
f2d_Status f2d_world_body_count(f2d_WorldId world, uint32_t *result);

/** Every body. */
f2d_Status f2d_world_bodies(f2d_WorldId world, f2d_BodyIdArray *result);

/** Every collider. */
f2d_Status f2d_world_colliders(f2d_WorldId world, f2d_ColliderIdArray *result);

/** Every joint. */
f2d_Status f2d_world_joints(f2d_WorldId world, f2d_JointIdArray *result);

/** The body of every character. */
f2d_Status f2d_world_characters(f2d_WorldId world, f2d_BodyIdArray *result);

/** A number that is the same for the same state, on every machine and in every language, within one version. */
f2d_Status f2d_world_state_hash(f2d_WorldId world, uint64_t *result);

/** How long the stages of the last step took. */
f2d_Status f2d_world_timings(f2d_WorldId world, f2d_TimingArray *result);

/** The solid colliders that began to touch in the last step. */
f2d_Status f2d_world_contacts_begun(f2d_WorldId world, f2d_TouchArray *result);

/** Those that ceased to. */
f2d_Status f2d_world_contacts_ended(f2d_WorldId world, f2d_TouchArray *result);

/** The impacts of the last step. */
f2d_Status f2d_world_hits(f2d_WorldId world, f2d_HitArray *result);

/** The colliders that entered a sensor or an area in the last step. */
f2d_Status f2d_world_sensors_entered(f2d_WorldId world, f2d_TouchArray *result);

/** Those that left one. What crosses one within a step is in both lists. */
f2d_Status f2d_world_sensors_exited(f2d_WorldId world, f2d_TouchArray *result);

/** The bodies that the last step moved. */
f2d_Status f2d_world_moved(f2d_WorldId world, f2d_BodyIdArray *result);

/** The bodies that fell asleep in it. */
f2d_Status f2d_world_fell_asleep(f2d_WorldId world, f2d_BodyIdArray *result);

/** The bodies that stuck to something in it. */
f2d_Status f2d_world_stuck(f2d_WorldId world, f2d_StuckArray *result);

/** The joints that broke in it. */
f2d_Status f2d_world_joints_broken(f2d_WorldId world, f2d_JointBrokenArray *result);

/** The bodies that broke in it, and those that were cut since the step before. */
f2d_Status f2d_world_cuts(f2d_WorldId world, f2d_RemainsArray *result);

/** The bodies that it disabled, since they were about to leave the range of ±1e9. */
f2d_Status f2d_world_runaways(f2d_WorldId world, f2d_BodyIdArray *result);

/** The cuts since the last step, those of explosions included. */
f2d_Status f2d_world_cuts_since_step(f2d_WorldId world, f2d_RemainsArray *result);

/** Where some bodies are. */
f2d_Status f2d_world_poses(f2d_WorldId world, f2d_BodyIdArray bodies, f2d_PlacementArray *result);

/** Where they were, some share of the way through the last step. */
f2d_Status f2d_world_interpolated_poses(
    f2d_WorldId world,
    f2d_BodyIdArray bodies,
    float share,
    f2d_PlacementArray *result);

/** How some bodies move. */
f2d_Status f2d_world_velocities(f2d_WorldId world, f2d_BodyIdArray bodies, f2d_VelocityArray *result);

/** What the engine sees, as figures in the world. */
f2d_Status f2d_world_debug_draw(f2d_WorldId world, f2d_DebugFlags flags, f2d_DebugFigureArray *result);

/** Advances it by some seconds. Keep that the same from step to step; 1/60 suits most games. */
f2d_Status f2d_world_step(f2d_WorldId world, float seconds);

/** The same, and calls a hook before each contact of a hooked collider is solved. The hook cannot use the world. */
f2d_Status f2d_world_step_with(f2d_WorldId world, float seconds, f2d_ContactDraftCallback hook);

/** Adds a body. */
f2d_Status f2d_world_create_body(f2d_WorldId world, const f2d_BodyDef *def, f2d_BodyId *result);

/** Joins two bodies. */
f2d_Status f2d_world_create_joint(f2d_WorldId world, const f2d_JointDef *def, f2d_JointId *result);

/** Changes its gravity, and wakes what sleeps. */
f2d_Status f2d_world_set_gravity(f2d_WorldId world, f2d_Vec2 gravity);

/** Changes the least speed of a hit. */
f2d_Status f2d_world_set_hit_speed(f2d_WorldId world, float speed);

/** Changes its substeps. */
f2d_Status f2d_world_set_substeps(f2d_WorldId world, uint32_t substeps);

/** Lets bodies sleep, or wakes them all. */
f2d_Status f2d_world_set_allows_sleep(f2d_WorldId world, bool sleep);

/** Changes how many threads work on a step, the caller included. */
f2d_Status f2d_world_set_threads(f2d_WorldId world, uint32_t threads);

/** Has steps ask your own threads for help. `spawn` must be callable from any thread that steps, and not wait for
 * its task. */
f2d_Status f2d_world_lend_threads(f2d_WorldId world, uint32_t helpers, f2d_TaskCallback spawn);

/** Puts some bodies at some poses, at once. */
f2d_Status f2d_world_set_poses(f2d_WorldId world, f2d_BodyIdArray bodies, f2d_PlacementArray poses);

/** Gives some bodies some velocities. */
f2d_Status f2d_world_set_velocities(f2d_WorldId world, f2d_BodyIdArray bodies, f2d_VelocityArray velocities);

/** Makes a point the new origin, which keeps a large world precise around it. */
f2d_Status f2d_world_shift_origin(f2d_WorldId world, f2d_Vec2 origin);

/** Strikes each dynamic body in range, and shatters the breakable colliders that it is too much for. */
f2d_Status f2d_world_explode(f2d_WorldId world, const f2d_ExplosionDef *explosion, const f2d_QueryFilter *filter);

/** Makes a cut in each body that it reaches, and gives what is left of those. A fill goes to one body only. */
f2d_Status f2d_world_cut_all(
    f2d_WorldId world,
    const f2d_CutDef *cut,
    const f2d_QueryFilter *filter,
    f2d_RemainsArray *result);

/* ---- Helper ---- */

/** Works on a step until that has no more to share. The helper is then gone. */
f2d_Status f2d_helper_run(f2d_HelperId helper);

/* ---- World ---- */

/** The first surface that a ray enters. */
f2d_Status f2d_world_cast_ray(
    f2d_WorldId world,
    f2d_Vec2 origin,
    f2d_Vec2 translation,
    const f2d_QueryFilter *filter,
    f2d_OptionalCastHit *result);

/** One for each collider that a ray enters, the nearest first. */
f2d_Status f2d_world_cast_ray_all(
    f2d_WorldId world,
    f2d_Vec2 origin,
    f2d_Vec2 translation,
    const f2d_QueryFilter *filter,
    f2d_CastHitArray *result);

/** The first thing that a moving shape runs into. */
f2d_Status f2d_world_cast_shape(
    f2d_WorldId world,
    f2d_ShapeId shape,
    f2d_Placement start,
    f2d_Vec2 translation,
    const f2d_QueryFilter *filter,
    f2d_OptionalCastHit *result);

/** All that it runs into, the nearest first. */
f2d_Status f2d_world_cast_shape_all(
    f2d_WorldId world,
    f2d_ShapeId shape,
    f2d_Placement start,
    f2d_Vec2 translation,
    const f2d_QueryFilter *filter,
    f2d_CastHitArray *result);

/** The colliders that cover a point. */
f2d_Status f2d_world_overlap_point(
    f2d_WorldId world,
    f2d_Vec2 point,
    const f2d_QueryFilter *filter,
    f2d_ColliderIdArray *result);

/** The colliders whose shapes reach into an upright box. */
f2d_Status f2d_world_overlap_box(
    f2d_WorldId world,
    f2d_Aabb bounds,
    const f2d_QueryFilter *filter,
    f2d_ColliderIdArray *result);

/** The colliders that overlap a shape. */
f2d_Status f2d_world_overlap_shape(
    f2d_WorldId world,
    f2d_ShapeId shape,
    f2d_Placement at,
    const f2d_QueryFilter *filter,
    f2d_ColliderIdArray *result);

/** The nearest collider within some range of a point. */
f2d_Status f2d_world_closest_point(
    f2d_WorldId world,
    f2d_Vec2 point,
    float range,
    const f2d_QueryFilter *filter,
    f2d_OptionalClosestPoint *result);

/** Saves all that decides its future. */
f2d_Status f2d_world_snapshot(f2d_WorldId world, f2d_SnapshotId *result);

/** The same over an earlier snapshot, whose memory it reuses. */
f2d_Status f2d_world_snapshot_into(f2d_WorldId world, f2d_SnapshotId snapshot);

/** Goes back, or forward, to a snapshot of any world. The same calls then give the same bits as they did after it. */
f2d_Status f2d_world_restore(f2d_WorldId world, f2d_SnapshotId snapshot);

/* ---- Snapshot ---- */

/** Reads bytes that were saved in any language, on any machine, by this release or an earlier one. */
f2d_Status f2d_snapshot_from_bytes(f2d_ByteArray bytes, f2d_SnapshotId *result);

/** Frees it. */
f2d_Status f2d_snapshot_destroy(f2d_SnapshotId snapshot);

/** It as bytes, with a version and a checksum. */
f2d_Status f2d_snapshot_to_bytes(f2d_SnapshotId snapshot, f2d_ByteArray *result);

/** Whether a world goes on from it bit for bit. It does not from the bytes of another release. */
f2d_Status f2d_snapshot_is_exact(f2d_SnapshotId snapshot, bool *result);

/** About how many bytes of memory it takes. */
f2d_Status f2d_snapshot_memory_size(f2d_SnapshotId snapshot, uint32_t *result);

/* ---- Body ---- */

/** Whether it is still in its world. */
f2d_Status f2d_body_exists(f2d_BodyId body, bool *result);

/** A definition that would make another like it, where it is now. */
f2d_Status f2d_body_def(f2d_BodyId body, f2d_BodyDef *result);

/** What moves it. */
f2d_Status f2d_body_body_type(f2d_BodyId body, f2d_BodyType *result);

/** Where its origin is. */
f2d_Status f2d_body_position(f2d_BodyId body, f2d_Vec2 *result);

/** In radians, from x toward y, within half a turn of zero. */
f2d_Status f2d_body_angle(f2d_BodyId body, float *result);

/** The cosine and the sine of its angle. */
f2d_Status f2d_body_rotation(f2d_BodyId body, f2d_Vec2 *result);

/** Its position and its angle. */
f2d_Status f2d_body_pose(f2d_BodyId body, f2d_Placement *result);

/** Where it was, some share of the way through the last step. */
f2d_Status f2d_body_interpolated_pose(f2d_BodyId body, float share, f2d_Placement *result);

/** The box around its colliders, if it has any. */
f2d_Status f2d_body_bounds(f2d_BodyId body, f2d_OptionalAabb *result);

/** Of its center of mass, in units/s. */
f2d_Status f2d_body_velocity(f2d_BodyId body, f2d_Vec2 *result);

/** Of the part of it that is at a world point. */
f2d_Status f2d_body_velocity_at(f2d_BodyId body, f2d_Vec2 point, f2d_Vec2 *result);

/** In rad/s. */
f2d_Status f2d_body_spin(f2d_BodyId body, float *result);

/** In kg. It is zero unless it is dynamic. */
f2d_Status f2d_body_mass(f2d_BodyId body, float *result);

/** About its center of mass, in kg·units². */
f2d_Status f2d_body_inertia(f2d_BodyId body, float *result);

/** In the world. */
f2d_Status f2d_body_center_of_mass(f2d_BodyId body, f2d_Vec2 *result);

/** In its own frame. */
f2d_Status f2d_body_local_center_of_mass(f2d_BodyId body, f2d_Vec2 *result);

/** What replaces the mass of its colliders. */
f2d_Status f2d_body_mass_override(f2d_BodyId body, f2d_OptionalMassProperties *result);

/** Takes a point from its frame to the world. */
f2d_Status f2d_body_world_point(f2d_BodyId body, f2d_Vec2 local, f2d_Vec2 *result);

/** Takes a point from the world to its frame. */
f2d_Status f2d_body_local_point(f2d_BodyId body, f2d_Vec2 point, f2d_Vec2 *result);

/** Turns a vector from its frame to the world. */
f2d_Status f2d_body_world_vector(f2d_BodyId body, f2d_Vec2 local, f2d_Vec2 *result);

/** Turns a vector from the world to its frame. */
f2d_Status f2d_body_local_vector(f2d_BodyId body, f2d_Vec2 vector, f2d_Vec2 *result);

/** Whether it moves in the next step. */
f2d_Status f2d_body_is_awake(f2d_BodyId body, bool *result);

/** A disabled body neither moves nor collides. */
f2d_Status f2d_body_is_enabled(f2d_BodyId body, bool *result);

/** Whether it may fall asleep. */
f2d_Status f2d_body_can_sleep(f2d_BodyId body, bool *result);

/** Whether it is kept from turning. */
f2d_Status f2d_body_has_fixed_rotation(f2d_BodyId body, bool *result);

/** Whether it is kept from moving along x. */
f2d_Status f2d_body_has_fixed_x(f2d_BodyId body, bool *result);

/** Whether it is kept from moving along y. */
f2d_Status f2d_body_has_fixed_y(f2d_BodyId body, bool *result);

/** Whether it is swept along its whole path. */
f2d_Status f2d_body_is_continuous(f2d_BodyId body, bool *result);

/** Its top speed, in units/s. */
f2d_Status f2d_body_max_speed(f2d_BodyId body, f2d_OptionalFloat *result);

/** In 1/s. */
f2d_Status f2d_body_linear_damping(f2d_BodyId body, float *result);

/** In 1/s. */
f2d_Status f2d_body_angular_damping(f2d_BodyId body, float *result);

/** What gravity is multiplied by for it. */
f2d_Status f2d_body_gravity_scale(f2d_BodyId body, float *result);

/** What turns it into its flight. */
f2d_Status f2d_body_tail_drag(f2d_BodyId body, f2d_OptionalTailDrag *result);

/** The least number of substeps that it asks for. */
f2d_Status f2d_body_least_substeps(f2d_BodyId body, f2d_OptionalUint *result);

/** The number that it gets. */
f2d_Status f2d_body_substeps(f2d_BodyId body, uint32_t *result);

/** How it was solved in the last step. */
f2d_Status f2d_body_accuracy(f2d_BodyId body, f2d_Accuracy *result);

/** What has been applied to it for the next step, in kg·units/s². */
f2d_Status f2d_body_force(f2d_BodyId body, f2d_Vec2 *result);

/** The same, in kg·units²/s². */
f2d_Status f2d_body_torque(f2d_BodyId body, float *result);

/** The world point that it is being turned about. */
f2d_Status f2d_body_pivot(f2d_BodyId body, f2d_OptionalVec2 *result);

/** The share of its area that is in water. */
f2d_Status f2d_body_submerged(f2d_BodyId body, float *result);

/** The value that you gave it. */
f2d_Status f2d_body_user_data(f2d_BodyId body, uint64_t *result);

/** Its colliders. */
f2d_Status f2d_body_colliders(f2d_BodyId body, f2d_ColliderIdArray *result);

/** Its joints. */
f2d_Status f2d_body_joints(f2d_BodyId body, f2d_JointIdArray *result);

/** What it touches now. In each contact, `a` is its own collider. */
f2d_Status f2d_body_contacts(f2d_BodyId body, f2d_ContactArray *result);

/** Removes it, with its colliders and its joints. */
f2d_Status f2d_body_remove(f2d_BodyId body);

/** Gives it a collider. */
f2d_Status f2d_body_create_collider(
    f2d_BodyId body,
    f2d_ShapeId shape,
    const f2d_ColliderDef *def,
    f2d_ColliderId *result);

/** Carves, fills, slices or shatters it, and gives what is left unless that changes nothing. */
f2d_Status f2d_body_cut(f2d_BodyId body, const f2d_CutDef *cut, f2d_OptionalRemains *result);

/** Changes what moves it. */
f2d_Status f2d_body_set_body_type(f2d_BodyId body, f2d_BodyType body_type);

/** Puts it somewhere at once, through anything in between. */
f2d_Status f2d_body_teleport(f2d_BodyId body, f2d_Vec2 position, float angle);

/** Teleports it, and keeps its angle. */
f2d_Status f2d_body_set_position(f2d_BodyId body, f2d_Vec2 position);

/** Turns it at once, about its origin. */
f2d_Status f2d_body_set_angle(f2d_BodyId body, float angle);

/** Changes its velocity. */
f2d_Status f2d_body_set_velocity(f2d_BodyId body, f2d_Vec2 velocity);

/** Changes its spin. */
f2d_Status f2d_body_set_spin(f2d_BodyId body, float spin);

/** Replaces the mass of its colliders, or goes back to that. */
f2d_Status f2d_body_set_mass_override(f2d_BodyId body, f2d_OptionalMassProperties mass);

/** Enables or disables it. */
f2d_Status f2d_body_set_enabled(f2d_BodyId body, bool enabled);

/** Lets it sleep, or keeps it awake. */
f2d_Status f2d_body_set_can_sleep(f2d_BodyId body, bool can_sleep);

/** Keeps it from turning, or lets it. */
f2d_Status f2d_body_set_fixed_rotation(f2d_BodyId body, bool fixed);

/** Keeps it from moving along x, or lets it. */
f2d_Status f2d_body_set_fixed_x(f2d_BodyId body, bool fixed);

/** Keeps it from moving along y, or lets it. */
f2d_Status f2d_body_set_fixed_y(f2d_BodyId body, bool fixed);

/** Has it swept along its path, or not. */
f2d_Status f2d_body_set_continuous(f2d_BodyId body, bool continuous);

/** Changes its top speed. */
f2d_Status f2d_body_set_max_speed(f2d_BodyId body, f2d_OptionalFloat speed);

/** Changes the rate at which it loses velocity. */
f2d_Status f2d_body_set_linear_damping(f2d_BodyId body, float damping);

/** Changes the rate at which it loses spin. */
f2d_Status f2d_body_set_angular_damping(f2d_BodyId body, float damping);

/** Changes what gravity is multiplied by for it. */
f2d_Status f2d_body_set_gravity_scale(f2d_BodyId body, float scale);

/** Changes the drag on its tail. */
f2d_Status f2d_body_set_tail_drag(f2d_BodyId body, f2d_OptionalTailDrag drag);

/** Changes the least number of substeps that it asks for. */
f2d_Status f2d_body_set_least_substeps(f2d_BodyId body, f2d_OptionalUint substeps);

/** Changes the value that you gave it. */
f2d_Status f2d_body_set_user_data(f2d_BodyId body, uint64_t user_data);

/** Wakes it, and all that it touches. */
f2d_Status f2d_body_wake(f2d_BodyId body);

/** Puts it to sleep, with all that it touches. */
f2d_Status f2d_body_sleep(f2d_BodyId body);

/** Pushes its center of mass throughout the next step, in kg·units/s². */
f2d_Status f2d_body_apply_force(f2d_BodyId body, f2d_Vec2 force);

/** The same at a world point. */
f2d_Status f2d_body_apply_force_at(f2d_BodyId body, f2d_Vec2 force, f2d_Vec2 point);

/** The same as `apply_force`, but it leaves a sleeper alone and keeps nothing awake. */
f2d_Status f2d_body_apply_force_without_waking(f2d_BodyId body, f2d_Vec2 force);

/** Turns it throughout the next step, in kg·units²/s². */
f2d_Status f2d_body_apply_torque(f2d_BodyId body, float torque);

/** Takes back the forces and torques since the last step. */
f2d_Status f2d_body_clear_forces(f2d_BodyId body);

/** Strikes its center of mass, in kg·units/s. */
f2d_Status f2d_body_apply_impulse(f2d_BodyId body, f2d_Vec2 impulse);

/** The same at a world point. */
f2d_Status f2d_body_apply_impulse_at(f2d_BodyId body, f2d_Vec2 impulse, f2d_Vec2 point);

/** In kg·units²/s. */
f2d_Status f2d_body_apply_angular_impulse(f2d_BodyId body, float impulse);

/** Points its x axis at a target and sends it that way, in units/s. The aim ignores gravity. */
f2d_Status f2d_body_launch(f2d_BodyId body, f2d_Vec2 target, float speed);

/** Brings a static or kinematic body somewhere by the end of the next step. It pushes and carries things on its way. */
f2d_Status f2d_body_move_to(f2d_BodyId body, f2d_Vec2 position, float angle);

/** Turns such a body about a world point during the next step, along its arc, by some radians. */
f2d_Status f2d_body_turn_about(f2d_BodyId body, f2d_Vec2 point, float angle);

/** Keeps it turning about a world point, in rad/s. */
f2d_Status f2d_body_spin_about(f2d_BodyId body, f2d_Vec2 point, float rate);

/* ---- Collider ---- */

/** Whether it is still in its world. */
f2d_Status f2d_collider_exists(f2d_ColliderId collider, bool *result);

/** Its settings. */
f2d_Status f2d_collider_def(f2d_ColliderId collider, f2d_ColliderDef *result);

/** Its body. */
f2d_Status f2d_collider_body(f2d_ColliderId collider, f2d_BodyId *result);

/** Its shape, in its body's frame. */
f2d_Status f2d_collider_shape(f2d_ColliderId collider, f2d_ShapeId *result);

/** The box around it, in the world. */
f2d_Status f2d_collider_bounds(f2d_ColliderId collider, f2d_Aabb *result);

/** What it adds to its body. */
f2d_Status f2d_collider_mass_properties(f2d_ColliderId collider, f2d_MassProperties *result);

/** The value that you gave it. */
f2d_Status f2d_collider_user_data(f2d_ColliderId collider, uint64_t *result);

/** What is in it, if it is a sensor or an area, and else those that it is in. */
f2d_Status f2d_collider_overlaps(f2d_ColliderId collider, f2d_ColliderIdArray *result);

/** Whether it covers a world point. */
f2d_Status f2d_collider_contains_point(f2d_ColliderId collider, f2d_Vec2 point, bool *result);

/** Its point that is nearest to a world point. */
f2d_Status f2d_collider_closest_point(f2d_ColliderId collider, f2d_Vec2 point, f2d_ClosestPoint *result);

/** Where a ray enters it. */
f2d_Status f2d_collider_cast_ray(
    f2d_ColliderId collider,
    f2d_Vec2 origin,
    f2d_Vec2 translation,
    f2d_OptionalCastHit *result);

/** Where a moving shape runs into it. */
f2d_Status f2d_collider_cast_shape(
    f2d_ColliderId collider,
    f2d_ShapeId shape,
    f2d_Placement start,
    f2d_Vec2 translation,
    f2d_OptionalCastHit *result);

/** Whether a shape overlaps it. */
f2d_Status f2d_collider_overlaps_shape(f2d_ColliderId collider, f2d_ShapeId shape, f2d_Placement at, bool *result);

/** Takes it off its body. */
f2d_Status f2d_collider_remove(f2d_ColliderId collider);

/** Changes its settings, in place. */
f2d_Status f2d_collider_set_def(f2d_ColliderId collider, const f2d_ColliderDef *def);

/** Changes its shape, in place. */
f2d_Status f2d_collider_set_shape(f2d_ColliderId collider, f2d_ShapeId shape);

/* ---- Joint ---- */

/** Whether it has neither broken nor been removed. */
f2d_Status f2d_joint_exists(f2d_JointId joint, bool *result);

/** Its settings, with its anchors and axis in its bodies' frames. */
f2d_Status f2d_joint_def(f2d_JointId joint, f2d_JointDef *result);

/** Where it holds its first body, in the world. */
f2d_Status f2d_joint_world_anchor_a(f2d_JointId joint, f2d_Vec2 *result);

/** Where it holds its second. */
f2d_Status f2d_joint_world_anchor_b(f2d_JointId joint, f2d_Vec2 *result);

/** The way that it slides, in the world. */
f2d_Status f2d_joint_world_axis(f2d_JointId joint, f2d_Vec2 *result);

/** The second body's angle less the first's and the reference angle, in radians. Whole turns count. */
f2d_Status f2d_joint_angle(f2d_JointId joint, float *result);

/** How far the second anchor is from the first, along the axis. */
f2d_Status f2d_joint_translation(f2d_JointId joint, float *result);

/** The distance between its anchors. */
f2d_Status f2d_joint_distance(f2d_JointId joint, float *result);

/** How fast its angle changes, in rad/s. */
f2d_Status f2d_joint_spin(f2d_JointId joint, float *result);

/** How fast its travel or its length changes, in units/s. */
f2d_Status f2d_joint_speed(f2d_JointId joint, float *result);

/** Its mean force on the second body over the last step, in kg·units/s². */
f2d_Status f2d_joint_force(f2d_JointId joint, f2d_Vec2 *result);

/** Its mean torque on that body, in kg·units²/s². */
f2d_Status f2d_joint_torque(f2d_JointId joint, float *result);

/** The force or torque that its motor spent. */
f2d_Status f2d_joint_motor_effort(f2d_JointId joint, float *result);

/** How far it is from holding, in units. */
f2d_Status f2d_joint_linear_error(f2d_JointId joint, float *result);

/** The same in radians. */
f2d_Status f2d_joint_angular_error(f2d_JointId joint, float *result);

/** Whether a sticky collider made it. */
f2d_Status f2d_joint_is_stuck(f2d_JointId joint, bool *result);

/** The value that you gave it. */
f2d_Status f2d_joint_user_data(f2d_JointId joint, uint64_t *result);

/** Removes it, and wakes its bodies. */
f2d_Status f2d_joint_remove(f2d_JointId joint);

/** Changes any of its settings but its kind and its bodies. If they differ, its bodies wake. */
f2d_Status f2d_joint_set_def(f2d_JointId joint, const f2d_JointDef *def);

/* ---- Character ---- */

/** Whether a body is a character. */
f2d_Status f2d_character_exists(f2d_BodyId character, bool *result);

/** Its settings. */
f2d_Status f2d_character_def(f2d_BodyId character, f2d_CharacterDef *result);

/** What it stands on. */
f2d_Status f2d_character_ground(f2d_BodyId character, f2d_OptionalCharacterContact *result);

/** Whether it stands on anything. */
f2d_Status f2d_character_is_grounded(f2d_BodyId character, bool *result);

/** What it touches beside it, even at rest. */
f2d_Status f2d_character_wall(f2d_BodyId character, f2d_OptionalCharacterContact *result);

/** What it touches over it. */
f2d_Status f2d_character_ceiling(f2d_BodyId character, f2d_OptionalCharacterContact *result);

/** All that it touches. */
f2d_Status f2d_character_contacts(f2d_BodyId character, f2d_CharacterContactArray *result);

/** What stopped or shoved it in the last step. */
f2d_Status f2d_character_hits(f2d_BodyId character, f2d_CharacterContactArray *result);

/** The water that it is in. */
f2d_Status f2d_character_water(f2d_BodyId character, f2d_OptionalColliderId *result);

/** Whether it is caught between things that leave it no room. */
f2d_Status f2d_character_is_squeezed(f2d_BodyId character, bool *result);

/** Whether it moves without gravity. */
f2d_Status f2d_character_is_flying(f2d_BodyId character, bool *result);

/** The speed that it was told to walk at, in units/s. */
f2d_Status f2d_character_walk_speed(f2d_BodyId character, float *result);

/** Upward, in units/s. */
f2d_Status f2d_character_vertical_speed(f2d_BodyId character, float *result);

/** In units/s. One that is set, as for a dash, lasts as a knock does. */
f2d_Status f2d_character_velocity(f2d_BodyId character, f2d_Vec2 *result);

/** In kg. */
f2d_Status f2d_character_mass(f2d_BodyId character, float *result);

/** Makes a kinematic body a character, or changes the settings of one. Its solid colliders are its shape. */
f2d_Status f2d_character_set_def(f2d_BodyId character, const f2d_CharacterDef *def);

/** Makes it a plain kinematic body again. */
f2d_Status f2d_character_remove(f2d_BodyId character);

/** Keeps it going to its right, in units/s, or to its left if that is negative. */
f2d_Status f2d_character_walk(f2d_BodyId character, float speed);

/** Sets its upward speed, in the air too. */
f2d_Status f2d_character_jump(f2d_BodyId character, float speed);

/** Has it move without gravity, until it walks or jumps. */
f2d_Status f2d_character_fly(f2d_BodyId character, f2d_Vec2 velocity);

/** Gives it a velocity. */
f2d_Status f2d_character_set_velocity(f2d_BodyId character, f2d_Vec2 velocity);

/** Lets it fall through the one-way collider that it stands on. */
f2d_Status f2d_character_drop_through(f2d_BodyId character);

/** Turns which way is up for it, as on a planet. */
f2d_Status f2d_character_turn_up(f2d_BodyId character, f2d_Vec2 up);

/* ---- Shape ---- */

/** A disc about the origin. */
f2d_Status f2d_shape_circle(float radius, f2d_ShapeId *result);

/** A centered rectangle, of its full width and height. */
f2d_Status f2d_shape_rectangle(float width, float height, f2d_ShapeId *result);

/** A centered ellipse. */
f2d_Status f2d_shape_ellipse(float radius_x, float radius_y, f2d_ShapeId *result);

/** All that is within a radius of the line between two points. */
f2d_Status f2d_shape_capsule(f2d_Vec2 a, f2d_Vec2 b, float radius, f2d_ShapeId *result);

/** A line with no thickness and no mass. */
f2d_Status f2d_shape_segment(f2d_Vec2 a, f2d_Vec2 b, f2d_ShapeId *result);

/** A convex polygon of any vertex count, in either winding. */
f2d_Status f2d_shape_convex(f2d_Vec2Array points, f2d_ShapeId *result);

/** The convex polygon around some points. */
f2d_Status f2d_shape_convex_hull(f2d_Vec2Array points, f2d_ShapeId *result);

/** Any solid: concave, with holes, or of separate parts. */
f2d_Status f2d_shape_outline(f2d_OutlineId outline, f2d_ShapeId *result);

/** A chain of lines with no mass, smooth at its joins. A one-sided one that runs toward x is solid from the side of
 * y. */
f2d_Status f2d_shape_polyline(f2d_Vec2Array points, bool closed, bool one_sided, f2d_ShapeId *result);

/** Frees it. The colliders that were made of it stay as they are. */
f2d_Status f2d_shape_destroy(f2d_ShapeId shape);

/** A new one that is grown by a radius. */
f2d_Status f2d_shape_rounded(f2d_ShapeId shape, float radius, f2d_ShapeId *result);

/** A new one that is turned by some radians, and then moved. */
f2d_Status f2d_shape_placed(f2d_ShapeId shape, f2d_Vec2 offset, float angle, f2d_ShapeId *result);

/** A new one that is stretched about the origin. A negative factor mirrors it. */
f2d_Status f2d_shape_scaled(f2d_ShapeId shape, f2d_Vec2 factors, f2d_ShapeId *result);

/** The solid that it covers. Its arcs become edges that stray by at most a tolerance. */
f2d_Status f2d_shape_to_outline(f2d_ShapeId shape, float tolerance, f2d_OutlineId *result);

/** What it is. */
f2d_Status f2d_shape_kind(f2d_ShapeId shape, f2d_ShapeKind *result);

/** How far it reaches beyond its points. */
f2d_Status f2d_shape_radius(f2d_ShapeId shape, float *result);

/** Its points, or all of an outline's rings end to end. */
f2d_Status f2d_shape_points(f2d_ShapeId shape, f2d_Vec2Array *result);

/** Its points, ring by ring. */
f2d_Status f2d_shape_rings(f2d_ShapeId shape, f2d_Vec2ArrayArray *result);

/** Whether it is a polyline whose last point joins its first. */
f2d_Status f2d_shape_is_closed(f2d_ShapeId shape, bool *result);

/** Whether it is a polyline that is solid from one side. */
f2d_Status f2d_shape_is_one_sided(f2d_ShapeId shape, bool *result);

/** How many edges it has. */
f2d_Status f2d_shape_edge_count(f2d_ShapeId shape, uint32_t *result);

/** The two ends of an edge, or none if it has no such edge. */
f2d_Status f2d_shape_edge(f2d_ShapeId shape, uint32_t index, f2d_Vec2Array *result);

/** The box around it. */
f2d_Status f2d_shape_bounds(f2d_ShapeId shape, f2d_Aabb *result);

/** What it weighs at some density, in kg/units². */
f2d_Status f2d_shape_mass_properties(f2d_ShapeId shape, float density, f2d_MassProperties *result);

/** How it lies to another. */
f2d_Status f2d_shape_separation(
    f2d_ShapeId shape,
    f2d_Placement at,
    f2d_ShapeId other,
    f2d_Placement other_at,
    f2d_Separation *result);

/** Where it first meets another, as each goes from one placement to the next. */
f2d_Status f2d_shape_time_of_impact(
    f2d_ShapeId shape,
    f2d_Placement from,
    f2d_Placement to,
    f2d_ShapeId other,
    f2d_Placement other_from,
    f2d_Placement other_to,
    f2d_OptionalImpact *result);

/* ---- Outline ---- */

/** What is inside some rings, by the even-odd rule. They may have either winding, and may cross. */
f2d_Status f2d_outline_create(f2d_Vec2ArrayArray rings, f2d_OutlineId *result);

/** The same by any rule. */
f2d_Status f2d_outline_with_fill_rule(f2d_Vec2ArrayArray rings, f2d_FillRule rule, f2d_OutlineId *result);

/** What any of some outlines covers. */
f2d_Status f2d_outline_union(f2d_OutlineIdArray outlines, f2d_OutlineId *result);

/** Frees it. */
f2d_Status f2d_outline_destroy(f2d_OutlineId outline);

/** What it covers and another does not, unless that is nothing. */
f2d_Status f2d_outline_difference(f2d_OutlineId outline, f2d_OutlineId other, f2d_OptionalOutlineId *result);

/** What both cover, unless that is nothing. */
f2d_Status f2d_outline_intersection(f2d_OutlineId outline, f2d_OutlineId other, f2d_OptionalOutlineId *result);

/** It grown by a distance, or shrunk if that is negative. Arcs become edges that stray by at most a tolerance. */
f2d_Status f2d_outline_offset(f2d_OutlineId outline, float distance, float tolerance, f2d_OptionalOutlineId *result);

/** It without detail that is finer than a tolerance. */
f2d_Status f2d_outline_simplified(f2d_OutlineId outline, float tolerance, f2d_OutlineId *result);

/** What a line through some points parts it into. */
f2d_Status f2d_outline_split(f2d_OutlineId outline, f2d_Vec2Array stroke, f2d_OutlineIdArray *result);

/** One for each connected part, with its holes. */
f2d_Status f2d_outline_parts(f2d_OutlineId outline, f2d_OutlineIdArray *result);

/** Part by part: an outer ring, and then its holes. */
f2d_Status f2d_outline_rings(f2d_OutlineId outline, f2d_Vec2ArrayArray *result);

/** Convex polygons of at most so many vertices that cover it exactly. */
f2d_Status f2d_outline_convex_pieces(f2d_OutlineId outline, uint32_t max_vertices, f2d_Vec2ArrayArray *result);

/** In square units. */
f2d_Status f2d_outline_area(f2d_OutlineId outline, float *result);

/** The center of its area. */
f2d_Status f2d_outline_centroid(f2d_OutlineId outline, f2d_Vec2 *result);

/** About that center, at a density of one, in units⁴. */
f2d_Status f2d_outline_inertia(f2d_OutlineId outline, float *result);

#ifdef __cplusplus
}
#endif

#endif
