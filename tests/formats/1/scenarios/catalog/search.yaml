format: 1
name: Search finds one product
app: com.example.shop
tags: [catalog]
data: ../data/searches.csv
setup:
  - launch: clear
    arguments: {guest: {bool: true}}
steps:
  - type: ${query}
    into: {id: search}
    enter: true
  - assert_count: {id: product}
    equals: 1
  - assert_text: {id: price, row: "${product}"}
    equals: ${price}
  - clear: {id: search}
  - assert_visible: Stone Mug
