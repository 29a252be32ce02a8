(class_specifier name: (_) @name body: (_)) @class
(alias_declaration name: (_) @name) @type
(field_declaration declarator: (_) @name) @field
(template_parameter_list) @annotation
(field_initializer_list) @body
(field_identifier) @word
