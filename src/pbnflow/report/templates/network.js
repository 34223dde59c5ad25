// Zoom and drag a network, and choose a gene to see its neighbours and its rule.
for (const figure of all('[data-controls="network"]')) {
  const [chart, picker, panel] = [".chart", "select", ".chosen-gene"].map((part) => figure.querySelector(part));
  const [genes, edges] = [all(".gene", chart), all(".edge", chart)];
  const descriptions = dataOf(figure);
  let zoom = 1;

  function zoomBy(factor) {
    const across = (chart.scrollLeft + chart.clientWidth / 2) / chart.scrollWidth;
    const down = (chart.scrollTop + chart.clientHeight / 2) / chart.scrollHeight;
    if (zoom === 1) chart.style.height = `${chart.clientHeight}px`;
    zoom = Math.min(Math.max(zoom * factor, 1), 20);
    if (zoom === 1) chart.style.height = "";
    chart.style.setProperty("--zoom", zoom);
    chart.scrollTo(across * chart.scrollWidth - chart.clientWidth / 2, down * chart.scrollHeight - chart.clientHeight / 2);
  }

  function choose(name) {
    const ends = (edge) => [edge.dataset.regulator, edge.dataset.gene];
    const own = edges.filter((edge) => ends(edge).includes(name));
    const neighbours = new Set([name, ...own.flatMap(ends)]);
    for (const edge of edges) edge.classList.toggle("dimmed", name !== "" && !own.includes(edge));
    for (const gene of genes) {
      gene.classList.toggle("dimmed", name !== "" && !neighbours.has(gene.dataset.gene));
      gene.classList.toggle("chosen", gene.dataset.gene === name);
    }
    picker.value = name;
    const lines = name === "" ? [] : descriptions[name];
    panel.replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("p"), { textContent })));
  }

  picker.append(...Object.keys(descriptions).map((name) => new Option(name, name)));
  picker.addEventListener("change", () => {
    choose(picker.value);
    if (picker.value === "") return;
    // Come close enough to read the name, and bring it to the middle.
    const gene = chart.querySelector(".chosen");
    zoomBy(Math.max(1, 18 / gene.getBoundingClientRect().height));
    const [box, frame] = [gene, chart].map((element) => element.getBoundingClientRect());
    chart.scrollBy(box.x - frame.x - (frame.width - box.width) / 2, box.y - frame.y - frame.height / 2);
  });
  for (const button of all("[data-zoom]", figure)) button.addEventListener("click", () => zoomBy(Number(button.dataset.zoom)));
  chart.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomBy(event.deltaY < 0 ? 1.15 : 1 / 1.15);
  });

  let dragged = 0;
  chart.addEventListener("pointerdown", () => (dragged = 0));
  chart.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || !event.buttons) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    chart.scrollBy(-event.movementX, -event.movementY);
  });
  chart.addEventListener("click", (event) => {
    if (dragged < 5 && !event.target.closest(".edge")) choose(event.target.closest(".gene")?.dataset.gene ?? "");
  });
}
