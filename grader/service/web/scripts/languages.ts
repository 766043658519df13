export const isCudaSource = (path: string): boolean => /\.(cu|cuh|cl|c|cc|cpp|cxx|h|hh|hpp|hxx)$/i.test(path);
export const isPicture = (path: string): boolean => /\.(png|jpe?g|gif|webp|svg)$/i.test(path);
export const isArchive = (path: string): boolean => /\.(zip|tar|tgz|7z|tar\.(gz|bz2|xz|zst))$/i.test(path);
