(class_declaration name: (name) @name) @class
(interface_declaration name: (name) @name) @interface
(trait_declaration name: (name) @name) @trait
(enum_declaration name: (name) @name) @enum
(function_definition name: (name) @name) @function
(method_declaration name: (name) @name) @method
(const_declaration (const_element . (name) @name)) @constant
(enum_case name: (name) @name) @constant

(namespace_definition) @package
(namespace_definition name: (_) @skip)
(namespace_use_declaration) @import @skip
[
  (require_expression) (require_once_expression) (include_expression) (include_once_expression)
] @include
(comment) @comment
(attribute_list) @annotation
[(declaration_list) (enum_declaration_list) (compound_statement)] @body
(anonymous_class) @opaque

[(name) (qualified_name)] @word
(variable_name) @skip
(argument name: (name) @skip)
