// The typed C++ API, all of it. docs/cxx-guide.md is the tour.
#pragma once

#include <miniobjc/association_key.hpp>
#include <miniobjc/boxing.hpp>
#include <miniobjc/class_builder.hpp>
#include <miniobjc/class_draft.hpp>
#include <miniobjc/class_handle.hpp>
#include <miniobjc/collections.hpp>
#include <miniobjc/error.hpp>
#include <miniobjc/invocation.hpp>
#include <miniobjc/key_value.hpp>
#include <miniobjc/make.hpp>
#include <miniobjc/module.hpp>
#include <miniobjc/objc_bridge.hpp>
#include <miniobjc/object.hpp>
#include <miniobjc/observe.hpp>
#include <miniobjc/protocol.hpp>
#include <miniobjc/ref.hpp>
#include <miniobjc/scopes.hpp>
#include <miniobjc/selector.hpp>
#include <miniobjc/send.hpp>
#include <miniobjc/values.hpp>
#include <miniobjc/weak.hpp>
