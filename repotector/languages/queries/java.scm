(class_declaration name: (identifier) @name) @class
(record_declaration name: (identifier) @name) @class
(interface_declaration name: (identifier) @name) @interface
(annotation_type_declaration name: (identifier) @name) @interface
(enum_declaration name: (identifier) @name) @enum
(enum_constant name: (identifier) @name) @constant
(method_declaration name: (identifier) @name) @method
(annotation_type_element_declaration name: (identifier) @name) @method
(constructor_declaration name: (identifier) @name) @constructor
(field_declaration (variable_declarator name: (identifier) @name)) @field
(constant_declaration (variable_declarator name: (identifier) @name)) @constant

(package_declaration [(identifier) (scoped_identifier)] @package @skip)
(import_declaration) @import @skip
(module_declaration) @skip
[(line_comment) (block_comment)] @comment
[(annotation) (marker_annotation)] @annotation
[(class_body) (interface_body) (enum_body) (annotation_type_body) (constructor_body)] @body
(enum_constant (argument_list) @body)
(block) @body @opaque

[(identifier) (type_identifier)] @word
(switch_label (identifier) @skip)
(element_value_pair key: (identifier) @skip)
(method_invocation name: (identifier) @unsure)
(labeled_statement (identifier) @label)
[(superclass) (super_interfaces) (extends_interfaces)] @supertypes
(object_creation_expression (class_body) @unsure)

[
  (class_declaration) (record_declaration) (interface_declaration) (method_declaration)
  (constructor_declaration) (static_initializer) (lambda_expression)
] @scope
(type_parameter (type_identifier) @local)
(formal_parameter name: (identifier) @parameter)
(local_variable_declaration (variable_declarator name: (identifier) @local)) @binder
