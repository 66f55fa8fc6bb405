(comment) @comment
; What a variable or a command adds to the start of a path is not known, so the rest is sought in the folders above.
(command name: (_) @is.wildcard . argument: (_) @path (#any-of? @is.wildcard "source" "." "load")
  (#set! pick "^(?:.*(?:[$]\\w+|[)}`])\"?/)?([^$\"`*]+)$")) @load

(function_definition name: (_) @name body: (_) @body) @function
(function_definition name: (_) @is.named_as_test (#match? @is.named_as_test "^test[_A-Z]")) @function
(command name: (_) @is.test . argument: (_) @name (#eq? @is.test "@test") (#set! until "}")) @case
(program [(variable_assignment name: (variable_name) @name) @variable (declaration_command (variable_assignment name: (variable_name) @name) @variable)]
  (#match? @name "^[A-Z_][A-Z0-9_]+$") (#set! tag "variable"))
(declaration_command ["local" "declare" "typeset"] [(variable_name) @local (variable_assignment name: (variable_name) @local)] (#set! tag "variable"))
(for_statement variable: (_) @local (#set! tag "variable"))

([(simple_expansion (variable_name) @reference) (expansion (variable_name) @reference) (subscript name: (_) @reference)]
  (#match? @reference "^[A-Z_][A-Z0-9_]+$") (#set! tag "variable"))
(command name: (_) @_runner . argument: (word) @call @name (#any-of? @_runner "run" "trap" "time" "if" "!"))
(command name: (command_name (word) @name)) @call
