# fulcrum run examples/slingshot.scene.yaml --input examples/slingshot.input.yaml --gif slingshot.gif
fulcrum_input: 1
steps: 600
events:
  - {step: 20, press: [mouse_left], pointer: [-13, 2.1]}
  - {step: 50, release: [mouse_left]}
  - {step: 200, press: [mouse_left], pointer: [-13, 2.3]}
  - {step: 230, release: [mouse_left]}
  - {step: 380, press: [mouse_left], pointer: [-13, 2.5]}
  - {step: 410, release: [mouse_left]}
