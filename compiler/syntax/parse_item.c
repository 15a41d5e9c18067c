// The grammar of files and the items in them.
#include "syntax/parser.h"

bool starts_item(const Parser *p, uint32_t position) {
  const Token *token = &p->tokens[position];
  while (token->kind == TOKEN_AT && token[1].kind == TOKEN_IDENTIFIER) token += 2;
  TokenKind kind = token->kind;
  if (kind == TOKEN_FN) return token[1].kind != TOKEN_LEFT_PAREN;
  if (kind == TOKEN_IDENTIFIER) {
    if (token->value == WORD_TOTAL)
      return token[1].kind == TOKEN_FN || token[1].kind == TOKEN_PUB || token[1].kind == TOKEN_EXTERN;
    return (token->value == WORD_EFFECT || token->value == WORD_MODULE) && token[1].kind == TOKEN_IDENTIFIER;
  }
  return kind == TOKEN_PUB || kind == TOKEN_STRUCT || kind == TOKEN_ENUM || kind == TOKEN_TYPE || kind == TOKEN_CONST ||
         kind == TOKEN_USE || kind == TOKEN_TRAIT || kind == TOKEN_IMPL || kind == TOKEN_EXTERN;
}

static void take_attributes(Parser *p) {
  while (at(p, TOKEN_AT)) {
    Marker start = open_node(p);
    advance(p);
    close_node_at(p, start, NODE_ATTRIBUTE, expect(p, TOKEN_IDENTIFIER));
  }
}

static void close_optional_list(Parser *p, Marker start) {
  if (p->stack.count > start.stack_height) {
    close_node(p, start, NODE_LIST);
  } else {
    leave_absent(p);
  }
}

// attributes = ("@" name)*
void parse_attributes(Parser *p) {
  Marker start = open_node(p);
  take_attributes(p);
  close_optional_list(p, start);
}

// visibility = "pub" ("(" ("crate" | "super") ")")?
static void parse_visibility(Parser *p) {
  Marker start = open_node(p);
  uint32_t token = advance(p);
  if (accept(p, TOKEN_LEFT_PAREN)) {
    if (!at_word(p, WORD_CRATE) && !at_word(p, WORD_SUPER)) fail_expecting(p, "`crate` or `super`");
    token = advance(p);
    expect(p, TOKEN_RIGHT_PAREN);
  }
  close_node_at(p, start, NODE_VISIBILITY, token);
}

// modifiers = attributes "total"? visibility? "total"? "extern"?
static uint8_t parse_modifiers(Parser *p) {
  Marker start = open_node(p);
  take_attributes(p);
  bool is_total = accept_word(p, WORD_TOTAL);
  if (at(p, TOKEN_PUB)) parse_visibility(p);
  close_optional_list(p, start);
  is_total = is_total || accept_word(p, WORD_TOTAL);
  bool is_extern = accept(p, TOKEN_EXTERN);
  if (is_total && !at(p, TOKEN_FN)) fail_expecting(p, "`fn`");
  if (is_extern && !at(p, TOKEN_FN) && !at(p, TOKEN_TYPE)) fail_expecting(p, "`fn` or `type`");
  return (is_total ? FLAG_TOTAL : 0) | (is_extern ? FLAG_EXTERN : 0);
}

// generic = ".."? name (":" bounds)?
static void parse_generic(Parser *p) {
  Marker start = open_node(p);
  bool is_row = accept(p, TOKEN_DOT_DOT);
  uint32_t name = expect(p, TOKEN_IDENTIFIER);
  parse_after(p, TOKEN_COLON, parse_bounds);
  close_node_at(p, start, NODE_GENERIC, name)->flags = is_row ? FLAG_ROW : 0;
}

// generics = ("[" generic,* "]" | "<" generic,* ">")?
static void parse_generics(Parser *p) {
  if (at(p, TOKEN_LEFT_BRACKET) || at(p, TOKEN_LESS)) {
    parse_list(p, p->kind, parse_generic);
  } else {
    leave_absent(p);
  }
}

// constraints = (type ":" bounds),+
static void parse_constraints(Parser *p) {
  Marker start = open_node(p);
  do {
    Marker constraint = open_node(p);
    parse_type(p);
    expect(p, TOKEN_COLON);
    parse_bounds(p);
    close_node(p, constraint, NODE_CONSTRAINT);
  } while (accept(p, TOKEN_COMMA) && at(p, TOKEN_IDENTIFIER));
  close_node(p, start, NODE_LIST);
}

// parameter = attributes mode? pattern (":" type)?
void parse_parameter(Parser *p) {
  Marker start = open_node(p);
  parse_attributes(p);
  uint8_t mode = parse_mode(p);
  parse_single_pattern(p);
  parse_after(p, TOKEN_COLON, parse_type);
  close_node(p, start, NODE_PARAMETER)->flags = mode;
}

// result = ("->" type)? ("/" row)? | "-{" effects "}->" type
// Leaves two nodes.
void parse_signature_result(Parser *p) {
  if (at_row_arrow(p)) {
    parse_arrow_row(p);
    return;
  }
  parse_after(p, TOKEN_ARROW, parse_type);
  parse_after(p, TOKEN_SLASH, parse_row);
}

// function_body = block | "=" expression ";" | ";"
static void parse_function_body(Parser *p, bool is_required) {
  if (accept(p, TOKEN_EQUAL)) {
    p->context = CONTEXT_STATEMENT;
    parse_expression(p);
    if (!accept(p, TOKEN_SEMICOLON) && !follows(p, TOKEN_RIGHT_BRACE)) expect_semicolon(p);
  } else if (at(p, TOKEN_LEFT_BRACE)) {
    parse_block(p);
  } else if (is_required) {
    Diagnostic *error = fail_expecting(p, "the function's body");
    add_help(error, "a function is written `fn name(x: Int) -> Int { ... }` or `fn name(x: Int) -> Int = ...;`");
  } else {
    expect_semicolon(p);
    leave_absent(p);
  }
}

// Every item below starts after its keyword, and gives the token of its name.
static uint32_t parse_name_and_generics(Parser *p) {
  uint32_t name = expect(p, TOKEN_IDENTIFIER);
  parse_generics(p);
  return name;
}

// function = "fn" name generics "(" parameter,* ")" result ("where" constraints)? function_body
static uint32_t finish_function(Parser *p, bool needs_body) {
  uint32_t name = parse_name_and_generics(p);
  parse_list(p, TOKEN_LEFT_PAREN, parse_parameter);
  parse_signature_result(p);
  parse_after(p, TOKEN_WHERE, parse_constraints);
  parse_function_body(p, needs_body);
  return name;
}

// variant = name ("(" maybe_named_type,* ")")? (":" type)?
static void parse_variant(Parser *p) {
  Marker start = open_node(p);
  expect(p, TOKEN_IDENTIFIER);
  if (at(p, TOKEN_LEFT_BRACE))
    add_help(fail_expecting(p, "`(`"), "a constructor's fields go in parentheses: `Rect(w: Float, h: Float)`");
  if (at(p, TOKEN_LEFT_PAREN)) {
    parse_list(p, TOKEN_LEFT_PAREN, parse_maybe_named_type);
  } else {
    leave_absent(p);
  }
  parse_after(p, TOKEN_COLON, parse_type);
  close_node(p, start, NODE_VARIANT);
}

static bool at_variants(const Parser *p) {
  TokenKind next = peek(p, 1);
  return at(p, TOKEN_BAR) ||
         (at(p, TOKEN_IDENTIFIER) && (next == TOKEN_BAR || next == TOKEN_LEFT_PAREN || next == TOKEN_COLON));
}

// variants = "|"? variant ("|" variant)*
static void parse_variants(Parser *p) {
  Marker start = open_node(p);
  accept(p, TOKEN_BAR);
  do parse_variant(p);
  while (accept(p, TOKEN_BAR));
  close_node(p, start, NODE_LIST);
}

// type_item = "type" name generics ("=" (variants | type) | ":" bounds)? ";"?
static NodeKind finish_type_item(Parser *p, bool needs_definition) {
  NodeKind kind = NODE_ALIAS;
  if (needs_definition || at(p, TOKEN_EQUAL)) {
    expect(p, TOKEN_EQUAL);
    if (at_variants(p)) kind = NODE_ENUM;
    (kind == NODE_ENUM ? parse_variants : parse_type)(p);
  } else {
    leave_absent(p);
    parse_after(p, TOKEN_COLON, parse_bounds);
  }
  accept(p, TOKEN_SEMICOLON);
  return kind;
}

// const = "const" "mut"? name (":" type)? "=" expression ";"
static uint32_t finish_const(Parser *p) {
  uint32_t name = expect(p, TOKEN_IDENTIFIER);
  parse_after(p, TOKEN_COLON, parse_type);
  expect(p, TOKEN_EQUAL);
  parse_enclosed(p);
  expect_semicolon(p);
  return name;
}

// import = name ("as" name)?
static void parse_import(Parser *p) {
  Marker start = open_node(p);
  expect(p, TOKEN_IDENTIFIER);
  parse_after(p, TOKEN_AS, parse_name);
  close_node(p, start, NODE_IMPORT);
}

// use = "use" path ("as" name | ("::" | ".") ("*" | "{" import,* "}"))? ";"
static uint8_t finish_use(Parser *p) {
  bool is_glob = false;
  parse_path(p);
  parse_after(p, TOKEN_AS, parse_name);
  if (vector_last(&p->stack) == NO_NODE && (accept(p, TOKEN_COLON_COLON) || accept(p, TOKEN_DOT))) {
    is_glob = accept(p, TOKEN_STAR);
    if (!is_glob) parse_list(p, TOKEN_LEFT_BRACE, parse_import);
  }
  expect_semicolon(p);
  return is_glob ? FLAG_GLOB : 0;
}

static void parse_item(Parser *p, bool is_member);

// members = "{" (function | type_item)* "}"
static void parse_members(Parser *p) {
  Marker start = open_node(p);
  expect(p, TOKEN_LEFT_BRACE);
  while (!at(p, TOKEN_RIGHT_BRACE) && !at(p, TOKEN_END)) {
    if (!accept(p, TOKEN_SEMICOLON)) parse_item(p, true);
  }
  if (!accept(p, TOKEN_RIGHT_BRACE)) fail_unclosed(p, start.first_token);
  close_node(p, start, NODE_LIST);
}

// What is in braces is written last but stands third among the children, where every item has its contents.
static void move_to_contents(Parser *p, Marker item) {
  NodeId braces = vector_last(&p->stack);
  NodeId *contents = p->stack.items + item.stack_height + ITEM_CONTENTS;
  for (NodeId *slot = &vector_last(&p->stack); slot > contents; slot--) slot[0] = slot[-1];
  *contents = braces;
}

// `impl [Int] { ... }` has no generics: its brackets are an array type.
static bool at_implemented_array(const Parser *p) {
  if (!at(p, TOKEN_LEFT_BRACKET)) return false;
  uint32_t distance = 1;
  for (uint32_t depth = 1; depth > 0 && peek(p, distance) != TOKEN_END; distance++) {
    depth += (peek(p, distance) == TOKEN_LEFT_BRACKET) - (peek(p, distance) == TOKEN_RIGHT_BRACKET);
  }
  return peek(p, distance) == TOKEN_LEFT_BRACE;
}

// impl = "impl" generics (type "for")? type ("where" constraints)? members
static void finish_impl(Parser *p, Marker start) {
  (at_implemented_array(p) ? leave_absent : parse_generics)(p);
  parse_type(p);
  if (accept(p, TOKEN_FOR)) {
    parse_type(p);
  } else {
    NodeId type = vector_pop(&p->stack);
    leave_absent(p);
    vector_push(p->syntax->arena, &p->stack, type);
  }
  parse_after(p, TOKEN_WHERE, parse_constraints);
  parse_members(p);
  move_to_contents(p, start);
}

// struct = "struct" name generics ("where" constraints)? "{" field,* "}"
// enum = "enum" name generics ("where" constraints)? "{" variant,* "}"
static uint32_t finish_data_type(Parser *p, Marker start, ParseRule *entry) {
  uint32_t name = parse_name_and_generics(p);
  parse_after(p, TOKEN_WHERE, parse_constraints);
  parse_list(p, TOKEN_LEFT_BRACE, entry);
  move_to_contents(p, start);
  return name;
}

// trait = "trait" name generics (":" bounds)? ("where" constraints)? members
static uint32_t finish_trait(Parser *p, Marker start) {
  uint32_t name = parse_name_and_generics(p);
  parse_after(p, TOKEN_COLON, parse_bounds);
  parse_after(p, TOKEN_WHERE, parse_constraints);
  parse_members(p);
  move_to_contents(p, start);
  return name;
}

// effect = "effect" name generics (members | ";")
static uint32_t finish_effect(Parser *p) {
  uint32_t name = parse_name_and_generics(p);
  (accept(p, TOKEN_SEMICOLON) ? leave_absent : parse_members)(p);
  return name;
}

// What only a file can hold, and a trait or an impl cannot.
static void finish_file_item(Parser *p, Marker start) {
  uint32_t keyword = p->position;
  if (accept(p, TOKEN_CONST)) {
    uint8_t flags = accept(p, TOKEN_MUT) ? FLAG_MUT : 0;
    close_node_at(p, start, NODE_CONST, finish_const(p))->flags = flags;
  } else if (accept(p, TOKEN_USE)) {
    uint8_t flags = finish_use(p);
    close_node_at(p, start, NODE_USE, keyword)->flags = flags;
  } else if (accept(p, TOKEN_IMPL)) {
    finish_impl(p, start);
    close_node_at(p, start, NODE_IMPL, keyword);
  } else if (accept(p, TOKEN_STRUCT)) {
    close_node_at(p, start, NODE_STRUCT, finish_data_type(p, start, parse_type_field));
  } else if (accept(p, TOKEN_ENUM)) {
    close_node_at(p, start, NODE_ENUM, finish_data_type(p, start, parse_variant));
  } else if (accept(p, TOKEN_TRAIT)) {
    close_node_at(p, start, NODE_TRAIT, finish_trait(p, start));
  } else if (accept_word(p, WORD_EFFECT)) {
    close_node_at(p, start, NODE_EFFECT, finish_effect(p));
  } else {
    fail_expecting(p, "a declaration");
  }
}

// item = modifiers (function | type_item | const | use | impl | trait | effect | struct | enum)
static void parse_item(Parser *p, bool is_member) {
  Marker start = open_node(p);
  p->statement_start = p->position;
  uint8_t flags = parse_modifiers(p);
  bool needs_definition = !is_member && !(flags & FLAG_EXTERN);
  if (accept(p, TOKEN_FN)) {
    close_node_at(p, start, NODE_FUNCTION, finish_function(p, needs_definition))->flags = flags;
  } else if (accept(p, TOKEN_TYPE)) {
    uint32_t name = parse_name_and_generics(p);
    close_node_at(p, start, finish_type_item(p, needs_definition), name)->flags = flags;
  } else if (is_member) {
    fail_expecting(p, "`fn` or `type`");
  } else {
    finish_file_item(p, start);
  }
}

// module_header = "module" path ";"
static void parse_module_header(Parser *p) {
  Marker start = open_node(p);
  if (p->position > 0) fail(p, ERROR_MISPLACED, current_span(p), "the `module` line must come first in its file");
  advance(p);
  parse_path(p);
  expect_semicolon(p);
  close_node(p, start, NODE_MODULE);
}

// file = module_header? (item | statement)*
void parse_tokens(Syntax *syntax) {
  Parser parser = {.syntax = syntax, .tokens = syntax->tokens.items, .kind = syntax->tokens.items[0].kind};
  Parser *p = &parser;
  vector_reserve(syntax->arena, &syntax->nodes, syntax->tokens.count - syntax->tokens.count / 8 + 2);
  vector_reserve(syntax->arena, &syntax->children, syntax->tokens.count + syntax->tokens.count / 4);
  vector_push(syntax->arena, &syntax->nodes, (Node){.kind = NODE_ABSENT});
  Marker file = open_node(p);
  while (!at(p, TOKEN_END)) {
    if (accept(p, TOKEN_SEMICOLON)) continue;
    Marker start = open_node(p);
    p->is_in_item = starts_item(p, p->position);
    p->is_item_suspect &= !p->is_in_item;
    if (!p->is_in_item) {
      parse_statement(p, TOKEN_END);
    } else if (at_word(p, WORD_MODULE)) {
      parse_module_header(p);
    } else {
      parse_item(p, false);
    }
    recover(p, start, true);
  }
  close_node(p, file, NODE_FILE);
  syntax->root = vector_last(&p->stack);
}
