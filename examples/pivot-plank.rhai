// `update` runs once in each step, before physics. `this` is the entity that has the script.
fn update(dt) {
    // -1, 0 or 1. Counter-clockwise is positive, which swings the plank to the right.
    let way = key_axis("left", "right");
    if way != 0 {
        this.turn_about(find("peg").position, way * this.property("degrees_per_second") * dt);
    }
}
