# The left and right arrow keys turn a plank about the peg above it.
#
# The plank is static: nothing can push it. Its script turns it along its true arc during each
# step, so it carries and sweeps whatever lies on it.
fulcrum: 1
entities:
  - id: camera
    transform: {position: [0, 2]}
    camera: {height: 13}

  - id: peg
    transform: {position: [0, 4.5]}
    sprite: {shape: circle, size: [0.6, 0.6], thickness: 0.55, color: "#f2d16b", order: 2}

  - id: plank
    body: {type: static}
    colliders:
      - {box: {size: [9, 0.5]}, friction: 0.7}
    sprite: {image: images/plank.png, size: [9, 0.5], tiling: [3, 1], smooth: false}
    script: pivot-plank.rhai
    properties: {degrees_per_second: 40}
    # Children go wherever their parent does. These have no colliders, so they are only for show.
    children:
      - name: left rope
        transform: {position: [-4.2, 0], angle: 46.97}
        sprite: &rope {size: [5.95, 0.05], anchor: [0, 0.5], color: "#5d6a85", order: -1}
      - name: right rope
        transform: {position: [4.2, 0], angle: 133.03}
        sprite: *rope

  - id: dropper
    transform: {position: [0, 9]}
    script: pivot-dropper.rhai
    # Templates: they are disabled, and the script spawns copies of them.
    children:
      - id: box
        enabled: false
        body: {type: dynamic}
        colliders: [box: {size: [0.9, 0.9]}]
        sprite: {image: images/crate.png, size: [0.9, 0.9], smooth: false}
      - id: ball
        enabled: false
        body: {type: dynamic}
        colliders:
          - {circle: {radius: 0.4}, restitution: 0.3, rolling_resistance: 0.03}

  # A sensor below the picture removes what falls off, and counts it.
  - id: drain
    transform: {position: [0, -9]}
    colliders:
      - {box: {size: [400, 4]}, sensor: true}
    script:
      source: |
        fn on_sensor_enter(other) {
            other.remove();
            this.state.lost = (this.state.lost ?? 0) + 1;
            let count = find("count");
            count.text = `${this.state.lost} fell off`;
        }

  - id: count
    transform: {position: [0, -3.1]}
    text: {string: 0 fell off, size: 0.6, align: center, color: "#e4e9f2", order: 5}

  - id: help
    transform: {position: [0, -3.9]}
    text: {string: The left and right arrow keys turn the plank, size: 0.4, align: center, color: "#8793ad", order: 5}
