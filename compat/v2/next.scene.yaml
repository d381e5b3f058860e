# A second level. This file never changes.
fulcrum: 1
entities:
  - script:
      source: |
        fn start() { print(`arrived with ${this.game.heard}`); }
        fn update() {
            if key_pressed("r") { restart(); }
            if steps() == 2 { quit(); }
        }
