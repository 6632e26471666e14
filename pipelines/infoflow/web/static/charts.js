// Draws each element's data-figure. A click on a document's dot opens it, unless the page handles "pick" itself.

async function draw(element) {
  const { data, layout } = JSON.parse(element.dataset.figure);
  await Plotly.newPlot(element, data, layout, { displayModeBar: false, responsive: true, showTips: false });
  element.on("plotly_click", ({ points: [point] }) => {
    if (!point.data.meta) return;
    const pick = new CustomEvent("pick", { cancelable: true, detail: { kind: point.data.name, id: point.id } });
    if (element.dispatchEvent(pick)) location.href = `${point.data.meta}?${new URLSearchParams({ id: point.id })}`;
  });
}

export const drawn = Promise.all([...document.querySelectorAll("[data-figure]")].map(draw));
