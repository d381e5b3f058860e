fulcrum: 1
entities:
  - name: player
    body: {type: kinematic, gravity_scale: 3}
    character: {}
    colliders: [{capsule: {radius: 0.3, length: 0.4}, density: 20}]
    sprite:
      image: ../images/robot.png
      smooth: false
      order: 1
      sheet: [2, 1]
      animations: [{name: walk, cells: [1, 0], rate: 9}]
    sounds: [file: jump.wav, file: coin.wav, file: hurt.wav, file: goal.wav]
    script: player.rhai
