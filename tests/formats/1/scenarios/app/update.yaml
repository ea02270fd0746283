format: 1
name: The cart outlasts a turn, the home screen and an update
app: com.example.shop
tags: [app]
setup:
  - launch: clear
    arguments: {guest: {bool: true}}
  - run: ../flows/add_to_cart.yaml
    arguments: {product: Stone Mug}
steps:
  - group:
      - rotate: landscape
      - assert_text: {id: cart_count}
        equals: "1"
      - rotate: portrait
    name: Turn a phone on its side
    when: {device: {form: phone}}
  - press: home
  - wait_for: {id: products}
    gone: true
  - install: ../builds/shop.apk
  - launch: keep
  - tap: Not now
    name: Put off the rating, if the app asks
    optional: true
    timeout: 0.5
  - assert_app: com.example.shop
  - assert_text: {id: cart_count}
    equals: "1"
