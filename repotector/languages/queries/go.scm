(function_declaration name: (identifier) @name) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (field_identifier) @name) @method
(type_spec name: (type_identifier) @name type: (struct_type)) @struct
(type_spec name: (type_identifier) @name type: (interface_type)) @interface
(type_spec name: (type_identifier) @name) @type
(type_alias name: (type_identifier) @name) @type
(method_elem name: (field_identifier) @name) @method
(const_spec (identifier) @name) @constant
(var_spec (identifier) @name) @variable

(package_clause (package_identifier) @package) @skip
(import_spec) @import @skip
(comment) @comment
(block) @body @scope
(field_declaration_list) @body
(interface_type "{" @body)

[(identifier) (type_identifier) (package_identifier) (field_identifier)] @word
(field_declaration (field_identifier) @skip)
; The key of a literal is a field or a value, and only its type could tell which.
(keyed_element key: (literal_element (identifier) @unsure))

[
  (function_declaration) (method_declaration) (func_literal) (function_type) (method_elem)
  (if_statement) (for_statement) (type_switch_statement) (expression_switch_statement)
  (expression_case) (type_case) (default_case) (communication_case) (type_declaration)
] @scope
(parameter_declaration (identifier) @parameter)
(variadic_parameter_declaration (identifier) @parameter)
(type_parameter_declaration (identifier) @local)
(method_declaration receiver: (parameter_list) @receiver)
(short_var_declaration left: (expression_list (identifier) @local)) @binder
(range_clause left: (expression_list (identifier) @local) ":=") @binder
(receive_statement left: (expression_list (identifier) @local) ":=") @binder
(type_switch_statement alias: (expression_list (identifier) @local) value: (_) @binder)
(const_spec (identifier) @local) @binder
(var_spec (identifier) @local) @binder
(statement_list (type_declaration) @inner_types)
