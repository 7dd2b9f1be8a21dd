// The typed C++ API of the core: classes, sends, ownership and associations. A program that
// includes only this needs only the package miniobjc-core. docs/cxx-guide.md is the tour.
// There is no `#pragma once`, which draws a warning if this is the header to be precompiled.

#include <miniobjc/association_key.hpp>
#include <miniobjc/class_builder.hpp>
#include <miniobjc/class_draft.hpp>
#include <miniobjc/class_handle.hpp>
#include <miniobjc/error.hpp>
#include <miniobjc/make.hpp>
#include <miniobjc/objc_bridge.hpp>
#include <miniobjc/object.hpp>
#include <miniobjc/protocol.hpp>
#include <miniobjc/ref.hpp>
#include <miniobjc/scopes.hpp>
#include <miniobjc/selector.hpp>
#include <miniobjc/send.hpp>
#include <miniobjc/weak.hpp>
