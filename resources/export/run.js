// The pages of "jitlens export". It follows listing.js in one script, and uses its fold().
/* global fold */

/** @typedef {{name: string, package: string, share: string, context: string, listing: number | null}} ListedMethod */
/** @typedef {{parent: number | null, name: string, title: string, samples: number, ink: string, listing: number | null}} Box */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const search = /** @type {HTMLInputElement} */ (byId("search"));

/** @param {ParentNode} parent @param {string} selector */
const all = (parent, selector) => /** @type {HTMLElement[]} */ (Array.from(parent.querySelectorAll(selector)));

/** @param {string} tag @param {string} text */
function element(tag, text = "") {
    const made = document.createElement(tag);
    made.textContent = text;
    return made;
}

/** @param {string} id of a block that holds zlib's format in Base64 */
function unpacked(id) {
    const bytes = Uint8Array.from(atob(byId(id).textContent || ""), character => character.charCodeAt(0));
    const stream = new Response(bytes).body;
    // Debian 12's TypeScript does not know it yet.
    const { DecompressionStream } = /** @type {any} */ (window);
    return new Response(stream && stream.pipeThrough(new DecompressionStream("deflate"))).text();
}

// The method list

/** @type {Promise<ListedMethod[]> | undefined} */
let methodData;
let shownListing = -1;

function methods() {
    methodData = methodData || unpacked("method-data").then(JSON.parse);
    return methodData;
}

async function listMethods() {
    const mostShown = 300;
    const known = await methods();
    const words = search.value.toLowerCase().split(/[\s*]+|::/).filter(Boolean);
    const matches = known.filter(method => words.length === 0 ? method.listing !== null
        : words.every(word => `${method.package}.${method.name}`.toLowerCase().includes(word)));
    const items = matches.slice(0, mostShown).map(method => {
        const item = element(method.listing === null ? "p" : "a", method.name);
        item.title = `${method.package}.${method.name}`;
        item.append(element("small", [method.share, method.context].filter(Boolean).join(" · ")));
        if (method.listing !== null)
            item.setAttribute("href", `#code/${method.listing}`);
        item.toggleAttribute("aria-current", method.listing === shownListing);
        return item;
    });
    if (matches.length === 0 || matches.length > mostShown)
        items.push(element("p", matches.length === 0 ? "No method matches." : `${matches.length - mostShown} more match.`));
    byId("methods").replaceChildren(...items);
}

// The three panes. A bytecode row has its place, "frame:bci". A machine instruction has its places from the innermost
// frame outwards, and a source line has the bcis of the listing's own frame.

const rowsIn = (/** @type {string} */ pane) => all(byId("listing"), `.${pane} .row`);
const wordsOf = (/** @type {string | undefined} */ text) => (text || "").split(" ").filter(Boolean);
const depthOf = (/** @type {HTMLElement} */ row) => Number(row.dataset.depth);
const bciOf = (/** @type {HTMLElement} */ row) => (row.dataset.at || "").split(":")[1];

/**
 * The calls that hold a bytecode row, the innermost first.
 * @param {HTMLElement} row
 */
function callsAround(row) {
    const calls = [];
    let depth = depthOf(row);
    for (let each = row.previousElementSibling; each instanceof HTMLElement && depth > 0; each = each.previousElementSibling) {
        if (depthOf(each) < depth) {
            calls.push(each);
            depth = depthOf(each);
        }
    }
    return calls;
}

/**
 * The bytecode rows that a row of any pane stands for.
 * @param {HTMLElement} row
 */
function bytecodeOf(row) {
    const rows = rowsIn("bytecode");
    if (row.closest(".source")) {
        const bcis = wordsOf(row.dataset.bcis);
        return rows.filter(each => depthOf(each) === 0 && bcis.includes(bciOf(each)));
    }
    // A frame of method-handle plumbing has no rows, and then its caller's stands in.
    for (const place of wordsOf(row.dataset.at)) {
        const found = rows.find(each => each.dataset.at === place);
        if (found)
            return [found];
    }
    return [];
}

/** @param {HTMLElement} row */
function unfoldTo(row) {
    for (const button of callsAround(row).flatMap(call => all(call, "button")))
        button.setAttribute("aria-expanded", "true");
    fold(/** @type {Element} */ (row.parentElement));
}

/**
 * Scrolls their pane to the hottest of them, unless that is in sight.
 * @param {HTMLElement[]} rows
 */
function scrollToRows(rows) {
    const heatOf = (/** @type {HTMLElement} */ row) =>
        all(row, ".samples").reduce((sum, cell) => sum + parseFloat(cell.style.getPropertyValue("--total")), 0);
    const row = rows.reduce((hottest, each) => heatOf(each) > heatOf(hottest) ? each : hottest, rows[0]);
    const pane = row && row.parentElement;
    if (!pane)
        return;
    const offset = row.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    if (offset < 0 || offset + row.offsetHeight > pane.clientHeight)
        pane.scrollTop += offset - pane.clientHeight / 3;
}

/** @param {HTMLElement} chosen */
function choose(chosen) {
    for (const row of all(byId("listing"), ".linked, .chosen"))
        row.classList.remove("linked", "chosen");
    const bytecode = bytecodeOf(chosen);
    const places = bytecode.map(row => row.dataset.at);
    const ownBcis = bytecode.map(row => bciOf(callsAround(row).pop() || row));
    const source = rowsIn("source").filter(row => wordsOf(row.dataset.bcis).some(bci => ownBcis.includes(bci)));
    const assembly = rowsIn("assembly").filter(row => wordsOf(row.dataset.at).some(place => places.includes(place)));
    if (bytecode.length > 0)
        unfoldTo(bytecode[0]);
    for (const rows of [source, bytecode, assembly]) {
        rows.forEach(row => row.classList.add("linked"));
        scrollToRows(rows.includes(chosen) ? [chosen] : rows.filter(row => !row.hidden));
    }
    chosen.classList.add("chosen");
}

/**
 * Puts each pane's head and rows into a column.
 * @param {HTMLElement} section
 */
function layOutPanes(section) {
    const panes = element("div");
    panes.className = "panes";
    for (const part of all(section, ":scope > .pane, :scope > .rows")) {
        if (part.matches(".pane") || !panes.lastChild)
            panes.append(element("div"));
        /** @type {Element} */ (panes.lastChild).append(part);
    }
    section.append(panes);
    all(panes, "button").forEach(button => button.setAttribute("aria-expanded", "false"));
    all(panes, ".rows").forEach(fold);
}

/** @param {number} number @param {string} html */
function putListing(number, html) {
    shownListing = number;
    byId("listing").innerHTML = html;
    all(byId("listing"), "section").forEach(layOutPanes);
    for (const pane of ["source", "bytecode", "assembly"])
        scrollToRows(rowsIn(pane).filter(row => !row.hidden));
}

/** @param {number} number @param {string} place "frame:bci", where the listing's own frame can be left out */
async function showListing(number, place) {
    if (number !== shownListing && document.getElementById(`code${number}`)) {
        const address = location.hash;
        const html = await unpacked(`code${number}`);
        if (location.hash !== address)
            return;
        putListing(number, html);
    }
    const row = rowsIn("bytecode").find(each =>
        place.startsWith(":") ? depthOf(each) === 0 && `:${bciOf(each)}` === place : each.dataset.at === place);
    if (row)
        choose(row);
}

// The flame graph

/** @type {Promise<Box[]> | undefined} */
let flameData;

/** @param {number} focus the box that takes the whole width */
async function drawFlame(focus) {
    const rowHeight = 18;
    flameData = flameData || unpacked("flame-data").then(JSON.parse);
    const boxes = await flameData;
    if (!boxes[focus])
        return;
    const path = new Set();
    for (let /** @type {number | null} */ each = focus; each !== null; each = boxes[each].parent)
        path.add(each);
    const pixels = byId("flame-boxes").clientWidth;
    /** @type {({next: number, depth: number} | undefined)[]} where the next callee of each drawn box begins */
    const drawn = [];
    const buttons = document.createDocumentFragment();
    let deepest = 0;
    boxes.forEach((box, number) => {
        const caller = box.parent === null ? { next: 0, depth: -1 } : drawn[box.parent];
        if (!caller || (box.parent !== focus && path.has(box.parent) && !path.has(number)))
            return;
        const left = path.has(number) ? 0 : caller.next;
        const width = path.has(number) ? 1 : box.samples / boxes[focus].samples;
        caller.next = left + width;
        if (width * pixels < 1.5)
            return;
        drawn[number] = { next: left, depth: caller.depth + 1 };
        deepest = Math.max(deepest, caller.depth + 1);
        const isNarrow = width * pixels < 24;
        const button = element("button", isNarrow ? "" : box.name);
        button.classList.toggle("narrow", isNarrow);
        button.title = box.title;
        button.style.cssText = `left:${100 * left}%;width:${100 * width}%;top:${rowHeight * (caller.depth + 1)}px;--tint:var(--${box.ink})`;
        button.addEventListener("click", () => location.hash = `#flame/${number}`);
        buttons.append(button);
    });
    byId("flame-boxes").replaceChildren(buttons);
    byId("flame-boxes").style.height = `${rowHeight * (deepest + 1)}px`;
    const link = element("a", boxes[focus].listing === null ? "" : "Show its code");
    link.setAttribute("href", `#code/${boxes[focus].listing}`);
    byId("flame-focus").replaceChildren(`${boxes[focus].title} `, link);
}

// The address says what is shown, so Back works, and a link can name a row.

async function showAddress() {
    const [wanted, number, place] = location.hash.slice(1).split("/");
    const pages = all(document, "main");
    const page = pages.some(each => each.id === wanted) ? wanted : "overview";
    pages.forEach(each => each.hidden = each.id !== page);
    all(document, ".tabs a").forEach(tab => tab.toggleAttribute("aria-current", tab.getAttribute("href") === `#${page}`));
    if (page === "flame")
        await drawFlame(Number(number || 0));
    if (page === "code") {
        const hottest = (await methods()).find(method => method.listing !== null);
        const fallback = shownListing < 0 && hottest ? hottest.listing : shownListing;
        await showListing(Number(number || fallback), place || "");
        await listMethods();
    }
}

window.addEventListener("hashchange", showAddress);
search.addEventListener("input", () => byId("code").hidden ? location.hash = "#code" : listMethods());
search.addEventListener("keydown", async event => {
    if (event.key === "Enter") {
        await listMethods();
        all(byId("methods"), "a").slice(0, 1).forEach(link => link.click());
    }
});
byId("listing").addEventListener("click", event => {
    const row = event.target instanceof Element && !event.target.closest("button") && event.target.closest(".row");
    if (row instanceof HTMLElement)
        choose(row);
});
showAddress();
