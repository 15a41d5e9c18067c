// Names that people bring from other languages, and what to write instead. They are looked for only once a name has
// turned out to be unknown, so a program is free to declare them.
#include "check/checker.h"

typedef struct {
  const char *names; // each with a space on both sides
  Namespace namespace;
  const char *advice;
} ForeignName;

static const char SHOW[] = "make text of a value with `show(x)` or \"${x}\"";

static const ForeignName FOREIGN_NAMES[] = {
    {" Vec List list ", NAMESPACE_TYPE, "an array type is written `[T]`, and an empty array `[]`"},
    {" i8 i16 i32 i64 isize u8 u16 u32 u64 usize ", NAMESPACE_TYPE, "the integer type is `Int`"},
    {" f32 f64 double ", NAMESPACE_TYPE, "the floating-point type is `Float`"},
    {" number ", NAMESPACE_TYPE, "a number is an `Int` or a `Float`"},
    {" boolean ", NAMESPACE_TYPE, "write `Bool`"},
    {" void ", NAMESPACE_TYPE, "write `()`, or leave the result's type out"},
    {" str ", NAMESPACE_TYPE, "the type of text is `String`"},
    {" HashMap HashSet dict ", NAMESPACE_TYPE, "the hashed collections are `Map[K, V]` and `Set[T]`"},
    {" Box Rc ", NAMESPACE_TYPE, "a value needs no box, even in a recursive type: write the type by itself"},
    {" null nil undefined ", NAMESPACE_VALUE, "a missing value is `None`, of type `Option[T]`"},
    {" console ", NAMESPACE_VALUE, "print a line with `println(...)`"},
    {" input prompt ", NAMESPACE_VALUE, "read a line of input with `read_line()`"},
    {" this ", NAMESPACE_VALUE, "the value before a method's dot is `self`"},
    {" pass ", NAMESPACE_VALUE, "a block that does nothing is written `{}`"},
    {" str ", NAMESPACE_VALUE, SHOW},
    {" unreachable ", NAMESPACE_VALUE, "`unreachable` is written without parentheses"},
    {" length ", NAMESPACE_VALUE, "the length of `x` is `len(x)`"},
    {" length size ", NAMESPACE_MEMBER, "the length of `x` is `len(x)`"},
    {" to_string toString ", NAMESPACE_MEMBER, SHOW},
    {" includes has contains_key ", NAMESPACE_MEMBER, "write `contains`"},
    {" append ", NAMESPACE_MEMBER, "add an element with `push`, or join two arrays with `++`"},
    {" forEach for_each ", NAMESPACE_MEMBER, "write `for x in items { ... }`"},
    {" reduce ", NAMESPACE_MEMBER, "write `items.fold(start, |result, x| ...)`"},
    {" clone copy ", NAMESPACE_MEMBER, "values are copied as needed: `let copy = x;` is enough"},
    {" iter into_iter collect ", NAMESPACE_MEMBER, "leave it out: `items.map(f)` and the like take and give arrays"},
};

const char *advice_for_foreign_name(Checker *c, NodeId name, Namespace namespace) {
  const char *word = format_string(c->arena, " %s ", spelling_of(c, name));
  for (const ForeignName *entry = FOREIGN_NAMES; entry < FOREIGN_NAMES + COUNT_OF(FOREIGN_NAMES); entry++) {
    if (entry->namespace == namespace && strstr(entry->names, word)) return entry->advice;
  }
  return NULL;
}
