fn update() {
    let player = find("player");
    let goal = clamp(player.position.x + 2, this.property("least_x"), this.property("most_x"));
    this.position.x = lerp(this.position.x, goal, 0.1);

    let score = this.child("score");
    score.text = `Coins ${this.game.coins ?? 0}`;
    let is_won = this.game.is_won ?? false;
    this.say(if is_won { `You made it, with ${this.game.coins} coins!` } else { "" });

    if key_pressed("r") && is_won {
        this.game.coins = 0;
        this.game.is_won = false;
        load_scene("platformer");
    } else if key_pressed("r") {
        restart();
    } else if key_pressed("p") {
        this.say("Paused");
        pause();
    }
}

// While the game is paused, this is the only hook that runs.
fn on_paused() {
    if key_pressed("p") {
        resume();
    }
}

fn say(words) {
    let notice = this.child("notice");
    notice.text = words;
}
