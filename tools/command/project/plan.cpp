#include "project/plan.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <set>
#include <utility>

#include "failure.hpp"
#include "project/source_text.hpp"
#include "text.hpp"

namespace miniobjc::command {
namespace {

constexpr FileKind fileKinds[] = {
    {.extension = ".m", .language = "objective-c", .isObjC = true},
    {.extension = ".mm", .language = "objective-c++", .isObjC = true, .isCxx = true},
    {.extension = ".c", .language = "c"},
    {.extension = ".cpp", .language = "c++", .isCxx = true},
    {.extension = ".cc", .language = "c++", .isCxx = true},
    {.extension = ".cxx", .language = "c++", .isCxx = true},
    // In capitals, these two mean C++ to every compiler.
    {.extension = ".M", .language = "objective-c++", .isObjC = true, .isCxx = true},
    {.extension = ".C", .language = "c++", .isCxx = true},
    {.extension = ".h", .language = nullptr},
    {.extension = ".hh", .language = nullptr},
    {.extension = ".hpp", .language = nullptr},
};

constexpr std::size_t maxFilesInFolder = 50'000;

bool isProject(const Path& path) {
    return path.extension() == ".xcodeproj";
}

bool isPassedOver(const Path& path) {
    const std::string name = path.filename();
    return name.starts_with('.') || name == "__MACOSX" || name == "DerivedData" ||
           name == "CMakeFiles" || name.starts_with("meson-") || name.ends_with(".xcassets") ||
           name.ends_with(".xcworkspace");
}

bool isInTestFolder(const Path& file, const Path& root) {
    const Path folder = file.parent_path().lexically_relative(root);
    return std::any_of(folder.begin(), folder.end(),
                       [](const Path& part) { return part.string().ends_with("Tests"); });
}

/// Checks every file before any is compiled. Leaves out a file that is named a second time.
Plan planOfFiles(const BuildOptions& options) {
    Plan plan;
    std::set<Path> seen;
    for (const std::string& file : options.files) {
        if (is_directory(Path(file))) {
            fail("'{}' is a folder. Name it alone, or name the source files in it", file);
        }
        if (kindOf(file) == nullptr) {
            fail("cannot compile '{}': a source's name ends in .m, .mm, .c or .cpp", file);
        }
        if (seen.insert(weakly_canonical(Path(file))).second) {
            addFile(plan, file);
        }
    }
    if (plan.sources.empty()) {
        fail("there are only headers here. Name at least one .m, .mm, .c or .cpp file");
    }
    for (Source& source : plan.sources) {
        source.usesArc = options.usesArc.value_or(true);
    }
    plan.name = plan.sources.front().file.stem();
    return plan;
}

Path theOnly(const Paths& candidates, std::string_view what, std::string_view advice) {
    if (candidates.size() > 1) {
        fail("there are {} {} here. {}:{}", candidates.size(), what, advice,
             oneToALine({candidates.begin(), candidates.end()}));
    }
    return candidates.empty() ? Path() : candidates.front();
}

/// A folder with no project in it: whatever is there, less what cannot be part of the program.
Plan planOfLooseFiles(const Path& folder, const Paths& files, const BuildOptions& options) {
    Plan plan;
    plan.name = canonical(folder).filename();
    plan.folder = folder;
    plan.origin = fmt::format("folder '{}'", folder.string());
    Paths mains;
    Paths prefixHeaders;
    for (const Path& file : files) {
        const FileKind* kind = kindOf(file);
        const bool isSource = kind != nullptr && kind->language != nullptr;
        const bool isForTests = !options.isTest && isInTestFolder(file, folder);
        const SourceText text = isSource && !isForTests ? readSource(file) : SourceText{};
        if (isForTests || text.isRewritten || (text.importsXCTest && !options.isTest)) {
            append(plan.leftOut, isSource ? Words{file.filename()} : Words{});
            continue;
        }
        if (text.definesMain) {
            mains.push_back(file);
        } else if (file.extension() == ".pch") {
            prefixHeaders.push_back(file);
        } else if (file.filename().string().ends_with("Info.plist") && plan.infoFile.empty()) {
            plan.infoFile = file;
        } else if (file.extension() == ".swift") {
            fail("'{}' is Swift, which is outside miniobjc", file.string());
        }
        addFile(plan, file);
    }
    if (plan.sources.empty()) {
        fail("there is no Xcode project and no .m, .mm, .c or .cpp file in '{}'", folder.string());
    }
    if (!options.isTest && theOnly(mains, "programs", "Name the files of one").empty()) {
        fail("no source in '{}' has a main function", folder.string());
    }
    if (options.prefixHeaders.empty() && !prefixHeaders.empty()) {
        plan.prefixHeaders = {theOnly(prefixHeaders, "prefix headers", "Choose with -include")};
    }
    for (Source& source : plan.sources) {
        source.usesArc = options.usesArc;
    }
    return plan;
}

Plan planOfFolder(Path folder, const BuildOptions& options) {
    if (!folder.has_filename()) {  // As the shell completes it.
        folder = folder.parent_path();
    }
    if (isProject(canonical(folder))) {
        return planOfProject(isProject(folder) ? folder : canonical(folder), options);
    }
    if (folder.extension() == ".xcworkspace") {
        folder = folder.has_parent_path() ? folder.parent_path() : ".";
    }
    const Paths files = filesBelow(folder);
    Paths projects;
    std::copy_if(files.begin(), files.end(), std::back_inserter(projects), [](const Path& file) {
        return isProject(file) && file.parent_path().filename() != "Pods";
    });
    // A project at the top is the folder's own, whatever others it has brought along.
    const auto isDeeper = [&](const Path& each) { return !equivalent(each / "..", folder); };
    if (!std::all_of(projects.begin(), projects.end(), isDeeper)) {
        std::erase_if(projects, isDeeper);
    }
    return projects.empty() ? planOfLooseFiles(folder, files, options)
                            : planOfProject(theOnly(projects, "projects", "Name one"), options);
}

}  // namespace

const FileKind* kindOf(const Path& file) {
    for (const FileKind& kind : fileKinds) {
        if (file.extension() == kind.extension) {
            return &kind;
        }
    }
    return nullptr;
}

Paths filesBelow(const Path& folder) {
    namespace fs = std::filesystem;
    Paths files;
    for (fs::recursive_directory_iterator entry(folder,
                                                fs::directory_options::skip_permission_denied);
         entry != end(entry); ++entry) {
        const Path& path = entry->path();
        if (isPassedOver(path) || isProject(path)) {
            entry.disable_recursion_pending();
        }
        if (!isPassedOver(path) && (isProject(path) || entry->is_regular_file())) {
            files.push_back(path.lexically_normal());
        }
        if (files.size() > maxFilesInFolder) {
            fail("'{}' has more than {} files. Name the folder of one program", folder.string(),
                 maxFilesInFolder);
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

void addFile(Plan& plan, const Path& file) {
    const FileKind* kind = kindOf(file);
    const bool isInterface = file.extension() == ".storyboard" || file.extension() == ".xib";
    if (kind != nullptr && kind->language != nullptr) {
        plan.sources.push_back({file, kind});
    } else if (kind != nullptr) {
        plan.headers.push_back(file);
    } else if (isInterface && !file.stem().string().starts_with("Launch")) {
        plan.interfaceFiles.push_back(file);
    }
}

void addPods(Plan& plan, const Path& pods) {
    std::map<std::string, Paths> filesOfPod;
    for (const Path& file : is_directory(pods) ? filesBelow(pods) : Paths{}) {
        const std::string pod = *file.lexically_relative(pods).begin();
        if (kindOf(file) != nullptr && pod != "Headers" && pod != "Target Support Files") {
            filesOfPod[pod].push_back(file);
        }
    }
    std::map<Path, Path> unreadHeaders;
    for (const Path& header : plan.headers) {
        unreadHeaders.emplace(header.filename(), header);
    }
    Paths toRead = plan.prefixHeaders;
    for (const Source& source : plan.sources) {
        toRead.push_back(source.file);
    }
    for (std::size_t next = 0; next < toRead.size(); ++next) {
        for (const Include& include : readSource(toRead[next]).includes) {
            const Path name = Path(include.name).filename();
            if (const auto header = unreadHeaders.extract(name)) {
                toRead.push_back(header.mapped());
            }
            const auto hasIt = [&](const Path& file) { return file.filename() == name; };
            for (auto& [pod, files] : filesOfPod) {
                if (std::any_of(files.begin(), files.end(), hasIt)) {
                    for (const Path& file : std::exchange(files, {})) {
                        addFile(plan, file);
                        toRead.push_back(file);
                    }
                }
            }
        }
    }
    for (const auto& [pod, files] : filesOfPod) {
        append(plan.leftOut, files.empty() ? Words{} : Words{pod});
    }
}

Plan planFor(const BuildOptions& options) {
    for (const std::string& file : options.files) {
        if (access(file.c_str(), R_OK) != 0) {
            fail("cannot read '{}': {}", file, std::strerror(errno));
        }
    }
    const Path first = options.files.front();
    const bool isFolder = options.files.size() == 1 && is_directory(first);
    Plan plan = isFolder ? planOfFolder(first, options) : planOfFiles(options);
    if (!options.target.empty() && !plan.origin.starts_with("target")) {
        fail("--target is for an Xcode project, and there is none here");
    }
    if (options.isTest && isFolder) {
        std::erase_if(plan.sources,
                      [](const Source& each) { return readSource(each.file).definesMain; });
    }
    plan.includeFolders.insert(plan.includeFolders.begin(), options.includeFolders.begin(),
                               options.includeFolders.end());
    plan.prefixHeaders.insert(plan.prefixHeaders.end(), options.prefixHeaders.begin(),
                              options.prefixHeaders.end());
    return plan;
}

std::string summaryOf(const Plan& plan) {
    Words manual;
    bool hasArc = false;
    for (const Source& source : plan.sources) {
        if (source.kind->isObjC && source.usesArc == false) {
            manual.push_back(source.file.filename());
        }
        hasArc |= source.kind->isObjC && source.usesArc != false;
    }
    std::string line = fmt::format("{}: {} source{}", plan.origin, plan.sources.size(),
                                   plan.sources.size() == 1 ? "" : "s");
    if (hasArc) {
        line += manual.empty() ? ", ARC" : ", ARC except in " + inProse(manual);
    } else if (!manual.empty()) {
        line += ", no ARC";
    }
    for (const Path& header : plan.prefixHeaders) {
        line += ", prefix header " + header.filename().string();
    }
    for (const Path& file : plan.interfaceFiles) {
        line += ", " + file.filename().string();
    }
    return plan.leftOut.empty() ? line : line + ". Left out: " + inProse(plan.leftOut);
}

}  // namespace miniobjc::command
