// A page is the viewer, or else the front page of the lessons. The theme is shared between them all.

/** A browser may refuse a page its storage. @param {string} [theme] */
function rememberedTheme(theme) {
    try {
        if (theme) {
            localStorage.setItem("miniobjc-theme", theme);
        }
        return localStorage.getItem("miniobjc-theme") ?? "";
    } catch {
        return theme ?? "";
    }
}

function start() {
    const { style } = document.documentElement;
    style.colorScheme = rememberedTheme();
    byId("theme").addEventListener("click", () => {
        const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
        style.colorScheme = rememberedTheme(isDark ? "light" : "dark");
    });
    const records = jsonIn("trace");
    const lesson = jsonIn("lesson-text");
    return records.length > 0 ? new Viewer(readTrace(records, jsonIn("isa-layouts")), lesson) : drawContents(lesson.contents);
}

/** For the console, and for the tests. */
Object.assign(window, { viewer: start() });
