// One tip explains terms and reads out values, by mouse, touch or keyboard.
const tip = document.getElementById("tip");
const FINGER = 24; // how far a touch may miss, in pixels

function showTip(anchor, text) {
  hideTip();
  anchor.classList.add("read");
  tip.textContent = text;
  tip.hidden = false;
  const box = anchor.getBoundingClientRect();
  const furthest = document.documentElement.clientWidth - tip.offsetWidth - 4;
  const fitsBelow = box.bottom + tip.offsetHeight + 8 < innerHeight;
  tip.style.left = `${scrollX + Math.max(4, Math.min(box.left, furthest))}px`;
  tip.style.top = `${scrollY + (fitsBelow ? box.bottom + 8 : box.top - tip.offsetHeight - 8)}px`;
}

function hideTip() {
  tip.hidden = true;
  document.querySelector(".read")?.classList.remove("read");
}

function readOut(mark) {
  const short = (number) => Number(Number(number).toPrecision(4));
  const text = mark.getAttribute("aria-label").replace(/\d+\.\d{5,}/g, short);
  showTip(mark, text.replaceAll("; ", "\n"));
}

function distance(mark, { clientX: x, clientY: y }) {
  const box = mark.getBoundingClientRect();
  return Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
}

addEventListener("pointerdown", hideTip);
addEventListener("keydown", (event) => event.key === "Escape" && hideTip());
addEventListener("pointerout", (event) => event.pointerType === "mouse" && hideTip());
addEventListener("focusout", hideTip);

for (const term of all(".term")) {
  const explain = (event) => {
    event.preventDefault();
    showTip(term, document.querySelector(term.hash).textContent);
  };
  for (const kind of ["pointerover", "focus", "click"]) term.addEventListener(kind, explain);
}

for (const chart of all(".chart")) {
  const marks = all(".role-mark > [aria-label]", chart);
  const markAt = (event) => marks.find((mark) => mark.contains(event.target));
  let current = -1;
  chart.addEventListener("pointerover", (event) => markAt(event) && readOut(markAt(event)));
  chart.addEventListener("click", (event) => {
    const near = marks.filter((mark) => !mark.matches(".edge") && distance(mark, event) < FINGER);
    const mark = markAt(event) ?? near.sort((a, b) => distance(a, event) - distance(b, event))[0];
    if (mark) readOut(mark);
  });
  chart.addEventListener("keydown", (event) => {
    const move = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!move || !marks.length) return;
    event.preventDefault();
    current = Math.min(Math.max(current + move, 0), marks.length - 1);
    readOut(marks[current]);
  });
}
