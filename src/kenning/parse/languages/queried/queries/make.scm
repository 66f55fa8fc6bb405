(comment) @comment
(include_directive filenames: (list (word) @load @path @is.wildcard))

(rule (targets . (word) @_special) (#match? @_special "^[.][A-Z_]+$")) @skip
(rule (targets . (_) @name)) @function
([(variable_assignment name: (_) @name) (shell_assignment name: (_) @name)] @variable (#set! tag "variable"))
(define_directive name: (_) @name (#set! tag "variable")) @function

(prerequisites (word) @reference)
([(variable_reference . (word) @reference .) (substitution_reference text: (word) @reference)] (#set! tag "variable"))
(function_call "call" (arguments . (_) @name) (#set! pick "^([^,$ ]+)") (#set! tag "variable")) @call
