#include "inspect/debug_info.hpp"

#include <dwarf.h>

#include <algorithm>
#include <filesystem>

namespace miniobjc::runtime {
namespace {

/// Debug information that was split off is beside the file, or is filed under its build ID. The
/// standard search would go on to ask a debuginfod server, while the traced program waits.
int findDebugFile(Dwfl_Module* module, void** data, const char* name, Dwarf_Addr base,
                  const char* path, const char* link, GElf_Word checksum, char** found) {
    std::error_code ignored;
    const bool isBeside = path != nullptr && link != nullptr &&
                          exists(std::filesystem::path(path).replace_filename(link), ignored);
    const auto search =
        isBeside ? libdw()->dwfl_standard_find_debuginfo : libdw()->dwfl_build_id_find_debuginfo;
    return search(module, data, name, base, path, link, checksum, found);
}

constexpr Dwfl_Callbacks callbacks{nullptr, findDebugFile, nullptr, nullptr};

}  // namespace

DebugInfo::DebugInfo(const Libdw& libdw, const std::string& path, std::uintptr_t bias)
    : dw_(libdw), session_(dw_.dwfl_begin(&callbacks)) {
    if (session_ != nullptr) {
        module_ = dw_.dwfl_report_elf(session_, path.c_str(), path.c_str(), -1, bias, true);
        dw_.dwfl_report_end(session_, nullptr, nullptr);
    }
}

DebugInfo::~DebugInfo() {
    dw_.dwfl_end(session_);
}

std::string_view DebugInfo::symbolAt(std::uintptr_t address) {
    if (!symbols_) {
        symbols_.emplace();
        const int count = dw_.dwfl_module_getsymtab(module_);
        for (int index = 0; index < count; ++index) {
            GElf_Sym symbol{};
            GElf_Addr begin = 0;
            const char* name = dw_.dwfl_module_getsym_info(module_, index, &symbol, &begin, nullptr,
                                                           nullptr, nullptr);
            if (name != nullptr && GELF_ST_TYPE(symbol.st_info) == STT_FUNC) {
                symbols_->add(begin, begin + symbol.st_size, name);
            }
        }
    }
    const std::string_view* name = symbols_->find(address);
    return name != nullptr ? *name : "";
}

std::vector<Dwarf_Die> DebugInfo::scopesAt(std::uintptr_t address) {
    Unit* unit = unitAt(address);
    if (unit == nullptr) {
        return {};
    }
    if (!unit->functions) {
        unit->functions = functionsIn(unit->die);
    }
    const Dwarf_Die* function = unit->functions->find(address - bias_);
    if (function == nullptr) {
        return {};
    }
    std::vector<Dwarf_Die> scopes{*function};
    for (std::size_t depth = 0; depth < scopes.size(); ++depth) {
        for (Dwarf_Die& child : childrenOf(scopes[depth])) {
            if (dw_.dwarf_haspc(&child, address - bias_) == 1) {
                scopes.push_back(child);
                break;
            }
        }
    }
    std::reverse(scopes.begin(), scopes.end());
    return scopes;
}

std::vector<SourceLine> DebugInfo::linesAt(std::uintptr_t address) {
    Unit* unit = unitAt(address);
    if (unit == nullptr) {
        return {};
    }
    Dwarf_Attribute attribute{};
    const char* folder =
        dw_.dwarf_formstring(dw_.dwarf_attr(&unit->die, DW_AT_comp_dir, &attribute));
    std::vector<SourceLine> lines;
    const auto add = [&](const char* path, int line) {
        if (path != nullptr && line > 0) {  // Line 0 is code that the compiler made up.
            lines.push_back({std::filesystem::path(folder != nullptr ? folder : "") / path, line});
        }
    };

    int line = 0;
    Dwarf_Line* row = dw_.dwarf_getsrc_die(&unit->die, address - bias_);
    if (row != nullptr && dw_.dwarf_lineno(row, &line) == 0) {
        add(dw_.dwarf_linesrc(row, nullptr, nullptr), line);
    }
    Dwarf_Files* files = nullptr;
    dw_.dwarf_getsrcfiles(&unit->die, &files, nullptr);
    for (Dwarf_Die& scope : scopesAt(address)) {
        if (dw_.dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
            add(dw_.dwarf_filesrc(files, numberIn(scope, DW_AT_call_file), nullptr, nullptr),
                static_cast<int>(numberIn(scope, DW_AT_call_line)));
        }
    }
    return lines;
}

DebugInfo::Unit* DebugInfo::unitAt(std::uintptr_t address) {
    if (!unitNumbers_) {
        unitNumbers_.emplace();
        Dwarf_Die* die = nullptr;
        while ((die = dw_.dwfl_module_nextcu(module_, die, &bias_)) != nullptr) {
            addRanges(*die, units_.size(), *unitNumbers_);
            units_.push_back({*die, std::nullopt});
        }
    }
    const std::size_t* number = unitNumbers_->find(address - bias_);
    return number != nullptr ? &units_[*number] : nullptr;
}

template <class Value>
void DebugInfo::addRanges(Dwarf_Die die, const Value& value, CodeRanges<Value>& ranges) const {
    Dwarf_Addr base = 0;
    Dwarf_Addr begin = 0;
    Dwarf_Addr end = 0;
    std::ptrdiff_t next = 0;
    while ((next = dw_.dwarf_ranges(&die, next, &base, &begin, &end)) > 0) {
        ranges.add(begin, end, value);
    }
}

std::vector<Dwarf_Die> DebugInfo::childrenOf(Dwarf_Die parent) const {
    std::vector<Dwarf_Die> children;
    Dwarf_Die child{};
    for (int status = dw_.dwarf_child(&parent, &child); status == 0;
         status = dw_.dwarf_siblingof(&child, &child)) {
        children.push_back(child);
    }
    return children;
}

/// At any depth: clang puts a function inside its namespace, and g++ a lambda inside its function.
CodeRanges<Dwarf_Die> DebugInfo::functionsIn(Dwarf_Die unit) const {
    CodeRanges<Dwarf_Die> functions;
    for (std::vector<Dwarf_Die> pending{unit}; !pending.empty();) {
        Dwarf_Die die = pending.back();
        pending.pop_back();
        if (dw_.dwarf_tag(&die) == DW_TAG_subprogram) {
            addRanges(die, die, functions);
        }
        const std::vector<Dwarf_Die> children = childrenOf(die);
        pending.insert(pending.end(), children.begin(), children.end());
    }
    return functions;
}

/// 0 if the attribute is missing.
Dwarf_Word DebugInfo::numberIn(Dwarf_Die die, unsigned attribute) const {
    Dwarf_Attribute found{};
    Dwarf_Word number = 0;
    dw_.dwarf_formudata(dw_.dwarf_attr(&die, attribute, &found), &number);
    return number;
}

}  // namespace miniobjc::runtime
