include(support/tests.cmake)
weft_add_subdirectories(*)
