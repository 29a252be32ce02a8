(class name: (_) @name) @class
(module name: (_) @name) @module
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(assignment left: (constant) @name) @constant

(call
  !receiver
  method: (identifier) @_method
  (#any-of? @_method "require" "require_relative" "load" "autoload")) @import
(body_statement (identifier) @section)
(comment) @comment
(body_statement) @body
(method body: (_) @body)

[(constant) (scope_resolution)] @word
(call method: (identifier) @word)
