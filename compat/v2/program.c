/* A program of the release that first had a C interface. It is built with the header beside it and with today's, and is
 * linked with today's library. */

#include <assert.h>
#include <fulcrum2d.h>
#include <math.h>

#define OK(call) assert((call) == F2D_STATUS_OK)

static f2d_BodyId add(f2d_WorldId world, f2d_BodyType type, f2d_Vec2 at, f2d_ShapeId shape, f2d_ColliderDef material) {
    f2d_BodyDef def = f2d_default_body_def();
    f2d_BodyId body;
    f2d_ColliderId collider;
    def.body_type = type;
    def.position = at;
    def.user_data = 7;
    OK(f2d_world_create_body(world, &def, &body));
    OK(f2d_body_create_collider(body, shape, &material, &collider));
    return body;
}

static f2d_Vec2 position(f2d_BodyId body) {
    f2d_Vec2 point;
    OK(f2d_body_position(body, &point));
    return point;
}

int main(void) {
    f2d_WorldDef world_def = f2d_default_world_def();
    f2d_WorldId world;
    world_def.gravity = (f2d_OptionalVec2){true, {0, -10}};
    OK(f2d_world_create(&world_def, &world));

    const f2d_Vec2 ring[] = {{-20, -2}, {20, -2}, {20, 0}, {-20, 0}};
    const f2d_Vec2Array rings[] = {{ring, 4}};
    f2d_OutlineId outline;
    f2d_ShapeId slab, box, pool;
    OK(f2d_outline_create((f2d_Vec2ArrayArray){rings, 1}, &outline));
    OK(f2d_shape_outline(outline, &slab));
    OK(f2d_shape_rectangle(1, 1, &box));
    OK(f2d_shape_rectangle(10, 10, &pool));

    const f2d_ColliderDef plain = f2d_default_collider_def();
    f2d_ColliderDef water = plain;
    water.area.is_set = water.area.value.water.is_set = true;
    const f2d_BodyId ground = add(world, F2D_BODY_TYPE_STATIC, (f2d_Vec2){0, 0}, slab, plain);
    add(world, F2D_BODY_TYPE_STATIC, (f2d_Vec2){40, -5}, pool, water);
    const f2d_BodyId crate = add(world, F2D_BODY_TYPE_DYNAMIC, (f2d_Vec2){0, 3}, box, plain);
    const f2d_BodyId boat = add(world, F2D_BODY_TYPE_DYNAMIC, (f2d_Vec2){40, 0}, box, plain);
    const f2d_BodyId walker = add(world, F2D_BODY_TYPE_KINEMATIC, (f2d_Vec2){5, 0.5f}, box, plain);
    const f2d_CharacterDef gait = f2d_default_character_def();
    OK(f2d_character_set_def(walker, &gait));
    OK(f2d_character_walk(walker, 1));

    f2d_JointDef hinge = f2d_default_joint_def();
    f2d_JointId joint;
    hinge.body_a = ground;
    hinge.body_b = add(world, F2D_BODY_TYPE_DYNAMIC, (f2d_Vec2){-5, 5}, box, plain);
    hinge.motor = (f2d_OptionalMotor){true, {1, 100}};
    OK(f2d_world_create_joint(world, &hinge, &joint));

    f2d_SnapshotId snapshot;
    OK(f2d_world_snapshot(world, &snapshot));
    uint64_t hashes[2];
    for (int round = 0; round < 2; round++) {
        size_t landings = 0;
        OK(f2d_world_restore(world, snapshot));
        for (int step = 0; step < 120; step++) {
            f2d_HitArray hits;
            OK(f2d_world_step(world, 1.0f / 60));
            OK(f2d_world_hits(world, &hits));
            for (size_t i = 0; i < hits.count; i++) {
                landings += hits.items[i].body_user_data_a == 7 && fabsf(hits.items[i].approach_speed - 7.07f) < 0.3f;
            }
        }
        assert(landings == 1);
        OK(f2d_world_state_hash(world, &hashes[round]));
    }
    assert(hashes[0] == hashes[1]);
    assert(fabsf(position(crate).y - 0.5f) < 0.02f && fabsf(position(boat).y) < 0.05f && fabsf(position(walker).x - 7) < 0.05f);

    float angle;
    OK(f2d_joint_angle(joint, &angle));
    OK(f2d_joint_def(joint, &hinge));
    assert(fabsf(angle - 2) < 0.05f && hinge.kind == F2D_JOINT_KIND_REVOLUTE && hinge.motor.value.max_effort == 100);

    f2d_QueryFilter filter = f2d_default_query_filter();
    f2d_OptionalCastHit hit;
    OK(f2d_world_cast_ray(world, (f2d_Vec2){0, 9}, (f2d_Vec2){0, -20}, &filter, &hit));
    assert(hit.is_set && F2D_SAME_ID(hit.value.body, crate));

    f2d_CutDef cut = f2d_default_cut_def();
    f2d_OptionalRemains remains;
    cut.shape = (f2d_OptionalShapeId){true, box};
    cut.position = (f2d_Vec2){-10, 0};
    OK(f2d_body_cut(ground, &cut, &remains));
    assert(remains.is_set && fabsf(remains.value.lost_area - 0.5f) < 0.01f);

    f2d_ExplosionDef blast = f2d_default_explosion_def();
    f2d_Vec2 velocity;
    blast.center = (f2d_Vec2){-1, 0.5f};
    blast.radius = blast.impulse = 3;
    OK(f2d_world_explode(world, &blast, &filter));
    OK(f2d_body_velocity(crate, &velocity));
    assert(velocity.x > 1);

    OK(f2d_body_remove(crate));
    assert(f2d_body_wake(crate) == F2D_STATUS_STALE_ID && strlen(f2d_last_error()) > 0);
    OK(f2d_snapshot_destroy(snapshot));
    OK(f2d_outline_destroy(outline));
    OK(f2d_shape_destroy(slab));
    OK(f2d_shape_destroy(box));
    OK(f2d_shape_destroy(pool));
    OK(f2d_world_destroy(world));
    return 0;
}
