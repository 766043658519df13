#pragma once

#include <stdio.h>
#include <stdlib.h>

namespace warpmark {

/// A file that comes back to the checks under this name. Outside warpmark it is standard error.
inline FILE* open_report(const char* name) {
  const char* folder = getenv("WARPMARK_REPORTS");
  if (!folder) return stderr;
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE* file = fopen(path, "a");
  return file ? file : stderr;
}

inline void close_report(FILE* file) {
  if (file != stderr) fclose(file);
}

}  // namespace warpmark
