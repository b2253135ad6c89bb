// The machine's own code, with its active states and its current waits marked.

/** @import { Kind, Site } from "./protocol.js" */
/** @import { Session } from "./session.js" */
import { byId, html } from "./dom.js";
import { siteText } from "./kind.js";
import { refusedRows } from "./why.js";

const KEYWORDS =
  "after|all|as|break|buffer|clock|const|context|continue|defer|done|else|enum|events|every|field|final|first|fn|for|" +
  "history|if|impl|in|keep|let|loop|match|mut|on|pop|pub|push|reenter|region|return|self|sequence|stack|state|struct|" +
  "until|use|wait|when|while|with";
const TOKEN = new RegExp(
  `(?<comment>//.*)|(?<string>"(?:\\\\.|[^"\\\\])*")|(?<number>\\b\\d[\\w.]*)|(?<type>\\b[A-Z]\\w*)|` +
    `(?<keyword>(?<!\\.)\\b(?:${KEYWORDS})\\b)|\\w+|[^\\w"/]+|.`,
  "g",
);

/** @param {string} line */
function coloured(line) {
  return [...line.matchAll(TOKEN)].map((match) => {
    const role = Object.entries(match.groups ?? {}).find(([, text]) => text !== undefined)?.[0];
    return role ? html("span", role, match[0]) : match[0];
  });
}

export class SourceView {
  /** @type {Kind | undefined} */
  #kind;
  /** @type {Map<string, HTMLElement>} By the text of their sites. */
  #lines = new Map();
  /** @type {HTMLElement[]} */
  #marked = [];
  /** @type {Site | null | undefined} Where it has scrolled to since it was opened. */
  #opened;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  render() {
    const { track, view, site, active, scopes, moment } = this.session;
    if (view !== "source" || track?.kind !== this.#kind) this.#opened = undefined;
    if (view !== "source" || !track) return;
    const { kind } = track;
    if (kind !== this.#kind) this.#fill(kind);

    for (const line of this.#marked.splice(0)) line.className = "line";
    /** @type {(name: string, sites: (Site | undefined | null)[]) => HTMLElement[]} */
    const mark = (name, sites) => {
      const lines = sites.flatMap((site) => (site && this.#lines.get(siteText(site))) ?? []);
      for (const line of lines) line.classList.add(name);
      this.#marked.push(...lines);
      return lines;
    };
    const siteOfRow = (/** @type {number} */ row) => kind.transitions[row].written.site;
    const stateSites = active.map((state) => kind.states[state].site);
    const waitSites = scopes.flatMap((scope) => scope.items.map((item) => (item.role === "wait" ? item.site : null)));
    const states = mark("active", stateSites);
    const waits = mark("waiting", waitSites);
    const taken = mark("taken", moment?.rows.map(siteOfRow) ?? []);
    const refused = mark("refused", moment ? refusedRows(kind, moment).map(siteOfRow) : []);
    const chosen = mark("chosen", [site]);
    if (this.#opened !== site) {
      this.#opened = site;
      [...states, ...waits, ...taken, ...refused, ...chosen].at(-1)?.scrollIntoView({ block: "center" });
    }
  }

  /** @param {Kind} kind */
  #fill(kind) {
    this.#kind = kind;
    this.#lines.clear();
    const excerpts = kind.excerpts.map(({ site: { file, line: first }, text }) => {
      const excerpt = html("section", {}, html("h3", {}, file));
      for (const [position, code] of text.split("\n").entries()) {
        const line = first + position;
        const element = html("div", "line", html("span", "gutter", `${line}`), html("code", {}, ...coloured(code)));
        this.#lines.set(siteText({ file, line }), element);
        excerpt.append(element);
      }
      return excerpt;
    });
    const missing = html("p", "empty", `The compiler had no file to read for ${siteText(kind.site)}.`);
    byId("source").replaceChildren(...(excerpts.length > 0 ? excerpts : [missing]));
  }
}
