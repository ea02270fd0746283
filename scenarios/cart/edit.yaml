format: 1
name: Fill the cart and empty it
app: com.example.shop
tags: [smoke, cart]
setup:
  - run: ../flows/sign_in.yaml
steps:
  - read: {id: price, row: Desk Lamp}
    into: lamp_price
  - run: ../flows/add_to_cart.yaml
    arguments: {product: Desk Lamp}
  - repeat: 2
    steps:
      - tap: {id: add, row: Stone Mug}
  - tap: {id: open_cart}
    expect: {appears: {id: checkout}}
  - assert_text: {id: price, row: Stone Mug}
    equals: $28.00
  - drag: {id: item, containing: Stone Mug}
    to: {id: remove_zone}
    expect: {vanishes: Stone Mug}
  - assert_text: {id: total}
    equals: ${lamp_price}
  - set: {id: gift_wrap}
    to: on
  - assert_text: {id: total}
    equals: $42.00
  - set_value: {id: tip}
    to: 3
  - assert_text: {id: total}
    equals: $45.00
teardown:
  - stop
