// Users' text goes in as text nodes only.
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

export default function ({ data, parentElement, setTriggerValue }) {
  const button = (id, text, event, value, more) =>
    make("button", { id, onclick: () => setTriggerValue(event, value), ...more }, text);
  const kind = (column) => (column.number ? "number" : column.share ? "wrapped" : "");

  const headers = data.columns.map((column, i) => {
    const title = `${column.title} ${column.arrow}`.trim();
    const header = make("th", { className: kind(column), title: column.help, scope: "col" });
    header.append(column.key ? button(`sort-${i}`, title, "sort", column.key) : title);
    header.ariaSort = { "↑": "ascending", "↓": "descending" }[column.arrow] ?? null;
    if (column.share) header.style.width = `${column.share}%`;
    return header;
  });
  const rows = data.columns[0].cells.map((_, i) => {
    const cells = data.columns.map((column) => {
      const text = column.cells[i];
      const colour = column.colours?.[text];
      if (!colour) return make("td", { className: kind(column) }, text);
      const style = `color: var(--st-${colour}-text-color); background: var(--st-${colour}-background-color)`;
      return make("td", {}, make("span", { className: "badge", style }, text));
    });
    if (!data.ids) return make("tr", {}, ...cells);
    const open = () => setTriggerValue("open", data.ids[i]);
    const onclick = () => getSelection().type === "Range" || open(); // selecting text is no click
    const onkeydown = (event) => event.key === "Enter" && open();
    return make("tr", { id: `row-${i}`, className: "opens", tabIndex: 0, onclick, onkeydown }, ...cells);
  });
  const table = make("table", { ariaLabel: data.alt });
  table.append(make("thead", {}, make("tr", {}, ...headers)), make("tbody", {}, ...rows));
  const turn = (text, ariaLabel, page) =>
    button(ariaLabel, text, "page", page, { ariaLabel, disabled: page < 0 || page >= data.pages });
  const pager = make("nav", { hidden: data.pages < 2 });
  pager.append(turn("‹", "Earlier rows", data.page - 1), data.range, turn("›", "Later rows", data.page + 1));

  const focused = parentElement.activeElement?.id;
  parentElement.querySelector("section")?.remove();
  parentElement.append(make("section", {}, make("div", {}, table), pager));
  if (focused) parentElement.getElementById(focused)?.focus({ preventScroll: true });
}
