// Collects dropped and chosen files, and sends them a few at a time.

const FILES_AT_ONCE = 100; // as many as Django takes in one request
const BYTES_AT_ONCE = 500e6; // unless one file is larger; a proxy may refuse a request of many recordings
const form = document.querySelector("#files");
const { files: chooser, state, clear } = form.elements;
const buttons = form.querySelectorAll("button:not([type=reset])");
const progress = form.querySelector("progress");
const wantedWhole = form.dataset.whole?.split(","); // the extensions; without them, every file
const held = new Map(); // by path, so that a file chosen again takes the place of its earlier copy

function say(text, failed = false) {
  state.value = text;
  state.classList.toggle("failed", failed);
}

const pathOf = ({ folder, name }) => (folder ? `${folder}/${name}` : name);
const loose = (file) => ({ folder: "", name: file.name, content: file });

function hold(more) {
  const again = more.filter((file) => held.has(pathOf(file))).length;
  for (const file of more) held.set(pathOf(file), file);
  const names = `${[...held.keys()].slice(0, 3).join(", ")}${held.size > 3 ? ` and ${held.size - 3} more` : ""}`;
  say(held.size ? `Ready: ${names}.${again ? ` Chosen twice, and sent as last chosen: ${again}.` : ""}` : "");
  clear.hidden = !held.size;
}

// The report names every file of a folder. For one that is not imported, its start is enough.
async function filesIn(entry) {
  const { name } = entry;
  const folder = entry.fullPath.slice(1, -name.length - 1);
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    const isWanted = !wantedWhole || wantedWhole.includes(name.match(/(?<=.)\.[^.]+$/)?.[0].toLowerCase() ?? "");
    return [{ folder, name, content: isWanted ? file : file.slice(0, Number(form.dataset.head)) }];
  }
  if (folder && name.startsWith(".")) return [{ folder, name, content: new Blob() }];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    found.push(...(await Promise.all(some.map(filesIn))));
  }
  return found.flat().sort((a, b) => pathOf(a).localeCompare(pathOf(b)));
}

function whyNot({ status, response, responseURL }, address) {
  if (status === 413) return "The server does not take files this large.";
  if (status === 401 || (responseURL && responseURL !== address)) {
    return "You are no longer signed in. Sign in in another tab, and then try again here.";
  }
  return response?.detail ?? "The files did not arrive, and nothing was imported. If one has changed since you chose it, choose it again.";
}

// Unlike fetch, XMLHttpRequest tells how much of one large zip has gone out.
function post(body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => {
      if (request.status === 200 && request.response) resolve(request.response);
      else reject(new Error(whyNot(request, form.action)));
    };
    request.send(body);
  });
}

function batchAt(all, first) {
  let room = BYTES_AT_ONCE;
  return all.slice(first, first + FILES_AT_ONCE).filter(({ content }, place) => (room -= content.size) >= 0 || place === 0);
}

async function send(all, button) {
  let answer;
  progress.max = all.length;
  for (let first = 0, some; first < all.length; first += some.length) {
    some = batchAt(all, first);
    const body = new FormData(form);
    body.delete("files");
    if (button?.name) body.set(button.name, "yes");
    for (const { folder, name, content } of some) {
      body.append("files", content, name);
      body.append("folders", folder);
    }
    if (answer) body.set("upload", answer.upload);
    if (first + some.length < all.length) body.set("more", "yes");
    answer = await post(body, (share) => (progress.value = first + share * some.length));
  }
  location.assign(answer.report);
}

function setBusy(isBusy) {
  for (const button of buttons) button.disabled = isBusy;
  progress.hidden = !isBusy;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!held.size) return say("Drop or choose some files first.", true);
  setBusy(true);
  send([...held.values()], event.submitter).catch((error) => {
    say(error.message, true);
    setBusy(false);
  });
});
form.addEventListener("reset", () => {
  held.clear();
  setTimeout(() => hold([]));
});
chooser.addEventListener("change", () => {
  hold([...chooser.files].map(loose));
  chooser.value = ""; // or choosing the same file again would pass unnoticed
});

// WebKit on Linux gives a page only the addresses of dragged files. Left alone, it would open one in place of the form.
const bringsFiles = ({ dataTransfer: { types }, target }) =>
  types.includes("Files") || (types.includes("text/uri-list") && !target.matches?.(":read-write"));

document.addEventListener("dragover", (event) => {
  if (!bringsFiles(event)) return;
  event.preventDefault();
  form.classList.add("dragging");
});
document.addEventListener("dragleave", () => form.classList.remove("dragging"));
document.addEventListener("drop", async (event) => {
  if (!bringsFiles(event)) return;
  event.preventDefault();
  form.classList.remove("dragging");
  const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  if (!dropped.length) return say("This browser passed on no files. Choose them with the button instead.", true);
  const found = dropped.map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : loose(item.getAsFile())));
  const files = await Promise.all(found).catch(() => null);
  if (!files) return say("Not everything that you dropped can be read, so none of it was taken.", true);
  hold(files.flat());
  if (!held.size) say("There are no files in it.", true);
  buttons[0].focus();
});
