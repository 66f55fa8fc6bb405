(comment) @comment
(function_call name: (identifier) @_name arguments: (_ . (string content: (_) @path) .) (#eq? @_name "require")) @load
(chunk (return_statement (expression_list . (table_constructor) @self @value .)) @alias (#set! as "<module>"))
(chunk (return_statement (expression_list . [(identifier) @value
  (function_call name: (_) @_name arguments: (_ . (identifier) @value) (#eq? @_name "setmetatable"))] .)) @alias (#set! as "<module>"))
; The fields of a table that a file returns are taken for the file's own names.
(chunk (return_statement (expression_list (table_constructor
  (field name: (identifier) @name @is.private value: (function_definition body: (_)? @body)) @function))))
(chunk (return_statement (expression_list (table_constructor
  (field name: (identifier) @name value: (identifier) @value (#not-eq? @name @value)) @alias))))

(function_declaration "local"? @is.private name: (identifier) @name) @function
(function_declaration name: (dot_index_expression table: (_) @owner field: (_) @name)) @function
(function_declaration name: (method_index_expression table: (_) @owner method: (_) @name @is.method)) @function
(function_declaration name: [(dot_index_expression) (method_index_expression)] @skip)
(variable_declaration (assignment_statement (variable_list . (identifier) @name @is.private .) (expression_list . (function_definition) .)) @function)
(chunk (assignment_statement (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name) @skip] .)
  (expression_list . (function_definition) .)) @function)

; A table that is named in capitals, or starts empty, may get functions later.
(chunk (variable_declaration (assignment_statement (variable_list . (identifier) @name .) (expression_list . [
  (function_call name: (identifier) @_name) (dot_index_expression table: (function_call name: (identifier) @_name))] @value .)
  (#eq? @_name "require")) @alias))
(chunk [(variable_declaration (assignment_statement (variable_list . (identifier) @name @is.private .) (expression_list . (_) @_table .)) @namespace)
        (assignment_statement (variable_list . (identifier) @name .) (expression_list . (_) @_table .)) @namespace]
  (#match? @name "^[A-Z](\\w*[a-z]\\w*)?$|^_M$") (#match? @_table "^([{]|setmetatable|[\\w.]*[.:](extend|new)\\b|class\\b)"))
(chunk [(variable_declaration (assignment_statement (variable_list . (identifier) @name @is.private .) (expression_list . (_) @_table .)) @namespace)
        (assignment_statement (variable_list . (identifier) @name .) (expression_list . (_) @_table .)) @namespace]
  (#match? @_table "^[{]\\s*[}]$"))
(chunk (variable_declaration (assignment_statement (variable_list . (identifier) @name @is.private .) (expression_list . (_) @value .)) @variable))
(chunk (assignment_statement (variable_list . [(identifier) @name (dot_index_expression table: (identifier) @owner field: (_) @name) @skip] .)
  (expression_list . (_) @value .)) @variable)

; Busted
(function_call name: (_) @_verb arguments: (_ . (string content: (_) @name) (function_definition)) (#any-of? @_verb "it" "test")) @case
(function_call name: (_) @_verb arguments: (_ . (string content: (_) @name) (function_definition)) (#any-of? @_verb "describe" "context")) @suite
(function_declaration name: [(identifier) @is.named_as_test (_ (identifier) @is.named_as_test .)] (#match? @is.named_as_test "^test")) @function

(variable_declaration (assignment_statement (variable_list . (identifier) @local .) (expression_list . (_) @value .)))
[(variable_declaration (variable_list (identifier) @local)) (variable_declaration (_ (variable_list (identifier) @local)))
 (parameters (identifier) @local) (for_generic_clause (variable_list (identifier) @local)) (for_numeric_clause name: (_) @local)]
(chunk (if_statement [(block) @same (_ (block) @same)]))
[(block) (for_statement) (function_definition)] @scope

(field . (identifier) @skip . "=")
[(goto_statement) (label_statement) (attribute)] @skip
((identifier) @self (#eq? @self "self"))
(identifier) @reference
[(dot_index_expression table: (_) @value field: (_) @name) (method_index_expression table: (_) @value method: (_) @name)] @member
(function_call name: (_) @value) @call
