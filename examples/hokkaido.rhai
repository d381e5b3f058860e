// A click strikes the island upward at that point. The farther that is from its center of mass,
// the more it spins.
fn update() {
    if key_pressed("mouse_left") && this in entities_at(pointer()) {
        this.apply_impulse(vec(0, 6 * this.mass), pointer());
    }
}
