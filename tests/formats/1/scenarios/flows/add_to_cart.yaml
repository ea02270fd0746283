# From the list of products. Takes `product`.
format: 1
steps:
  - tap: {id: add, row: "${product}"}
    expect: {appears: {id: in_cart, row: "${product}"}}
