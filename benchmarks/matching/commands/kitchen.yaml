language: en
intents:
  Preheat: {data: [{sentences: ["(preheat|heat) the oven [to {heat} degrees]"]}]}
  Start: {data: [{sentences: ["(start|run) the {machine}"]}]}
  Stop: {data: [{sentences: ["stop the {machine}"]}]}
  Recipe: {data: [{sentences: ["(find|show) a recipe for {dish}"]}]}
  Add: {data: [{sentences: ["add {food} to the list"]}]}
  Next: {data: [{sentences: ["next step"]}]}
  Back: {data: [{sentences: ["previous step"]}]}
  Repeat: {data: [{sentences: ["say that again"]}]}
  Boil: {data: [{sentences: ["boil the kettle", "boil water"]}]}
  Defrost: {data: [{sentences: ["defrost {meat}"]}]}
  Ice: {data: [{sentences: ["make ice"]}]}
  Ingredients: {data: [{sentences: ["read the ingredients"]}]}
  Hood: {data: [{sentences: ["fan {state}"]}]}
lists:
  heat: {range: {from: 160, to: 220, step: 20}}
  machine: {values: [dishwasher, microwave, blender, toaster]}
  dish: {values: [pancakes, lasagna, tomato soup, apple pie]}
  food: {values: [butter, eggs, flour, rice, onions, cheese]}
  meat: {values: [chicken, fish, bread]}
  state: {values: ["on", "off"]}
