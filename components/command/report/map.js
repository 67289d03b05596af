// The map: Leaflet pans and zooms a plane, on which each view is painted anew. Users' text goes only to textContent.
"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("atlas-data").textContent), { layers, outlines } = data;
  const rasters = new Rasters(data), { grids, spherical } = rasters, root = grids.at(-1);
  const make = (name, properties, parent) => parent.appendChild(Object.assign(document.createElement(name), properties));

  // On the sphere, an equirectangular projection that is true at the middle latitude. The root is 256 units across.
  const RADIAN = Math.PI / 180, METRES_A_DEGREE = 111195;
  const middle = (root.west + root.east) / 2;
  const shrink = spherical ? Math.cos((RADIAN * (root.south + root.north)) / 2) : 1;
  const unit = Math.max((root.east - root.west) * shrink, root.north - root.south) / 256;
  const turnsOf = (x) => (spherical ? 360 * Math.round((x - middle) / 360) : 0);
  const toMap = (x, y, turns = turnsOf(x)) => L.latLng((y - root.south) / unit, ((x - turns - middle) * shrink) / unit);
  const fromMap = ({ lng, lat }) => ({ x: middle + (lng * unit) / shrink, y: root.south + lat * unit });
  const boundsOf = ({ west, east, south, north }) =>
    L.latLngBounds(toMap(west, south, turnsOf((west + east) / 2)), toMap(east, north, turnsOf((west + east) / 2)));
  const distance = (a, b) =>
    Math.abs(a.lng - b.lng) * unit * (spherical ? (METRES_A_DEGREE * Math.cos(RADIAN * fromMap(a).y)) / shrink : 1);
  const whole = grids.map(boundsOf).reduce((all, one) => all.extend(one));
  const zoomFor = (grid, pixels) => Math.log2((pixels * unit) / grid.dy);
  const map = L.map("map", {
    crs: L.extend({}, L.CRS.Simple, { distance }),
    attributionControl: false, zoomSnap: 0, minZoom: -1, maxZoom: Math.max(zoomFor(grids[0], 48), 3),
    maxBounds: whole.pad(1), scrollWheelZoom: false,
  }).fitBounds(whole);
  map.on("focus click", () => map.scrollWheelZoom.enable()).on("blur", () => map.scrollWheelZoom.disable());
  L.control.scale({ imperial: false, position: "bottomright" }).addTo(map);

  // Words for values.
  const round = (value, digits) => String(+value.toPrecision(digits));
  const pad = (number) => String(Math.floor(number)).padStart(2, "0");
  const span = (s) =>
    s < 60 ? `${round(s, 3)} s`
    : s < 3600 ? `${Math.floor(s / 60)} min${s % 60 >= 1 ? ` ${pad(s % 60)} s` : ""}`
    : `${Math.floor(s / 3600)} h${s % 3600 >= 60 ? ` ${pad((s / 60) % 60)} min` : ""}`;
  const date = (s) => new Date(1000 * (data.start + s)).toUTCString(); // "Fri, 11 Mar 2011 05:46:24 GMT"
  const length = (m) => (m < 999.5 ? `${round(m, 3)} m` : `${round(m / 1000, 2)} km`);
  const isTime = (layer) => layer.unit === "s";
  const isDated = (layer) => layer.kind === "moment" && data.start !== null;
  const wordsFor = (layer, value) => {
    if (isDated(layer)) return `${date(value).slice(5, 11)} ${date(value).slice(17, 22)} UTC, after ${span(value)}`;
    if (layer.kind === "logarithm") return `${layer.unit} ${round(10 ** value, 2)}`;
    if (isTime(layer)) return (value < 0 ? "-" : "") + span(Math.abs(value));
    return `${Math.abs(value) < 0.1 ? +value.toFixed(3) : value.toFixed(2)} ${layer.unit}`;
  };
  const degrees = (angle, sides, digits) => {
    const turned = +(angle - 360 * Math.round(angle / 360)).toFixed(digits);
    return `${Math.abs(turned)}°${turned % 180 ? sides[+(turned < 0)] : ""}`;
  };
  const roundStep = (least) => [1, 2, 5, 10].map((k) => k * 10 ** Math.floor(Math.log10(least))).find((k) => k >= least);
  const multiples = (step, low, high) =>
    Array.from({ length: Math.floor(high / step + 1e-6) - Math.ceil(low / step - 1e-6) + 1 },
      (_, k) => (Math.ceil(low / step - 1e-6) + k) * step);

  // The ramp is spent on all but the outermost hundredth of the values in view.
  let title = null;
  function scaleOf(values) {
    const layer = layers[title], finite = values.filter(Number.isFinite), stride = Math.ceil(finite.length / 2e4) | 1;
    const sorted = finite.filter((_, k) => k % stride === 0).sort(), tail = Math.floor(sorted.length / 100);
    const offset = isDated(layer) ? data.start % 86400 : 0;
    let low = (sorted[tail] ?? 0) + offset, high = (sorted.at(-1 - tail) ?? 1) + offset;
    if (layer.kind === "difference") low = -(high = Math.max(-low, high, 1e-3));
    else if (layer.kind === "level" && Math.abs(low - data.seaLevel) < 0.1 * (high - low)) low = data.seaLevel;
    else if (["flood", "amount", "duration"].includes(layer.kind)) low = 0;
    const least = Math.max(high - low, 1e-3) / (byId("map").clientWidth < 500 ? 4 : 6);
    const step = layer.kind === "logarithm" ? Math.ceil(least)
      : (isTime(layer) && least > 10 && [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200].find((s) => s >= least)) || roundStep(least);
    low = step * Math.floor(low / step + 1e-3);
    high = Math.max(step * Math.ceil(high / step - 1e-3), low + step);
    const beyond = [finite.some((v) => v + offset < low - step / 100), finite.some((v) => v + offset > high + step / 100)];
    showLegend(layer, finite.length ? multiples(step, low, high).map((tick) => tick - offset) : [], beyond, step);
    return { low: low - offset, high: high - offset };
  }

  function showLegend(layer, ticks, beyond, step) {
    const legend = byId("legend"), row = legend.querySelector(".ticks");
    const units = isDated(layer) ? " (UTC)" : isTime(layer) ? "" : ` (${layer.unit})`;
    legend.querySelector("b").textContent = title + (ticks.length ? units : ": none in this view");
    legend.querySelectorAll("img").forEach((bar, k) => (bar.hidden = k !== layer.ramp || !ticks.length));
    row.replaceChildren();
    ticks.forEach((tick, k) => {
      const words = isDated(layer) ? date(tick + 0.01).slice(step >= 21600 ? 5 : 17, step < 60 ? 25 : 22).replace(/ \d{4}/, "")
        : isTime(layer) ? (tick < 0 ? "-" : "") + span(Math.abs(tick))
        : round(layer.kind === "logarithm" ? 10 ** tick : tick, 8);
      const sign = k === 0 && beyond[0] ? "≤ " : k === ticks.length - 1 && beyond[1] ? "≥ " : "";
      make("span", { textContent: sign + words }, row).style.left = `${(100 * k) / (ticks.length - 1)}%`;
    });
  }

  // Outlines, and the names that go with them, the most wanted first.
  const names = [];
  const mark = (at, className, radius) => L.circleMarker(at, { className, radius, fillOpacity: 1, interactive: false }).addTo(map);
  function pointsOf(text) { // "part,x,y part,x,y ...", with a time for the part in a track
    const points = text.trim().split(/\s+/).map((point) => point.split(",").map(Number)).filter((p) => isFinite(p[1] + p[2]));
    const turns = turnsOf(points.reduce((sum, point) => sum + point[1], 0) / points.length);
    return points.map(([part, x, y]) => ({ part, at: toMap(x, y, turns) }));
  }
  function drawParts(points, className) {
    const parts = [];
    points.forEach(({ part, at }, k) => (k && part === points[k - 1].part ? parts.at(-1).push(at) : parts.push([at])));
    L.polyline(parts, { className, interactive: false }).addTo(map);
  }
  for (const { line } of outlines.levees) drawParts(pointsOf(line ?? ""), "levee");
  for (const [list, style] of [[outlines.stations, "station"], [outlines.links, "link"]]) {
    for (const { x, y, name } of list.filter((point) => point.x !== null && point.y !== null)) {
      mark(toMap(x, y), style, 4);
      names.push({ at: toMap(x, y), name });
    }
  }
  for (const { line, name } of outlines.sections) {
    const points = pointsOf(line ?? "");
    drawParts(points, "section");
    if (points.length) names.push({ at: points[0].at, name });
  }
  for (const nest of outlines.nests) {
    L.rectangle(boundsOf(nest), { className: "grid-edge", interactive: false }).addTo(map);
    names.push({ at: boundsOf(nest).getNorthWest(), name: nest.name, style: "minor" });
  }
  for (const points of outlines.sources.map(({ track }) => pointsOf(track ?? ""))) {
    L.polyline(points.map(({ at }) => at), { className: "track", interactive: false }).addTo(map);
    for (const { part, at } of points.filter(({ part }) => data.start !== null && (data.start + part) % 86400 === 0)) {
      mark(at, "track", 2);
      names.push({ at, name: date(part).slice(5, 11), style: "minor" });
    }
  }

  // A label takes the first of its places that is free, or is left out until the map is zoomed in.
  const sheet = make("div", { className: "labels" }, byId("map"));
  function placeLabels() {
    const size = map.getSize(), frame = byId("map").getBoundingClientRect();
    const taken = [...byId("map").querySelectorAll(".leaflet-control")].map((control) => control.getBoundingClientRect())
      .map((box) => L.bounds([box.left - frame.left, box.top - frame.top], [box.right - frame.left, box.bottom - frame.top]));
    const place = (textContent, className, cornersOf) => {
      const label = make("span", { textContent, className }, sheet), { offsetWidth: width, offsetHeight: height } = label;
      const box = cornersOf(width, height).map(([x, y]) => L.bounds([x, y], [x + width, y + height]))
        .find((one) => L.bounds([0, 0], size).contains(one) && !taken.some((other) => other.intersects(one)));
      if (!box) return label.remove();
      taken.push(box);
      Object.assign(label.style, { left: `${box.min.x}px`, top: `${box.min.y}px` });
    };
    sheet.replaceChildren();
    const inView = names.filter(({ at }) => map.getBounds().contains(at));
    for (const point of inView.slice(0, 150).map(({ at }) => map.latLngToContainerPoint(at))) {
      taken.push(L.bounds(point.subtract([3, 0]), point.add([3, 0]))); // no name hides a place
    }
    for (const { at, name, style } of inView.slice(0, 150)) {
      const { x, y } = map.latLngToContainerPoint(at);
      place(name, style ?? "", (w, h) => [[x + 5, y - h - 1], [x - w - 5, y - h - 1], [x + 5, y + 2], [x - w - 5, y + 2]]);
    }
    const from = fromMap(map.getBounds().getSouthWest()), to = fromMap(map.getBounds().getNorthEast());
    const words = (value, sides, step) => spherical ? degrees(value, sides, 6) : step >= 500 ? `${round(value / 1000, 9)} km` : `${round(value, 9)} m`;
    const stepFor = (least) => (spherical && least > 10 && [15, 30, 45, 90].find((step) => step >= least)) || roundStep(least);
    const across = stepFor(((to.x - from.x) * 90) / size.x), up = stepFor(((to.y - from.y) * 70) / size.y);
    for (const value of multiples(across, from.x, to.x)) {
      const { x } = map.latLngToContainerPoint(toMap(value, from.y, 0));
      place(words(value, "EW", across), "along", (w, h) => [[x, size.y - h]]);
    }
    for (const value of multiples(up, from.y, to.y).filter((y) => !spherical || Math.abs(y) <= 90)) {
      const { y } = map.latLngToContainerPoint(toMap(from.x, value, 0));
      place(words(value, "NS", up), "up", (w, h) => [[0, y - h]]);
    }
  }

  const canvas = document.createElement("canvas");
  const picture = L.svgOverlay(canvas, whole, { pane: "tilePane" }).addTo(map);
  const isWithin = (x) => Math.abs(x - middle) <= 180 || !spherical || whole.contains(toMap(x, root.south, 0));
  function draw() {
    const size = map.getSize(), view = map.getBounds();
    if (!title || !size.x || !size.y) return;
    const from = fromMap(view.getNorthWest()), to = fromMap(view.getSouthEast());
    const centres = (count, a, b) => Array.from({ length: count }, (_, k) => a + ((b - a) * (k + 0.5)) / count);
    const xs = centres(size.x, from.x, to.x).map((x) => (isWithin(x) ? x : NaN));
    const isHatched = rasters.paint(canvas, title, xs, centres(size.y, from.y, to.y), scaleOf);
    byId("hatched").hidden = !isHatched;
    picture.setBounds(view);
    placeLabels();
  }
  map.on("movestart zoomstart", () => sheet.replaceChildren()).on("moveend", draw);

  const gridAt = (x, y, serves = () => true) =>
    grids.find((grid) => serves(grid) && rasters.column(grid, x) >= 0 && rasters.row(grid, y) >= 0);
  let pointed = null;
  function readOut(at) {
    const { x, y } = fromMap((pointed = at)), layer = layers[title];
    const { values: [value], owners: [owner] } = rasters.sample(title, [isWithin(x) ? x : NaN], [y]), grid = grids[owner];
    const readout = byId("readout");
    readout.replaceChildren();
    if (!grid) return readout.append("Outside the grids.");
    const index = Math.floor(rasters.row(grid, y)) * grid.nx + Math.floor(rasters.column(grid, x));
    const isLand = Rasters.isLand(grid, index), isInactive = grid.bed.cells[index] === NONE;
    const textContent = Number.isFinite(value) ? wordsFor(layer, value)
      : isInactive ? "Not computed" : grid.coarse && isLand && !layer.apart ? "Not resolved"
      : value === Infinity ? "Unknown" : layer.kind !== "flood" || !grid.rasters[title] ? "No value"
      : isLand ? "Not flooded" : "Open water";
    const digits = Math.max(Math.ceil(-Math.log10(grid.dy)) + (spherical ? 1 : 0), 0);
    const place = spherical ? `${degrees(y, "NS", digits)} ${degrees(x, "EW", digits)}` : `x = ${x.toFixed(digits)}, y = ${y.toFixed(digits)}`;
    const bed = Rasters.value(grid.bed, index).toFixed(Math.min(Math.max(Math.floor(-Math.log10(grid.bed.step)), 0), 2));
    const source = (Number.isFinite(value) && gridAt(x, y, (one) => one.rasters[title])) || grid;
    make("b", { textContent }, readout);
    readout.append(` at ${place}. ${isInactive ? "Inactive" : `Ground ${bed} m`}; cells of ${length(source.cell)}`,
      source.pixel < source.cell ? ` with pixels of ${length(source.pixel)}` : "", source.nest ? ` in ${source.nest}` : "", source.pooled > 1 ? `; the worst of ${source.pooled}.` : ".");
  }
  map.on("mousemove click", ({ latlng }) => title && readOut(latlng));

  // The choice of layer.
  const bar = byId("layers"), titles = Object.keys(layers), order = ["Height", "Depth", "Speed", "Arrival", "Difference"];
  const main = order.map((button) => titles.find((one) => layers[one].button === button)).filter(Boolean);
  const buttons = main.map((one) => make("button", { textContent: layers[one].button, onclick: () => show(one) }, bar));
  const menu = make("select", { ariaLabel: "More layers", hidden: main.length === titles.length, onchange: () => show(menu.value) }, bar);
  make("option", { textContent: "More…", value: "", disabled: true }, menu);
  for (const one of titles.filter((other) => !main.includes(other))) make("option", { textContent: one, value: one }, menu);
  make("button", { textContent: "Whole area", className: "apart", onclick: () => map.fitBounds(whole) }, bar);
  let wanted = null;
  async function show(chosen) {
    await rasters.load((wanted = chosen));
    if (wanted !== chosen) return;
    title = chosen;
    buttons.forEach((button, k) => button.setAttribute("aria-pressed", main[k] === title));
    menu.value = main.includes(title) ? "" : title;
    const flood = rasters.floodOf(title), edge = flood ? ` The red line is the limit of flooding, from “${flood}”.` : "";
    byId("about").textContent = `${layers[title].note}${edge} The colours follow the view.`;
    draw();
    if (pointed) readOut(pointed);
  }

  // The findings and the places lead to the map, which opens on the grid with the deepest flood.
  const spot = L.circleMarker([0, 0], { className: "spot", radius: 11, interactive: false });
  for (const link of document.querySelectorAll("[data-x]")) {
    const x = +link.dataset.x, y = +link.dataset.y, grid = gridAt(x, y);
    if (!grid) continue;
    link.classList.add("leads");
    link.onclick = (event) => {
      event.preventDefault();
      byId("atlas").scrollIntoView({ block: "nearest" });
      map.setView(toMap(x, y), Math.max(zoomFor(grid, 6), map.getBoundsZoom(boundsOf(grid))), { animate: false });
      pointed = spot.setLatLng(toMap(x, y)).addTo(map).getLatLng();
      show(main.find((one) => layers[one].button === link.dataset.layer) ?? title);
    };
  }
  const deepest = document.querySelector(".findings [data-layer=Depth]")?.dataset;
  const flooded = deepest && gridAt(+deepest.x, +deepest.y);
  if (flooded) map.fitBounds(boundsOf(flooded).pad(0.05), { animate: false });
  byId("readout").textContent = "Point at the map, or tap it, to read a value.";
  const first = (flooded && main.find((one) => layers[one].button === "Depth")) || main[0] || titles[0];
  if (first) show(first);
  else byId("atlas").hidden = true;

  // Paper has a width of its own, and no event tells when it has been laid out.
  let viewed = null;
  const refit = (isPrinted) => {
    if (isPrinted) viewed = map.getBounds();
    document.body.classList.toggle("printed", isPrinted);
    map.invalidateSize({ pan: false }).fitBounds(viewed ?? whole, { animate: false });
  };
  addEventListener("beforeprint", () => refit(true));
  addEventListener("afterprint", () => refit(false));
})();
