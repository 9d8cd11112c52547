// Rewrites, in a copy, what bionic's loader takes and glibc's does not.
#pragma once

#include <string>
#include <vector>

struct Loadable {
  // The library's own path, if it needed no mending or could not be read.
  std::string path;
  std::vector<std::string> needs;
};

Loadable Mended(const std::string& path);
