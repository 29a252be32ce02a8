"""One module a file format, each giving records. Only content not seen before gets here."""
