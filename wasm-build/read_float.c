// The library's compiler has its JavaScript engine read floats, since the C library's `strtod` is 6 KB after brotli.
#include <stdlib.h>
#include <string.h>

double host_read_float(const char *bytes, size_t length);

// The core only ever passes a whole number in decimal.
double strtod(const char *restrict text, char **restrict end) {
  size_t length = strlen(text);
  if (end) *end = (char *)text + length;
  return host_read_float(text, length);
}
