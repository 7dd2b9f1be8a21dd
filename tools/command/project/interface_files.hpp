// Compiles storyboards, xibs and Info.plist, as Xcode does, so that a program needs none of them
// when it runs. runtime/frameworks/UIKit/interface_table.hpp says what the result means.
#pragma once

#include "project/plan.hpp"

namespace miniobjc::command {

/// A source in C.
std::string interfaceTable(const Plan& plan);

}  // namespace miniobjc::command
