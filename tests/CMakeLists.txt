# Test code compiles far more slowly than it runs; the work is done in the library.
add_compile_options(-O0)

include(support/tests.cmake)
weft_add_subdirectories(*)
