// Sends changes in order, one at a time. "Saved" shows only once the server has said that all of them are on disk.

const RETRY_MS = 2000;
const status = document.querySelector("#status");
const token = document.querySelector("[name=csrf_token]").value;
const waiting = [];

export const isSaved = () => waiting.length === 0;

export function say(text, state) {
  status.textContent = text;
  status.className = state;
}

async function send() {
  try {
    const response = await fetch(location.pathname, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": token },
      body: JSON.stringify(waiting[0].change),
    });
    if (response.status >= 500) throw new Error(response.statusText);
    if (!response.ok) return say(`Not saved. ${(await response.json()).problem}`, "unsaved");
  } catch {
    say("Not saved: the server does not answer. Trying again.", "unsaved");
    return setTimeout(send, RETRY_MS);
  }
  const { message } = waiting.shift();
  if (waiting.length) send();
  else say(message, "saved");
}

export function save(change, message) {
  if (waiting.push({ change, message }) > 1) return;
  say("Saving…", "saving");
  send();
}

addEventListener("beforeunload", (event) => isSaved() || event.preventDefault());
