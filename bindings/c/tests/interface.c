/* What the interface promises beside the physics. It prints the hash of the pinned pyramid, as built through C. */

#include "expect.h"

#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <pthread.h>

static const float STEP = 1.0F / 60;

static f2d_WorldId new_world(void) {
    f2d_WorldDef def = f2d_default_world_def();
    f2d_WorldId world;
    OK(f2d_world_create(&def, &world));
    return world;
}

static f2d_BodyDef dynamic(float x, float y) {
    f2d_BodyDef def = f2d_default_body_def();
    def.body_type = F2D_BODY_TYPE_DYNAMIC;
    def.position = (f2d_Vec2){x, y};
    return def;
}

/* With no height, it is a ball of that radius. */
static f2d_BodyId add(f2d_WorldId world, f2d_BodyDef def, f2d_Vec2 size, f2d_ColliderDef material) {
    f2d_BodyId body;
    f2d_ShapeId shape;
    f2d_ColliderId collider;
    OK(f2d_world_create_body(world, &def, &body));
    OK(size.y > 0 ? f2d_shape_rectangle(size.x, size.y, &shape) : f2d_shape_circle(size.x, &shape));
    OK(f2d_body_create_collider(body, shape, &material, &collider));
    OK(f2d_shape_destroy(shape));
    return body;
}

static f2d_BodyId add_box(f2d_WorldId world, float x, float y) {
    return add(world, dynamic(x, y), (f2d_Vec2){1, 1}, f2d_default_collider_def());
}

static void add_ground(f2d_WorldId world, bool is_hooked) {
    f2d_BodyDef def = f2d_default_body_def();
    f2d_ColliderDef material = f2d_default_collider_def();
    def.position.y = -1;
    material.hooked = is_hooked;
    add(world, def, (f2d_Vec2){400, 2}, material);
}

static uint64_t hash_of(f2d_WorldId world) {
    uint64_t hash = 0;
    OK(f2d_world_state_hash(world, &hash));
    return hash;
}

static void mistakes_are_refused_and_change_nothing(void) {
    const f2d_WorldId world = new_world();
    const f2d_WorldId other = new_world();
    const f2d_BodyId gone = add_box(world, 0, 0);
    OK(f2d_body_remove(gone));
    const f2d_BodyId body = add_box(world, 0, 0);
    const f2d_BodyId foreign = add_box(other, 0, 0);
    const uint64_t hash = hash_of(world);

    f2d_BodyDef def = f2d_default_body_def();
    f2d_BodyId made;
    f2d_Vec2 point;
    REFUSED(f2d_world_create_body(world, NULL, &made), NULL_POINTER, "f2d_world_create_body");
    REFUSED(f2d_world_create_body(world, &def, NULL), NULL_POINTER, "result");
    REFUSED(f2d_body_position(gone, &point), STALE_ID, "body");
    REFUSED(f2d_body_position((f2d_BodyId){0}, &point), STALE_ID, "world");
    REFUSED(f2d_body_set_velocity(body, (f2d_Vec2){NAN, 0}), INVALID_VALUE, "velocity");
    REFUSED(f2d_body_set_body_type(body, 3), INVALID_VALUE, "BodyType");
    REFUSED(f2d_character_jump(body, 1), UNSUPPORTED, "character");

    f2d_JointDef hinge = f2d_default_joint_def();
    f2d_JointId joint;
    hinge.body_a = body;
    hinge.body_b = foreign;
    REFUSED(f2d_world_create_joint(world, &hinge, &joint), STALE_ID, "another world");

    f2d_ShapeId shape;
    f2d_SnapshotId snapshot;
    REFUSED(f2d_shape_convex((f2d_Vec2Array){NULL, 3}, &shape), NULL_POINTER, "array");
    REFUSED(f2d_shape_convex((f2d_Vec2Array){&point, SIZE_MAX}, &shape), INVALID_VALUE, "count");
    REFUSED(f2d_shape_destroy((f2d_ShapeId){world.index, world.generation}), STALE_ID, "shape");
    REFUSED(f2d_snapshot_from_bytes((f2d_ByteArray){(const uint8_t *)"junk", 4}, &snapshot), BAD_SNAPSHOT, "snapshot");
    EXPECT(hash_of(world) == hash);

    /* A new world takes the old one's place, and must not answer to its ids. */
    OK(f2d_world_destroy(other));
    const f2d_WorldId heir = new_world();
    add_box(heir, 0, 0);
    EXPECT(heir.index == other.index);
    REFUSED(f2d_body_position(foreign, &point), STALE_ID, "destroyed");
    REFUSED(f2d_world_destroy(other), STALE_ID, "destroyed");
    OK(f2d_world_destroy(heir));
    OK(f2d_world_destroy(world));
}

/* The definition is on the heap, so that a byte too many is seen by a sanitizer. */
static void a_definition_from_an_older_header_gets_the_defaults_of_later_fields(void) {
    const f2d_WorldId world = new_world();
    const uint32_t size = offsetof(f2d_BodyDef, gravity_scale);
    void *old = calloc(1, size);
    f2d_BodyId body;
    EXPECT(old != NULL);
    REFUSED(f2d_world_create_body(world, old, &body), INVALID_VALUE, "f2d_default_");

    f2d_BodyDef def = dynamic(3, 4);
    def.size = size;
    memcpy(old, &def, size);
    OK(f2d_world_create_body(world, old, &body));
    OK(f2d_body_def(body, old));
    EXPECT(memcmp(old, &def, size) == 0);
    free(old);

    def = f2d_default_body_def();
    OK(f2d_body_def(body, &def));
    EXPECT(def.position.y == 4 && def.gravity_scale == 1 && def.enabled);
    def.size += 8;
    REFUSED(f2d_world_create_body(world, &def, &body), UNSUPPORTED, "later version");
    OK(f2d_world_destroy(world));
}

static void let_through(f2d_ContactDraft *contact, void *calls) {
    float mass = 0;
    REFUSED(f2d_body_mass(contact->body_a, &mass), BUSY, "in use");
    contact->enabled = false;
    ++*(int *)calls;
}

static void only_dynamic(f2d_Candidate *candidate, void *context) {
    (void)context;
    f2d_BodyId body;
    f2d_BodyType type = 0;
    OK(f2d_collider_body(candidate->collider, &body));
    OK(f2d_body_body_type(body, &type));
    REFUSED(f2d_body_remove(body), BUSY, "in use");
    candidate->is_accepted = type == F2D_BODY_TYPE_DYNAMIC;
}

static void callbacks_decide_and_cannot_change_the_world(void) {
    const f2d_WorldId world = new_world();
    add_ground(world, true);
    const f2d_BodyId box = add_box(world, 0, 0.5F);
    int calls = 0;
    for (int step = 0; step < 60; step++) {
        OK(f2d_world_step_with(world, STEP, (f2d_ContactDraftCallback){let_through, &calls}));
    }
    f2d_QueryFilter filter = f2d_default_query_filter();
    f2d_OptionalCastHit hit;
    filter.accepts.call = only_dynamic;
    OK(f2d_world_cast_ray(world, (f2d_Vec2){0, 5}, (f2d_Vec2){0, -20}, &filter, &hit));
    EXPECT(calls > 0 && hit.is_set && F2D_SAME_ID(hit.value.body, box) && hit.value.point.y < -3);
    OK(f2d_world_destroy(world));
}

static void churn(int rounds) {
    const f2d_WorldId world = new_world();
    for (int round = 0; round < rounds; round++) {
        f2d_BodyId bodies[100];
        for (int i = 0; i < 100; i++) {
            bodies[i] = add_box(world, 0.9F * (float)i, 0);
        }
        OK(f2d_world_step(world, STEP));
        f2d_WorldId copy;
        f2d_TouchArray touches;
        OK(f2d_world_clone(world, &copy));
        OK(f2d_world_contacts_begun(world, &touches));
        OK(f2d_world_destroy(copy));
        for (int i = 0; i < 100; i++) {
            OK(f2d_body_remove(bodies[i]));
        }
    }
    OK(f2d_world_step(world, STEP));
    OK(f2d_world_destroy(world));
}

/* A sanitizer replaces the allocator, and then finds leaks by itself. */
static void memory_is_level_over_100000_bodies_and_1000_worlds(void) {
    churn(10);
    const size_t before = mallinfo2().uordblks;
    churn(1000);
    EXPECT(mallinfo2().uordblks <= before + 65536);
}

typedef struct Crew {
    pthread_t threads[1024];
    f2d_HelperId helpers[1024];
    int count;
} Crew;

static void *help(void *helper) {
    OK(f2d_helper_run(*(f2d_HelperId *)helper));
    return NULL;
}

static void spawn(f2d_Task *task, void *context) {
    Crew *crew = context;
    EXPECT(crew->count < 1024);
    crew->helpers[crew->count] = task->helper;
    EXPECT(pthread_create(&crew->threads[crew->count], NULL, help, &crew->helpers[crew->count]) == 0);
    crew->count++;
}

static uint64_t pyramid(Crew *crew) {
    const f2d_WorldId world = new_world();
    if (crew != NULL) {
        OK(f2d_world_lend_threads(world, 1, (f2d_TaskCallback){spawn, crew}));
    }
    add_ground(world, false);
    for (int row = 0; row < 52; row++) {
        for (int i = row; i < 52; i++) {
            add_box(world, (float)i - (0.5F * (float)(row + 52)), 0.5F + (float)row);
        }
    }
    f2d_BodyDef ball = dynamic(-30, 20);
    f2d_ColliderDef heavy = f2d_default_collider_def();
    ball.velocity.x = 40;
    heavy.density = 5;
    add(world, ball, (f2d_Vec2){1.5F, 0}, heavy);
    for (int step = 0; step < 40; step++) {
        OK(f2d_world_step(world, STEP));
    }
    const uint64_t hash = hash_of(world);
    OK(f2d_world_destroy(world));
    return hash;
}

int main(void) {
    mistakes_are_refused_and_change_nothing();
    a_definition_from_an_older_header_gets_the_defaults_of_later_fields();
    callbacks_decide_and_cannot_change_the_world();
    memory_is_level_over_100000_bodies_and_1000_worlds();

    static Crew crew;
    const uint64_t hash = pyramid(NULL);
    EXPECT(pyramid(&crew) == hash && crew.count > 0);
    for (int i = 0; i < crew.count; i++) {
        EXPECT(pthread_join(crew.threads[i], NULL) == 0);
    }
    printf("%016" PRIx64 "\n", hash);
    return EXIT_SUCCESS;
}
