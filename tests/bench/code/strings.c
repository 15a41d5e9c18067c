// Builds long texts by appending words and numbers.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 50, FIRST_CAPACITY = 16, MOST_DIGITS = 10 };
// Reading only some of the bytes leaves the time to the building.
enum { SAMPLING_STEP = 61 };

typedef struct {
  char *bytes;
  size_t length, capacity;
} Text;

static void append(Text *text, const char *bytes, size_t count) {
  if (text->length + count > text->capacity) {
    while (text->length + count > text->capacity) text->capacity *= 2;
    text->bytes = realloc(text->bytes, text->capacity);
  }
  memcpy(text->bytes + text->length, bytes, count);
  text->length += count;
}

static void append_string(Text *text, const char *string) { append(text, string, strlen(string)); }

// With `snprintf`, most of the time would go to reading its format.
static void append_number(Text *text, unsigned number) {
  char digits[MOST_DIGITS];
  size_t start = MOST_DIGITS;
  do {
    digits[--start] = (char)('0' + number % 10);
    number /= 10;
  } while (number != 0);
  append(text, digits + start, MOST_DIGITS - start);
}

static Text build_text(const char *const *words, int word_count, int first, int count) {
  Text text = {malloc(FIRST_CAPACITY), 0, FIRST_CAPACITY};
  for (int n = first; n < first + count; n++) {
    append_string(&text, words[n % word_count]);
    append_string(&text, " ");
    append_number(&text, n);
    append_string(&text, ", ");
  }
  return text;
}

static int64_t digest(const Text *text) {
  int64_t result = text->length;
  for (size_t i = 0; i < text->length / SAMPLING_STEP; i++) result += text->bytes[i * SAMPLING_STEP];
  return result;
}

static int64_t run(int size) {
  const char *words[] = {"ash", "birch", "chestnut", "elm", "hawthorn", "oak", "willow"};
  int64_t checksum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    Text text = build_text(words, sizeof words / sizeof *words, round, size);
    checksum += digest(&text);
    free(text.bytes);
  }
  return checksum;
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
