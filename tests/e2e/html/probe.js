// Appended to a report: acts as a reader would, and leaves what was seen in the page's title.

/**
 * @param {string} action
 * @param {string} selector
 * @returns {string[]}
 */
function perform(action, selector) {
  const visible = [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const [first] = visible;
  if (action === "click") {
    if (!(first instanceof HTMLElement)) {
      throw new Error(`nothing to click at ${selector}`);
    }
    first.click();
    return [];
  }
  if (action === "overflow") {
    return visible.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.tagName);
  }
  return visible.map((e) => (action === "text" ? e.textContent : e.getAttribute(action)) ?? "");
}

/** @param {[string, string][]} steps */
async function follow(steps) {
  const seen = [];
  for (const [action, selector] of steps) {
    // A link takes effect only after the click's own task.
    // oxlint-disable-next-line no-await-in-loop
    await new Promise((resolve) => setTimeout(resolve, 10));
    const found = perform(action, selector);
    if (action !== "click") {
      seen.push(found);
    }
  }
  return seen;
}

const steps = JSON.parse(document.querySelector("#steps")?.textContent ?? "");
addEventListener("load", async () => {
  const seen = await follow(steps).catch((error) => [[String(error)]]);
  document.title = JSON.stringify(seen);
});
