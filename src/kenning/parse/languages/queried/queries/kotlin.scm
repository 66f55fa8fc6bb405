[(line_comment) (block_comment)] @comment
(package_header (qualified_identifier) @name) @package
(import (qualified_identifier) @path "*"? @is.wildcard (identifier)? @as) @import

; A companion object has no role, so its members are those of its class.
(class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) @class
(object_declaration name: (_) @name (class_body)? @body) @class
(object_literal) @class
(companion_object name: (_) @skip)
(companion_object (delegation_specifiers (delegation_specifier) @scope))
(delegation_specifier [(user_type) @value (_ . (user_type) @value)]) @base
(type_alias type: (_) @name [(user_type) (nullable_type) (function_type)] @value) @type
(enum_entry (identifier) @name @is.case) @variable
(enum_entry (class_body) @class)
(function_declaration name: (_) @name (function_body)? @body) @function
(function_declaration [(user_type) (nullable_type)] @receiver name: (_)) @function
(function_declaration (function_value_parameters) [(user_type) (nullable_type)] @declared) @function
(function_declaration (function_body "=" (_) @value)) @function
(function_declaration (modifiers (annotation [(user_type) @is.test (_ (user_type) @is.test)]))
  (#match? @is.test "(^|[.])((Parameterized|Repeated)?Test|TestFactory|TestTemplate)$")) @function
(function_declaration (modifiers (visibility_modifier "private" @is.private))) @function
(secondary_constructor "constructor" @name @is.constructor (block)? @body) @function
(property_declaration (variable_declaration (identifier) @name (_)? @declared)) @variable
(property_declaration [(user_type) (nullable_type)] @receiver (variable_declaration)) @variable
(property_declaration (variable_declaration) "=" . (_) @value) @variable
(property_declaration (variable_declaration) (property_delegate (call_expression (identifier) @_lazy
  (annotated_lambda (lambda_literal (_) @value .)))) (#eq? @_lazy "lazy")) @variable
(property_declaration (modifiers (visibility_modifier "private" @is.private)) (variable_declaration)) @variable
(property_declaration (modifiers (member_modifier "override" @is.override)) (variable_declaration)) @variable

; At the top of a file, the grammar often takes annotations for an expression, and a class after them for its operands.
(source_file (annotated_expression) @preamble (#not-match? @preamble "\\b(class|object|interface) +\\w"))
(annotated_expression (annotation) @preamble)
(annotated_expression (infix_expression (identifier) @_word . [(identifier) @name
  (call_expression . (identifier) @name (annotated_lambda (lambda_literal) @same @body))] .) @class
  (#any-of? @_word "class" "object" "interface"))
(annotated_expression (infix_expression . (identifier) @_word . (identifier) @name . (lambda_literal) @same @body) @class
  (#any-of? @_word "class" "object" "interface"))
(annotated_expression (infix_expression (identifier) @_word . (call_expression (annotated_lambda)) @same)
  (#any-of? @_word "class" "object" "interface"))

; Kotest and Spek
(call_expression . [(string_literal) @name (call_expression (identifier) @_verb (value_arguments . (_ (string_literal) @name)))]
  (annotated_lambda) @body (#any-of? @_verb "test" "it" "should" "then" "Then" "expect" "scenario")) @case
(call_expression (call_expression (identifier) @_verb (value_arguments . (_ (string_literal) @name)))
  (annotated_lambda) @body (#any-of? @_verb "describe" "context" "given" "Given" "When" "feature")) @suite

(class_parameter (identifier) @name . (_) @declared "="? @is.optional) @parameter
(class_parameter (modifiers (parameter_modifier "vararg" @is.variadic))) @parameter
(parameter (identifier) @name . (_) @declared) @parameter
(function_value_parameters (parameter) @parameter . "=" @is.optional)
(function_value_parameters (parameter_modifiers (parameter_modifier "vararg" @is.variadic)) . (parameter) @parameter)
(type_parameter (identifier) @name @is.generic (user_type)? @value) @local
(for_statement (variable_declaration (identifier) @name) @local . (_) @each)
(when_subject (variable_declaration (identifier) @name) @local . (_) @value)
(variable_declaration (identifier) @name (_)? @declared) @local
(catch_block (identifier) @local @name . (user_type) @declared)
(setter (identifier) @local)
(lambda_literal "{" @is.lambda (lambda_parameters . (variable_declaration . (identifier) @name .) .)?) @scope
(call_expression (navigation_expression . (_) @value (identifier) @_with) (annotated_lambda (lambda_literal) @scope)
  (#any-of? @_with "let" "also" "takeIf" "takeUnless" "use"))
(call_expression (navigation_expression . (_) @each (identifier) @_with) (annotated_lambda (lambda_literal) @scope)
  (#match? @_with "^(forEach|onEach|map|mapNotNull|flatMap|filter|filterNot|any|all|none|find|count|sumOf|(first|last)(OrNull)?|(sorted|group|associate|distinct)By)$"))
[(block) (for_statement) (catch_block) (when_expression) (anonymous_function) (function_type)] @scope

(value_argument (identifier) @skip . "=")
(return_expression label: (_) @skip)
(this_expression . "this" .) @self
(this_expression) @skip
(super_expression) @super
(user_type . (identifier) @_name (type_arguments . (type_projection (_) @value) .)
  (#match? @_name "^((Mutable)?(List|Set|Collection|Iterable)|Array|ArrayList|Sequence|Flow)$")) @many
[(user_type) (identifier)] @reference
(callable_reference . (identifier) @name .) @call
(navigation_expression . (_) @value (identifier) @name .) @member
(call_expression . (call_expression (value_arguments)) @value (annotated_lambda)) @same
(call_expression . (_) @value (value_arguments)? @arguments (annotated_lambda)? @is.trailed) @call
(call_expression . (call_expression (value_arguments)) @call (annotated_lambda) @is.trailed)
(constructor_invocation (user_type) @value (value_arguments) @arguments) @call
(infix_expression . (_) @value . (identifier) @name . (_)) @call
(index_expression . (_) @value) @element
(as_expression right: (_) @value) @instance
[(nullable_type (_) @value) (parenthesized_expression (_) @value) (unary_expression argument: (_) @value "!!")] @same
(binary_expression left: (_) @value "?:" right: [(return_expression) (throw_expression)]) @same
[(string_literal) (multiline_string_literal) (number_literal)] @literal
