/* An arrow is shot at a target that hangs from a hinge, and sticks in it. */

#include <fulcrum2d.h>
#include <stdio.h>
#include <stdlib.h>

static void check(f2d_Status status) {
    if (status != F2D_STATUS_OK) {
        (void)fprintf(stderr, "%s\n", f2d_last_error());
        exit(EXIT_FAILURE);
    }
}

static f2d_BodyId add_box(f2d_WorldId world, const f2d_BodyDef *def, f2d_Vec2 size, const f2d_ColliderDef *material) {
    f2d_BodyId body;
    f2d_ShapeId shape;
    f2d_ColliderId collider;
    check(f2d_world_create_body(world, def, &body));
    check(f2d_shape_rectangle(size.x, size.y, &shape));
    check(f2d_body_create_collider(body, shape, material, &collider));
    check(f2d_shape_destroy(shape));
    return body;
}

int main(void) {
    f2d_WorldDef world_def = f2d_default_world_def();
    f2d_WorldId world;
    check(f2d_world_create(&world_def, &world));

    f2d_BodyDef def = f2d_default_body_def();
    f2d_ColliderDef material = f2d_default_collider_def();
    f2d_JointDef hinge = f2d_default_joint_def();
    def.position = (f2d_Vec2){10, 5};
    hinge.body_a = add_box(world, &def, (f2d_Vec2){2, 0.2F}, &material);
    def.body_type = F2D_BODY_TYPE_DYNAMIC;
    def.position = (f2d_Vec2){10, 3};
    hinge.body_b = add_box(world, &def, (f2d_Vec2){0.3F, 4}, &material);
    hinge.anchor = (f2d_OptionalVec2){true, {10, 5}};
    f2d_JointId joint;
    check(f2d_world_create_joint(world, &hinge, &joint));

    /* An optional that is not set holds its defaults. */
    material.sticky.is_set = true;
    def.position = (f2d_Vec2){0, 2};
    const f2d_BodyId arrow = add_box(world, &def, (f2d_Vec2){0.8F, 0.04F}, &material);
    check(f2d_body_launch(arrow, (f2d_Vec2){10, 2}, 150));

    size_t welds = 0;
    for (int step = 0; step < 30; step++) {
        check(f2d_world_step(world, 1.0F / 60));
        f2d_StuckArray stuck;
        check(f2d_world_stuck(world, &stuck));
        for (size_t i = 0; i < stuck.count; i++, welds++) {
            const f2d_Hit *hit = &stuck.items[i].hit;
            printf("stuck at (%.2f, %.2f), at %.0f m/s\n", hit->point.x, hit->point.y, hit->approach_speed);
        }
    }

    float angle = 0;
    check(f2d_joint_angle(joint, &angle));
    printf("the target has swung by %.2f rad\n", angle);
    check(f2d_world_destroy(world));
    return welds == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
