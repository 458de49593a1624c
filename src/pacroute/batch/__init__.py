"""Many games at once. This process reads and writes the files; workers turn bytes into bytes."""
