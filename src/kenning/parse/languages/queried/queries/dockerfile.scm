(comment) @comment

; A stage runs on to the next. One with no name is called after its image, and nothing can refer to it so.
(from_instruction as: (_) @name @is.open (#set! tag "stage")) @class
(from_instruction (image_spec name: (_) @name @is.open) !as (#set! pick "([\\w.-]+)\\W*$") (#set! tag "image")) @class
[(arg_pair name: (_) @name) (env_pair name: (_) @name)] @variable

(from_instruction (image_spec . name: (_) @name .) @reference (#set! tag "stage"))
([(param) (mount_param_param)] @reference (#match? @reference "^(--)?from=") (#set! pick "=(.*)") (#set! tag "stage"))
(variable) @reference
