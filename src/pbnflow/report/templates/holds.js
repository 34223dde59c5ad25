// Redraw the figure of one hold over time for any other hold, on the same axes.
for (const figure of all('[data-controls="holds"]')) {
  const { curves, times, unit, width, height, top } = dataOf(figure);
  const [holdPicker, durationPicker] = all("select", figure);
  const [svgLink, pdfLink] = all(".download", figure);
  const about = figure.querySelector(".about");
  const openingAbout = about.textContent;
  const x = (time) => (width * time) / times.at(-1);
  const y = (share) => height * (1 - share / top);

  function offer(picker, choices) {
    const chosen = choices.includes(picker.value) ? picker.value : choices[0];
    picker.replaceChildren(...choices.map((choice) => new Option(choice, choice, false, choice === chosen)));
  }

  function drawLine(name, label, shares) {
    const points = shares.map((share, index) => `${x(times[index])},${y(share)}`);
    figure.querySelector(`.${name}_line_marks path`).setAttribute("d", `M${points.join("L")}`);
    all(`.${name}_points_marks path`, figure).forEach((mark, index) => {
      mark.setAttribute("transform", `translate(${points[index]})`);
      mark.setAttribute("aria-label", `${label}; ${unit}: ${times[index]}; in the target: ${(100 * shares[index]).toFixed(1)}%`);
    });
  }

  function renewDownloads() {
    const bytes = Uint8Array.from(atob(openingFile.split(",")[1]), (letter) => letter.charCodeAt(0));
    const file = new DOMParser().parseFromString(new TextDecoder().decode(bytes), "image/svg+xml");
    file.querySelector("svg.marks").replaceWith(figure.querySelector("svg.marks").cloneNode(true));
    all(".about", file).forEach((line, index) => (line.textContent = index ? "" : about.textContent));
    svgLink.href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(file))}`;
    pdfLink.textContent = about.textContent === openingAbout ? "PDF" : `PDF (of ${curves[0].hold}, ${curves[0].duration})`;
  }

  function offerDurations() {
    const ofHold = curves.filter((curve) => curve.hold === holdPicker.value);
    offer(durationPicker, ofHold.sort((a, b) => a.end - b.end).map((curve) => curve.duration));
    return ofHold.find((curve) => curve.duration === durationPicker.value);
  }

  function redraw() {
    const curve = offerDurations();
    drawLine("held", "with the hold", curve.share);
    drawLine("untreated", "no treatment", curve.sham);
    figure.querySelector(".holding_marks path").setAttribute("d", `M0,0H${x(curve.end)}V${height}H0Z`);
    about.textContent = curve.about;
    renewDownloads();
  }

  const openingFile = svgLink.href;
  offer(holdPicker, [...new Set(curves.map((curve) => curve.hold))]);
  offer(durationPicker, [curves[0].duration]);
  offerDurations();
  figure.querySelector(".controls").addEventListener("change", redraw);
}
