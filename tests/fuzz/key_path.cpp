// Key paths: split, and then followed through nested dictionaries.
#include <miniobjc/miniobjc.hpp>

#include "coding/key_value_coding.hpp"
#include "core/classes/property.hpp"
#include "fuzz.hpp"
#include "values/string.hpp"

using namespace miniobjc;
using namespace miniobjc::runtime;

namespace {

void checkKeys(std::string_view text, const KeyPath& path) {
    std::string joined;
    for (const Key& key : path) {
        const std::string& name = nameOf(key);
        expect(!name.empty() && name.find('.') == std::string::npos, "a key is one word");
        expect(nameFor("_<key>:<Key>", key) == "_" + name + ":" + capitalized(name),
               "a key is never taken for part of a pattern");
        joined += (joined.empty() ? "" : ".") + name;
    }
    expect(joined == text, "the keys of a path spell the path");
    expect(path.size() <= maxKeysInPath, "a path keeps to its limit");
}

/// Nests a value in dictionaries, one for each key, and looks for it.
void follow(std::string_view text, const KeyPath& path) {
    const AutoreleasePool pool;
    const Ref<Object> treasure = make<Object>();
    Ref<Object> nest = treasure;
    for (auto key = path.rbegin(); key != path.rend(); ++key) {
        nest = Dictionary{{String(nameOf(*key)), nest}};
    }
    expect(sendForObject(toId(nest), "valueForKeyPath:"_sel, toId(String(text))) == treasure,
           "a path leads to its value");
}

}  // namespace

void fuzz(std::string_view input) {
    KeyPath path;
    if (!accepts(ErrorKind::InvalidArgument, [&] { path = parseKeyPath(input); })) {
        return;
    }
    checkKeys(input, path);
    // After '@' comes the name of a method of the dictionary, which may be -dealloc.
    if (isUtf8(input) && input.find('@') == std::string_view::npos) {
        follow(input, path);
    }
}
