format: 1
name: A product's page
app: com.example.shop
tags: [catalog, looks]
setup:
  - launch: clear
  - open_link: shop://product/desk-lamp
    expect: {appears: {id: name, text: Desk Lamp}}
steps:
  - assert_screenshot: picture
    target: {id: picture}
    tolerance: 0.01
  - assert_accessible
  - assert_color: {id: picture}
    equals: "#dbe8ff"
  - double_tap: {id: picture}
    expect: {appears: {id: favourite}}
  - long_press: {id: picture}
  - assert_toast: Link copied
    overrides:
      - device: {language: id}
        assert_toast: Tautan disalin
  - pinch: {id: picture}
    scale: 3
    expect: {appears: {id: zoom, text: {regex: '\w+ 200%'}}}
  - screenshot: zoomed in
