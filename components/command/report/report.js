// Plays the animations. Without scripts, the page shows one frame of each.
for (const player of document.querySelectorAll(".animation")) {
  const frames = [...player.querySelectorAll("[data-time]")];
  const [button, slider, clock] = ["button", "input", "output"].map((name) => player.querySelector(name));
  let timer = null;
  const show = (index) => {
    frames.forEach((frame, k) => frame.setAttribute("display", k === index ? "inline" : "none"));
    slider.value = index;
    clock.textContent = frames[index].dataset.time;
  };
  const pause = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  };
  button.onclick = () => {
    if (timer) return pause();
    timer = setInterval(() => show((slider.valueAsNumber + 1) % frames.length), 200);
    button.textContent = "Pause";
  };
  slider.oninput = () => {
    pause();
    show(slider.valueAsNumber);
  };
  show(slider.valueAsNumber);
  button.disabled = slider.disabled = false;
}

// All that is folded unfolds in print, but for the licence and where each warning came from.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open]):not(.licence, .warning:has(> ul))")];
  folded.forEach((fold) => (fold.open = true));
});
addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)));
