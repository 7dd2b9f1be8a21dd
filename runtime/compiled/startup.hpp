// The steps of libminiobjc-clang's start-up, which startup.cpp takes in order.
#pragma once

namespace miniobjc::runtime {

void installBlockClasses();
void installTerminateHandler();
void listenForClasses();
void installQueueClasses();
void installWaitingClasses();
void noticeFork();
void makeEmptyLiterals();
void loadFrameworks();

}  // namespace miniobjc::runtime
