# Drag the stone back and let go, to bring the towers down on the imps. R builds them again.
fulcrum: 1
world: {background: "#fbd9a5"}
entities:
  - id: camera
    transform: {position: [0, 6.5]}
    camera: {height: 17}

  - name: sky
    children:
      - sprite: {shape: circle, size: [5, 5], offset: [-3, 5.5], color: "#fff0cf", order: -9}
      - sprite: &far {shape: circle, size: [22, 12], offset: [-11, -1], color: "#f0bd94", order: -8}
      - sprite: {<<: *far, size: [28, 15], offset: [11, -1]}
      - sprite: {<<: *far, size: [24, 7], offset: [0, -1], color: "#dba584", order: -7}

  - id: ground
    transform: {position: [0, -3]}
    colliders:
      - {box: {size: [120, 6]}, friction: 0.9, rolling_resistance: 0.1}
    sprite: {image: images/earth.png, size: [120, 6], tiling: [20, 1]}
    children:
      - sprite: {size: [120, 0.35], offset: [0, 2.825], color: "#7fae4b"}

  - id: sling
    transform: {position: [-10.5, 3]}
    script: slingshot.rhai
    children:
      - sprite: &fork {size: [0.28, 2], anchor: [0.5, 0], offset: [0, -3], color: "#6e4526", order: -1}
      - sprite: {<<: *fork, size: [0.22, 1.35], offset: [0, -1.1], angle: -22}
      - sprite: {<<: *fork, size: [0.22, 1.35], offset: [0, -1.1], angle: 22, order: 3}
      - name: far band
        transform: {position: [0.45, 0]}
        sprite: &band {size: [1, 0.12], anchor: [0, 0.5], color: "#3b2416", order: -1}
      - name: near band
        transform: {position: [-0.45, 0]}
        sprite: {<<: *band, order: 2}
      - name: pouch
        sprite: &stone_look {shape: circle, size: [0.8, 0.8], color: "#4a5160", order: 1}

  - id: score
    transform: {position: [0, 13.4]}
    text: {size: 0.7, align: center, color: "#5a3620", order: 9}

  # Templates. Each material bears an impulse of its own, and shatters above that.
  - name: parts
    enabled: false
    children:
      - &wood
        name: wood
        body: {type: dynamic}
        colliders:
          - {box: {size: [2.4, 0.4]}, density: 1.3, friction: 0.7, breakable: {impulse: 5, shards: 4}}
        sprite: {image: images/beams.png, region: [0, 0, 192, 32], size: [2.4, 0.4]}
        properties: {points: 20}
        script: &scores
          source: |
            fn on_cut() {
                let sling = find("sling");
                sling.state.score += this.property("points");
            }
      - &glass
        name: glass
        body: {type: dynamic}
        colliders:
          - {box: {size: [2.4, 0.4]}, density: 0.8, friction: 0.7, breakable: {impulse: 2.5, shards: 10}}
        sprite: {image: images/beams.png, region: [0, 32, 192, 32], size: [2.4, 0.4], color: "#ffffffd8"}
        properties: {points: 10}
        script: *scores
      - &stone
        name: stone
        body: {type: dynamic}
        colliders:
          - {box: {size: [2.4, 0.4]}, density: 4, friction: 0.7, breakable: {impulse: 18, shards: 5}}
        sprite: {image: images/beams.png, region: [0, 64, 192, 32], size: [2.4, 0.4]}
        properties: {points: 50}
        script: *scores
      - &imp
        name: imp
        body: {type: dynamic}
        colliders:
          - {circle: {radius: 0.45}, rolling_resistance: 0.1}
        sprite: {shape: circle, size: [0.9, 0.9], color: "#8b5fc9"}
        script:
          source: |
            fn on_hit(hit) {
                if hit.impulse > 1.3 {
                    let sling = find("sling");
                    sling.state.score += 100;
                    spawn_from(find("puff"), this.position).set(#{properties: #{size: 2.2, color: [0.8, 0.65, 1.0]}});
                    this.remove();
                }
            }
        children:
          - sprite: &eye {shape: circle, size: [0.28, 0.3], offset: [-0.2, 0.08], color: white}
          - sprite: {<<: *eye, offset: [0.12, 0.08]}
          - sprite: &pupil {shape: circle, size: [0.12, 0.13], offset: [-0.25, 0.07], color: "#2a1b40"}
          - sprite: {<<: *pupil, offset: [0.07, 0.07]}
          - sprite: {size: [0.3, 0.06], offset: [-0.05, -0.2], color: "#2a1b40"}

  - id: towers
    enabled: false
    children:
      - {<<: *glass, transform: {position: [2.5, 1.2], angle: 90}}
      - {<<: *glass, transform: {position: [4.5, 1.2], angle: 90}}
      - {<<: *wood, transform: {position: [3.5, 2.6]}}
      - {<<: *glass, transform: {position: [2.5, 3.7], angle: 90, scale: [0.75, 1]}}
      - {<<: *glass, transform: {position: [4.5, 3.7], angle: 90, scale: [0.75, 1]}}
      - {<<: *glass, transform: {position: [3.5, 4.8]}}
      - {<<: *stone, transform: {position: [6.2, 1.2], angle: 90}}
      - {<<: *stone, transform: {position: [8.8, 1.2], angle: 90}}
      - {<<: *stone, transform: {position: [7.5, 2.6], scale: [1.25, 1]}}
      - {<<: *wood, transform: {position: [6.5, 4], angle: 90}}
      - {<<: *wood, transform: {position: [8.5, 4], angle: 90}}
      - {<<: *wood, transform: {position: [7.5, 5.4]}}
      - {<<: *glass, transform: {position: [6.5, 6.5], angle: 90, scale: [0.75, 1]}}
      - {<<: *glass, transform: {position: [8.5, 6.5], angle: 90, scale: [0.75, 1]}}
      - {<<: *wood, transform: {position: [7.5, 7.6]}}
      - {<<: *wood, transform: {position: [10.5, 1.2], angle: 90}}
      - {<<: *wood, transform: {position: [12.5, 1.2], angle: 90}}
      - {<<: *stone, transform: {position: [11.5, 2.6]}}
      - {<<: *wood, transform: {position: [10.5, 3.7], angle: 90, scale: [0.75, 1]}}
      - {<<: *wood, transform: {position: [12.5, 3.7], angle: 90, scale: [0.75, 1]}}
      - {<<: *wood, transform: {position: [11.5, 4.8]}}
      - {<<: *imp, transform: {position: [3.5, 3.25]}}
      - {<<: *imp, transform: {position: [7.5, 0.45]}}
      - {<<: *imp, transform: {position: [7.5, 6.05]}}
      - {<<: *imp, transform: {position: [11.5, 3.25]}}

  - id: shot
    enabled: false
    body: {type: dynamic}
    colliders:
      - {circle: {radius: 0.4}, density: 4, restitution: 0.1}
    sprite: *stone_look
  - id: dot
    enabled: false
    sprite: {shape: circle, size: [0.15, 0.15], color: "#5a3620a0", order: 4}
  - id: puff
    enabled: false
    sprite: {shape: circle, size: [1, 1], order: 6}
    script: puff.rhai
