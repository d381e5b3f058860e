const MOST_ARROWS = 40;

fn start() {
    this.state.arrows = [];
    this.state.opening = this.property("opening_shots");
    this.state.pointer = pointer();
}

fn update() {
    if pointer() != this.state.pointer {
        this.state.pointer = pointer();
        this.aim(pointer());
    }
    // `key_pressed` is true in one step for each click; `key_down` would be true while it is held.
    if key_pressed("mouse_left") {
        this.state.opening = [];
        this.shoot(pointer());
    } else if steps() % 25 == 10 && this.state.opening.len > 0 {
        this.shoot(vec(this.state.opening.shift()));
    }
}

// A function that is called as `this.aim(..)` has `this` too.
fn aim(target) {
    this.angle = (target - this.position).angle;
}

fn shoot(target) {
    this.aim(target);
    let arrow = spawn_from(find("arrow"), this.position);
    arrow.launch(this.position + direction(this.angle), this.property("speed"));

    this.state.arrows.push(arrow);
    if this.state.arrows.len > MOST_ARROWS {
        let oldest = this.state.arrows.shift();
        oldest.remove();
    }
}
