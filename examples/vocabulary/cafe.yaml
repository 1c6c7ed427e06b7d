language: en
intents:
  Order:
    data:
      - sentences:
          - "(can I have|I'd like|make me) a [{size}] [{roast} roast] {drink} [with {milk} milk]"
  Cancel:
    data:
      - sentences:
          - "cancel (my|the) order"
  Bill:
    data:
      - sentences:
          - "[can I have] the bill"
lists:
  size:
    values: [small, large, twelve ounce]
  roast:
    values: [light, dark]
  drink:
    values: [coffee, latte, mocha, cappuccino]
  milk:
    values: [skim, whole, oat]
