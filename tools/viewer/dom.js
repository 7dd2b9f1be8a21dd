// Building the page. Strings always become text nodes, so nothing in a trace is ever read as markup.

/** @typedef {Node | string} Child */

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {string} className @param {Child[]} children */
function html(tag, className, ...children) {
    const element = document.createElement(tag);
    element.className = className;
    element.append(...children);
    return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
function svg(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) {
        element.setAttribute(name, String(value));
    }
    element.append(...children);
    return element;
}

/** @param {string} text @param {number} length */
function shortened(text, length) {
    return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Scrolls only if it has to. @param {HTMLElement} box @param {number} top @param {number} height */
function reveal(box, top, height) {
    if (top < box.scrollTop + height || top + 2 * height > box.scrollTop + box.clientHeight) {
        box.scrollTop = top - box.clientHeight / 2;
    }
}

/** An object's number is at the end of its name, and must stay. @param {string} name @param {number} length */
function shortName(name, length) {
    const number = /#\d+$/.exec(name)?.[0] ?? "";
    return shortened(name.slice(0, name.length - number.length), length - number.length) + number;
}

/** @param {string} className @param {Child} label @param {() => void} action */
function button(className, label, action) {
    const element = html("button", className, label);
    element.addEventListener("click", action);
    return element;
}

/** A click on it will show the history of `subject`. @template {HTMLElement | SVGElement} T @param {T} element @param {string | undefined} subject */
function about(element, subject) {
    if (subject) {
        element.dataset.subject = subject;
    }
    return element;
}

/** @param {string} id */
function jsonIn(id) {
    return JSON.parse(byId(id).textContent ?? "");
}
