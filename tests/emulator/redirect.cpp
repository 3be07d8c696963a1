// Makes the loader open the test copy of the `cub` plug-in in place of the real one, wherever Weft is
// installed. Weft opens its plug-ins by their full paths, so only an auditor (see rtld-audit(7)) can.
// Every process under the emulator loads this, so it links no library.
#include <link.h>

namespace {
constexpr char plugin[] = "/libweft-cub.so";
char test_copy[] = WEFT_CUB_TEST_COPY;
}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
unsigned la_version(unsigned /*version*/) { return 1; }

char* la_objsearch(const char* name, uintptr_t* /*cookie*/, unsigned /*flag*/) {
  for (const char* start = name; *start != '\0'; ++start) {
    for (int k = 0; start[k] == plugin[k]; ++k) {
      if (plugin[k] == '\0') return test_copy;
    }
  }
  return const_cast<char*>(name);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
