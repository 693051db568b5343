// Collects dropped and chosen files, and sends them a few at a time.

const FILES_AT_ONCE = 100; // as many as Django takes in one request
const form = document.querySelector("#files");
const { files: chooser, state, start, clear } = form.elements;
const progress = form.querySelector("progress");
const extensions = chooser.accept.split(",");
let files = [];

function say(text, failed = false) {
  state.value = text;
  state.classList.toggle("failed", failed);
}

function hold(more) {
  const signature = (file) => `${file.name} ${file.size} ${file.lastModified}`;
  const held = new Set(files.map(signature));
  files = [...files, ...more.filter((file) => !held.has(signature(file)))];
  const names = files.slice(0, 3).map((file) => file.name);
  say(files.length ? `Ready: ${names.join(", ")}${files.length > 3 ? ` and ${files.length - 3} more` : ""}` : "");
  clear.hidden = !files.length;
}

// A folder gives only the files that can be imported. A file dropped by itself is sent, and refused by name.
async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    const wanted = some.filter(
      ({ name, isFile }) => !name.startsWith(".") && (!isFile || extensions.some((end) => name.toLowerCase().endsWith(end))),
    );
    found.push(...(await Promise.all(wanted.map(filesIn))));
  }
  return found.flat().sort((a, b) => a.name.localeCompare(b.name));
}

// Unlike fetch, XMLHttpRequest tells how much of one large zip has gone out.
function post(body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", form.dataset.address);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => {
      if (request.status === 200 && request.response) resolve(request.response);
      else if (request.status === 413) reject(new Error("The server does not take files this large."));
      else reject(new Error(request.response?.detail ?? "The files did not arrive. Nothing was imported: try again."));
    };
    request.send(body);
  });
}

async function send(all) {
  let answer;
  progress.max = all.length;
  for (let first = 0; first < all.length; first += FILES_AT_ONCE) {
    const some = all.slice(first, first + FILES_AT_ONCE);
    const body = new FormData(form);
    body.delete("files");
    for (const file of some) body.append("files", file, file.name);
    if (answer) body.set("upload", answer.upload);
    if (first + some.length < all.length) body.set("more", "yes");
    answer = await post(body, (share) => (progress.value = first + share * some.length));
  }
  location.assign(answer.report);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!files.length) return say("Drop or choose some files first.", true);
  [start.disabled, progress.hidden] = [true, false];
  await send(files).catch((error) => say(error.message, true));
  [start.disabled, progress.hidden] = [false, true];
});
form.addEventListener("reset", () => {
  files = [];
  setTimeout(() => hold([]));
});
chooser.addEventListener("change", () => hold([...chooser.files]));

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dragging");
});
document.addEventListener("dragleave", () => form.classList.remove("dragging"));
document.addEventListener("drop", async (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.remove("dragging");
  const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = dropped.map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile()));
  hold((await Promise.all(found)).flat());
  if (!files.length) say("There are no music files in it.", true);
  start.focus();
});
