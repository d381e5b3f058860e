const MOST_CRATES = 30;

fn start() {
    this.state.landed = 0;
    this.state.crates = [];
    for x in [-8.4, -7.5, -5.6] {
        this.drop_crate([x, 1.2]);
    }
}

fn drop_crate(point) {
    this.state.crates.push(spawn_from(find("crate"), point));
    if this.state.crates.len > MOST_CRATES {
        let oldest = this.state.crates.shift();
        oldest.remove();
    }
}

fn update() {
    // Cargo is loaded on the left, and only where there is room.
    let at = pointer();
    if key_pressed("mouse_left") && at.x < 0 && entities_in(at - vec(0.4, 0.4), at + vec(0.4, 0.4), #{mask: 1}).len == 0 {
        this.drop_crate(at);
    }
    let boat = find("boat");
    if boat.position.x > 6.5 && steps() % 15 == 0 {
        this.unload(boat);
    }
    let score = find("score");
    score.text = `Crates landed ${this.state.landed}    Wind ${to_int(round(find("wind").state.speed))} m/s`;
}

fn unload(boat) {
    for cargo in this.state.crates {
        if cargo.exists && cargo.submerged < 0.2 && (cargo.position - boat.position).length < 3 {
            spawn_from(find("puff"), cargo.position).set(#{properties: #{size: 1.8, color: [1.0, 0.9, 0.4]}});
            cargo.remove();
            this.state.landed += 1;
            return;
        }
    }
}
