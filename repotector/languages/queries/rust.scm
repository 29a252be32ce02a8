(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(enum_variant name: (_) @name) @constant
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(macro_definition name: (_) @name) @macro
(mod_item name: (_) @name) @module
(impl_item type: (_) @name) @holder

[(use_declaration) (extern_crate_declaration)] @import @skip
(visibility_modifier) @skip
[(line_comment) (block_comment)] @comment
(attribute_item) @annotation @skip
[(declaration_list) (field_declaration_list) (enum_variant_list) (macro_rule)] @body
(block) @body @opaque @scope

[(identifier) (type_identifier) (field_identifier) (crate) (self) (super) (metavariable)] @word
(field_declaration name: (_) @skip)
(field_initializer field: (_) @skip)
(lifetime) @skip
(macro_invocation) @unsure
(macro_definition) @unsure

[(function_item) (closure_expression)] @scope
(parameter pattern: (identifier) @parameter)
(let_declaration pattern: (identifier) @local) @binder
