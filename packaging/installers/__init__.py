"""Self-contained packages for Linux and Windows. `packaging/build` runs this."""
