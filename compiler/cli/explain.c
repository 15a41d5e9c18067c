// Finds a code's section in docs/errors.md, and prints it for a terminal.
#include <ctype.h>
#include <string.h>

#include "cli/cli.h"

static const char HEADING[] = "\n## ", FENCE[] = "```";

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static bool is_section_for(const char *title, const char *code) {
  while (*code && toupper((unsigned char)*code) == *title) code++, title++;
  return *code == 0 && *title == ':';
}

// NULL if there is none.
static const char *find_section(const char *page, const char *code) {
  while ((page = strstr(page, HEADING))) {
    page += strlen(HEADING);
    if (is_section_for(page, code)) return page;
  }
  return NULL;
}

// Code is indented in place of its fences.
bool print_explanation(const Host *host, const char *code) {
  static const AffineBytes INDENT = {"    ", 4};
  const char *line = find_section(host->explanations, code);
  if (!line) return false;
  bool is_code = false;
  for (const char *end; (end = strchr(line, '\n')) && !starts_with(line, HEADING); line = end + 1) {
    if (starts_with(line, FENCE)) {
      is_code = !is_code;
      continue;
    }
    if (is_code && end > line) host->write(STREAM_OUTPUT, INDENT);
    host->write(STREAM_OUTPUT, (AffineBytes){line, (uint32_t)(end + 1 - line)});
  }
  return true;
}
