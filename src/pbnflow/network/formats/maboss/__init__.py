"""MaBoSS's two files: the nodes in .bnd, and their rates and starts in .cfg."""
