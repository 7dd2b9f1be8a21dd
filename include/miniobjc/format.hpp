// Lets fmt print references, classes, selectors and values. Each takes the options of a string, as
// in "{:>20}". This is the only header that needs fmt, and <miniobjc/miniobjc.hpp> leaves it out.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include <miniobjc/class_handle.hpp>
#include <miniobjc/selector.hpp>
#include <miniobjc/values.hpp>
#include <miniobjc/weak.hpp>

namespace miniobjc::detail {

template <Receiver Holder>
std::string textFor(const Holder& object) {
    return description(object);
}

template <class T>
std::string textFor(const Weak<T>& weak) {
    return description(weak.lock());
}

inline std::string_view textFor(const ClassHandle& cls) {
    return cls.name();
}

template <class Signature>
std::string_view textFor(const Selector<Signature>& selector) {
    return selector.name();
}

struct TextFormatter : fmt::formatter<fmt::string_view> {
    template <class T, class Context>
    auto format(const T& value, Context& context) const {
        const auto text = detail::textFor(value);
        return fmt::formatter<fmt::string_view>::format({text.data(), text.size()}, context);
    }
};

}  // namespace miniobjc::detail

template <class T>
struct fmt::formatter<miniobjc::Ref<T>> : miniobjc::detail::TextFormatter {};

template <class T>
struct fmt::formatter<miniobjc::Weak<T>> : miniobjc::detail::TextFormatter {};

template <>
struct fmt::formatter<miniobjc::ClassHandle> : miniobjc::detail::TextFormatter {};

template <class Signature>
struct fmt::formatter<miniobjc::Selector<Signature>> : miniobjc::detail::TextFormatter {};

template <miniobjc::detail::IsValueHandle Handle>
struct fmt::formatter<Handle> : miniobjc::detail::TextFormatter {};

// An Array has begin and end, so <fmt/ranges.h> would offer a second formatter for it.
FMT_BEGIN_NAMESPACE
template <class T, class Char>
struct is_range;
template <miniobjc::detail::IsValueHandle Handle, class Char>
struct is_range<Handle, Char> : std::false_type {};
FMT_END_NAMESPACE
