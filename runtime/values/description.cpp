// -description for any object and for collections, which print as Apple's old property lists do.
// The oddities are Apple's too: a nested collection is indented twice on its first line, and what
// is not ASCII is escaped.
#include "startup.hpp"
#include "values/collection.hpp"
#include "values/string.hpp"

namespace miniobjc::runtime {
namespace {

std::string quoted(const std::string& text) {
    const auto isPlain = [](char letter) {
        return (letter >= '0' && letter <= '9') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= 'a' && letter <= 'z');
    };
    if (!text.empty() && std::ranges::all_of(text, isPlain)) {
        return text;
    }
    constexpr std::u16string_view special = u"\"\\\a\b\f\n\t\v";
    constexpr std::string_view escapes = "\"\\abfntv";
    std::string result = "\"";
    for (const char16_t unit : toUtf16(text)) {
        if (const std::size_t at = special.find(unit); at != special.npos) {
            result += {'\\', escapes[at]};
        } else if (unit > 0x7f) {
            result += fmt::format("\\U{:04x}", static_cast<unsigned>(unit));
        } else {
            result += static_cast<char>(unit);
        }
    }
    return result + '"';
}

std::string indent(int level) {
    return std::string(static_cast<std::size_t>(level) * 4, ' ');
}

std::string describeCollection(id collection, int level);

std::string describeElement(id element, int level, bool isInSet = false) {
    if (isInstance(element, NSArrayClass) || isInstance(element, NSDictionaryClass)) {
        return describeCollection(element, level);
    }
    const std::string text = describeObject(element);
    return isInSet && !isInstance(element, NSStringClass) ? text : quoted(text);
}

std::string linesOfDictionary(id dictionary, int level) {
    Elements keys = elementsOf(dictionary);
    if (std::ranges::all_of(keys, [](auto& key) { return isInstance(toId(key), NSStringClass); })) {
        const std::vector<id> sorted = sortedUsingSelector(idsOf(keys), "compare:"_sel);
        Elements ordered(sorted.size());
        std::ranges::transform(sorted, ordered.begin(), retained);
        keys = std::move(ordered);
    }
    const Elements values = valuesOf(dictionary, keys);
    std::string lines;
    for (std::size_t index = 0; index < keys.size(); ++index) {
        lines += indent(level) + describeElement(toId(keys[index]), level);
        lines += " = " + describeElement(toId(values[index]), level) + ";\n";
    }
    return lines;
}

std::string linesOfList(id list, int level, bool isSet) {
    const Elements elements = elementsOf(list);
    std::string lines;
    for (const Ref<Object>& element : elements) {
        lines += indent(level) + describeElement(toId(element), level, isSet);
        lines += &element != &elements.back() ? ",\n" : "\n";
    }
    return lines;
}

std::string describeCollection(id collection, int level) {
    const Visit visit(collection);
    if (visit.isRepeat()) {
        return describeByAddress(collection);
    }
    const std::string margin = indent(level);
    if (isInstance(collection, NSDictionaryClass)) {
        return fmt::format("{0}{{\n{1}{0}}}", margin, linesOfDictionary(collection, level + 1));
    }
    if (isInstance(collection, NSSetClass)) {
        return fmt::format("{0}{{(\n{1}{0})}}", margin, linesOfList(collection, level + 1, true));
    }
    return fmt::format("{0}(\n{1}{0})", margin, linesOfList(collection, level + 1, false));
}

}  // namespace

void installDescriptions() {
    BuiltinClass(NSObjectClass, "Description")
        .method("description",
                [](id self, SEL) { return autoreleased(makeString(describeByAddress(self))); })
        .classMethod("description",
                     [](Class self, SEL) { return autoreleased(makeString(self->name())); })
        .methodOfBoth("debugDescription",
                      [](id self, SEL) { return sendMessage<id>(self, "description"_sel); });
    for (Class cls : {&NSArrayClass, &NSDictionaryClass, &NSSetClass}) {
        BuiltinClass(*cls, "").method("description", [](id self, SEL) {
            return autoreleased(makeString(describeCollection(self, 0)));
        });
    }
}

std::string describeObject(id object) {
    return Text(descriptionString(object)).str();
}

id descriptionString(id object) {
    id text = sendMessage<id>(object, "description"_sel);
    if (text != nil && !isInstance(text, NSStringClass)) {
        refuse(ErrorKind::WrongClass, "-[{} description] returned a {}, not a string",
               realClass(object)->name(), realClass(text)->name());
    }
    return text != nil ? text : autoreleased(makeString("(null)"));
}

void appendDescription(StringBuffer& text, Object* object) {
    reportingErrors([&] { text.append(Characters(descriptionString(toId(object)))); });
}

std::string describeByAddress(id object) {
    return fmt::format("<{}: {}>", class_getName(sendMessage<Class>(object, "class"_sel)),
                       static_cast<const void*>(object));
}

}  // namespace miniobjc::runtime
