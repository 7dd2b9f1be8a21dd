// A C++ host whose units Lua makes, changes and subclasses. Usage: lua_host SCRIPT
#include <cstdio>

#include "bridge.hpp"

using namespace miniobjc;

struct Unit : Object {
    Unit(std::string name, int health) : name(std::move(name)), health(health) {}

    std::string name;
    int health;
};

constinit Selector<int(int)> takeDamage{"takeDamage:"};

int main(int argc, char** argv) try {
    defineClass<Unit>("Unit")
        .property<&Unit::name>("name")
        .property<&Unit::health>("health")
        .method(takeDamage, [](Unit& self, int amount) { return self.health -= amount; });
    defineConstructor<Unit, std::string, int>();

    const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), lua_close);
    luaL_openlibs(lua.get());
    bridge::open(lua.get());
    bridge::check(lua.get(), luaL_dofile(lua.get(), argc > 1 ? argv[1] : nullptr));

    // The script returns its hero, and C++ sends it an ordinary typed message.
    const Ref<Unit> hero = cast<Unit>(bridge::valueAt(lua.get(), -1));
    const int left = send(hero, takeDamage, 30);
    std::printf("C++ hits %s for 30, which leaves %d\n", hero->name.c_str(), left);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
