// Adds an item that was parsed on its own to a file's tree, after all that is there.
#include "syntax/syntax.h"

static void graft_text(Source *source, Text text) {
  Buffer whole = {source->arena, (char *)source->text.bytes, source->text.length, source->capacity};
  buffer_bytes(&whole, text.bytes, text.length);
  source->text = (Text){buffer_terminated(&whole), whole.count};
  source->capacity = whole.capacity;
  source->line_starts.count = 0;
}

static void graft_tokens(Syntax *syntax, const Syntax *shoot) {
  vector_for (original, &shoot->tokens) {
    Token token = *original;
    token.start += syntax->source->text.length;
    token.end += syntax->source->text.length;
    if (token.kind == TOKEN_INTEGER || token.kind == TOKEN_FLOAT) {
      token.value = syntax->numbers.count;
      vector_push(syntax->arena, &syntax->numbers, shoot->numbers.items[original->value]);
    }
    vector_push(syntax->arena, &syntax->tokens, token);
  }
}

NodeId graft(Syntax *syntax, const Syntax *shoot, NodeId item) {
  uint32_t first_node = syntax->nodes.count;
  vector_for (original, &shoot->nodes) {
    Node node = *original;
    node.token += syntax->tokens.count;
    node.first_token += syntax->tokens.count;
    node.end_token += syntax->tokens.count;
    node.first_child += syntax->children.count;
    vector_push(syntax->arena, &syntax->nodes, node);
  }
  vector_for (child, &shoot->children)
    vector_push(syntax->arena, &syntax->children, *child == NO_NODE ? NO_NODE : *child + first_node);
  graft_tokens(syntax, shoot);
  graft_text(syntax->source, shoot->source->text);
  return item + first_node;
}
