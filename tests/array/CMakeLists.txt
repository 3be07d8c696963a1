file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weft_add_test(array-test SOURCES ${sources} SINGLE_THREAD)
