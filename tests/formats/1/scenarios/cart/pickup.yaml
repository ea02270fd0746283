# The map is one drawn view: its pins are in the pixels only.
format: 1
name: Choose a pickup point on the map
app: com.example.shop
tags: [cart, looks]
setup:
  - launch: clear
    arguments: {guest: {bool: true}}
    permissions: {android.permission.POST_NOTIFICATIONS: allow}
  - run: ../flows/add_to_cart.yaml
    arguments: {product: Stone Mug}
  - tap: {id: open_cart}
    expect: {appears: {id: checkout}}
steps:
  - tap: {id: checkout}
    expect: {appears: {id: map}}
  - permission: once
    about: location
  - assert_visible: {image: ../pictures/harbour.png}
  - tap: {ocr: Museum}
  - tap: {id: pickup_continue}
    expect: {appears: {id: place_order}}
  - assert_text: {id: pickup}
    equals: {regex: .* Museum}
