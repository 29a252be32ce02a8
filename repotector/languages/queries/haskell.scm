(declarations (signature name: (_) @name) @function)
(declarations (function name: (_) @name) @function)
(declarations (bind name: (_) @name) @function)
(data_type name: (_) @name) @type
(newtype name: (_) @name) @type
(type_synomym name: (_) @name) @type
(class name: (_) @name) @class
(class_declarations (signature name: (_) @name) @function)

(header) @header @skip
(import) @import @skip
[(comment) (haddock)] @comment
[(match) (data_constructors) (class_declarations)] @body
[(variable) (name) (constructor) (module_id)] @word
