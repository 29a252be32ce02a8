"""Languages whose files declare names in namespaces, wherever those files lie."""
