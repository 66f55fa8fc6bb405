(comment) @comment
(import_directive source: (_) @load @path @is.wildcard !import_name !alias)
(import_directive source: (_) @load @path)
(import_directive import_name: (_) @name source: (_) @value) @import
(import_directive import_name: (_) @name . alias: (_) @as) @import
(import_directive alias: (_) @name !import_name) @alias
(import_directive "*" alias: (_) source: (_) @value) @alias
(import_directive source: (_) @value . "as") @alias

[(contract_declaration name: (_) @name body: (_) @body) (interface_declaration name: (_) @name body: (_) @body)
 (library_declaration name: (_) @name body: (_) @body) (struct_declaration name: (_) @name body: (_) @body)] @class
(inheritance_specifier ancestor: (_) @value) @base
[(enum_declaration name: (_) @name) (event_definition name: (_) @name) (error_declaration name: (_) @name)
 (user_defined_type_definition name: (_) @name)] @type
[(function_definition name: (_) @name body: (_)? @body) (modifier_definition name: (_) @name body: (_)? @body)
 (constructor_definition "constructor" @name @is.constructor body: (_) @body)
 (fallback_receive_definition ["fallback" "receive"] @name body: (_)? @body)] @function
(function_definition return_type: (_ . (parameter type: (_) @declared) .)) @function
(function_definition name: (_) @is.named_as_test (#match? @is.named_as_test "^(test|invariant)")) @function
[(state_variable_declaration type: (_) @declared name: (_) @name) (constant_variable_declaration type: (_) @declared name: (_) @name)
 (struct_member type: (_) @declared name: (_) @name)] @variable

(return_type_definition (parameter type: (_) @declared name: (_) @name) @local)
(return_type_definition (parameter) @same)
(parameter type: (_) @declared name: (_)? @name) @parameter
(variable_declaration type: (_) @declared name: (_) @name) @local
[(block_statement) (for_statement) (try_statement)] @scope

[(event_parameter name: (_) @skip) (error_parameter name: (_) @skip) (struct_field_assignment name: (_) @skip)
 (call_struct_argument name: (_) @skip) (pragma_directive) @skip]
((identifier) @self (#eq? @self "this"))
((identifier) @super (#eq? @super "super"))
[(user_defined_type) (identifier)] @reference
(member_expression object: (_) @value property: (_) @name) @member
[(call_expression function: (_) @value) (modifier_invocation . (_) @value)] @call
(type_name . (type_name) @value "[") @many
(array_access base: (_) @value) @element
[(expression . (_) @value .) (type_name . (user_defined_type) @value .) (new_expression name: (_) @value)] @same
