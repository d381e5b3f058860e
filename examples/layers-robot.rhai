// In pixels a second, since those are the units of the physics root.
const WALK = 90;
const JUMP = 215;

fn start() {
    this.state.coins = 0;
    this.state.all_coins = find_all("coin").len;
    this.show_score();
}

fn update() {
    let way = key_axis("left", "right");
    this.walk(way * WALK);
    if key_pressed("up") && this.is_grounded {
        this.jump(JUMP);
    }

    // `set` takes any keys of the scene file. The image has two frames, side by side.
    let frame = if way == 0 { 0 } else { steps() / 8 % 2 };
    this.set(#{sprite: #{region: [12 * frame, 0, 12, 16]}});
    if way != 0 {
        this.set(#{sprite: #{flip_x: way < 0}});
    }

    // Scroll by moving the whole world, until the robot is in the middle of the picture.
    let world = find("world");
    let goal = -clamp(this.position.x, -48, 400) * world.scale.x;
    world.local_position.x = lerp(world.local_position.x, goal, 0.08);

    if key_pressed("o") {
        let shown = !debug_shows("shapes");
        set_debug("shapes", shown);
        set_debug("joints", shown);
    }
}

fn on_sensor_enter(other) {
    if other.name == "coin" {
        other.remove();
        this.state.coins += 1;
        this.show_score();
    }
}

fn show_score() {
    let score = find("score");
    score.text = `Coins ${this.state.coins} of ${this.state.all_coins}`;
}
