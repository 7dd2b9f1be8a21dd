// An editor with plugins, an inspector and a console, which reads a command from each line of its
// input. It knows one class, Shape, and finds out about all others at run time.
#include <charconv>
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <miniobjc/reflection.hpp>

#include "shape.hpp"

using namespace miniobjc;

namespace {

using Words = std::vector<std::string>;

constexpr const char* usage = R"(commands:
  load PATH, unload PATH           a plugin
  new NAME CLASS, delete NAME      a shape
  inspect NAME                     list its properties and methods
  set NAME PROPERTY VALUE          edit a property
  call NAME SELECTOR [VALUE...]    call a method
Put "quotes" around a word that has spaces.
)";

void complain(const std::string& message) {
    std::cout << "error: " << message << '\n';
}

Words split(const std::string& line) {
    std::istringstream stream(line);
    Words words;
    for (std::string word; stream >> std::quoted(word);) {
        words.push_back(word);
    }
    return words;
}

/// A word that is no number stays text, and the runtime refuses it if it wants a number.
Ref<Object> parse(const std::string& word, const std::string& wantedType) {
    double number = 0;
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, number);
    const bool isNumber = error == std::errc() && stop == end && wantedType != "std::string";
    return isNumber ? Ref<Object>(box(number)) : Ref<Object>(box(word));
}

void inspect(const Ref<Object>& shape) {
    const ClassHandle cls = visibleClass(classOf(shape));
    std::cout << cls.name() << '\n';
    for (const PropertyDescription& property : propertiesOf(cls)) {
        std::cout << "  " << property.type << ' ' << property.name << " = "
                  << description(valueForKey(shape, property.name)) << '\n';
    }
    for (const MethodDescription& method : methodsOf(cls)) {
        std::cout << "  -" << method.name << ' ' << method.signature << '\n';
    }
}

void set(const Ref<Object>& shape, const std::string& name, const std::string& value) {
    for (const PropertyDescription& property : propertiesOf(classOf(shape))) {
        if (property.name == name) {
            return setValueForKey(shape, name, parse(value, property.type));
        }
    }
    complain("there is no property " + name);
}

void call(const Ref<Object>& shape, const std::string& selector, const Words& values) {
    Words types;
    for (const MethodDescription& method : methodsOf(classOf(shape))) {
        if (method.name == selector && !method.isClassMethod) {
            types = method.argumentTypes;
        }
    }
    types.resize(values.size());  // The runtime reports a wrong count, as it does a wrong name.
    std::vector<Ref<Object>> arguments;
    for (std::size_t index = 0; index < values.size(); ++index) {
        arguments.push_back(parse(values[index], types[index]));
    }
    if (const Ref<Object> result = callByName(shape, selector, arguments)) {
        std::cout << description(result) << '\n';
    }
}

class Editor {
public:
    void run(const Words& words) {
        const auto is = [&](const char* command, std::size_t count) {
            return words[0] == command && words.size() == count;
        };
        if (is("load", 2)) {
            load(words[1]);
        } else if (is("unload", 2)) {
            unload(words[1]);
        } else if (is("new", 3)) {
            create(words[1], words[2]);
        } else if (words.size() > 1 && !shapes_.contains(words[1])) {
            complain("there is no shape " + words[1]);
        } else if (is("delete", 2)) {
            shapes_.erase(words[1]);
        } else if (is("inspect", 2)) {
            inspect(shapes_[words[1]]);
        } else if (is("set", 4)) {
            set(shapes_[words[1]], words[2], words[3]);
        } else if (words[0] == "call" && words.size() >= 3) {
            call(shapes_[words[1]], words[2], Words(words.begin() + 3, words.end()));
        } else {
            std::cout << usage;
        }
    }

private:
    void load(const std::string& path) {
        if (plugins_.contains(path)) {
            complain(path + " is already loaded");
        } else if (Module plugin = Module::load(path)) {
            plugins_[path] = std::move(plugin);
        }
    }

    void unload(const std::string& path) {
        if (!plugins_.contains(path)) {
            complain(path + " is not loaded");
        } else if (plugins_[path].unload()) {
            plugins_.erase(path);
        }
    }

    void create(const std::string& name, const std::string& className) {
        const ClassHandle cls = classNamed(className);
        if (!cls || !cls.isSubclassOf(classOf<Shape>())) {
            complain("there is no kind of shape called " + className);
        } else {
            shapes_[name] = cls.make();
        }
    }

    std::map<std::string, Module> plugins_;
    std::map<std::string, Ref<Object>> shapes_;
};

}  // namespace

int main() {
    setErrorHandler([](const Error& error) { complain(error.what()); });
    defineClass<Shape>("Shape").property<&Shape::title>("title").method(
        draw, [](Shape& self) { return self.title; });

    Editor editor;
    for (std::string line; std::getline(std::cin, line);) {
        if (const Words words = split(line); !words.empty()) {
            const AutoreleasePool pool;  // So that no object of a plugin's outlives its command.
            editor.run(words);
        }
    }
}
