export interface Dropped {
  path: string;
  file: File;
}

const isClutter = (path: string): boolean => /(^|\/)(\.|__MACOSX|Thumbs\.db|desktop\.ini)/.test(path);

async function filesBelow(entry: FileSystemEntry): Promise<Dropped[]> {
  const path = entry.fullPath.slice(1);
  if (isClutter(path)) return [];
  if (entry.isFile)
    return [
      {
        path,
        file: await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      },
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Dropped[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    for (const inner of batch) found.push(...(await filesBelow(inner)));
  }
}

export function picked(files: FileList | null): Dropped[] {
  return [...(files ?? [])]
    .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
    .filter(({ path }) => !isClutter(path));
}

export async function dropped(transfer: DataTransfer): Promise<Dropped[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length > 0 ? (await Promise.all(entries.map(filesBelow))).flat() : picked(transfer.files);
}

/** A single folder stands for the whole work, unless the work has a folder of that name. */
export function withoutWrapper(files: Dropped[], present: string[]): Dropped[] {
  const wrapper = `${files[0]?.path.split("/")[0]}/`;
  const isWrapper =
    files.every(({ path }) => path.startsWith(wrapper)) && !present.some((path) => path.startsWith(wrapper));
  return files.map(({ path, file }) => ({ path: (isWrapper ? path.slice(wrapper.length) : path).normalize(), file }));
}
