add_test(NAME public-names COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/surface.py)
