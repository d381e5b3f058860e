// Keeps a game engine's tree of nodes in step with bodies.
//
// A node's transform is relative to its parent, and a body's pose is in the world. Before a step, each kinematic body is
// driven to where its node is. After it, each dynamic body gives its pose to its node.

#include <fulcrum2d.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <list>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace {

void check(f2d_Status status) {
    if (status != F2D_STATUS_OK) {
        throw std::runtime_error(f2d_last_error());
    }
}

f2d_Vec2 turned(f2d_Vec2 vector, float angle) {
    const float cos = std::cos(angle);
    const float sin = std::sin(angle);
    return {(cos * vector.x) - (sin * vector.y), (sin * vector.x) + (cos * vector.y)};
}

// Takes a placement from a parent's frame to the world.
f2d_Placement outward(f2d_Placement parent, f2d_Placement local) {
    const f2d_Vec2 offset = turned(local.position, parent.angle);
    return {{parent.position.x + offset.x, parent.position.y + offset.y}, parent.angle + local.angle};
}

// Takes it back.
f2d_Placement inward(f2d_Placement parent, f2d_Placement global) {
    const f2d_Vec2 offset = {global.position.x - parent.position.x, global.position.y - parent.position.y};
    return {turned(offset, -parent.angle), global.angle - parent.angle};
}

class Node {
  public:
    std::string name;
    f2d_Placement local;

    Node(std::string name, f2d_Placement local, const Node *parent = nullptr)
        : name(std::move(name)), local(local), parent_(parent) {}
    Node(const Node &) = delete;
    Node &operator=(const Node &) = delete;

    // If the world went first, the id is stale, and that is harmless.
    ~Node() {
        if (body_) {
            f2d_body_remove(*body_);
        }
    }

    static Node &of(std::uint64_t user_data) { return *reinterpret_cast<Node *>(static_cast<std::uintptr_t>(user_data)); }

    Node &add(const std::string &child, f2d_Placement placement) { return children_.emplace_back(child, placement, this); }

    [[nodiscard]] f2d_Placement global() const { return parent_ != nullptr ? outward(parent_->global(), local) : local; }

    void give_box(f2d_WorldId world, f2d_BodyType type, f2d_Vec2 size) {
        f2d_BodyDef def = f2d_default_body_def();
        def.body_type = type_ = type;
        def.position = global().position;
        def.angle = global().angle;
        def.user_data = reinterpret_cast<std::uintptr_t>(this);
        check(f2d_world_create_body(world, &def, &body_.emplace()));

        const f2d_ColliderDef material = f2d_default_collider_def();
        f2d_ShapeId shape;
        f2d_ColliderId collider;
        check(f2d_shape_rectangle(size.x, size.y, &shape));
        const f2d_Status status = f2d_body_create_collider(*body_, shape, &material, &collider);
        f2d_shape_destroy(shape);
        check(status);
    }

    // A body that is driven carries what rests on it. One that is teleported would not.
    void push() const {
        if (body_ && type_ == F2D_BODY_TYPE_KINEMATIC) {
            check(f2d_body_move_to(*body_, global().position, global().angle));
        }
        for (const Node &child : children_) {
            child.push();
        }
    }

    // Parents go first. A body that has not moved needs this too, if its parent has.
    void pull() {
        if (body_ && type_ == F2D_BODY_TYPE_DYNAMIC) {
            f2d_Placement pose;
            check(f2d_body_pose(*body_, &pose));
            local = parent_ != nullptr ? inward(parent_->global(), pose) : pose;
        }
        for (Node &child : children_) {
            child.pull();
        }
    }

  private:
    const Node *parent_;
    std::list<Node> children_;
    std::optional<f2d_BodyId> body_;
    f2d_BodyType type_ = F2D_BODY_TYPE_STATIC;
};

// Whether a crate that drops on a ship's deck goes along with the ship.
bool sail(f2d_WorldId world) {
    Node ship("ship", {{0, 0}, 0});
    ship.add("deck", {{0, 1}, 0}).give_box(world, F2D_BODY_TYPE_KINEMATIC, {8, 0.5F});
    Node &crate = ship.add("crate", {{1, 2}, 0});
    crate.give_box(world, F2D_BODY_TYPE_DYNAMIC, {1, 1});
    const Node &flag = crate.add("flag", {{0, 1}, 0});

    for (int step = 1; step <= 240; step++) {
        const float time = static_cast<float>(step) / 60;
        ship.local = {{0.25F * time * time, 0}, 0.05F * std::sin(time)};
        ship.push();
        check(f2d_world_step(world, 1.0F / 60));
        ship.pull();

        f2d_TouchArray touches;
        check(f2d_world_contacts_begun(world, &touches));
        for (size_t i = 0; i < touches.count; i++) {
            const f2d_Touch &touch = touches.items[i];
            std::printf("%s touches %s\n", Node::of(touch.body_user_data_a).name.c_str(),
                        Node::of(touch.body_user_data_b).name.c_str());
        }
    }
    std::printf("the crate is at (%.2f, %.2f) on the ship, and its flag at (%.2f, %.2f) in the world\n",
                crate.local.position.x, crate.local.position.y, flag.global().position.x, flag.global().position.y);
    return std::abs(crate.local.position.x - 1) < 0.1F && std::abs(crate.local.position.y - 1.75F) < 0.02F;
}

} // namespace

int main() try {
    const f2d_WorldDef def = f2d_default_world_def();
    f2d_WorldId world;
    check(f2d_world_create(&def, &world));
    const bool is_carried = sail(world);
    check(f2d_world_destroy(world));
    return is_carried ? 0 : 1;
} catch (const std::exception &error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
