format: 1
app: com.example.shop
steps:
  - launch: clear
  - tap: {id: guest}
    expect: {appears: [{id: title, text: Shop}, {id: search, hint: Search products}]}
    snapshot: tap-5711fccc
  - tap: {text: Add, row: Desk Lamp}
    expect: {appears: {id: in_cart, text: 1 in cart, row: Desk Lamp}}
    snapshot: tap-9251c2e4
  - tap: {text: Add, row: Wool Blanket}
    expect: {appears: {id: in_cart, text: 1 in cart, row: Wool Blanket}}
    snapshot: tap-30ecac0f
  - tap: {id: open_cart}
    expect: {appears: [{id: title, text: Cart}, {id: checkout, text: Checkout}]}
    snapshot: tap-fc34b256
  - set: {id: gift_wrap}
    to: on
    snapshot: set-558fd100
  - tap: {id: checkout}
    expect: {appears: [{id: title, text: Pickup point}, {id: pickup_continue, text: Continue}]}
    snapshot: tap-b3d2590d
  - tap: {within: {id: map}, drawn: icon}
    expect: {pixels: true}
    snapshot: tap-bc14f028
  - tap: {id: pickup_continue}
    expect: {appears: [{id: title, text: Payment}, {id: place_order, text: Place order}]}
    snapshot: tap-a7f07d41
  - type: Test Buyer
    into: {id: name}
    snapshot: type-f76af0ee
  - type: buyer@example.com
    into: {id: email}
    enter: true
    snapshot: type-386faf77
  - set: {id: terms}
    to: on
    snapshot: set-940c3dfe
  - tap: {id: place_order}
    risky: true
    expect: {appears: [{id: alertTitle, text: Confirm your order}, {id: button2, text: Cancel}]}
    snapshot: tap-06361c78
  - tap: Confirm
    risky: true
    expect: {appears: [{id: title, text: Thank you!}, {id: keep_shopping, text: Keep shopping}]}
    snapshot: tap-122f3ae0
