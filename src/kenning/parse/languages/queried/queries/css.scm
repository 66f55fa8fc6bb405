[(comment) (js_comment)] @comment
(import_statement [(string_value) @path (call_expression (arguments (_) @path))]) @load
(import_statement "@import" @is.wildcard) @load

(rule_set (selectors . (_) @name @is.private) (block) @body (#set! kind "key")) @class
(keyframes_statement (keyframes_name) @name (keyframe_block_list) @body) @function
(declaration (property_name) @name @is.global (#match? @name "^--")) @variable

(call_expression (function_name) @_name (arguments . (plain_value) @reference) (#eq? @_name "var"))
(declaration (property_name) @_name (plain_value) @reference (#any-of? @_name "animation" "animation-name"))
