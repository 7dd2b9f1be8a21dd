// Linked into each program that asks for libminiobjc. A program may reach that library's classes by
// name alone, and a linker that saw none of its symbols used would leave it out.
extern const char miniobjc_isLinked;

// A constructor, since --gc-sections keeps those.
__attribute__((constructor)) static void keepLinked(void) {
    (void)*(const volatile char*)&miniobjc_isLinked;
}
