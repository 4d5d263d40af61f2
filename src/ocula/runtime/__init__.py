"""What is particular to one machine: OpenGL, R, downloads and the sandbox."""
