"""What a source file says (extract) and which files its imports mean (resolve)."""
