// The grammar for editors. It follows the parser in compiler/syntax/, and tests/grammar/ holds the two together.
// Run `make grammar` after a change.

const RESERVED = `as break const continue else enum extern false fn for if impl in let loop match mut own pub ref return
  struct trait true type unsafe use where while`.split(/\s+/);

// Loosest first. Each level is a rule, because tree-sitter's precedences cannot forbid `a < b < c` or `(* a + b)`.
const LEVELS = [
  { name: "range", operators: ["..", "..="], chains: false },
  { name: "or", operators: ["||"], chains: true },
  { name: "and", operators: ["&&"], chains: true },
  { name: "bit_or", operators: ["|"], chains: true },
  { name: "bit_xor", operators: ["^"], chains: true },
  { name: "bit_and", operators: ["&"], chains: true },
  { name: "comparison", operators: ["==", "!=", "<", "<=", ">", ">="], chains: false },
  { name: "shift", operators: ["<<", ">>"], chains: true },
  { name: "sum", operators: ["+", "-", "++"], chains: true },
  { name: "product", operators: ["*", "/", "%"], chains: true },
];
const STARTS_EXPRESSION = ["-", "*", "&", "&&", "|", "||"];

const ESCAPE = /\\([nrt0\\"'$]|u\{[0-9a-fA-F]{1,6}\})/;
const DIGITS = /[0-9][0-9_]*/;
const EXPONENT = seq(/[eE][+-]?/, DIGITS);

const oneOf = (rules) => (rules.length === 1 ? rules[0] : choice(...rules));
const separated = (separator, rule) => seq(rule, repeat(seq(separator, rule)));
const commaList = (rule) => seq(separated(",", rule), optional(","));
const enclosed = (open, contents, close) => seq(open, optional(contents), close);
const annotation = ($) => seq(":", field("type", $._type));
const anyWhere = ($) => choice("where", alias($._refining_where, "where"));

const withTotal = ($, total) =>
  choice(seq(optional($._modifiers), total), seq(optional($._attributes), total, $.visibility));

const items = {
  source_file: ($) => seq(optional($.module_header), repeat(choice($._item, $._statement)), optional($._unterminated)),
  module_header: ($) => seq(alias($._module, "module"), field("path", $._path), ";"),

  _item: ($) =>
    choice(
      $.function_item,
      $.type_item,
      $.const_item,
      $.use_item,
      $.impl_item,
      $.struct_item,
      $.enum_item,
      $.trait_item,
      $.effect_item,
    ),
  _declared: ($) => seq(field("name", $._name), optional($.type_parameters)),
  _attributes: ($) => repeat1($.attribute),
  attribute: ($) => seq("@", $._name),
  visibility: () => seq("pub", optional(seq("(", choice("crate", "super"), ")"))),
  _modifiers: ($) => choice($._attributes, seq(optional($._attributes), $.visibility)),
  _total_item: ($) => withTotal($, alias($._total, "total")),
  _total_member: ($) => withTotal($, "total"),

  function_item: ($) =>
    seq(
      optional(choice($._modifiers, $._total_item)),
      choice(seq($._signature, $._body), seq("extern", $._open_function)),
    ),
  _member_function: ($) => seq(optional(choice($._modifiers, $._total_member)), optional("extern"), $._open_function),
  _open_function: ($) => seq($._signature, choice($._body, ";")),
  _signature: ($) => seq("fn", $._declared, $.parameters, optional($._result), optional($.where_clause)),
  _body: ($) => choice(field("body", $.block), seq("=", field("body", $._expression), choice(";", $._brace_end))),
  parameters: ($) => enclosed("(", $._parameters, ")"),
  parameter: ($) =>
    seq(optional($._attributes), optional($._mode), field("pattern", $._single_pattern), optional(annotation($))),
  type_parameters: ($) => choice(enclosed("[", $._type_parameters, "]"), enclosed("<", $._type_parameters, ">")),
  type_parameter: ($) => seq(optional(".."), field("name", $._name), optional($.bounds)),
  bounds: ($) => seq(":", separated("+", $._type)),
  where_clause: ($) => seq(anyWhere($), separated(",", $.constraint), optional(seq(",", optional($._body_ahead)))),
  constraint: ($) => seq($._type, $.bounds),

  type_item: ($) =>
    seq(optional($._modifiers), choice(seq($._type_head, $._definition), seq("extern", $._open_type)), optional(";")),
  _member_type: ($) => seq(optional($._modifiers), optional("extern"), $._open_type, optional(";")),
  _type_head: ($) => seq("type", $._declared),
  _open_type: ($) => seq($._type_head, optional(choice($._definition, $.bounds))),
  _definition: ($) => seq("=", choice(field("type", $._type), $.variants)),
  // A lone name is an alias, so the first variant needs a `|`, a payload or a result type.
  variants: ($) => {
    const further = seq("|", $.variant);
    const bare = alias($._bare_variant, $.variant);
    return seq(choice(further, seq(bare, further), alias($._full_variant, $.variant)), repeat(further));
  },
  variant: ($) => choice($._bare_variant, $._full_variant),
  _bare_variant: ($) => prec.right(1, field("name", $._name)),
  _full_variant: ($) =>
    prec.right(1, seq(field("name", $._name), choice(seq($._type_list, optional(annotation($))), annotation($)))),

  const_item: ($) => seq(optional($._modifiers), $._const_head, "=", field("value", $._expression), ";"),
  _const_head: ($) => seq("const", optional("mut"), field("name", $._name), optional(annotation($))),
  use_item: ($) => seq(optional($._modifiers), "use", $._used, ";"),
  _used: ($) =>
    seq(field("path", $._path), optional(choice($._renaming, seq(choice("::", "."), choice("*", $.imports))))),
  imports: ($) => enclosed("{", $._imports, "}"),
  import: ($) => seq(field("name", $._name), optional($._renaming)),
  _renaming: ($) => seq("as", field("alias", $._name)),

  struct_item: ($) =>
    seq(optional($._modifiers), "struct", $._declared, optional($.where_clause), field("body", $.struct_body)),
  struct_body: ($) => enclosed("{", $._fields, "}"),
  enum_item: ($) =>
    seq(optional($._modifiers), "enum", $._declared, optional($.where_clause), field("body", $.enum_body)),
  enum_body: ($) => enclosed("{", $._variants, "}"),
  trait_item: ($) =>
    seq(
      optional($._modifiers),
      "trait",
      $._declared,
      optional($.bounds),
      optional($.where_clause),
      field("body", $.members),
    ),
  effect_item: ($) =>
    seq(optional($._modifiers), alias($._effect, "effect"), $._declared, choice(field("body", $.members), ";")),
  impl_item: ($) => seq(optional($._modifiers), $._impl_keyword, $._implemented, field("body", $.members)),
  _impl_keyword: ($) => seq("impl", optional(seq($._generics_ahead, $.type_parameters))),
  _implemented: ($) =>
    seq(optional(seq(field("trait", $._type), "for")), field("type", $._type), optional($.where_clause)),
  members: ($) =>
    seq("{", repeat(choice(alias($._member_function, $.function_item), alias($._member_type, $.type_item), ";")), "}"),
};

const types = {
  _type: ($) => choice($._moded_type, $.function_type),
  function_type: ($) => seq($._moded_type, $._arrow),
  _result: ($) => choice($._arrow, $._slash_row),
  _arrow: ($) =>
    choice(
      seq("->", field("result", $._type), optional($._slash_row)),
      seq(alias($._arrow_row, $.effect_row), "->", field("result", $._type)),
    ),
  _slash_row: ($) => seq("/", $.effect_row),
  effect_row: ($) => choice($._effects, enclosed("{", $._row_entries, "}")),
  _arrow_row: ($) => enclosed(alias(/-[ \t\r\n]*\{/, "-{"), $._row_entries, "}"),
  _effects: ($) => separated("+", seq(optional(".."), $.named_type)),

  _moded_type: ($) => choice($.mode_type, $._refinable_type),
  mode_type: ($) => seq($._mode, $._moded_type),
  // The precedence gives `mut x` to the parameter or the `let`, rather than to the pattern.
  _mode: () => prec.right(1, choice("own", "ref", "mut", seq("&", optional("mut")))),
  _refinable_type: ($) => choice($._simple_type, $.refined_type),
  // The precedence leaves `{x: T where (p)}` to braced_refinement.
  refined_type: ($) =>
    seq(
      choice($._simple_type, $.refined_type),
      alias($._refining_where, "where"),
      prec(-1, $.parenthesized_expression),
    ),
  _simple_type: ($) =>
    choice(
      alias("_", $.inferred_type),
      $.named_type,
      $.tuple_type,
      $.array_type,
      $.record_type,
      $.braced_refinement,
      $.fn_type,
    ),
  named_type: ($) => seq(field("name", $._path), optional($.type_arguments)),
  type_arguments: ($) => choice(enclosed("[", $._type_arguments, "]"), enclosed("<", $._type_arguments, ">")),
  size: ($) => seq($._size_ahead, $._sum),
  row_rest: ($) => seq("..", optional($._name)),
  tuple_type: ($) => $._type_list,
  _type_list: ($) => enclosed("(", $._element_types, ")"),
  named_element: ($) => seq(field("name", choice($._name, alias("_", $.identifier))), annotation($)),
  array_type: ($) => seq("[", $._type, "]"),
  record_type: ($) => enclosed("{", $._field_types, "}"),
  field_declaration: ($) => seq(optional("pub"), field("name", $._name), annotation($)),
  braced_refinement: ($) => seq("{", $._refinement, "}"),
  _refinement: ($) => seq(field("name", $._name), ":", $._refined_base),
  _refined_base: ($) =>
    choice(seq($._mode, $._refined_base), seq(field("type", $._simple_type), anyWhere($), $._expression)),
  fn_type: ($) => seq("fn", $._type_list, optional($._result)),
};

const patterns = {
  _pattern: ($) => choice(seq(optional("|"), $._single_pattern), $.or_pattern),
  or_pattern: ($) => seq(optional("|"), $._single_pattern, repeat1(seq("|", $._single_pattern))),
  _single_pattern: ($) =>
    choice(
      $._word_pattern,
      $._literal_pattern,
      alias($._literal_range, $.range_pattern),
      $.tuple_pattern,
      $.array_pattern,
      alias($._field_patterns, $.record_pattern),
    ),
  _word_pattern: ($) =>
    choice(alias("_", $.wildcard), $.binding, $.constructor_pattern, $.record_pattern, $.range_pattern),
  binding: ($) => seq(choice(field("name", $.identifier), seq("mut", field("name", $._name))), optional($._subpattern)),
  _subpattern: ($) => seq("@", $._single_pattern),
  _literal_pattern: ($) => choice($._literal, alias($._plain_string, $.string), $.negative_literal),
  negative_literal: ($) => seq("-", choice($.integer, $.float)),
  _constant: ($) => choice($.capitalized_identifier, $.path),
  range_pattern: ($) => seq($._constant, $._range_end),
  _literal_range: ($) => seq($._literal_pattern, $._range_end),
  _range_end: ($) => seq(choice("..", "..="), choice($._literal_pattern, $._path)),
  constructor_pattern: ($) =>
    choice(field("name", $._constant), seq(field("name", $._path), alias($._pattern_list, $.argument_patterns))),
  tuple_pattern: ($) => $._pattern_list,
  _pattern_list: ($) => enclosed("(", $._patterns, ")"),
  array_pattern: ($) => enclosed("[", $._element_patterns, "]"),
  rest_pattern: ($) => seq("..", optional($._word_pattern)),
  record_pattern: ($) =>
    choice(
      seq(field("name", $._constant), $._field_patterns),
      seq(field("name", $.identifier), "#", $._braced_patterns),
    ),
  _field_patterns: ($) => seq(optional("#"), $._braced_patterns),
  _braced_patterns: ($) => enclosed("{", $._entry_patterns, "}"),
  field_pattern: ($) =>
    choice(
      seq(field("name", $._name), ":", $._pattern),
      seq(optional("mut"), field("name", $._name), optional($._subpattern)),
    ),
};

const statements = {
  block: ($) => enclosed("{", $._statements, $._closing_brace),
  _statements: ($) => choice(seq(repeat1($._statement), optional($._unterminated)), $._unterminated),
  // The scanner knows that it stands just after a `}` because only there is `_continues` valid.
  _closing_brace: ($) => seq("}", optional($._continues)),
  _statement: ($) => choice($.let_statement, $.expression_statement, ";"),
  let_statement: ($) => seq(optional($._attributes), $._let, ";"),
  expression_statement: ($) =>
    choice(seq($._unterminated, choice(";", $._brace_end)), seq($._block_like, $._block_end)),
  _unterminated: ($) => choice($._expression, alias($._attributed_let, $.let_expression)),
  _attributed_let: ($) => seq($._attributes, $._let, "in", field("body", $._expression)),
  _let_target: ($) =>
    seq("let", optional($._mutable), field("pattern", $._pattern), optional($.quantity), optional(annotation($)), "="),
  _mutable: () => prec(1, "mut"),
  quantity: ($) => seq(":", choice($.integer, "ω")),

  _block_like: ($) =>
    choice(
      $.block,
      $.if_expression,
      $.match_expression,
      $.while_expression,
      $.for_expression,
      $.loop_expression,
      $.unsafe_expression,
      $.handle_expression,
      $.try_expression,
      alias($._block_lambda, $.lambda_expression),
    ),
  if_expression: ($) =>
    seq(
      "if",
      field("condition", $._head_expression),
      field("consequence", $.block),
      optional(seq("else", field("alternative", choice($.block, $.if_expression)))),
    ),
  match_expression: ($) => seq("match", field("subject", $._head_expression), field("body", $.arms)),
  while_expression: ($) => seq("while", field("condition", $._head_expression), field("body", $.block)),
  for_expression: ($) =>
    seq("for", field("pattern", $._pattern), "in", field("sequence", $._head_expression), field("body", $.block)),
  loop_expression: ($) => seq("loop", field("body", $.block)),
  unsafe_expression: ($) => seq("unsafe", field("body", $.block)),
  handle_expression: ($) =>
    seq(
      alias($._handle, "handle"),
      field("subject", $._head_expression),
      optional("with"),
      field("body", $.handler_arms),
    ),
  try_expression: ($) =>
    seq(
      alias($._try, "try"),
      field("body", $.block),
      optional(seq("catch", $.arms)),
      optional(seq("finally", $.block)),
    ),
  arms: ($) => seq("{", repeat1($.arm), $._closing_brace),
  arm: ($) => seq(field("pattern", $._pattern), optional(seq("if", field("guard", $._expression))), $._arm_body),
  handler_arms: ($) => seq("{", repeat1($.handler_arm), $._closing_brace),
  handler_arm: ($) =>
    seq(
      choice(
        seq("return", field("pattern", $._pattern)),
        seq(field("operation", $._path), alias($._pattern_list, $.argument_patterns)),
      ),
      $._arm_body,
    ),
  _arm_body: ($) =>
    seq("=>", choice(seq($._expression, optional(choice(",", $._brace_end))), seq($._block_like, $._block_end))),
};

// What reads the same in the head of an `if` or the like as anywhere else.
const operands = {
  _primary: ($) =>
    choice(
      $.name_expression,
      $._literal,
      $.string,
      $.hole,
      $.parenthesized_expression,
      $.tuple_expression,
      $.section_expression,
      $.array_expression,
      $.repeat_expression,
      $.record_expression,
      $.transmute_expression,
      $.continue_expression,
      $._block_like,
    ),
  name_expression: ($) => $._value_path,
  // Not greedy: only what follows `a.B` tells a member from the name of a record.
  _value_path: ($) => prec(0, choice($._name, alias($._scoped_name, $.path))),
  _scoped_name: ($) => seq($._value_path, "::", field("name", $._name)),
  hole: ($) => choice("?", $._named_hole),
  continue_expression: () => "continue",
  transmute_expression: ($) => seq(alias($._transmute, "transmute"), enclosed("[", $._types, "]")),
  parenthesized_expression: ($) => seq("(", $._expression, ")"),
  tuple_expression: ($) => enclosed("(", $._tuple_elements, ")"),
  _tuple_elements: ($) => seq($._expression, ",", optional($._expressions)),
  section_expression: ($) => seq("(", $._section, ")"),
  _section: ($) => choice(...LEVELS.slice(1).flatMap((level) => sections($, level))),
  array_expression: ($) => enclosed("[", $._expressions, "]"),
  repeat_expression: ($) => seq("[", $._repetition, "]"),
  _repetition: ($) => seq(field("value", $._expression), ";", field("count", $._expression)),
  arguments: ($) => enclosed("(", $._expressions, ")"),
  _slice_bounds: ($) => seq(optional($._expression), ":", optional($._expression)),

  record_expression: ($) =>
    seq(optional(field("name", choice($._value_path, alias($._dotted_name, $.path)))), "#", $.record_body),
  _hashless_record: ($) => {
    const name = choice($.capitalized_identifier, alias($._scoped_capital, $.path), alias($._dotted_name, $.path));
    return choice(seq(field("name", name), $.record_body), alias($._evident_record_body, $.record_body));
  },
  _scoped_capital: ($) => prec(1, seq($._value_path, "::", field("name", $.capitalized_identifier))),
  _dotted_name: ($) => seq($._name, ".", field("name", $.capitalized_identifier)),
  record_body: ($) => enclosed("{", $._entries, $._closing_brace),
  // `{}` and `{ x }` are blocks.
  _evident_record_body: ($) => seq("{", $._evident_entries, $._closing_brace),
  _evident_entries: ($) => {
    const rest = seq(",", optional($._entries));
    return choice(seq(choice($.field_value, $.spread), optional(rest)), seq($.field_shorthand, rest));
  },
  field_value: ($) => seq(field("name", $._name), ":", field("value", $._expression)),
  field_shorthand: ($) => $._name,
  spread: ($) => seq("..", $._expression),

  _block_lambda: ($) => seq($._lambda_signature, field("body", $.block)),
  _lambda_signature: ($) =>
    choice(
      seq("fn", $.parameters, optional($._result)),
      seq($.lambda_parameters, choice(seq("->", field("result", $._type), optional($._slash_row)), $._slash_row)),
    ),
  // The dead end keeps `||` from being read as the `|` that closes one list and the `|` that opens the next.
  lambda_parameters: ($) => choice("||", enclosed("|", $._parameters, choice("|", seq("||", $._never)))),
  _borrow: () => choice("ref", "mut", seq(choice("&", "&&"), optional("mut"))),
};

function tighterThan(level) {
  return LEVELS[LEVELS.indexOf(level) + 1]?.name ?? "prefixed";
}

const leftOperandOf = (level) => (level.chains ? level.name : tighterThan(level));

function sections($, level) {
  const operator = (spellings) => field("operator", oneOf(spellings));
  const forms = [seq(optional($[`_${leftOperandOf(level)}`]), operator(level.operators))];
  const infixOnly = level.operators.filter((spelling) => !STARTS_EXPRESSION.includes(spelling));
  if (infixOnly.length === 0) return forms;
  // The dead end lets this operand share its states with all the others, which `&&` can follow.
  return [...forms, seq(operator(infixOnly), $[`_${tighterThan(level)}`], optional(seq("&&", $._never)))];
}

function levelRules(prefix, level) {
  const [self, tighter] = [`${prefix}${level.name}`, `${prefix}${tighterThan(level)}`];
  const operator = field("operator", oneOf(level.operators));
  const node = level.name === "range" ? "range_expression" : "binary_expression";
  return {
    [self]: ($) => choice($[tighter], alias($[`${self}_operation`], $[node])),
    [`${self}_operation`]: ($) => {
      const operation = seq(field("left", $[prefix + leftOperandOf(level)]), operator, field("right", $[tighter]));
      // Without this dead end, `|x| a < b < c` would compare the lambda with `c`.
      return level.chains ? operation : seq(operation, optional(seq(operator, $._never)));
    },
  };
}

// The expressions whose ends are not bracketed exist twice. In a head, `{` starts the body and `=` is a mistake.
function expressionRules({ isHead }) {
  const prefix = isHead ? "_head_" : "_";
  const own = ($, name) => $[prefix + name];
  const nodes = ($, ...names) => names.map((name) => alias(own($, `${name}_form`), $[`${name}_expression`]));
  const exitValue = ($) => optional(isHead ? choice($._body_ahead, $._head_expression) : $._expression);
  const rules = {
    expression: ($) => (isHead ? $._head_range : choice($._range, $.assignment_expression)),
    prefixed: ($) => choice(own($, "postfixed"), ...nodes($, "unary", "borrow")),
    unary_form: ($) => seq(field("operator", choice("-", "!", "~", "*")), own($, "prefixed")),
    borrow_form: ($) => seq($._borrow, own($, "prefixed")),
    postfixed: ($) =>
      choice(
        $._primary,
        ...(isHead ? [] : [alias($._hashless_record, $.record_expression)]),
        ...nodes($, "call", "index", "slice", "member", "propagate", "remove", "lambda", "let", "return", "break"),
      ),
    call_form: ($) => seq(field("function", own($, "postfixed")), $.arguments),
    index_form: ($) => seq(own($, "postfixed"), "[", field("index", $._expression), "]"),
    slice_form: ($) => seq(own($, "postfixed"), "[", $._slice_bounds, "]"),
    member_form: ($) => seq(own($, "postfixed"), ".", field("member", choice($._name, $.integer))),
    propagate_form: ($) => seq(own($, "postfixed"), "?"),
    remove_form: ($) => seq(own($, "postfixed"), "\\", field("member", $._name)),
    lambda_form: ($) =>
      seq(choice($.lambda_parameters, seq($._lambda_signature, "=>")), field("body", own($, "expression"))),
    let: ($) =>
      seq($._let_target, field("value", own($, "expression")), optional(seq("else", field("alternative", $.block)))),
    let_form: ($) => seq(own($, "let"), "in", field("body", own($, "expression"))),
    return_form: ($) => seq("return", exitValue($)),
    break_form: ($) => seq("break", exitValue($)),
  };
  const named = Object.fromEntries(Object.entries(rules).map(([name, rule]) => [prefix + name, rule]));
  return Object.assign(named, ...LEVELS.map((level) => levelRules(prefix, level)));
}

const expressions = {
  assignment_expression: ($) =>
    seq(
      field("left", $._range),
      field("operator", choice("=", "+=", "-=", "*=", "/=", "%=")),
      field("right", $._expression),
    ),
  ...expressionRules({ isHead: false }),
  ...expressionRules({ isHead: true }),
};

// The parser has a copy of a construct's states for each kind of place that it can stand in. What is between brackets
// stands in only one, so as a rule of its own it is not copied. That keeps the parser small.
const lists = {
  _imports: ($) => commaList($.import),
  _fields: ($) => commaList($.field_declaration),
  _variants: ($) => commaList($.variant),
  _parameters: ($) => commaList($.parameter),
  _type_parameters: ($) => commaList($.type_parameter),
  _types: ($) => commaList($._type),
  _type_arguments: ($) => commaList(choice($._type, $.row_rest, $.size)),
  _element_types: ($) => commaList(choice($._type, $.named_element)),
  _field_types: ($) => commaList(choice($.field_declaration, $.row_rest)),
  _row_entries: ($) => commaList($._effects),
  _patterns: ($) => commaList($._pattern),
  _element_patterns: ($) => commaList(choice($._pattern, $.rest_pattern)),
  _entry_patterns: ($) => commaList(choice($.field_pattern, "..")),
  _expressions: ($) => commaList($._expression),
  _entries: ($) => commaList(choice($.field_value, $.field_shorthand, $.spread)),
};

const words = {
  _name: ($) => choice($.identifier, $.capitalized_identifier),
  _path: ($) => choice($._name, $.path),
  path: ($) => seq($._path, choice("::", "."), field("name", $._name)),
  _literal: ($) => choice($.integer, $.float, $.char, $.boolean),
  boolean: () => choice("true", "false"),
  string: ($) => seq('"', repeat(choice($.string_content, $.escape_sequence, $.interpolation)), '"'),
  _plain_string: ($) => seq('"', repeat(choice($.string_content, $.escape_sequence)), '"'),
  interpolation: ($) => seq("${", $._expression, "}"),
};

const tokens = {
  identifier: () => new RustRegex(String.raw`[_\p{XID_Start}--\p{Lu}--\p{Lt}]\p{XID_Continue}*`),
  capitalized_identifier: () => /[\p{Lu}\p{Lt}]\p{XID_Continue}*/u,
  _named_hole: () => /\?[_a-zA-Z\u{80}-\u{10FFFF}]\p{XID_Continue}*/u,
  integer: () => token(choice(DIGITS, /0x_*[0-9a-fA-F][0-9a-fA-F_]*/, /0o_*[0-7][0-7_]*/, /0b_*[01][01_]*/)),
  float: () => token(seq(DIGITS, choice(seq(".", DIGITS, optional(EXPONENT)), EXPONENT))),
  char: () => token(seq("'", choice(/[^'\\\n]/, ESCAPE), "'")),
  escape_sequence: () => token.immediate(ESCAPE),
  line_comment: () => /\/\/[^\r\n]*/,
};

// A recursive-descent parser takes all that it can, which for tree-sitter is to shift rather than reduce.
function greedy(rules) {
  const shifting = (rule) => (rule.type?.startsWith("PREC") ? rule : prec.right(rule));
  return Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, ($) => shifting(rule($))]));
}

export default grammar({
  name: "affinescript",
  word: ($) => $.identifier,
  reserved: { global: () => RESERVED },
  extras: ($) => [/[ \t\r\n]/, $.line_comment, $.block_comment],
  // In the order of the enum in src/scanner.c, which says what each is.
  externals: ($) => [
    $.block_comment,
    $.string_content,
    $._continues,
    $._brace_end,
    $._block_end,
    $._body_ahead,
    $._size_ahead,
    $._generics_ahead,
    $._effect,
    $._handle,
    $._module,
    $._total,
    $._transmute,
    $._try,
    $._refining_where,
    $._never,
  ],
  conflicts: ($) => [[$._value_path, $._dotted_name]],
  rules: {
    ...greedy({ ...items, ...types, ...patterns, ...statements, ...operands, ...expressions, ...lists, ...words }),
    ...tokens,
  },
});
