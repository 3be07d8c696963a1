weft_add_test(launch-test SOURCES launch_test.cpp tables_test.cpp)
weft_add_test(runtime-test SOURCES cache_test.cpp compile_test.cpp interrupts_test.cpp lru_cache_test.cpp memory_test.cpp
  team_test.cpp DEVICES reference)
