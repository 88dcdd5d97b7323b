# yaml-language-server: $schema=../schemas/task.schema.json
# Does a login last 45 minutes? Put in your own app's addresses, and words that only a member sees.
id: login-lasts
prompt: >-
  Open the app and ask for a takeover, so that a person can log in. When the tab is handed back, leave it
  alone for 45 minutes, then reload the page.
start_url: https://app.example/account
login_origins: [https://login.example]
needs: [takeover, long_hold]
timeout: 1h
checks:
  - id: reload
    request: { method: GET, url: https://app.example/account, status: 200 }
    after: takeover
    at_least: 45m
  - id: no-second-login
    never: https://login.example/authorize*
    after: takeover
  - page_text: Log out
  - same_browser: true
