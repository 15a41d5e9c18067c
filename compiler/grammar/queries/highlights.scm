; Where two patterns match one node, the later wins.

(identifier) @variable
(capitalized_identifier) @constructor

((capitalized_identifier) @constant
  (#match? @constant "^[A-Z][A-Z0-9_]+$"))

; Names

(parameter pattern: (binding name: (_) @variable.parameter))
(wildcard) @variable.builtin
(const_item name: (_) @constant)

(member_expression member: (identifier) @property)
(remove_expression member: (_) @property)
(field_declaration name: (_) @property)
(field_value name: (_) @property)
(field_pattern name: (_) @property)
(named_element name: (_) @property)

(path . (identifier) @module)
(path . (capitalized_identifier) @type)
(module_header path: (identifier) @module)
(use_item path: (identifier) @module)
(use_item path: (path name: (_) @module))

(named_type name: [(identifier) (capitalized_identifier)] @type)
(named_type name: (path name: (_) @type))
(inferred_type) @type
(type_parameter name: (_) @type)
(type_item name: (_) @type)
(struct_item name: (_) @type)
(enum_item name: (_) @type)
(trait_item name: (_) @type)
(effect_item name: (_) @type)
(record_expression name: (capitalized_identifier) @type)
(record_pattern name: (capitalized_identifier) @type)
(variant name: (_) @constructor)

(function_item name: (_) @function)
(call_expression function: (name_expression (identifier) @function.call))
(call_expression function: (name_expression (path name: (identifier) @function.call)))
(call_expression function: (member_expression member: (identifier) @function.method))
(handler_arm operation: (identifier) @function)
(handler_arm operation: (path name: (_) @function))
"transmute" @function.builtin

((identifier) @variable.builtin
  (#eq? @variable.builtin "self"))

((name_expression (identifier) @keyword)
  (#any-of? @keyword "resume" "unreachable"))

; Literals and comments

[(integer) (float) "ω"] @number
(boolean) @boolean
(char) @character
(string) @string
(escape_sequence) @string.escape
[(line_comment) (block_comment)] @comment

; Keywords

[
  "as" "break" "catch" "const" "crate" "effect" "else" "enum" "extern" "finally" "fn" "for" "handle" "if" "impl" "in"
  "let" "loop" "match" "module" "mut" "own" "pub" "ref" "return" "struct" "super" "total" "trait" "try" "type" "unsafe"
  "use" "where" "while" "with" (continue_expression)
] @keyword

; Marks

[
  ".." "..=" "||" "&&" "|" "^" "&" "==" "!=" "<" "<=" ">" ">=" "<<" ">>" "+" "-" "++" "*" "/" "%" "!" "~" "?" "\\" "@"
  "=" "+=" "-=" "*=" "/=" "%=" "->" "=>"
] @operator

["(" ")" "[" "]" "{" "}" "-{" "#"] @punctuation.bracket
["," ";" ":" "::" "."] @punctuation.delimiter

(type_parameters ["<" ">"] @punctuation.bracket)
(type_arguments ["<" ">"] @punctuation.bracket)
(lambda_parameters ["|" "||"] @punctuation.bracket)
(interpolation ["${" "}"] @punctuation.special)
(attribute _ @attribute)
(hole) @variable.builtin
(hole "?" @variable.builtin)
