[(comment) (marginalia)] @comment

(create_table . (_) (object_reference name: (_) @name) (column_definitions)? @body) @class
(alter_table (rename_object (object_reference name: (_) @name))) @class
(alter_table (object_reference name: (_) @name)) @amendment
(create_view (object_reference name: (_) @name) (create_query) @body) @class
(create_materialized_view (object_reference name: (_) @name) (create_query) @body) @class
(column_definition name: (_) @name) @variable
(rename_column new_name: (_) @name) @variable
(create_index column: (_) @name) @variable
(create_sequence (keyword_sequence) . (_)* . (object_reference name: (_) @name)) @variable
(create_type (object_reference name: (_) @name)) @type
(create_function (object_reference name: (_) @name) . (function_arguments) (function_body)? @body) @function
(create_procedure (object_reference name: (_) @name) . (function_arguments) (procedure_body)? @body) @function
(create_trigger (object_reference name: (_) @name) . [(keyword_before) (keyword_after) (keyword_instead)]) @function

(statement (cte)) @scope
(create_query (cte)) @scope
(cte . (identifier) @local)
(field (object_reference) @skip)
(all_fields (object_reference) @skip)
(invocation (object_reference) @value) @call
(create_trigger [(keyword_function) (keyword_procedure)] . (object_reference name: (_) @name) @call)
(drop_index name: (_) @reference)
(object_reference name: (_) @name) @reference
