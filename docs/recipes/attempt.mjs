// What a product can ask of its attempt, besides driving the browser.
async function ask(route, body) {
  const init = body && { method: 'POST', body: JSON.stringify(body) };
  const answer = await fetch(`${process.env.TABWITNESS_ATTEMPT_URL}/${route}`, init);
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}

/** `device` is "phone" or "desktop". */
export const switchDevice = (device) => ask('device', { device });

/** With a reason it asks for a person; without one it goes on waiting. Either answers within 25 s. */
export const takeoverState = async (reason) => (await ask('takeover', reason && { reason })).state;

/** True once a person has handed the tab back, and false if nobody came. */
export async function askForPerson(reason) {
  let state = await takeoverState(reason);
  while (state === 'waiting' || state === 'held') state = await takeoverState();
  return state === 'handed_back';
}
