// What the library's compiler has in place of two functions of the C library, which are 7 KB after brotli.
#include <stdlib.h>
#include <string.h>

double host_read_float(const char *bytes, size_t length);

// The JavaScript engine reads it. The core only ever passes a number in decimal, with nothing after it.
double strtod(const char *restrict text, char **restrict end) {
  size_t length = strlen(text);
  if (end) *end = (char *)text + length;
  return host_read_float(text, length);
}

// The core only looks for short words.
char *strstr(const char *text, const char *wanted) {
  size_t length = strlen(wanted);
  while (strncmp(text, wanted, length) != 0) {
    if (*text++ == '\0') return NULL;
  }
  return (char *)text;
}
