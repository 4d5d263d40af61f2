"""The documents that say what a picture shows: plain data, with no VTK and no I/O."""
