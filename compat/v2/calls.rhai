// Every hook and call that the second release added. This file never changes.

fn sure(fact, what) {
    if !fact { throw what; }
}

fn plank(x) {
    create(#{transform: #{position: [x, 60]}, body: #{type: "dynamic"}, colliders: [#{box: #{size: [4, 1]}}]})
}

fn cuts() {
    let ground = find("ground");
    carve(0.5, [18, 0]);
    carve(#{box: #{size: [1, 1]}}, [16, 0], #{dust: 0.1, fall_below: 1, mask: ["land"]});
    ground.carve(0.5, [-18, 0]);
    ground.carve(0.5, [-16, 0], #{dust: 0.1});
    ground.fill(0.5, [6, 0]);
    ground.fill(0.5, [8, 0], #{dust: 0.1});
    let planks = [];
    for i in 0..8 { planks.push(plank(200 + 10 * i)); }
    let first = planks[2];
    let second = planks[3];
    let third = planks[6];
    let fourth = planks[7];
    let pieces = slice([[200, 59], [200, 61]]) + slice([[210, 59], [210, 61]], #{dust: 0.1});
    pieces += first.slice([[220, 59], [220, 61]]) + second.slice([[230, 59], [230, 61]], #{dust: 0.1});
    sure(pieces.len() == 4, "slices");
    let few = #{shards: 3, seed: 1};
    for shards in [shatter([240, 60]), shatter([250, 60], few), third.shatter([260, 60]), fourth.shatter([270, 60], few)] {
        sure(shards.len() > 1, "shards");
    }
    explode([200, 58], 3, 1, #{by_width: true, blocked: true, max_speed: 5});
}

fn questions() {
    sure(parse_int("12") + parse_float("0.5") == 12.5 && 5.0 < 1.0 / 0.0, "numbers");
    sure(find_tagged("player") == [this] && this.has_tag("player") && this.get("character.recovery") == 9, "tags");
    sure(this.water == () && this.wall == () && this.ceiling == () && this.surfaces.len() == 1, "surfaces");
    let raft = find("raft");
    raft.apply_force_without_waking([0, 0]);
    sure(this.walk_speed == 0 && abs(raft.submerged - 0.5) < 0.05 && raft.accuracy == "soft", "bodies");
    sure(abs(gravity_at([82, 0]).x + 2) < 0.01, "gravity");
    let cord = find_joint("lamp.cord");
    sure(abs(cord.spin + cord.speed + cord.motor_effort + cord.linear_error + cord.angular_error) < 0.1, "joints");
    sure(cord.get("anchor") == [0, 1] && find("lamp.bulb").get("colliders.0.friction") > 0.8, "prefabs");
    let others = #{ignore: this};
    sure(cast_ray_all([0, 5], [0, -1]).len() == 2 && cast_ray_all([0, 5], [0, -1], others).len() == 1, "rays");
    sure(cast_circle([0, 5], [0, -1], 0.1).other == this && cast_circle([0, 5], [0, -1], 0.1, others).other != this, "casts");
    sure(this in entities_in([-1, 0], [1, 1]) && entities_in([-1, 0.2], [1, 1], others) == [], "boxes");
}

fn media() {
    this.play_sound("beep");
    this.play_sound("beep", #{volume: 2, pitch: 0.5});
    this.stop_sound("music");
    this.animation = "fall";
    sure(this.animation == "fall" && this.is_animating, "animation");
}

fn start() {
    this.game.heard = [];
}

fn hear(what) {
    if !(what in this.game.heard) { this.game.heard += [what]; }
}

fn update() {
    if steps() == 10 {
        this.questions();
        cuts();
        this.media();
        shift_origin([0, 0]);
        print("every call works");
    }
    if steps() == 70 && !("pause" in this.game.heard) { pause(); }
    if steps() == 80 { load_scene("next"); }
}

fn on_paused(dt) {
    sure(is_paused(), "paused");
    this.hear("pause");
    resume();
}

fn on_contact_begin(other) {}
fn on_contact_end(other) {}
fn on_sleep() {}
fn on_cut(cut) {}
