format: 1
name: An order by a new buyer is announced in a notification
app: com.example.shop
tags: [cart]
setup:
  - clear_data
  - set_permissions: {all: allow}
  - set_location: 53.54, 9.98
    when: {device: {min_sdk: 31}}
  - add_media: ../pictures/harbour.png
  - launch:
    arguments: {guest: {bool: true}}
  - run: ../flows/add_to_cart.yaml
    arguments: {product: Stone Mug}
steps:
  - retry: 1
    steps:
      - open_link: shop://cart
      - assert_visible: {id: checkout}
  - tap: {id: checkout}
  - tap: {image: ../pictures/harbour.png}
  - tap: {id: pickup_continue}
  - call: ../data/buyers.py
    function: new_buyer
    arguments: {city: Hamburg}
    into: buyer
  - set_clipboard: ${buyer.name}
  - read_clipboard: copied
  - assert_true: {variables: {copied: Buyer from Hamburg}}
  - type: ${copied}
    into: {id: name}
  - generate: email
    into: email
  - type: ${email}
    into: {id: email}
    enter: true
  - set: {id: terms}
    to: on
  - tap: {id: place_order}
  - tap: Confirm
    risky: true
  - assert_visible: Your order is on its way
  - assert_notification: {regex: Order \d+ is being packed}
  - notifications: open
  - tap: Thank you
  - assert_visible: Your cart is empty
