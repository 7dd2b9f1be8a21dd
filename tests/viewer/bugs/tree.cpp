// A child owns its parent.
#include <map>
#include <string>
#include <vector>

#include <miniobjc/miniobjc.hpp>

using namespace miniobjc;

struct Folder : Object {
    std::string name;
    Ref<Folder> parent;
    Weak<Folder> lastOpened;
    std::vector<Ref<Folder>> children;
};

static Ref<Folder> addFolder(const Ref<Folder>& parent, const char* name) {
    Ref<Folder> child = make<Folder>();
    child->name = name;
    child->parent = parent;
    parent->children.push_back(child);
    return child;
}

int main() {
    defineClass<Folder>("Folder")
        .property<&Folder::parent>("parent")
        .property<&Folder::lastOpened>("lastOpened")
        .property<&Folder::children>("children");
    const Ref<Folder> home = make<Folder>();
    home->name = "home";
    std::map<std::string, Ref<Folder>> shortcuts;
    shortcuts["songs"] = addFolder(home, "music");
    home->lastOpened = addFolder(home, "photos");
}
