fn start() {
    this.state.next_throw = random(2, 9);
}

fn update() {
    if this.submerged > 0.5 {
        spawn_from(find("puff"), this.position).set(#{properties: #{size: 2.5, color: [1.0, 1.0, 1.0]}});
        this.remove();
    } else if time() > this.state.next_throw && this.velocity.length < 0.1 {
        this.state.next_throw = time() + random(7, 12);
        // High and not very true.
        let hand = this.position + vec(0, 1);
        let way = find("player").position + vec(random(-4, 4), 0) - hand;
        let grenade = spawn_from(find("grenade"), hand);
        grenade.velocity = way / 2.2 - gravity() * 1.1;
    }
}
