// How far the bands stretch, and the speed that each meter of that gives.
const REACH = 2.6;
const SPRING = 8.0;
const DOTS = 12;

fn start() {
    this.state.dots = [];
    for i in 0..DOTS {
        this.state.dots.push(spawn_from(find("dot")));
    }
    this.build();
}

// Shards are entities beside what they came from, so they go when the towers do.
fn build() {
    this.state.towers?.remove();
    this.state.towers = spawn_from(find("towers"));
    this.state.score = 0;
    this.state.shots = 0;
}

fn update() {
    if key_pressed("r") {
        this.build();
    }
    let pull = pointer() - this.position;
    if pull.length > REACH {
        pull = pull.normalized() * REACH;
    }
    if key_released("mouse_left") && pull.length > 0.3 {
        let shot = spawn_from(find("shot"), this.position + pull);
        shot.parent = this.state.towers;
        shot.velocity = -pull * SPRING;
        this.state.shots += 1;
    }
    this.draw(if key_down("mouse_left") { pull } else { vec(0, 0) });

    let score = find("score");
    let imps = find_all("imp").len;
    let goal = if imps > 0 { `Imps ${imps}` } else { "Cleared! R for more" };
    score.text = `Score ${this.state.score}    Shots ${this.state.shots}    ${goal}`;
}

fn draw(pull) {
    let pouch = this.child("pouch");
    pouch.local_position = pull;
    for name in ["far band", "near band"] {
        let band = this.child(name);
        let span = pull + pull.normalized() * 0.35 - band.local_position;
        band.local_angle = span.angle;
        band.scale = [span.length + 0.01, 1];
    }
    for (dot, i) in this.state.dots {
        let t = 0.06 * (i + 2);
        dot.enabled = pull.length > 0.3;
        dot.position = this.position + pull - pull * SPRING * t + gravity() * t * t / 2;
    }
}
