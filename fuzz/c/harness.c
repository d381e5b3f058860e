/* Calls the functions of the C interface in the order, and with the values, that some bytes spell. Pointers are null or
 * sound, and all else may be anything. The build script writes the part that follows from the header. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "fulcrum2d.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const uint8_t *next, *end;

static uint8_t byte(void) { return next < end ? *next++ : 0; }

static void take_bool(bool *value) { *value = byte() & 1; }

static void take_bytes(void *value, size_t count) {
    for (size_t i = 0; i < count; i++) ((uint8_t *)value)[i] = byte();
}

/* Numbers are mostly small, so that calls succeed and later ones have something to work on. */
static void take_float(float *value) {
    static const float EDGES[] = {-0.0f, 1e-30f, 1e-4f, 1e4f, 1e9f, -1e9f, FLT_MAX, INFINITY, -INFINITY, NAN};
    uint8_t choice = byte();
    if (choice < 240) *value = (float)(choice < 160 ? choice : 160 - choice) / 16;
    else if (choice < 250) *value = EDGES[choice - 240];
    else take_bytes(value, sizeof *value);
}

#define WHOLE(type)                                                                                                    \
    static void take_##type(type *value) {                                                                             \
        uint8_t choice = byte();                                                                                       \
        *value = choice % 16;                                                                                          \
        if (choice >= 240) take_bytes(value, sizeof *value);                                                           \
    }
WHOLE(uint8_t) WHOLE(uint32_t) WHOLE(int32_t) WHOLE(uint64_t)

/* An id is one that a call has given, which may be stale by now, or else any bytes. */
#define ID(type)                                                                                                       \
    static type all_##type[256];                                                                                       \
    static size_t count_##type;                                                                                        \
    static void keep_##type(type id) { all_##type[count_##type++] = id; }                                              \
    static void take_##type(type *id) {                                                                                \
        uint8_t choice = byte();                                                                                       \
        if (count_##type && choice < 250) *id = all_##type[count_##type - 1 - choice % count_##type];                  \
        else take_bytes(id, sizeof *id);                                                                               \
    }

/* Each array is an allocation of its own, so that the sanitizer sees a read past its end. */
static void *arrays[4096];
static size_t array_count;

#define ARRAY(type, item)                                                                                              \
    static void take_##type(type *array) {                                                                             \
        uint8_t choice = byte();                                                                                       \
        array->count = choice % 8;                                                                                     \
        array->items = NULL;                                                                                           \
        if (choice >= 248 || array_count == COUNT(arrays)) return;                                                     \
        item *items = arrays[array_count++] = calloc(array->count, sizeof(item));                                      \
        for (size_t i = 0; i < array->count; i++) take_##item(&items[i]);                                              \
        array->items = items;                                                                                          \
    }

static void call_any(void);

/* A callback changes what it is lent, and calls back into the interface. */
#define CALLBACK(type, argument)                                                                                       \
    static void on_##type(argument *lent, void *context) {                                                             \
        (void)context;                                                                                                 \
        if (byte() & 1) take_##argument(lent);                                                                         \
        if (byte() & 1) call_any();                                                                                    \
    }                                                                                                                  \
    static void take_##type(type *callback) { callback->call = byte() & 1 ? on_##type : NULL; }

/* Now and then a null pointer. */
#define OR_NULL(value) (byte() == 255 ? NULL : &(value))

#include "calls.c"

static size_t calls_left;

static void call_any(void) {
    if (calls_left == 0) return;
    calls_left--;
    if (call(byte() % FUNCTION_COUNT) == F2D_STATUS_INTERNAL || !f2d_last_error()) abort();
}

/* Two boxes on the ground, so that there is something to call on. */
static f2d_WorldId start(void) {
    f2d_WorldDef settings = f2d_default_world_def();
    f2d_ColliderDef material = f2d_default_collider_def();
    f2d_WorldId world;
    f2d_ShapeId box;
    if (f2d_world_create(&settings, &world) || f2d_shape_rectangle(2, 1, &box)) abort();
    keep_f2d_WorldId(world);
    keep_f2d_ShapeId(box);
    for (int i = 0; i < 3; i++) {
        f2d_BodyDef def = f2d_default_body_def();
        f2d_BodyId body;
        f2d_ColliderId collider;
        def.body_type = i ? F2D_BODY_TYPE_DYNAMIC : F2D_BODY_TYPE_STATIC;
        def.position.y = (float)i;
        if (f2d_world_create_body(world, &def, &body) || f2d_body_create_collider(body, box, &material, &collider)) abort();
        keep_f2d_BodyId(body);
        keep_f2d_ColliderId(collider);
    }
    return world;
}

void fuzz_calls(const uint8_t *bytes, size_t count) {
    next = bytes, end = bytes + count, calls_left = 100;
    f2d_WorldId world = start();
    while (next < end && calls_left) call_any();
    for (int i = 0; i < 2; i++)
        if (f2d_world_step(world, 0.02f) == F2D_STATUS_INTERNAL) abort();
    destroy_all();
    while (array_count) free(arrays[--array_count]);
}
