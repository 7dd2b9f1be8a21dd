// Linked with and without miniobjc, to time what loading the library adds to a program's start.
int main() {}
