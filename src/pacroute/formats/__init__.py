"""One module a file format; `registry` maps extensions to them."""
