// Compiled once for all test files, which still include what they use.
#include <atomic>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include <miniobjc/miniobjc.hpp>

#include "catch.hpp"
