; C++ is read with these patterns too. A declarator's name is found by `c/syntax.py`.
(function_definition declarator: (_) @name) @function
(declaration declarator: (_) @name) @variable
(type_definition declarator: (_) @name) @type
(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @struct
(enum_specifier name: (_) @name body: (_)) @enum
(enumerator name: (_) @name) @constant
(preproc_def name: (_) @name) @macro
(preproc_function_def name: (_) @name) @macro

(comment) @comment
(compound_statement) @body @opaque
[(field_declaration_list) (enumerator_list) (preproc_arg)] @body
[(identifier) (type_identifier)] @word
