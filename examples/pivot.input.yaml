# fulcrum run examples/pivot.scene.yaml --input examples/pivot.input.yaml --gif pivot.gif
fulcrum_input: 1
steps: 480
events:
  - {step: 121, press: [right]}
  - {step: 181, release: [right]}
  - {step: 301, press: [left]}
  - {step: 391, release: [left]}
