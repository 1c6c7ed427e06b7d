language: en
intents:
  TurnOn:
    data:
      - sentences: ["(turn|switch) on the {room} (light|lights)", "turn the {room} lights on", "turn on the {device}"]
  TurnOff:
    data:
      - sentences: ["(turn|switch) off the {room} (light|lights)", "turn the {room} lights off", "turn off the {device}"]
  Lock:
    data:
      - sentences: ["lock the {door} door"]
  Unlock:
    data:
      - sentences: ["unlock the {door} door"]
  Open:
    data:
      - sentences: ["open the {cover}"]
  Close:
    data:
      - sentences: ["(close|shut) the {cover}"]
  SetTemperature:
    data:
      - sentences: ["set the (temperature|thermostat) to {degrees} degrees"]
  StartTimer:
    data:
      - sentences: ["(set|start) a timer for {minutes} minutes"]
  CancelTimer:
    data:
      - sentences: ["cancel the timer"]
  Dim:
    data:
      - sentences: ["dim the {room} lights", "dim the lights"]
  Goodnight:
    data:
      - sentences: ["good night"]
lists:
  room:
    values: [kitchen, bedroom, bathroom, living room, hall, garage, office, porch]
  device:
    values: [fan, heater, radio, coffee maker, television]
  door:
    values: [front, back, side]
  cover:
    values: [blinds, curtains, garage door, gate]
  degrees:
    range: {from: 15, to: 28}
  minutes:
    range: {from: 5, to: 60, step: 5}
