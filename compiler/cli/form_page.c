// `emit ui`: puts a build with forms into the page that playground/forms/build-page.mjs makes.
#include <string.h>

#include "base/text.h"
#include "cli/commands.h"

static const char PAGE[] =
#include "generated/form_page.inc"
    ;

// The page has this once, as the whole content of an element for JSON.
static const char PLACE[] = "\"@PROGRAM@\"";

static void append_base_64(Buffer *out, Text bytes) {
  static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (uint32_t start = 0; start < bytes.length; start += 3) {
    uint32_t group = 0;
    for (uint32_t i = start; i < start + 3; i++) group = group << 8 | (i < bytes.length ? (uint8_t)bytes.bytes[i] : 0);
    for (uint32_t i = 0; i < 4; i++)
      buffer_byte(out, start + i <= bytes.length ? DIGITS[group >> (18 - 6 * i) & 63] : '=');
  }
}

void print_form_page(const Host *host, const char *path, AffineBytes build) {
  const char *slash = strrchr(path, '/');
  const char *module = (const char *)memchr(build.bytes, '\n', build.length) + 1;
  uint32_t description_length = (uint32_t)(module - build.bytes);
  Arena arena = {0};
  Buffer json = {.arena = &arena};
  buffer_string(&json, "{\"title\":");
  buffer_quoted(&json, text_of(slash ? slash + 1 : path));
  buffer_format(&json, ",\"forms\":%.*s,\"wasm\":\"", (int)description_length, build.bytes);
  append_base_64(&json, (Text){module, build.length - description_length});
  buffer_string(&json, "\"}");

  const char *place = strstr(PAGE, PLACE);
  Buffer page = {.arena = &arena};
  buffer_bytes(&page, PAGE, (uint32_t)(place - PAGE));
  // With no `<` in it, no text of the user's can end the element.
  vector_for (byte, &json) {
    if (*byte == '<')
      buffer_string(&page, "\\u003C");
    else
      buffer_byte(&page, *byte);
  }
  buffer_string(&page, place + strlen(PLACE));
  host->write(STREAM_OUTPUT, (AffineBytes){page.items, page.count});
  arena_free(&arena);
}
