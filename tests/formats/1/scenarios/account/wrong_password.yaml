format: 1
name: A wrong password is refused
app: com.example.shop
tags: [smoke, account]
steps:
  - launch: clear
  - assert_not_visible: {id: error}
  - type: tester@example.com
    into: {id: login_email}
  - type: not-my-password
    into: {id: password}
  - assert_state: {id: password}
    focused: true
  - hide_keyboard
  - tap: {id: sign_in}
    expect: {appears: {id: error}}
  - assert_text: {id: error}
    equals: Wrong email or password
    overrides:
      - device: {language: id}
        equals: Surel atau kata sandi salah
