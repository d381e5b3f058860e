# fulcrum run examples/harbor.scene.yaml --input examples/harbor.input.yaml --gif harbor.gif
fulcrum_input: 1
steps: 900
events:
  - {step: 30, press: [mouse_left], release: [mouse_left], pointer: [-7.9, 3.5]}
  - {step: 60, press: [mouse_left], release: [mouse_left], pointer: [-1.5, 5]}
  - {step: 130, press: [right]}
  - {step: 200, release: [right]}
