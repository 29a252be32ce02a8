(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @class
(trait_definition name: (_) @name) @trait
(enum_definition name: (_) @name) @enum
(type_definition name: (_) @name) @type
(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function
(val_definition pattern: (identifier) @name) @constant
(var_definition pattern: (identifier) @name) @variable
(given_definition name: (_) @name) @constant

[(package_clause) (package_object)] @package
(package_identifier) @skip
(import_declaration) @import @skip
[(comment) (block_comment)] @comment
(annotation) @annotation
[(template_body) (enum_body)] @body
(function_definition body: (_) @body)
[(block) (indented_block)] @opaque @scope

[(identifier) (type_identifier)] @word
[(function_definition) (function_declaration) (class_definition) (trait_definition)] @scope
(parameter name: (_) @local)
(class_parameter name: (_) @local)
(type_parameters name: (_) @local)
(val_definition pattern: (identifier) @local)
