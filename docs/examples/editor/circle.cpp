// A plugin that adds a class.
#include "shape.hpp"

using namespace miniobjc;

struct Circle : Shape {
    double radius = 1;
};

void miniobjc_moduleDidLoad() {
    defineClass<Circle, Shape>("Circle")
        .property<&Circle::radius>("radius", Range{0, 1000})
        .method(draw, [](Circle& self) { return "(" + sendSuper<Circle>(self, draw) + ")"; })
        .method(Selector<double(double)>("grow:"),
                [](Circle& self, double amount) { return self.radius += amount; });
}
