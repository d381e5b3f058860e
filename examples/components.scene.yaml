# A starting point to edit. An entity is a list of components; each one here adds to the one before.
fulcrum: 1
entities:
  - id: camera
    transform: {position: [0, 3]}
    camera: {height: 10}

  # Colliders alone: solid, and fixed in place.
  - id: ground
    transform: {position: [0, -0.5]}
    colliders:
      - box: {size: [14, 1]}
      - {box: {size: [0.5, 2]}, offset: [-6.75, 1.5]}
      - {box: {size: [0.5, 2]}, offset: [6.75, 1.5]}

  # A transform places it, and turns it by degrees.
  - id: ramp
    transform: {position: [-3.5, 3.5], angle: -20}
    colliders:
      - box: {size: [4.5, 0.3]}

  # A dynamic body makes it fall. Its mass comes from its colliders.
  - id: crate
    transform: {position: [3.5, 3], angle: 15}
    color: "#f2a65a"
    body: {type: dynamic}
    colliders:
      - box: {size: [1.2, 1.2]}

  # Each collider has a material. This one slides,
  - id: ice
    transform: {position: [-5, 5], angle: -20}
    color: "#9fdcf5"
    body: {type: dynamic}
    colliders:
      - {box: {size: [0.8, 0.8], rounding: 0.1}, friction: 0.05}

  # and this one bounces.
  - id: rubber
    transform: {position: [5.5, 6]}
    color: "#e86a6a"
    body: {type: dynamic}
    colliders:
      - {box: {size: [0.6, 0.6], rounding: 0.2}, restitution: 0.8}

  # A script gives it behavior.
  - id: player
    transform: {position: [-4, 0.5]}
    color: "#4fb99f"
    body: {type: dynamic, fixed_rotation: true}
    colliders:
      - box: {size: [1, 1], rounding: 0.15}
    script:
      source: |
        fn update() {
            this.apply_force(vec(14 * key_axis("left", "right"), 0));
            let floor = cast_ray(this.position, this.position - vec(0, 0.6), #{ignore: this});
            if key_pressed("up") && floor != () {
                this.apply_impulse(vec(0, 6));
            }
        }

  - id: help
    transform: {position: [0, -1.6]}
    text: {string: The arrow keys push the green box, size: 0.35, align: center, color: "#8793ad"}
