// The lexer and parser: the trees that they give, their recovery, and that they lose nothing of any input.
#include "syntax/syntax.h"
#include "test.h"

static Arena arena;

static Syntax *parse(Text text) {
  Symbols *symbols = arena_new(&arena, Symbols);
  symbols->arena = &arena;
  intern_known_names(symbols);
  Syntax *syntax = lex_source(&arena, symbols, source_new(&arena, "main.affine", text));
  parse_tokens(syntax);
  return syntax;
}

static void append_text(Buffer *out, Text text) { buffer_bytes(out, text.bytes, text.length); }

// A node of one token is its text. Any other is `KIND(children)`.
static void append_shape(Buffer *out, const Syntax *syntax, NodeId id) {
#define NAME_OF(name) #name,
  static const char *const NAMES[] = {"", ALL_NODES(NAME_OF)};
  const Node *node = node_at(syntax, id);
  if (node->end_token == node->first_token + 1 && node->kind != NODE_ERROR) {
    append_text(out, span_text(node_span(syntax, id)));
    return;
  }
  buffer_format(out, "%s(", node->kind == NODE_OPERATORS ? "" : NAMES[node->kind]);
  const char *separator = "";
  for (uint32_t i = 0; i < node->child_count; i++) {
    NodeId child = node_child(syntax, id, i);
    if (child == NO_NODE) continue;
    buffer_string(out, separator);
    if (node->kind == NODE_OPERATORS && i > 0) {
      append_text(out, span_text(token_span(syntax, &syntax->tokens.items[node_at(syntax, child)->first_token - 1])));
      buffer_byte(out, ' ');
    }
    append_shape(out, syntax, child);
    separator = " ";
  }
  buffer_byte(out, ')');
}

// The shapes of a correct file's items and statements.
static const char *shape_of(const char *source) {
  const Syntax *syntax = parse(text_of(source));
  Buffer out = {.arena = &arena};
  if (syntax->diagnostics.error_count > 0) render_diagnostics_text(&out, &syntax->diagnostics, false);
  for (uint32_t i = 0; i < node_child_count(syntax, syntax->root); i++) {
    NodeId child = node_child(syntax, syntax->root, i);
    if (child == NO_NODE) continue;
    if (out.count > 0) buffer_byte(&out, ' ');
    append_shape(&out, syntax, child);
  }
  return buffer_terminated(&out);
}

#define CHECK_SHAPE(source, shape) CHECK_STRING(shape_of(source), shape)

static void operators_bind_by_precedence(void) {
  CHECK_SHAPE("a || b && c | d ^ e & f == g << h + i * j",
              "(a || (b && (c | (d ^ (e & (f == (g << (h + (i * j)))))))))");
  CHECK_SHAPE("a * b + c << d == e & f ^ g | h && i || j",
              "(((((((((a * b) + c) << d) == e) & f) ^ g) | h) && i) || j)");
  CHECK_SHAPE("a - b + c ++ d", "(a - b + c ++ d)");
  CHECK_SHAPE("a || b..c + d", "RANGE((a || b) (c + d))");
  CHECK_SHAPE("-a.b * !c(d)", "(UNARY(MEMBER(a)) * UNARY(CALL(c d)))");
}

static void postfix_operators_apply_in_order(void) {
  CHECK_SHAPE("a[i]?", "PROPAGATE(INDEX(a i))");
  CHECK_SHAPE("a? - b", "(PROPAGATE(a) - b)");
  CHECK_SHAPE("r \\ x \\ y", "REMOVE(REMOVE(r))");
  CHECK_SHAPE("t.0.1", "MEMBER(MEMBER(t))");
  CHECK_SHAPE("0..n", "RANGE(0 n)");
  CHECK_SHAPE("f(a < b, c > d)", "CALL(f (a < b) (c > d))");
  CHECK_SHAPE("transmute[A, B](x)", "CALL(TRANSMUTE(A B) x)");
}

static void braces_are_blocks_or_records(void) {
  CHECK_SHAPE("f({ x }, {})", "CALL(f BLOCK(x) BLOCK())");
  CHECK_SHAPE("f({ x: 1 }, { x, }, { ..r })", "CALL(f RECORD(FIELD(1)) RECORD(x) RECORD(REST(r)))");
  CHECK_SHAPE("f(P { x })", "CALL(f RECORD(P x))");
  CHECK_SHAPE("if P { x }", "IF(P BLOCK(x))");
  CHECK_SHAPE("if a { b } else if c { d } else { e }", "IF(a BLOCK(b) c BLOCK(d) BLOCK(e))");
  CHECK_SHAPE("if a { b }\n-c", "STATEMENT(IF(a BLOCK(b))) UNARY(c)");
  CHECK_SHAPE("match a { 1 => {} 2 => b _ => c }", "MATCH(a ARM(1 BLOCK()) ARM(2 b) ARM(_ c))");
}

static void contextual_keywords_are_names_elsewhere(void) {
  CHECK_SHAPE("handle.x + try", "(MEMBER(handle) + try)");
  CHECK_SHAPE("try { a } finally { b }", "TRY(BLOCK(a) BLOCK(b))");
  CHECK_SHAPE("handle a { get() => b }", "HANDLE(a HANDLER_ARM(get LIST() b))");
}

static void types_group_as_specified(void) {
  CHECK_SHAPE("type T = A type U = | A", "ALIAS(A) ENUM(LIST(A))");
  CHECK_SHAPE("type T = (A, B) -> C", "ALIAS(TYPE_FUNCTION(LIST(A B) C))");
  CHECK_SHAPE("type T = ((A, B)) -> C", "ALIAS(TYPE_FUNCTION(LIST(TYPE_TUPLE(A B)) C))");
  CHECK_SHAPE("type T = A -> B -> C / E", "ALIAS(TYPE_FUNCTION(A TYPE_FUNCTION(B C E)))");
  CHECK_SHAPE("type T = {x: A where x > 0}", "ALIAS(TYPE_REFINED(A (x > 0)))");
  CHECK_SHAPE("type T = {x: A where (p),}", "ALIAS(TYPE_RECORD(FIELD(TYPE_REFINED(A p))))");
  CHECK_SHAPE("let v: A<B<C>>= d;", "LET(v TYPE_NAME(TYPE_NAME(C)) d)");
}

static uint32_t count_nodes(const Syntax *syntax, NodeId node, NodeKind kind) {
  uint32_t count = node_kind(syntax, node) == kind;
  for (uint32_t i = 0; i < node_child_count(syntax, node); i++) {
    count += count_nodes(syntax, node_child(syntax, node, i), kind);
  }
  return count;
}

// Each has one mistake, before the same two `while` loops and the same last function.
static void one_mistake_spoils_nothing_after_it(void) {
  static const char *const STARTS[] = {
      "fn f() {\n  let x = ;\n",       "fn f() {\n  let = 1;\n",         "fn f() {\n  let x = 1\n",
      "fn f() {\n  g(1, 2;\n",         "fn f() {\n  let x = 1 + * ;\n",  "fn f() {\n  let x = a < b < c;\n",
      "struct { x: Int }\nfn f() {\n", "fn e() {\n  g();\n\nfn f() {\n",
  };
  for (size_t i = 0; i < COUNT_OF(STARTS); i++) {
    const char *source = format_string(&arena, "%s  while a {}\n  while b {}\n}\nconst C: Int = 1;\n", STARTS[i]);
    const Syntax *syntax = parse(text_of(source));
    bool has_recovered = syntax->diagnostics.error_count == 1 && count_nodes(syntax, syntax->root, NODE_WHILE) == 2 &&
                         count_nodes(syntax, syntax->root, NODE_CONST) == 1;
    if (!CHECK(has_recovered)) puts(source);
  }
}

static const char SAMPLE[] =
    "module Sample;\nuse a::{b, c as d};\n/// A /* doc */ comment.\n"
    "pub type Vec[n: Nat, T] = | Nil : Vec[0, T] | Cons(head: T, tail: Vec[n, T]) : Vec[n + 1, T]\n"
    "struct P<T> { x: Option<Option<T>>, f: (Int, ref [T]) -{IO}-> {y: Int, ..r} }\n"
    "const mut N: Int where (self >= 0) = 0xFF; /* nested /* block */ */\n"
    "effect State[S] { fn get() -> S; }\ntrait Shape: Show { type Unit; fn area(ref self) -> Float; }\n"
    "impl[T: Shape] Shape for [T] { fn area(&self) -> Float = 1.5e3; }\n"
    "@test total fn f[T](@linear own x: T, mut y: Int) -> Int / IO + E where T: Ord {\n"
    "  let [a, ..rest] = [1; 2] else { return -1; }; let z :1 = (+ 1);\n"
    "  for (i, é) in 0..=9 { y += t.0.1[i:]? * ?hole; } // line\n"
    "  while !a { loop { break 'x'; } }\n"
    "  match #{ x: 1, ..r } \\ x { P { x, .. } | n @ 1..=9 if n > 0 => \"a${n + \"${b}\"}\\n\", _ => |v| v }\n"
    "  handle g() with { get() => resume(1), return(v) => v }\n"
    "  try { unsafe { transmute[A, B](&mut x) } } catch { _ => fn(x) => x } finally { if a { b } else { c } }\n}\n";

static bool starts_with(Text text, uint32_t at, const char *pair) {
  return at + 1 < text.length && text.bytes[at] == pair[0] && text.bytes[at + 1] == pair[1];
}

// Written apart from the lexer, so that a token which it drops is noticed.
static bool is_only_space_and_comments(Text gap) {
  uint32_t depth = 0;
  for (uint32_t at = 0; at < gap.length; at++) {
    if (starts_with(gap, at, "/*")) {
      depth++;
      at++;
    } else if (depth > 0 && starts_with(gap, at, "*/")) {
      depth--;
      at++;
    } else if (depth == 0 && starts_with(gap, at, "//")) {
      while (at < gap.length && gap.bytes[at] != '\n') at++;
    } else if (depth == 0 && !strchr(" \t\r\n", gap.bytes[at])) {
      return false;
    }
  }
  return true;
}

// Writes the text again from the tree alone.
typedef struct {
  const Syntax *syntax;
  Buffer text;
  uint32_t next_token;
  bool is_sound;
} Rebuilder;

static void rebuild_tokens(Rebuilder *rebuilder, uint32_t end) {
  const Syntax *syntax = rebuilder->syntax;
  rebuilder->is_sound &= rebuilder->next_token <= end && end <= syntax->tokens.count;
  while (rebuilder->is_sound && rebuilder->next_token < end) {
    const Token *token = &syntax->tokens.items[rebuilder->next_token++];
    Text gap = span_text((Span){syntax->source, rebuilder->text.count, token->start});
    rebuilder->is_sound = rebuilder->text.count <= token->start && is_only_space_and_comments(gap);
    if (!rebuilder->is_sound) return;
    append_text(&rebuilder->text, gap);
    append_text(&rebuilder->text, span_text(token_span(syntax, token)));
  }
}

// Children stand in the order of their roles, which is not always that of the text: `A -{E}-> B` has its row last.
static void sort_by_position(const Syntax *syntax, NodeId *nodes, uint32_t count) {
  for (uint32_t i = 1; i < count; i++) {
    NodeId moved = nodes[i];
    uint32_t at = i;
    for (; at > 0 && node_at(syntax, nodes[at - 1])->first_token > node_at(syntax, moved)->first_token; at--) {
      nodes[at] = nodes[at - 1];
    }
    nodes[at] = moved;
  }
}

// A `>>` or `>=` whose first half ends one node may also start the next.
static bool starts_on_second_half(const Rebuilder *rebuilder, const Node *node) {
  TokenKind kind = rebuilder->syntax->tokens.items[node->first_token].kind;
  return node->first_token + 1 == rebuilder->next_token &&
         (kind == TOKEN_GREATER_GREATER || kind == TOKEN_GREATER_EQUAL);
}

// A child that overlaps another or leaves its parent would make this go backwards.
static void rebuild_node(Rebuilder *rebuilder, NodeId id) {
  const Node *node = node_at(rebuilder->syntax, id);
  NodeId *children = arena_array(&arena, NodeId, node->child_count);
  for (uint32_t i = 0; i < node->child_count; i++) children[i] = node_child(rebuilder->syntax, id, i);
  sort_by_position(rebuilder->syntax, children, node->child_count);
  if (!starts_on_second_half(rebuilder, node)) rebuild_tokens(rebuilder, node->first_token);
  for (uint32_t i = 0; i < node->child_count; i++) {
    if (children[i] != NO_NODE) rebuild_node(rebuilder, children[i]);
  }
  rebuild_tokens(rebuilder, node->end_token);
}

static void check_lossless(Text text) {
  const Syntax *syntax = parse(text);
  if (syntax->is_abandoned) {
    CHECK_EQUAL(syntax->diagnostics.all.items[0]->code, ERROR_ENCODING);
  } else {
    Rebuilder rebuilder = {syntax, {.arena = &arena}, 0, true};
    const Node *root = node_at(syntax, syntax->root);
    // Only the token that marks the end of the file may lie outside the root.
    CHECK(root->first_token == 0 && root->end_token + 1 >= syntax->tokens.count);
    rebuild_node(&rebuilder, syntax->root);
    rebuild_tokens(&rebuilder, syntax->tokens.count);
    bool is_lossless = rebuilder.is_sound && text_equal(buffer_text(&rebuilder.text), text);
    if (!CHECK(is_lossless) && test_state.failed_checks == 1) {
      printf("after byte %u of\n%.*s\n", rebuilder.text.count, (int)text.length, text.bytes);
    }
  }
  arena_free(&arena);
}

static void every_truncation_is_lossless(void) {
  CHECK_EQUAL(parse(text_of(SAMPLE))->diagnostics.error_count, 0);
  for (uint32_t length = 0; length < sizeof SAMPLE; length++) check_lossless((Text){SAMPLE, length});
}

// Replaces a few bytes, or none, with a few from elsewhere in the sample, or none.
static Text mutate(Random *random, Text text) {
  enum { LONGEST_PIECE = 12 };
  Buffer out = {.arena = &arena};
  uint32_t start = random_below(random, text.length - LONGEST_PIECE);
  uint32_t end = start + random_below(random, LONGEST_PIECE);
  const char *piece = SAMPLE + random_below(random, sizeof SAMPLE - LONGEST_PIECE);
  buffer_bytes(&out, text.bytes, start);
  buffer_bytes(&out, piece, random_below(random, LONGEST_PIECE));
  buffer_bytes(&out, text.bytes + end, text.length - end);
  return buffer_text(&out);
}

static void mutated_sources_are_lossless(void) {
  Random random = {2};
  for (int round = 0; round < 5000; round++) {
    Text text = text_of(SAMPLE);
    for (int edit = 0; edit <= round % 8; edit++) text = mutate(&random, text);
    check_lossless(text);
  }
}

int main(void) {
  RUN(operators_bind_by_precedence);
  RUN(postfix_operators_apply_in_order);
  RUN(braces_are_blocks_or_records);
  RUN(contextual_keywords_are_names_elsewhere);
  RUN(types_group_as_specified);
  RUN(one_mistake_spoils_nothing_after_it);
  RUN(every_truncation_is_lossless);
  RUN(mutated_sources_are_lossless);
  arena_free(&arena);
  return test_summary();
}
