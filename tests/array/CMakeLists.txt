file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weft_add_test(array-test SOURCES ${sources} SINGLE_THREAD SIMULATED_EXCEPT
  Steps.* Appending.* InPlace.Another* Threads.* Sum.* Fusion.AllPairs* Fusion.ReachesInto* Loops.ThatNever* UserOperators.NeedNot* ByKey.* Sort.IsStable*
  Assignment.TheLast* Bounds.TheError* RandomArrays.* *Past32Bits Reordering.LeavesLarge* Moments.OfWindows* ScatteredSums.*)

# Each width of vector has math routines of its own.
if(TARGET weft-cpu AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME array-test.x86-64 COMMAND array-test --gtest_filter=ExactCases.*)
  set_tests_properties(array-test.x86-64 PROPERTIES ENVIRONMENT "WEFT_DEVICE=cpu;WEFT_TEST_CPU=x86-64" LABELS cpu)
endif()
