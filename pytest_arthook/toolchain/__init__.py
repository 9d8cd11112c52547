"""The host programs that make device code: javac, d8, clang and Maven, and their file formats."""
