[(comment) (pod)] @comment
(data_section) @skip
(package_statement name: (_) @name (block) @body) @class
(package_statement name: (_) @name @is.open) @class
(use_statement module: (_) @_use [(_ content: (_) @module @value) @base (list_expression (_ content: (_) @module @value) @base)]
  (#any-of? @_use "parent" "base"))
(use_statement module: (_) @_use (list_expression . (autoquoted_bareword) @name) (#eq? @_use "constant")) @variable
(use_statement module: (_) @_use (anonymous_hash_expression (list_expression (autoquoted_bareword) @variable)) (#eq? @_use "constant"))
(use_statement module: (_) @path [(quoted_word_list content: (_) @name) (string_literal content: (_) @name)]
  (#not-any-of? @path "parent" "base" "constant" "lib")) @import
(use_statement module: (_) @path (#not-any-of? @path "parent" "base" "constant" "lib")) @import
(require_expression (bareword) @path) @import
(require_expression [(string_literal) (interpolated_string_literal)] @path @is.wildcard (#set! pick "^(?:.*[$][\\w:{}]+/)?([^$]+)$")) @load

(subroutine_declaration_statement name: (_) @name @is.exported body: (_) @body) @function
(method_declaration_statement name: (_) @name body: (_) @body) @function
([(ambiguous_function_call_expression function: (_) @_verb arguments: (list_expression . (_) @name (anonymous_subroutine_expression)))
  (function_call_expression function: (_) @_verb arguments: (list_expression . (_) @name (anonymous_subroutine_expression)))] @case
  (#any-of? @_verb "subtest" "it"))

; A variable is no block and has no type, so only what is called is a name.
((scalar) @self (#any-of? @self "$self" "$class"))
(method_call_expression invocant: (bareword) @module)
(method_call_expression invocant: (_) @value method: (method) @name (#match? @name "^\\w+$")) @call
[(function_call_expression function: (_) @value) (ambiguous_function_call_expression function: (_) @value)] @call
[(function) (bareword)] @reference @name
