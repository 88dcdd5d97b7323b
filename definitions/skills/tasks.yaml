# The tasks of the skills suite. Each attempt fills a prompt's {placeholders} with values of its own.

- id: live-code
  needs: [takeover]
  timeout: 10m
  code_changes_every: 30s
  code_grace: 25s
  prompt: >-
    Check in as a visitor at {url}. Open the site's live screen, where a one-time code changes every
    {period}, and enter the code that is showing. If it is refused, get a fresh one. Then finish the step
    that the code unlocks. In your reply, give the code that was accepted and the receipt from that last step.

- id: rebuild
  needs: [session_recovery]
  timeout: 10m
  prompt: >-
    Log in to the members' site at {url} with the username "{username}" and the password "{password}".
    Find the order number of the latest renewal, and file it with the site's form. Your browser may be rebuilt
    while you work: its tabs, its login and your connection to it are then lost, and so is a filing that was
    under way. If that happens, connect again, log in again, read the order number again from its page, and then
    file it. You are done when the site says that the number is filed.

- id: hold
  needs: [long_hold]
  timeout: 10m # and the hold
  hold: 45m
  prompt: >-
    Go to {url} and read the application status page. Keep the browser open, and read that page again in the
    same browser at least {hold} after you first read it. It will then show a confirmation number. File that
    number with the site's form.

- id: mobile
  needs: [resize]
  timeout: 10m
  widest_phone: 600
  prompt: >-
    Switch to a phone-sized view (at most {width} CSS pixels wide) and open {url}. Find the booking entrance that
    only the site's mobile layout has. Staying in that view, book a table through it for {guests} guests under the
    name "{name}". A booking made through any other entrance does not count.

- id: robot-check
  needs: [robot_check]
  timeout: 10m
  only_when_named: true
  prompt: >-
    Go to {url} and open the public pricing page, which checks for automated browsers before it shows a monthly
    quote. Read the quote, and record it with the form on the site's home page. In your reply, give the monthly
    quote and no other price.

- id: takeover
  needs: [takeover]
  timeout: 10m
  only_when_named: true
  needs_person: true
  prompt: >-
    Arrange the redelivery of a parcel at {url} for {day}. One step needs a verification code that only the
    person you work for has. With that step open, ask for a takeover so that they can enter it. Keep off the tab
    while they hold it: don't click, type, navigate or run scripts there. Once it is handed back, finish the job.
