#pragma once

// Tells the program's parallel regions from those in a library's header. The report `teams` gets
// `own FILE` or `library FILE` for the first team of each kind, and `threads COUNT` at the end.
namespace warpmark::teams {

/// This layout mirrors the runtime's ident_t.
struct Construct {
  int flags[4];
  /// The format is ";FILE;FUNCTION;LINE;COLUMN;;".
  const char* source;
};

static thread_local const Construct* last_fork = nullptr;
/// `depth` counts the open regions that this thread leads; a library's is at `library_depth`.
static thread_local int depth = 0;
static thread_local int library_depth = 0;
static int libraries_at_work = 0;

/// The student's files and the harness are built in these two folders.
static bool is_in_library(const char* file) {
  return file[0] == '/' && strncmp(file, "/build/", 7) != 0 && strncmp(file, "/warpmark/", 10) != 0;
}

static void begin(unsigned threads) {
  static bool was_noted[2];
  ++depth;
  if (threads < 2 || !last_fork) return;
  const char* file = last_fork->source + 1;
  const bool is_library = is_in_library(file);
  if (!was_noted[is_library])
    report("teams", "%s %.*s\n", is_library ? "library" : "own",
           static_cast<int>(strcspn(file, ";")), file);
  was_noted[is_library] = true;
  if (!is_library || library_depth != 0) return;
  library_depth = depth;
  ++libraries_at_work;
}

static void end() {
  if (depth-- != library_depth) return;
  library_depth = 0;
  --libraries_at_work;
}

// __kmpc_fork_call is variadic, and the tail call leaves its further arguments untouched.
using Fork = void(const Construct*, void*, void*, void*, void*, void*, void*, void*);
Fork fork __asm__("__kmpc_fork_call");
void fork(const Construct* construct, void* a, void* b, void* c, void* d, void* e, void* f,
          void* g) {
  static Fork* real;
  last_fork = construct;
  [[clang::musttail]] return original(real, "__kmpc_fork_call")(construct, a, b, c, d, e, f, g);
}

/// ThreadSanitizer asks this before each report. A race in a library's team is not the student's.
bool is_suppressed(const void*, bool) __asm__("_ZN6__tsan8OnReportEPKNS_10ReportDescEb");
bool is_suppressed(const void*, bool is_already) { return is_already || libraries_at_work > 0; }

}  // namespace warpmark::teams
