file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weft_add_test(array-test SOURCES ${sources} SINGLE_THREAD SIMULATED_EXCEPT
  Threads.* Sum.* Fusion.AllPairs* Fusion.ReachesInto* Loops.ThatNever* UserOperators.NeedNot* ByKey.* Sort.IsStable*
  Assignment.TheLast* Bounds.TheError* RandomArrays.* *Past32Bits)
