fulcrum: 1
world:
  layers: [land, ghost]
  scenes: [next.scene.yaml]
  window:
    title: Added
    size: [640, 400]
    gamepad: {south: a, east: b, west: c, north: d, start: e}
entities:
  - id: ground
    transform: {position: [0, -2]}
    colliders:
      - box: {size: [40, 4]}
        friction_mixing: min
        restitution_mixing: product
    editor: {locked: true, hidden: true}

  - id: hero
    tags: [player]
    transform: {position: [0, 0.51]}
    character: {knock_back: true, recovery: 9}
    colliders:
      - circle: {radius: 0.5}
        filter: {layer: land, meets: [land]}
    sprite:
      image: crate.png
      color_key: "#ff00ff"
      sheet: [2, 2]
      cell: 1
      animations:
        - name: walk
          cells: [0, 1, 2]
          rate: 8
        - name: fall
          cells: [3]
          loop: false
      animation: walk
    sounds:
      - file: beep.wav
        volume: 0.5
      - file: beep.wav
        name: music
        loop: true
    script: {file: calls.rhai}

  - id: log
    transform: {position: [-12, 0.5]}
    body: {type: dynamic}
    colliders:
      - box: {size: [4, 1]}
      - circle: {radius: 3}
        enabled: false
    sprite: {size: [4, 1], clip: true}

  - id: pane
    transform: {position: [12, 2]}
    body: {type: dynamic, fixed_x: true, max_speed: 30}
    colliders:
      - ellipse: {size: [2, 1]}
        breakable: {impulse: 2, shards: 4, seed: 3, radius: 5, dust: 0.05}
    joints:
      - ignore: {to: log}

  - id: rink
    colliders:
      - polyline:
          points: [[0, 30], [1, 30], [2, 30]]
          segments:
            - {}
            - friction: 0
              restitution: 0.5
              rolling_resistance: 0.1
              conveyor_speed: 1
      - circle: {radius: 1}
        offset: [0, 40]
        sensor: true
        sees_sensors: true

  - id: pond
    transform: {position: [40, -5]}
    colliders:
      - box: {size: [20, 10]}
        area: {water: {density: 2, flow: [0.1, 0]}}

  - id: raft
    transform: {position: [40, 0]}
    body: {type: dynamic}
    colliders:
      - box: {size: [4, 1]}

  - id: field
    transform: {position: [80, 0]}
    colliders:
      - circle: {radius: 10}
        area:
          wind: {velocity: [1, 0], density: 0.2}
          attract: {acceleration: 8, at_distance: 1}
          gravity: [0, 0]
          linear_damping: 0.1
          angular_damping: 0.2
          floor: {friction: 0.5}

  - id: car
    transform: {position: [84, 0]}
    body: {type: dynamic}
    colliders:
      - box: {size: [1, 1]}
        tire: {grip: 0.9, brake: 0.01, load: 1}

  - id: mine
    transform: {position: [40, 30]}
    explosion: {radius: 2, impulse: 1, by_width: true, blocked: true, max_speed: 5}

  - id: lamp
    prefab: lamp.scene.yaml
    overrides: {children: {bulb: {colliders: {"0": {friction: 0.9}}}, shade: null}}
    transform: {position: [5, 9]}

  - camera: {height: 20}
    children:
      - text: {string: Score}
        screen_anchor: [0, 1]
