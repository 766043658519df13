import { ask, complain, find, make } from "./dom";
import { type Dropped, dropped, picked, withoutWrapper } from "./dropping";
import { Files } from "./files";
import { Console } from "./jobs";
import { isArchive } from "./languages";
import { assignmentApi, withQuery } from "./server";

interface Program {
  part: string;
  title: string;
  files: string[];
  arguments: string[];
  cases: string[];
  example: string;
}

const bench = find("#workbench");
const settings = JSON.parse(bench.dataset.settings ?? "") as {
  programs: Program[];
  lastJob: number;
  mostBytes: number;
};
const programChoice = find<HTMLSelectElement>("[name=program]");
const caseChoice = find<HTMLSelectElement>("[name=case]");
const argumentsField = find<HTMLInputElement>("[name=arguments]");
const files = new Files(
  settings.programs.flatMap((each) => each.files),
  () => void (settings.programs.length > 0 && run()),
);
const jobs = new Console(files);

const guarded = (action: () => Promise<unknown>) => (): void => {
  find("#conflicts").querySelector(".complaint")?.remove();
  action().catch((error) => complain(find("#conflicts"), error));
};
const start = (job: object): Promise<void> => jobs.start(`${assignmentApi}/jobs`, JSON.stringify(job));
const chosenProgram = (): Program | undefined =>
  settings.programs.find((each) => `part ${each.part}` === programChoice.value);

function listPrograms(): void {
  const before = programChoice.value;
  const alone = files.paths.filter(
    (path) => path.endsWith(".cu") && !settings.programs.some((each) => each.files.includes(path)),
  );
  const options = [
    ...settings.programs.map((each) => new Option(`Part ${each.part}: ${each.title}`, `part ${each.part}`)),
    ...alone.map((path) => new Option(`${path} by itself`, `file ${path}`)),
  ];
  programChoice.replaceChildren(...options);
  if (options.some((option) => option.value === before)) programChoice.value = before;
  else listCases();
}

function listCases(): void {
  const program = chosenProgram();
  const cases = (program?.cases ?? []).map((name) => new Option(`Case: ${name}`, name));
  caseChoice.replaceChildren(new Option("Own arguments", ""), ...cases);
  caseChoice.selectedIndex = program && !program.example && cases.length > 0 ? 1 : 0;
  argumentsField.value = program?.example ?? "";
  find("span", argumentsField.parentElement ?? bench).textContent = program?.arguments.length
    ? `Arguments: ${program.arguments.join(" ")}`
    : "Arguments";
  showArguments();
}

function showArguments(): void {
  if (argumentsField.parentElement) argumentsField.parentElement.hidden = caseChoice.value !== "";
}

function run(): Promise<void> {
  const words = [...argumentsField.value.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(
    (word) => word[1] ?? word[2] ?? word[3],
  );
  const part = chosenProgram()?.part;
  const file = part === undefined ? programChoice.value.slice("file ".length) : undefined;
  return start({ kind: "run", part, file, case: caseChoice.value, arguments: caseChoice.value ? [] : words });
}

async function add(given: Dropped[]): Promise<void> {
  const bytes = given.reduce((sum, { file }) => sum + file.size, 0);
  if (bytes > settings.mostBytes)
    throw new Error(`This is more than ${settings.mostBytes >> 20} MiB. Leave out built programs and large files.`);
  const [first] = given;
  if (!first) throw new Error("There is no file in this that could be added.");
  if (given.length === 1 && isArchive(first.path)) return jobs.start(`${assignmentApi}/uploads`, first.file);
  await files.refresh();
  const placed = withoutWrapper(given, files.paths);
  try {
    for (const { path, file } of placed) await files.save(path, file);
  } finally {
    await files.refresh(placed[0]?.path);
  }
}

function connectUploads(): void {
  for (const [button, picker] of [
    ["#add-files", "#file-picker"],
    ["#add-folder", "#folder-picker"],
  ] as const) {
    const input = find<HTMLInputElement>(picker);
    find(button).onclick = () => input.click();
    input.onchange = guarded(() => add(picked(input.files)).finally(() => (input.value = "")));
  }
  // The editor would paste a dropped file's text, so the drop is caught on its way down.
  const onDrag = (event: DragEvent): void => {
    const transfer = event.dataTransfer;
    if (!transfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    bench.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") guarded(async () => add(await dropped(transfer)))();
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) document.addEventListener(type, onDrag, true);
}

async function restore(submission: string): Promise<void> {
  const text = make("p", {}, "Its files replace yours of the same names. Yours stay under History.");
  if (await ask(`Copy receipt ${submission} into your files?`, [text], "Copy"))
    await jobs.start(withQuery(`${assignmentApi}/uploads`, { submission }), "");
}

export async function startWorkbench(): Promise<void> {
  const query = new URLSearchParams(location.search);
  files.onListed = listPrograms;
  programChoice.onchange = listCases;
  caseChoice.onchange = showArguments;
  find("#run-form").onsubmit = (event) => {
    event.preventDefault();
    void run();
  };
  find("#check").onclick = () => start({ kind: "check" });
  document.querySelector("#sweep")?.addEventListener("click", () => start({ kind: "sweep" }));
  find("#new-file").onclick = guarded(() => files.create());
  find("#rename-file").onclick = guarded(() => files.rename());
  find("#remove-file").onclick = guarded(() => files.remove());
  find("#show-history").onclick = guarded(() => files.showHistory());
  connectUploads();
  await files.refresh(decodeURIComponent(location.hash.slice(1))).catch((error) => complain(find("#conflicts"), error));
  addEventListener("focus", () => void files.refresh().catch(() => undefined));
  if (query.has("restore")) void restore(query.get("restore") ?? "");
  else if (query.get("start") === "check") void start({ kind: "check" });
  else if (settings.lastJob) guarded(() => jobs.follow(settings.lastJob))();
}
