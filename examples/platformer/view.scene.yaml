# The camera, and the texts that go with it. Each keeps to its own part of the window, whatever shape that has.
fulcrum: 1
entities:
  - name: view
    camera: {height: 11}
    script: view.rhai
    children:
      - name: score
        transform: {position: [-8.4, 4.8]}
        screen_anchor: [0, 1]
        text: {string: Coins 0, size: 0.7, color: "#ffd34e", align: left, order: 10}
      - name: help
        transform: {position: [8.4, 4.9]}
        screen_anchor: [1, 1]
        text: {string: "Arrows and space. R restarts, P pauses.", size: 0.36, color: "#ffffff", align: right, order: 10}
      - name: notice
        transform: {position: [0, 2.5]}
        text: {size: 0.9, color: "#ffffff", align: center, order: 10}
