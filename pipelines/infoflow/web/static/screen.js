// The annotation screen. Marks go to the current story's pairs with every announcement of the cluster.

import { drawn } from "./charts.js";
import { onKey } from "./keys.js";
import { isSaved, save, say } from "./saving.js";

const $ = (selector) => document.querySelector(selector);
const state = JSON.parse($("#screen").dataset.state);
const { announcements, stories, pairs } = state;
const lists = { announcement: announcements, story: stories };
for (const [documents, list] of [[announcements, "#announcements"], [stories, "#stories"]]) {
  const rows = document.querySelectorAll(`${list} li`);
  documents.forEach((each, index) => Object.assign(each, { index, row: rows[index], pairs: [] }));
}
for (const [kind, documents] of Object.entries(lists)) {
  const byId = new Map(documents.map((each) => [each.id, each]));
  for (const pair of pairs) (pair[kind] = byId.get(pair[kind])).pairs.push(pair);
}

const current = {};
const kept = new Set(); // announcements that stay in the cluster when the cursor leaves them
const undos = [];

const isLinked = (pair) => pair.marks.includes("link");
const inCluster = (announcement) => announcement === current.announcement || kept.has(announcement);
const clusterPairs = (story) => story.pairs.filter((pair) => inCluster(pair.announcement));
// DIGEST is about the story, whatever the announcement.
const pairsFor = (story, label) => (label === "digest" ? story.pairs : clusterPairs(story));
const allHave = (some, label) => some.length > 0 && some.every((pair) => pair.marks.includes(label));

function setMarks(changes, message) {
  for (const [pair, marks] of changes) pair.marks = marks;
  const sent = changes.map(([pair, marks]) => ({ announcement_id: pair.announcement.id, story_id: pair.story.id, marks }));
  save({ action: "mark", changes: sent, pair_count: pairs.length }, message);
}

function setFinished(isFinished) {
  state.isFinished = isFinished;
  const unlinked = pairs.filter((pair) => !isLinked(pair)).length;
  save(
    { action: isFinished ? "finish" : "reopen", pair_count: pairs.length },
    isFinished ? `Saved. Finished: ${pairs.length - unlinked} linked, ${unlinked} not linked` : "Saved. Open again",
  );
}

function change(some, marksFor) {
  if (!some.length) {
    if (isSaved()) say("Not a pair of this screen: out of the fortnight, or too far apart.", "saving");
    return;
  }
  const before = some.map((pair) => [pair, pair.marks]);
  const place = { ...current };
  undos.push(() => {
    Object.assign(current, place);
    setMarks(before, "Saved. Undone");
  });
  setMarks(some.map((pair) => [pair, [...new Set(marksFor(pair))]]), "Saved");
  render();
}

function toggle(label) {
  if (!current.story) return;
  const some = pairsFor(current.story, label);
  const goes = (mark) => mark === label || (label === "link" && mark !== "digest");
  if (allHave(some, label)) change(some, (pair) => pair.marks.filter((mark) => !goes(mark)));
  else change(some, (pair) => [...pair.marks, label, ...(label === "digest" ? [] : ["link"])]);
}

function acceptSuggestion() {
  const suggested = current.story ? clusterPairs(current.story).filter((pair) => pair.suggested.length) : [];
  if (suggested.length) change(suggested, (pair) => [...pair.marks, ...pair.suggested]);
}

function select(kind, chosen) {
  if (!chosen) return;
  current[kind] = chosen;
  if (kind === "announcement" && !kept.size) {
    const minute = 60; // listings give whole minutes
    current.story = stories.find((story) => story.at >= chosen.at - minute) ?? stories.at(-1);
  }
  render();
}

// Announcements with the same stories are one cluster.
function clusterNumbers() {
  const numbers = new Map();
  const byStories = new Map();
  for (const announcement of announcements) {
    const linked = announcement.pairs.filter(isLinked).map((pair) => pair.story.index).sort().join();
    if (!linked) continue;
    if (!byStories.has(linked)) byStories.set(linked, byStories.size + 1);
    numbers.set(announcement, byStories.get(linked));
  }
  return numbers;
}

function showClusters(row, numbers) {
  const badges = [...new Set(numbers)].map((textContent) => Object.assign(document.createElement("b"), { textContent }));
  row.querySelector(".clusters").replaceChildren(...badges);
}

async function read(kind) {
  const [pane, chosen] = [$(`#${kind}`), current[kind]];
  if (!chosen || pane.dataset.id === chosen.id) return;
  pane.dataset.id = chosen.id;
  pane.querySelector("h2").textContent = chosen.row.querySelector(".name").textContent;
  const text = pane.querySelector(".text");
  text.textContent = "";
  const content = await fetch(`${pane.dataset.source}?${new URLSearchParams({ id: chosen.id })}`)
    .then((response) => (response.ok && !response.redirected ? response.text() : Promise.reject()))
    .catch(() => "The text could not be loaded.");
  if (chosen === current[kind]) text.textContent = content;
}

function describeLag() {
  if (!current.story) return "";
  const minutes = Math.round((current.story.at - current.announcement.at) / 60);
  const size = Math.abs(minutes);
  const amount = size < 120 ? `${size} min` : size < 2880 ? `${Math.round(size / 60)} h` : `${Math.round(size / 1440)} d`;
  return `${amount} ${minutes < 0 ? "before" : "after"} the release`;
}

function render() {
  const numbers = clusterNumbers();
  for (const announcement of announcements) {
    announcement.row.classList.toggle("kept", kept.has(announcement));
    showClusters(announcement.row, numbers.has(announcement) ? [numbers.get(announcement)] : []);
  }
  for (const story of stories) {
    story.row.classList.toggle("context", !clusterPairs(story).length);
    showClusters(story.row, story.pairs.filter(isLinked).map((pair) => numbers.get(pair.announcement)));
    for (const button of story.row.querySelectorAll("button")) {
      const { label } = button.dataset;
      const some = pairsFor(story, label);
      button.disabled = !some.length;
      button.ariaPressed = allHave(some, label);
      button.classList.toggle("suggested", some.some((pair) => pair.suggested.includes(label)));
    }
  }
  for (const [kind, documents] of Object.entries(lists)) {
    for (const each of documents) each.row.ariaCurrent = each === current[kind];
    current[kind]?.row.scrollIntoView({ block: "nearest" });
    read(kind);
  }
  $("#original").search = new URLSearchParams({ id: current.announcement.id });
  $("#lag").textContent = describeLag();
  $("#undo").disabled = !undos.length;
  $("#next").hidden = !state.isFinished;
  $("#finish span").textContent = state.isFinished ? "Open again" : "Finish screen";
  $("#finish").classList.toggle("primary", !state.isFinished);
  redrawTimeline();
}

let redrawing;
function redrawTimeline() {
  clearTimeout(redrawing);
  redrawing = setTimeout(async () => {
    await drawn;
    const chart = $(".chart");
    const [links, , , announcementDots, storyDots] = chart.data;
    const linked = pairs.filter(isLinked);
    links.x = linked.flatMap((pair) => [announcementDots.x[pair.announcement.index], storyDots.x[pair.story.index], null]);
    links.y = linked.flatMap(() => [0, 1, null]);
    announcementDots.marker.size = announcements.map((each) => (inCluster(each) ? 15 : 9));
    storyDots.marker.size = stories.map((each) => (each === current.story ? 15 : 9));
    Plotly.redraw(chart);
  }, 60);
}

const move = (kind, by) => () => select(kind, lists[kind][current[kind]?.index + by]);
const scroll = (kind, by) => $(`#${kind} .text`).scrollBy(0, by * 0.8 * $(`#${kind} .text`).clientHeight);
onKey(["ArrowDown", "j"], move("story", 1));
onKey(["ArrowUp", "k"], move("story", -1));
onKey(["ArrowRight", "]"], move("announcement", 1));
onKey(["ArrowLeft", "["], move("announcement", -1));
onKey([" "], (event) => scroll("story", event.shiftKey ? -1 : 1));
onKey(["."], () => scroll("announcement", 1));
onKey([","], () => scroll("announcement", -1));
for (const label of ["link", "first", "back", "anly", "digest"]) onKey([label[0]], (event) => event.repeat || toggle(label));
onKey(["y"], acceptSuggestion);
onKey(["c"], () => {
  if (!kept.delete(current.announcement)) kept.add(current.announcement);
  render();
});
onKey(["Escape"], () => {
  kept.clear();
  render();
});

for (const [kind, documents] of Object.entries(lists)) {
  for (const each of documents) {
    each.row.addEventListener("click", ({ target }) => {
      select(kind, each);
      if (target.dataset.label) toggle(target.dataset.label);
    });
  }
}
$(".chart").addEventListener("pick", (event) => {
  event.preventDefault();
  const { kind, id } = event.detail;
  select(kind, lists[kind].find((each) => each.id === id));
});
$("#undo").addEventListener("click", () => {
  undos.pop()();
  render();
});
$("#finish").addEventListener("click", () => {
  const wasFinished = state.isFinished;
  undos.push(() => setFinished(wasFinished));
  setFinished(!wasFinished);
  render();
});
$("#next").addEventListener("click", (event) => isSaved() || event.preventDefault());

if (state.isFinished) say("Finished", "saved");
select("announcement", announcements.find((each) => !each.row.matches(".context")));
