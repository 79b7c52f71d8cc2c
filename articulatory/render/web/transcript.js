// The text, which follows the speech. A click on a word goes there, and a double click loops it.
import { indexAt } from "./clip.js";

export class Transcript {
  constructor(box, player) {
    this.box = box;
    const onWord = (act) => (event) => {
      const index = this.spans.indexOf(event.target);
      if (index >= 0) act(player.clip.words[index].start);
    };
    box.addEventListener("click", onWord((time) => player.seek(time)));
    box.addEventListener("dblclick", onWord((time) => player.loopWord(time)));
  }

  /** Words that the text does not spell, such as those of "$3", share what lies between their neighbours. */
  load({ text, words }) {
    const span = (textContent) => Object.assign(document.createElement("span"), { textContent });
    const pieces = document.createDocumentFragment();
    let [shared, used] = [null, 0];
    this.spans = words.map(({ label, before, spelled }) => {
      if (!text) {
        pieces.append(span(label), " ");
        return pieces.lastChild.previousSibling;
      }
      if (!spelled) return (shared ??= pieces.appendChild(span("")));
      (shared ?? pieces).append(before);
      [shared, used] = [null, used + before.length + spelled.length];
      return pieces.appendChild(span(spelled));
    });
    (shared ?? pieces).append(text.slice(used));
    this.box.replaceChildren(pieces);
    this.box.hidden = !this.box.textContent;
    this.words = words;
  }

  draw(time) {
    const current = this.spans[indexAt(this.words, time)];
    if (current === this.current) return;
    this.current?.removeAttribute("aria-current");
    this.current = current;
    current?.setAttribute("aria-current", "true");
    const { box } = this;
    const top = (current?.offsetTop ?? 0) - box.scrollTop;
    if (top < 0 || top + (current?.offsetHeight ?? 0) > box.clientHeight) box.scrollTop += top;
  }
}
