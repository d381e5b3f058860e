const STRONGEST = 11.0;

fn start() {
    this.state.speed = 0.0;
    this.state.gusts = [];
    for i in 0..16 {
        this.state.gusts.push(spawn_from(find("gust"), [random(-16, 16), random(1, 9)]));
    }
}

fn update(dt) {
    let speed = clamp(this.state.speed + 9 * dt * key_axis("left", "right"), -STRONGEST, STRONGEST);
    if speed != this.state.speed {
        this.state.speed = speed;
        let area = #{wind: #{velocity: [speed, 0], density: 0.03}};
        this.set(#{colliders: [#{box: #{size: [80, 20]}, offset: [0, 10.2], area: area, filter: #{category: 8}}]});
    }
    for gust in this.state.gusts {
        gust.position = [(gust.position.x + speed * dt + 48) % 32 - 16, gust.position.y];
        gust.scale = [0.01 + abs(speed) / 6, 1];
    }
}
