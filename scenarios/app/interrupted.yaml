format: 1
name: A product stays open when the network drops and Android kills the app
app: com.example.shop
tags: [app]
setup:
  - uninstall
  - install: ../builds/shop.apk
  - open_link: shop://product/teapot
steps:
  - assign: {added: 0}
  - repeat: 2
    steps:
      - tap: Add to cart
      - increase: added
  - network: data
  - airplane_mode: on
  - dark_mode: on
  - kill
  - wait_for_rest
  - assert_visible: Teapot
  - open_link: shop://cart
  - assert_visible: {label: "Quantity ${added}"}
