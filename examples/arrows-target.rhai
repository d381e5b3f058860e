// Both targets have this script. Each has its own `points` in its properties.
fn on_stick(hit) {
    let in_the_gold = abs(this.local_point(hit.point).y) < 0.3;
    let points = this.property("points") * if in_the_gold { 2 } else { 1 };
    print(`${points} points, at ${round(hit.speed)} m/s`);

    // Any entity has a state, which any script may use.
    let score = find("score");
    score.state.total = (score.state.total ?? 0) + points;
    score.text = `Score ${score.state.total}`;
}
