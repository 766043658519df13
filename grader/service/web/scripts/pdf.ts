// A student's PDF is drawn as pictures, so nothing in it can run or be clicked.
import { getDocument, GlobalWorkerOptions } from "pdfjs-dist/legacy/build/pdf.mjs";
import { complain, find, make } from "./dom";

const MOST_PAGES = 20;
const WIDTH = 1400;

async function draw(place: HTMLElement): Promise<void> {
  GlobalWorkerOptions.workerSrc = find<HTMLScriptElement>("script[src]").src.replace("app.js", "pdf-worker.js");
  const settings = {
    url: place.dataset.pdf,
    isEvalSupported: false,
    disableFontFace: true,
    useSystemFonts: true,
    maxImageSize: 5e7,
  };
  const pdf = await getDocument(settings).promise;
  for (let number = 1; number <= Math.min(pdf.numPages, MOST_PAGES); number++) {
    const page = await pdf.getPage(number);
    const { width, height } = page.getViewport({ scale: 1 });
    const viewport = page.getViewport({ scale: Math.min(WIDTH / width, (2 * WIDTH) / height) });
    const canvas = make("canvas", {
      width: viewport.width,
      height: viewport.height,
      className: "handed-in",
      role: "img",
      ariaLabel: `Page ${number}`,
    });
    await page.render({ canvasContext: canvas.getContext("2d") as CanvasRenderingContext2D, viewport }).promise;
    place.append(canvas);
  }
  if (pdf.numPages > MOST_PAGES) place.append(make("p", {}, `These are ${MOST_PAGES} of ${pdf.numPages} pages.`));
}

const place = find("[data-pdf]");
draw(place).catch(() => complain(place, "This PDF cannot be shown here. Download it."));
