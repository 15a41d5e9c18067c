// What the files that lower the typed tree offer each other.
#pragma once

#include "ir/lowerer.h"

// layout.c. Types are concrete.
Layout *compute_layout(Lowerer *l, TypeId type);
static inline Layout *layout_of(Lowerer *l, TypeId type) {
  return type < l->layouts.count && l->layouts.items[type] ? l->layouts.items[type] : compute_layout(l, type);
}
void note_closures(Lowerer *l, TypeId generic_type);
static inline Layout *layout_for(Lowerer *l, TypeId generic_type) {
  if (l->control.has_finalisers) note_closures(l, generic_type);
  return layout_of(l, concrete(l, generic_type));
}
const Constructor *constructor_of(Lowerer *l, Layout *layout, uint32_t tag);
const Constructor *element_of(Lowerer *l, TypeId array);
const Constructor *stored_alone(Lowerer *l, Layout *layout);
// The offsets and the header of a cell that holds such scalars.
Constructor cell_for(Lowerer *l, const IrTypes *types);
// For cells that can take each other's place: they have one size, and their tags count from 1.
void arrange_alike(Lowerer *l, Constructor *cells, uint32_t count);
// The first scalar is the table slot of a function that is given the cell just before it is freed.
Constructor finalised_cell_for(Lowerer *l, const IrTypes *types);

// value.c: making and taking apart values, whose scalars are on the stack from some index.
Value string_constant(Lowerer *l, Symbol text);
Value text_constant(Lowerer *l, const char *text);
Value empty_array(Lowerer *l, TypeId array);
// Takes so many elements from the stack, all constants.
Value static_array(Lowerer *l, const Constructor *element, uint32_t count);
void push_placeholders(Lowerer *l, const Layout *layout);
// The caller fills in the fields.
Value new_cell(Lowerer *l, const Constructor *cell);
// These two replace the top of the stack.
void make_cell(Lowerer *l, const Constructor *cell);
void construct(Lowerer *l, Layout *layout, uint32_t tag);
void push_field(Lowerer *l, Layout *layout, uint32_t value, uint32_t tag, uint32_t field);
// The part of a constructor's storage, or of a place that holds one, that a field takes up.
Storage field_storage(const Storage *whole, const Constructor *constructor, uint32_t field);
uint32_t field_index(Lowerer *l, TypeId base, const Expression *access);
Value tag_of(Lowerer *l, const Layout *layout, uint32_t value);
// Branches on the value's constructor. Each case must leave the function.
typedef void ConstructorCase(Lowerer *l, Layout *layout, uint32_t tag);
void for_each_constructor(Lowerer *l, Layout *layout, uint32_t value, ConstructorCase *lower_case);
// `offset` may be NO_VALUE.
void push_loads(Lowerer *l, IrOperation operation, Value cell, Value offset, const Storage *storage);
void store_top(Lowerer *l, Value cell, Value offset, const Storage *storage);

// lower_program.c
// For a function that is built on the spot, between jobs.
void start_function(Lowerer *l, IrFunction *function);
void check_value_limit(Lowerer *l, const IrFunction *function);
void finish_function(Lowerer *l);
void run_jobs(Lowerer *l);
IrFunction *declare_export(Lowerer *l, const Definition *definition, const char *name);
void build_start(Lowerer *l, Definition *entry, const char *name);

// lower_host.c. The first acts as call_instance() does.
void call_host(Lowerer *l, Instance instance, uint32_t base);
bool is_exported(const Lowerer *l, const Definition *definition);
void build_export(Lowerer *l, Definition *definition);

// lower_refinement.c. These panic unless the host's values fit their types. The arguments start the stack, or are on it
// from the index given.
void check_refined_arguments(Lowerer *l, const Definition *function);
void check_refined_result(Lowerer *l, Instance import, uint32_t arguments, uint32_t result);
// Tests only the outermost predicate of a value on the stack. The function's arguments so far start the stack.
Value refinement_holds(Lowerer *l, const Definition *function, TypeId refined, uint32_t value);

// lower_form.c
void build_forms(Lowerer *l);

// lower_canvas.c. An entry point that frames may follow does not end the program, so what it holds is no leak yet.
bool ends_program(Lowerer *l, const Definition *entry);
void build_frame_entries(Lowerer *l);

// lower_tests.c
void build_tests(Lowerer *l);

// functions.c
IrFunction *declare_function(Lowerer *l, const char *name, Span span);
void add_parameter(Lowerer *l, IrFunction *function, IrType type);
void add_parameters(Lowerer *l, IrFunction *function, TypeId type, bool is_borrowed);
void add_results(Lowerer *l, IrTypes *results, TypeId type);
void add_signature(Lowerer *l, IrFunction *function, TypeId type, bool honours_ref, bool is_by_address);
// The results of a function of this type: its value, and then what its `mut` parameters have become.
void add_function_results(Lowerer *l, IrTypes *results, TypeId type, bool is_by_address);
Instance concrete_instance(Lowerer *l, Instance instance);
bool is_lowered_in_order(const Lowerer *l, const Definition *definition);
IrFunction *instance_function(Lowerer *l, Instance instance, Context context);
// What tells one lowering of a definition from another. NO_TYPE if it has neither generics nor a context.
TypeId instance_key(Lowerer *l, Instance instance, Context context);
// The function for this job kind and key if there is one. Otherwise NULL, after which the caller must share one.
IrFunction *known_function(Lowerer *l, JobKind kind, uint32_t definition, TypeId key);
void share_function(Lowerer *l, JobKind kind, uint32_t definition, TypeId key, const IrFunction *function);
// With a key, the function is shared too.
void queue_job(Lowerer *l, Job job, uint32_t definition, TypeId key);
// For the functions that are derived from a type's shape.
IrFunction *known_derived(Lowerer *l, JobKind kind, TypeId type);
IrFunction *declare_derived(Lowerer *l, JobKind kind, TypeId type, const char *name);
bool has_own_impl(Lowerer *l, TypeId type, Need need);
IrFunction *kernel_function(Lowerer *l, Kernel kernel, bool catches);
bool takes_site(const Definition *definition);

// calls.c. These take their arguments from `base` up, and leave their results there.
void call_in_context(Lowerer *l, const IrFunction *function, Context context, uint32_t base, bool is_tail);
void call_function(Lowerer *l, const IrFunction *function, uint32_t base, bool is_tail);
void call_closure(Lowerer *l, TypeId type, Context context, uint32_t base, bool is_tail);
void call_effectful(Lowerer *l, Instance instance, Power power, uint32_t base, Value site, bool is_tail);
static inline void call_instance(Lowerer *l, Instance instance, uint32_t base, Value site, bool is_tail) {
  call_effectful(l, instance, POWER_NONE, base, site, is_tail);
}
void call_library(Lowerer *l, const char *module, const char *name, TypeId generic, uint32_t base, bool is_tail);
// For a helper that cannot panic.
void call_library_plainly(Lowerer *l, const char *module, const char *name, uint32_t base);
Value call_kernel(Lowerer *l, Kernel kernel, const Value *arguments);
void panic_with(Lowerer *l, const char *message, Value site);
void return_loans(Lowerer *l);
// Whether a tail call can leave it to the callee to stop.
bool can_leave_to(const Lowerer *l, Context callee);
Power power_of_mention(Lowerer *l, const Expression *mention);

// lower_stop.c. After a call whose results are on the stack from `base`.
void check_status(Lowerer *l, Context callee, uint32_t base);
// Whether a `mut` loan forbids a second `resume` while the noted expression is suspended.
bool forbids_second_resume(Lowerer *l, const Note *note);
// Ends a function that may stop.
void finish_stopping(Lowerer *l);

// lower_handle.c, lower_arm.c, lower_general.c, lower_perform.c and lower_try.c. Those that give a bool are false if
// they left no value.
void lower_handle(Lowerer *l, const Expression *handle, Destination destination);
void build_entry(Lowerer *l);
void deliver_to_handler(Lowerer *l);
bool lower_resume(Lowerer *l, const Expression *resume, bool is_last);
void build_handled(Lowerer *l);
void build_driver(Lowerer *l);
void build_base(Lowerer *l);
void build_frame_runner(Lowerer *l);
void build_general_arm(Lowerer *l);
void end_resume(Lowerer *l);
bool lower_perform(Lowerer *l, Instance operation, uint32_t base, Span span, bool is_last);
void build_dispatchers(Lowerer *l);
void lower_leave(Lowerer *l, const Expression *leave);
void lower_catch(Lowerer *l, const Expression *expression, Destination destination);
void lower_rethrow(Lowerer *l);
void lower_finally(Lowerer *l, const Expression *expression);

// lower_parcel.c
void build_parcel_finaliser(Lowerer *l);

// resumable.c
void split_resumable(Lowerer *l, IrFunction *function);

// lower_expression.c
void lower(Lowerer *l, const Expression *expression);
void lower_to(Lowerer *l, const Expression *expression, Destination destination);
// These two send the value nowhere, and to the caller.
void lower_statement(Lowerer *l, const Expression *expression);
void lower_result(Lowerer *l, const Expression *expression);
Value lower_scalar(Lowerer *l, const Expression *expression);
// These two take the values from `base` up. The second returns just those, without the `mut` parameters.
void deliver(Lowerer *l, uint32_t base, Destination destination);
void return_from(Lowerer *l, uint32_t base);
void bind_local(Lowerer *l, const Local *local, uint32_t from);
// Also starts to track its ownership, and takes its values from the stack.
void declare_local(Lowerer *l, const Local *local, uint32_t from);
void bind_local_to_variables(Lowerer *l, const Local *local);
void assign_local(Lowerer *l, const Local *local, uint32_t from);
static inline Value *values_of_local(const Lowerer *l, const Local *local) {
  return l->local_values.items + l->local_starts.items[local->index];
}
void push_local(Lowerer *l, const Local *local);
// To values that are already in that home. Gives how many it took.
uint32_t bind_at_home(Lowerer *l, const Local *local, Home home, uint32_t from);
// The `mut` parameters that are among the function's results.
bool has_changed_parameters(const Lowerer *l);
void push_changed_parameters(Lowerer *l);

// lower_site.c
Value site_of(Lowerer *l, const Expression *expression);
uint32_t origin_at(Lowerer *l, Span span);
Value site_at(Lowerer *l, Span span);

// lower_operator.c
// The first gives 0 for an operator that cannot fail.
IrOperation operation_of_token(TokenKind token);
Comparison comparison_of_token(TokenKind token);
Value checked_arithmetic(Lowerer *l, IrOperation operation, Value left, Value right, Value site);
// The operands are a sequence, an index and a site. Gives the byte offset.
Value checked_index(Lowerer *l, uint32_t element_size, const Value *operands);
void lower_unary(Lowerer *l, const Expression *expression);
void lower_binary(Lowerer *l, const Expression *expression);
// For a binary operator or a compound assignment. Replaces the operands on the stack from `base`.
void push_arithmetic(Lowerer *l, const Expression *expression, uint32_t base);

// lower_control.c
void jump_if(Lowerer *l, const Expression *condition, bool outcome, IrLabel label);
void lower_if(Lowerer *l, const Expression *expression, Destination destination);
void lower_logical(Lowerer *l, const Expression *expression, Destination destination);
void lower_loop(Lowerer *l, const Expression *expression, Destination destination);
void lower_for(Lowerer *l, const Expression *expression);

// lower_match.c
void lower_match(Lowerer *l, const Expression *expression, Destination destination);

// lower_call.c. False if it was a tail call, and so left no value.
bool lower_call(Lowerer *l, const Expression *call, bool is_last);

// lower_linalg.c. These give false or NO_VALUE, and do nothing, unless the sizes are known to be small.
// For a call or an operator whose operands are on the stack from `base`. It acts as call_instance() does.
bool call_unrolled(Lowerer *l, Instance written, const Expression *use, uint32_t base, bool is_tail);
Value compare_unrolled(Lowerer *l, const Expression *comparison, uint32_t base);
// Pushes the value of `vector([...])` or `matrix([[...]])`, without making the arrays.
bool lower_small_literal(Lowerer *l, const Expression *call);
// For a value on the stack, and its type with sizes: puts constants in place of all but its elements.
void use_known_scalars(Lowerer *l, TypeId type, uint32_t value);
void build_twin(Lowerer *l);

// lower_closure.c
void lower_lambda(Lowerer *l, const Expression *lambda);
void lower_function_value(Lowerer *l, const Expression *mention);
// These two are for a lambda, or a handler whose `resume` is kept.
void push_environment(Lowerer *l, const Expression *source);
void bind_captures(Lowerer *l, const Expression *source, Value environment);
void build_wrapper(Lowerer *l);
IrFunction *declare_finaliser(Lowerer *l);
void build_finaliser(Lowerer *l);
// What the kernels call to reach a finaliser by its table slot.
void build_finaliser_call(Lowerer *l);

// lower_place.c
// Evaluating a place pushes its indices. Opening it, later, checks them and unshares each cell on the way.
void push_indices(Lowerer *l, const Expression *place);
Place open_place(Lowerer *l, const Expression *place, uint32_t *next_index);
void take_place(Lowerer *l, const Place *place);
void fill_place(Lowerer *l, const Place *place);
void push_addresses(Lowerer *l, const Place *place);
void lower_assignment(Lowerer *l, const Expression *assignment);
void lower_borrow(Lowerer *l, const Expression *borrow);
Value bare_address(Lowerer *l, Value cell);
Place place_at_addresses(Lowerer *l, TypeId type, const Value *addresses);
// The local's scalars, and then a flag for each of its paths that is moved.
Place whole_box(Lowerer *l, const Local *local);
void push_scalars(Lowerer *l, IrOperation operation, const Place *place);
// Moves the local's value into a box.
void box_local(Lowerer *l, const Local *local);
bool is_in_memory(Lowerer *l, const Expression *place);
void read_place(Lowerer *l, const Expression *expression);
void read_local_from_memory(Lowerer *l, const Local *local);
// The reference is on the stack from `value`.
void push_referent(Lowerer *l, TypeId reference, uint32_t value);

// lower_ownership.c. A note may be NULL, and a path NO_PATH.
// These two are for one that has just been given its value.
void settle_local(Lowerer *l, const Local *local);
void settle_variable(Lowerer *l, const Variable *variable);
void mark_moved(Lowerer *l, PathId path);
void mark_assigned(Lowerer *l, PathId path);
void mark_moves(Lowerer *l, const Note *note);
void keep_held(Lowerer *l, const Note *note);
void run_drops(Lowerer *l, const Indices *drops);
// The value of the event's path is on the stack from `value`.
void drop_as_planned(Lowerer *l, uint32_t event, uint32_t value);
// For unwinding, to where that many owners are still in scope.
bool has_anything_to_drop(Lowerer *l, uint32_t kept);
void drop_by_flags(Lowerer *l, uint32_t kept);
// For suspending: what the frame weighs, and the contents of its boxes.
Value weight_of_owners(Lowerer *l);
bool has_boxes(Lowerer *l);
void push_boxes(Lowerer *l);
void restore_boxes(Lowerer *l);
void enter_owner(Lowerer *l, const Variable *variable);
void close_scopes(Lowerer *l, const Expression *expression);
// These two need a plan. The expression's value is on the stack from `base`.
void finish_planned(Lowerer *l, const Expression *expression, uint32_t base);
bool has_work_after(Lowerer *l, const Expression *expression, bool is_last);

// derive_drop.c. These take the value, or an array and the index to start at, from `base` up.
void drop_top(Lowerer *l, TypeId type, uint32_t base, bool is_tail);
void drop_elements(Lowerer *l, TypeId array, uint32_t base, bool is_tail);
// For unwinding. The list is one of drops that are owed.
void drop_owed_now(Lowerer *l, Value owed);
void build_drop(Lowerer *l);
void build_owed_drop(Lowerer *l);

// lower_sequence.c
// An array of literals is made once, in static data.
bool is_static_array(Lowerer *l, TypeId type, Expression *const *elements, uint32_t count);
void lower_array(Lowerer *l, const Expression *expression);
void lower_repeat(Lowerer *l, const Expression *expression);
void lower_slice(Lowerer *l, const Expression *expression);
void push_element(Lowerer *l, TypeId sequence_type, Value sequence, Value index, Value site);
// The position is inside the string. Gives the number of the character's bytes.
Value push_next_character(Lowerer *l, Value string, Value position, Value site);
Value append_character(Lowerer *l, Value text, Value character);
void push_unchecked_element(Lowerer *l, TypeId array_type, Value array, Value index);
// Opens a loop over an array, and pushes the element of each turn. Gives the index, by which to close it.
Value open_walk(Lowerer *l, TypeId array_type, Value array, Value first);
void close_walk(Lowerer *l, Value index);
// These two take the element from the top of the stack.
Value append_element(Lowerer *l, TypeId array_type, Value array);
Value append_within_room(Lowerer *l, TypeId array_type, Value array, Value length);
Value remove_last_element(Lowerer *l, TypeId array_type, Value array);
static inline Value length_of(Lowerer *l, Value sequence) {
  return ir_compute(l->b, IR_LENGTH, 0, IR_INT, &sequence, 1);
}
// A concatenation in two steps, so that an assignment can let go of the old value between them.
uint32_t push_parts(Lowerer *l, const Expression *concatenation);
void join_parts(Lowerer *l, const Expression *concatenation, uint32_t first_part, uint32_t base);

// lower_global.c
bool is_scalar_constant(const Definition *constant);
void lower_global(Lowerer *l, const Expression *mention);
Place open_global(Lowerer *l, Definition *constant);
void build_initialiser(Lowerer *l);
void release_globals(Lowerer *l);

// derive_compare.c. The two values are on the stack from `base`, and are replaced by an Int.
void push_comparison(Lowerer *l, JobKind kind, TypeId type, uint32_t base, bool is_tail);
Value compare_values(Lowerer *l, Comparison comparison, TypeId type, uint32_t base);
void build_comparison(Lowerer *l);

// derive_hash.c. The state and the value are on the stack from `base`, and are replaced by the new state.
void push_mixed(Lowerer *l, TypeId type, uint32_t base, bool is_tail);
void build_hash(Lowerer *l);

// derive_show.c. The value is on the stack from `value`. Inside another value, strings and characters are quoted.
Value append_shown(Lowerer *l, Value text, TypeId type, uint32_t value, bool is_inside);
Value show_value(Lowerer *l, TypeId type, uint32_t value);
void build_show(Lowerer *l);

// intrinsic.c. False if the function is a kernel. Otherwise it acts as call_instance() does.
bool lower_intrinsic(Lowerer *l, Instance instance, uint32_t base, Value site);
