# For an emulator's own Settings app, in English. It changes nothing.
format: 1
app: com.android.settings
steps:
  - launch: restart
  - tap: Network & internet
    expect: {vanishes: Battery}
  - press: back
    expect: {appears: Battery}
