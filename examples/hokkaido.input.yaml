# fulcrum run examples/hokkaido.scene.yaml --input examples/hokkaido.input.yaml --gif hokkaido.gif
fulcrum_input: 1
steps: 600
events:
  - {step: 301, press: [mouse_left], release: [mouse_left], pointer: [1.5, 2]}
