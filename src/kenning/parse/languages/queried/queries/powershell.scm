(comment) @comment
(command (command_invokation_operator "." @is.wildcard) command_name: (_) @path
  (#set! pick "^(?:[$][({]?PSScriptRoot[)}]?[/\\\\])?([^$]+)$")) @load
(command command_name: (_) @is.wildcard command_elements: (_ . (command_argument_sep) . (_) @path) (#match? @is.wildcard "^[Ii]mport-[Mm]odule$")
  (#set! pick "^(?:[$][({]?PSScriptRoot[)}]?[/\\\\])?([^$]+)$")) @load

(function_statement (function_name) @name (#set! pick "^(?:\\w+:)?(.*)") (#set! tag "command")) @function
[(class_statement . (simple_name) @name) (enum_statement . (simple_name) @name)] @class
(class_statement ":" (simple_name) @base)
(class_method_definition (simple_name) @name) @function
(class_method_definition (type_literal) @declared) @function
(class_property_definition (type_literal)? @declared (variable) @name (#set! pick "[$](.*)")) @variable
(enum_member (simple_name) @name @is.case) @variable

; Pester
(command command_name: (_) @_verb command_elements: (_ . (command_argument_sep) . (array_literal_expression) @name) (#eq? @_verb "It")) @case
(command command_name: (_) @_verb command_elements: (_ . (command_argument_sep) . (array_literal_expression) @name)
  (#any-of? @_verb "Describe" "Context")) @suite

(script_parameter (attribute_list (attribute (type_literal) @declared)) (variable) @name) @local
(class_method_parameter (type_literal) @declared (variable) @name) @local
((variable) @self (#eq? @self "$this"))
(type_literal (type_spec (type_name) @name)) @reference
(member_access . (variable) @reference)
(invokation_expression . (variable) @reference)
(member_access . (_) @value (member_name) @name) @member
(invokation_expression . (type_literal) @value (member_name) @_new (#eq? @_new "new")) @call
(invokation_expression . (_) @value (member_name) @name (#not-eq? @name "new")) @call
(command command_name: (command_name) @name (#set! tag "command")) @call
