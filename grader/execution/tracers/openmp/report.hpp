#pragma once

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace warpmark {

// The tracer needs its own copy of send_report, since the harness's is instrumented.
namespace uninstrumented {
#include <warpmark/outlet.hpp>
}

/// Appends to a report, or writes to standard error when the program runs outside warpmark.
[[gnu::format(printf, 2, 3)]] static void report(const char* name, const char* format, ...) {
  char text[1024];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  if (!uninstrumented::warpmark::send_report(name, text, strlen(text))) fputs(text, stderr);
}

}  // namespace warpmark
