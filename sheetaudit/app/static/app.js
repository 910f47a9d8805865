// Conveniences only: every page also works as a plain form.
"use strict";

const GONE = "The app did not answer. If it was stopped, start it again and open its new address.";

function takeFiles(form) {
  const input = form.querySelector("input[type=file]");
  const bar = form.querySelector("progress");
  const error = form.querySelector(".error");

  function fail(text) {
    bar.hidden = true;
    error.hidden = false;
    error.textContent = text;
    input.value = "";
  }

  function send(files) {
    if (!files.length || !bar.hidden) return;
    if (files.reduce((sum, file) => sum + file.size, 0) > Number(form.dataset.limit)) return fail(form.dataset.tooLarge);
    const data = new FormData(form);
    data.delete("files");
    for (const file of files) data.append("files", file);
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.responseType = "document";
    request.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
    request.onerror = () => fail(`Add files, not folders, and close them in other programs first. ${GONE}`);
    request.onload = () => {
      if (request.status !== 200) return fail(request.response?.querySelector(".error")?.textContent ?? GONE);
      bar.hidden = true;
      location.assign(request.responseURL);
    };
    error.hidden = true;
    bar.hidden = false;
    request.send(data);
  }

  input.addEventListener("change", () => send([...input.files]));
  // Anywhere on the page, since a browser would open a file that missed the box.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("over");
    send([...event.dataTransfer.files]);
  });
}

async function poll(box) {
  const doing = box.querySelector("[role=status]");
  const bar = box.querySelector("progress");
  try {
    for (;;) {
      const response = await fetch(box.dataset.progress); // the app waits a moment before it answers
      const state = response.ok ? await response.json() : { done: true };
      if (state.done) return location.replace(location.pathname);
      if (doing.textContent !== state.doing) doing.textContent = state.doing;
      if (state.percent) bar.value = state.percent;
      else bar.removeAttribute("value");
    }
  } catch {
    doing.textContent = GONE;
    bar.hidden = true;
  }
}

// A list always ends in an empty entry.
function grow(list) {
  list.addEventListener("change", () => {
    const last = list.lastElementChild;
    if (!last.firstElementChild.value) return;
    const next = last.cloneNode(true);
    for (const control of next.querySelectorAll("input, select")) {
      control.value = "";
      control.setAttribute("aria-label", control.getAttribute("aria-label").replace(/\d+$/, (at) => Number(at) + 1));
    }
    list.append(next);
  });
}

function fit(frame) {
  const resize = () => (frame.style.height = `${frame.contentDocument.documentElement.offsetHeight + 4}px`);
  frame.addEventListener("load", resize);
  window.addEventListener("resize", resize);
  if (frame.contentDocument?.body?.firstChild) resize();
}

// A link to a setting opens the section that holds it.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  target?.closest("details")?.setAttribute("open", "");
  target?.scrollIntoView();
}

function confirmFirst(form) {
  form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault());
}

document.querySelectorAll("form.drop").forEach(takeFiles);
document.querySelectorAll("[data-progress]").forEach(poll);
document.querySelectorAll("[data-list]").forEach(grow);
document.querySelectorAll("[data-confirm]").forEach(confirmFirst);
document.querySelectorAll("iframe").forEach(fit);
reveal();
