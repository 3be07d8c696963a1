# Test code compiles far more slowly than it runs; the work is done in the library.
add_compile_options(-O0)

include(support/tests.cmake)
# The other folders reuse its precompiled headers, so it comes first.
add_subdirectory(support)
weft_add_subdirectories(*)
