const COLORS = ["#4fb99f", "#e86a6a", "#7fb2f0", "#c58fe0", "#e8d06a"];
const SECONDS_APART = 0.7;

fn start() {
    for x in [-2.5, -1.2, 0, 1.4, 2.6] {
        drop_one(vec(x, random(1, 3)));
    }
    // What a script wants to remember goes in `state`.
    this.state.wait = 0;
}

fn update(dt) {
    this.state.wait -= dt;
    if this.state.wait <= 0 {
        this.state.wait = SECONDS_APART;
        drop_one(this.position + vec(random(-3, 3), 0));
    }
}

// The random numbers follow from the world's `seed`, so each play is the same.
fn drop_one(position) {
    if random() < 0.5 {
        spawn_from(find("box"), position, random(-20, 20));
    } else {
        let ball = spawn_from(find("ball"), position);
        ball.color = COLORS[random_int(0, COLORS.len - 1)];
    }
}
