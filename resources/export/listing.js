"use strict";

/**
 * Hides the rows under each collapsed call or heading, and the arrows among them.
 * @param {Element} listing
 */
function fold(listing) {
    const rows = /** @type {NodeListOf<HTMLElement>} */ (listing.querySelectorAll(".row"));
    let foldedAt = Infinity;
    for (const row of rows) {
        const depth = Number(row.dataset.depth);
        row.hidden = depth > foldedAt;
        if (!row.hidden) {
            foldedAt = row.querySelector("[aria-expanded=false]") ? depth : Infinity;
        }
    }
    for (const arrow of /** @type {NodeListOf<HTMLElement>} */ (listing.querySelectorAll(".arrow"))) {
        arrow.hidden = rows[Number(arrow.dataset.row)].hidden;
    }
}

document.addEventListener("click", (event) => {
    const button = event.target;
    const listing = button instanceof HTMLButtonElement && button.closest(".rows");
    if (listing) {
        button.setAttribute("aria-expanded", String(button.getAttribute("aria-expanded") === "false"));
        fold(listing);
    }
});

document.querySelectorAll(".assembly").forEach(fold);
