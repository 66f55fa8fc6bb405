[(comment) (block_comment)] @comment
[(package_clause name: (_) @name) (package_object name: (_) @name)] @package
((import_declaration path: (identifier) @path (namespace_wildcard) @is.wildcard) @import (#set! joint "."))
((import_declaration path: (identifier) @path (namespace_selectors [
  (identifier) @name (namespace_wildcard) @is.wildcard (_ name: (_) @name alias: (_) @as)] @import)) (#set! joint "."))
((import_declaration path: (identifier) @path (as_renamed_identifier name: (_) @name alias: (_) @as) @import) (#set! joint "."))
(import_declaration (namespace_selectors)) @same
(import_declaration (as_renamed_identifier)) @same
(import_declaration path: (identifier) @skip)
((import_declaration path: (identifier) @path) @import (#set! joint "."))

[(class_definition name: (_) @name) (trait_definition name: (_) @name) (object_definition name: (_) @name @is.object)
 (enum_definition name: (_) @name) (full_enum_case name: (_) @name)] @class
[(class_definition body: (_) @body) (trait_definition body: (_) @body) (object_definition body: (_) @body)] @class
(instance_expression (template_body)) @class
(instance_expression [(type_identifier) (generic_type) (stable_type_identifier)] @base (template_body))
(extends_clause type: (_) @base)
(simple_enum_case name: (_) @name @is.case) @variable
(type_definition name: (_) @name type: (_)? @value) @type
[(function_definition name: (_) @name body: (_) @body) (function_declaration name: (_) @name)] @function
[(function_definition return_type: (_) @declared) (function_declaration return_type: (_) @declared)] @function
[(val_definition pattern: (identifier) @name value: (_) @value) (var_definition pattern: (identifier) @name value: (_) @value)
 (val_declaration name: (_) @name) (var_declaration name: (_) @name) (given_definition name: (_) @name)] @variable
[(val_definition pattern: (identifier) type: (_) @declared) (var_definition pattern: (identifier) type: (_) @declared)
 (val_declaration type: (_) @declared) (given_definition name: (_) return_type: (_) @declared)] @variable

; ScalaTest, MUnit, specs2 and ScalaCheck
(call_expression function: (call_expression function: (identifier) @_verb arguments: (_ . (string) @name))
  arguments: (_) @body (#any-of? @_verb "test" "it" "property" "scenario" "Scenario")) @case
(call_expression function: (call_expression function: (identifier) @_verb arguments: (_ . (string) @name))
  arguments: (_) @body (#any-of? @_verb "describe" "feature" "Feature")) @suite
(infix_expression left: [(string) @name (infix_expression right: (string) @name)] operator: (_) @_verb right: (block) @body
  (#any-of? @_verb "in" ">>")) @case
(infix_expression left: (string) @name operator: (_) @_verb right: (block) @body (#any-of? @_verb "should" "when" "-")) @suite

; Only the first list of parameters chooses among overloads.
(_ (parameters) . (parameters (parameter name: (_) @name type: (_) @declared) @local))
(_ (class_parameters) . (class_parameters (class_parameter name: (_) @name type: (_) @declared) @local))
[(parameter name: (_) @name type: (_) @declared) (class_parameter name: (_) @name type: (_) @declared)] @parameter
[(parameter default_value: (_) @is.optional) (class_parameter default_value: (_) @is.optional)
 (parameter (repeated_parameter_type) @is.variadic) (class_parameter (repeated_parameter_type) @is.variadic)] @parameter
(type_parameters name: (_) @local @is.generic)
[(covariant_type_parameter name: (_) @local @is.generic) (contravariant_type_parameter name: (_) @local @is.generic)]
(binding name: (_) @name type: (_)? @declared) @local
(enumerator . (identifier) @local . "<-" . (_) @each)
([(lambda_expression parameters: (identifier) @local) (enumerator . (identifier) @local) (self_type . (identifier) @local)
  (case_clause pattern: (identifier) @local) (case_class_pattern pattern: (identifier) @local) (tuple_pattern (identifier) @local)
  (infix_pattern (identifier) @local) (capture_pattern (identifier) @local) (identifiers (identifier) @local)]
  (#match? @local "^[a-z_]"))
(typed_pattern pattern: (identifier) @name type: (_) @declared) @local
(call_expression function: (field_expression value: (_) @each field: (_) @_with)
  arguments: (_ . (lambda_expression parameters: (identifier) @name @is.lambda) @scope)
  (#any-of? @_with "map" "flatMap" "foreach" "filter" "exists" "forall" "find"))
[(block) (indented_block) (lambda_expression) (case_clause) (for_expression) (given_definition) (structural_type)] @scope

((type_identifier) @skip (#match? @skip "^[A-Z][0-9]?$"))
(access_qualifier) @skip
(arguments (assignment_expression left: (identifier) @skip))
((identifier) @self (#eq? @self "this"))
((identifier) @super (#eq? @super "super"))
(generic_type type: (_) @_name type_arguments: (_ . (_) @value .) (#any-of? @_name "List" "Seq" "Vector" "Set" "Array")) @many
[(generic_type type: (_) @value) (generic_function function: (_) @value) (parenthesized_expression . (_) @value .)] @same
[(identifier) (type_identifier)] @reference
[(field_expression value: (_) @value field: (_) @name) (stable_type_identifier . (_) @value (_) @name .)
 (stable_identifier . (_) @value (_) @name .)] @member
(call_expression function: (_) @value arguments: (arguments)? @arguments) @call
(instance_expression . (_) @value (arguments)? @arguments) @call
(infix_expression left: (_) @value operator: (identifier) @name) @call
