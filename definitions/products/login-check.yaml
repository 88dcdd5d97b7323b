id: login-check
description: >-
  Opens the start URL, hands over for the login, leaves the tab alone for as long as the prompt says ("alone for 45
  minutes"), and reloads. It goes with definitions/tasks/login-lasts.yaml.
kind: command
scripted: true
command: [node, ../../dist/daemon/products/login-check/main.js]
capabilities:
  long_hold: true
  takeover: true
