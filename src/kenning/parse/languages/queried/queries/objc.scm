(comment) @comment
(preproc_include path: (string_literal) @path) @load

; An interface and a category add to the class that an implementation defines.
[(class_interface . (identifier) @receiver) (class_implementation . (identifier) @receiver category: (_))] @extension
[(class_interface category: (_) @skip) (class_implementation category: (_) @skip)]
[(class_implementation . (identifier) @name) (protocol_declaration . (identifier) @name)] @class
[(class_interface superclass: (_) @base) (parameterized_arguments (type_name (type_identifier) @base))
 (protocol_reference_list (identifier) @base)]
; Patterns that name the nodes of methods and declarations take two seconds to compile.
(_ . ["-" "+"] (method_type) (identifier) @name . (method_parameter) (#set! joint ":") (#set! as "{}:")) @function
(_ . ["-" "+"] (method_type) . (identifier) @name . [";" (compound_statement) (availability_attribute_specifier) (identifier)]) @function
(_ . "-" (method_type) . (identifier) @is.named_as_test . (compound_statement) (#match? @is.named_as_test "^test")) @function
(_ . ["-" "+"] (method_type) (compound_statement) @body) @function
(_ . ["-" "+"] . (method_type (type_name (type_identifier) @declared))) @function
(property_declaration (struct_declaration (type_identifier)? @declared
  (struct_declarator [(identifier) @name (pointer_declarator declarator: (identifier) @name)]))) @variable
(translation_unit (_) @type @name (#match? @name "^typedef NS_(ENUM|OPTIONS) ?[(]") (#set! pick ", *(\\w+)"))
(function_definition declarator: [(function_declarator declarator: (identifier) @name)
  (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))] body: (_) @body) @function
(function_definition (storage_class_specifier) @is.private (#eq? @is.private "static")
  declarator: [(function_declarator) (pointer_declarator (function_declarator))]) @function
[(preproc_def name: (_) @name) (preproc_function_def name: (_) @name)] @variable
(type_definition declarator: (type_identifier) @name) @type
(_ (storage_class_specifier "static" @is.private)? type: (_) @declared
  (init_declarator declarator: [(identifier) @name (pointer_declarator declarator: (identifier) @name)])) @variable

(method_parameter (method_type (type_name (type_identifier)? @declared)) (identifier) @name) @local
(_ type: (_) @declared declarator: [(identifier) @local (pointer_declarator declarator: (identifier) @local)])
(_ "for" (type_identifier) @declared . (pointer_declarator declarator: (identifier) @local) . "in" . (_) @value)
[(compound_statement) (block_literal) (for_statement)] @scope

[(property_attributes_declaration) (selector_expression) (class_declaration) (preproc_params)] @skip
(message_expression receiver: (_) @value method: (_) @_method @skip (#any-of? @_method "alloc" "new")) @instance
((identifier) @self (#eq? @self "self"))
((identifier) @super (#eq? @super "super"))
[(identifier) (type_identifier)] @reference
(field_expression argument: (_) @value field: (_) @name) @member
(call_expression function: (_) @value) @call
(message_expression receiver: (_) @value method: (_) @name . ":" (#set! joint ":") (#set! as "{}:")) @call
(message_expression receiver: (_) @value . method: (_) @name . "]") @call
