// The theme, the keys, copying, and the marking of a line. Every page can be read without them.

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = next === system ? "" : next; // Back at the system's theme, follow the system again.
  localStorage.setItem("theme", root.dataset.theme);
}

async function copy(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command); // So that a key copies it, if the browser refuses to.
  await navigator.clipboard.writeText(command.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

// A server never sees `#L1500`, so a line that this page lacks is sought on the page of the whole file.
function showLine() {
  if (!/^#L\d+$/.test(location.hash)) return;
  const line = document.getElementById(location.hash.slice(1));
  const whole = document.getElementById("whole");
  if (line) {
    line.closest("details")?.setAttribute("open", "");
    line.scrollIntoView({ block: "center" });
  } else if (whole) {
    location.replace(whole.href + location.hash);
  }
}

// A section that is slow to work out has a page of its own. If that fails, the link to it stays, and says why.
async function fillSections() {
  for (const section of document.querySelectorAll("[data-awaited]")) {
    const reply = await fetch(section.querySelector("a").href).catch(() => null);
    if (!reply?.ok) continue;
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    section.replaceWith(page.getElementById(section.id));
    if (location.hash === `#${section.id}`) document.getElementById(section.id).scrollIntoView();
  }
}

// Leaves the rows that have what is typed, and chooses the one that is most nearly named so.
function find(finder) {
  const typed = finder.value.trim().toLowerCase();
  const rows = [...document.getElementById(finder.dataset.finds).children];
  const name = (row) => (row.dataset.name ?? "").toLowerCase();
  const lastPart = (row) => name(row).split(/[./](?=.)/).pop();
  for (const row of rows) row.hidden = !name(row).includes(typed);
  const left = rows.filter((row) => !row.hidden);
  const exact = left.find((row) => name(row) === typed) ?? left.find((row) => lastPart(row) === typed);
  choose(rows, typed && (exact ?? left.find((row) => lastPart(row).startsWith(typed)) ?? left[0]));
}

function choose(rows, chosen) {
  for (const row of rows) row.classList.toggle("chosen", row === chosen);
  if (chosen) chosen.scrollIntoView({ block: "nearest" });
}

function steer(finder, key) {
  const rows = [...document.getElementById(finder.dataset.finds).children].filter((row) => !row.hidden);
  const at = rows.findIndex((row) => row.classList.contains("chosen"));
  if (key === "Enter") rows[at]?.querySelector("a").click();
  else choose(rows, rows[at + (key === "ArrowDown" ? 1 : -1)] ?? rows[at]);
}

function step(by) {
  const items = [...document.querySelectorAll("[data-item]")].filter((item) => item.checkVisibility());
  const at = items.indexOf(document.activeElement);
  const firstInView = items.find((item) => item.getBoundingClientRect().top >= 0);
  (at < 0 ? firstInView : items[at + by])?.focus();
}

function press(control) {
  if (control.matches("input, textarea")) {
    control.focus();
    control.select();
  } else {
    control.click();
  }
}

// The box in the header has one line, so a text of several is sought at once, as it is.
function searchPasted({ target, clipboardData }) {
  const text = clipboardData.getData("text").trim();
  if (!target.matches("header input") || !text.includes("\n")) return;
  target.form.addEventListener("formdata", ({ formData }) => formData.set(target.name, text), { once: true });
  target.form.requestSubmit();
}

// Each of these two says whether it has used the key.
function keyInField({ target, key, ctrlKey, metaKey, shiftKey, isComposing }) {
  if (isComposing) return false;
  const isSending = ctrlKey || metaKey || (target.matches(".growing") && !shiftKey);
  if (key === "Escape") target.blur();
  else if (key === "Enter" && isSending && target.form) target.form.requestSubmit();
  else if (target.dataset.finds && ["Enter", "ArrowDown", "ArrowUp"].includes(key)) steer(target, key);
  else return false;
  return true;
}

function keyOnPage({ key, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return false;
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (control) press(control);
  else if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else return false;
  return true;
}

addEventListener("keydown", (event) => {
  const handle = event.target.matches("input, select, textarea") ? keyInField : keyOnPage;
  if (handle(event)) event.preventDefault();
});
addEventListener("click", ({ target }) => {
  if (target.id === "theme") switchTheme();
  if (target.matches("[data-copy]")) copy(target);
});
addEventListener("input", ({ target }) => target.dataset.finds && find(target));
addEventListener("paste", searchPasted);
addEventListener("DOMContentLoaded", fillSections);
addEventListener("load", showLine);
addEventListener("hashchange", showLine);
