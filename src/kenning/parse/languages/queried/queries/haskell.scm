[(comment) (haddock)] @comment
(header module: (_) @name) @package
(exports (export variable: (_) @name) @export)
(exports (export type: (_) @name) @export)
(export) @skip
(import module: (_) @path alias: (_) @as) @import
(import "qualified" module: (_) @path) @import
(import module: (_) @path "hiding"? @is.wildcard
  (import_list (import_name [variable: (_) @name type: (_) @name operator: (prefix_id (_) @name)]))) @import
(import module: (_) @path @is.wildcard !names !alias . ) @import

(declarations [(signature) @is.signature (pragma)] @preamble)
(declarations (signature [name: (_) @skip names: (_) @skip]))
[(data_type name: (_) @name) (newtype name: (_) @name) (type_synonym name: (_) @name) (type_family name: (_) @name)] @type
(data_type name: (_) @_type (data_constructors (data_constructor (_ name: (constructor) @name @is.global) @variable))
  (#not-eq? @_type @name) (#set! tag "constructor"))
(newtype name: (_) @_type (newtype_constructor name: (constructor) @name @is.global) @variable
  (#not-eq? @_type @name) (#set! tag "constructor"))
(gadt_constructor name: (constructor) @name @is.global (#set! tag "constructor")) @variable
(field name: (field_name) @name @is.global type: (_)) @variable
(class name: (_) @name declarations: (_)? @body) @class
(class_declarations (signature name: (_) @name @is.global) @function)
(instance name: (_) @name @is.private patterns: (_) @name declarations: (_)? @body (#set! joint " ")) @class
(instance name: (name) @base)
[(function name: (_) @name) (bind name: (_) @name) (function . (infix operator: [(operator) @name (infix_id (_) @name)]))] @function

; Hspec and Tasty
([(infix left_operand: (apply function: (variable) @_verb argument: (literal (string) @name)))
  (apply function: (apply function: (variable) @_verb argument: (literal (string) @name)))] @case
  (#any-of? @_verb "it" "specify" "prop" "testCase" "testProperty"))
([(infix left_operand: (apply function: (variable) @_verb argument: (literal (string) @name)))
  (apply function: (apply function: (variable) @_verb argument: (literal (string) @name)))] @suite
  (#any-of? @_verb "describe" "context" "testGroup"))

(pattern/variable) @local
(as bind: (_) @local)
(field_pattern . (field_name (variable) @local) .)
[(lambda) (let_in) (alternative) (do) (list_comprehension)] @scope

([(constructor) (qualified id: (constructor))] @reference @name (#set! tag "constructor"))
(qualified id: [(variable) (name)]) @reference @name
[(type/variable) (type_params) (qualified)] @skip
(signature name: (_) @skip)
[(expression/variable) (name) (operator)] @reference
(infix_id (variable) @call @name)
(field_name (variable) @reference)
(expression/apply function: [(variable) (qualified)] @value) @call
