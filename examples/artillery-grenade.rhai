// It goes off so many seconds after it is thrown, or after it first lands if that is sooner.
const FUSE = 4.0;
const LANDED = 0.05;
const CRATER = 1.7;

fn start() {
    this.state.due = time() + FUSE;
}

fn update() {
    let fuse = this.child("fuse");
    fuse.color = if steps() % 10 < 5 { "#ffb02e" } else { "#ff4d2e" };
    if time() > this.state.due {
        this.blow_up();
    }
}

fn on_hit(hit) {
    // Clods have the name of the island that they came from.
    if hit.other.name != "island" || !hit.other.is_dynamic {
        this.state.due = min(this.state.due, time() + LANDED);
    }
}

fn blow_up() {
    let center = this.position;
    this.remove();
    spawn_from(find("puff"), center).set(#{properties: #{size: 2.8 * CRATER, color: [1.0, 0.6, 0.15]}});
    spawn_from(find("puff"), center).set(#{properties: #{size: 1.7 * CRATER, color: [1.0, 0.96, 0.7]}});

    // The middle of the crater flies off as clods, and the rest is simply gone.
    let island = find("island");
    let clods = island.shatter(center, #{radius: 0.45 * CRATER, shards: 9, seed: steps(), dust: 0.1, fall_below: 8});
    island.carve(CRATER, center, #{dust: 0.15, fall_below: 8});
    // A blast from a little below throws things up. The ground shields what is behind it.
    explode(center - vec(0, 0.5), 2.6 * CRATER, 18, #{by_width: true, blocked: true, max_speed: 13});

    // The oldest clods make way, so that they do not fill the craters again.
    island.state.clods = (island.state.clods ?? []) + clods;
    while island.state.clods.len > 24 {
        let oldest = island.state.clods.shift();
        oldest.remove();
    }
}
