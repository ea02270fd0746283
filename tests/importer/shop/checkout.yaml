# Each command that converts to a step, on the simulated shop.
appId: com.example.shop
name: Guest checkout
tags: [smoke]
env:
  PRODUCT: ${PRODUCT || "desk lamp"}
onFlowStart:
  - clearState
  - clearKeychain
  - setPermissions:
      permissions: {all: deny}
onFlowComplete:
  - stopApp
---
- setAirplaneMode: enabled
- toggleAirplaneMode
- setLocation: {latitude: 53.54, longitude: 9.98}
- travel:
    points: ["53.55, 9.99"]
- addMedia: [parts/dot.svg]
- setDarkMode: enabled
- assertDarkMode
- toggleDarkMode
- assertLightMode
- startRecording: checkout
- launchApp:
    clearState: true
    arguments: {banner: Welcome to the test}
- assertVisible: welcome to the .*
- runFlow:
    when: {visible: Continue as guest}
    commands:
      - tapOn: continue as GUEST
- extendedWaitUntil:
    visible: {id: "com.example.shop:id/products"}
    timeout: 10000
- waitForAnimationToEnd
- assertNotVisible: Sign in
- assertVisible: Add # there are several
- swipe: {from: {text: Office}, direction: LEFT}
- swipe: {start: "20%, 24%", end: "80%, 24%"}
- scrollUntilVisible: {element: Wool Blanket}
- scroll
- swipe: {direction: UP}

# The search field is found by its hint.
- tapOn: search products
- inputRandomText
- inputRandomNumber: {length: 3}
- inputRandomPersonName
- inputRandomCityName
- inputRandomCountryName
- inputRandomColorName
- assertVisible: No products found
- eraseText
- inputText: desk
- inputText: " lampxx"
- eraseText: 2
- pressKey: Enter
- hideKeyboard
- tapOn: {id: name, text: "${PRODUCT}"}
- assertScreenshot: {path: lamp, cropOn: Product picture}
- doubleTapOn: Product picture
- assertVisible: Favourite
- longPressOn: Product picture
- assertVisible: Link copied # a toast
- copyTextFrom: {id: price}
- assertTrue: ${maestro.copiedText.includes('39')}
- runScript: parts/count.js
- repeat:
    while: {true: "${output.added < 2}"}
    commands:
      - tapOn: Add to cart
      - evalScript: ${output.added++}
- back
- setOrientation: LANDSCAPE_LEFT
- setOrientation: PORTRAIT
- killApp
- launchApp: {stopApp: false}
- openLink: shop://cart
- assertVisible:
    text: Quantity ${output.added}
    below: {id: name}
- retry:
    commands:
      - tapOn: {text: Checkout, label: Go to the map}
- tapOn: {id: map, point: "66%, 66%"}
- tapOn: Continue
- runFlow:
    file: parts/pay.yaml
    env: {NAME: Test Buyer}
- assertVisible: Order number \d+
- takeScreenshot: done
- stopRecording
