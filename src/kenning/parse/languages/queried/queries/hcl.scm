(comment) @comment

; A block's name is its address in Terraform.
(config_file (body (block . (identifier) @is.test . (string_lit) @name (#eq? @is.test "run")) @case))
(config_file (body (block . (identifier) @_type . (string_lit) @name (#eq? @_type "variable") (#set! as "var.{}")) @variable))
(config_file (body (block . (identifier) @_type (string_lit) @name (#eq? @_type "resource") (#set! joint ".")) @variable))
(config_file (body (block . (identifier) @_type (body (attribute . (identifier) @name) @variable)) (#eq? @_type "locals") (#set! as "local.{}")))
(config_file (body (block . (identifier) @_type (#eq? @_type "locals")) @same))
(config_file (body (block [(identifier) (string_lit)] @name (#set! joint ".")) @variable))
(config_file (body (attribute . (identifier) @variable)))
(block . (identifier) @_type (body (attribute . (identifier) @_key (expression (literal_value (string_lit) @load @path))))
  (#eq? @_type "module") (#eq? @_key "source"))
(config_file (body (block . (identifier) @_type (body (attribute . (identifier) @_key (expression (literal_value (_) @value))))
  (#eq? @_type "module") (#eq? @_key "source")) @variable))

((variable_expr (identifier) @name @_type) @address . (get_attr (identifier) @name) . (get_attr (identifier) @name) (#eq? @_type "data"))
((variable_expr (identifier) @name @_type) @address . (get_attr (identifier) @name) . (get_attr (identifier) @field)
  (#eq? @_type "module") (#set! through "output"))
((variable_expr (identifier) @name) @address . (get_attr (identifier) @name))
