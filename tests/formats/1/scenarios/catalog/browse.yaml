format: 1
name: Browse to the end of the list and back
app: com.example.shop
tags: [catalog]
popups:
  - when: Spring sale
    tap: Not now
setup:
  - launch: clear
    arguments: {guest: {bool: true}, banner: Free returns this week}
steps:
  - assert_text: {id: banner}
    equals: Free returns this week
  - assert_state: {id: category, index: 0}
    selected: true
  - swipe: up
    target: {id: products}
    expect: {vanishes: Stone Mug}
  - scroll_to: Compass
    direction: down
    container: {id: products}
  - tap: Compass
    expect: {appears: {id: add_to_cart}}
  - assert_text: {id: price}
    equals: {regex: '\$\d+\.\d\d'}
  - press: back
    expect: {appears: {id: products}}
