// A bridge to Lua 5.4 that knows no class. Lua must be the build for C++ (-llua5.4-c++), whose
// errors are exceptions and so run destructors.
//
//     new(class, ...)                 object.key, object.key = value       object:method(...)
//     subclass(name, superclass)      define(class, selector, function)    super(...)
#pragma once

#include <objc/runtime.h>
#include <lua.hpp>
#include <memory>
#include <miniobjc/miniobjc.hpp>
#include <miniobjc/script.hpp>
#include <stdexcept>
#include <string>

namespace bridge {

using namespace miniobjc;

inline void push(lua_State* lua, const Ref<Object>& value) {
    luaL_checkstack(lua, 2, nullptr);
    if (!value) {
        lua_pushnil(lua);
    } else if (const String text = String::from(value)) {
        lua_pushlstring(lua, text.str().data(), text.str().size());
    } else if (const Number number = Number::from(value)) {
        const char type = *send(number, Selector<const char*()>("objCType"));
        type == 'B'                  ? lua_pushboolean(lua, number.as<int>())
        : type == 'f' || type == 'd' ? lua_pushnumber(lua, number.as<double>())
                                     : lua_pushinteger(lua, number.as<lua_Integer>());
    } else {
        new (lua_newuserdatauv(lua, sizeof value, 0)) Ref<Object>(value);
        luaL_setmetatable(lua, "object");
    }
}

inline Ref<Object> valueAt(lua_State* lua, int index) {
    switch (lua_type(lua, index)) {
        case LUA_TNONE:
        case LUA_TNIL:
            return nullptr;
        case LUA_TBOOLEAN:
            return box(lua_toboolean(lua, index) != 0);
        case LUA_TNUMBER:
            return lua_isinteger(lua, index) != 0 ? box(lua_tointeger(lua, index))
                                                  : box(lua_tonumber(lua, index));
        case LUA_TSTRING:
            return box(std::string(lua_tostring(lua, index), lua_rawlen(lua, index)));
        default:
            if (void* object = luaL_testudata(lua, index, "object")) {
                return *static_cast<Ref<Object>*>(object);
            }
            throw std::runtime_error(std::string("C++ cannot take a ") + luaL_typename(lua, index));
    }
}

inline std::vector<Ref<Object>> valuesFrom(lua_State* lua, int index) {
    std::vector<Ref<Object>> values;
    while (index <= lua_gettop(lua)) {
        values.push_back(valueAt(lua, index++));
    }
    return values;
}

/// Makes a Lua function of `Function`. What C++ throws becomes an error that Lua can catch.
template <Ref<Object> (*Function)(lua_State*)>
int exposed(lua_State* lua) try {
    push(lua, Function(lua));
    return 1;
} catch (const std::exception& error) {
    return luaL_error(lua, "%s", error.what());
}

/// And the other way: a Lua error becomes an exception.
inline void check(lua_State* lua, int status) {
    if (status != LUA_OK) {
        throw std::runtime_error(luaL_tolstring(lua, -1, nullptr));
    }
}

/// `dog:fetch(ball, 2)` sends `fetch::`.
inline Ref<Object> sendMessage(lua_State* lua) {
    luaL_checkudata(lua, 1, "object");
    const std::string name = lua_tostring(lua, lua_upvalueindex(1));
    return callByName(valueAt(lua, 1), name + std::string(lua_gettop(lua) - 1, ':'),
                      valuesFrom(lua, 2));
}

inline Ref<Object> readProperty(lua_State* lua) {
    return valueForKey(valueAt(lua, 1), luaL_checkstring(lua, 2));
}

inline int index(lua_State* lua) {
    if (class_getProperty(classOf(valueAt(lua, 1)).get(), luaL_checkstring(lua, 2)) != nullptr) {
        return exposed<readProperty>(lua);
    }
    lua_pushcclosure(lua, exposed<sendMessage>, 1);  // It keeps the name.
    return 1;
}

inline Ref<Object> writeProperty(lua_State* lua) {
    setValueForKey(valueAt(lua, 1), luaL_checkstring(lua, 2), valueAt(lua, 3));
    return nullptr;
}

inline Ref<Object> makeObject(lua_State* lua) {
    return makeByName(classNamed(luaL_checkstring(lua, 1)), valuesFrom(lua, 2));
}

inline Ref<Object> subclass(lua_State* lua) {
    draftClass(luaL_checkstring(lua, 1), classNamed(luaL_checkstring(lua, 2))).finish();
    return nullptr;
}

inline const ScriptCall* running = nullptr;  // The innermost method that Lua is running.

inline Ref<Object> callSuper(lua_State* lua) {
    luaL_argcheck(lua, running != nullptr, 1, "no method is running");
    return running->callSuper(valuesFrom(lua, 1));
}

inline Ref<Object> define(lua_State* lua) {
    const ScriptClass cls(classNamed(luaL_checkstring(lua, 1)));
    const std::string selector = luaL_checkstring(lua, 2);
    const int function = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);  // A coroutine may be gone by then.
    cls.method(selector, [lua = lua_tothread(lua, -1), function](const ScriptCall& message) {
        const auto restore = [lua, top = lua_gettop(lua)](const ScriptCall* outer) {
            running = outer;
            lua_settop(lua, top);
        };
        const std::shared_ptr<const ScriptCall> atExit(std::exchange(running, &message), restore);
        lua_rawgeti(lua, LUA_REGISTRYINDEX, function);
        push(lua, message.self());
        for (const Ref<Object>& argument : message.arguments()) {
            push(lua, argument);
        }
        check(lua, lua_pcall(lua, static_cast<int>(message.argumentCount()) + 1, 1, 0));
        return valueAt(lua, -1);
    });
    return nullptr;
}

inline Ref<Object> collect(lua_State* lua) {
    static_cast<Ref<Object>*>(luaL_checkudata(lua, 1, "object"))->reset();
    return nullptr;
}

inline void open(lua_State* lua) {
    const luaL_Reg ofObjects[] = {
        {"__index", index}, {"__newindex", exposed<writeProperty>}, {"__gc", exposed<collect>}, {}};
    luaL_newmetatable(lua, "object");
    luaL_setfuncs(lua, ofObjects, 0);
    lua_pop(lua, 1);
    lua_register(lua, "new", exposed<makeObject>);
    lua_register(lua, "subclass", exposed<subclass>);
    lua_register(lua, "define", exposed<define>);
    lua_register(lua, "super", exposed<callSuper>);
}

}  // namespace bridge
