// Runs llama.cpp's own grammar code, which needs no model. Reads a GBNF grammar and then texts from standard input,
// each ended by a zero byte. For each text, prints whether it is accepted and the most stacks that were alive.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

// libllama exports these, but installs no header for them.
struct llama_vocab;
struct llama_grammar;
struct llama_grammar_element;
using Stack = std::vector<const llama_grammar_element *>;
llama_grammar *llama_grammar_init_impl(const llama_vocab *, const char *text, const char *root, bool is_lazy,
                                       const char **patterns, size_t, const int32_t *tokens, size_t);
std::vector<Stack> &llama_grammar_get_stacks(llama_grammar *);
void llama_grammar_accept(llama_grammar *, uint32_t code);

static uint32_t take_character(const std::string &text, size_t &offset) {
  uint32_t code = static_cast<uint8_t>(text[offset++]);
  int further = code >= 0xF0 ? 3 : code >= 0xE0 ? 2 : code >= 0xC0 ? 1 : 0;
  if (further > 0) code &= 0x3F >> further;
  while (further-- > 0) code = code << 6 | (text[offset++] & 0x3F);
  return code;
}

static void recognise(llama_grammar *grammar, const std::string &text) {
  std::vector<Stack> &stacks = llama_grammar_get_stacks(grammar);
  const std::vector<Stack> initial = stacks;
  size_t most = 0;
  for (size_t offset = 0; offset < text.size() && !stacks.empty();) {
    llama_grammar_accept(grammar, take_character(text, offset));
    most = std::max(most, stacks.size());
  }
  bool is_complete = std::any_of(stacks.begin(), stacks.end(), [](const Stack &stack) { return stack.empty(); });
  std::cout << is_complete << ' ' << most << '\n';
  stacks = initial;
}

int main() {
  std::string text;
  std::getline(std::cin, text, '\0');
  llama_grammar *grammar = llama_grammar_init_impl(nullptr, text.c_str(), "root", false, nullptr, 0, nullptr, 0);
  if (!grammar) return 1;
  while (std::getline(std::cin, text, '\0')) recognise(grammar, text);
}
