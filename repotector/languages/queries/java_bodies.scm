; The bodies of classes, which show the methods that hold a local or an anonymous class.
[(class_body) (interface_body) (enum_body)] @body
