// Reads project.pbxproj: a table of objects, which refer to one another by their keys. A target has
// build phases, which list files; where a file is follows from the groups that it is in.
#include <algorithm>
#include <iomanip>
#include <set>
#include <sstream>

#include "failure.hpp"
#include "project/plan.hpp"
#include "project/property_list.hpp"
#include "text.hpp"

namespace miniobjc::command {
namespace {

using Object = PropertyList;
using Objects = std::vector<const Object*>;

constexpr int maxExpansions = 200;  // Of one setting, which may refer to itself.

/// A setting's words: "-DA=1 \"two words\"".
Words split(const std::string& text) {
    Words words;
    std::istringstream stream(text);
    for (std::string word; stream >> std::quoted(word);) {
        words.push_back(word);
    }
    return words;
}

/// Most of a project's flags are about Apple's systems. These say what its code means.
void applyFlags(Source& source, const Words& flags) {
    for (std::size_t index = 0; index < flags.size(); ++index) {
        const std::string& flag = flags[index];
        if (flag == "-fobjc-arc" || flag == "-fno-objc-arc") {
            source.usesArc = flag == "-fobjc-arc";
        } else if ((flag == "-D" || flag == "-U") && index + 1 < flags.size()) {
            source.flags.push_back(flag + flags[++index]);
        } else if (flag == "-w" || flag == "-fobjc-arc-exceptions" || flag.starts_with("-Wno-") ||
                   (flag.size() > 2 && (flag.starts_with("-D") || flag.starts_with("-U")))) {
            source.flags.push_back(flag);
        }
    }
}

bool isOfType(const Object& target, std::string_view type) {
    return target["productType"].text == fmt::format("com.apple.product-type.{}", type);
}

class Project {
public:
    Project(const Path& bundle, const BuildOptions& options)
        : bundle_(bundle),
          folder_(bundle.has_parent_path() ? bundle.parent_path() : "."),
          options_(options),
          file_(readPropertyList(bundle / "project.pbxproj")),
          root_(object(file_["rootObject"])) {
        locate(object(root_["mainGroup"]), folder_, 0);
    }

    Plan plan() {
        const Object& target = chooseTarget();
        plan_.name = target["name"].text;
        plan_.folder = folder_;
        plan_.origin = fmt::format("target '{}' of {}", plan_.name, bundle_.filename().string());
        addTarget(target);
        for (const Object* other : objects(root_["targets"])) {
            if (!added_.contains(other)) {
                plan_.leftOut.push_back((*other)["name"].text);
            }
        }
        if (plan_.sources.empty()) {
            fail("{} has no sources", plan_.origin);
        }
        if (const std::string header = setting(target, "GCC_PREFIX_HEADER"); !header.empty()) {
            const Path file = findIgnoringCase(inFolder(header));
            plan_.prefixHeaders = {file.empty() ? mustFind(nearestByName(header)) : file};
        }
        if (const std::string info = setting(target, "INFOPLIST_FILE"); !info.empty()) {
            plan_.infoFile = findIgnoringCase(inFolder(info));
        }
        plan_.mainStoryboard = setting(target, "INFOPLIST_KEY_UIMainStoryboardFile");
        addHeaders();
        if (hasPods_) {
            addPods(plan_, inFolder("Pods"));
        }
        return std::move(plan_);
    }

private:
    const Object& object(const PropertyList& key) const { return file_["objects"][key.text]; }

    Objects objects(const PropertyList& keys) const {
        Objects found;
        for (const PropertyList& key : keys.items) {
            found.push_back(&object(key));
        }
        return found;
    }

    Path inFolder(const Path& path) const { return (folder_ / path).lexically_normal(); }

    void locate(const Object& member, const Path& group, int depth) {
        const Path base = member["sourceTree"].text == "SOURCE_ROOT" ? folder_ : group;
        const Path place = (base / member["path"].text).lexically_normal();
        if (depth < 100 && places_.emplace(&member, place).second) {
            for (const Object* child : objects(member["children"])) {
                locate(*child, place, depth + 1);
            }
        }
    }

    /// For a path that is right only on its author's machine.
    Path nearestByName(const Path& wanted) const {
        for (const Path& file : filesBelow(folder_)) {
            if (file.filename() == wanted.filename()) {
                return file;
            }
        }
        return inFolder(wanted);
    }

    Path mustFind(const Path& file) const {
        Path found = findIgnoringCase(file);
        if (found.empty()) {
            fail("{} needs '{}', which is missing", plan_.origin, file.string());
        }
        return found;
    }

    const Object& chooseTarget() const {
        // Xcode makes a project together with a target of the same name.
        const std::string wantedName =
            options_.target.empty() ? bundle_.stem().string() : options_.target;
        Objects fitting;
        Words names;
        for (const Object* target : objects(root_["targets"])) {
            const bool fits = options_.isTest
                                  ? isOfType(*target, "bundle.unit-test")
                                  : isOfType(*target, "tool") || isOfType(*target, "application");
            if (fits && (*target)["name"].text == wantedName) {
                return *target;
            }
            if (fits) {
                fitting.push_back(target);
                names.push_back((*target)["name"].text);
            }
        }
        const char* wanted = options_.isTest ? "unit tests" : "a program";
        if (fitting.empty()) {
            fail("'{}' has no target that is {}", bundle_.string(), wanted);
        }
        if (fitting.size() > 1 || !options_.target.empty()) {
            fail("'{}' has {}. Choose with --target:{}", bundle_.string(),
                 options_.target.empty()
                     ? fmt::format("{} targets that are {}", names.size(), wanted)
                     : fmt::format("no target '{}' that is {}", options_.target, wanted),
                 oneToALine(names));
        }
        return *fitting.front();
    }

    /// As written for the Debug configuration of a target or of the project. Empty if it is not.
    std::optional<std::string> written(const Object& owner, std::string_view name) const {
        const Objects all = objects(object(owner["buildConfigurationList"])["buildConfigurations"]);
        if (all.empty()) {
            return {};
        }
        const auto debug = std::find_if(all.begin(), all.end(), [](const Object* each) {
            return (*each)["name"].text == "Debug";
        });
        const PropertyList& settings = (*(debug != all.end() ? *debug : all[0]))["buildSettings"];
        std::string text = settings[name].text;
        for (const PropertyList& item : settings[name].items) {
            text += item.text + " ";
        }
        return settings.keys.contains(name) ? std::optional(text) : std::nullopt;
    }

    std::string unexpanded(const Object& target, std::string_view name) const {
        if (name == "SRCROOT" || name == "PROJECT_DIR" || name == "SOURCE_ROOT") {
            return ".";  // Paths are taken from the project's folder.
        }
        if (name == "TARGET_NAME" || name == "PROJECT_NAME") {
            return name == "TARGET_NAME" ? target["name"].text : bundle_.stem().string();
        }
        const std::string inherited = written(root_, name).value_or("");
        std::string text = written(target, name).value_or(inherited);
        constexpr std::string_view mark = "$(inherited)";
        if (const std::size_t start = text.find(mark); start != text.npos && text != inherited) {
            text.replace(start, mark.size(), inherited);
        }
        return text;
    }

    /// With each $(NAME) and ${NAME} filled in.
    std::string setting(const Object& target, std::string_view name) const {
        std::string text = unexpanded(target, name);
        for (int count = 0; count < maxExpansions; ++count) {
            const std::size_t start = std::min(text.find("$("), text.find("${"));
            const std::size_t end = text.find_first_of(")}", start);
            if (end == text.npos) {
                break;
            }
            text.replace(start, end + 1 - start,
                         unexpanded(target, text.substr(start + 2, end - start - 2)));
        }
        return text;
    }

    void addTarget(const Object& target) {
        if (!added_.insert(&target).second) {
            return;
        }
        for (const Object* phase : objects(target["buildPhases"])) {
            const std::string& kind = (*phase)["isa"].text;
            for (const Object* entry : objects((*phase)["files"])) {
                const Object& file = object((*entry)["fileRef"]);
                if (kind == "PBXSourcesBuildPhase" && places_.contains(&file)) {
                    addSource(target, places_[&file], (*entry)["settings"]["COMPILER_FLAGS"].text,
                              file["explicitFileType"].text);
                } else if (kind == "PBXResourcesBuildPhase") {
                    addResource(file);
                } else if (kind == "PBXFrameworksBuildPhase") {
                    addLibrary(file);
                }
            }
        }
        for (const Object* group : objects(target["fileSystemSynchronizedGroups"])) {
            addWholeFolder(target, *group);
        }
        // Tests need the code of the program that they test, and a program needs no other program.
        for (const Object* dependency : objects(target["dependencies"])) {
            const Object& other = object((*dependency)["target"]);
            if (options_.isTest && isOfType(other, "application")) {
                addTarget(other);
            }
        }
        for (const char* name : {"HEADER_SEARCH_PATHS", "USER_HEADER_SEARCH_PATHS"}) {
            for (const std::string& folder : split(setting(target, name))) {
                if (!folder.starts_with('/') && !folder.ends_with("**")) {
                    plan_.includeFolders.push_back(inFolder(folder));
                }
            }
        }
    }

    void addSource(const Object& target, const Path& file, const std::string& flags,
                   std::string type = {}) {
        const std::string extension = file.extension();
        if (extension == ".swift" || extension == ".s" || extension == ".S") {
            fail("'{}' is {}, which is outside miniobjc", file.string(),
                 extension == ".swift" ? "Swift" : "assembly for Apple's systems");
        }
        const FileKind* kind = kindOf(file);
        if (kind == nullptr || kind->language == nullptr || !sources_.insert(file).second) {
            return;
        }
        type += setting(target, "GCC_INPUT_FILETYPE");
        Source source{mustFind(file), type.find("objcpp") != type.npos ? kindOf("a.mm") : kind};
        source.usesArc =
            options_.usesArc.value_or(setting(target, "CLANG_ENABLE_OBJC_ARC") == "YES");
        for (const std::string& macro : split(setting(target, "GCC_PREPROCESSOR_DEFINITIONS"))) {
            applyFlags(source, {"-D" + macro});
        }
        applyFlags(source, split(setting(target, "OTHER_CFLAGS") + " " + flags));
        plan_.sources.push_back(std::move(source));
    }

    /// A storyboard is a group of its translations, of which only one is whole.
    void addResource(const Object& file) {
        Objects versions = objects(file["children"]);
        versions.push_back(&file);
        for (const Object* version : versions) {
            const Path place = findIgnoringCase(places_[version]);
            if (kindOf(place) == nullptr && is_regular_file(place)) {
                addFile(plan_, place);
            }
        }
    }

    void addLibrary(const Object& file) {
        for (const Object* target : objects(root_["targets"])) {
            if (&object((*target)["productReference"]) == &file) {
                addTarget(*target);
            }
        }
        const std::string& name = file["path"].text;
        hasPods_ |= name.starts_with("libPods") || name.starts_with("Pods_");
    }

    /// From Xcode 16 on, a target may have whatever is in a folder.
    void addWholeFolder(const Object& target, const Object& group) {
        const Object* exceptions = &group[""];
        for (const Object* each : objects(group["exceptions"])) {
            exceptions = &object((*each)["target"]) == &target ? each : exceptions;
        }
        const Path folder = mustFind(places_[&group]);
        const std::vector<PropertyList>& excluded = (*exceptions)["membershipExceptions"].items;
        for (const Path& file : filesBelow(folder)) {
            const std::string name = file.lexically_relative(folder);
            if (std::none_of(excluded.begin(), excluded.end(),
                             [&](const PropertyList& each) { return each.text == name; })) {
                addSource(target, file,
                          (*exceptions)["additionalCompilerFlagsByRelativePath"][name].text);
                if (kindOf(file) == nullptr) {
                    addFile(plan_, file);
                }
            }
        }
    }

    /// Of two with one name, that beside a source comes first, and then one that the project lists.
    void addHeaders() {
        Paths files;
        for (const Source& source : plan_.sources) {
            files.push_back(Path(source.file).replace_extension(".h"));
        }
        for (const auto& [key, index] : file_["objects"].keys) {
            files.push_back(places_[&file_["objects"][key]]);
        }
        const Paths others = filesBelow(folder_);
        files.insert(files.end(), others.begin(), others.end());
        std::copy_if(files.begin(), files.end(), std::back_inserter(plan_.headers),
                     [](const Path& file) {
                         const FileKind* kind = kindOf(file);
                         return kind != nullptr && kind->language == nullptr && exists(file);
                     });
    }

    Path bundle_;
    Path folder_;
    const BuildOptions& options_;
    PropertyList file_;
    const Object& root_;
    std::map<const Object*, Path> places_;
    std::set<const Object*> added_;
    std::set<Path> sources_;
    bool hasPods_ = false;
    Plan plan_;
};

}  // namespace

Plan planOfProject(const Path& project, const BuildOptions& options) {
    return Project(project, options).plan();
}

}  // namespace miniobjc::command
