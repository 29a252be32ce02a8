(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @constructor
(property_declaration name: (_) @name) @property
(enum_member_declaration name: (_) @name) @constant
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field

[(namespace_declaration name: (_) @skip) (file_scoped_namespace_declaration name: (_) @skip)] @package
(using_directive) @import @skip
(attribute name: (identifier) @attribute)
[(comment) (documentation_comment)] @comment
(attribute_list) @annotation
[
  (declaration_list) (enum_member_declaration_list) (block) (arrow_expression_clause)
  (accessor_list) (constructor_initializer)
] @body

(identifier) @word
(parameter name: (_) @skip)
(type_parameter) @skip
(initializer_expression (assignment_expression left: (identifier) @skip))
