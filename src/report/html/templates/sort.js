// Turns each table's headings into buttons that sort it.

const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Sorts by text or by `data-key`; cells with no number go last in either order.
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} heading
 * @param {HTMLTableRowElement[]} rows In their first order, which settles ties.
 */
function sortBy(body, heading, rows) {
  const reversed = heading.ariaSort === "ascending" ? "descending" : "ascending";
  const order = heading.ariaSort ? reversed : (heading.dataset.first ?? reversed);
  for (const other of heading.parentElement?.children ?? []) {
    other.ariaSort = other === heading ? order : null;
  }
  const sign = order === "ascending" ? 1 : -1;
  const isText = heading.classList.contains("text");
  const entries = rows.map((row) => {
    const cell = row.cells[heading.cellIndex];
    const key = cell?.dataset.key;
    const rank = key === undefined ? Number.MAX_VALUE : sign * Number(key);
    return { row, rank, text: cell?.textContent ?? "" };
  });
  entries.sort((a, b) => (isText ? sign * collator.compare(a.text, b.text) : a.rank - b.rank));
  body.replaceChildren(...entries.map((entry) => entry.row));
}

for (const body of document.querySelectorAll("tbody")) {
  const rows = [...body.rows];
  for (const heading of body.parentElement?.querySelectorAll("th") ?? []) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(body, heading, rows));
    heading.append(button);
  }
}
