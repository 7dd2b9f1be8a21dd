// How every part of the command gives up: main prints the sentence and exits with 1.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace miniobjc::command {

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> sentence, Arguments&&... arguments) {
    throw std::runtime_error(fmt::format(sentence, std::forward<Arguments>(arguments)...));
}

}  // namespace miniobjc::command
