const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const dataOf = (figure) => JSON.parse(figure.querySelector("script").textContent);

// Paper cannot be unfolded, so everything is printed.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = all("details:not([open])");
  for (const fold of unfolded) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of unfolded) fold.open = false;
});

for (const link of all("nav a")) {
  link.addEventListener("click", () => {
    document.querySelector(`${link.hash} summary > h2`)?.closest("details").setAttribute("open", "");
  });
}
