// What the two rewrites share. Each says what stands in the place of some nodes; the items around those are then
// written out again, laid out, and checked.
#pragma once

#include "ide/query.h"

// An expression of the user's program.
typedef struct {
  const Expression *expression;
  Definition *owner;
  NodeId callable; // the lambda or the item that a `return` there leaves
} Site;

// While code is moved, the variable with this identity goes by another name.
typedef struct Renaming {
  const void *identity;
  const char *name;
  const struct Renaming *next;
} Renaming;

typedef struct Rewrite {
  Query *query;
  Arena *arena;
  Program *program;
  const char *title, *refusal;
  Vector(Module *) modules; // the user's, each after those that it imports
  Vector(Site) sites;
  Map mention_at;   // by token: its place among the query's mentions, from 1
  Map spellings;    // by symbol: a set of NameUse
  Map type_at_node; // of each function type that is written
  Map site_at;      // by node: the place of the site that is to be replaced, from 1
  Module *home;     // of the enum and its function
  Module *from;     // whose text is being read
  Buffer imports;   // the names of the home's items that the file being edited has come to need
  Map imported;
  const Renaming *renamings;
  // Gives NULL to keep the node, and an empty text to remove an item or an element of a list.
  const char *(*replace)(struct Rewrite *r, NodeId node);
} Rewrite;

typedef enum { IS_SPELLED = 1, NAMES_VARIABLE = 2 } NameUse;

static inline uintptr_t key_of(const Module *module, NodeId node) { return (uintptr_t)node_at(module->syntax, node); }
static inline uintptr_t key_of_site(const Site *site) { return key_of(site->owner->module, site->expression->node); }

// rewrite.c. Only the first reason is kept. The format takes the name.
void refuse_rewrite(Rewrite *r, const char *format, const char *name);
void refuse_resource(Rewrite *r, TypeId type, const char *name);
// NULL if the token is no name. In a shorthand field, it is the variable.
const Mention *mention_at_token(const Rewrite *r, const Token *token);
// NULL unless it has been marked. The node is of the module being read.
const Site *marked_site(const Rewrite *r, NodeId node);
void mark_site(Rewrite *r, const Site *site);
// The name, in CamelCase or in snake_case, and with a number if the program or this rewrite already has it.
const char *fresh_name(Rewrite *r, const char *name, bool is_capitalised);

// rewrite_text.c
void rename_variable(Rewrite *r, const void *identity, const char *name);
const char *current_name(const Rewrite *r, const Token *token);
const char *rewritten(Rewrite *r, NodeId node);
// Those in this stretch between two tokens, and a line end if there are any.
const char *comments_between(Rewrite *r, uint32_t start, uint32_t end);
// The children of a call from `first` on, each after a comma.
const char *rewritten_arguments(Rewrite *r, NodeId node, uint32_t first);
// Without the comma that stands before its first element.
static inline const char *bare_list(const char *list) { return *list ? list + 2 : list; }
// In parentheses, unless it is empty.
const char *payload_of(Rewrite *r, const char *list);
// The body as a block that starts with these lines.
const char *block_after(Rewrite *r, const char *lines, NodeId body);
// Gives the name, which the file being edited imports from the home if it has to.
const char *name_from_home(Rewrite *r, const char *name);
void replace_item(Rewrite *r, NodeId item, const char *text);
void edit_items(Rewrite *r, Module *module);
// The items go before this one of the home, and before the comment above it.
void insert_items(Rewrite *r, NodeId next, const char *items);

// flow.c: which functions, variables and written types of one function type reach one another.
typedef struct {
  Rewrite *rewrite;
  TypeId type; // without rows
  Map places;  // by node: its place in `groups`
  Indices groups;
  uintptr_t start;
} Flows;

// It refuses the rewrite if one of the functions is passed to a function that cannot take an enum in its place.
void follow_flows(Flows *flows);
bool is_in_flow(Flows *flows, uintptr_t key);

// These two leave their edits in the query, unless they refuse.
void defunctionalise(Rewrite *r, Module *module, NodeId type);
// With `is_explicit`, the lambdas say their types.
void refunctionalise(Rewrite *r, Definition *enumeration, bool is_explicit);
