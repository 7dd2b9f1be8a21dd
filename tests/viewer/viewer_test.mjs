// Uses the viewer in headless Chromium. Usage: node viewer_test.mjs COMMAND
/* global trace, state, goTo, eventList, window, document, getComputedStyle, location */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import test from "node:test";
import { URL, fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const command = resolve(process.argv[2]);
const folder = mkdtempSync(join(tmpdir(), "viewer-"));
const { chromium } = createRequire(join(root, "tools/viewer/"))("playwright-core");
const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
});

/** Has the command write a page, and runs `use` on it. The page may fetch nothing, and throw nothing. */
async function withPage(words, use) {
    const file = join(folder, "页 面.html");
    execFileSync(command, [...words, "-o", file], { timeout: 120_000 });
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    const problems = [];
    page.on("pageerror", (error) => problems.push(error));
    page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    await use(page);
    assert.deepEqual(problems, []);
    await page.close();
}

async function pressUntil(page, key, sentence) {
    for (let presses = 0; !(await page.textContent("#sentence")).includes(sentence); ++presses) {
        assert.ok(presses < 300, `never came to: ${sentence}`);
        await page.keyboard.press(key);
    }
}

const cells = (page, selector) => page.locator(`${selector} td`).allTextContents();
const bit = (page, field) => page.textContent(`[data-field=${field}] b`);
const isaOf = (page, name) => page.getAttribute(`path.isa[data-from="${name}"]`, "data-to");

/** What the viewer has worked out from the events, against what the runtime read from its tables. */
async function checkFinalState(page) {
    await page.keyboard.press("End");
    const [shown, real] = await page.evaluate(() => {
        const records = JSON.parse(document.getElementById("trace").textContent);
        const real = records.find(({ type }) => type === "end").state;
        const allocated = new Set(records.filter(({ kind }) => kind === "allocated").map(({ object }) => object));
        const entries = (map, each) => Object.fromEntries([...map].map(([name, value]) => [name, each(value, name)]));
        const pairs = (list) => list.map(({ key, value }) => `${key}=${value}`).sort();
        return [{
            objects: entries([...state.objects].filter(([name]) => allocated.has(name)), (object, name) => [
                object.class, object.isa, object.sideCount, pairs(state.associations.get(name) ?? []),
                [...state.weak].filter(([, slot]) => slot.object === name).map(([slot]) => slot).sort()]),
            classes: entries(state.classes, (cls) => [cls.superclass, cls.methods.map(({ name }) => name), [...cls.cache].sort(), cls.buckets]),
            pools: state.poolOf(1).map(({ name }) => name),
        }, {
            objects: entries(Object.entries(real.objects), (object) =>
                [object.class, object.isa, object.sideCount, pairs(object.associations), object.weak.sort()]),
            classes: entries(Object.entries(real.classes), (cls) => [cls.superclass, cls.methods, cls.cache.sort(), cls.buckets]),
            pools: real.pools,
        }];
    });
    assert.deepEqual(shown, real);
    return real;
}

async function checkBothWays(page) {
    const differing = await page.evaluate(() => {
        const look = ({ index }) => {
            goTo(index);
            return document.getElementById("right").innerHTML + document.getElementById("output").innerHTML;
        };
        const forwards = eventList.rows.map(look);
        return [...eventList.rows].reverse().map(look).reverse().findIndex((seen, row) => seen !== forwards[row]);
    });
    assert.equal(differing, -1);
}

await test("the teardown lesson, step by step", () => withPage(["lesson", "teardown"], async (page) => {
    await pressUntil(page, "ArrowRight", "variable weak#1 points");
    assert.equal(await page.textContent("#source .current"), readFileSync(join(root, "docs/lessons/teardown.m"), "utf8")
        .split("\n").find((line) => line.includes("__weak")));
    assert.deepEqual(await cells(page, "#associations"), ["Dog#1", "key#1", "RETAIN", "Bone#1"]);
    assert.ok(await page.isHidden("#teardown"));

    await pressUntil(page, "ArrowRight", "takes the slow path");
    assert.equal(await bit(page, "deallocating"), "1");
    assert.deepEqual(await cells(page, "#teardown .changed"),
        ["2 rootDealloc", "has_assoc", "1", "has_cxx_dtor", "1", "weakly_referenced", "1"]);
    await pressUntil(page, "ArrowRight", "takes the fast path");
    assert.equal(await page.textContent("#teardown h2"), "Teardown of Collar#1");

    await pressUntil(page, "ArrowRight", "weak#1 is set to nil");
    assert.deepEqual(await cells(page, "#associations"), []);
    assert.deepEqual(await cells(page, "#side-tables .changed"), ["weak#1", "→ nil"]);
    await pressUntil(page, "ArrowRight", "The memory of Dog#1 is freed");
    assert.equal(await page.locator("#diagram .object").count(), 0);

    await pressUntil(page, "ArrowLeft", "variable weak#1 points");
    assert.equal(await page.locator("#diagram .object").count(), 3);
    assert.equal(await bit(page, "deallocating"), "0");
    assert.deepEqual(await cells(page, "#associations"), ["Dog#1", "key#1", "RETAIN", "Bone#1"]);
    assert.equal(await page.textContent("#output"), "");
}));

await test("the KVO lesson, step by step", () => withPage(["lesson", "kvo"], async (page) => {
    const subclass = page.locator("#diagram [data-name=NSKVONotifying_Dog]");
    await pressUntil(page, "ArrowRight", "addObserver:");
    assert.equal(await subclass.count(), 0);
    await pressUntil(page, "ArrowRight", "NSKVONotifying_Dog is registered");
    assert.equal(await subclass.count(), 1);
    assert.equal(await isaOf(page, "Dog#1"), "Dog");
    await pressUntil(page, "ArrowRight", "is being observed");
    assert.equal(await isaOf(page, "Dog#1"), "NSKVONotifying_Dog");
    assert.equal(await page.textContent(".field.changed b"), "→ NSKVONotifying_Dog");

    await pressUntil(page, "ArrowRight", "Dog has age,");
    assert.equal(await page.getAttribute("path.superclass.taken", "data-from"), "NSKVONotifying_Dog");
    assert.match(await page.textContent("#diagram [data-name=Dog]"), /✓ age/);
    await pressUntil(page, "ArrowRight", "moves from NSKVONotifying_Dog to Dog");
    assert.equal(await isaOf(page, "Dog#1"), "Dog");

    await pressUntil(page, "ArrowLeft", "is being observed");
    assert.equal(await isaOf(page, "Dog#1"), "NSKVONotifying_Dog");
    await pressUntil(page, "ArrowLeft", "addObserver:");
    assert.equal(await subclass.count(), 0);
}));

await test("the address, the slider, folding, search and the two themes", () => withPage(["lesson", "cache"], async (page) => {
    await pressUntil(page, "ArrowRight", "sit is sent");
    const sentence = await page.textContent("#sentence");
    await page.waitForFunction(() => location.hash === `#step=${state.position}`);
    await page.reload();
    assert.equal(await page.textContent("#sentence"), sentence);

    await page.click(".row.current .fold");
    await page.click("#forward");
    assert.match(await page.textContent("#sentence"), /^The program prints: sit/);
    await page.fill("#slider", "0");
    assert.match(await page.textContent("#sentence"), /^Nothing has happened/);
    await page.fill("#search", "HIT for sit");
    assert.deepEqual((await page.locator(".row").allTextContents()).map((text) => text.trim()), ["start", "cache of Dog: hit for sit"]);
    await page.selectOption("#group", "teardown");
    assert.equal(await page.locator(".row").count(), 1);

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.click("#theme");
    assert.notEqual(await background(), light);
}));

for (const name of readdirSync(join(root, "docs/lessons")).filter((file) => file.endsWith(".m"))) {
    await test(`${name} looks the same both ways, and ends in the real state`, () => withPage(["lesson", name.slice(0, -2)], async (page) => {
        await checkBothWays(page);
        await checkFinalState(page);
    }));
}

await test("a C++ program ends in the real state", () => withPage(["trace", join(root, "docs/examples/teardown.cpp")], checkFinalState));

await test("a program that leaves every table in use ends in the real state", () => withPage(["trace", join(root, "tests/viewer/busy.m")], async (page) => {
    const real = await checkFinalState(page);
    assert.deepEqual(real.objects["Dog#1"].slice(2).map(String), ["256", "key#1=Dog#2", "weak#1"]);
    assert.equal(real.pools.length, 2);
    assert.deepEqual(await cells(page, "#pools"), ["Dog#3", "─ pool#1 ─"]);
}));

await test("however long the trace, only the rows in view are drawn", () => withPage(["trace", join(root, "tests/viewer/long.m")], async (page) => {
    assert.ok(await page.evaluate(() => trace.steps.length) > 50_000);
    await checkFinalState(page);
    assert.ok(await page.locator("body *").count() < 1000);
}));

await test("names and strings stay text", () => withPage(["trace", join(root, "tests/command/awkward.m")], async (page) => {
    const name = '</script><img src=x onerror="window.broken=1">狗\\&';
    await pressUntil(page, "ArrowRight", `${name}#1 is allocated`);
    assert.ok((await page.locator("#diagram title").allTextContents()).includes(name));
    await page.keyboard.press("End");
    assert.equal(await page.textContent("#output"), `${name} <!-- $& {}\n`);
    assert.deepEqual(await page.evaluate(() => [window.broken, document.images.length]), [undefined, 0]);
}));

await test("a version-1 trace opens whole, and one that is cut off says so", async () => {
    const fixture = join(root, "tests/command/traces/version1.jsonl");
    await withPage(["trace", fixture], checkFinalState);
    writeFileSync(join(folder, "cut.jsonl"), readFileSync(fixture).subarray(0, -50));
    await withPage(["trace", join(folder, "cut.jsonl")], async (page) => {
        await page.keyboard.press("End");
        assert.match(await page.textContent("#sentence"), /cut off/);
    });
});

await browser.close();
rmSync(folder, { recursive: true });
