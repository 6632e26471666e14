// Brings a shared passage or figure into view in both texts at once.

import { onKey } from "./keys.js";

const namesOf = (mark) => mark.dataset.evidence.trim().split(" ");
const inStoryOrder = [...new Set([...document.querySelectorAll("#story [data-evidence]")].flatMap(namesOf))];
let position = -1;

function reveal(mark) {
  const text = mark?.closest(".text");
  const top = mark?.offsetTop - text?.scrollTop;
  if (mark && (top < 0 || top > text.clientHeight - 80)) text.scrollTop = mark.offsetTop - text.clientHeight / 3;
}

function show(name) {
  position = inStoryOrder.indexOf(name);
  for (const mark of document.querySelectorAll("[data-evidence]")) {
    mark.classList.toggle("shown", namesOf(mark).includes(name));
  }
  for (const text of document.querySelectorAll(".text")) reveal(text.querySelector(".shown"));
}

function step(by) {
  if (inStoryOrder[position + by]) show(inStoryOrder[position + by]);
}

onKey(["j"], () => step(1));
onKey(["k"], () => step(-1));
document.addEventListener("click", ({ target }) => {
  if (target.dataset.shows) show(target.dataset.shows);
  else if (target.dataset.evidence) show(namesOf(target).at(-1));
});
reveal(document.querySelector("#announcement .part-body [data-evidence]"));
