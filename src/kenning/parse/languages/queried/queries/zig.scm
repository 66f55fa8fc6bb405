((comment) @comment @is.inner (#match? @comment "^//!"))
(comment) @comment
(builtin_function (builtin_identifier) @_name (arguments (string) @path) (#any-of? @_name "@import" "@embedFile")) @load
(builtin_function (builtin_identifier) @_name (#eq? @_name "@This")) @self

(variable_declaration ["const" "var"] . (identifier) @name "="
  [(struct_declaration) (enum_declaration) (union_declaration) (opaque_declaration)]) @class
(variable_declaration "=" [(struct_declaration) (enum_declaration) (union_declaration) (opaque_declaration)] @same)
; A function that returns a type is that type.
(function_declaration name: (_) @name type: (builtin_type) @_type body: (block) @body @same (#eq? @_type "type")) @class
(function_declaration type: (builtin_type) @_type body: (block (_ (return_expression (struct_declaration) @same))) (#eq? @_type "type"))
[(struct_declaration) (enum_declaration) (union_declaration)] @class
(function_declaration name: (_) @name type: (_) @declared body: (_)? @body) @function
(container_field name: (identifier) @name @is.field type: (_)? @declared (#match? @name "^[^_]|..")) @variable
(variable_declaration "const" . (identifier) @name . "=" . [(builtin_function) (field_expression)] @value
  (#match? @value "^(@import|@This|[\\w.]+$)")) @alias
(variable_declaration ["const" "var"] . (identifier) @name type: (_)? @declared "=" . (_) @value) @variable
(variable_declaration ["const" "var"] . (identifier) @name) @variable
(test_declaration "test" @is.test [(string) (identifier)] @name (block) @body) @case
(test_declaration "test" @is.test @name . (block) @body) @case

(parameter name: (_) @name type: (_) @declared) @local
(payload (identifier) @local)
[(block) (if_statement) (if_expression) (for_statement) (for_expression) (while_statement) (while_expression) (switch_case)
 (catch_expression) (function_signature)] @scope

[(block_label) (break_label) (error_set_declaration) (error_type) (field_expression !object)] @skip
(field_initializer . (identifier) @skip)
(identifier) @reference
(field_expression object: (_) @value member: (_) @name) @member
(call_expression function: (_) @value) @call
(struct_initializer . (_) @value) @instance
(slice_type (_) @value .) @many
(index_expression object: (_) @value) @element
[(pointer_type (_) @value .) (nullable_type (_) @value) (error_union_type ok: (_) @value) (try_expression (_) @value)
 (null_coercion_expression (_) @value) (dereference_expression (_) @value) (unary_expression "&" (_) @value)] @same
