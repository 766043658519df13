// Bundles the pages' scripts and styles into the folder that is named first.
import { build } from "esbuild";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
const out = process.argv[2];

// Reports have one style sheet, which holds here only inside `.report`.
const scopedReportStyle = {
  name: "scoped-report-style",
  setup(bundler) {
    bundler.onLoad({ filter: /report\/page\.css$/ }, ({ path }) => ({
      contents: `.report { ${readFileSync(path, "utf8")} }`,
      loader: "css",
    }));
  },
};

rmSync(out, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: [
    { in: "scripts/app.ts", out: "app" },
    { in: "styles/app.css", out: "app" },
    { in: "pdfjs-dist/legacy/build/pdf.worker.mjs", out: "pdf-worker" },
  ],
  outdir: out,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: ["chrome110", "firefox115", "safari16"],
  external: ["node:*"],
  legalComments: "none",
  metafile: true,
  plugins: [scopedReportStyle],
});
copyFileSync(join(here, "icon.svg"), join(out, "icon.svg"));

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
);
const licences = [...packages].sort().map((folder) => {
  const file = readdirSync(join(here, folder)).find((name) => /^licen[cs]e/i.test(name));
  return `== ${folder.split("node_modules/").pop()}\n\n${readFileSync(join(here, folder, file), "utf8")}`;
});
writeFileSync(join(out, "licences.txt"), licences.join("\n"));
