// A disc that swells and fades. Whatever spawns it gives its `size` and its `color` as properties.
const STEPS = 20.0;

fn update() {
    this.state.age = (this.state.age ?? 0) + 1;
    let share = this.state.age / STEPS;
    let size = this.property("size") * (1.0 - 0.6 * pow(1.0 - share, 3));
    this.scale = [size, size];
    this.color = this.property("color") + [0.9 * (1.0 - share)];
    if share >= 1.0 {
        this.remove();
    }
}
