// Numbers go in order of size, then text, and empty cells come last either way.
function compareCells(a, b, direction) {
  const [first, second] = [a, b].map((cell) => cell.dataset.number ?? cell.textContent);
  if (!first || !second) return !first - !second;
  const [x, y] = [Number(first), Number(second)];
  if (isNaN(x) && isNaN(y)) return direction * first.localeCompare(second, "en", { numeric: true });
  return isNaN(x) - isNaN(y) || direction * (x - y);
}

for (const holder of all("details.table")) {
  const [body, count, scroller, more] = ["tbody", ".count", ".scroll", ".more"].map((part) => holder.querySelector(part));
  const headers = all("th", holder);
  const rows = [...body.rows];
  const total = count.textContent;

  headers.forEach((header, column) => {
    for (const row of rows) row.cells[column].dataset.heading = header.textContent;
    header.classList.toggle("numeric", rows.some((row) => row.cells[column].dataset.number));
    header.addEventListener("click", () => {
      const rising = header.getAttribute("aria-sort") !== "ascending";
      for (const other of headers) other.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", rising ? "ascending" : "descending");
      rows.sort((a, b) => compareCells(a.cells[column], b.cells[column], rising ? 1 : -1));
      body.append(...rows);
    });
  });

  holder.querySelector("input")?.addEventListener("input", (event) => {
    const words = event.target.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const row of rows) {
      const text = [...row.cells].map((cell) => cell.textContent.toLowerCase()).join(" ");
      row.hidden = !words.every((word) => text.includes(word));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    count.textContent = words.length ? `${shown} of ${total}` : total;
  });

  new ResizeObserver(() => (more.hidden = scroller.scrollWidth <= scroller.clientWidth + 1)).observe(scroller);
}
