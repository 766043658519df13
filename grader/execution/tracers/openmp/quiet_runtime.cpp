// Debian's libomp formats a trace message, which it never prints, for each chunk of a dynamic
// schedule. That is some 6,000 instructions, which no student should be charged for.
#undef _FORTIFY_SOURCE  // Otherwise vsnprintf would call back into this file.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

extern "C" int __vsnprintf_chk(char* text, size_t size, int, size_t, const char* format,
                               va_list values) {
  if (strncmp(format, "__kmp", 5) != 0) return vsnprintf(text, size, format, values);
  if (size > 0) text[0] = '\0';
  return 0;
}
