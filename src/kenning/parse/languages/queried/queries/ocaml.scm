(comment) @comment
[(open_module module: (module_path . (module_name) @path @is.wildcard .))
 (include_module module: (module_path . (module_name) @path @is.wildcard .))] @load

(value_definition (attribute_id) @is.test (let_binding pattern: (string) @name body: (_) @body)
  (#any-of? @is.test "test" "test_unit" "expect_test")) @case
(application_expression function: (value_path (value_name) @_verb) . argument: (string) @name (#eq? @_verb "test_case")) @case
(infix_expression left: (string) @name operator: (_) @_verb (#eq? @_verb ">::")) @case
(module_binding (module_name) @name body: (module_path) @value) @alias
(module_binding (module_name) @name body: (_)? @body) @namespace
(module_type_definition (module_type_name) @name body: (_)? @body (#set! tag "signature")) @namespace
(class_binding (class_name) @name body: (_) @body) @class
(class_binding body: (object_expression) @same)
(method_definition (method_name) @name body: (_)? @body (#set! tag "method")) @function
(type_binding name: (type_constructor) @name @is.secondary (#set! tag "type")) @type
(exception_definition (constructor_declaration . (constructor_name) @name)) @type
(let_binding pattern: [(value_name) (parenthesized_operator)] @name (parameter) body: (_) @body) @function
(let_binding pattern: (value_name) @name body: [(fun_expression) (function_expression)] @body) @function
(let_binding pattern: (value_name) @name body: (_) @value) @variable
[(value_specification (value_name) @name) (external (value_name) @name)] @variable

[(value_pattern) (value_name)] @local
(module_parameter (module_name) @local)
(field_pattern . (field_path (field_name) @local) .)
[(let_expression) (fun_expression) (match_case) (for_expression) (let_binding) (object_expression)] @scope

(value_path . (value_name) @name) @reference
(value_path (module_path) @value (value_name) @name) @member
(type_constructor_path . (type_constructor) @name (#set! tag "type")) @reference
(type_constructor_path (extended_module_path) @value (type_constructor) @name (#set! tag "type")) @member
[(module_path . (module_name) @name) (extended_module_path . (module_name) @name)] @reference
[(module_path (module_path) @value (module_name) @name) (extended_module_path (extended_module_path) @value (module_name) @name)] @member
(application_expression function: (_) @value) @call
