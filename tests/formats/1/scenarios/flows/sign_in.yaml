# One sign-in for all tests. The account is the simulated shop's own; give a real password as ${env:NAME}.
format: 1
app: com.example.shop
variables:
  email: tester@example.com
  password: open-sesame-42
steps:
  - launch: clear
  - type: ${email}
    into: {id: login_email}
  - type: ${password}
    into: {id: password}
  - hide_keyboard
  - tap: {id: sign_in}
    expect: {appears: {id: search}}
