(class_declaration (type_identifier) @name) @class
(object_declaration (type_identifier) @name) @class
(type_alias (type_identifier) @name) @type
(function_declaration (simple_identifier) @name) @function
(property_declaration (variable_declaration (simple_identifier) @name)) @property
(enum_entry (simple_identifier) @name) @constant

(package_header (identifier) @package @skip)
(import_header) @import @skip
[(line_comment) (multiline_comment)] @comment
(annotation) @annotation
[(class_body) (enum_class_body) (function_body) (property_delegate) (getter)] @body
(statements) @opaque @scope

[(simple_identifier) (type_identifier)] @word
(value_argument (simple_identifier) @skip . "=")
[(function_declaration) (class_declaration) (lambda_literal) (for_statement)] @scope
(variable_declaration (simple_identifier) @local)
(parameter (simple_identifier) @local)
(class_parameter (simple_identifier) @local)
(type_parameter (type_identifier) @local)
