(comment) @comment
(unary_operator "@" (call target: (_) @is.inner (#eq? @is.inner "moduledoc"))) @comment
(unary_operator "@" (call target: (_) @_name (#any-of? @_name "doc" "typedoc"))) @comment
(unary_operator "@" (call target: (_) @_name (#any-of? @_name "spec" "impl" "tag" "deprecated"))) @preamble
(unary_operator "@" @is.secondary (call target: (_) @_name (arguments (binary_operator left: [(identifier) @name (call target: (_) @name)])))
  (#any-of? @_name "type" "typep" "opaque" "callback" "macrocallback") (#set! tag "type")) @type
(unary_operator "@" (call target: (_) @_name (arguments (alias) @value) (#eq? @_name "behaviour")) @base)
(unary_operator "@" (call target: (identifier) @name) (#not-eq? @name "behaviour") (#set! as "@{}")) @variable
(unary_operator "@" (identifier) @name (#set! as "@{}")) @reference
(unary_operator "@" (call (arguments (binary_operator left: [(call) @same (binary_operator left: (call) @same)]))))
(unary_operator "@" (call target: (_) @_name) @same (#not-eq? @_name "behaviour"))

(call target: (_) @_def (arguments (alias) @name) (do_block)? @body (#any-of? @_def "defmodule" "defprotocol")) @namespace
(call target: (_) @_def (arguments (alias) @name (keywords (pair value: (alias) @name))?) (do_block) @body
  (#eq? @_def "defimpl") (#set! joint ".")) @namespace
(call target: (identifier) @_def (arguments . [(identifier) @name (call target: (identifier) @name)
  (binary_operator left: [(identifier) @name (call target: (identifier) @name)] "when")]) (do_block)? @body
  (#match? @_def "^def(p|macrop?|guardp?|delegate|np?)?$")) @function
(call target: (identifier) @_def (arguments . [(call) @same (binary_operator left: (call) @same "when")])
  (#match? @_def "^def(p|macrop?|guardp?|delegate|np?)?$"))
(call target: (_) @_verb (arguments . (string) @name) (do_block)? @body (#any-of? @_verb "test" "property")) @case
(call target: (_) @_verb (arguments . (string) @name) (do_block) @body (#eq? @_verb "describe")) @suite

(call target: (_) @_verb (arguments . (alias) @path (keywords (pair value: (alias) @as))) (#any-of? @_verb "alias" "require")) @import
(call target: (_) @is.short (arguments . (alias) @path) (#eq? @is.short "alias")) @import
(call target: (_) @is.short (arguments (dot left: (alias) @path right: (tuple (alias) @name))) (#eq? @is.short "alias")) @import
(call target: (_) @is.wildcard (arguments . (alias) @path) (#eq? @is.wildcard "import")) @import

; A variable is no block and has no type, so only what is called is a name.
(alias) @module
((identifier) @self (#eq? @self "__MODULE__"))
(dot left: (_) @value right: (identifier) @name) @member
(call target: (identifier) @name) @call
(call target: (dot) @value) @call
(binary_operator "|>" right: (identifier) @call @name)
(unary_operator "&" (binary_operator left: (identifier) @call @name "/"))
