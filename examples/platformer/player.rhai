const WALK = 6;
const JUMP = 13.5;
// For so many steps, a jump still counts after the ground has ended, or before it is reached.
const GRACE = 6;

fn start() {
    // `game` lasts from level to level. A restart takes it back to what it was when the level began.
    this.game.coins = this.game.coins ?? 0;
    this.state.grounded_at = -99;
    this.state.pressed_at = -99;
}

fn update() {
    if this.state.leaves_at != () {
        return this.leave();
    }
    let way = key_axis("left", "right");
    this.walk(way * WALK);
    this.animation = if way != 0 && this.is_grounded { "walk" } else { () };
    if way != 0 {
        this.set(#{sprite: #{flip_x: way < 0}});
    }

    if this.is_grounded {
        this.state.grounded_at = steps();
    }
    if key_pressed("space") {
        this.state.pressed_at = steps();
    }
    if steps() - min(this.state.grounded_at, this.state.pressed_at) < GRACE {
        this.jump(JUMP);
        this.play_sound("jump");
        this.state.grounded_at = -99;
    }
    if this.position.y < -6 {
        this.finish("hurt", ());
    }
}

fn on_sensor_enter(other) {
    if other.has_tag("coin") {
        other.remove();
        this.game.coins += 1;
        this.play_sound("coin", #{pitch: random(0.95, 1.1)});
    } else if other.has_tag("deadly") {
        this.finish("hurt", ());
    } else if other.has_tag("goal") {
        this.finish("goal", other);
    }
}

// Ends the level, at a flag or without one, once its sound has been heard.
fn finish(sound, flag) {
    if this.state.leaves_at == () {
        this.play_sound(sound);
        this.state.leaves_at = steps() + 45;
        this.state.flag = flag;
        this.animation = ();
        this.walk(0);
        if flag == () {
            this.color = "#ff6060";
        }
    }
}

fn leave() {
    let flag = this.state.flag;
    if steps() < this.state.leaves_at {
        return;
    } else if flag == () {
        restart();
    } else if flag.property("next") != () {
        load_scene(flag.property("next"));
    } else {
        this.game.is_won = true;
    }
}
