[(comment) (multiline_comment)] @comment
(import_declaration) @skip

(class_declaration "extension" name: (_) @receiver) @extension
[(class_declaration name: (_) @name body: (_) @body) (protocol_declaration name: (_) @name body: (_) @body)] @class
(class_declaration (modifiers (visibility_modifier ["private" "fileprivate"] @is.private))) @class
(inheritance_specifier inherits_from: (_) @value) @base
(typealias_declaration (type_identifier) @name "=" (_) @value) @type
(associatedtype_declaration . (type_identifier) @name) @type
(enum_entry name: (_) @name @is.case) @variable
; A pattern that names `function_declaration` takes a tenth of a second to compile.
(_ "func" . _ @name body: (_)? @body) @function
(_ "func" "->" . (_) @declared) @function
(_ (modifiers (visibility_modifier ["private" "fileprivate"] @is.private)) "func") @function
(_ (modifiers (attribute (user_type) @is.test)) "func" (#eq? @is.test "Test")) @function
(_ "func" . (simple_identifier) @is.named_as_test . "(" . ")" (#match? @is.named_as_test "^test")) @function
(init_declaration "init" @name @is.constructor body: (_)? @body) @function
(deinit_declaration "deinit" @name body: (_) @body) @function
(subscript_declaration "subscript" @name (computed_property) @body) @function
(property_declaration (pattern . (simple_identifier) @name @is.override .)) @variable
(property_declaration (pattern (simple_identifier) @name) . (type_annotation (_) @declared)) @variable
(property_declaration (pattern (simple_identifier) @name) . "=" . (_) @value) @variable
(property_declaration (modifiers (visibility_modifier ["private" "fileprivate"] @is.private .))) @variable
(protocol_property_declaration (pattern (simple_identifier) @name) (type_annotation (_) @declared)) @variable

(parameter . (simple_identifier) @label)
(value_argument_label) @label
(parameter (simple_identifier) @name . ":" (_) @declared . "..."? @is.variadic .) @parameter
((parameter) @parameter . "=" @is.optional)
(type_parameter . (type_identifier) @name @is.generic (user_type)? @value) @local
(for_statement item: (pattern . (simple_identifier) @local .) collection: (_) @each)
(_ bound_identifier: (simple_identifier) @local . "=" . (_) @value)
(pattern bound_identifier: (simple_identifier) @local)
(pattern "." . (simple_identifier) @skip)
(pattern (simple_identifier) @local)
(lambda_parameter (simple_identifier) @name (user_type)? @declared) @local
(capture_list_item name: (simple_identifier) @local value: (_) @value)
(lambda_literal "{" @is.lambda
  (lambda_function_type (lambda_function_type_parameters . (lambda_parameter . (simple_identifier) @name .) .))?) @scope
(call_expression (navigation_expression target: (_) @each suffix: (_ (simple_identifier) @_with))
  (call_suffix (lambda_literal) @scope) (#any-of? @_with "forEach" "filter" "contains" "allSatisfy" "compactMap"))
[(if_statement) (for_statement) (while_statement) (do_statement) (switch_entry) (catch_block) (computed_setter)] @scope

(prefix_expression "." target: (simple_identifier) @skip)
(tuple_expression name: (_) @skip)
(tuple_type_item name: (simple_identifier) @skip)
(enum_type_parameters (simple_identifier) @skip)
(call_suffix name: (_) @skip)
[(self_expression) ((simple_identifier) @_self (#eq? @_self "Self")) ((user_type) @_self (#eq? @_self "Self"))] @self
(super_expression) @super
(array_type (_) @value) @many
(user_type . (type_identifier) @_name (type_arguments (_) @value) (#any-of? @_name "Array" "Set")) @many
[(user_type) (simple_identifier)] @reference
(navigation_expression target: (_) @value suffix: (_ (simple_identifier) @name)) @member
(call_expression . (_) @value (call_suffix (value_arguments "["))) @element
(call_expression . (_) @value (call_suffix (value_arguments)? @arguments)) @call
(call_expression (call_suffix (lambda_literal) @is.trailed)) @call
(constructor_expression constructed_type: (_) @value (constructor_suffix (value_arguments)? @arguments)) @call
(constructor_expression (constructor_suffix (lambda_literal) @is.trailed)) @call
(as_expression (as_operator) . (_) @value) @instance
[(optional_type wrapped: (_) @value) (opaque_type (_) @value) (existential_type (_) @value)] @same
[(try_expression expr: (_) @value) (await_expression expr: (_) @value) (postfix_expression target: (_) @value (bang))] @same
(tuple_expression . value: (_) @value .) @same
[(line_string_literal) (multi_line_string_literal) (integer_literal) (dictionary_type)] @literal
