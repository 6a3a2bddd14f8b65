
// The editor, and the requests that keep the page in step with it.

const PAUSE = { rules: 30, text: 250, rest: 250 };  // ms without typing before a request
const WATCH = 1500;  // ms between looks at the file on disk
const SECRET = new URLSearchParams(location.search).get("token");
const TOKENS = new RegExp([
  /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$))/,
  /(?<string>"(?:[^"\\\n]|\\.)*"?)/,
  /(?<keyword>#include|\b(?:hidden|cached|type|from|within|mine|scaled by|EXIST)\b(?!\())/,
  /(?<predicate>[\p{L}_][\p{L}\d_]*(?=\())/u,
  /(?<name>[\p{L}_][\p{L}\d_]+)/u,
  /(?<number>-?\d+(?:\.\d+)?)/,
  /(?<operator>:-|<=>|=>|[!<>]=|[\^!|=<>+∧∨¬⇒⇔≤]|(?<= )v(?= ))/,
].map((pattern) => pattern.source).join("|"), "gu");

let disk = { text: "", version: "" };  // the file as this page last loaded or saved it
let documentNumber = null;  // null once the text has been edited
let diagnostics = [];
let question = null;  // what the explanation answers: an action and its arguments
let waiting = [], busy = false, edits = 0, timer = 0, saving = false;

async function send(method, path, body) {
  try {
    const headers = { "Content-Type": "application/json", Authorization: `Bearer ${SECRET}` };
    return await (await fetch(path, { method, headers, body: JSON.stringify(body) })).json();
  } catch {
    return { error: "The workbench does not answer. Is `rolelogic serve` still running?" };
  }
}

function colour() {
  const text = $("rules").value, kinds = Array(text.length).fill("");
  for (const match of text.matchAll(TOKENS)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    kinds.fill(kind, match.index, match.index + match[0].length);
  }
  for (const fault of diagnostics.filter((one) => one.line)) {
    const [start, end] = rangeOf(fault);
    for (let k = start; k < end; k++) kinds[k] += ` ${fault.severity}`;
  }
  const rows = document.createDocumentFragment();
  let at = 0;
  for (const line of text.split("\n")) {
    const row = rows.appendChild(element("div", "")), end = at + line.length;
    for (let k = at + 1; k <= end; k++) {
      if (k < end && kinds[k] === kinds[at]) continue;
      row.append(element("span", text.slice(at, k), kinds[at]));
      at = k;
    }
    at = end + 1;
  }
  $("coloured").replaceChildren(rows);
}

// The server counts characters, and JavaScript counts UTF-16 units.
function rangeOf({ line, column, width }) {
  const lines = $("rules").value.split("\n"), characters = [...(lines[line - 1] ?? "")];
  const above = lines.slice(0, line - 1).reduce((sum, one) => sum + one.length + 1, 0);
  const first = Math.max(0, Math.min(column, characters.length) - 1);
  return [first, first + width].map((count) => above + characters.slice(0, count).join("").length);
}

function showDiagnostics(found) {
  diagnostics = found;
  $("diagnostics").replaceChildren(...found.map((fault) => {
    const place = fault.line ? `line ${fault.line}` : fault.place;
    const advice = fault.advice ? `; ${fault.advice}` : "";
    const item = element("li", `${place}: ${fault.severity}: ${fault.problem}${advice}`, fault.severity);
    if (fault.line) item.onclick = () => {
      $("rules").focus();
      $("rules").setSelectionRange(...rangeOf(fault));
    };
    return item;
  }));
  colour();
}

function showProblem(text) {
  $("problem").hidden = !text;
  $("problem").textContent = text;
}

// The server escapes all that it puts in `html`.
function showPanel(id, reply) {
  if (reply.html === undefined) $(id).replaceChildren(element("pre", reply.error ?? "Mend the rules first.", "lines against"));
  else $(id).innerHTML = reply.html;
  $(id).classList.remove("stale");
}

function showLabels(reply) {
  const failed = reply.html === undefined;
  showDiagnostics(reply.diagnostics ?? []);
  showProblem(reply.error ?? reply.note ?? "");
  for (const id of ["sentences", "diff", "explanation"]) $(id).classList.toggle("stale", failed);
  if (failed) return;
  const nameOf = (one) => one.className + one.parentNode.dataset.place;
  const open = all("details[open]").map(nameOf);
  $("sentences").innerHTML = reply.html;
  for (const one of all("details")) one.open = open.includes(nameOf(one));
  markChosen($("sentences"), question?.key);
  buildFilters();
  later(PAUSE.rest, () => ask("diff", "warnings", ...(question ? ["question"] : [])));
}

const SHOW = {
  labels: showLabels,
  warnings: (reply) => showDiagnostics(reply.diagnostics ?? []),
  diff: (reply) => showPanel("diff", reply),
  question: (reply) => showPanel("explanation", reply),
};

// One request at a time. An answer to an earlier state of the page is dropped.
async function ask(...steps) {
  waiting = [...new Set([...waiting, ...steps])];
  if (busy) return;
  busy = true;
  while (waiting.length) {
    const step = waiting.shift(), seen = edits;
    const { action, ...rest } = step === "question" ? question : { action: step };
    const text = documentNumber === null ? { text: $("text").value } : { document: documentNumber };
    $("status").textContent = "working…";
    const reply = await send("POST", `/${action}`, { rules: $("rules").value, ...text, ...rest });
    if (seen === edits) SHOW[step](reply);
  }
  busy = false;
  $("status").textContent = "";
}

function later(pause, action) {
  clearTimeout(timer);
  timer = setTimeout(action, pause);
}

function edited(pause) {
  edits += 1;
  waiting = [];
  later(pause, () => ask("labels"));
}

function pose(action, fields) {
  question = { action, ...fields };
  ask("question");
}

function showSaved(problem = "", clash = false) {
  const dirty = $("rules").value !== disk.text;
  $("saved").textContent = problem || (dirty ? "edited" : disk.version && "saved");
  $("saved").className = problem && "clash";
  $("reload").hidden = !clash;
}

function take(contents) {
  disk = contents;
  $("rules").value = contents.text;
  $("rules").oninput();
  showSaved();
}

async function watch() {
  const known = disk, now = await send("GET", "/rules");
  if (saving || known !== disk) return;
  if (now.error) showSaved(now.error);
  else if (now.version === disk.version) return;
  else if (now.version && [disk.text, now.text].includes($("rules").value)) take(now);
  else if (now.version) showSaved("changed on disk; copy your edits before you load it", true);
  else { disk = now; showSaved("deleted on disk; Save writes it again"); }
}

async function save() {
  if (saving || $("save").hidden) return;
  saving = true;
  const text = $("rules").value;
  const reply = await send("PUT", "/rules", { rules: text, version: disk.version });
  saving = false;
  if (!reply.error) disk = { text, version: reply.version };
  showSaved(reply.error, !$("reload").hidden);
}

$("rules").oninput = () => {
  diagnostics = [];
  colour();
  if ($("reload").hidden) showSaved();
  edited(PAUSE.rules);
};
$("text").oninput = () => {
  documentNumber = null;
  $("document").selectedIndex = -1;
  edited(PAUSE.text);
};
$("document").onchange = async () => {
  const number = Number($("document").value), reply = await send("GET", `/documents/${number}`);
  if (reply.error) return showProblem(reply.error);
  [documentNumber, $("text").value] = [number, reply.text];
  edited(0);
};
$("why_not").onsubmit = $("query").onsubmit = (event) => {
  event.preventDefault();
  pose(event.submitter?.value || event.target.id, Object.fromEntries(new FormData(event.target)));
};
$("save").onclick = save;
$("reload").onclick = async () => {
  const now = await send("GET", "/rules");
  now.error ? showSaved(now.error) : take(now);
};
document.addEventListener("chosen", (event) => pose("explain", { key: event.detail }));
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  save();
});
window.onbeforeunload = (event) => {
  if ($("rules").value !== disk.text) event.preventDefault();
};

colour();
watch().then($("document").onchange);
if (!$("save").hidden) setInterval(watch, WATCH);
