[(line_comment) (block_comment)] @comment
(_ (string_literal) @comment . [(function_definition) (struct_definition) (abstract_definition) (macro_definition)
  (module_definition) (const_statement)])
[(source_file (string_literal) @comment) (module_definition (string_literal) @comment)]
(source_file (module_definition name: (_) @name @is.whole) @package)
(call_expression (identifier) @is.wildcard (argument_list . (string_literal) @path .) (#eq? @is.wildcard "include")) @load
(using_statement (identifier) @import @path @is.wildcard)
(selected_import . (identifier) @path (identifier) @name) @import
[(import_statement (identifier) @skip) (export_statement) @skip]

(module_definition name: (_) @name) @namespace
([(struct_definition (type_head) @name) (abstract_definition (type_head) @name)] @class (#set! pick "^([^ {<]+)"))
(type_head (binary_expression (operator) . (_) @base))
(struct_definition [(identifier) @name @variable (typed_expression . (identifier) @name @is.field (_) @declared) @variable])
[(const_statement (assignment . (identifier) @name (_) @value .) @variable) (source_file (assignment . (identifier) @name) @variable)
 (module_definition (assignment . (identifier) @name) @variable)]
(macro_definition (signature (call_expression . (identifier) @name)) (#set! as "@{}")) @function

; The head of a function is a call, perhaps with a type and `where`.
(signature [(call_expression) @same (_ . (call_expression) @same) (_ . (_ . (call_expression) @same))])
(assignment . [(call_expression) @same (where_expression . (call_expression) @same) (typed_expression . (call_expression) @same)])
(function_definition (signature [(identifier) @name (call_expression . (identifier) @name) (_ . (call_expression . (identifier) @name))
  (where_expression . (typed_expression . (call_expression . (identifier) @name)))])) @function
(function_definition (signature [(call_expression . (field_expression value: (_) @owner (_) @name .) @skip)
  (_ . (call_expression . (field_expression value: (_) @owner (_) @name .) @skip))])) @function
(assignment . [(call_expression . (identifier) @name) (where_expression . (call_expression . (identifier) @name))
  (typed_expression . (call_expression . (identifier) @name)) (call_expression . (field_expression value: (_) @owner (_) @name .) @skip)]) @function
(macrocall_expression (macro_identifier) @_verb (macro_argument_list . (string_literal) @name) (#eq? @_verb "@testset")) @case

(signature [(call_expression (argument_list [(identifier) @local (_ . (identifier) @local)]))
  (_ (call_expression (argument_list [(identifier) @local (_ . (identifier) @local)])))])
(assignment . [(call_expression (argument_list [(identifier) @local (_ . (identifier) @local)]))
  (where_expression (call_expression (argument_list [(identifier) @local (_ . (identifier) @local)])))])
[(assignment . (identifier) @local) (assignment . [(open_tuple (identifier) @local) (tuple_expression (identifier) @local)])
 (for_binding . [(identifier) @local (tuple_expression (identifier) @local)]) (let_binding . (identifier) @local)
 (arrow_function_expression . [(identifier) @local (argument_list (identifier) @local)]) (do_clause (argument_list (identifier) @local))
 (named_argument . (typed_expression . (identifier) @local)) (assignment . (typed_expression . (identifier) @local))
 (where_expression (curly_expression (identifier) @local))]
[(for_statement) (let_statement) (do_clause) (arrow_function_expression) (comprehension_expression) (function_definition)] @scope

[(named_argument . (identifier) @skip) (quote_expression) @skip (macro_identifier (identifier) @skip)
 (type_head (identifier) @skip)]
(field_expression value: (identifier) @module (#match? @module "^[A-Z]"))
(macro_identifier) @call @name
(identifier) @reference
(field_expression value: (_) @value (identifier) @name .) @member
[(call_expression . (_) @value) (broadcast_call_expression . (_) @value)] @call
(parametrized_type_expression . (_) @value) @same
