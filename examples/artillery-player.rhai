const WALK = 4;
const JUMP = 9;
const RELOAD = 0.6;
const DOTS = 14;

fn start() {
    this.state.home = this.position;
    this.state.thrown = 0;
    this.state.loaded = 0;
    this.state.dots = [];
    for i in 0..DOTS {
        this.state.dots.push(spawn_from(find("dot")));
    }
}

fn update() {
    let way = key_axis("left", "right");
    if this.water != () && this.submerged > 0.5 {
        // Water does not move a character by itself. This one swims, and comes back if it is under for long.
        this.fly([0.6 * way * WALK, if key_down("up") { JUMP / 2 } else { -0.6 }]);
        if this.position.y < -3 {
            this.position = this.state.home + vec(0, 6);
        }
    } else {
        this.walk(way * WALK);
        if key_pressed("up") && this.is_grounded {
            this.jump(JUMP);
        }
    }
    let frame = if way == 0 { 0 } else { steps() / 8 % 2 };
    this.set(#{sprite: #{region: [12 * frame, 0, 12, 16], flip_x: pointer().x < this.position.x}});
    this.aim();

    let left = find_all("foe").len;
    let score = find("score");
    score.text = if left > 0 { `Robots left ${left}    Grenades ${this.state.thrown}` } else { `All sunk, with ${this.state.thrown} grenades` };
}

// The arc comes down on the pointer, and is the higher the farther that is.
fn aim() {
    let hand = this.position + vec(0, 0.95);
    let way = pointer() - hand;
    let flight = clamp(0.5 + 0.07 * way.length, 0.5, 2.2);
    let velocity = way / flight - gravity() * flight / 2;
    for (dot, i) in this.state.dots {
        let t = 0.6 * flight * (i + 1) / DOTS;
        dot.position = hand + velocity * t + gravity() * t * t / 2;
    }
    if key_pressed("mouse_left") && time() >= this.state.loaded {
        this.state.loaded = time() + RELOAD;
        this.state.thrown += 1;
        let grenade = spawn_from(find("grenade"), hand);
        grenade.velocity = velocity;
    }
}
