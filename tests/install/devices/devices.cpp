#include <weft/device.h>

#include <cstdio>

int main() {
  for (const weft::Device& device : weft::devices())
    std::printf("%s %s\n", device.id().c_str(), device.name().c_str());
}
