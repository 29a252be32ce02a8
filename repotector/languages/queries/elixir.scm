; Every form is a call, so `elixir.py` reads the kind and the name from it.
(call
  target: (identifier) @owner
  (arguments . (_) @name)
  (#match? @owner "^def(module|protocol|p?|macrop?|guardp?|delegate)$")) @function
(call
  target: (identifier) @_directive
  (#any-of? @_directive "alias" "import" "require" "use")) @import
(unary_operator operator: "@") @attribute
[(do_block) (keywords)] @body

[(alias) (identifier)] @word
(comment) @comment
